//! Uploading images, with their mipmaps.

use std::borrow::Cow;

use loam_scene::draw::Image;

use super::Renderer;
use super::passes::{CLEAR, onto};
use super::pipelines::Program;
use crate::target::shrink_to_fit;

const MAX_SIDE: u32 = 8192;

pub(super) fn upload(renderer: &mut Renderer, image: &Image, format: wgpu::TextureFormat) -> wgpu::TextureView {
    let Renderer { device, queue, bindings, pipelines, limits, .. } = renderer;
    let size = shrink_to_fit([image.width, image.height], limits.max_texture_dimension_2d.min(MAX_SIDE));
    let texture = create(device, queue, size, format, &pixels_at(image, size));
    let level = |base_mip_level| {
        texture.create_view(&wgpu::TextureViewDescriptor {
            base_mip_level,
            mip_level_count: Some(1),
            ..Default::default()
        })
    };
    let mut encoder = device.create_command_encoder(&Default::default());
    for smaller in 1..texture.mip_level_count() {
        let mut pass = encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
            color_attachments: &[Some(onto(&level(smaller), CLEAR))],
            ..Default::default()
        });
        pass.set_pipeline(pipelines.get(bindings, Program::Halve(format), 1));
        pass.set_bind_group(0, &bindings.bind_picture(device, &level(smaller - 1)), &[]);
        pass.draw(0..3, 0..1);
    }
    queue.submit([encoder.finish()]);
    texture.create_view(&Default::default())
}

pub(super) fn white(device: &wgpu::Device, queue: &wgpu::Queue) -> wgpu::TextureView {
    create(device, queue, [1, 1], wgpu::TextureFormat::Rgba8Unorm, &[u8::MAX; 4]).create_view(&Default::default())
}

fn pixels_at(image: &Image, [width, height]: [u32; 2]) -> Cow<'_, [u8]> {
    let whole = image::ImageBuffer::<image::Rgba<u8>, _>::from_raw(image.width, image.height, image.pixels.as_slice());
    match whole.filter(|whole| whole.dimensions() != (width, height)) {
        Some(whole) => image::imageops::thumbnail(&whole, width, height).into_raw().into(),
        None => image.pixels.as_slice().into(),
    }
}

/// A texture with room for every mipmap and `pixels` in the first.
fn create(
    device: &wgpu::Device,
    queue: &wgpu::Queue,
    [width, height]: [u32; 2],
    format: wgpu::TextureFormat,
    pixels: &[u8],
) -> wgpu::Texture {
    let size = wgpu::Extent3d { width, height, depth_or_array_layers: 1 };
    let texture = device.create_texture(&wgpu::TextureDescriptor {
        label: Some("map"),
        size,
        mip_level_count: size.max_mips(wgpu::TextureDimension::D2),
        sample_count: 1,
        dimension: wgpu::TextureDimension::D2,
        format,
        usage: wgpu::TextureUsages::TEXTURE_BINDING
            | wgpu::TextureUsages::COPY_DST
            | wgpu::TextureUsages::RENDER_ATTACHMENT,
        view_formats: &[],
    });
    let layout = wgpu::TexelCopyBufferLayout { bytes_per_row: Some(width * 4), ..Default::default() };
    queue.write_texture(texture.as_image_copy(), pixels, layout, size);
    texture
}
