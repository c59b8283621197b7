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
    pub(super) fn read(directory: &Path, state: &State) -> Option<Oid> {
        let Self { epoch, revision, head, sent } = Self::from_bytes(&fs::read(file(directory)).ok()?).ok()?;
        let head = head.map(|id| id.0);
        (epoch == state.epoch && revision <= state.revision && head.as_ref() == state.position.head()).then_some(sent.0)
    }

    pub(super) fn discard(directory: &Path) {
        fs::remove_file(file(directory)).ok();
    }
}

fn file(directory: &Path) -> PathBuf {
    directory.join("loam-sent")
}
