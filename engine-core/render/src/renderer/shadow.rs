//! The sun's shadow map: one orthographic view, fitted around the scene or around what is near the camera.
//!
//! Its size and place move in coarse steps, so most camera movement leaves the map as it is.

use glam::{Quat, Vec3};
use loam_scene::Bounds;
use loam_scene::draw::{Lens, Projection};

use super::Renderer;
use super::culling::View;
use crate::target::{DEPTH_FORMAT, attachment};
use crate::{Camera, DrawScene};

#[derive(Default)]
pub(super) struct ShadowMap {
    texture: Option<wgpu::TextureView>,
    /// The sun's view and the scene's geometry revision when it was last drawn.
    drawn: Option<(Camera, u64)>,
}

/// The least radius in metres around the camera that has shadows, in a scene too large to have them all.
const LEAST_RADIUS: f32 = 24.0;

impl ShadowMap {
    pub(super) fn texture(&mut self, renderer: &Renderer) -> wgpu::TextureView {
        let (size, usage) = ([side(renderer); 2], wgpu::TextureUsages::TEXTURE_BINDING);
        self.texture.get_or_insert_with(|| attachment(&renderer.device, size, DEPTH_FORMAT, 1, usage)).clone()
    }

    /// Whether the caller must draw the map, which from then on counts as done.
    pub(super) fn take_outdated(&mut self, scene: &DrawScene, sun: &View) -> bool {
        let wanted = (sun.camera, scene.geometry_revision);
        self.drawn.replace(wanted) != Some(wanted)
    }
}

/// The view from the sun, if anything could cast a shadow.
pub(super) fn sun_view(renderer: &Renderer, scene: &DrawScene, view: &View) -> Option<View> {
    let environment = &scene.environment;
    if !(environment.sun_shadows && environment.sun.max_element() > 0.0) {
        return None;
    }
    let bounds = scene.bounds()?;
    let rotation = Quat::from_rotation_arc(Vec3::Z, environment.towards_sun.normalize_or(Vec3::Y));
    let seen_from_sun = bounds.transformed(&glam::Affine3A::from_quat(rotation.inverse()));
    let scene_radius = seen_from_sun.size().truncate().max_element() * 0.5;
    let (focus, radius) = surroundings(view, &bounds);
    let (center, radius, step) = if scene_radius <= radius {
        // The shader fades shadows out towards the edge of the map, so the scene keeps clear of it.
        let radius = round_up(scene_radius * 1.25 + 0.01, 4.0);
        (seen_from_sun.center(), radius, radius / 16.0)
    } else {
        (rotation.inverse() * focus, radius, radius / 4.0)
    };
    let center = (center.truncate() / step).round() * step;
    let (top, bottom) = (seen_from_sun.max.z + step, seen_from_sun.min.z - step);
    let lens =
        Lens { projection: Projection::Orthographic { metres_high: radius * 2.0 }, near: 0.0, far: top - bottom };
    let camera = Camera { position: rotation * center.extend(top), rotation, lens }.usable();
    Some(View { camera, size: [side(renderer); 2] })
}

/// The centre and radius of the part of the scene that the view shows best.
fn surroundings(view: &View, bounds: &Bounds) -> (Vec3, f32) {
    let (eye, forward) = (view.camera.position, view.camera.forward());
    let ground = 0f32.max(bounds.min.y).min(bounds.max.y);
    if view.camera.is_perspective() {
        let nearest = eye.max(bounds.min).min(bounds.max).with_y(ground);
        let radius = round_up((eye.distance(nearest) * 3.0).max(LEAST_RADIUS), 2.0);
        ((eye + forward * radius * 0.6).max(bounds.min).min(bounds.max), radius)
    } else {
        let distance =
            if forward.y.abs() > 0.1 { (ground - eye.y) / forward.y } else { forward.dot(bounds.center() - eye) };
        let radius = view.camera.half_extent(view.aspect()).length() * 1.75;
        (eye + forward * distance, round_up(radius.max(LEAST_RADIUS), 2.0))
    }
}

fn round_up(radius: f32, steps_per_doubling: f32) -> f32 {
    ((radius.log2() * steps_per_doubling).ceil() / steps_per_doubling).exp2()
}

fn side(renderer: &Renderer) -> u32 {
    renderer.quality.shadow_map_side().min(renderer.limits.max_texture_dimension_2d)
}
