//! What an image's header says, and whether the file is long enough to bear that out. The format is told from the first
//! bytes, since extensions and MIME types are often wrong.

use std::io::Cursor;

use image::codecs::hdr::HdrDecoder;
use image::{ImageDecoder, ImageError, ImageFormat, ImageReader};

use crate::DecodeError;
use crate::file::refuse_git_placeholder;

/// The limit on an image's width and on its height.
const MAX_IMAGE_SIDE: u32 = 16_384;

const MAX_PIXELS: u64 = 8192 * 8192;

/// Each takes three times the memory of an ordinary one.
const MAX_HDR_PIXELS: u64 = 8192 * 4096;

/// Enough bytes to tell the format by.
pub(crate) const SIGNATURE_BYTES: u64 = 32;

pub(crate) fn format_of(bytes: &[u8]) -> Result<ImageFormat, DecodeError> {
    use ImageFormat::{Bmp, Hdr, Jpeg, Png, Tga, WebP};
    let unread = |name: &str| DecodeError::new(format!("{name} images are not supported; export it as PNG or JPEG"));
    refuse_git_placeholder(bytes)?;
    match (image::guess_format(bytes), bytes) {
        (Ok(format @ (Png | Jpeg | WebP)), _) => Ok(format),
        (_, [b'#', b'?', ..]) => Ok(Hdr),
        (_, [b'B', b'M', _, _, _, _, _, _, _, _, _, _, _, _, 12..=124, 0, 0, 0, ..]) => Ok(Bmp),
        // TGA has no signature, so look for a header that makes sense.
        (_, [_, 0 | 1, 1..=3 | 9..=11, _, _, _, _, _, _, _, _, _, _, _, _, _, 8 | 15 | 16 | 24 | 32, _, ..]) => Ok(Tga),
        (_, [0xab, b'K', b'T', b'X', ..]) => Err(unread("KTX")),
        (_, [b'8', b'B', b'P', b'S', ..]) => Err(unread("Photoshop")),
        (_, []) => Err(DecodeError::new("the file is empty")),
        (Ok(format), _) if format != Bmp => Err(unread(&name_of(format))),
        _ => Err(DecodeError::new("this is not a PNG, JPEG, TGA, BMP, WebP or HDR image")),
    }
}

pub(super) fn open(bytes: &[u8]) -> Result<(ImageFormat, impl ImageDecoder), DecodeError> {
    let format = format_of(bytes)?;
    let cut_short = || DecodeError::new(format!("the {} image is cut short", name_of(format)));
    if !reaches_its_end(format, bytes) {
        return Err(cut_short());
    }
    // Only a lenient reader takes the signature `#?RGBE`, which many programs write.
    let (decoder, max_pixels): (Result<Box<dyn ImageDecoder>, _>, _) = match format {
        ImageFormat::Hdr => (HdrDecoder::new_nonstrict(bytes).map(|hdr| Box::new(hdr) as _), MAX_HDR_PIXELS),
        _ => (
            ImageReader::with_format(Cursor::new(bytes), format).into_decoder().map(|any| Box::new(any) as _),
            MAX_PIXELS,
        ),
    };
    let decoder = decoder.map_err(|error| damaged(format, &error))?;
    let (width, height) = decoder.dimensions();
    let pixels = u64::from(width) * u64::from(height);
    if !(1..=max_pixels).contains(&pixels) || width.max(height) > MAX_IMAGE_SIDE {
        let limit = format!("the limit is {MAX_IMAGE_SIDE} a side and {max_pixels} in all");
        return Err(DecodeError::new(format!("the image is {width} × {height} pixels; {limit}")));
    }
    if (bytes.len() as u64) < least_length(format, bytes, pixels) { Err(cut_short()) } else { Ok((format, decoder)) }
}

/// Whether the file has its end mark or its declared length, in a format that has one.
fn reaches_its_end(format: ImageFormat, bytes: &[u8]) -> bool {
    let has = |bytes: &[u8], mark: &[u8]| bytes.windows(mark.len()).rev().any(|window| window == mark);
    match format {
        ImageFormat::Png => has(bytes, b"IEND"),
        ImageFormat::Jpeg => has(jpeg_scans(bytes), &[0xff, 0xd9]),
        ImageFormat::WebP => bytes.len() as u64 >= little_endian(bytes, 4, 4) + 8,
        _ => true,
    }
}

/// The fewest bytes in which a file with this header can hold its pixels.
fn least_length(format: ImageFormat, bytes: &[u8], pixels: u64) -> u64 {
    let field = |offset, size| little_endian(bytes, offset, size);
    match format {
        // A bit a pixel, and deflate's best of 1032 to 1.
        ImageFormat::Png => pixels / 8 / 1032,
        // A bit for a block of 64 pixels.
        ImageFormat::Jpeg => pixels / 8 / 64,
        // Two bytes for a run of 128 pixels.
        ImageFormat::Tga if field(2, 1) >= 9 => 18 + pixels / 64,
        ImageFormat::Tga => 18 + pixels * field(16, 1).div_ceil(8),
        // Two bytes for a run of 127 in each of four channels.
        ImageFormat::Hdr => pixels / 16,
        ImageFormat::Bmp => {
            let (start, has_old_header, has_runs) = (field(10, 4), field(14, 4) == 12, matches!(field(30, 4), 1 | 2));
            let bits_a_pixel = field(if has_old_header { 24 } else { 28 }, 2);
            start + if has_runs && !has_old_header { field(34, 4) } else { pixels * bits_a_pixel / 8 }
        }
        _ => 0,
    }
}

fn little_endian(bytes: &[u8], offset: usize, size: usize) -> u64 {
    let bytes = bytes.get(offset..offset + size).unwrap_or_default();
    bytes.iter().rev().fold(0, |number, byte| number << 8 | u64::from(*byte))
}

/// What follows a JPEG's header segments. Those may hold a thumbnail, with an end mark of its own.
fn jpeg_scans(bytes: &[u8]) -> &[u8] {
    let mut rest = bytes.get(2..).unwrap_or_default();
    while let [0xff, 0xc0..=0xcf | 0xdb..=0xfe, high, low, ..] = *rest {
        rest = rest.get(2 + usize::from(u16::from_be_bytes([high, low]))..).unwrap_or_default();
    }
    rest
}

pub(super) fn damaged(format: ImageFormat, error: &ImageError) -> DecodeError {
    DecodeError::new(format!("the {} image cannot be decoded: {error}", name_of(format)))
}

fn name_of(format: ImageFormat) -> String {
    if format == ImageFormat::WebP { "WebP".to_owned() } else { format!("{format:?}").to_uppercase() }
}
