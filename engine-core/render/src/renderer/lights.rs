//! Choosing the lights that matter most to a view.

use bytemuck::{Pod, Zeroable};
use glam::{Vec3, Vec4};
use loam_scene::Bounds;
use loam_scene::draw::{Light, LightKind};

use super::culling::View;
use crate::DrawScene;
use crate::frustum::Overlap;

/// `Light` in `frame.wgsl`.
#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
pub(super) struct LightUniform {
    place: Vec4,
    color: Vec4,
    cone: Vec4,
}

/// Up to `count` of the lights that reach into the view: directional ones first, then the brightest and nearest.
pub(super) fn most_relevant(scene: &DrawScene, view: &View, count: usize) -> Vec<LightUniform> {
    let (frustum, eye) = (view.frustum(), view.camera.position);
    let relevance = |light: &Light| {
        if !(light.color.is_finite() && light.color.max_element() > 0.0 && light.direction.is_finite()) {
            return None;
        } else if light.kind == LightKind::Directional {
            return Some(f32::INFINITY);
        }
        let range = light.range.min(1e12);
        let reach = Bounds { min: light.position - range, max: light.position + range };
        let shines = light.range > 0.0 && light.position.is_finite() && frustum.overlap(&reach) != Overlap::Outside;
        shines.then(|| light.color.element_sum() * range.min(20.0) / (1.0 + eye.distance_squared(light.position)))
    };
    let mut lights: Vec<_> = scene.lights.values().filter_map(|light| Some((relevance(light)?, light))).collect();
    if lights.len() > count {
        lights.select_nth_unstable_by(count, |a, b| b.0.total_cmp(&a.0));
        lights.truncate(count);
    }
    lights.into_iter().map(|(_, light)| uniform(light, eye)).collect()
}

fn uniform(light: &Light, eye: Vec3) -> LightUniform {
    let (direction, color) = (light.direction.normalize_or(Vec3::NEG_Z), light.color.max(Vec3::ZERO));
    let cone = match light.kind {
        LightKind::Spot { degrees_across } => {
            let half_angle = degrees_across.clamp(0.5, 180.0).to_radians() * 0.5;
            let (edge, full) = (half_angle.cos(), (half_angle * 0.75).cos());
            (-direction).extend(-edge) / (full - edge).max(1e-6)
        }
        LightKind::Point | LightKind::Directional => Vec4::W,
    };
    if light.kind == LightKind::Directional {
        LightUniform { place: (-direction).extend(0.0), color: color.extend(0.0), cone }
    } else {
        LightUniform { place: (light.position - eye).extend(1.0), color: color.extend(light.range.powi(-2)), cone }
    }
}
