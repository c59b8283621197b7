//! Block compression, with mipmaps.

use block_compression::encode::compress_rgba8;
use block_compression::{BC7Settings, CompressionVariant};
use loam_scene::draw::{BlockFormat, BlockImage, Image};
use rayon::prelude::*;

use super::Treatment;
use super::resample::resampled;
use crate::build::reach::Usage;
use crate::build::{BuildProgress, Result, refused};

/// The mean squared error of a channel up to which BC1, at half the size of BC7, is good enough. It is 36 dB.
const MOST_BC1_ERROR: u64 = 16;

pub(super) fn compress(image: Image, treatment: Treatment, progress: &BuildProgress) -> Result<BlockImage> {
    let usage = treatment.usage.without(Usage::CLOSE_UP);
    let is_color = usage.has(Usage::COLOR);
    let is_opaque = image.pixels.chunks_exact(4).all(|texel| texel[3] == u8::MAX);
    // A GPU takes only whole blocks. Texture coordinates run from 0 to 1, so stretching moves nothing.
    let size = [image.width, image.height].map(|side| side.next_multiple_of(4));
    let mut image = if size == [image.width, image.height] { image } else { resampled(&image, size, is_color) };
    let encode = |image: &Image, format| encoded(image, format, is_opaque, progress);

    let mut format = match usage {
        Usage::NORMALS => BlockFormat::Bc5,
        Usage::OCCLUSION => BlockFormat::Bc4,
        Usage::COLOR if is_opaque => BlockFormat::Bc1,
        _ => BlockFormat::Bc7,
    };
    let mut levels = vec![encode(&image, format)?];
    if format == BlockFormat::Bc1 {
        let tried = BlockImage::new(format, size, is_color, levels.clone()).map_err(refused)?.decode(0);
        let errors =
            tried.pixels.iter().zip(&image.pixels).map(|(got, wanted)| u64::from(got.abs_diff(*wanted)).pow(2));
        if errors.sum::<u64>() > MOST_BC1_ERROR * 3 * u64::from(size[0] * size[1]) {
            format = BlockFormat::Bc7;
            levels = vec![encode(&image, format)?];
        }
    }
    while treatment.has_mipmaps && image.width.max(image.height) > 1 {
        image = resampled(&image, BlockImage::level_size(size, levels.len()), is_color);
        levels.push(encode(&image, format)?);
    }
    BlockImage::new(format, size, is_color, levels).map_err(refused)
}

/// Each row of blocks is a job of its own, and repeats the image's edge where it juts out.
fn encoded(image: &Image, format: BlockFormat, is_opaque: bool, progress: &BuildProgress) -> Result<Vec<u8>> {
    let variant = match format {
        BlockFormat::Bc1 => CompressionVariant::BC1,
        BlockFormat::Bc4 => CompressionVariant::BC4,
        BlockFormat::Bc5 => CompressionVariant::BC5,
        BlockFormat::Bc7 if is_opaque => CompressionVariant::BC7(BC7Settings::opaque_very_fast()),
        BlockFormat::Bc7 => CompressionVariant::BC7(BC7Settings::alpha_very_fast()),
    };
    let (row_bytes, padded) = (4 * image.width as usize, image.width.next_multiple_of(4));
    let band_bytes = padded as usize / 4 * format.block_bytes();
    let mut blocks = vec![0; band_bytes * image.height.div_ceil(4) as usize];
    blocks.par_chunks_mut(band_bytes).zip(image.pixels.par_chunks(4 * row_bytes)).try_for_each(|(blocks, rows)| {
        let mut band = Vec::with_capacity(16 * padded as usize);
        for row in (0..4).map(|y| &rows[(y * row_bytes).min(rows.len() - row_bytes)..][..row_bytes]) {
            band.extend(row);
            (image.width..padded).for_each(|_| band.extend(&row[row_bytes - 4..]));
        }
        compress_rgba8(variant, &band, blocks, padded, 4, 4 * padded);
        progress.go_on()
    })?;
    Ok(blocks)
}
