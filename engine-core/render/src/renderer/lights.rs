//! The lights that reach into a view, and the table in which the shader finds them.
//!
//! The table starts with the bins of `light_bins.rs`. Each light then has four rows:
//!
//! 1. its offset and 1, or the direction towards a directional light and 0;
//! 2. its colour, and one over the square of its range;
//! 3. numbers whose dot product with (the direction towards it, 1) runs from 0 at a spot's edge to 1 inside;
//! 4. its shadow maps, as `lit_share` in `shadows.wgsl` takes them.
//!
//! The matrix of each shadow map comes last.

use glam::{Mat4, Vec3, Vec4};
use loam_scene::Bounds;
use loam_scene::draw::{Light, LightKind};

use super::Quality;
use super::culling::View;
use super::light_bins::{Bins, MAX_LIGHTS, Sphere};
use super::shadow_views::Scenery;
use super::table::{Row, row};
use crate::DrawScene;
use crate::frustum::Overlap;

#[derive(Default)]
pub(super) struct Lights {
    pub(super) rows: Vec<Row>,
    pub(super) count: u32,
    /// How many have shadows. They come first.
    pub(super) shadowed: u32,
    pub(super) shadow_views: Vec<View>,
    /// `light_depths` in `frame.wgsl`.
    pub(super) depths: Vec4,
}

struct Shining<'a> {
    light: &'a Light,
    /// `None` is everywhere.
    reach: Option<Sphere>,
    relevance: f32,
    shadow_views: Vec<View>,
}

pub(super) const ROWS_PER_LIGHT: usize = 4;
/// As in `frame.wgsl`.
pub(super) const FEW_LIGHTS: usize = 4;

impl Lights {
    /// The rows of all the lights, if they are so few that shading every pixel by each is cheaper than looking them up.
    pub(super) fn few(&self) -> Option<&[Row]> {
        let count = self.count as usize;
        (count <= FEW_LIGHTS && self.shadowed == 0).then(|| &self.rows[self.rows.len() - count * ROWS_PER_LIGHT..])
    }

    pub(super) fn gather(scene: &DrawScene, scenery: &Scenery<'_>, quality: Quality) -> Self {
        let (view, eye) = (scenery.view, scenery.view.camera.position);
        let mut lights = in_view(scene, view);
        if lights.is_empty() {
            return Self::default();
        }
        let mut ranking = Vec::from_iter(&mut lights);
        ranking.sort_by(|a, b| b.relevance.total_cmp(&a.relevance));
        let mut maps_left = quality.light_shadow_maps();
        for shining in ranking.iter_mut().filter(|shining| shining.light.shadows).take(maps_left) {
            let views = scenery.views_from(shining.light, quality.light_shadow_side());
            if views.len() <= maps_left {
                maps_left -= views.len();
                shining.shadow_views = views;
            }
        }
        // Otherwise in the order of their ids, so that a light keeps its maps as the camera moves.
        lights.sort_by_key(|shining| shining.shadow_views.is_empty());

        let Bins { mut rows, depths } = Bins::new(view, &Vec::from_iter(lights.iter().map(|shining| shining.reach)));
        let (first_matrix, mut shadow_views) = (rows.len() + lights.len() * ROWS_PER_LIGHT, Vec::<View>::new());
        for Shining { light, shadow_views: own, .. } in &lights {
            let texel = own.first().map_or(0.0, |view| view.pixels_per_metre().recip());
            let layer = shadow_views.len() as u32;
            rows.extend(numbers(light, eye).map(row));
            rows.push([layer, first_matrix as u32 + layer * 4, own.len() as u32, texel.to_bits()]);
            shadow_views.extend(own);
        }
        for View { camera, .. } in &shadow_views {
            let matrix = camera.clip_from_offset(1.0) * Mat4::from_translation(eye - camera.position);
            rows.extend(matrix.to_cols_array_2d().map(row));
        }
        let shadowed = lights.iter().filter(|shining| !shining.shadow_views.is_empty()).count() as u32;
        Self { rows, count: lights.len() as u32, shadowed, shadow_views, depths }
    }
}

/// Of too many, directional ones are kept first, then the brightest and nearest.
fn in_view<'a>(scene: &'a DrawScene, view: &View) -> Vec<Shining<'a>> {
    let (frustum, eye) = (view.frustum(), view.camera.position);
    let shining = |light: &'a Light| {
        if !(light.color.is_finite() && light.color.max_element() > 0.0 && light.direction.is_finite()) {
            return None;
        } else if light.kind == LightKind::Directional {
            return Some(Shining { light, reach: None, relevance: f32::INFINITY, shadow_views: Vec::new() });
        }
        let reach = (light.range > 0.0 && light.position.length_squared().is_finite()).then(|| reach_of(light))?;
        let bounds = Bounds { min: reach.center - reach.radius, max: reach.center + reach.radius };
        let relevance =
            light.color.element_sum() * light.range.min(20.0) / (1.0 + eye.distance_squared(light.position));
        let is_seen = frustum.overlap(&bounds) != Overlap::Outside;
        is_seen.then_some(Shining { light, reach: Some(reach), relevance, shadow_views: Vec::new() })
    };
    let mut lights = Vec::from_iter(scene.lights.values().filter_map(shining));
    if lights.len() > MAX_LIGHTS {
        lights.sort_by(|a, b| b.relevance.total_cmp(&a.relevance));
        lights.truncate(MAX_LIGHTS);
    }
    lights
}

fn half_angle(degrees_across: f32) -> f32 {
    if degrees_across > 0.5 { degrees_across.min(180.0) } else { 0.5 }.to_radians() * 0.5
}

/// The smallest sphere around what a point or spot light reaches.
fn reach_of(light: &Light) -> Sphere {
    let range = light.range.min(1e12);
    let LightKind::Spot { degrees_across } = light.kind else {
        return Sphere { center: light.position, radius: range };
    };
    let (sine, cosine) = half_angle(degrees_across).sin_cos();
    let (ahead, radius) = if sine > cosine { (cosine, sine) } else { (0.5 / cosine, 0.5 / cosine) };
    Sphere {
        center: light.position + light.direction.normalize_or(Vec3::NEG_Z) * ahead * range,
        radius: radius * range,
    }
}

fn numbers(light: &Light, eye: Vec3) -> [Vec4; 3] {
    let (direction, color) =
        (light.direction.normalize_or(Vec3::NEG_Z), light.color.clamp(Vec3::ZERO, Vec3::splat(1e9)));
    let cone = match light.kind {
        LightKind::Spot { degrees_across } => {
            let softness = if light.softness > 0.0 { light.softness.min(1.0) } else { 0.0 };
            let (edge, full) =
                (half_angle(degrees_across).cos(), (half_angle(degrees_across) * (1.0 - softness)).cos());
            (-direction).extend(-edge) / (full - edge).max((1.0 - edge) * 0.02)
        }
        LightKind::Point | LightKind::Directional => Vec4::W,
    };
    if light.kind == LightKind::Directional {
        [(-direction).extend(0.0), color.extend(0.0), cone]
    } else {
        [(light.position - eye).extend(1.0), color.extend(light.range.powi(-2).min(1e12)), cone]
    }
}
