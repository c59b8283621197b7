//! The GPU's copy of every instance's matrix and tint.
//!
//! It is a texture, four texels to an instance, because software adapters cap a storage buffer at two million of them.

use std::ops::Range;

use super::{Renderer, table};
use crate::scene::{Instances, Placement, ROW_LENGTH};

#[derive(Default)]
pub(super) struct Placements {
    texture: Option<wgpu::TextureView>,
}

const TEXELS_PER_INSTANCE: usize = size_of::<Placement>() / 16;

/// A larger upload waits for its earlier parts, so that it never holds a second copy of a huge world.
const ROWS_IN_FLIGHT: usize = 256;

const MOST_SPARE_ROWS: usize = 64;

impl Placements {
    /// Returns the texture and how many instances were uploaded.
    pub(super) fn update(&mut self, renderer: &Renderer, instances: &mut Instances) -> (wgpu::TextureView, u32) {
        let mut changed = instances.take_changed();
        let max_rows = renderer.limits.max_texture_dimension_2d as usize;
        let rows = (instances.placements().len() / ROW_LENGTH).min(max_rows);
        self.texture.take_if(|view| (view.texture().height() as usize) < rows);
        let view = self.texture.get_or_insert_with(|| {
            changed = (0..rows).map(|row| row * ROW_LENGTH..(row + 1) * ROW_LENGTH).collect();
            let size = [ROW_LENGTH * TEXELS_PER_INSTANCE, (rows + (rows / 4).min(MOST_SPARE_ROWS) + 1).min(max_rows)];
            table::create(&renderer.device, size.map(|side| side as u32), wgpu::TextureFormat::Rgba32Float)
        });
        changed.retain(|ids| ids.start / ROW_LENGTH < rows);
        for (number, ids) in (1..).zip(&changed) {
            if number % ROWS_IN_FLIGHT == 0 {
                renderer.queue.submit([]);
                renderer.device.poll(wgpu::PollType::wait_indefinitely()).ok();
            }
            let at = [ids.start % ROW_LENGTH * TEXELS_PER_INSTANCE, ids.start / ROW_LENGTH];
            let bytes = bytemuck::cast_slice(&instances.placements()[ids.clone()]);
            table::write(&renderer.queue, view, at, [ids.len() * TEXELS_PER_INSTANCE, 1], bytes);
        }
        (view.clone(), changed.iter().map(Range::len).sum::<usize>() as u32)
    }
}
