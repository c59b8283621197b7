//! The numbers that every shader of a frame shares.

use bytemuck::{Pod, Zeroable};
use glam::{Mat4, Vec2, Vec3, Vec4};

use super::culling::View;
use super::lights::{LightUniform, most_relevant};
use super::{Options, Quality};
use crate::DrawScene;

/// `Frame` in `frame.wgsl`, which describes the fields.
#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
pub(super) struct FrameUniforms {
    clip_from_offset: Mat4,
    shadow_from_offset: Mat4,
    eye: Vec4,
    towards_eye: Vec4,
    towards_sun: Vec4,
    sun: Vec4,
    ambient: Vec4,
    sky_top: Vec4,
    sky_horizon: Vec4,
    sky_ground: Vec4,
    sky_corners: [Vec4; 3],
    grid_corners: [Vec4; 3],
    grid_origin: Vec4,
    grid_axis_colors: [Vec4; 2],
    outline_color: Vec4,
    pixel: Vec2,
    outline_width: f32,
    light_count: u32,
    lights: [LightUniform; Quality::Full.max_lights()],
}

/// The corners of the triangle that covers the picture, as `cover` in `frame.wgsl` makes them.
const COVER: [Vec2; 3] = [Vec2::new(-1.0, -1.0), Vec2::new(3.0, -1.0), Vec2::new(-1.0, 3.0)];
const AXIS_COLORS: [Vec3; 3] = [Vec3::new(0.93, 0.3, 0.33), Vec3::new(0.5, 0.78, 0.2), Vec3::new(0.27, 0.55, 0.98)];
pub(super) const MAX_OUTLINE_WIDTH: f32 = 6.0;

impl FrameUniforms {
    /// Enough to place vertices, which is all that a shadow needs.
    pub(super) fn for_depth(view: &View) -> Self {
        let (clip_from_offset, eye) = (view.camera.clip_from_offset(view.aspect()), view.camera.position.extend(0.0));
        Self { clip_from_offset, eye, ..Self::zeroed() }
    }

    pub(super) fn new(
        scene: &DrawScene,
        view: &View,
        shadow: Option<&View>,
        options: &Options,
        quality: Quality,
    ) -> Self {
        let (camera, environment) = (&view.camera, &scene.environment);
        let color = |color: Vec3| {
            if color.is_finite() { color.clamp(Vec3::ZERO, Vec3::splat(1e6)).extend(0.0) } else { Vec4::ZERO }
        };
        // Parallel rays would all see one colour, so an orthographic view borrows a perspective sky.
        let sky_extent = if camera.is_perspective() {
            camera.half_extent(view.aspect())
        } else {
            Vec2::new(view.aspect(), 1.0) * 0.2
        };
        let lights = most_relevant(scene, view, quality.max_lights());
        let mut uniforms = Self {
            towards_eye: if camera.is_perspective() { Vec4::W } else { (-camera.forward()).extend(0.0) },
            towards_sun: environment.towards_sun.normalize_or(Vec3::Y).extend(0.0),
            sun: color(environment.sun),
            ambient: color(environment.ambient),
            sky_top: color(environment.sky_top),
            sky_horizon: color(environment.sky_horizon),
            sky_ground: color(environment.sky_ground),
            sky_corners: COVER.map(|ndc| (camera.rotation * (ndc * sky_extent).extend(-1.0)).extend(0.0)),
            outline_color: options.outline_color.into(),
            pixel: Vec2::from(view.size.map(|side| side as f32)).recip(),
            outline_width: if options.outline_width > 1.0 { options.outline_width.min(MAX_OUTLINE_WIDTH) } else { 1.0 },
            light_count: lights.len() as u32,
            ..Self::for_depth(view)
        };
        uniforms.lights[..lights.len()].copy_from_slice(&lights);
        if let Some(shadow) = shadow {
            let to_shadow_offset = Mat4::from_translation(camera.position - shadow.camera.position);
            uniforms.shadow_from_offset = shadow.camera.clip_from_offset(1.0) * to_shadow_offset;
            uniforms.towards_sun.w = shadow.pixels_per_metre().recip();
            uniforms.sun.w = (shadow.size[0] as f32).recip();
        }
        uniforms.lay_grid(view);
        uniforms
    }

    /// The grid is one triangle over the whole picture. A plane's depth, and its coordinates divided by distance, are
    /// linear on the screen, so three corners give them exactly and the hardware clips it at the horizon.
    fn lay_grid(&mut self, view: &View) {
        let camera = &view.camera;
        let (forward, extent, near, far) =
            (camera.forward(), camera.half_extent(view.aspect()), camera.lens.near, camera.lens.far);
        // Seen edge on the floor would vanish, so a side view gets an upright grid behind everything.
        let upright = !camera.is_perspective() && forward.y.abs() < 0.02;
        let [first, second, normal] = match upright {
            false => [0, 2, 1],
            true if forward.x.abs() > forward.z.abs() => [2, 1, 0],
            true => [0, 1, 2],
        };
        let height = camera.position[normal];
        let mut corners = COVER.map(|ndc| {
            let across = camera.rotation * (ndc * extent).extend(0.0);
            if camera.is_perspective() {
                let direction = across + forward;
                let nearness = -direction[normal] / height.abs().max(1e-4).copysign(height);
                Vec4::new(direction[first], direction[second], nearness, near * (far * nearness - 1.0) / (far - near))
            } else {
                let distance = -(height + across[normal]) / forward[normal];
                let offset = across + forward * distance;
                Vec4::new(
                    offset[first],
                    offset[second],
                    1.0,
                    if upright { 2e-6 } else { (far - distance) / (far - near) },
                )
            }
        });
        // Pushed back by a fraction of a pixel's depth and by more than rounding, so that a floor at its height wins.
        let slope = |corner: usize| (corners[corner].w - corners[0].w).abs() / (2.0 * view.size[corner - 1] as f32);
        let (margin, scale) = (0.5 * (slope(1) + slope(2)), if camera.is_perspective() { 0.9995 } else { 0.999_998 });
        corners.iter_mut().for_each(|corner| corner.w = corner.w * scale - margin);

        let metres_per_pixel =
            if camera.is_perspective() { height.abs().max(1.0) } else { 1.0 } / view.pixels_per_metre();
        let spacing = 10f32.powf((metres_per_pixel * 4.0).log10().ceil().max(0.0));
        let fade_distance = if camera.is_perspective() { (60.0 + 30.0 * height.abs()).min(far) } else { f32::INFINITY };
        self.grid_corners = corners;
        self.grid_origin = Vec4::new(camera.position[first], camera.position[second], spacing, fade_distance.recip());
        self.grid_axis_colors = [first, second].map(|axis| AXIS_COLORS[axis].extend(1.0));
    }
}
