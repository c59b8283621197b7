//! One slice of a character's motion: carried, then sideways, then up or down, then out of whatever moved into it.
//!
//! Sideways and vertical motion are kept apart. So a slope neither slows a walk nor makes a standing character creep,
//! and running at a steep one gains no height.

use glam::Vec3;
use rapier3d::prelude::RigidBodyHandle;

use super::Character;
use super::capsule::tolerance;
use super::surroundings::{STEP_MARGIN, Surroundings, Touch, nearest};
use crate::frame::TOP_SPEED;

const MOST_DEFLECTIONS: usize = 5;
/// A normal with less Y than this stops a jump, and one with more turns it aside.
const CEILING: f32 = -0.7;
/// Metres that a dynamic body may press in. The solver lets resting bodies overlap a little, which must not nudge.
const GIVE: f32 = 0.02;

struct Stride<'a> {
    around: &'a Surroundings<'a>,
    feet: Vec3,
    hits: Vec<Touch>,
}

impl Character {
    /// Gives the new place of its feet.
    pub(super) fn advance(&mut self, around: &Surroundings<'_>, carry: Vec3, gravity: f32, dt: f32) -> Vec3 {
        let mut stride = Stride { around, feet: self.start.translation, hits: Vec::new() };
        let is_standing = self.ground.is_some() && !self.is_leaving && gravity <= 0.0;
        self.is_leaving = false;
        let mut rise = 0.0;
        if self.ground.is_some() {
            stride.slide(carry, self.platform.map(|(body, _)| body));
        } else {
            let blocked = stride.walk(carry.with_y(0.0), false);
            self.carrier_velocity -= blocked / dt;
            rise = carry.y;
        }

        let (start, motion) = (stride.feet, self.velocity.with_y(0.0) * dt);
        let blocked = stride.walk(motion, is_standing);
        let mut vertical = 0.0;
        if !is_standing {
            vertical = (self.velocity.y + gravity * dt).clamp(-TOP_SPEED, TOP_SPEED);
            rise += self.velocity.y.midpoint(vertical) * dt;
            let earlier_hits = stride.hits.len();
            stride.slide(Vec3::Y * rise, None);
            let hits = &stride.hits[earlier_hits..];
            if let Some(ceiling) = hits.iter().find(|hit| hit.normal.y < CEILING) {
                vertical = vertical.min(ceiling.velocity.y - self.carrier_velocity.y);
            }
        }
        stride.push_out();

        let depth = if is_standing {
            let steepest = (1.0 - around.least_upright.powi(2)).sqrt() / around.least_upright;
            let descent = around.step_height.max(motion.length() * steepest.min(2.0));
            descent + STEP_MARGIN + (stride.feet.y - start.y).max(0.0)
        } else {
            STEP_MARGIN
        };
        let is_landing = |ground: &Touch| is_standing || vertical + self.carrier_velocity.y <= ground.velocity.y + 1e-3;
        self.ground = around.ground(stride.feet, depth).or_else(|| stride.wedge()).filter(is_landing);
        if let Some(ground) = self.ground {
            stride.feet.y -= ground.distance;
            stride.hits.push(ground);
        }
        let velocity = self.velocity.with_y(vertical) + self.carrier_velocity;
        self.impacts.extend(stride.hits.iter().map(|hit| hit.impact(velocity)));

        if let Some(ground) = self.ground {
            (self.carrier_velocity, vertical) = (ground.velocity, 0.0);
        }
        self.velocity = (self.velocity - blocked / dt).with_y(vertical);
        if let Some(wall) = blocked.try_normalize() {
            self.shove -= wall * self.shove.dot(wall).max(0.0);
        }
        stride.feet
    }
}

impl Stride<'_> {
    /// Goes sideways, over slopes and along walls. Gives the part of the motion that walls took.
    fn walk(&mut self, motion: Vec3, may_step: bool) -> Vec3 {
        let (mut rest, mut blocked) = (motion, Vec3::ZERO);
        let mut last_wall = None;
        for _ in 0..MOST_DEFLECTIONS {
            let Some(hit) = self.go(&mut rest, None) else { return blocked };
            let level = rest.with_y(0.0);
            if self.around.is_walkable(hit.normal) {
                rest.y = -level.dot(hit.normal) / hit.normal.y;
                continue;
            }
            if may_step && self.step_up(level) {
                return blocked;
            }
            let wall = hit.normal.with_y(0.0).normalize_or(-level.normalize_or_zero());
            let along = level - wall * level.dot(wall).min(0.0);
            let is_cornered = last_wall.replace(wall).is_some_and(|last| along.dot(last) < -1e-6);
            rest = if is_cornered || along.dot(motion) <= 0.0 { Vec3::ZERO } else { along };
            blocked += level - rest;
        }
        blocked + rest.with_y(0.0)
    }

    /// Tries going up, across and down again.
    fn step_up(&mut self, motion: Vec3) -> bool {
        let most = self.around.step_height + STEP_MARGIN;
        let lift = self.around.first_hit(self.feet, Vec3::Y * most).map_or(most, |hit| hit.distance);
        let mut raised = Stride { around: self.around, feet: self.feet + Vec3::Y * lift, hits: Vec::new() };
        raised.walk(motion, false);
        let Some(ground) = self.around.ground(raised.feet, lift) else { return false };
        let feet = raised.feet - Vec3::Y * ground.distance;
        // A fast stride could land the round bottom on a ledge that is higher than its feet were lifted.
        let floor = self.around.ground(self.feet, STEP_MARGIN).map_or(self.feet.y, |ground| ground.point.y);
        let is_step = feet.y > self.feet.y + tolerance(feet) && ground.point.y <= floor + most;
        if is_step {
            self.feet = feet;
        }
        is_step
    }

    /// Held between steep slopes, it counts as standing, or it could never jump out.
    fn wedge(&self) -> Option<Touch> {
        let mut trial = Stride { around: self.around, feet: self.feet, hits: Vec::new() };
        trial.slide(Vec3::NEG_Y * 0.1, None);
        let is_held = self.feet.y - trial.feet.y < 0.002;
        trial.hits.first().filter(|_| is_held).map(|hit| Touch { distance: 0.0, normal: Vec3::Y, ..*hit })
    }

    /// Goes any way, glancing off all but floors and ceilings.
    fn slide(&mut self, motion: Vec3, ignored: Option<RigidBodyHandle>) {
        let mut rest = motion;
        let mut last_normal: Option<Vec3> = None;
        for _ in 0..MOST_DEFLECTIONS {
            let Some(hit) = self.go(&mut rest, ignored) else { return };
            let has_landed = motion.y < 0.0 && self.around.ground(self.feet, STEP_MARGIN).is_some();
            if motion.with_y(0.0) == Vec3::ZERO && (has_landed || hit.normal.y < CEILING) {
                return;
            }
            let along = rest.reject_from_normalized(hit.normal);
            rest = match last_normal.replace(hit.normal).filter(|last| along.dot(*last) < 0.0) {
                Some(last) => rest.project_onto_normalized(last.cross(hit.normal).normalize_or_zero()),
                None => along,
            };
        }
    }

    /// Goes as much of `rest` as is free, and leaves the remainder in it.
    fn go(&mut self, rest: &mut Vec3, ignored: Option<RigidBodyHandle>) -> Option<Touch> {
        let hit = nearest(self.around.hits(self.feet, *rest).filter(|hit| ignored.is_none() || hit.body != ignored));
        let free = hit.map_or(*rest, |hit| rest.normalize_or_zero() * hit.distance);
        self.feet += free;
        *rest -= free;
        self.hits.extend(hit);
        hit
    }

    /// The deepest overlap goes first, which clears the shallower ones at the seams beside it.
    fn push_out(&mut self) {
        // What cannot yield has the last word.
        for heeds_dynamic in [true, false] {
            for _ in 0..MOST_DEFLECTIONS {
                let overlaps = self.around.touches(self.feet, -2.0 * tolerance(self.feet)).filter_map(|touch| {
                    let is_soft = touch.is_dynamic && !self.around.is_walkable(touch.normal);
                    let distance = touch.distance + if is_soft { GIVE } else { 0.0 };
                    let counts = !is_soft || (heeds_dynamic && touch.normal.y > CEILING);
                    (counts && distance < 0.0).then_some(Touch { distance, ..touch })
                });
                let Some(Touch { normal, distance, .. }) = nearest(overlaps) else { break };
                self.feet -= distance * if self.around.is_walkable(normal) { Vec3::Y / normal.y } else { normal };
            }
        }
    }
}
