//! Characters: capsules that go exactly where they are told, as far as the world allows.
//!
//! A character is not left to the solver. Around each of rapier's steps it trades momentum with the dynamic bodies that
//! it touches (`push`), and is then swept through the world as that step left it (`stride`). Rapier sees a kinematic
//! capsule, which bodies bounce off and which triggers and queries find.
//!
//! Its velocity is kept relative to a *carrier*: the ground, or in the air the ground that it left. So a jump on a
//! moving platform lands where it began.

mod capsule;
mod push;
mod stride;
mod surroundings;

use glam::{Quat, Vec3};
use loam_scene::Key;
use rapier3d::prelude::{ColliderHandle, Pose, QueryFilter, RigidBodyHandle};
use rustc_hash::FxHashMap;

use crate::Physics;
use crate::colliders::Role;
use crate::contacts::{Change, Impact};
use crate::frame::{TOP_SPEED, bounded, is_in_reach};
use crate::settings::{Fields, Layers};
use crate::shapes::Form;
use surroundings::{Surroundings, Touch};

/// Metres a second lost each second by a shoved character on the ground.
const SHOVE_BRAKING: f32 = 8.0;
/// A contact begins within the first distance and lasts within the second, so that it does not flicker.
const CONTACT_GAPS: [f32; 2] = [0.003, 0.03];

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct CharacterState {
    /// Relative to what it stands on or jumped from.
    pub velocity: Vec3,
    pub ground: Option<Ground>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Ground {
    /// The collider's entity.
    pub entity: Key,
    pub normal: Vec3,
}

/// The fields of a `Character`.
#[derive(Default)]
pub(crate) struct Build {
    pub height: f32,
    pub layers: Layers,
    radius: f32,
    step_height: f32,
    /// The least Y of a normal that it can stand on.
    least_upright: f32,
    mass: f32,
    gravity_scale: f32,
}

#[derive(Default)]
pub(crate) struct Character {
    pub body: RigidBodyHandle,
    pub build: Build,
    /// The horizontal velocity that it was told to have in this step.
    wanted: Option<Vec3>,
    velocity: Vec3,
    /// The part of `velocity` that bodies gave it.
    shove: Vec3,
    carrier_velocity: Vec3,
    ground: Option<Touch>,
    /// It was told to go up, and must not be held to the ground.
    is_leaving: bool,
    /// It has appeared or been teleported, and has yet to look for the ground.
    is_unsettled: bool,
    /// Where it was before rapier's step.
    start: Pose,
    /// The body that it stood on then, and where that was.
    platform: Option<(RigidBodyHandle, Pose)>,
    /// What it has run into during this slice of a step.
    impacts: Vec<(ColliderHandle, Impact)>,
    /// Its capsule, and what that touches.
    touching: Vec<[ColliderHandle; 2]>,
}

impl Physics {
    pub fn character(&self, entity: Key) -> Option<CharacterState> {
        let character = self.characters.get(&self.nodes.get(&entity)?.serial)?;
        let ground = character
            .ground
            .filter(|_| !character.is_leaving)
            .and_then(|ground| Some(Ground { entity: self.tags.get(&ground.collider)?.entity, normal: ground.normal }));
        Some(CharacterState { velocity: character.velocity, ground })
    }

    /// Has it walk throughout the next step. Y is ignored. Untold, it stands still, or in the air keeps going.
    pub fn move_character(&mut self, entity: Key, velocity: Vec3) {
        if let Some((character, velocity)) = self.character_mut(entity).zip(bounded(velocity, TOP_SPEED)) {
            character.wanted = Some(velocity.with_y(0.0));
        }
    }

    /// Sets its upward speed, whether or not it is on the ground.
    pub fn jump(&mut self, entity: Key, speed: f32) {
        if let Some(character) = self.character_mut(entity).filter(|_| speed.is_finite()) {
            character.velocity.y = speed.clamp(-TOP_SPEED, TOP_SPEED);
            character.is_leaving = speed > 0.0;
        }
    }

    /// A jump and a move at once, except that [`Self::move_character`] in the same step has the last word.
    pub fn set_character_velocity(&mut self, entity: Key, velocity: Vec3) {
        if let Some((character, velocity)) = self.character_mut(entity).zip(bounded(velocity, TOP_SPEED)) {
            character.wanted.get_or_insert(velocity.with_y(0.0));
            (character.velocity, character.shove, character.is_leaving) = (velocity, Vec3::ZERO, velocity.y > 0.0);
        }
    }

    /// `fields` is given when they have changed.
    pub(crate) fn refresh_character(
        &mut self,
        serial: u64,
        body: RigidBodyHandle,
        fields: Option<Fields<'_>>,
        is_teleported: bool,
    ) {
        let character = self.characters.entry(serial).or_insert_with(|| Character {
            body,
            is_unsettled: true,
            ..Default::default()
        });
        if let Some(fields) = fields {
            character.build = Build::read(fields);
        }
        character.is_unsettled |= is_teleported;
    }

    pub(crate) fn remove_character(&mut self, serial: u64) {
        let touching = self.characters.remove(&serial).into_iter().flat_map(|character| character.touching);
        self.contacts.changes.extend(touching.map(Change::Ended));
    }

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
        for character in self.characters.values_mut() {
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
            character.weigh_on_ground(&mut self.rapier, dt);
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
        for character in characters.values_mut() {
            let (carry, turn) = self.ride(character, dt);
            let gravity = (self.rapier.gravity.y * character.build.gravity_scale).clamp(-1e4, 1e4);
            let from = character.start.translation;
            let travel = carry.abs() + (character.velocity.abs() + Vec3::Y * gravity.abs() * dt) * dt;
            let around = Surroundings::gather(&self.rapier, &self.tags, character, from, travel, QueryFilter::new());
            let feet = Some(character.advance(&around, carry, gravity, dt)).filter(|feet| is_in_reach(*feet));
            let feet = feet.unwrap_or(from);

            let colliders = self.rapier.bodies[character.body].colliders().iter().copied();
            if let Some(capsule) = colliders.into_iter().find(|handle| self.tags[handle].role == Role::Capsule) {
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

    fn character_mut(&mut self, entity: Key) -> Option<&mut Character> {
        self.characters.get_mut(&self.nodes.get(&entity)?.serial)
    }
}

impl Character {
    pub(crate) fn forget_orders(&mut self) {
        self.wanted = None;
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

impl Build {
    pub(crate) fn read(fields: Fields<'_>) -> Self {
        let height = fields.number("height").min(1e3);
        Self {
            height,
            layers: fields.layers(),
            radius: fields.number("radius").min(height / 2.0),
            step_height: fields.number("stepHeight").min(height),
            // The margin admits a slope of exactly the limit.
            least_upright: fields.number("maxSlope").to_radians().cos() - 1e-4,
            mass: fields.number("mass"),
            gravity_scale: fields.number("gravityScale"),
        }
    }

    pub(crate) fn form(&self) -> Form {
        Form::Capsule { half: self.height / 2.0 - self.radius, radius: self.radius }
    }
}
