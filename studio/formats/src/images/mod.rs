//! Image files, and their pixels.

mod header;
mod shrink;

use glam::Vec3;
use image::codecs::png::PngEncoder;
use image::{DynamicImage, ExtendedColorType, ImageDecoder, ImageEncoder};
use loam_scene::draw::{Image, Panorama};
use loam_scene::terrain::Heightmap;
use loam_scene::{Color, ContentHash};

use crate::DecodeError;
pub(crate) use header::{SIGNATURE_BYTES, format_of};
use header::{damaged, open};
pub use shrink::shrink_image;

pub(crate) const EXTENSIONS: &[&str] = &["png", "jpg", "jpeg", "tga", "bmp", "webp", "hdr"];

/// The limit on an image file.
pub const MAX_IMAGE_BYTES: u64 = 256 << 20;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct ImageInfo {
    pub width: u32,
    pub height: u32,
    /// The usual extension of the format, without the dot.
    pub extension: &'static str,
    pub has_alpha_channel: bool,
}

/// Reads the header, and checks that the file is not cut short. Damage among the pixels shows only on decoding.
pub fn probe_image(bytes: &[u8]) -> Result<ImageInfo, DecodeError> {
    let (format, decoder) = open(bytes)?;
    let (width, height) = decoder.dimensions();
    Ok(ImageInfo {
        width,
        height,
        extension: format.extensions_str()[0],
        has_alpha_channel: decoder.color_type().has_alpha(),
    })
}

/// Decodes PNG, JPEG, TGA, BMP, WebP or Radiance HDR. The light of the last is eased into 8 bits.
pub fn decode_image(bytes: &[u8]) -> Result<Image, DecodeError> {
    let image = decode(bytes)?;
    let (width, height) = (image.width(), image.height());
    let pixels = match image {
        DynamicImage::ImageRgb32F(light) => {
            // A table over the eased values spares a power for each.
            const STEPS: f32 = 4095.0;
            let encoded = Vec::from_iter((0..=STEPS as u32).map(|step| srgb_byte(step as f32 / STEPS)));
            let shown = |light: f32| {
                let eased = if light > 0.7 { 1.0 - 0.09 / (light - 0.4) } else { light };
                encoded[(eased * STEPS).round() as usize]
            };
            light.pixels().flat_map(|pixel| [shown(pixel[0]), shown(pixel[1]), shown(pixel[2]), u8::MAX]).collect()
        }
        other => other.into_rgba8().into_raw(),
    };
    Ok(Image { width, height, pixels })
}

/// Decodes any image as the light of a sky.
pub fn decode_panorama(bytes: &[u8]) -> Result<Panorama, DecodeError> {
    let image = decode(bytes)?;
    let size = [image.width(), image.height()];
    Ok(match image {
        DynamicImage::ImageRgb32F(light) => Panorama::new(size, |x, y| light.get_pixel(x, y).0.into()),
        other => {
            let linear: [f32; 256] =
                std::array::from_fn(|byte| Color::rgb(byte as f32 / 255.0, 0.0, 0.0).to_linear()[0]);
            let colors = other.into_rgb8();
            Panorama::new(size, |x, y| Vec3::from(colors.get_pixel(x, y).0.map(|byte| linear[usize::from(byte)])))
        }
    })
}

/// Decodes any image as heights, keeping all 16 bits of one that has them.
pub fn decode_heightmap(bytes: &[u8]) -> Result<Heightmap, DecodeError> {
    let greys = decode(bytes)?.into_luma16();
    let size = [greys.width(), greys.height()].map(|side| side as usize);
    Ok(Heightmap { image: ContentHash::of(bytes), size, levels: greys.into_raw() })
}

fn decode(bytes: &[u8]) -> Result<DynamicImage, DecodeError> {
    let (format, decoder) = open(bytes)?;
    DynamicImage::from_decoder(decoder).map_err(|error| damaged(format, &error))
}

/// The `alphaMode` of a material that a colour map's alpha calls for.
pub fn alpha_mode(image: &Image) -> &'static str {
    let texels: &[[u8; 4]] = image.pixels.as_chunks().0;
    let count = |range: std::ops::Range<u8>| texels.iter().filter(|texel| range.contains(&texel[3])).count();
    let (clear, partial) = (count(0..16), count(16..240));
    // A cut-out's smoothed edges are few beside its holes and its solid parts.
    match clear.min(texels.len() - clear - partial) {
        _ if clear + partial == 0 => "Opaque",
        lesser if partial * 2 <= lesser => "Cutout",
        _ => "Blend",
    }
}

fn srgb_byte(linear: f32) -> u8 {
    (Color::from_linear([linear, 0.0, 0.0, 1.0]).0[0] * 255.0).round() as u8
}

/// # Panics
///
/// If the image has no pixels, or not as many as its size says.
pub fn encode_png(image: &Image) -> Vec<u8> {
    let mut bytes = Vec::new();
    PngEncoder::new(&mut bytes)
        .write_image(&image.pixels, image.width, image.height, ExtendedColorType::Rgba8)
        .expect("an image with pixels can be written to memory");
    bytes
}
