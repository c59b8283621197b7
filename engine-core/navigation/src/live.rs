//! The mesh of a running game, which follows its walls and doors.

use std::collections::BTreeSet;

use glam::DAffine3;
use loam_scene::builtin::NAV_MESH;
use loam_scene::{AssetSource, Key, World};
use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::ground::Ground;
use crate::settings::{Settings, TileId, first_holder};
use crate::{NavMesh, Survey};

/// How many tiles a game bakes before it starts, besides those of bare floor.
const MOST_BAKED_AT_START: usize = 2048;
/// From how many tiles on that wait is worth a word.
const MANY_TILES: usize = 64;
/// Steps between two looks at a thing that moves, and without a move after which it counts as at rest.
const LOOK_EVERY: u64 = 15;
/// Steps after which a thing that is still moving is left out until it rests, since baking it costs without end.
const RESTLESS: u64 = 240;
const MOST_CHECKS_A_STEP: usize = 32;

#[derive(Default)]
pub struct LiveMesh {
    mesh: NavMesh,
    /// `None` until the world is read.
    settings: Option<Settings>,
    /// `None` too if the world is past a limit.
    ground: Option<Ground>,
    holders: FxHashSet<Key>,
    lately_changed: FxHashMap<Key, Change>,
    doubtful: BTreeSet<TileId>,
    step: u64,
    warnings: Vec<String>,
    warned: BTreeSet<String>,
}

/// The steps in which an entity began to change and last did so, and where that left it.
struct Change {
    first: u64,
    last: u64,
    matrix: DAffine3,
}

impl LiveMesh {
    pub fn mesh(&self) -> &NavMesh {
        &self.mesh
    }

    pub fn is_loaded(&self) -> bool {
        self.settings.is_some()
    }

    /// An entity has a `NavMesh`, which it may not have had before.
    pub fn note_holder(&mut self, key: Key) {
        self.holders.insert(key);
    }

    /// Has meshes read again, the next time that their entities change.
    pub fn forget_meshes(&mut self) {
        self.ground.iter_mut().for_each(|ground| ground.scenery = Default::default());
    }

    /// Reads the world, the first time and when the settings change, and otherwise just the `changed` entities.
    pub fn follow(&mut self, world: &World, assets: &dyn AssetSource, changed: &[Key]) {
        if !self.is_loaded() {
            let holders = world.having(|class| *class == NAV_MESH.id);
            self.holders.extend(holders.map(|(key, _)| key));
        }
        self.holders.retain(|key| world.entity(*key).is_some());
        let holder = first_holder(world, self.holders.iter().copied());
        let settings = Settings::of(world, holder);
        if self.settings.as_ref() == Some(&settings) {
            return changed.iter().for_each(|key| self.look_at(world, assets, *key));
        }
        self.mesh.reset(&settings);
        (self.settings, self.ground) = (Some(settings), None);
        self.lately_changed.clear();
        self.doubtful.clear();
        match Survey::held_by(world, assets, holder) {
            Ok(survey) => self.load(survey),
            Err(error) => self.warn(format!("Nothing can navigate. {error}")),
        }
    }

    /// Looks at the moving things that are due, and bakes one tile at most.
    pub fn step(&mut self, world: &World, assets: &dyn AssetSource) {
        self.step += 1;
        let (step, mut due) = (self.step, Vec::new());
        self.lately_changed.retain(|key, change| {
            let (age, is_moving) = (step - change.first, step <= change.last + LOOK_EVERY);
            if !is_moving || age.is_multiple_of(LOOK_EVERY) {
                due.push((*key, is_moving && age >= RESTLESS));
            }
            is_moving
        });
        for (key, is_left_out) in due {
            self.take_in(world, assets, key, is_left_out);
        }
        for _ in 0..MOST_CHECKS_A_STEP {
            if self.doubtful.pop_first().is_none_or(|tile| self.renew(tile)) {
                break;
            }
        }
    }

    /// Bakes every tile that is waiting.
    pub fn catch_up(&mut self) {
        while let Some(tile) = self.doubtful.pop_first() {
            self.renew(tile);
        }
    }

    /// Each is given once.
    pub fn take_warnings(&mut self) -> Vec<String> {
        std::mem::take(&mut self.warnings)
    }

    fn load(&mut self, Survey { ground, mut stored, mut wanted, current, .. }: Survey) {
        let costly = wanted.keys().filter(|tile| ground.level(**tile).is_none()).count();
        let advice = "Use Tools > Bake navigation, or Editor.BakeNavigation in an edit script";
        if costly > MOST_BAKED_AT_START {
            self.warn(format!("{costly} tiles of the navigation mesh are not baked, so agents avoid them. {advice}"));
            wanted.retain(|tile, _| ground.level(*tile).is_some());
        } else if costly >= MANY_TILES {
            self.warn(format!("The game had to wait while {costly} tiles of the navigation mesh were baked. {advice}"));
        }
        stored.retain(|tile, _| current.contains_key(tile));
        let baked: Vec<_> = wanted.par_iter().map(|(id, print)| (*id, ground.bake(*id, *print))).collect();
        for (id, tile) in baked {
            match tile {
                Ok(tile) => drop(stored.insert(id, tile)),
                Err(error) => self.warn(error),
            }
        }
        self.mesh.put(stored.iter().map(|(id, tile)| (*id, Some(tile))));
        self.ground = Some(ground);
    }

    /// A change counts at once, unless it is one more move of a thing on its way.
    fn look_at(&mut self, world: &World, assets: &dyn AssetSource, key: Key) {
        let (step, matrix) = (self.step, || world.world_matrix(Some(key)));
        if let Some(change) = self.lately_changed.get_mut(&key).filter(|_| world.entity(key).is_some()) {
            let has_moved = std::mem::replace(&mut change.matrix, matrix()) != change.matrix;
            change.last = if has_moved { step } else { change.last };
            if (has_moved && change.first < step) || step - change.first >= RESTLESS {
                return;
            }
        }
        if self.take_in(world, assets, key, false) {
            self.lately_changed.entry(key).or_insert(Change { first: step, last: step, matrix: matrix() }).last = step;
        }
    }

    /// Tells whether that changed the ground.
    fn take_in(&mut self, world: &World, assets: &dyn AssetSource, key: Key, is_left_out: bool) -> bool {
        let Some(ground) = &mut self.ground else { return false };
        let solids = if is_left_out { Vec::new() } else { ground.read(world, key, assets) };
        if ground.holds(key, &solids) {
            return false;
        }
        if let Err(error) = ground.replace(key, solids, &mut |tile| self.doubtful.extend([tile])) {
            self.warn(format!("Navigation leaves out '{}'. {error}", world.path(key)));
        }
        true
    }

    /// Tells whether it took a bake.
    fn renew(&mut self, id: TileId) -> bool {
        let Some(ground) = &self.ground else { return false };
        let fingerprint = ground.fingerprint(id);
        if fingerprint == self.mesh.fingerprint(id) {
            return false;
        }
        let baked = fingerprint.map(|print| ground.bake(id, print)).transpose();
        let tile = baked.map_err(|error| self.warn(error)).ok().flatten();
        self.mesh.put([(id, tile.as_ref())].into_iter());
        true
    }

    fn warn(&mut self, warning: String) {
        const MOST_WARNINGS: usize = 20;
        if self.warned.len() < MOST_WARNINGS && self.warned.insert(warning.clone()) {
            self.warnings.push(warning);
        }
    }
}
