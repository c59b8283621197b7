//! Characters: capsules that go exactly where they are told, as far as the world allows.
//!
//! A character is not left to the solver. Around each of rapier's steps it trades momentum with the dynamic bodies that
//! it touches (`push`), and is then swept through the world as that step left it (`stride`). Rapier sees a kinematic
//! capsule, which bodies bounce off and which triggers and queries find.
//!
//! Its velocity is kept relative to a *carrier*: the ground, or in the air the ground that it left. So a jump on a
//! moving platform lands where it began.

mod capsule;
mod phases;
mod push;
mod stride;
mod surroundings;

use glam::Vec3;
use loam_scene::Key;
use rapier3d::prelude::{ColliderHandle, Pose, RigidBodyHandle};

use crate::bodies::Kind;
use crate::contacts::{Change, Impact};
use crate::frame::{TOP_SPEED, bounded};
use crate::settings::{Fields, Layers};
use crate::shapes::Form;
use crate::{Momentum, Physics};
use surroundings::Touch;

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
    /// Another simulation moves it.
    pub is_puppet: bool,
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
    weight: Option<push::Weight>,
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

    /// Every character's entity, feet, velocity and radius, oldest first.
    pub fn characters(&self) -> impl Iterator<Item = (Key, Vec3, Vec3, f32)> {
        self.characters.values().filter_map(|Character { body, velocity, build, .. }| {
            let feet = self.rapier.bodies.get(*body)?.translation();
            Some((self.bodies.get(body)?.entity, feet, *velocity, build.radius))
        })
    }

    /// Has it walk throughout the next step. Y is ignored. Untold, it stands still, or in the air keeps going.
    pub fn move_character(&mut self, entity: Key, velocity: Vec3) {
        if let Some((character, velocity)) = self.character_mut(entity).zip(bounded(velocity, TOP_SPEED)) {
            character.wanted = Some(velocity.with_y(0.0));
        }
    }

    /// Has a character or a dynamic body go this way over the ground. Tells whether the entity is either.
    pub fn steer(&mut self, entity: Key, velocity: Vec3) -> bool {
        self.move_character(entity, velocity);
        let body = self.nodes.get(&entity).and_then(|node| self.bodies.get(&node.body?)).map(|body| body.kind);
        if let Some(own) = self.velocity(entity).filter(|_| body == Some(Kind::Dynamic)) {
            self.set_velocity(entity, velocity.with_y(own.y));
        }
        matches!(body, Some(Kind::Dynamic | Kind::Character))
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

    /// Adds to the velocity of a character, which the ground then brakes, or of a dynamic body. Tells whether it is either.
    pub fn shove(&mut self, entity: Key, gain: Vec3) -> bool {
        let gain = bounded(gain, TOP_SPEED).unwrap_or_default();
        if let Some(character) = self.character_mut(entity) {
            character.shove = (character.shove + gain.with_y(0.0)).clamp_length_max(TOP_SPEED);
            character.velocity = (character.velocity + gain).clamp_length_max(TOP_SPEED);
            character.is_leaving |= gain.y > 0.0;
            return true;
        }
        let velocity = self.rigid_body(entity).filter(|body| body.is_dynamic()).map(|body| body.linvel());
        velocity.map(|velocity| self.set_velocity(entity, velocity + gain)).is_some()
    }

    pub fn momentum(&self, entity: Key) -> Option<Momentum> {
        let character = self.characters.get(&self.nodes.get(&entity)?.serial)?;
        Some(Momentum { velocity: character.velocity, shove: character.shove, carrier: character.carrier_velocity })
    }

    /// Has a character go on from where it now is as one that had this momentum would, and forgets its orders.
    pub fn set_momentum(&mut self, entity: Key, momentum: Momentum) {
        let Momentum { velocity, shove, carrier } = momentum;
        let [velocity, shove, carrier] =
            [velocity, shove, carrier].map(|it| bounded(it, TOP_SPEED).unwrap_or_default());
        let Some(character) = self.character_mut(entity) else { return };
        (character.velocity, character.shove, character.wanted) = (velocity, shove, None);
        (character.is_leaving, character.is_unsettled) = (false, !character.is_puppet);
        if !character.is_puppet {
            self.settle_characters();
        }
        self.character_mut(entity).into_iter().for_each(|character| character.carrier_velocity = carrier);
    }

    /// `fields` is given when they have changed.
    pub(crate) fn refresh_character(
        &mut self,
        serial: u64,
        body: RigidBodyHandle,
        fields: Option<Fields<'_>>,
        is_teleported: bool,
    ) -> &mut Character {
        let character = self.characters.entry(serial).or_insert_with(|| Character {
            body,
            is_unsettled: true,
            ..Default::default()
        });
        if let Some(fields) = fields {
            character.build = Build::read(fields);
        }
        character.is_unsettled |= is_teleported;
        character
    }

    pub(crate) fn remove_character(&mut self, serial: u64) {
        let touching = self.characters.remove(&serial).into_iter().flat_map(|character| character.touching);
        self.contacts.changes.extend(touching.map(Change::Ended));
    }

    fn character_mut(&mut self, entity: Key) -> Option<&mut Character> {
        self.characters.get_mut(&self.nodes.get(&entity)?.serial)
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
