//! The little that must be known of every XML file, and a cache of it by blob.
//!
//! The cache is a run of checksummed blocks, each appended in one write. A blob never changes, so nothing in it goes stale,
//! and whatever is lost to damage or to another process is worked out again.

use std::fs::{self, OpenOptions};
use std::io::{self, Write};
use std::path::PathBuf;

use loam_formats::xml::Tracked;
use loam_scene::codec::Codec;
use loam_scene::{AssetKind, ContentHash, Key, struct_codec};
use rustc_hash::{FxHashMap, FxHashSet};

use super::source::{Source, batches, in_parallel};
use crate::git::{File, Oid, Repository};
use crate::{Progress, Result, hash_in};

/// Its number goes up whenever a blob would give other facts than before.
const CACHE_FILE: &str = "facts-1";
const MOST_CACHE_BYTES: u64 = 1 << 30;
/// How many blobs it may hold besides a few times those of the commit at hand.
const SPARE: usize = 100_000;

#[derive(Clone)]
pub(super) struct Facts {
    /// `None` for a shard.
    pub(super) kind: Option<AssetKind>,
    pub(super) key: Option<Key>,
    pub(super) row_count: usize,
    /// The least and the greatest key of its rows.
    pub(super) bounds: Option<(Key, Key)>,
    /// The bulk data that it refers to.
    pub(super) data: Vec<ContentHash>,
}

struct_codec!(Facts { kind, key, row_count, bounds, data });

/// An XML file of an asset.
#[derive(Clone)]
pub(super) struct Sheet {
    pub(super) file: File,
    pub(super) facts: Facts,
}

pub(super) struct FactCache {
    folder: PathBuf,
    known: FxHashMap<Oid, Facts>,
    unsaved: Vec<Oid>,
    is_damaged: bool,
}

impl Facts {
    pub(super) fn of(file: &Tracked) -> Self {
        let pieces = file.rows.iter().filter(|(_, row)| row.has_bulk()).flat_map(|(_, row)| row.pieces().into_values());
        Self {
            kind: file.kind,
            key: file.key,
            row_count: file.rows.len(),
            bounds: file.rows.first().zip(file.rows.last()).map(|(first, last)| (first.0, last.0)),
            data: pieces.filter_map(|piece| hash_in(&piece)).chain(file.data).collect(),
        }
    }
}

impl FactCache {
    pub(super) fn load(repository: &Repository) -> Self {
        let folder = repository.directory().join("loam");
        let bytes = loam_formats::read_file(&folder.join(CACHE_FILE), MOST_CACHE_BYTES).ok();
        let (mut known, mut rest) = (FxHashMap::default(), bytes.as_deref().unwrap_or_default());
        while let Some(block) = next_block(&mut rest) {
            known.extend(block.into_iter().filter_map(|(id, facts)| Some((Oid::parse(&id)?, facts))));
        }
        Self { folder, known, unsaved: Vec::new(), is_damaged: bytes.is_none() || !rest.is_empty() }
    }

    pub(super) fn add(&mut self, id: &Oid, facts: Facts) {
        if self.known.insert(id.clone(), facts).is_none() {
            self.unsaved.push(id.clone());
        }
    }

    /// Reads those of a commit's XML files that are new to it.
    pub(super) fn learn(&mut self, source: &Source, files: &[&File], progress: &Progress) -> Result<()> {
        let mut seen = FxHashSet::default();
        let unknown = Vec::from_iter(files.iter().filter(|it| !self.known.contains_key(&it.id) && seen.insert(&it.id)));
        let outcome = batches(&unknown, "Reading", progress).try_for_each(|batch| {
            let facts = in_parallel(batch, progress, |file| Ok(Facts::of(&*source.tracked(file)?)))?;
            batch.iter().zip(facts).for_each(|(file, facts)| self.add(&file.id, facts));
            Ok(())
        });
        // Without the cache, as in a folder that is read-only, reading only takes longer.
        self.save(files).ok();
        outcome
    }

    pub(super) fn row_count(&self, files: &[&File]) -> usize {
        files.iter().filter_map(|file| self.known.get(&file.id)).fold(0, |sum, it| sum.saturating_add(it.row_count))
    }

    pub(super) fn sheet(&self, source: &Source, file: &File) -> Result<Sheet> {
        let facts = match self.known.get(&file.id) {
            Some(facts) => facts.clone(),
            None => Facts::of(&*source.tracked(file)?),
        };
        Ok(Sheet { file: file.clone(), facts })
    }

    fn save(&mut self, in_use: &[&File]) -> io::Result<()> {
        let (unsaved, path) = (std::mem::take(&mut self.unsaved), self.folder.join(CACHE_FILE));
        if unsaved.is_empty() {
            return Ok(());
        }
        if self.known.len() > SPARE + 3 * in_use.len() {
            self.known = in_use.iter().filter_map(|file| self.known.remove_entry(&file.id)).collect();
        } else if !self.is_damaged && fs::symlink_metadata(&path).is_ok_and(|found| found.is_file()) {
            return OpenOptions::new().append(true).open(path)?.write_all(&self.block(unsaved.iter()));
        }
        fs::create_dir_all(&self.folder)?;
        let mut draft = tempfile::NamedTempFile::new_in(&self.folder)?;
        draft.write_all(&self.block(self.known.keys()))?;
        draft.persist(path)?;
        self.is_damaged = false;
        Ok(())
    }

    fn block<'a>(&self, ids: impl Iterator<Item = &'a Oid>) -> Vec<u8> {
        let content =
            Vec::from_iter(ids.filter_map(|id| Some((id.to_string(), self.known.get(id)?.clone())))).to_bytes();
        [&(content.len() as u64).to_le_bytes()[..], &ContentHash::of(&content).0, &content].concat()
    }
}

fn next_block(bytes: &mut &[u8]) -> Option<Vec<(String, Facts)>> {
    let (length, rest) = bytes.split_first_chunk()?;
    let (hash, rest) = rest.split_first_chunk()?;
    let (content, rest) = rest.split_at_checked(u64::from_le_bytes(*length).try_into().ok()?)?;
    let block = (ContentHash::of(content).0 == *hash).then(|| Vec::from_bytes(content).ok())??;
    *bytes = rest;
    Some(block)
}
