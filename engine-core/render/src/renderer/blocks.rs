//! Uploading block-compressed textures, as they are where that can be done, and otherwise decoded.

use loam_scene::draw::{BlockFormat, BlockImage};
use wgpu::TextureFormat;
use wgpu::util::{DeviceExt, TextureDataOrder};

use super::{Quality, Renderer, textures};
use crate::target::describe;

/// `format` is what it would be uploaded as if it were not compressed. BC4 and BC5 lack channels, so they
/// stay compressed only where they are `native` to the shader.
pub(super) fn upload(
    renderer: &mut Renderer,
    image: &BlockImage,
    format: TextureFormat,
    mipmaps: bool,
    native: Option<BlockFormat>,
) -> wgpu::TextureView {
    let (count, max_side) = (image.levels().len(), textures::max_side(renderer));
    let size_of = |level| BlockImage::level_size(image.size(), level);
    let first = (0..count).find(|level| size_of(*level).iter().all(|side| *side <= max_side));
    let has_mipmaps = count > 1 && image.is_color() == format.is_srgb();
    let Some(first) = first.filter(|_| has_mipmaps || !mipmaps) else {
        return textures::upload_plain(renderer, &image.decode(0), format, mipmaps);
    };
    let (levels, size @ [width, height]) = (first..if mipmaps { count } else { first + 1 }, size_of(first));

    // A software adapter decodes a block for each texel that it samples, which is far slower than doing it once here.
    let can_sample = renderer.quality == Quality::Full
        && renderer.device.features().contains(wgpu::Features::TEXTURE_COMPRESSION_BC);
    let compressed = compressed_format(image.format(), format.is_srgb(), native)
        .filter(|_| can_sample && size.iter().all(|side| side.is_multiple_of(4)));
    let data = match compressed {
        Some(_) => image.levels()[levels.clone()].concat(),
        None => Vec::from_iter(levels.clone().map(|level| image.decode(level).pixels)).concat(),
    };
    let size = wgpu::Extent3d { width, height, depth_or_array_layers: 1 };
    let plain = describe(size, compressed.unwrap_or(format), wgpu::TextureUsages::TEXTURE_BINDING);
    let descriptor = wgpu::TextureDescriptor { mip_level_count: levels.len() as u32, ..plain };
    let texture =
        renderer.device.create_texture_with_data(&renderer.queue, &descriptor, TextureDataOrder::MipMajor, &data);
    texture.create_view(&Default::default())
}

fn compressed_format(format: BlockFormat, is_srgb: bool, native: Option<BlockFormat>) -> Option<TextureFormat> {
    let linear = match format {
        BlockFormat::Bc1 => TextureFormat::Bc1RgbaUnorm,
        BlockFormat::Bc7 => TextureFormat::Bc7RgbaUnorm,
        _ if native != Some(format) => return None,
        BlockFormat::Bc4 => TextureFormat::Bc4RUnorm,
        BlockFormat::Bc5 => TextureFormat::Bc5RgUnorm,
    };
    Some(if is_srgb { linear.add_srgb_suffix() } else { linear })
}
