//! The project's assets in memory, read from the file on first use.
//!
//! Memory runs ahead of the file while the writer is busy. That is safe because a change first loads what it replaces,
//! and nothing loaded is dropped: whatever is not in memory is up to date in the file.

mod appearance;
mod bulk;
mod cache;
mod census;
mod decoding;
mod extent;
mod folders;
mod index;
mod library;
mod links;
mod lints;
mod orphans;
mod placeholder;
mod queries;
mod revisions;
mod users;
mod worlds;

use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Condvar, Mutex, OnceLock};

use loam_mud::{AssetRecord, Reader};
use loam_scene::{AssetKind, Key};

use self::cache::Cache;
use crate::{Asset, Error, Result, lock};

pub use appearance::Appearance;
pub(crate) use bulk::FittedBlob;
pub use census::Census;
pub use folders::Child;
pub use index::{AssetIndex, IndexEntry};
pub(crate) use placeholder::PLACEHOLDER;
pub(crate) use queries::{MAX_FOLDER_DEPTH, names_in};
pub use revisions::Revisions;
pub(crate) use worlds::MAX_TYPE_DEPTH;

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
    /// One for each reader.
    damage: [Arc<OnceLock<loam_mud::Problem>>; 2],
    file: PathBuf,
    runs_scripts: AtomicBool,
    // These three are locked before the cache, and held while they are worked out.
    index: Mutex<Option<Arc<AssetIndex>>>,
    changed_uses: Mutex<users::ChangedUses>,
    are_links_read: Mutex<bool>,
}

/// Once this many keys are known, the absence of another is not remembered.
const MOST_ABSENT: usize = 1 << 18;

/// How many assets a long read takes from the file at a time, so that it holds up no other thread's look-up.
const PAGE: usize = 1024;

impl Assets {
    pub fn get(&self, key: Key) -> Option<Arc<Asset>> {
        if let Some(known) = lock(&self.cache).assets.get(&key) {
            return known.clone();
        }
        let record = self.or_note(self.read(|reader| Ok(reader.asset(key)?)))?;
        self.adopt(key, record.as_ref())
    }

    /// The directory that holds the project file.
    pub fn directory(&self) -> &Path {
        &self.directory
    }

    /// A preview heeds it from its next load on.
    pub fn set_runs_scripts(&self, runs_scripts: bool) {
        self.runs_scripts.store(runs_scripts, Ordering::Relaxed);
    }

    /// The first error that a look-up has met since the last call.
    pub fn take_failure(&self) -> Result<()> {
        lock(&self.failure).take().map_or(Ok(()), Err)
    }

    /// Fails once anything that was read has failed its checksum. Storing, building or sending it would pass it off as sound.
    pub fn require_sound(&self) -> Result<()> {
        use loam_mud::Problem::{ChangedAsset, ChangedRow};
        let path = |key: &Key| self.path_despite_damage(*key);
        let detail = match self.damage.iter().find_map(|seen| seen.get()) {
            Some(ChangedAsset { asset }) => format!("'{}' is not as it was saved", path(asset)),
            Some(ChangedRow { asset, .. }) => format!("an entity of '{}' is not as it was saved", path(asset)),
            _ => return Ok(()),
        };
        Err(loam_mud::Error::Damaged { path: self.file.clone(), detail }.into())
    }

    /// An asset that cannot be read counts as missing, but the file may still know where it lies.
    pub(crate) fn path_despite_damage(&self, key: Key) -> String {
        let stored = || self.read(|reader| Ok(reader.path(key)?)).ok().flatten();
        match self.get(key) {
            None if key == Asset::SETTINGS => "Project settings".to_owned(),
            None if let Some(path) = stored() => path,
            _ => loam_scene::Library::path(self, key),
        }
    }

    /// With `frozen`, later writes by another process are not seen.
    pub(crate) fn open(path: &Path, frozen: bool) -> Result<Self> {
        let (mut reader, mut bulk_reader) = (Reader::open(path)?, Reader::open(path)?);
        if frozen {
            Reader::hold_snapshots(&mut [&mut reader, &mut bulk_reader])?;
        }
        let damage = [reader.damage_seen(), bulk_reader.damage_seen()];
        let (reader, bulk_reader) = (Mutex::new(Some(reader)), Mutex::new(Some(bulk_reader)));
        let file = path.canonicalize().unwrap_or_else(|_| path.to_owned());
        let directory = file.parent().map(Path::to_owned).unwrap_or_default();
        let (cache, world_returned, failure, index, changed_uses, are_links_read) = Default::default();
        Ok(Self {
            directory,
            cache,
            world_returned,
            reader,
            bulk_reader,
            failure,
            damage,
            file: path.to_owned(),
            index,
            changed_uses,
            are_links_read,
            runs_scripts: true.into(),
        })
    }

    /// Lets go of the file, even though background work may still hold these assets.
    pub(crate) fn close(&self) {
        lock(&self.reader).take();
        lock(&self.bulk_reader).take();
    }

    pub(crate) fn read<T>(&self, read: impl FnOnce(&Reader) -> Result<T>) -> Result<T> {
        read_from(&self.reader, read)
    }

    /// As [`Assets::read`], without holding up look-ups.
    pub(crate) fn read_at_length<T>(&self, read: impl FnOnce(&Reader) -> Result<T>) -> Result<T> {
        read_from(&self.bulk_reader, read)
    }

    /// Replaces an asset in memory.
    pub(crate) fn put(&self, key: Key, asset: Option<Arc<Asset>>) {
        let old = self.get(key);
        let [old_place, new_place] = [&old, &asset].map(|side| side.as_ref().map(|it| (it.parent, &it.name, it.kind)));
        let places = Vec::from_iter(old_place.into_iter().chain(new_place).filter(|_| old_place != new_place));
        places.iter().for_each(|(parent, ..)| _ = self.meet_folder(*parent));
        let mut cache = lock(&self.cache);
        if !places.is_empty() {
            cache.note_place(key, old.as_deref(), asset.as_deref());
        }
        if let Some(asset) = &asset {
            cache.links.extend(self.links_of(key, asset));
        }
        match asset.as_ref().is_some_and(|asset| asset.missing_image().is_some()) {
            true => cache.imageless.insert(key),
            false => cache.imageless.remove(&key),
        };
        cache.note_change(key);
        cache.assets.insert(key, asset);
    }

    /// The records of one kind as the file has them, which memory may be ahead of.
    fn for_each_stored(&self, kind: AssetKind, mut visit: impl FnMut(Key, &AssetRecord)) -> Result<()> {
        let mut after = None;
        loop {
            let page = self.read(|reader| Ok(reader.list_kind(kind.name(), after, PAGE)?))?;
            page.iter().for_each(|(key, record)| visit(*key, record));
            let Some((last, _)) = page.get(PAGE - 1) else { return Ok(()) };
            after = Some(*last);
        }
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
