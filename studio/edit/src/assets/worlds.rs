//! The entities of worlds, types and models.

use std::cell::RefCell;
use std::sync::atomic::AtomicUsize;
use std::sync::{Arc, MutexGuard, PoisonError};
use std::thread;

use loam_scene::bulk::Piece;
use loam_scene::codec::EntityDecoder;
use loam_scene::{AssetKind, Entity, Key, Library, World};
use rustc_hash::FxHashSet;

use super::decoding::{Decoded, decode};
use super::{Assets, Cache};
use crate::error::refuse;
use crate::{ChangeSet, Error, Result, lock};

/// How deep types may hold instances of other types.
pub(crate) const MAX_TYPE_DEPTH: usize = 32;

thread_local! {
    /// The worlds that this thread is in the middle of loading, which shows up a damaged file's cycle of types.
    static LOADING: RefCell<Vec<Key>> = const { RefCell::new(Vec::new()) };
}

impl Assets {
    /// The entities of a world, type or model. Drop the result before an edit, or the edit must copy it.
    pub fn world(&self, key: Key) -> Result<Arc<World>> {
        self.world_counting(key, &AtomicUsize::default())
    }

    /// As [`Assets::world`]. While it is read from the file, `rows_read` tells how far that has got.
    pub fn world_counting(&self, key: Key, rows_read: &AtomicUsize) -> Result<Arc<World>> {
        let cache = self.cache_holding(key)?;
        if let Some(world) = cache.worlds.get(&key) {
            return Ok(world.clone());
        }
        let mut type_revision = cache.type_revision;
        drop(cache);
        if LOADING.with_borrow(|loading| loading.contains(&key) || loading.len() > 2 * MAX_TYPE_DEPTH) {
            refuse!("'{}' contains itself, or nests types too deeply", self.path(key));
        }
        let rows = self.read_rows(key, rows_read)?;
        self.check_extent(key, &rows)?;
        LOADING.with_borrow_mut(|loading| loading.push(key));
        let world = crate::contain(|| World::from_rows(rows, self));
        LOADING.with_borrow_mut(Vec::pop);
        let mut world = world?;
        loop {
            let mut cache = self.cache_holding(key)?;
            if cache.type_revision == type_revision || cache.worlds.contains_key(&key) {
                return Ok(cache.worlds.entry(key).or_insert_with(|| Arc::new(world)).clone());
            }
            // Another thread changed a type meanwhile, and could not know of this world.
            type_revision = cache.type_revision;
            drop(cache);
            for used in Vec::from_iter(world.used_types()) {
                world.set_type(used, self.type_world(used), &mut Vec::new());
            }
        }
    }

    /// As the file has them, with their bulk, in order of key.
    pub(crate) fn stored_rows(&self, key: Key) -> Result<Vec<(Key, Arc<Entity>)>> {
        self.read_rows(key, &AtomicUsize::default())
    }

    fn read_rows(&self, key: Key, count: &AtomicUsize) -> Result<Vec<(Key, Arc<Entity>)>> {
        let Decoded { mut rows, pieces, damage } = decode(count, |take| {
            self.read(|reader| {
                reader.for_each_row(key, |row, bytes| {
                    take(row, bytes);
                    Ok(())
                })
            })
        })?;
        if let Some((row, cause)) = damage {
            return Err(Error::Damaged { place: format!("{}, entity {row}", self.path(key)), cause });
        }
        crate::pieces::join(&mut rows, pieces);
        Ok(rows)
    }

    /// Reads the rows of a world that is not loaded, less their bulk, and leaves it so. Damaged rows are passed over.
    pub(crate) fn for_each_stored_row(&self, world: Key, mut visit: impl FnMut(Key, Entity)) -> Result<()> {
        let mut decoder = EntityDecoder::default();
        super::read_from(&self.bulk_reader, |reader| {
            reader.for_each_row(world, |key, bytes| {
                if let Some(Ok(row)) = Piece::from_row(bytes).is_none().then(|| decoder.decode(bytes)) {
                    visit(key, row);
                }
                Ok(())
            })
        })
    }

    pub fn is_loaded(&self, world: Key) -> bool {
        self.cache_holding(world).map_or(true, |cache| cache.worlds.contains_key(&world))
    }

    /// Changes a world in memory. The instances of a type follow only on [`Assets::refresh_instances`].
    pub(crate) fn change_world<T>(&self, key: Key, change: impl FnOnce(&mut World) -> T) -> Result<T> {
        let mut loan = Loan { assets: self, key, world: self.world(key)? };
        // With the cache's reference gone, a world changes in place. A type is copied: its instances hold the old one.
        if self.kind(key) == Some(AssetKind::World) {
            let mut cache = lock(&self.cache);
            cache.lent = Some((key, thread::current().id()));
            cache.worlds.remove(&key);
        }
        Ok(change(Arc::make_mut(&mut loan.world)))
    }

    /// Brings the loaded instances of these types up to date, and those of the types that hold such instances.
    pub(crate) fn refresh_instances(&self, mut types: FxHashSet<Key>, changes: &mut ChangeSet) -> Result<()> {
        for _ in 0..=2 * MAX_TYPE_DEPTH {
            if types.is_empty() {
                break;
            }
            changes.assets.extend(&types);
            let holds_one = |world: &World| world.used_types().any(|used| types.contains(&used));
            let mut cache = lock(&self.cache);
            cache.type_revision += 1;
            let holders = Vec::from_iter(cache.worlds.iter().filter(|(_, w)| holds_one(w)).map(|(key, _)| *key));
            drop(cache);
            for &holder in &holders {
                let touched = changes.entities.entry(holder).or_default();
                self.change_world(holder, |world| {
                    types.iter().for_each(|&used| world.set_type(used, self.type_world(used), touched));
                })?;
            }
            types = holders.into_iter().filter(|holder| self.kind(*holder) != Some(AssetKind::World)).collect();
        }
        Ok(())
    }

    /// Locks the cache once this world is not lent out, when looking for it there would wrongly lead to the file.
    fn cache_holding(&self, world: Key) -> Result<MutexGuard<'_, Cache>> {
        let is_lent = |cache: &mut Cache| cache.lent.is_some_and(|(lent, _)| lent == world);
        let mut cache = lock(&self.cache);
        if is_lent(&mut cache) && cache.lent == Some((world, thread::current().id())) {
            refuse!("A world that is being edited can be read only through its editor");
        }
        Ok(self.world_returned.wait_while(cache, is_lent).unwrap_or_else(PoisonError::into_inner))
    }
}

/// A world that is being changed. It goes back into the cache when this is dropped, even by a panic.
struct Loan<'a> {
    assets: &'a Assets,
    key: Key,
    world: Arc<World>,
}

impl Drop for Loan<'_> {
    fn drop(&mut self) {
        let mut cache = lock(&self.assets.cache);
        cache.worlds.insert(self.key, self.world.clone());
        cache.note_change(self.key);
        if cache.lent.take().is_some() {
            self.assets.world_returned.notify_all();
        }
    }
}
