//! The numbers that every shader of a frame shares.

use std::f32::consts::PI;

use bytemuck::{Pod, Zeroable};
use glam::{Mat4, Vec2, Vec3, Vec4};
use loam_scene::draw::Panorama;

use super::culling::View;
use super::fog::FogUniforms;
use super::lighting::Lighting;
use super::lights::{FEW_LIGHTS, ROWS_PER_LIGHT};
use super::sky::gradient_irradiance;
use super::table::Row;
use super::{Options, ViewMode};
use crate::DrawScene;

/// `Frame` in `frame.wgsl`, which describes the fields.
#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
pub(super) struct FrameUniforms {
    clip_from_offset: Mat4,
    sun_from_offset: Mat4,
    cascades: [Vec4; 4],
    eye: Vec4,
    towards_eye: Vec4,
    light_depths: Vec4,
    towards_sun: Vec4,
    sun: Vec4,
    ambient: Vec4,
    sky_top: Vec4,
    sky_horizon: Vec4,
    sky_ground: Vec4,
    sky_image: Vec4,
    irradiance: [Vec4; 9],
    sky_corners: [Vec4; 3],
    grid_corners: [Vec4; 3],
    grid_origin: Vec4,
    grid_axis_colors: [Vec4; 2],
    outline_color: Vec4,
    fog: FogUniforms,
    pixel: Vec2,
    shadow_texels: Vec2,
    outline_width: f32,
    exposure: f32,
    light_count: u32,
    shadowed_lights: u32,
    few_lights: [Row; FEW_LIGHTS * ROWS_PER_LIGHT],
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

    pub(super) fn new(scene: &DrawScene, view: &View, lighting: &Lighting, options: &Options) -> Self {
        let (camera, environment, lights) = (&view.camera, &scene.environment, &lighting.lights);
        let texel = |views: &[View]| views.first().map_or(0.0, |view| (view.size[0] as f32).recip());
        let mut uniforms = Self {
            towards_eye: if camera.is_perspective() { Vec4::W } else { (-camera.forward()).extend(0.0) },
            light_depths: lights.depths,
            towards_sun: environment.towards_sun.normalize_or(Vec3::Y).extend(0.0),
            sun: environment.sun.map(amount).extend(0.0),
            ambient: environment.ambient.extend(environment.sky_light).map(amount),
            outline_color: options.outline_color.into(),
            pixel: Vec2::from(view.size.map(|side| side as f32)).recip(),
            shadow_texels: Vec2::new(texel(&lighting.sun_views), texel(&lights.shadow_views)),
            outline_width: if options.outline_width > 1.0 { options.outline_width.min(MAX_OUTLINE_WIDTH) } else { 1.0 },
            exposure: amount(environment.exposure.exp2()),
            light_count: lights.count,
            shadowed_lights: (1 << lights.shadowed) - 1,
            ..Self::for_depth(view)
        };
        lights.few().inspect(|rows| uniforms.few_lights[..rows.len()].copy_from_slice(rows));
        uniforms.raise_sky(scene, view);
        if !options.sky {
            uniforms.sky_corners = [Vec4::new(0.0, -1.0, 1e-3, 0.0); 3];
        }
        if let Some(fog) = options.effects_of(scene).fog {
            uniforms.fog = FogUniforms::new(fog, scene, camera.position);
        }
        uniforms.nest_cascades(&lighting.sun_views, camera.position);
        // The wire view pushes surfaces back by a pixel.
        uniforms.lay_grid(view, if options.view == ViewMode::Wire { 1.75 } else { 0.5 });
        uniforms
    }

    fn raise_sky(&mut self, scene: &DrawScene, view: &View) {
        let (camera, environment) = (&view.camera, &scene.environment);
        let intensity = amount(environment.sky_intensity);
        let colors =
            [environment.sky_top, environment.sky_horizon, environment.sky_ground].map(|color| color.map(amount));
        [self.sky_top, self.sky_horizon, self.sky_ground] = colors.map(|color| (color * intensity).extend(0.0));
        // Parallel rays would all see one colour, so an orthographic view borrows a perspective sky.
        let extent = if camera.is_perspective() {
            camera.half_extent(view.aspect())
        } else {
            Vec2::new(view.aspect(), 1.0) * 0.2
        };
        self.sky_corners = COVER.map(|ndc| (camera.rotation * (ndc * extent).extend(-1.0)).extend(0.0));
        let panorama = scene.panorama().map(|(_, panorama)| panorama);
        if let Some(panorama) = panorama {
            let texels_per_pixel = panorama.size()[1] as f32 / PI * 2.0 * extent.y / view.size[1] as f32;
            let turn = Vec2::from_angle(environment.sky_rotation.to_radians()).normalize_or(Vec2::X);
            self.sky_image = Vec4::new(turn.x, turn.y, intensity, (texels_per_pixel.log2() - 0.5).max(0.0));
        }
        let irradiance = panorama.map_or_else(|| gradient_irradiance(colors), Panorama::irradiance);
        self.irradiance = irradiance.0.map(|term| (term * intensity * self.ambient.w).extend(0.0));
    }

    /// The widest map fills the places that are left over.
    fn nest_cascades(&mut self, views: &[View], eye: Vec3) {
        let Some(View { camera: first, .. }) = views.first() else { return };
        let radius = first.half_extent(1.0).y;
        let to_metres = Mat4::from_scale(Vec3::new(radius, radius, 1.0));
        self.sun_from_offset = to_metres * first.clip_from_offset(1.0) * Mat4::from_translation(eye - first.position);
        self.cascades = std::array::from_fn(|place| {
            let layer = place.min(views.len() - 1);
            let camera = &views[layer].camera;
            let center = first.rotation.inverse() * (camera.position - first.position);
            Vec4::new(center.x, center.y, camera.half_extent(1.0).y.recip(), layer as f32)
        });
    }

    /// The grid is one triangle over the whole picture. A plane's depth, and its coordinates divided by distance, are
    /// linear on the screen, so three corners give them exactly and the hardware clips it at the horizon.
    fn lay_grid(&mut self, view: &View, pixels_back: f32) {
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
        let (margin, scale) =
            (pixels_back * (slope(1) + slope(2)), if camera.is_perspective() { 0.9995 } else { 0.999_998 });
        corners.iter_mut().for_each(|corner| corner.w = corner.w * scale - margin);

        let metres_per_pixel =
            if camera.is_perspective() { height.abs().max(1.0) } else { 1.0 } / view.pixels_per_metre();
        let finest_power = if camera.is_perspective() { 0.0 } else { -2.0 };
        let spacing = 10f32.powf((metres_per_pixel * 4.0).log10().ceil().max(finest_power));
        let fade_distance = if camera.is_perspective() { (60.0 + 30.0 * height.abs()).min(far) } else { f32::INFINITY };
        self.grid_corners = corners;
        self.grid_origin = Vec4::new(camera.position[first], camera.position[second], spacing, fade_distance.recip());
        self.grid_axis_colors = [first, second].map(|axis| AXIS_COLORS[axis].extend(1.0));
    }
}

/// The nearest number that can be a quantity of light.
pub(super) fn amount(number: f32) -> f32 {
    if number > 0.0 && number.is_finite() { number.min(1e6) } else { 0.0 }
}
