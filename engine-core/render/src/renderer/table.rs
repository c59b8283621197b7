//! An array of 16-byte rows that shaders read at random.
//!
//! It is a texture, since a software adapter reads a storage buffer one lane at a time.

use std::ops::Range;

use glam::Vec4;

use super::Renderer;

pub(super) type Row = [u32; 4];

#[derive(Default)]
pub(super) struct Table {
    texture: Option<wgpu::TextureView>,
}

/// As `row_of` in `frame.wgsl` has it.
const WIDTH: usize = 2048;

pub(super) fn row(numbers: impl Into<Vec4>) -> Row {
    bytemuck::cast(numbers.into())
}

impl Table {
    pub(super) fn capacity(limits: &wgpu::Limits) -> usize {
        WIDTH * limits.max_texture_dimension_2d as usize
    }

    /// Brings the GPU's copy of `rows` up to date, given which changed. Rows past its capacity are left out.
    pub(super) fn update(&mut self, renderer: &Renderer, rows: &[Row], mut changed: Range<usize>) -> wgpu::TextureView {
        let capacity = Self::capacity(&renderer.limits);
        let rows = &rows[..rows.len().min(capacity)];
        let height = rows.len().div_ceil(WIDTH).max(1);
        self.texture.take_if(|view| (view.texture().height() as usize) < height);
        let view = self.texture.get_or_insert_with(|| {
            changed = 0..rows.len();
            let size = [WIDTH, (height + height / 4).min(capacity / WIDTH)].map(|side| side as u32);
            create(&renderer.device, size, wgpu::TextureFormat::Rgba32Uint)
        });
        let (mut start, end) = (changed.start, changed.end.min(rows.len()));
        while start < end {
            let (x, y) = (start % WIDTH, start / WIDTH);
            let width = (end - start).min(WIDTH - x);
            let height = if width == WIDTH { (end - start) / WIDTH } else { 1 };
            let bytes = bytemuck::cast_slice(&rows[start..][..width * height]);
            write(&renderer.queue, view, [x, y], [width, height], bytes);
            start += width * height;
        }
        view.clone()
    }
}

pub(super) fn create(
    device: &wgpu::Device,
    [width, height]: [u32; 2],
    format: wgpu::TextureFormat,
) -> wgpu::TextureView {
    let size = wgpu::Extent3d { width, height, depth_or_array_layers: 1 };
    let usage = wgpu::TextureUsages::TEXTURE_BINDING | wgpu::TextureUsages::COPY_DST;
    device.create_texture(&crate::target::describe(size, format, usage)).create_view(&Default::default())
}

/// Fills a rectangle of a texture's first mipmap.
pub(super) fn write(queue: &wgpu::Queue, view: &wgpu::TextureView, at: [usize; 2], size: [usize; 2], bytes: &[u8]) {
    let ([x, y], [width, height]) = (at.map(|part| part as u32), size.map(|side| side as u32));
    queue.write_texture(
        wgpu::TexelCopyTextureInfo { origin: wgpu::Origin3d { x, y, z: 0 }, ..view.texture().as_image_copy() },
        bytes,
        wgpu::TexelCopyBufferLayout { bytes_per_row: Some((bytes.len() / size[1]) as u32), ..Default::default() },
        wgpu::Extent3d { width, height, depth_or_array_layers: 1 },
    );
}
