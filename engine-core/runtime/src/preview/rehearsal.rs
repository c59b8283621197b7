//! Playing the effects of the selected entities. All others stay stills, so that an idle editor draws nothing.

use glam::Affine3A;
use loam_scene::billboards::{Emitter, MOST_PARTICLES};
use loam_scene::builtin::PARTICLES;
use loam_scene::draw::DrawChange;
use loam_scene::{Component, Key};
use rustc_hash::FxHashSet;

use super::Preview;
use crate::effects::{Effects, Motion, for_show, is_effect};
use crate::tree::subtrees;

#[derive(Default)]
pub(super) struct Rehearsal {
    effects: Effects,
    /// For how long all that ends has been over.
    seconds_over: f64,
}

/// How long an effect that has ended waits before it plays again.
const REST_SECONDS: f64 = 0.5;
const MOST_ENTITIES: usize = 256;

impl Preview {
    /// Plays the effects at and beneath those of these entities that have one themselves, and no others. What plays
    /// already goes on, with the values that it has now. Tells whether there are any.
    pub fn rehearse(&mut self, entities: &[Key], draw: &mut dyn FnMut(DrawChange)) -> bool {
        self.cast_effects(entities, false, draw)
    }

    /// As [`Preview::rehearse`], with each effect starting as it does in a game.
    pub fn restart_effects(&mut self, entities: &[Key], draw: &mut dyn FnMut(DrawChange)) -> bool {
        self.cast_effects(entities, true, draw)
    }

    /// Moves on those that play. Those that end start again together.
    pub fn advance_effects(&mut self, seconds: f64, draw: &mut dyn FnMut(DrawChange)) {
        let Rehearsal { effects, seconds_over } = &mut self.rehearsal;
        let mut allowance = MOST_PARTICLES.saturating_sub(effects.particle_count());
        effects.advance(&self.stage.borrow().world, seconds, &mut allowance);
        let is_ending = effects.all().any(|effect| effect.motion.will_end());
        *seconds_over = if is_ending { 0.0 } else { *seconds_over + seconds };
        if *seconds_over >= REST_SECONDS {
            *seconds_over = 0.0;
            effects.replay();
        }
        self.show_effects(draw);
    }

    /// How many particles those that play have.
    pub fn particle_count(&self) -> usize {
        self.rehearsal.effects.particle_count()
    }

    pub(super) fn show_effects(&mut self, draw: &mut dyn FnMut(DrawChange)) {
        self.drawing.show_billboards(&*self.library, &mut self.rehearsal.effects, draw);
    }

    fn cast_effects(&mut self, entities: &[Key], restarts: bool, draw: &mut dyn FnMut(DrawChange)) -> bool {
        let world = self.world();
        let has_effect = |key: &Key| self.drawing.billboards_of(*key).any(is_effect);
        let players = subtrees(&world, entities.iter().copied().filter(has_effect));
        let players = Vec::from_iter(players.into_iter().filter(has_effect).take(MOST_ENTITIES));
        let effects = &mut self.rehearsal.effects;
        let mut left = FxHashSet::from_iter(effects.all().map(|effect| effect.entity));
        left.retain(|entity| restarts || !players.contains(entity));
        left.iter().for_each(|entity| effects.follow(*entity, &[], Motion::new));
        let mut allowance = MOST_PARTICLES.saturating_sub(effects.particle_count());
        for &entity in &players {
            let shown = |it: &Component| match it.class == PARTICLES.id {
                true => Component { values: for_show(&it.values), ..it.clone() },
                false => it.clone(),
            };
            let matrix = (!restarts).then(|| world.world_matrix(Some(entity)).as_affine3a());
            effects.follow(entity, &Vec::from_iter(self.drawing.billboards_of(entity).map(shown)), |component, _| {
                start(component, entity.derive(component.key).bits(), matrix, &mut allowance)
            });
        }
        self.drawing.outdate_billboards(left.into_iter().chain(players.iter().copied()));
        self.show_effects(draw);
        !players.is_empty()
    }
}

/// With the entity's matrix, an emitter goes on from its still.
fn start(component: &Component, seed: u64, matrix: Option<Affine3A>, allowance: &mut usize) -> Motion {
    match (Motion::new(component, seed), matrix) {
        (Motion::Particles(emitter), Some(matrix)) => {
            Motion::Particles(Box::new(Emitter::typical(emitter.settings().clone(), seed, matrix, allowance)))
        }
        (mut motion, _) => {
            motion.play();
            motion
        }
    }
}
