use std::f32::consts::FRAC_PI_2;

use glam::{Affine3A, EulerRot, Quat, Vec2, Vec3};
use loam_render::{Camera, DrawScene, Ray};
use loam_scene::Bounds;
use loam_scene::draw::{Lens, Projection};
use serde::{Deserialize, Serialize};

/// The editor's camera: a point that it looks at, and where it looks from.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Orbit {
    pivot: [f32; 3],
    yaw: f32,
    pitch: f32,
    distance: f32,
}

const DEGREES_HIGH: f32 = 50.0;
const RADIANS_PER_POINT: f32 = 0.005;

impl Default for Orbit {
    fn default() -> Self {
        Self { pivot: [0.0, 0.5, 0.0], yaw: 0.6, pitch: -0.33, distance: 12.0 }
    }
}

impl Orbit {
    pub(crate) fn camera(&self) -> Camera {
        let lens = Lens {
            projection: Projection::Perspective { degrees_high: DEGREES_HIGH },
            near: (self.distance * 0.01).clamp(0.002, 1.0),
            far: (self.distance * 20.0).max(5000.0),
        };
        Camera { position: self.pivot() + self.rotation() * Vec3::Z * self.distance, rotation: self.rotation(), lens }
    }

    pub(crate) fn pivot(&self) -> Vec3 {
        self.pivot.into()
    }

    pub(crate) fn distance(&self) -> f32 {
        self.distance
    }

    /// Goes round the pivot.
    pub(crate) fn orbit(&mut self, drag: Vec2) {
        self.yaw -= drag.x * RADIANS_PER_POINT;
        self.pitch = (self.pitch - drag.y * RADIANS_PER_POINT).clamp(-FRAC_PI_2, FRAC_PI_2);
    }

    /// Turns on the spot.
    pub(crate) fn look(&mut self, drag: Vec2) {
        let before = self.camera().position;
        self.orbit(drag * 0.7);
        self.shift(before - self.camera().position);
    }

    /// Slides so that things at the pivot's depth follow the pointer, in a view `height` points high.
    pub(crate) fn pan(&mut self, drag: Vec2, height: f32) {
        let metres_per_point = 2.0 * self.distance * (DEGREES_HIGH.to_radians() / 2.0).tan() / height.max(1.0);
        self.fly(Vec3::new(-drag.x, drag.y, 0.0) * metres_per_point);
    }

    /// Moves by metres along the camera's own axes.
    pub(crate) fn fly(&mut self, step: Vec3) {
        self.shift(self.rotation() * step);
    }

    pub(crate) fn shift(&mut self, offset: Vec3) {
        self.pivot = (self.pivot() + offset).clamp(Vec3::splat(-1e7), Vec3::splat(1e7)).into();
    }

    /// Positive amounts go closer.
    pub(crate) fn zoom(&mut self, amount: f32) {
        self.distance = (self.distance * (-amount).exp()).clamp(0.05, 1e6);
    }

    pub(crate) fn frame(&mut self, bounds: Bounds) {
        let radius = Some(bounds.size().length() / 2.0).filter(|radius| *radius > 1e-4).unwrap_or(1.5);
        self.shift(bounds.center() - self.pivot());
        self.distance = (1.1 * radius / (DEGREES_HIGH.to_radians() / 2.0).sin()).clamp(0.05, 1e6);
    }

    /// Looks from just ahead of a camera of the world, about whatever that camera is aimed at.
    pub(crate) fn look_like(&mut self, pose: Affine3A, scene: &DrawScene) {
        let direction = pose.transform_vector3(Vec3::NEG_Z).normalize_or(Vec3::NEG_Z);
        let ray = Ray { origin: Vec3::from(pose.translation) + direction * 0.1, direction };
        self.distance = scene.surface(ray, false).map_or(self.distance, |surface| surface.distance.max(1.0));
        (self.yaw, self.pitch) = ((-direction.x).atan2(-direction.z), direction.y.clamp(-1.0, 1.0).asin());
        self.shift(ray.at(self.distance) - self.pivot());
    }

    /// Frames the bounds, unless they are near enough to be in view already.
    pub(crate) fn take_in(&mut self, bounds: Bounds) {
        if [bounds.min, bounds.max].iter().any(|corner| corner.distance(self.pivot()) > self.distance / 2.0) {
            self.frame(bounds);
        }
    }

    fn rotation(&self) -> Quat {
        Quat::from_euler(EulerRot::YXZ, self.yaw, self.pitch, 0.0)
    }
}
