//! The solids of a world, sorted into the tiles that they reach.

use std::collections::BTreeMap;
use std::sync::Arc;

use glam::{IVec2, Vec2, Vec3Swizzles};
use loam_physics::{Scenery, Solid};
use loam_scene::{AssetSource, ContentHash, Key, World};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::recast;
use crate::settings::{Settings, TileId, tiles_between};
use crate::solid::{Placed, millimetres};
use crate::tile::Tile;

const MOST_TILES: usize = 16_384;
/// How often solids may count, once for each tile that they reach.
const MOST_ENTRIES: usize = 8_000_000;
/// Goes up when the same ground would be baked differently, which makes every stored tile stale.
const RECIPE: u8 = 1;

pub(crate) struct Ground {
    pub settings: Settings,
    pub scenery: Scenery,
    by_entity: FxHashMap<Key, Vec<Arc<Placed>>>,
    by_tile: BTreeMap<TileId, Vec<Arc<Placed>>>,
    /// For an entity, the collider that takes its shape from it or its children.
    fitted_by: FxHashMap<Key, Key>,
    entries: usize,
}

impl Ground {
    pub(crate) fn of(world: &World, assets: &dyn AssetSource, settings: Settings) -> Result<Self, String> {
        let (scenery, by_entity, by_tile, fitted_by) = Default::default();
        let mut ground = Self { settings, scenery, by_entity, by_tile, fitted_by, entries: 0 };
        world.having(|_| true).try_for_each(|(key, _)| ground.take_in(world, key, assets, &mut |_| {}))?;
        Ok(ground)
    }

    /// Reads again all that the `changed` entities bear on: what lies beneath them, and the colliders fitted to them.
    pub(crate) fn follow(
        &mut self,
        world: &World,
        assets: &dyn AssetSource,
        changed: &[Key],
        touch: &mut dyn FnMut(TileId),
    ) -> Result<(), String> {
        let mut concerned = FxHashSet::from_iter(world.topmost(changed).into_iter().flat_map(|key| world.subtree(key)));
        for &key in changed {
            let fitter_above = world.parent(key).and_then(|parent| self.fitted_by.get(&parent).copied());
            concerned.extend([key].into_iter().chain(fitter_above).chain(self.fitted_by.remove(&key)));
        }
        concerned.into_iter().try_for_each(|key| self.take_in(world, key, assets, touch))
    }

    fn take_in(
        &mut self,
        world: &World,
        key: Key,
        assets: &dyn AssetSource,
        touch: &mut dyn FnMut(TileId),
    ) -> Result<(), String> {
        let solids = self.read(world, key, assets);
        self.fitted_by.extend(self.scenery.searched().iter().map(|searched| (*searched, key)));
        if self.holds(key, &solids) { Ok(()) } else { self.replace(key, solids, touch) }
    }

    pub(crate) fn read(&mut self, world: &World, key: Key, assets: &dyn AssetSource) -> Vec<Solid> {
        self.scenery.solids(world, key, assets, &self.settings.ignored_layers)
    }

    pub(crate) fn holds(&self, key: Key, solids: &[Solid]) -> bool {
        self.by_entity.get(&key).into_iter().flatten().map(|placed| &placed.solid).eq(solids)
    }

    /// Gives an entity other solids, and tells `touch` of the tiles that this may change. After an error it has some.
    pub(crate) fn replace(
        &mut self,
        key: Key,
        solids: Vec<Solid>,
        touch: &mut dyn FnMut(TileId),
    ) -> Result<(), String> {
        for old in self.by_entity.remove(&key).unwrap_or_default() {
            for tile in tiles_between(self.span_of(&old)) {
                let Some(there) = self.by_tile.get_mut(&tile) else { continue };
                there.retain(|other| !Arc::ptr_eq(other, &old));
                if there.is_empty() {
                    self.by_tile.remove(&tile);
                }
                self.entries -= 1;
                touch(tile);
            }
        }
        for placed in solids.into_iter().map(Placed::new).map(Arc::new) {
            let span = self.span_of(&placed);
            let count = (span[1] - span[0] + 1).max(IVec2::ZERO).as_vec2().element_product() as usize;
            let new_tiles = || tiles_between(span).filter(|tile| !self.by_tile.contains_key(tile)).count();
            if count > MOST_TILES || self.by_tile.len() + new_tiles() > MOST_TILES {
                return Err(format!(
                    "The ground covers more than {MOST_TILES} tiles of {:.1} m. Give a NavMesh a range, or a greater cellSize",
                    self.settings.tile_size()
                ));
            }
            if self.entries + count > MOST_ENTRIES {
                return Err("The world has too many colliders to bake. Give a NavMesh a range, or ignoredLayers".into());
            }
            self.entries += count;
            for tile in tiles_between(span) {
                self.by_tile.entry(tile).or_default().push(placed.clone());
                touch(tile);
            }
            self.by_entity.entry(key).or_default().push(placed);
        }
        Ok(())
    }

    pub(crate) fn tiles(&self) -> Vec<TileId> {
        self.by_tile.keys().copied().collect()
    }

    /// Of all that the tile is baked from, whatever the keys and the order of the entities. `None` if nothing is there.
    pub(crate) fn fingerprint(&self, tile: TileId) -> Option<ContentHash> {
        let Settings { radius, height, step, slope, cell, .. } = self.settings;
        let mut bytes = vec![RECIPE];
        bytes.extend([radius, height, step, slope, cell * 1e3].into_iter().flat_map(millimetres));
        bytes.extend(tile.into_iter().flat_map(i32::to_le_bytes));
        bytes.extend(self.solids_in(tile)?.into_iter().flat_map(|(hash, _)| hash.0));
        Some(ContentHash::of(&bytes))
    }

    /// The height of a tile that is one bare floor, which costs next to nothing to bake.
    pub(crate) fn level(&self, tile: TileId) -> Option<f32> {
        let solids = self.by_tile.get(&tile)?;
        (solids.len() == 1 && solids[0].is_floor_of(self.settings.window(tile))).then(|| solids[0].bounds.max.y)
    }

    pub(crate) fn bake(&self, tile: TileId, fingerprint: ContentHash) -> Result<Tile, String> {
        if let Some(height) = self.level(tile) {
            return Ok(Tile::level(fingerprint, self.settings.cell, height));
        }
        let solids = Vec::from_iter(self.solids_in(tile).into_iter().flatten().map(|(_, placed)| placed));
        let polygons = recast::bake(&self.settings, tile, &solids).map_err(|cause| {
            let [x, z] = ((IVec2::from(tile).as_vec2() + 0.5) * self.settings.tile_size()).to_array();
            format!("The ground around X {x:.0}, Z {z:.0} cannot be baked: {cause}")
        })?;
        Ok(Tile { fingerprint, cell: self.settings.cell, polygons })
    }

    fn solids_in(&self, tile: TileId) -> Option<Vec<(ContentHash, &Placed)>> {
        let (window, solids) = (self.settings.window(tile), self.by_tile.get(&tile)?);
        let mut hashed = Vec::from_iter(solids.iter().map(|it| (it.hash_within(window, self.settings.cell), &**it)));
        hashed.sort_unstable_by_key(|(hash, _)| hash.0);
        Some(hashed)
    }

    fn span_of(&self, Placed { bounds, .. }: &Placed) -> [IVec2; 2] {
        let (settings, [first, last]) = (&self.settings, self.settings.span);
        let tile_of = |place: Vec2| (place / settings.tile_size()).floor().as_ivec2();
        [
            tile_of(bounds.min.xz() - settings.border()).clamp(first, last + 1),
            tile_of(bounds.max.xz() + settings.border()).clamp(first - 1, last),
        ]
    }
}
