//! What is done for every character when it appears, and before and after each of rapier's steps.

use glam::{Quat, Vec3};
use rapier3d::prelude::{ColliderHandle, Pose, QueryFilter, RigidBodyHandle};
use rustc_hash::FxHashMap;

use super::Character;
use super::surroundings::{Surroundings, Touch};
use crate::Physics;
use crate::colliders::Role;
use crate::contacts::Change;
use crate::frame::{TOP_SPEED, bounded, is_in_reach};

/// Metres a second lost each second by a shoved character on the ground.
const SHOVE_BRAKING: f32 = 8.0;
/// A contact begins within the first distance and lasts within the second, so that it does not flicker.
const CONTACT_GAPS: [f32; 2] = [0.003, 0.03];

impl Physics {
    pub(crate) fn settle_characters(&mut self) {
        for character in self.characters.values_mut().filter(|character| character.is_unsettled) {
            let feet = self.rapier.bodies[character.body].translation();
            let around =
                Surroundings::gather(&self.rapier, &self.tags, character, feet, Vec3::ZERO, QueryFilter::new());
            character.ground = around.ground(feet, CONTACT_GAPS[1]).filter(|_| character.velocity.y <= 0.0);
            character.carrier_velocity = Vec3::ZERO;
            character.is_unsettled = false;
        }
    }

    /// Before rapier's step. Gives the body that each character stands on.
    pub(crate) fn prepare_characters(&mut self, dt: f32) -> FxHashMap<RigidBodyHandle, RigidBodyHandle> {
        let mut footing = FxHashMap::default();
        for character in self.characters.values_mut().filter(|character| !character.is_puppet) {
            character.start = *self.rapier.bodies[character.body].position();
            let platform = character.ground.and_then(|ground| self.tags.get(&ground.collider)?.body);
            character.platform = platform.map(|body| (body, *self.rapier.bodies[body].position()));
            footing.extend(platform.map(|platform| (character.body, platform)));

            let is_standing = character.ground.is_some() && !character.is_leaving;
            let coasting = if is_standing { Vec3::ZERO } else { character.velocity.with_y(0.0) - character.shove };
            let walk = character.wanted.unwrap_or(coasting);
            if is_standing {
                character.shove = character.shove.move_towards(Vec3::ZERO, SHOVE_BRAKING * dt);
            }
            character.trade_momentum(&mut self.rapier, &self.tags, walk, dt);
            character.weight = character.weigh_on_ground(&mut self.rapier);
            character.velocity = (walk + character.shove).with_y(character.velocity.y);

            // Its walk is left out, or it would push with the endless strength of a kinematic body.
            let drift = (character.carrier_velocity + character.shove) * dt;
            self.rapier.bodies[character.body].set_next_kinematic_position(character.start.append_translation(drift));
        }
        footing
    }

    /// After rapier's step.
    pub(crate) fn move_characters(&mut self, dt: f32) {
        let mut characters = std::mem::take(&mut self.characters);
        for character in characters.values_mut().filter(|character| !character.is_puppet) {
            if let Some(weight) = character.weight.take() {
                self.forced.push(weight.body);
                weight.lift(&mut self.rapier);
            }
            let (carry, turn) = self.ride(character, dt);
            let gravity = (self.rapier.gravity.y * character.build.gravity_scale).clamp(-1e4, 1e4);
            let from = character.start.translation;
            let travel = carry.abs() + (character.velocity.abs() + Vec3::Y * gravity.abs() * dt) * dt;
            let around = Surroundings::gather(&self.rapier, &self.tags, character, from, travel, QueryFilter::new());
            let feet = Some(character.advance(&around, carry, gravity, dt)).filter(|feet| is_in_reach(*feet));
            let feet = feet.unwrap_or(from);

            let colliders = self.rapier.bodies[character.body].colliders();
            if let Some(capsule) = colliders.iter().copied().find(|handle| self.tags[handle].role == Role::Capsule) {
                character.report_contacts(capsule, &around, feet, &mut self.contacts.changes);
            }
            let rotation = turn.map_or(character.start.rotation, |turn| (turn * character.start.rotation).normalize());
            self.rapier.bodies[character.body].set_position(Pose::from_parts(feet, rotation), true);
            self.show_body(character.body);
        }
        self.characters = characters;
    }

    /// How far the carrier took the character during rapier's step, and how it turned it about Y.
    fn ride(&self, character: &mut Character, dt: f32) -> (Vec3, Option<Quat>) {
        if character.ground.is_none() {
            return (character.carrier_velocity * dt, None);
        }
        let (mut carry, mut yaw) = (Vec3::ZERO, None);
        if let Some((body, before)) = character.platform {
            let after = self.rapier.bodies[body].position();
            carry = after.translation - before.translation;
            if after.rotation != before.rotation {
                let (turn, arm) =
                    (after.rotation * before.rotation.inverse(), character.start.translation - before.translation);
                carry += turn.normalize() * arm - arm;
                yaw = glam::Vec4::new(0.0, turn.y, 0.0, turn.w).try_normalize().map(Quat::from_vec4);
            }
        }
        character.carrier_velocity = bounded(carry / dt, TOP_SPEED).unwrap_or_default();
        (character.carrier_velocity * dt, yaw)
    }
}

impl Character {
    pub(crate) fn forget_orders(&mut self) {
        self.wanted = None;
    }

    /// Stays on a collider that was made anew.
    pub(crate) fn follow_ground(&mut self, old: ColliderHandle, new: ColliderHandle) {
        self.ground.iter_mut().filter(|ground| ground.collider == old).for_each(|ground| ground.collider = new);
    }

    fn report_contacts(
        &mut self,
        capsule: ColliderHandle,
        around: &Surroundings<'_>,
        feet: Vec3,
        changes: &mut Vec<Change>,
    ) {
        let was_touching = std::mem::take(&mut self.touching);
        let is_in_contact =
            |touch: &Touch| touch.distance <= CONTACT_GAPS[0] || was_touching.contains(&[capsule, touch.collider]);
        let resting = around.touches(feet, CONTACT_GAPS[1]).filter(is_in_contact);
        let resting = resting.map(|touch| touch.impact(self.velocity + self.carrier_velocity));
        for (collider, impact) in self.impacts.drain(..).chain(resting) {
            let pair = [capsule, collider];
            if !self.touching.contains(&pair) {
                self.touching.push(pair);
                changes.extend((!was_touching.contains(&pair)).then_some(Change::Began(pair, Some(impact))));
            }
        }
        changes.extend(was_touching.into_iter().filter(|pair| !self.touching.contains(pair)).map(Change::Ended));
    }
}
