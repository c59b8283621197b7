use glam::camera::rh::proj::directx;
use glam::{EulerRot, Mat4, Quat, Vec2, Vec3};
use loam_scene::Bounds;
use loam_scene::draw::{Lens, Projection};

use crate::Ray;

/// A point of view, looking along its own -Z with +Y up.
///
/// Places on the picture are normalised device coordinates: -1 to 1 from left to right and from bottom to top.
/// `aspect` is the picture's width over its height.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Camera {
    pub position: Vec3,
    pub rotation: Quat,
    pub lens: Lens,
}

const FRAMING_DEGREES_HIGH: f32 = 40.0;
const FRAMING_MARGIN: f32 = 1.15;

impl Camera {
    /// A three-quarter view from above that holds all of `bounds`.
    pub fn framing(bounds: Bounds, aspect: f32) -> Self {
        let rotation = Quat::from_euler(EulerRot::YXZ, 45f32.to_radians(), -27f32.to_radians(), 0.0);
        let half = bounds.size() * 0.5;
        let half = if half.is_finite() && half.length() > 1e-5 { half } else { Vec3::splat(0.5) };
        let slope = (FRAMING_DEGREES_HIGH.to_radians() * 0.5).tan() / FRAMING_MARGIN;
        let slopes = Vec2::new(slope * usable_aspect(aspect), slope);
        let distance_to_hold = |corner: Vec3| corner.z + (corner.truncate().abs() / slopes).max_element();
        let distance = corners(&Bounds { min: -half, max: half })
            .map(|corner| distance_to_hold(rotation.inverse() * corner))
            .fold(half.length() * 1.1, f32::max);
        let lens = Lens {
            projection: Projection::Perspective { degrees_high: FRAMING_DEGREES_HIGH },
            near: distance * 0.01,
            far: distance * 20.0,
        };
        Self { position: bounds.center() + rotation * Vec3::Z * distance, rotation, lens }.usable()
    }

    /// What stands in for a missing camera: it frames what there is, or else looks at the sky above the horizon.
    pub fn overlooking(bounds: Option<Bounds>, aspect: f32) -> Self {
        let framing = Self::framing(bounds.unwrap_or(Bounds::point(Vec3::ZERO)), aspect);
        let upwards = Quat::from_rotation_x(FRAMING_DEGREES_HIGH.to_radians() / 2.0);
        if bounds.is_some() { framing } else { Self { rotation: upwards, ..framing } }
    }

    pub fn forward(&self) -> Vec3 {
        self.rotation * Vec3::NEG_Z
    }

    pub fn view_matrix(&self) -> Mat4 {
        let camera = self.usable();
        Mat4::from_quat(camera.rotation.inverse()) * Mat4::from_translation(-camera.position)
    }

    /// Right-handed, with depth from 0 at the near plane to 1 at the far plane.
    pub fn projection_matrix(&self, aspect: f32) -> Mat4 {
        let camera = self.usable();
        camera.projection_between(camera.lens.near, camera.lens.far, aspect)
    }

    /// The ray through a place on the picture. It starts on the near plane.
    pub fn ray(&self, ndc: Vec2, aspect: f32) -> Ray {
        let camera = self.usable();
        let across = ndc * camera.half_extent(aspect);
        let (origin, direction) = if camera.is_perspective() {
            (across.extend(-1.0) * camera.lens.near, across.extend(-1.0).normalize_or(Vec3::NEG_Z))
        } else {
            (across.extend(-camera.lens.near), Vec3::NEG_Z)
        };
        Ray { origin: camera.position + camera.rotation * origin, direction: camera.rotation * direction }
    }

    /// Where a point falls, which may be off the picture. `None` if it is behind the near plane.
    pub fn project(&self, point: Vec3, aspect: f32) -> Option<Vec2> {
        let camera = self.usable();
        let local = camera.rotation.inverse() * (point - camera.position);
        let spread = if camera.is_perspective() { -local.z } else { 1.0 };
        let ndc = local.truncate() / (camera.half_extent(aspect) * spread);
        (-local.z >= camera.lens.near && ndc.is_finite()).then_some(ndc)
    }

    /// The nearest camera that has no degenerate number in it. The functions below expect one.
    pub(crate) fn usable(&self) -> Self {
        let projection = match self.lens.projection {
            Projection::Perspective { degrees_high } => {
                Projection::Perspective { degrees_high: within(degrees_high, 0.01, 179.0) }
            }
            Projection::Orthographic { metres_high } => {
                Projection::Orthographic { metres_high: within(metres_high, 1e-5, 1e12) }
            }
        };
        let nearest = if self.is_perspective() { 1e-6 } else { -1e12 };
        let near = within(self.lens.near, nearest, 1e12);
        Self {
            position: if self.position.is_finite() { self.position } else { Vec3::ZERO },
            rotation: glam::Vec4::from(self.rotation).try_normalize().map_or(Quat::IDENTITY, Quat::from_vec4),
            lens: Lens { projection, near, far: within(self.lens.far, near + near.abs() * 1e-3 + 1e-6, 1e13) },
        }
    }

    pub(crate) fn is_perspective(&self) -> bool {
        matches!(self.lens.projection, Projection::Perspective { .. })
    }

    /// Half the width and height of what is seen one metre ahead.
    pub(crate) fn half_extent(&self, aspect: f32) -> Vec2 {
        let half_height = match self.lens.projection {
            Projection::Perspective { degrees_high } => (degrees_high.to_radians() * 0.5).tan(),
            Projection::Orthographic { metres_high } => metres_high * 0.5,
        };
        Vec2::new(half_height * usable_aspect(aspect), half_height)
    }

    /// From an offset to the camera's position, which keeps precision far from the origin, to clip space. Depth is
    /// reversed, 1 being nearest, which spreads a float's precision evenly.
    pub(crate) fn clip_from_offset(&self, aspect: f32) -> Mat4 {
        self.projection_between(self.lens.far, self.lens.near, aspect) * Mat4::from_quat(self.rotation.inverse())
    }

    fn projection_between(&self, depth_zero: f32, depth_one: f32, aspect: f32) -> Mat4 {
        match self.lens.projection {
            Projection::Perspective { degrees_high } => {
                directx::perspective(degrees_high.to_radians(), usable_aspect(aspect), depth_zero, depth_one)
            }
            Projection::Orthographic { .. } => {
                let half = self.half_extent(aspect);
                directx::orthographic(-half.x, half.x, -half.y, half.y, depth_zero, depth_one)
            }
        }
    }
}

pub(crate) fn corners(bounds: &Bounds) -> impl Iterator<Item = Vec3> + use<> {
    let Bounds { min, max } = *bounds;
    (0..8).map(move |bits| Vec3::select(glam::BVec3::new(bits & 1 > 0, bits & 2 > 0, bits & 4 > 0), max, min))
}

fn usable_aspect(aspect: f32) -> f32 {
    if aspect > 0.0 { aspect.clamp(1e-4, 1e4) } else { 1.0 }
}

fn within(value: f32, least: f32, most: f32) -> f32 {
    if value.is_nan() { least } else { value.clamp(least, most) }
}
