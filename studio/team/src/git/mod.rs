//! The user's own `git`, on a bare repository that Loam keeps for one project.
//!
//! The repository lies beside a project that may have come from a stranger, so nothing in it decides what runs or where
//! anything is written. The user's own configuration decides how a remote is reached, and who commits.

mod disk;
mod failure;
mod family;
mod folder;
mod history;
mod inlining;
mod large;
mod large_transfer;
mod names;
mod packs;
mod program;
mod reading;
mod references;
mod remote;
mod transfer;
mod watch;
mod writing;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, OnceLock};

pub use folder::Lock;
pub use names::{Oid, check_branch_name};
pub use remote::Remote;

/// It is only a store of objects. It can be shared between threads, and read while another process writes to it.
pub struct Repository {
    directory: PathBuf,
    reader: Mutex<Option<reading::Reader>>,
    /// What Git is shown in place of a repository whose configuration is not Loam's.
    stand_in: Option<tempfile::TempDir>,
    /// Set once the LFS store is known to hold no links.
    checked_large: OnceLock<PathBuf>,
}

/// What a remote had when it was last fetched from or pushed to.
#[derive(Clone, Debug, Default)]
pub struct RemoteBranches {
    /// The branch that a clone starts on. An empty remote has one too.
    pub default: String,
    pub tips: BTreeMap<String, Oid>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Pushed {
    Accepted,
    /// Someone else pushed to the branch first.
    Overtaken,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Commit {
    pub id: Oid,
    pub parents: Vec<Oid>,
    pub author: String,
    /// Seconds since the Unix epoch.
    pub time: i64,
    /// Without white space at its end.
    pub message: String,
}

/// An entry of a commit's tree, at any depth.
#[derive(Clone, Debug, PartialEq)]
pub struct File {
    /// As Git has it, which may be anything.
    pub path: Vec<u8>,
    /// Such as `0o100644`.
    pub mode: u32,
    pub id: Oid,
}

/// What a commit changes, against its first parent.
pub enum Edit {
    Remove(Vec<u8>),
    Put(File),
}

impl Repository {
    /// Loam's own caches go in its folder `loam`.
    pub fn directory(&self) -> &Path {
        &self.directory
    }

    fn at(directory: PathBuf) -> Self {
        Self { directory, reader: Mutex::default(), stand_in: None, checked_large: OnceLock::new() }
    }
}
