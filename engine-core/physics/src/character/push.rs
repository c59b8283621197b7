//! What characters and dynamic bodies do to each other.

use glam::Vec3;
use rapier3d::prelude::{PhysicsWorld, QueryFilter, RigidBody, RigidBodyHandle};

use super::Character;
use super::surroundings::{Surroundings, Touch};
use crate::colliders::Tags;

/// The newtons with which it pushes, for each kilogram that it weighs.
const STRENGTH: f32 = 12.0;
/// How many times its own mass a body is made to bear. The solver cannot hold a feather still under an anvil.
const GREATEST_LOAD: f32 = 3.0;
/// Metres a second. A body that comes faster than this may bounce off without shoving.
const FASTEST_FORESEEN: f32 = 30.0;

/// What a character's weight has added to the forces on a body.
pub(super) struct Weight {
    pub body: RigidBodyHandle,
    force: Vec3,
    torque: Vec3,
}

impl Character {
    /// Shares the momentum of the bodies that are running into it, and pushes those that it is walking into.
    pub(super) fn trade_momentum(&mut self, rapier: &mut PhysicsWorld, tags: &Tags, walk: Vec3, dt: f32) {
        let feet = self.start.translation;
        let reach = (walk.length() + FASTEST_FORESEEN) * dt;
        let mut touches: Vec<_> = {
            let around = Surroundings::gather(rapier, tags, self, feet, Vec3::X * reach, QueryFilter::only_dynamic());
            let platform = self.platform.map(|(body, _)| body);
            let is_beside =
                |touch: &Touch| touch.body != platform && touch.normal.y.abs() < around.least_upright.max(0.7);
            around.touches(feet, reach).filter(is_beside).collect()
        };
        touches.sort_by(|a, b| a.distance.total_cmp(&b.distance));
        let mut strength = self.build.mass * STRENGTH * dt;
        for touch in touches {
            let Some(handle) = touch.body else { continue };
            let body = &rapier.bodies[handle];
            let away = -touch.normal.with_y(0.0).normalize_or_zero();
            // Pushed level with its centre of mass, a crate slides instead of toppling.
            let point = touch.point.with_y(body.center_of_mass().y);
            let lightness = lightness(body, point, away);
            let own_speed = (self.carrier_velocity + self.shove).dot(away);
            let slack = touch.distance.max(0.0) / dt;
            let body_speed = body.velocity_at_point(point).dot(away);

            // Only the body's own approach is a blow. Walking into it is limited by strength, below.
            let approach = (own_speed - body_speed).min(self.carrier_velocity.dot(away) - body_speed);
            let blow = if approach > slack { approach / (lightness + 1.0 / self.build.mass) } else { 0.0 };
            let closing = own_speed + walk.dot(away) - blow / self.build.mass - body_speed - blow * lightness;
            let push = ((closing - slack).min(walk.dot(away)) / lightness).clamp(0.0, strength);
            if blow + push > 0.0 && (blow + push).is_finite() {
                self.impacts.push(touch.impact(self.carrier_velocity + self.shove + walk));
                self.shove -= away * blow / self.build.mass;
                strength = (strength - push).max(0.0);
                rapier.bodies[handle].apply_impulse_at_point(away * (blow + push), point, true);
            }
        }
    }

    /// A force, which unlike an impulse is spread over the solver's iterations, and so does not rock a crate.
    pub(super) fn weigh_on_ground(&self, rapier: &mut PhysicsWorld) -> Option<Weight> {
        let ((handle, _), ground) = self.platform.zip(self.ground)?;
        let body = rapier.bodies.get(handle).filter(|body| body.is_dynamic())?;
        let load = self.build.mass.min(GREATEST_LOAD / lightness(body, ground.point, Vec3::Y));
        let force = Vec3::Y * rapier.gravity.y * self.build.gravity_scale * load;
        let torque = (ground.point - body.center_of_mass()).cross(force);
        let weight = Weight { body: handle, force, torque };
        weight.apply(rapier, 1.0);
        Some(weight)
    }
}

impl Weight {
    pub(super) fn lift(self, rapier: &mut PhysicsWorld) {
        self.apply(rapier, -1.0);
    }

    fn apply(&self, rapier: &mut PhysicsWorld, sign: f32) {
        rapier.bodies[self.body].add_force(self.force * sign, true);
        rapier.bodies[self.body].add_torque(self.torque * sign, true);
    }
}

/// The speed that a unit impulse at a point gives that point.
fn lightness(body: &RigidBody, point: Vec3, direction: Vec3) -> f32 {
    let mass = body.mass_properties();
    let lever = (point - body.center_of_mass()).cross(direction);
    (mass.effective_inv_mass.max_element() + lever.dot(mass.effective_world_inv_inertia.mul_vec(lever))).max(1e-12)
}
