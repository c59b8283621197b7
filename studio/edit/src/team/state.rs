//! What the project file remembers of Git. The repository beside it holds only objects, and can be fetched again.
//!
//! A sync that only sends must make no undo step, yet undoing one that received must take the merge base back. So the
//! position is a local value, outside the history, under the name of an *epoch*. The epoch is a part of the settings
//! asset, and each step that brings in other people's work starts a new one.

use loam_scene::codec::{Codec, DecodeError, Decoder, Encoder};
use loam_scene::{Key, struct_codec};
use loam_team::git::Oid;
use loam_team::{Choices, Side};

use super::remembered::Remembered;
use crate::{Asset, Assets, Error, Project, Result};

#[derive(Clone, Debug, Default, PartialEq)]
pub(super) struct State {
    pub(super) epoch: Option<Key>,
    /// The file's, when this was read.
    pub(super) revision: u64,
    pub(super) sharing: Sharing,
    pub(super) position: Position,
}

/// What undo leaves alone.
#[derive(Clone, Debug, Default, PartialEq)]
pub(super) struct Sharing {
    pub(super) remote: Option<Remembered>,
    pub(super) avoids_lfs: bool,
    /// Where each was when the project was last on it.
    pub(super) branches: Vec<(String, Tip)>,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub(super) struct Position {
    /// `None` stands for the remote's default, until that is known.
    pub(super) branch: Option<String>,
    pub(super) tip: Option<Tip>,
    /// A revision of the file since which all that differs from the tip was written.
    pub(super) since: Option<u64>,
    pub(super) waiting: Option<WaitingMerge>,
}

#[derive(Clone, Debug, PartialEq)]
pub(super) struct Tip {
    pub(super) head: Id,
    /// An ancestor that the remote has, to go on from if the repository is lost.
    pub(super) shared: Option<Id>,
}

#[derive(Clone, Debug, PartialEq)]
pub(super) struct WaitingMerge {
    pub(super) theirs: Id,
    /// `None` for the remote's side of the present branch.
    pub(super) branch: Option<String>,
    /// For the commit of what is uncommitted.
    pub(super) message: Option<String>,
    /// For each conflict's id, whether mine was chosen.
    pub(super) chosen: Vec<(String, bool)>,
}

#[derive(Clone, Debug, PartialEq)]
pub(super) struct Id(pub(super) Oid);

struct_codec!(Sharing { remote, avoids_lfs, branches });
struct_codec!(Position { branch, tip, since, waiting });
struct_codec!(Tip { head, shared });
struct_codec!(WaitingMerge { theirs, branch, message, chosen });

pub(super) const SHARING: &str = "team";
const FIRST_BRANCH: &str = "main";

pub(super) fn position_name(epoch: Option<Key>) -> String {
    epoch.map_or_else(|| "team/first".to_owned(), |epoch| format!("team/{epoch}"))
}

impl State {
    /// From the file, which must be up to date.
    pub(super) fn read(assets: &Assets) -> Result<Self> {
        let epoch = assets.get(Asset::SETTINGS).and_then(|settings| settings.epoch);
        assets.take_failure()?;
        let (sharing, position) = (read_local(assets, SHARING)?, read_local(assets, &position_name(epoch))?);
        Ok(Self { epoch, revision: assets.read(|reader| Ok(reader.revision()?))?, sharing, position })
    }
}

impl Sharing {
    pub(super) fn branch(&self, name: &str) -> Option<&Tip> {
        self.branches.iter().find(|(known, _)| known == name).map(|(_, tip)| tip)
    }

    pub(super) fn forget_branch(&mut self, name: &str) {
        self.branches.retain(|(known, _)| known != name);
    }

    /// Undo may have taken a branch back only until redo, so an operation that leaves it there must not forget its end.
    pub(super) fn note_move(&mut self, from: &Position, to: &Position) {
        let known = self.branch(to.branch_name()).map(|tip| &tip.head.0);
        if known.is_none() || known == from.head() || from.head() != to.head() || from.branch != to.branch {
            self.note(to);
        }
    }

    pub(super) fn note(&mut self, position: &Position) {
        if let (Some(name), Some(tip)) = (&position.branch, &position.tip) {
            self.forget_branch(name);
            self.branches.push((name.clone(), tip.clone()));
            self.branches.sort_by(|(one, _), (other, _)| one.cmp(other));
        }
    }
}

impl Position {
    pub(super) fn head(&self) -> Option<&Oid> {
        self.tip.as_ref().map(|tip| &tip.head.0)
    }

    pub(super) fn shared(&self) -> Option<&Oid> {
        Some(&self.tip.as_ref()?.shared.as_ref()?.0)
    }

    pub(super) fn branch_name(&self) -> &str {
        self.branch.as_deref().unwrap_or(FIRST_BRANCH)
    }

    pub(super) fn move_to(&mut self, head: &Oid) {
        self.tip = Some(Tip { head: Id(head.clone()), shared: self.shared().cloned().map(Id) });
    }

    /// Forgets the commits after one that the remote has, or all of them. Their changes become uncommitted.
    pub(super) fn go_back_to(&mut self, shared: Option<Oid>) {
        self.tip = shared.map(|commit| Tip { head: Id(commit.clone()), shared: Some(Id(commit)) });
        (self.since, self.waiting) = (None, None);
    }

    pub(super) fn note_shared(&mut self, commit: &Oid) {
        self.tip.iter_mut().for_each(|tip| tip.shared = Some(Id(commit.clone())));
    }
}

impl WaitingMerge {
    pub(super) fn new(theirs: &Oid, branch: Option<&str>, message: Option<&str>) -> Self {
        let (branch, message) = (branch.map(str::to_owned), message.map(str::to_owned));
        Self { theirs: Id(theirs.clone()), branch, message, chosen: Vec::new() }
    }

    pub(super) fn choices(&self) -> Choices {
        self.chosen.iter().map(|(id, is_mine)| (id.clone(), if *is_mine { Side::Mine } else { Side::Theirs })).collect()
    }

    pub(super) fn set_choices(&mut self, choices: &Choices) {
        self.chosen = choices.iter().map(|(id, side)| (id.clone(), *side == Side::Mine)).collect();
    }

    /// What is being merged, for messages.
    pub(super) fn source(&self, position: &Position) -> String {
        let remote = || format!("the remote's {}", position.branch_name());
        self.branch.as_ref().map_or_else(remote, |branch| format!("the branch {branch}"))
    }
}

impl Project {
    /// Whether it has ever been committed, synced or cloned. It runs no Git.
    pub fn is_shared(&self) -> bool {
        self.local(SHARING).is_some()
    }
}

impl Codec for Id {
    fn encode(&self, out: &mut Encoder) {
        self.0.to_string().encode(out);
    }

    fn decode(input: &mut Decoder<'_>) -> Result<Self, DecodeError> {
        Oid::parse(&String::decode(input)?).map(Self).ok_or(DecodeError("a commit's id is not one"))
    }
}

fn read_local<T: Codec + Default>(assets: &Assets, name: &str) -> Result<T> {
    let Some(bytes) = assets.read(|reader| Ok(reader.local(name)?))? else { return Ok(T::default()) };
    T::from_bytes(&bytes).map_err(|cause| Error::Damaged { place: "the project's position in Git".to_owned(), cause })
}
