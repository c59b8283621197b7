//! Uploading images, with their mipmaps.

use std::borrow::Cow;

use loam_scene::draw::{BlockFormat, Image};
use wgpu::TextureUsages;

use super::passes::{CLEAR, onto};
use super::variant::{Program, Variant};
use super::{Renderer, blocks, table};
use crate::scene::Texels;
use crate::target::{describe, shrink_to_fit};

const MAX_SIDE: u32 = 8192;

pub(super) fn max_side(renderer: &Renderer) -> u32 {
    renderer.limits.max_texture_dimension_2d.min(MAX_SIDE)
}

/// `format` is `Rgba8UnormSrgb` for colours and `Rgba8Unorm` for numbers. The shader can also read `native` blocks,
/// which lack channels.
pub(super) fn upload_image(
    renderer: &mut Renderer,
    texels: &Texels,
    format: wgpu::TextureFormat,
    mipmaps: bool,
    native: Option<BlockFormat>,
) -> wgpu::TextureView {
    match texels {
        Texels::Plain(image) => upload_plain(renderer, image, format, mipmaps),
        Texels::Blocks(image) => blocks::upload(renderer, image, format, mipmaps, native),
    }
}

pub(super) fn upload_plain(
    renderer: &mut Renderer,
    image: &Image,
    format: wgpu::TextureFormat,
    mipmaps: bool,
) -> wgpu::TextureView {
    let size = shrink_to_fit([image.width, image.height], max_side(renderer));
    upload(renderer, size, format, &pixels_at(image, size), mipmaps)
}

pub(super) fn upload(
    renderer: &mut Renderer,
    [width, height]: [u32; 2],
    format: wgpu::TextureFormat,
    pixels: &[u8],
    mipmaps: bool,
) -> wgpu::TextureView {
    let Renderer { device, queue, bindings, pipelines, .. } = renderer;
    let size = wgpu::Extent3d { width, height, depth_or_array_layers: 1 };
    let usage = TextureUsages::TEXTURE_BINDING | TextureUsages::COPY_DST | TextureUsages::RENDER_ATTACHMENT;
    let mip_level_count = if mipmaps { size.max_mips(wgpu::TextureDimension::D2) } else { 1 };
    let texture = device.create_texture(&wgpu::TextureDescriptor { mip_level_count, ..describe(size, format, usage) });
    let whole = texture.create_view(&Default::default());
    table::write(queue, &whole, [0, 0], [width as usize, height as usize], pixels);
    let level = |base_mip_level| {
        texture.create_view(&wgpu::TextureViewDescriptor {
            base_mip_level,
            mip_level_count: Some(1),
            ..Default::default()
        })
    };
    let mut encoder = device.create_command_encoder(&Default::default());
    for smaller in 1..mip_level_count {
        let mut pass = encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
            color_attachments: &[Some(onto(&level(smaller), CLEAR))],
            ..Default::default()
        });
        pass.set_pipeline(pipelines.get(bindings, Variant::plain(Program::Halve(format))));
        pass.set_bind_group(0, &bindings.bind_picture(device, &level(smaller - 1)), &[]);
        pass.draw(0..3, 0..1);
    }
    queue.submit([encoder.finish()]);
    whole
}

fn pixels_at(image: &Image, [width, height]: [u32; 2]) -> Cow<'_, [u8]> {
    let whole = image::ImageBuffer::<image::Rgba<u8>, _>::from_raw(image.width, image.height, image.pixels.as_slice());
    match whole.filter(|whole| whole.dimensions() != (width, height)) {
        Some(whole) => image::imageops::thumbnail(&whole, width, height).into_raw().into(),
        None => image.pixels.as_slice().into(),
    }
}
