//! Game states: worlds that are opened, paused and closed while the game runs.

use std::sync::Arc;
use std::thread::JoinHandle;

use glam::Affine3A;
use loam_physics::Physics;
use loam_scene::draw::Lens;
use loam_scene::{AssetKind, ClassId, Entity, Key, World, builtin, play_blockers};

use super::Play;
use super::worlds::{LiveWorld, Reach};
use crate::api::EntityHandle;
use crate::ui::{Interface, is_element};
use crate::vm::{Outcome, Vm};

const MOST_WORLDS: usize = 64;
/// With more entities than this, a pass over them is worth a thread.
pub(super) const LARGE_WORLD: usize = 10_000;

impl Play {
    /// The live world with this key, or the one that was opened from this asset.
    pub(crate) fn live_world(&self, key: Key) -> Option<Key> {
        let worlds = self.worlds.borrow();
        worlds.live.iter().find(|live| !live.is_doomed && (live.key == key || live.asset == key)).map(|live| live.key)
    }

    /// Resumes a world that is alive, or opens one from an asset.
    pub(crate) fn activate(&self, vm: &Vm, key: Key) -> Outcome<Key> {
        if let Some(world) = self.live_world(key) {
            self.set_paused(vm, world, false);
            return Ok(world);
        }
        self.require_world(key)?;
        if self.worlds.borrow().live.len() >= MOST_WORLDS {
            return Err(format!("At most {MOST_WORLDS} worlds can be alive at once").into());
        }
        let load = || self.served.loader.get().map_or_else(|| self.assets.load_world(key), |loader| loader.load(key));
        Ok(vm.unclocked(|| self.open_world(key, load()?, None))?)
    }

    /// How far the world has loaded. With no loader there is nothing to wait for, so the game stays deterministic.
    pub(crate) fn preload(&self, key: Key) -> Outcome<f64> {
        if self.live_world(key).is_some() {
            return Ok(1.0);
        }
        self.require_world(key)?;
        Ok(self.served.loader.get().map_or(1.0, |loader| loader.preload(key)))
    }

    fn require_world(&self, key: Key) -> Outcome<()> {
        match self.assets.info(key).ok_or("The world was destroyed")?.kind {
            AssetKind::World => Ok(()),
            kind => Err(format!("'{}' is a {kind}, not a World", self.assets.path(key)).into()),
        }
    }

    pub(crate) fn is_paused(&self, world: Key) -> bool {
        self.worlds.borrow().get(world).is_ok_and(|live| live.is_paused)
    }

    pub(crate) fn set_paused(&self, vm: &Vm, world: Key, is_paused: bool) {
        let was_paused =
            self.worlds.borrow_mut().get_mut(world).map(|live| std::mem::replace(&mut live.is_paused, is_paused));
        if was_paused == Ok(!is_paused) {
            if !is_paused {
                self.note_woken(world);
            }
            self.schedule.borrow_mut().set_paused(world, is_paused);
            let scripts = self.instances_where(|instance| instance.has("OnUpdate"));
            scripts
                .into_iter()
                .filter(|it| it.entity.world == world)
                .for_each(|component| self.refresh_update(vm, component));
        }
    }

    pub(crate) fn doom(&self, world: Key) {
        self.worlds.borrow_mut().get_mut(world).into_iter().for_each(|live| live.is_doomed = true);
    }

    /// Gives the world a key of its own, so that handles into an earlier run of the same asset stay stale.
    pub(super) fn open_world(
        &self,
        asset: Key,
        world: Arc<World>,
        camera: Option<(Affine3A, Lens)>,
    ) -> Result<Key, String> {
        let verdict = self.begin_check(&world)?;
        let mut physics = Physics::new(self.assets.clone());
        physics.load(&world);
        let key = Key::generate();
        let has_a_part = |entity: &Entity| {
            let classes = entity.components.iter().map(|component| &component.class);
            let players = [
                &builtin::CAMERA.id,
                &builtin::SOUND.id,
                &builtin::ANIMATOR.id,
                &builtin::NAV_AGENT.id,
                &builtin::TRIGGER.id,
                &builtin::NETWORK.id,
            ];
            classes.into_iter().any(|it| matches!(it, ClassId::Script(_)) || players.contains(&it))
                || is_element(entity)
                || entity.components.iter().any(crate::effects::is_effect)
        };
        let players = world.having(|_| true).filter(|(_, entity)| has_a_part(entity));
        let players = Vec::from_iter(players.map(|(key, _)| key));
        if let Some(verdict) = verdict {
            verdict.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))?;
        }
        let mut interface = Interface::new(players.iter().filter_map(|key| Some((*key, &**world.entity(*key)?))), true);
        interface.set_screen(self.screen());
        self.note_woken(key);
        let mut live = LiveWorld {
            key,
            asset,
            unsent: self.unsent_for(&world),
            world,
            setting_changes: Vec::new(),
            served_settings: None,
            is_paused: false,
            is_doomed: false,
            physics,
            unseen_by_physics: Vec::new(),
            navigation: Default::default(),
            animators: Default::default(),
            interface,
            focus: Default::default(),
            rules: Default::default(),
            expiries: Default::default(),
            effects: Default::default(),
            wiring: Default::default(),
            cameras: Default::default(),
            player: None,
            camera_override: camera,
            picture: None,
            unmirrored: None,
            mirrored_postures: Default::default(),
        };
        live.navigation.touch(&live.world, &players);
        live.animators.follow(&mut live.world, &players, &*self.assets, &mut Vec::new());
        let worlds = &mut *self.worlds.borrow_mut();
        worlds
            .unsettled
            .extend(players.into_iter().map(|entity| (EntityHandle { world: key, key: entity }, Reach::Entity)));
        worlds.presentation.open(&mut live);
        worlds.live.push(live);
        worlds.renew_settings(asset);
        Ok(key)
    }

    /// Refuses a world that cannot be played. A large one is checked on a thread, beside the other passes over it.
    fn begin_check(&self, world: &Arc<World>) -> Result<Option<JoinHandle<Result<(), String>>>, String> {
        let (entities, assets) = (world.clone(), self.assets.clone());
        let check = move || match play_blockers(&entities, &*assets) {
            blockers if blockers.is_empty() => Ok(()),
            blockers => Err(blockers.join("\n")),
        };
        let thread = (world.len() > LARGE_WORLD).then(|| std::thread::Builder::new().spawn(check.clone()).ok());
        thread.flatten().map_or_else(|| check().map(|()| None), |thread| Ok(Some(thread)))
    }

    pub(super) fn close_doomed_worlds(&self, vm: &Vm) {
        let doomed =
            Vec::from_iter(self.worlds.borrow().live.iter().filter(|live| live.is_doomed).map(|live| live.key));
        for world in doomed {
            self.end_world(vm, world);
            self.store_writes();
            let mut worlds = self.worlds.borrow_mut();
            let Some(live) = worlds.live.extract_if(.., |live| live.key == world).next() else { continue };
            worlds.renew_settings(live.asset);
            worlds.presentation.close(live);
            worlds.may_have_litter = true;
            let residents =
                Vec::from_iter(self.cast.borrow().residents.keys().copied().filter(|entity| entity.world == world));
            let known = residents.into_iter().chain(self.poses.entities_in(world));
            worlds.unsettled.extend(known.map(|entity| (entity, Reach::Entity)));
            drop(worlds);
            self.settle(vm);
            self.sounds.borrow_mut().silence(world);
            let schedule = &mut *self.schedule.borrow_mut();
            schedule.cancel_where(|_, entry| entry.owner.entity().is_some_and(|entity| entity.world == world));
            schedule.set_paused(world, false);
        }
    }
}
