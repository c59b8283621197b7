//! Uploading images, with their mipmaps.

use std::borrow::Cow;

use loam_scene::draw::Image;
use wgpu::util::{TextureBlitter, TextureBlitterBuilder};

use crate::target::shrink_to_fit;

pub(super) struct TextureMaker {
    device: wgpu::Device,
    queue: wgpu::Queue,
    /// For each [`Encoding`].
    halvers: [Option<TextureBlitter>; 2],
    /// Fills the bindings of the maps that a material lacks.
    pub(super) white: wgpu::TextureView,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Encoding {
    Srgb,
    Linear,
}

const MAX_SIDE: u32 = 8192;

impl TextureMaker {
    pub(super) fn new(device: &wgpu::Device, queue: &wgpu::Queue) -> Self {
        let white = create(device, queue, [1, 1], wgpu::TextureFormat::Rgba8Unorm, &[u8::MAX; 4]);
        Self {
            device: device.clone(),
            queue: queue.clone(),
            halvers: [None, None],
            white: white.create_view(&Default::default()),
        }
    }

    pub(super) fn upload(&mut self, image: &Image, encoding: Encoding) -> wgpu::TextureView {
        let format = match encoding {
            Encoding::Srgb => wgpu::TextureFormat::Rgba8UnormSrgb,
            Encoding::Linear => wgpu::TextureFormat::Rgba8Unorm,
        };
        let size =
            shrink_to_fit([image.width, image.height], self.device.limits().max_texture_dimension_2d.min(MAX_SIDE));
        let texture = create(&self.device, &self.queue, size, format, &pixels_at(image, size));
        let level = |base_mip_level| {
            texture.create_view(&wgpu::TextureViewDescriptor {
                base_mip_level,
                mip_level_count: Some(1),
                ..Default::default()
            })
        };
        let mut encoder = self.device.create_command_encoder(&Default::default());
        for smaller in 1..texture.mip_level_count() {
            let halver = self.halvers[encoding as usize].get_or_insert_with(|| {
                TextureBlitterBuilder::new(&self.device, format).sample_type(wgpu::FilterMode::Linear).build()
            });
            halver.copy(&self.device, &mut encoder, &level(smaller - 1), &level(smaller));
        }
        self.queue.submit([encoder.finish()]);
        texture.create_view(&Default::default())
    }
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
