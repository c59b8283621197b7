//! The files of a commit, read and written as a version of the project.
#![allow(unused)]

use std::collections::BTreeSet;
use std::sync::Arc;

use loam_formats::xml::Rows;
use loam_scene::{AssetKind, ContentHash, Entity, Key};

use crate::git::{Oid, Remote, Repository};
use crate::{Delta, Item, Progress, Result, Version};

/// It knows where each asset lies, and reads a file only when its content is asked for. `Send` and `Sync`.
pub struct Tree;

/// The makings of a commit.
pub struct Draft<'a> {
    /// From the tree that it is made on.
    pub delta: &'a Delta,
    pub message: &'a str,
    /// For a merge: the second parent, whose bulk data is reused, and the tree that the two parents have in common.
    /// What the second changed in files that are not Loam's is carried over.
    pub merged: Option<(&'a Tree, &'a Tree)>,
    /// Gives bulk data that neither parent has.
    pub data: &'a dyn Fn(ContentHash) -> Result<Vec<u8>>,
    /// New bulk data goes through Git LFS.
    pub uses_lfs: bool,
}

impl Tree {
    /// The tree of no commit.
    pub fn empty(repository: &Arc<Repository>) -> Self {
        todo!()
    }
    /// Fails, naming the commit, file and line, if it is no Loam project, of a newer format, or unreadable.
    pub fn read(repository: &Arc<Repository>, commit: &Oid, progress: &Progress) -> Result<Self> {
        todo!()
    }
    pub fn id(&self) -> Option<&Oid> {
        todo!()
    }
    /// It reads only the files that differ.
    pub fn delta_to(&self, other: &Self, progress: &Progress) -> Result<Delta> {
        todo!()
    }
    /// Makes a commit whose first parent is this tree's. It moves no branch.
    pub fn commit(&self, draft: &Draft<'_>, progress: &Progress) -> Result<Self> {
        todo!()
    }
    pub fn has_data(&self, hash: ContentHash) -> bool {
        todo!()
    }
    /// Visits bulk data, checked against its hash.
    pub fn read_data(
        &self,
        hashes: &BTreeSet<ContentHash>,
        remote: Option<&Remote>,
        progress: &Progress,
        visit: &mut dyn FnMut(ContentHash, Vec<u8>) -> Result<()>,
    ) -> Result<()> {
        todo!()
    }
    /// The commits that `tip` reaches in which this asset was added, changed, moved or deleted, newest first.
    pub fn commits_touching(
        repository: &Arc<Repository>,
        tip: &Oid,
        asset: Key,
        limit: usize,
        progress: &Progress,
    ) -> Result<Vec<crate::git::Commit>> {
        todo!()
    }
}

impl Version for Tree {
    fn item(&self, key: Key) -> Result<Option<Arc<Item>>> {
        todo!()
    }
    fn children(&self, parent: Option<Key>) -> Vec<Key> {
        todo!()
    }
    fn of_kind(&self, kind: AssetKind) -> Vec<Key> {
        todo!()
    }
    fn row(&self, asset: Key, key: Key) -> Result<Option<Arc<Entity>>> {
        todo!()
    }
    fn rows(&self, asset: Key) -> Result<Rows> {
        todo!()
    }
}
