//! An upright capsule against one convex shape.
//!
//! General shape casts are approximate, and the more so the larger the shape: on a wide floor their normals wobble
//! enough to make a character shiver. Projecting a point is exact, and both queries here are built on that.

use glam::Vec3;
use rapier3d::parry::query::contact;
use rapier3d::parry::shape::{self, Shape};
use rapier3d::prelude::Pose;

/// Metres. What a sweep would graze by less than this does not stop it, so seams cannot catch.
const GRAZE: f32 = 0.002;

#[derive(Clone, Copy)]
pub(super) struct Capsule {
    pub height: f32,
    pub radius: f32,
}

#[derive(Clone, Copy)]
pub(super) struct Nearest {
    /// Negative when they overlap.
    pub gap: f32,
    /// On the shape.
    pub point: Vec3,
    /// Towards the capsule.
    pub normal: Vec3,
}

impl Capsule {
    pub(super) fn nearest(self, feet: Vec3, shape: &dyn Shape, pose: &Pose) -> Option<Nearest> {
        let probe = |height: f32| {
            let center = feet + Vec3::Y * height;
            let point = shape.project_point(pose, center, true).point;
            let (normal, distance) = (center - point).normalize_and_length();
            (distance > self.radius * 0.02).then_some(Nearest { gap: distance - self.radius, point, normal })
        };
        // The distance is convex along the axis, and the normal's Y is its slope.
        let along_axis = || {
            let (mut low, mut high) = (self.radius, self.height - self.radius);
            let bottom = probe(low)?;
            if bottom.normal.y >= -1e-4 {
                return Some(bottom);
            }
            let mut nearest = probe(high)?;
            for _ in 0..if nearest.normal.y > 1e-4 { 16 } else { 0 } {
                let middle = low.midpoint(high);
                nearest = probe(middle)?;
                match nearest.normal.y {
                    ..-1e-4 => low = middle,
                    1e-4.. => high = middle,
                    _ => break,
                }
            }
            Some(nearest)
        };
        along_axis().or_else(|| self.way_out(feet, shape, pose)).filter(|nearest| nearest.gap.is_finite())
    }

    /// How far it can go along a unit direction, up to `most`, and what it then touches.
    pub(super) fn sweep(
        self,
        feet: Vec3,
        direction: Vec3,
        most: f32,
        shape: &dyn Shape,
        pose: &Pose,
    ) -> Option<(f32, Nearest)> {
        // Newton's method, which on a convex distance never overshoots.
        let approach = |mut distance: f32, most: f32, gap: f32| {
            for _ in 0..24 {
                let nearest = self.nearest(feet + direction * distance, shape, pose)?;
                let closing = -nearest.normal.dot(direction);
                if closing < 1e-3 {
                    return None;
                }
                if nearest.gap - gap <= tolerance(feet) {
                    return Some((distance, nearest));
                }
                distance += (nearest.gap - gap) / closing;
                if distance > most {
                    return None;
                }
            }
            None
        };
        let hit = approach(0.0, most, 0.0)?;
        approach(hit.0, f32::MAX, -(GRAZE.min(self.radius / 10.0) + 2.0 * tolerance(feet))).map(|_| hit)
    }

    /// For when the axis itself is inside the shape.
    fn way_out(self, feet: Vec3, shape: &dyn Shape, pose: &Pose) -> Option<Nearest> {
        let own = shape::Capsule::new_y(self.height / 2.0 - self.radius, self.radius);
        let center = Pose::from_translation(feet + Vec3::Y * self.height / 2.0);
        let found = contact(pose, shape, &center, &own, 0.0).ok()??;
        Some(Nearest { gap: found.dist, point: found.point1, normal: found.normal1.try_normalize()? })
    }
}

/// The smallest gap that can be told from none, this far from the origin.
pub(super) fn tolerance(at: Vec3) -> f32 {
    5e-5 + at.abs().max_element() * 2.5e-7
}
