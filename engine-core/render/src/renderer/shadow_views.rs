//! What shadow maps look at.
//!
//! The sun has a few maps, each wider than the last, around what is ahead of the camera. Their sizes and places move in
//! coarse steps, so most camera movement leaves them as they are.

use glam::{Affine3A, Quat, Vec3};
use loam_scene::Bounds;
use loam_scene::draw::{Lens, Light, LightKind, Projection};

use super::culling::View;
use crate::Camera;

/// What the maps of parallel light are fitted to.
pub(super) struct Scenery<'a> {
    pub(super) view: &'a View,
    pub(super) bounds: Bounds,
    /// Metres to the nearest thing in view.
    pub(super) nearest: f32,
}

/// The least radii in metres of the finest map and of the widest, in a scene too large for one.
const LEAST_RADII: [f32; 2] = [8.0, 128.0];
/// The same for a directional light, which has one map.
const LEAST_SINGLE_RADIUS: f32 = 24.0;
/// A spot that is wider has the six maps of a point light.
const WIDEST_SINGLE_SPOT: f32 = 120.0;
/// Shadows fade out towards the edge of a map, so what matters keeps clear of it.
const MARGIN: f32 = 1.2;

impl Scenery<'_> {
    /// Up to `count` views along parallel light, the finest first. They share their depths.
    pub(super) fn cascades(&self, towards_light: Vec3, count: usize, side: u32) -> Vec<View> {
        let rotation = Quat::from_rotation_arc(Vec3::Z, towards_light.normalize_or(Vec3::Y));
        let seen = self.bounds.transformed(&Affine3A::from_quat(rotation.inverse()));
        let whole_radius = round_up(seen.size().truncate().max_element() * 0.5 * (MARGIN + 0.05) + 0.01, 4.0);
        let depth_step = round_up(seen.size().max_element() + 0.01, 1.0) / 16.0;
        let top = (seen.max.z / depth_step + 1.0).ceil() * depth_step;
        let bottom = (seen.min.z / depth_step - 1.0).floor() * depth_step;
        let mut views = Vec::new();
        for radius in self.radii(count) {
            let holds_all = whole_radius <= radius * 1.5;
            let (center, radius, step) = if holds_all {
                (seen.center(), whole_radius, whole_radius / 16.0)
            } else {
                (rotation.inverse() * self.focus(radius), radius, radius / 4.0)
            };
            let position = rotation * ((center.truncate() / step).round() * step).extend(top);
            let lens = Lens {
                projection: Projection::Orthographic { metres_high: radius * 2.0 },
                near: 0.0,
                far: top - bottom,
            };
            views.push(View { camera: Camera { position, rotation, lens }.usable(), size: [side; 2] });
            if holds_all {
                break;
            }
        }
        views
    }

    /// One view, or six that face +X, +Y, +Z, -X, -Y and -Z.
    pub(super) fn views_from(&self, light: &Light, side: u32) -> Vec<View> {
        let facing = |direction: Vec3, half_angle: f32| {
            let degrees_high = 2.0 * (half_angle.to_radians().tan() * MARGIN).atan().to_degrees();
            let near = (light.range * 0.01).min(0.05);
            let lens = Lens { projection: Projection::Perspective { degrees_high }, near, far: light.range };
            let rotation = Quat::from_rotation_arc(Vec3::NEG_Z, direction.normalize_or(Vec3::NEG_Z));
            View { camera: Camera { position: light.position, rotation, lens }.usable(), size: [side; 2] }
        };
        match light.kind {
            LightKind::Directional => self.cascades(-light.direction, 1, side),
            LightKind::Spot { degrees_across } if degrees_across <= WIDEST_SINGLE_SPOT => {
                vec![facing(light.direction, degrees_across * 0.5)]
            }
            _ => [1.0, -1.0].into_iter().flat_map(|sign| Vec3::AXES.map(|axis| facing(axis * sign, 45.0))).collect(),
        }
    }

    /// Growing by the same factor each time.
    fn radii(&self, count: usize) -> Vec<f32> {
        let camera = &self.view.camera;
        if !camera.is_perspective() {
            return vec![round_up(camera.half_extent(self.view.aspect()).length().max(4.0) * 2.5, 2.0)];
        }
        let over_ground = camera.position.max(self.bounds.min).min(self.bounds.max).with_y(self.ground());
        let distance = camera.position.distance(over_ground);
        if count == 1 {
            return vec![round_up((distance * 3.0).max(LEAST_SINGLE_RADIUS), 2.0)];
        }
        let finest = round_up((self.nearest * 1.5).max(LEAST_RADII[0]), 1.0);
        let widest = round_up((distance * 8.0).max(finest * 4.0).max(LEAST_RADII[1]), 1.0);
        (0..count).map(|step| finest * (widest / finest).powf(step as f32 / (count - 1) as f32)).collect()
    }

    /// The middle of the part of the scene that the view shows best.
    fn focus(&self, radius: f32) -> Vec3 {
        let (eye, forward) = (self.view.camera.position, self.view.camera.forward());
        if self.view.camera.is_perspective() {
            (eye + forward * radius * 0.7).max(self.bounds.min).min(self.bounds.max)
        } else if forward.y.abs() > 0.1 {
            eye + forward * (self.ground() - eye.y) / forward.y
        } else {
            eye + forward * forward.dot(self.bounds.center() - eye)
        }
    }

    fn ground(&self) -> f32 {
        0f32.max(self.bounds.min.y).min(self.bounds.max.y)
    }
}

fn round_up(radius: f32, steps_per_doubling: f32) -> f32 {
    ((radius.log2() * steps_per_doubling).ceil() / steps_per_doubling).exp2()
}
