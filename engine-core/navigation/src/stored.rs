//! The tiles that a `NavMesh` component holds among its bulk data, and how they compare with the world.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use glam::Vec3;
use loam_scene::builtin::NAV_MESH;
use loam_scene::bulk::{BULK, Data, pieces_in};
use loam_scene::{AssetSource, Component, ContentHash, EditError, Key, Name, Record, Value, World, WorldEditor};
use rayon::prelude::*;

use crate::ground::Ground;
use crate::settings::{Settings, TileId, holder};
use crate::tile::Tile;

/// A world's stored mesh, compared with its ground.
pub struct Survey {
    pub(crate) ground: Ground,
    /// The stored tiles that can be read, stale or not.
    pub(crate) stored: BTreeMap<TileId, Tile>,
    /// The tiles that are missing, damaged or out of date, each with the fingerprint that it should have.
    pub(crate) wanted: BTreeMap<TileId, ContentHash>,
    /// The tiles that are as they should be.
    pub(crate) current: BTreeMap<TileId, Data>,
    /// Those of the `NavMesh`.
    values: Option<Record>,
    /// The stored pieces that are named as tiles, and how many there are in all.
    named: BTreeMap<TileId, Data>,
    piece_count: usize,
}

/// Every tile of a world, ready to store.
pub struct Baked(BTreeMap<Name, Data>);

impl Survey {
    /// With no `NavMesh` it goes by the default settings. The error tells of a limit, and how to keep within it.
    pub fn of(world: &World, assets: &dyn AssetSource) -> Result<Self, String> {
        Self::held_by(world, assets, holder(world))
    }

    pub(crate) fn held_by(
        world: &World,
        assets: &dyn AssetSource,
        holder: Option<(Key, &Component)>,
    ) -> Result<Self, String> {
        let ground = Ground::of(world, assets, Settings::of(world, holder))?;
        let pieces = Vec::from_iter(holder.into_iter().flat_map(|(_, component)| pieces_in(&component.values)));
        let named =
            BTreeMap::from_iter(pieces.iter().filter_map(|(name, it)| Some((tile_named(name)?, (*it).clone()))));
        let stored =
            BTreeMap::from_iter(named.iter().filter_map(|(id, data)| Some((*id, Tile::from_stored(&data.0)?))));
        let (values, piece_count) = (holder.map(|(_, component)| component.values.clone()), pieces.len());
        let (wanted, current) = Default::default();
        let mut survey = Self { ground, stored, wanted, current, values, named, piece_count };
        survey.ground.tiles().into_iter().for_each(|id| survey.compare(id));
        Ok(survey)
    }

    /// Catches up with the entities that changed, came or went, and tells whether that reached a tile. It lets go of the
    /// world as soon as it has read them. After an error, or a change to a mesh asset, make another survey.
    pub fn follow(&mut self, world: Arc<World>, assets: &dyn AssetSource, changed: &[Key]) -> Result<bool, String> {
        let holder = holder(&world);
        if holder.map(|(_, it)| &it.values) != self.values.as_ref()
            || Settings::of(&world, holder) != self.ground.settings
        {
            *self = Self::held_by(&world, assets, holder)?;
            return Ok(true);
        }
        let mut reached = BTreeSet::new();
        self.ground.follow(&world, assets, changed, &mut |id| reached.extend([id]))?;
        drop(world);
        reached.iter().for_each(|id| self.compare(*id));
        Ok(!reached.is_empty())
    }

    fn compare(&mut self, id: TileId) {
        self.wanted.remove(&id);
        self.current.remove(&id);
        let Some(fingerprint) = self.ground.fingerprint(id) else { return };
        let fits = |tile: &Tile| tile.fingerprint == fingerprint && tile.cell == self.ground.settings.cell;
        match self.named.get(&id).filter(|_| self.stored.get(&id).is_some_and(fits)) {
            Some(data) => self.current.extend([(id, data.clone())]),
            None => self.wanted.extend([(id, fingerprint)]),
        }
    }

    /// How many tiles a bake would add, replace or remove.
    pub fn stale_tiles(&self) -> usize {
        let added = self.wanted.keys().filter(|id| !self.named.contains_key(*id)).count();
        added + self.piece_count - self.current.len()
    }

    pub fn is_unbaked(&self) -> bool {
        self.stored.is_empty() && !self.wanted.is_empty()
    }

    /// The stored mesh, each triangle with whether its tile is stale.
    pub fn triangles(&self) -> impl Iterator<Item = ([Vec3; 3], bool)> {
        self.stored.iter().flat_map(|(id, tile)| {
            let is_stale = !self.current.contains_key(id);
            tile.polygons.iter().flat_map(|polygon| tile.surface(*id, polygon)).map(move |corners| (corners, is_stale))
        })
    }

    /// Bakes the stale tiles, on every core. `goes_on` hears how many are done of how many; `None` if it says no.
    pub fn bake(&self, goes_on: &mut dyn FnMut(usize, usize) -> bool) -> Option<Result<Baked, String>> {
        let mut pieces = BTreeMap::from_iter(self.current.iter().map(|(id, data)| (name_of(*id), data.clone())));
        let (wanted, batch) = (Vec::from_iter(&self.wanted), rayon::current_num_threads() * 4);
        for (index, tiles) in wanted.chunks(batch).enumerate() {
            goes_on(index * batch, wanted.len()).then_some(())?;
            let baked: Vec<_> = tiles.par_iter().map(|(id, print)| (**id, self.ground.bake(**id, **print))).collect();
            for (id, tile) in baked {
                match tile {
                    Ok(tile) => pieces.insert(name_of(id), Data(tile.to_stored().into())),
                    Err(error) => return Some(Err(error)),
                };
            }
        }
        Some(Ok(Baked(pieces)))
    }
}

impl Baked {
    /// Puts it in the world's `NavMesh`, which is made if there is none. Gives that component's entity.
    pub fn store(&self, editor: &mut WorldEditor<'_>) -> Result<Key, EditError> {
        let (entity, component) = match holder(editor.world()) {
            Some((entity, component)) => (entity, component.key),
            None => {
                let entity = editor.create_entity("Walkable area", loam_scene::Place::LastIn(None))?;
                (entity, editor.add_component(entity, &NAV_MESH.id, &Record::EMPTY)?)
            }
        };
        let own = editor.world().row(entity).and_then(|row| row.values(component)).cloned().unwrap_or_default();
        let bulk = Record::from_iter(self.0.iter().map(|(name, data)| (name.clone(), Value::Data(data.clone()))));
        editor.set_values(entity, component, if bulk.is_empty() { own.without(BULK) } else { own.with(BULK, bulk) })?;
        Ok(entity)
    }
}

fn name_of([x, z]: TileId) -> Name {
    format!("n{x},{z}").into()
}

fn tile_named(name: &str) -> Option<TileId> {
    let (x, z) = name.strip_prefix('n')?.split_once(',')?;
    Some([x.parse().ok()?, z.parse().ok()?])
}
