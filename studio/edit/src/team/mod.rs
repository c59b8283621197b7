//! Sharing a project through Git.
//!
//! A [`Team`] reads the file as it was at one moment, so it works on any thread while editing goes on. An [`Operation`]
//! does all that can fail or take long, and changes nothing; [`Project::conclude`] then stores its result at once.
#![allow(unused)]

use std::path::Path;
use std::sync::Arc;

use loam_scene::{ContentHash, Key};
use loam_team::git::{Commit, Oid, Remote};
use loam_team::{AssetDiff, Conflict, Delta, Progress, Side};

use crate::{Project, Result};

pub struct Team;

#[derive(Clone, Debug, Default)]
pub struct Status {
    /// Without any password.
    pub remote: Option<String>,
    /// `None` until the first commit or sync.
    pub branch: Option<String>,
    pub head: Option<Oid>,
    /// How many commits are not on the remote's branch, and how many of its are not here, as last heard.
    pub ahead: usize,
    pub behind: usize,
    /// What has changed since the last commit.
    pub changes: Changes,
    /// Those of a merge that waits for choices, against the project as it is now.
    pub conflicts: Vec<Conflict>,
    /// What waits to be merged, such as `the remote's main`.
    pub merging: Option<String>,
    pub uses_lfs: bool,
}

#[derive(Clone, Debug, Default)]
pub struct Changes {
    pub delta: Arc<Delta>,
    /// Each lists at most 1,000 entities.
    pub assets: Vec<AssetDiff>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct LogEntry {
    pub commit: Commit,
    /// The remote had it when last heard from.
    pub is_shared: bool,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Branch {
    pub name: String,
    pub is_current: bool,
    pub is_local: bool,
    pub is_on_remote: bool,
}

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

/// An operation that only needs storing.
pub struct Prepared;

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
    /// Sees what is durable now; flush first. With `may_prompt`, Git may ask for a login on the terminal.
    pub fn open(path: &Path, may_prompt: bool) -> Result<Self> {
        todo!()
    }
    pub fn status(&self, progress: &Progress) -> Result<Status> {
        todo!()
    }
    /// Newest first, without merges; with an asset's path, only the commits that changed it.
    pub fn log(&self, asset: Option<&str>, limit: usize, progress: &Progress) -> Result<Vec<LogEntry>> {
        todo!()
    }
    /// What a commit changed, against its first parent.
    pub fn changes_in(&self, revision: &str, progress: &Progress) -> Result<(Commit, Changes)> {
        todo!()
    }
    pub fn branches(&self) -> Result<Vec<Branch>> {
        todo!()
    }
    /// The bulk data of either side of a conflict.
    pub fn disputed_data(&self, hash: ContentHash, progress: &Progress) -> Result<Vec<u8>> {
        todo!()
    }
    pub fn prepare(self, operation: Operation, progress: &Progress) -> Result<Prepared> {
        todo!()
    }
    /// Makes a project at `path` from a remote. It never overwrites, and a failure leaves nothing.
    pub fn clone_project(remote: &Remote, branch: Option<&str>, path: &Path, progress: &Progress) -> Result<Report> {
        todo!()
    }
}

impl Prepared {
    /// Whether concluding changes assets, and so must wait for a running game to stop.
    pub fn changes_project(&self) -> bool {
        todo!()
    }
}

impl Project {
    /// Whether it has ever been committed, synced or cloned. It runs no Git.
    pub fn is_shared(&self) -> bool {
        self.local("team").is_some()
    }
    /// Stores an operation's result, merged with whatever was edited meanwhile. It uses no network, but costs what came in.
    pub fn conclude(&mut self, prepared: Prepared) -> Result<Report> {
        todo!()
    }
}
