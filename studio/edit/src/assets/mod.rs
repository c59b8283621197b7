//! The project's assets in memory, read from the file on first use.
//!
//! Memory runs ahead of the file while the writer is busy. That is safe because a change first loads what it replaces,
//! and nothing loaded is dropped: whatever is not in memory is up to date in the file.

mod appearance;
mod bulk;
mod census;
mod library;
mod lints;
mod orphans;
mod queries;
mod revisions;
mod worlds;

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Condvar, Mutex, Weak};
use std::thread::ThreadId;

use loam_mud::{AssetRecord, Blob, Reader, fold_name};
use loam_scene::animation::ClipData;
use loam_scene::graph::MessageGraph;
use loam_scene::{AssetKind, ContentHash, Key, Name, Record, World};
use rustc_hash::{FxHashMap, FxHashSet};

pub use appearance::Appearance;
pub use census::Census;
pub(crate) use queries::{MAX_FOLDER_DEPTH, names_in};
pub use revisions::Revisions;
pub(crate) use worlds::MAX_TYPE_DEPTH;

use crate::import::FittedBlob;
use crate::{Asset, Error, Result, lock};

/// Read access to an open project, from any thread.
///
/// Look-ups treat an asset that cannot be read as absent, and keep the error for [`Assets::take_failure`].
pub struct Assets {
    directory: PathBuf,
    cache: Mutex<Cache>,
    world_returned: Condvar,
    reader: Mutex<Option<Reader>>,
    /// A connection of its own, so that reading a large texture or sizing a large world holds up no look-up.
    bulk_reader: Mutex<Option<Reader>>,
    failure: Mutex<Option<Error>>,
}

#[derive(Default)]
struct Cache {
    assets: FxHashMap<Key, Option<Arc<Asset>>>,
    /// The folded name and key of each child.
    folders: FxHashMap<Option<Key>, BTreeSet<(String, Key)>>,
    kinds: FxHashMap<AssetKind, BTreeSet<Key>>,
    worlds: FxHashMap<Key, Arc<World>>,
    /// The world that is out of `worlds` to be changed in place, and the thread that has it.
    lent: Option<(Key, ThreadId)>,
    /// Counts the times that loaded worlds were brought up to date with their types.
    type_revision: u64,
    /// The assets about which the file's indexes may be out of date.
    changed: FxHashSet<Key>,
    script_names: Option<Arc<[(Name, Key)]>>,
    /// Each with the values that it was read from.
    graphs: FxHashMap<Key, (Record, Arc<MessageGraph>)>,
    texture_sizes: FxHashMap<ContentHash, Option<[u32; 2]>>,
    clips: FxHashMap<ContentHash, Arc<ClipData>>,
    /// What import settings make of blobs, by job, for as long as someone holds it.
    fittings: FxHashMap<ContentHash, Weak<FittedBlob>>,
    /// Alive until they are in the file or taken back. Several steps can hold the same content.
    unwritten_blobs: FxHashMap<ContentHash, Vec<Weak<Blob>>>,
}

/// Once this many keys are known, the absence of another is not remembered.
const MOST_ABSENT: usize = 1 << 18;

impl Assets {
    pub fn get(&self, key: Key) -> Option<Arc<Asset>> {
        if let Some(known) = lock(&self.cache).assets.get(&key) {
            return known.clone();
        }
        let record = self.or_note(self.read(|reader| Ok(reader.asset(key)?)))?;
        self.adopt(key, record.as_ref())
    }

    /// The assets directly under a folder or model, or at the top level, by name.
    pub fn children(&self, parent: Option<Key>) -> Vec<Key> {
        let mut keys = self.with_folder(parent, |folder| Vec::from_iter(folder.iter().map(|(_, key)| *key)));
        keys.retain(|key| *key != Asset::SETTINGS);
        keys
    }

    /// The child of this name, whatever its letter case.
    pub fn child(&self, parent: Option<Key>, name: &str) -> Option<Key> {
        let start = (fold_name(name), Key::reserved(0));
        self.with_folder(parent, |folder| folder.range(&start..).next().filter(|next| next.0 == start.0).map(|e| e.1))
    }

    /// The directory that holds the project file.
    pub fn directory(&self) -> &Path {
        &self.directory
    }

    /// The first error that a look-up has met since the last call.
    pub fn take_failure(&self) -> Result<()> {
        lock(&self.failure).take().map_or(Ok(()), Err)
    }

    /// With `frozen`, later writes by another process are not seen.
    pub(crate) fn open(path: &Path, frozen: bool) -> Result<Self> {
        let open = || -> Result<_> {
            let mut reader = Reader::open(path)?;
            if frozen {
                reader.hold_snapshot()?;
            }
            Ok(Mutex::new(Some(reader)))
        };
        let (reader, bulk_reader) = (open()?, open()?);
        let file = path.canonicalize().unwrap_or_else(|_| path.to_owned());
        let directory = file.parent().map(Path::to_owned).unwrap_or_default();
        let (cache, world_returned, failure) = Default::default();
        Ok(Self { directory, cache, world_returned, reader, bulk_reader, failure })
    }

    /// Lets go of the file, even though background work may still hold these assets.
    pub(crate) fn close(&self) {
        lock(&self.reader).take();
        lock(&self.bulk_reader).take();
    }

    pub(crate) fn read<T>(&self, read: impl FnOnce(&Reader) -> Result<T>) -> Result<T> {
        read_from(&self.reader, read)
    }

    /// Replaces an asset in memory.
    pub(crate) fn put(&self, key: Key, asset: Option<Arc<Asset>>) {
        let old = self.get(key);
        if let Some(old) = &old {
            self.with_folder(old.parent, |folder| folder.remove(&(fold_name(&old.name), key)));
        }
        if let Some(new) = &asset {
            self.with_folder(new.parent, |folder| folder.insert((fold_name(&new.name), key)));
        }
        let mut cache = lock(&self.cache);
        if old.iter().chain(&asset).any(|asset| asset.kind == AssetKind::Script) {
            cache.script_names = None;
        }
        for (kind, keys) in &mut cache.kinds {
            if asset.as_ref().is_some_and(|asset| asset.kind == *kind) {
                keys.insert(key)
            } else {
                keys.remove(&key)
            };
        }
        cache.changed.insert(key);
        cache.assets.insert(key, asset);
    }

    fn with_folder<T>(&self, parent: Option<Key>, visit: impl FnOnce(&mut BTreeSet<(String, Key)>) -> T) -> T {
        if !lock(&self.cache).folders.contains_key(&parent) {
            let Some(stored) = self.or_note(self.read(|reader| Ok(reader.children(parent)?))) else {
                return visit(&mut BTreeSet::new());
            };
            stored.iter().for_each(|(key, record)| drop(self.adopt(*key, Some(record))));
            let folder = stored.iter().map(|(key, record)| (fold_name(&record.name), *key)).collect();
            lock(&self.cache).folders.entry(parent).or_insert(folder);
        }
        visit(lock(&self.cache).folders.entry(parent).or_default())
    }

    /// Remembers what the file says, unless memory knows better.
    fn adopt(&self, key: Key, record: Option<&AssetRecord>) -> Option<Arc<Asset>> {
        if let Some(known) = lock(&self.cache).assets.get(&key) {
            return known.clone();
        }
        let decode = |record: &AssetRecord| {
            Asset::from_record(record).map_err(|cause| Error::Damaged { place: record.name.clone(), cause })
        };
        let asset = self.or_note(record.map(decode).transpose())?;
        let known = &mut lock(&self.cache).assets;
        // A server's clients can ask after any number of keys that mean nothing.
        if asset.is_none() && known.len() >= MOST_ABSENT {
            return known.get(&key).cloned().flatten();
        }
        known.entry(key).or_insert(asset.map(Arc::new)).clone()
    }

    fn or_note<T>(&self, result: Result<T>) -> Option<T> {
        result.map_err(|error| _ = lock(&self.failure).get_or_insert(error)).ok()
    }
}

fn read_from<T>(reader: &Mutex<Option<Reader>>, read: impl FnOnce(&Reader) -> Result<T>) -> Result<T> {
    read(lock(reader).as_ref().ok_or_else(|| Error::Refused("The project is closed".to_owned()))?)
}
