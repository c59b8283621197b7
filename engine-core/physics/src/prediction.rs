//! What a client of a multiplayer game needs: bodies that another simulation moves, and one character run again.

use glam::Vec3;
use loam_scene::{Key, Transform, World};

use crate::Physics;
use crate::step::slices_of;

/// All that a character carries from one step to the next, besides its place.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Momentum {
    pub velocity: Vec3,
    /// The part of `velocity` that bodies gave it.
    pub shove: Vec3,
    /// Of what it stands on or jumped from.
    pub carrier: Vec3,
}

impl Physics {
    /// A puppet goes only where its transform puts it: a dynamic body turns kinematic, and a character stops falling.
    pub fn set_puppet(&mut self, entity: Key, is_puppet: bool) {
        let has_changed = if is_puppet { self.puppets.insert(entity) } else { self.puppets.remove(&entity) };
        self.stale.extend((has_changed && self.nodes.contains_key(&entity)).then_some(entity));
    }

    /// Advances one character as [`Self::step`] would, while all else stands still. Gives its new local transform, if it
    /// moved.
    pub fn step_character(&mut self, world: &World, entity: Key, dt: f32) -> Option<Transform> {
        self.sync(world, &[]);
        let (serial, character) = self.characters.remove_entry(&self.nodes.get(&entity)?.serial)?;
        let body = character.body;
        let others = std::mem::replace(&mut self.characters, [(serial, character)].into());
        let (dt, slices) = slices_of(dt);
        for _ in 0..slices {
            self.prepare_characters(dt / slices as f32);
            self.move_characters(dt / slices as f32);
        }
        self.characters.values_mut().for_each(|character| character.forget_orders());
        let stepped = std::mem::replace(&mut self.characters, others);
        self.characters.extend(stepped);
        self.local_pose(world, body, &Default::default()).map(|(_, pose)| pose)
    }
}
