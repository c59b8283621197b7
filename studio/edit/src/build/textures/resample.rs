//! Resizing an image by up to half, as the renderer does when it makes mipmaps.

use std::sync::LazyLock;

use glam::Vec4;
use loam_scene::Color;
use loam_scene::draw::Image;
use rayon::prelude::*;

const STEPS: f32 = 16_383.0;

static LINEAR: LazyLock<[f32; 256]> =
    LazyLock::new(|| std::array::from_fn(|byte| Color::rgb(byte as f32 / 255.0, 0.0, 0.0).to_linear()[0]));

static ENCODED: LazyLock<Vec<u8>> = LazyLock::new(|| {
    let encoded = |step| (Color::from_linear([step as f32 / STEPS, 0.0, 0.0, 1.0]).0[0] * 255.0).round() as u8;
    (0..=STEPS as u32).map(encoded).collect()
});

/// Colours are averaged as light, and other data as it is.
pub(super) fn resampled(image: &Image, [width, height]: [u32; 2], is_color: bool) -> Image {
    let (texels, _) = image.pixels.as_chunks::<4>();
    let (linear, encoded) = (&*LINEAR, &ENCODED[..]);
    let read = |x: usize, y: usize| {
        let texel = texels[y * image.width as usize + x];
        let [red, green, blue, alpha] = texel.map(usize::from);
        match is_color {
            true => Vec4::new(linear[red], linear[green], linear[blue], alpha as f32 / 255.0),
            false => Vec4::from(texel.map(f32::from)) / 255.0,
        }
    };
    let columns = Vec::from_iter((0..width).map(|x| neighbours(x, width, image.width)));
    let mut pixels = vec![0; 4 * width as usize * height as usize];
    pixels.par_chunks_mut(4 * width as usize).enumerate().for_each(|(y, row)| {
        let (top, bottom, down) = neighbours(y as u32, height, image.height);
        for (texel, &(left, right, across)) in row.as_chunks_mut::<4>().0.iter_mut().zip(&columns) {
            let [upper, lower] = [top, bottom].map(|y| read(left, y).lerp(read(right, y), across));
            let mixed = upper.lerp(lower, down).min(Vec4::ONE);
            *texel = (mixed * 255.0 + 0.5).to_array().map(|part| part as u8);
            if is_color {
                (0..3).for_each(|channel| texel[channel] = encoded[(mixed[channel] * STEPS + 0.5) as usize]);
            }
        }
    });
    Image { width, height, pixels }
}

/// The two old texels around the middle of a new one, and the share of the second.
fn neighbours(index: u32, new_side: u32, old_side: u32) -> (usize, usize, f32) {
    let middle = ((f64::from(index) + 0.5) * f64::from(old_side) / f64::from(new_side) - 0.5).max(0.0);
    let last = old_side as usize - 1;
    ((middle as usize).min(last), (middle as usize + 1).min(last), middle.fract() as f32)
}
