//! Stepping the emitters and animated sprites of each world.

use loam_scene::billboards::MOST_PARTICLES;

use super::{Cue, Play};
use crate::api::{ComponentHandle, EntityHandle};
use crate::effects::Motion;
use crate::vm::{Outcome, Vm};

impl Play {
    /// Reaches what a component is running. It runs nothing while it is off.
    pub(crate) fn effect<T>(&self, component: ComponentHandle, act: impl FnOnce(&mut Motion) -> T) -> Option<T> {
        let ComponentHandle { entity, key } = component;
        self.worlds.borrow_mut().get_mut(entity.world).ok()?.effects.change(entity.key, key, act)
    }

    /// Starts or stops an emitter or a sprite's animation, on the clients too.
    pub(crate) fn switch_effect(&self, component: ComponentHandle, is_on: bool) {
        let is_looping = |motion: &Motion| match motion {
            Motion::Particles(emitter) => emitter.is_emitting() && emitter.settings().is_looping,
            Motion::Frames(flipbook) => flipbook.is_playing(),
        };
        let is_playing = |motion: &Motion| match motion {
            Motion::Particles(emitter) => emitter.is_emitting(),
            Motion::Frames(_) => true,
        };
        // Scripts ask for the same at every step.
        if self.read_effect(component, |motion| if is_on { !is_looping(motion) } else { is_playing(motion) })
            == Some(true)
        {
            self.pass_on(component, Cue::Playing(is_on));
        }
        self.effect(component, if is_on { Motion::play } else { Motion::stop });
    }

    /// As [`Play::effect`], without having it drawn again.
    pub(crate) fn read_effect<T>(&self, component: ComponentHandle, ask: impl FnOnce(&Motion) -> T) -> Option<T> {
        let ComponentHandle { entity, key } = component;
        self.worlds.borrow().get(entity.world).ok()?.effects.get(entity.key, key).map(ask)
    }

    pub(crate) fn emit(&self, component: ComponentHandle, count: usize) -> Outcome<()> {
        if self.network.is_replaying() {
            return Ok(());
        }
        self.pass_on(component, Cue::Particles(Some(count)));
        self.store_writes();
        let EntityHandle { world, key } = component.entity;
        let matrix = self.worlds.borrow().get(world)?.world.world_matrix(Some(key)).as_affine3a();
        self.effect(component, |motion| {
            if let Motion::Particles(emitter) = motion {
                let mut allowance = self.particle_allowance.get();
                emitter.emit(count, matrix, &mut allowance);
                self.particle_allowance.set(allowance);
            }
        });
        Ok(())
    }

    pub(super) fn update_effects(&self, vm: &Vm, seconds: f64) {
        if self.worlds.borrow().live.iter().all(|live| live.effects.is_empty()) {
            return self.particle_allowance.set(MOST_PARTICLES);
        }
        self.store_writes();
        let mut finished = Vec::new();
        let mut worlds = self.worlds.borrow_mut();
        let living: usize = worlds.live.iter().map(|live| live.effects.particle_count()).sum();
        let mut allowance = MOST_PARTICLES.saturating_sub(living);
        for live in worlds.live.iter_mut().filter(|live| !live.is_paused) {
            live.effects.advance(&live.world, seconds, &mut allowance);
            let world = live.key;
            finished.extend(live.effects.finished(&live.world).into_iter().map(|key| EntityHandle { world, key }));
        }
        drop(worlds);
        self.particle_allowance.set(allowance);
        for entity in finished.into_iter().filter(|entity| !self.is_proxy(*entity)) {
            self.or_report(vm, self.destroy(vm, entity));
        }
    }
}
