//! The sky's light. A panorama is blurred once, for every roughness, and a gradient is worked out in the shader.

use glam::Vec3;
use loam_scene::draw::{Irradiance, Panorama};
use wgpu::TextureUsages;

use super::passes::{CLEAR, onto};
use super::variant::{Program, Variant};
use super::{Renderer, textures};
use crate::target::{SKY_FORMAT, describe};

#[derive(Clone)]
pub(super) struct GpuSky {
    pub(super) panorama: wgpu::BindGroup,
    /// An octahedral map for each roughness, one behind the other.
    pub(super) reflections: wgpu::TextureView,
}

/// As in `prefilter.wgsl`.
const SLICES: u32 = 6;

impl GpuSky {
    pub(super) fn new(renderer: &mut Renderer, panorama: &Panorama) -> Self {
        let picture =
            textures::upload(renderer, panorama.size(), SKY_FORMAT, bytemuck::cast_slice(panorama.pixels()), true);
        let Renderer { device, queue, bindings, pipelines, quality, .. } = renderer;
        let (panorama, side) = (bindings.bind_panorama(device, &picture), quality.reflection_side());
        let reflections = create_volume(device, [side, side, SLICES]);
        let mut encoder = device.create_command_encoder(&Default::default());
        for slice in 0..SLICES {
            let attachment = wgpu::RenderPassColorAttachment { depth_slice: Some(slice), ..onto(&reflections, CLEAR) };
            let mut pass = encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
                color_attachments: &[Some(attachment)],
                ..Default::default()
            });
            pass.set_pipeline(pipelines.get(bindings, Variant::plain(Program::Prefilter)));
            pass.set_bind_group(0, &panorama, &[]);
            pass.draw(0..3, slice..slice + 1);
        }
        queue.submit([encoder.finish()]);
        Self { panorama, reflections }
    }
}

pub(super) fn create_volume(
    device: &wgpu::Device,
    [width, height, depth_or_array_layers]: [u32; 3],
) -> wgpu::TextureView {
    let size = wgpu::Extent3d { width, height, depth_or_array_layers };
    let flat = describe(size, SKY_FORMAT, TextureUsages::TEXTURE_BINDING | TextureUsages::RENDER_ATTACHMENT);
    let descriptor = wgpu::TextureDescriptor { dimension: wgpu::TextureDimension::D3, ..flat };
    device.create_texture(&descriptor).create_view(&Default::default())
}

/// Of the sky that `gradient` in `surroundings.wgsl` draws.
pub(super) fn gradient_irradiance([top, horizon, ground]: [Vec3; 3]) -> Irradiance {
    Irradiance::of_gradient(|height| {
        let above = top.lerp(horizon, (1.0 - height.max(0.0)).powi(5));
        ground.lerp(above, (1.0 - 60.0 * height.min(0.0)).powi(-2))
    })
}
