//! The user's own `git`, on a bare repository that Loam keeps for one project.
#![allow(unused)]

use std::collections::BTreeMap;
use std::path::Path;

use crate::{Progress, Result};

/// The id of a commit or blob. `Display` gives all of its digits.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Oid(String);

/// It is only a store of objects. It can be shared between threads, and read while another process writes to it.
pub struct Repository;

/// Held by the one operation that may write.
pub struct Lock;

/// A checked URL or absolute path. `Display` leaves out any password.
#[derive(Clone, Debug)]
pub struct Remote;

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

impl Oid {
    pub fn parse(text: &str) -> Option<Self> {
        todo!()
    }
    pub fn short(&self) -> &str {
        todo!()
    }
}

impl std::fmt::Display for Oid {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        todo!()
    }
}

impl Remote {
    /// A relative path counts from `directory`. With `may_prompt`, Git may ask for a login on the terminal.
    pub fn new(url: &str, directory: &Path, may_prompt: bool) -> Result<Self> {
        todo!()
    }
    /// What to remember.
    pub fn url(&self) -> &str {
        todo!()
    }
}

impl std::fmt::Display for Remote {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        todo!()
    }
}

/// Refuses what cannot be the name of a branch on every system.
pub fn check_branch_name(name: &str) -> Result<()> {
    todo!()
}

impl Repository {
    /// `None` if there is none. It writes nothing.
    pub fn open(directory: &Path) -> Result<Option<Self>> {
        todo!()
    }
    /// Makes it if it is missing, and clears what a killed writer left. Fails if another operation is at work.
    pub fn open_to_write(directory: &Path) -> Result<(Self, Lock)> {
        todo!()
    }
    /// Loam's own caches go in its folder `loam`.
    pub fn directory(&self) -> &Path {
        todo!()
    }

    pub fn files(&self, commit: &Oid) -> Result<Vec<File>> {
        todo!()
    }
    pub fn read(&self, blob: &Oid) -> Result<Vec<u8>> {
        todo!()
    }
    /// Stores blobs as they are made, and gives their ids in order.
    pub fn store(&self, blobs: &mut dyn Iterator<Item = Result<Vec<u8>>>) -> Result<Vec<Oid>> {
        todo!()
    }
    /// Moves no branch. Removals come before puts, whatever their order here.
    pub fn commit(&self, parents: &[Oid], message: &str, edits: &[Edit]) -> Result<Oid> {
        todo!()
    }

    /// Whether the commit is here, with all that it reaches.
    pub fn has(&self, commit: &Oid) -> Result<bool> {
        todo!()
    }
    /// The commit that a person means: digits of its id, a branch here or on the remote, or `HEAD` for `head`; each with `~N`.
    pub fn find(&self, revision: &str, head: &Oid) -> Result<Oid> {
        todo!()
    }
    /// A commit is its own ancestor.
    pub fn is_ancestor(&self, older: &Oid, newer: &Oid) -> Result<bool> {
        todo!()
    }
    pub fn merge_bases(&self, one: &Oid, other: &Oid) -> Result<Vec<Oid>> {
        todo!()
    }
    /// Newest first, merges included: those that `tip` reaches and `hidden` does not.
    pub fn log(&self, tip: &Oid, hidden: Option<&Oid>, skip: usize, limit: usize) -> Result<Vec<Commit>> {
        todo!()
    }
    /// By full name, such as `refs/heads/main`.
    pub fn reference(&self, name: &str) -> Result<Option<Oid>> {
        todo!()
    }
    pub fn set_reference(&self, name: &str, commit: Option<&Oid>) -> Result<()> {
        todo!()
    }

    /// Fetches every branch.
    pub fn fetch(&self, remote: &Remote, progress: &Progress) -> Result<RemoteBranches> {
        todo!()
    }
    /// Needs no network.
    pub fn remote_branches(&self) -> Result<RemoteBranches> {
        todo!()
    }
    /// Never forces. The large files that the commits point to go first.
    pub fn push(&self, remote: &Remote, commit: &Oid, branch: &str, progress: &Progress) -> Result<Pushed> {
        todo!()
    }

    pub fn has_lfs(&self) -> bool {
        todo!()
    }
    /// Keeps the content in the LFS store, and gives the pointer that is to be its blob.
    pub fn store_large(&self, content: &[u8]) -> Result<Vec<u8>> {
        todo!()
    }
    /// Visits each blob's index and content. Where a blob is an LFS pointer, that is what it points to, downloaded if need be.
    pub fn read_large(
        &self,
        blobs: &[Oid],
        remote: Option<&Remote>,
        progress: &Progress,
        visit: &mut dyn FnMut(usize, Vec<u8>) -> Result<()>,
    ) -> Result<()> {
        todo!()
    }
}
