//! The files of a commit, read and written as a version of the project. `docs/git-format.md` specifies them.
//!
//! Paths tell where each asset lies (`layout`). A few `facts` about each blob, which are cached, tell its key and
//! which rows it holds. Together they give a commit's `contents`, with no file read that was seen before.

mod committing;
mod comparing;
mod contents;
mod data;
mod facts;
mod foreign;
mod history;
mod layout;
mod names;
mod paths;
mod revising;
mod scripts;
mod shards;
mod source;

use std::fmt;
use std::sync::Arc;

use loam_formats::xml::{Rows, ScriptForm};
use loam_scene::{AssetKind, ContentHash, Entity, Key};

use crate::git::{Oid, Repository};
use crate::{Delta, Item, Nothing, Progress, Result, Version};
use contents::{Contents, Entry};
use facts::FactCache;
use source::Source;

/// It knows where each asset lies, and reads a file only when its content is asked for. Clones share all of that.
#[derive(Clone)]
pub struct Tree {
    source: Source,
    contents: Arc<Contents>,
}

/// Where each asset of a commit lies. That follows from the commit's id, so it can outlive its tree and repository.
#[derive(Clone, Default)]
pub struct Outline {
    commit: Option<Oid>,
    contents: Arc<Contents>,
}

impl fmt::Debug for Outline {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Outline").field(&self.commit).finish()
    }
}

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
        Self { source: Source::new(repository, None), contents: Arc::default() }
    }

    /// Fails, naming the commit, file and line, if it is no Loam project, of a newer format, or unreadable.
    pub fn read(repository: &Arc<Repository>, commit: &Oid, progress: &Progress) -> Result<Self> {
        Self::read_with(repository, commit, &mut FactCache::load(repository), progress)
    }

    /// As [`Tree::read`], at no cost if `known` is of this commit.
    pub fn read_again(
        repository: &Arc<Repository>,
        commit: &Oid,
        known: &Outline,
        progress: &Progress,
    ) -> Result<Self> {
        if known.commit.as_ref() != Some(commit) {
            return Self::read(repository, commit, progress);
        }
        Ok(Self { source: Source::new(repository, known.commit.clone()), contents: known.contents.clone() })
    }

    pub fn outline(&self) -> Outline {
        Outline { commit: self.source.commit.clone(), contents: self.contents.clone() }
    }

    pub fn id(&self) -> Option<&Oid> {
        self.source.commit.as_ref()
    }

    /// Whether it has no project yet, as in a new repository with a README.
    pub fn is_blank(&self) -> bool {
        self.contents.assets.is_empty()
    }

    fn read_with(
        repository: &Arc<Repository>,
        commit: &Oid,
        cache: &mut FactCache,
        progress: &Progress,
    ) -> Result<Self> {
        let source = Source::new(repository, Some(commit.clone()));
        let contents = Contents::survey(&source, repository.files(commit)?, cache, progress)?;
        Ok(Self { source, contents: Arc::new(contents) })
    }

    fn entry(&self, key: Key) -> Option<&Entry> {
        self.contents.assets.get(&key)
    }
}

impl Version for Tree {
    fn item(&self, key: Key) -> Result<Option<Arc<Item>>> {
        let Some(entry) = self.entry(key) else { return Ok(None) };
        let head = entry.head.as_ref().map(|head| self.source.tracked(&head.file)).transpose()?.unwrap_or_default();
        let text = entry.text.as_ref().map(|file| scripts::read(&self.source, file, head.is_verbatim)).transpose()?;
        Ok(Some(Arc::new(Item {
            parent: entry.parent,
            name: entry.name.clone(),
            kind: entry.kind,
            always_include: head.always_include,
            values: head.values.clone(),
            data: head.data,
            imported: head.imported.clone(),
            script: text.map(|text| ScriptForm {
                text,
                last_good: head.last_good.clone(),
                aliases: head.aliases.clone(),
            }),
        })))
    }

    fn children(&self, parent: Option<Key>) -> Vec<Key> {
        self.contents.children.get(&parent).cloned().unwrap_or_default()
    }

    fn of_kind(&self, kind: AssetKind) -> Vec<Key> {
        self.contents.assets.iter().filter(|(_, entry)| entry.kind == kind).map(|(key, _)| *key).collect()
    }

    fn row(&self, asset: Key, key: Key) -> Result<Option<Arc<Entity>>> {
        match self.entry(asset).and_then(|entry| entry.shards.holder(key)) {
            Some(sheet) => Ok(shards::find(&self.source.tracked(&sheet.file)?.rows, key).cloned()),
            None => Ok(None),
        }
    }

    fn rows(&self, asset: Key) -> Result<Rows> {
        let sheets = Vec::from_iter(self.entry(asset).into_iter().flat_map(|entry| entry.shards.all()));
        self.source.rows(&sheets, &Progress::default())
    }

    fn path(&self, key: Key) -> String {
        let lineage = std::iter::successors(self.entry(key), |entry| self.entry(entry.parent?));
        let mut names = Vec::from_iter(lineage.map(|entry| entry.name.as_str()));
        names.reverse();
        if names.is_empty() { Nothing.path(key) } else { names.join("/") }
    }
}
