//! The GPU's copy of every instance's matrix and tint.
//!
//! It is a texture, four texels to an instance, because software adapters cap a storage buffer at two million of them.

use std::ops::Range;

use super::Renderer;
use crate::scene::{Instances, Placement, ROW_LENGTH};

#[derive(Default)]
pub(super) struct Placements {
    texture: Option<wgpu::TextureView>,
}

const TEXELS_PER_INSTANCE: usize = size_of::<Placement>() / 16;

/// A larger upload waits for its earlier parts, so that it never holds a second copy of a huge world.
const ROWS_IN_FLIGHT: usize = 256;

impl Placements {
    /// Returns the texture and how many instances were uploaded.
    pub(super) fn update(&mut self, renderer: &Renderer, instances: &mut Instances) -> (wgpu::TextureView, u32) {
        let mut changed = instances.take_changed();
        let max_rows = renderer.limits.max_texture_dimension_2d as usize;
        let rows = (instances.placements().len() / ROW_LENGTH).min(max_rows);
        self.texture.take_if(|view| (view.texture().height() as usize) < rows);
        let view = self.texture.get_or_insert_with(|| {
            changed = (0..rows).map(|row| row * ROW_LENGTH..(row + 1) * ROW_LENGTH).collect();
            create(&renderer.device, (rows + rows / 4 + 1).min(max_rows))
        });
        changed.retain(|ids| ids.start / ROW_LENGTH < rows);
        for (number, ids) in (1..).zip(&changed) {
            if number % ROWS_IN_FLIGHT == 0 {
                renderer.queue.submit([]);
                renderer.device.poll(wgpu::PollType::wait_indefinitely()).ok();
            }
            let (x, y) = ((ids.start % ROW_LENGTH * TEXELS_PER_INSTANCE) as u32, (ids.start / ROW_LENGTH) as u32);
            renderer.queue.write_texture(
                wgpu::TexelCopyTextureInfo { origin: wgpu::Origin3d { x, y, z: 0 }, ..view.texture().as_image_copy() },
                bytemuck::cast_slice(&instances.placements()[ids.clone()]),
                wgpu::TexelCopyBufferLayout::default(),
                wgpu::Extent3d { width: (ids.len() * TEXELS_PER_INSTANCE) as u32, ..Default::default() },
            );
        }
        (view.clone(), changed.iter().map(Range::len).sum::<usize>() as u32)
    }
}

fn create(device: &wgpu::Device, rows: usize) -> wgpu::TextureView {
    let texture = device.create_texture(&wgpu::TextureDescriptor {
        label: Some("placements"),
        size: wgpu::Extent3d {
            width: (ROW_LENGTH * TEXELS_PER_INSTANCE) as u32,
            height: rows as u32,
            depth_or_array_layers: 1,
        },
        mip_level_count: 1,
        sample_count: 1,
        dimension: wgpu::TextureDimension::D2,
        format: wgpu::TextureFormat::Rgba32Float,
        usage: wgpu::TextureUsages::TEXTURE_BINDING | wgpu::TextureUsages::COPY_DST,
        view_formats: &[],
    });
    texture.create_view(&Default::default())
}
