//! The fog's numbers. Each shader of the scene applies it, through `shown.wgsl`.

use bytemuck::{Pod, Zeroable};
use glam::{Vec3, Vec4};
use loam_scene::draw::Fog;

use super::uniforms::amount;
use crate::DrawScene;

/// `Fog` in `frame.wgsl`.
#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
pub(super) struct FogUniforms {
    top: Vec4,
    horizon: Vec4,
    density: f32,
    start: f32,
    height: f32,
    falloff: f32,
}

impl FogUniforms {
    pub(super) fn new(fog: Fog, scene: &DrawScene, eye: Vec3) -> Self {
        let environment = &scene.environment;
        let sky = match scene.panorama() {
            Some((_, panorama)) => [panorama.horizon(); 2],
            None => [environment.sky_top, environment.sky_horizon],
        };
        let colors = fog.color.map_or(sky.map(|color| color * environment.sky_intensity), |color| [color; 2]);
        let [top, horizon] = colors.map(|color| color.map(amount));
        let cover = amount(fog.sky_cover).clamp(1e-3, 1.0);
        let height = fog.height - eye.y;
        Self {
            top: top.extend((1.0 - cover) / cover),
            horizon: horizon.extend(0.0),
            density: amount(fog.density),
            start: amount(fog.start),
            height: if height.is_finite() { height } else { 0.0 },
            falloff: amount(fog.falloff),
        }
    }
}
