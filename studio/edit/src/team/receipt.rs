//! A note of the commit that a sync is about to push.
//!
//! A sync that is killed after its push leaves the project as it was, with changes that the remote has too. With the
//! note, the next sync knows them for the project's own, so that editing them further is no conflict.

use std::fs;
use std::path::{Path, PathBuf};

use loam_scene::codec::Codec;
use loam_scene::{Key, struct_codec};
use loam_team::git::Oid;

use super::state::{Id, State};
use super::work::Work;
use crate::Result;

pub(super) struct Receipt {
    epoch: Option<Key>,
    revision: u64,
    head: Option<Id>,
    sent: Id,
}

struct_codec!(Receipt { epoch, revision, head, sent });

impl Receipt {
    /// Without the note the next sync merges as it would with a teammate, so a failure to write it is let pass.
    pub(super) fn write(directory: &Path, state: &State, sent: &Oid) {
        let (head, sent) = (state.position.head().cloned().map(Id), Id(sent.clone()));
        fs::write(file(directory), Self { epoch: state.epoch, revision: state.revision, head, sent }.to_bytes()).ok();
    }

    /// The commit that a sync made of this project, or of an earlier state of it, and never stored.
    fn read(directory: &Path, state: &State) -> Option<Oid> {
        let Self { epoch, revision, head, sent } = Self::from_bytes(&fs::read(file(directory)).ok()?).ok()?;
        let head = head.map(|id| id.0);
        (epoch == state.epoch && revision <= state.revision && head.as_ref() == state.position.head()).then_some(sent.0)
    }

    pub(super) fn discard(directory: &Path) {
        fs::remove_file(file(directory)).ok();
    }
}

impl Work<'_> {
    /// Goes on from the last commit of a sync that was never stored, of those that the remote had when last heard.
    pub(super) fn take_up_sent(&mut self) -> Result<()> {
        let noted = Receipt::read(self.repository.directory(), &self.team.state);
        let Some(noted) = noted.filter(|noted| Some(noted) != self.position().head()) else { return Ok(()) };
        let theirs = self.repository.remote_branches()?.tips.remove(self.position().branch_name());
        let Some(theirs) = theirs else { return Ok(()) };
        if !self.repository.has(&noted)? {
            return Ok(());
        }
        // A later sync may have built on the commit, and then failed to push its own.
        for sent in self.repository.merge_bases(&noted, &theirs)? {
            if sent == noted || self.is_before(&sent)? {
                self.prepared.position.move_to(&sent);
                self.prepared.position.note_shared(&sent);
                self.prepared.position.since = None;
            }
        }
        Ok(())
    }

    fn is_before(&self, commit: &Oid) -> Result<bool> {
        let Some(head) = self.position().head() else { return Ok(false) };
        Ok(head != commit && self.repository.has(head)? && self.repository.is_ancestor(head, commit)?)
    }
}

fn file(directory: &Path) -> PathBuf {
    directory.join("loam-sent")
}
