//! The entities of worlds, types and models, as a build reads them.

use std::sync::{Arc, Mutex};

use loam_scene::codec::encode_rows;
use loam_scene::{ContentHash, Entity, Key, builtin};
use rustc_hash::FxHashMap;

use super::cache::Product;
use super::reach::Reach;
use super::{Result, Workshop};
use crate::{Error, lock};

pub(super) type RowHashes = Mutex<FxHashMap<Key, ContentHash>>;

impl Workshop<'_> {
    /// Of the rows as they are stored. It takes a small part of the time that decoding them does.
    pub(super) fn row_hash(&self, world: Key) -> Result<ContentHash> {
        if let Some(known) = lock(&self.rows).get(&world) {
            return Ok(*known);
        }
        // The hasher is several times faster on long inputs than on single rows.
        const BATCH_BYTES: usize = 1 << 16;
        let (mut hasher, mut batch) = (blake3::Hasher::new(), Vec::<u8>::new());
        self.assets.read(|reader| {
            reader.for_each_row(world, |key, row| {
                batch.extend([key.bits(), row.len() as u64].map(u64::to_le_bytes).as_flattened());
                batch.extend(row);
                if batch.len() >= BATCH_BYTES {
                    hasher.update(&batch);
                    batch.clear();
                }
                Ok::<_, Error>(())
            })
        })?;
        let hash = ContentHash(hasher.update(&batch).finalize().into());
        lock(&self.rows).insert(world, hash);
        Ok(hash)
    }

    pub(super) fn reach_of_rows(&self, world: Key) -> Result<Reach> {
        self.cache.value(self.cache.recipe("reach", &self.row_hash(world)?), || {
            let mut reach = Reach::default();
            self.shipped_rows(world)?.iter().for_each(|(_, row)| reach.add_entity(row));
            Ok(reach)
        })
    }

    pub(super) fn packed_rows(&self, world: Key) -> Result<Product> {
        let recipe = self.cache.recipe("rows", &self.row_hash(world)?);
        self.cache.product(recipe, || Ok((encode_rows(&self.shipped_rows(world)?), String::new())))
    }

    fn shipped_rows(&self, world: Key) -> Result<Vec<(Key, Arc<Entity>)>> {
        let mut rows = Vec::from_iter(self.assets.world(world)?.rows().map(|(key, row)| (key, row.clone())));
        rows.sort_unstable_by_key(|(key, _)| *key);
        rows.iter_mut().for_each(|(_, row)| drop_editors_values(row));
        Ok(rows)
    }
}

/// A terrain holds its own heights, so a game never reads the image that they came from.
fn drop_editors_values(row: &mut Arc<Entity>) {
    if row.component_of(&builtin::TERRAIN.id).is_some() {
        let components = Arc::make_mut(row).components.iter_mut();
        for terrain in components.filter(|component| component.class == builtin::TERRAIN.id) {
            terrain.values = terrain.values.without("heightmap");
        }
    }
}
