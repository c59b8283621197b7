//! Resizing pictures and handing them to egui.

use std::sync::Arc;

use egui::{ColorImage, TextureHandle, TextureOptions};
use loam_edit::Assets;
use loam_scene::Key;
use loam_scene::draw::{Image, Resource, ResourceId};

pub(crate) fn of_texture(assets: &Assets, key: Key) -> Option<Arc<Image>> {
    match assets.resource(ResourceId::Texture(assets.get(key)?.blob?)).ok()? {
        Resource::Texture(_, image) => Some(image),
        _ => None,
    }
}

pub(crate) fn upload(ctx: &egui::Context, image: &Image) -> TextureHandle {
    let pixels = ColorImage::from_rgba_unmultiplied([image.width as usize, image.height as usize], &image.pixels);
    ctx.load_texture("thumbnail", pixels, TextureOptions::LINEAR)
}

/// The image with `side` pixels along its longer side. One that is smaller grows with sharp edges.
pub(crate) fn shrunk(image: &Image, side: u32) -> Image {
    /// Along each side of a new pixel, which bounds the cost for a huge image.
    const MOST_SAMPLES: u32 = 4;
    let longest = image.width.max(image.height);
    let [width, height] = [image.width, image.height].map(|length| (length * side / longest).max(1));
    let samples = longest.div_ceil(side).min(MOST_SAMPLES);
    let sources = |new: u32, old: u32| {
        Vec::from_iter((0..new * samples).map(|place| ((2 * place + 1) * old / (2 * new * samples)) as usize))
    };
    let (columns, rows) = (sources(width, image.width), sources(height, image.height));
    let (texels, _) = image.pixels.as_chunks::<4>();
    let mut pixels = Vec::with_capacity((width * height * 4) as usize);
    for rows in rows.chunks(samples as usize) {
        for columns in columns.chunks(samples as usize) {
            let mut sum = [0_u32; 4];
            for row in rows {
                for column in columns {
                    let [red, green, blue, alpha] = texels[row * image.width as usize + column];
                    sum = [sum[0] + red as u32, sum[1] + green as u32, sum[2] + blue as u32, sum[3] + alpha as u32];
                }
            }
            pixels.extend(sum.map(|channel| (channel / (samples * samples)) as u8));
        }
    }
    Image { width, height, pixels }
}

/// The square around what differs between two square pictures, with a margin. Few shapes fill the box that framed them.
pub(super) fn cut_out(picture: &Image, backdrop: &Image) -> Image {
    let whole = picture.width as usize;
    let (mut min, mut max) = ([whole; 2], [0; 2]);
    for (row, (line, empty)) in picture.pixels.chunks(whole * 4).zip(backdrop.pixels.chunks(whole * 4)).enumerate() {
        let differs = |place: &usize| line[*place].abs_diff(empty[*place]) > 4;
        if line != empty
            && let Some((first, last)) = (0..whole * 4).find(differs).zip((0..whole * 4).rfind(differs))
        {
            (min, max) = ([min[0].min(first / 4), min[1].min(row)], [max[0].max(last / 4), row]);
        }
    }
    let Some(height) = max[1].checked_sub(min[1]) else { return picture.clone() };
    let side = (height.max(max[0] - min[0]) * 6 / 5).clamp(whole / 3, whole);
    let [left, top] = [0, 1].map(|axis| ((min[axis] + max[axis]).saturating_sub(side) / 2).min(whole - side));
    let lines = Vec::from_iter((top..top + side).map(|row| &picture.pixels[(row * whole + left) * 4..][..side * 4]));
    Image { width: side as u32, height: side as u32, pixels: lines.concat() }
}

/// Opaque, with a chequerboard showing through where the image is not.
pub(crate) fn on_checks(mut image: Image) -> Image {
    const CHECK_SIDE: usize = 8;
    let width = image.width as usize;
    for (index, pixel) in image.pixels.as_chunks_mut::<4>().0.iter_mut().enumerate().filter(|(_, pixel)| pixel[3] < 255)
    {
        let check = if (index % width / CHECK_SIDE + index / width / CHECK_SIDE).is_multiple_of(2) { 96 } else { 144 };
        let opacity = u32::from(pixel[3]);
        *pixel = pixel.map(|channel| ((u32::from(channel) * opacity + check * (255 - opacity)) / 255) as u8);
        pixel[3] = 255;
    }
    image
}

/// The image in the middle of a clear square.
pub(super) fn square_on_checks(image: &Image, side: u32) -> Image {
    let inner = on_checks(shrunk(image, side));
    let mut pixels = vec![0; (side * side * 4) as usize];
    let corner = (side - inner.height) / 2 * side + (side - inner.width) / 2;
    for (row, line) in inner.pixels.chunks(inner.width as usize * 4).enumerate() {
        pixels[(corner as usize + row * side as usize) * 4..][..line.len()].copy_from_slice(line);
    }
    Image { width: side, height: side, pixels }
}
