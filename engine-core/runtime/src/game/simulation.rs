//! Stepping each world's physics, and telling scripts what touched.

use glam::Vec3;
use loam_physics::{Event, Physics};
use loam_scene::{Key, Record, World, builtin};
use mlua::Value as LuaValue;

use super::Play;
use super::triggers::Occasion;
use crate::api::{EntityHandle, ToScript};
use crate::vm::{Outcome, Vm};

impl Play {
    /// Reaches a world's physics, brought up to date with what scripts have done.
    pub(crate) fn physics<T>(&self, world: Key, act: impl FnOnce(&mut Physics, &World) -> T) -> Outcome<T> {
        self.store_writes();
        self.synced_physics(world, act)
    }

    pub(super) fn simulate(&self, vm: &Vm, seconds: f32) {
        let worlds = Vec::from_iter(self.worlds.borrow().live.iter().map(|live| (live.key, live.is_paused)));
        for (world, is_paused) in worlds {
            // In a world without physics, what scripts have written can go on waiting. A paused world is synced all
            // the same, or its changes would pile up.
            if self.synced_physics(world, |physics, _| physics.is_empty()).unwrap_or(true) || is_paused {
                continue;
            }
            let Ok(stepped) = self.physics(world, |physics, entities| physics.step(entities, seconds)) else {
                continue;
            };
            for (key, pose) in stepped.poses {
                let entity = EntityHandle { world, key };
                self.worlds.borrow_mut().place(entity, "position", pose.position.into());
                self.worlds.borrow_mut().place(entity, "rotation", pose.rotation.into());
                self.or_report(vm, self.poses.invalidate(entity));
            }
            stepped.events.into_iter().for_each(|event| self.announce(vm, world, event));
        }
    }

    fn synced_physics<T>(&self, world: Key, act: impl FnOnce(&mut Physics, &World) -> T) -> Outcome<T> {
        // A new body or joint must be built where the script has put it.
        if !self.worlds.borrow().get(world)?.unseen_by_physics.is_empty() {
            self.store_writes();
        }
        let mut worlds = self.worlds.borrow_mut();
        let live = worlds.get_mut(world)?;
        if !live.unseen_by_physics.is_empty() {
            live.physics.sync(&live.world, &live.unseen_by_physics);
            live.unseen_by_physics.clear();
        }
        Ok(act(&mut live.physics, &live.world))
    }

    fn announce(&self, vm: &Vm, world: Key, event: Event) {
        let (name, occasion, pair, contact) = match event {
            Event::Collision { a, b, point, normal, speed } => {
                ("OnCollision", Occasion::Collision, [a, b], Some((point, normal, speed)))
            }
            Event::Enter { a, b } => ("OnEnter", Occasion::Enter, [a, b], None),
            Event::Exit { a, b } => ("OnExit", Occasion::Leave, [a, b], None),
        };
        let [a, b] = pair.map(|key| EntityHandle { world, key });
        if name != "OnExit" && [a, b].iter().any(|entity| entity.resolve(vm).is_err()) {
            return;
        }
        self.reprieved.replace(Some(Vec::new()));
        for (entity, other, side) in [(a, b, 1.0), (b, a, -1.0)] {
            self.fire(vm, entity, occasion, Some(other));
            self.broadcast(vm, entity, name, || {
                let Some((point, normal, speed)) = contact else { return Ok([other.to_script(vm)?, LuaValue::Nil]) };
                let parts = [
                    ("point", point.to_script(vm)?),
                    ("normal", (normal * side).to_script(vm)?),
                    ("speed", speed.to_script(vm)?),
                ];
                Ok([other.to_script(vm)?, LuaValue::Table(vm.lua.create_table_from(parts)?)])
            });
        }
        for entity in self.reprieved.take().unwrap_or_default() {
            self.or_report(vm, self.destroy(vm, entity));
            self.settle(vm);
        }
    }
}

pub(super) fn gravity_of(world_settings: &Record) -> Vec3 {
    builtin::WORLD_SETTINGS.value(world_settings, "gravity").as_vector().unwrap_or_default()
}
