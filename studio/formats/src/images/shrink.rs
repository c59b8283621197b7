use std::io::Cursor;

use image::codecs::jpeg::JpegEncoder;
use image::imageops::FilterType;
use image::{DynamicImage, ImageFormat};

use super::{decode, format_of, probe_image};
use crate::DecodeError;

const JPEG_QUALITY: u8 = 92;

/// An image file of the same proportions with at most `side` pixels a side; `None` if this one is no larger.
/// JPEG and HDR keep their formats, and the rest become PNG.
pub fn shrink_image(bytes: &[u8], side: u32) -> Result<Option<Vec<u8>>, DecodeError> {
    let (info, format) = (probe_image(bytes)?, format_of(bytes)?);
    if info.width.max(info.height) <= side {
        return Ok(None);
    }
    // Resizing clips at 1, so the light of an HDR image is brought under that and back.
    const HEADROOM: f32 = 1e9;
    let scaled = |mut image: DynamicImage, factor: f32| {
        image.as_mut_rgb32f().into_iter().flat_map(|light| light.iter_mut()).for_each(|part| *part *= factor);
        image
    };
    let small = scaled(scaled(decode(bytes)?, HEADROOM.recip()).resize(side, side, FilterType::Triangle), HEADROOM);
    let mut file = Cursor::new(Vec::new());
    let written = match format {
        ImageFormat::Jpeg => DynamicImage::from(small.into_rgb8())
            .write_with_encoder(JpegEncoder::new_with_quality(&mut file, JPEG_QUALITY)),
        ImageFormat::Hdr => small.write_to(&mut file, format),
        _ => small.write_to(&mut file, ImageFormat::Png),
    };
    written.map(|()| Some(file.into_inner())).map_err(DecodeError::new)
}
