//! What can be asked for, and what comes of it.

use loam_scene::AssetKind;
use loam_team::git::Remote;
use loam_team::{AssetDiff, Conflict, Mark, Progress, Side};
use rustc_hash::FxHashSet;

use super::work::Work;
use super::{Prepared, Team};
use crate::Result;

#[derive(Clone, Debug)]
pub enum Operation {
    /// Commits, fetches, merges and pushes. A remote and a choice about LFS are remembered.
    Sync {
        remote: Option<Remote>,
        message: Option<String>,
        lfs: Option<bool>,
    },
    Commit {
        message: Option<String>,
    },
    /// Chooses a side for these conflicts, each by id, asset path or entity name; with none, for all that are open. The
    /// last choice brings the merge in. It pushes nothing.
    Resolve {
        side: Side,
        conflicts: Vec<String>,
    },
    /// Forgets a merge that waits for choices.
    AbandonMerge,
    /// Goes to a branch, or starts one of that name here, which takes uncommitted changes along.
    Switch {
        branch: String,
    },
    /// Commits, then merges a branch into the present one. It pushes nothing.
    MergeBranch {
        branch: String,
    },
    /// Forgets a branch here. Without `force`, it refuses one with commits that are nowhere else.
    DeleteBranch {
        branch: String,
        force: bool,
    },
    /// Makes an asset as it was at a revision, by default the last commit. The path may be that of now or of then.
    Restore {
        asset: String,
        revision: Option<String>,
    },
}

#[derive(Clone, Debug, Default)]
pub struct Report {
    /// A sentence on what happened.
    pub summary: String,
    /// What it changed in the project, as one undo step.
    pub received: Vec<AssetDiff>,
    /// If any has no choice, the project is as it was and the merge waits.
    pub conflicts: Vec<Conflict>,
    pub warnings: Vec<String>,
}

impl Report {
    pub fn is_blocked(&self) -> bool {
        self.conflicts.iter().any(|conflict| conflict.choice.is_none())
    }
}

impl Team {
    pub fn prepare(self, operation: Operation, progress: &Progress) -> Result<Prepared> {
        let mut work = Work::begin(&self, &operation, progress)?;
        match operation {
            Operation::Sync { message, lfs, .. } => work.sync(message, lfs),
            Operation::Commit { message } => work.commit(message.as_deref()),
            Operation::Resolve { side, conflicts } => work.resolve(side, &conflicts),
            Operation::AbandonMerge => work.abandon_merge(),
            Operation::Switch { branch } => work.switch(&branch),
            Operation::MergeBranch { branch } => work.merge_branch(&branch),
            Operation::DeleteBranch { branch, force } => work.delete_branch(&branch, force),
            Operation::Restore { asset, revision } => work.restore(&asset, revision.as_deref()),
        }?;
        Ok(work.finish())
    }
}

/// Where two new folders became one, a folder may give way to another at its path. Nobody can see that, or the move of
/// what it held.
pub(super) fn without_joined_folders(mut received: Vec<AssetDiff>) -> Vec<AssetDiff> {
    let [added, deleted] = [Mark::Added, Mark::Deleted].map(|mark| {
        let folders = received.iter().filter(|it| it.kind == AssetKind::Folder && it.mark == mark);
        FxHashSet::from_iter(folders.map(|it| it.path.clone()))
    });
    received.retain_mut(|it| {
        let has_stayed = it.moved_from.take_if(|old| *old == it.path).is_some();
        let is_unchanged = it.fields.is_empty() && it.text.is_none() && it.entity_counts == [0; 3];
        let is_joined = it.kind == AssetKind::Folder && added.contains(&it.path) && deleted.contains(&it.path);
        !(is_joined || has_stayed && is_unchanged)
    });
    received
}

/// As in `1 commit` and `2 commits`.
pub(super) fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}
