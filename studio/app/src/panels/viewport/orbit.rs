use std::f32::consts::{FRAC_PI_2, PI};

use glam::{Affine3A, EulerRot, Quat, Vec2, Vec3};
use loam_render::{Camera, DrawScene, Ray};
use loam_scene::Bounds;
use loam_scene::draw::{Lens, Projection};
use serde::{Deserialize, Serialize};

use crate::session::Side;

/// The editor's camera: a point that it looks at, and where it looks from.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Orbit {
    pivot: [f32; 3],
    yaw: f32,
    pitch: f32,
    distance: f32,
    /// Makes the view orthographic. The yaw and pitch wait for the return to perspective.
    pub(super) side: Option<Side>,
}

const DEGREES_HIGH: f32 = 50.0;
const RADIANS_PER_POINT: f32 = 0.005;
const NEAREST: f32 = 0.05;
const FARTHEST: f32 = 1e6;

impl Default for Orbit {
    fn default() -> Self {
        Self { pivot: [0.0, 0.5, 0.0], yaw: 0.6, pitch: -0.33, distance: 12.0, side: None }
    }
}

impl Orbit {
    pub(crate) fn camera(&self) -> Camera {
        let lens = if self.side.is_some() {
            // Zooming in must not cut away what lies between the eye and the pivot.
            let depth = (self.distance * 20.0).max(2000.0);
            Lens { projection: Projection::Orthographic { metres_high: self.metres_high() }, near: -depth, far: depth }
        } else {
            Lens {
                projection: Projection::Perspective { degrees_high: DEGREES_HIGH },
                near: (self.distance * 0.01).clamp(0.002, 1.0),
                far: (self.distance * 20.0).max(5000.0),
            }
        };
        Camera { position: self.pivot() + self.rotation() * Vec3::Z * self.distance, rotation: self.rotation(), lens }
    }

    pub(crate) fn pivot(&self) -> Vec3 {
        self.pivot.into()
    }

    /// How far the ray through the middle of the view goes before it comes to the pivot.
    pub(crate) fn distance(&self) -> f32 {
        self.distance - self.camera().lens.near.min(0.0)
    }

    pub(super) fn seen_from(mut self, side: Option<Side>) -> Self {
        self.side = side;
        self
    }

    /// Moved along with the world, but still upright.
    pub(super) fn carried(mut self, motion: Affine3A) -> Self {
        let to_eye = motion.transform_vector3(Self { side: None, ..self }.rotation() * Vec3::Z * self.distance);
        self.yaw = to_eye.x.atan2(to_eye.z);
        self.pitch = (-to_eye.y).atan2(to_eye.with_y(0.0).length());
        self.distance = to_eye.length().clamp(NEAREST, FARTHEST);
        self.shift(motion.transform_point3(self.pivot()) - self.pivot());
        self
    }

    /// At the place of a camera and facing its way, in perspective and upright.
    pub(super) fn seated_at(mut self, camera: &Camera) -> Self {
        let (yaw, pitch, _) = camera.rotation.to_euler(EulerRot::YXZ);
        (self.yaw, self.pitch, self.side) = (yaw, pitch, None);
        self.shift(camera.position - self.camera().position);
        self
    }

    /// Slides the pivot along the line of sight to the depth of a point, which changes nothing in the picture.
    pub(super) fn focus_on(&mut self, point: Vec3) {
        let camera = self.camera();
        let depth = (point - camera.position).dot(camera.forward());
        if self.side.is_some() || (NEAREST..FARTHEST).contains(&depth) {
            self.shift(camera.forward() * (depth - self.distance));
            self.distance = if self.side.is_some() { self.distance } else { depth };
        }
    }

    /// Goes round a point, which stays where it is in the picture.
    pub(super) fn orbit_about(&mut self, point: Vec3, drag: Vec2) {
        let offset = self.rotation().inverse() * (self.pivot() - point);
        self.orbit(drag);
        self.shift(point + self.rotation() * offset - self.pivot());
    }

    /// Zooms so that a point stays where it is in the picture.
    pub(super) fn zoom_about(&mut self, point: Vec3, amount: f32) {
        let before = self.distance;
        self.zoom(amount);
        self.shift((point - self.pivot()) * (1.0 - self.distance / before));
    }

    /// Goes round the pivot, in perspective.
    pub(crate) fn orbit(&mut self, drag: Vec2) {
        ((self.yaw, self.pitch), self.side) = (self.angles(), None);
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
        self.fly(Vec3::new(-drag.x, drag.y, 0.0) * self.metres_high() / height.max(1.0));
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
        self.distance = (self.distance * (-amount).exp()).clamp(NEAREST, FARTHEST);
    }

    pub(crate) fn frame(&mut self, bounds: Bounds) {
        let radius = Some(bounds.size().length() / 2.0).filter(|radius| *radius > 1e-4).unwrap_or(1.5);
        self.shift(bounds.center() - self.pivot());
        self.distance = (1.1 * radius / (DEGREES_HIGH.to_radians() / 2.0).sin()).clamp(NEAREST, FARTHEST);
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

    /// Of what is seen at the pivot's depth.
    fn metres_high(&self) -> f32 {
        2.0 * self.distance * (DEGREES_HIGH.to_radians() / 2.0).tan()
    }

    fn angles(&self) -> (f32, f32) {
        match self.side {
            None => (self.yaw, self.pitch),
            Some(Side::Top) => (0.0, -FRAC_PI_2),
            Some(Side::Bottom) => (0.0, FRAC_PI_2),
            Some(Side::Front) => (0.0, 0.0),
            Some(Side::Back) => (PI, 0.0),
            Some(Side::Right) => (FRAC_PI_2, 0.0),
            Some(Side::Left) => (-FRAC_PI_2, 0.0),
        }
    }

    fn rotation(&self) -> Quat {
        let (yaw, pitch) = self.angles();
        Quat::from_euler(EulerRot::YXZ, yaw, pitch, 0.0)
    }
}
