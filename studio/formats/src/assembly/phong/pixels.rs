//! Maps that Loam's materials cannot take as they are.

use glam::Vec3;
use loam_scene::draw::Image;

use super::ClearEnd;

/// The colour map, or white, with the opacity that `mask` gives.
pub(super) fn masked(color: Option<&Image>, mask: &Image, clear_end: ClearEnd) -> Image {
    let has_alpha = texels(mask).iter().any(|texel| texel[3] < 255);
    combine([color, Some(mask)], |[[red, green, blue, _], mask]| {
        let opacity = match (has_alpha, clear_end) {
            (true, ClearEnd::One) => 255 - mask[3],
            (true, _) => mask[3],
            (false, ClearEnd::Zero) => brightness(mask),
            (false, _) => 255 - brightness(mask),
        };
        [red, green, blue, opacity]
    })
}

pub(super) fn metallic_roughness(metallic: Option<&Image>, roughness: Option<&Image>) -> Image {
    combine([metallic, roughness], |[metallic, roughness]| [255, brightness(roughness), brightness(metallic), 255])
}

/// The normals of a map of heights, or `None` if the image has colours, and so holds normals already.
pub(super) fn normals_of_heights(image: &Image) -> Option<Image> {
    /// How many texels white stands above black.
    const RELIEF: f32 = 4.0;
    let blueness = |texel: &[u8; 4]| i64::from(texel[2]) - i64::from(texel[0].midpoint(texel[1]));
    if texels(image).iter().map(blueness).sum::<i64>() > 32 * texels(image).len() as i64 {
        return None;
    }
    let Image { width, height, .. } = *image;
    let level = |x: u32, y: u32| f32::from(brightness(texels(image)[(y % height * width + x % width) as usize]));
    Some(paint(width, height, |x, y| {
        let (rightwards, downwards) =
            (level(x + 1, y) - level(x + width - 1, y), level(x, y + 1) - level(x, y + height - 1));
        let normal = Vec3::new(-rightwards, downwards, 2.0 * 255.0 / RELIEF).normalize();
        (normal * 127.5 + 128.0).extend(255.0).to_array().map(|channel| channel as u8)
    }))
}

/// At the size of the larger image. One that is absent is white.
fn combine(images: [Option<&Image>; 2], mix: impl Fn([[u8; 4]; 2]) -> [u8; 4]) -> Image {
    let largest = images.into_iter().flatten().max_by_key(|image| image.pixels.len());
    let (width, height) = largest.map_or((1, 1), |image| (image.width, image.height));
    paint(width, height, |x, y| {
        let place = |image: &Image| (y * image.height / height * image.width + x * image.width / width) as usize;
        mix(images.map(|image| image.map_or([255; 4], |image| texels(image)[place(image)])))
    })
}

fn paint(width: u32, height: u32, texel: impl Fn(u32, u32) -> [u8; 4]) -> Image {
    let pixels = (0..width * height).flat_map(|place| texel(place % width, place / width)).collect();
    Image { width, height, pixels }
}

fn texels(image: &Image) -> &[[u8; 4]] {
    image.pixels.as_chunks().0
}

fn brightness([red, green, blue, _]: [u8; 4]) -> u8 {
    ((54 * u32::from(red) + 183 * u32::from(green) + 19 * u32::from(blue)) >> 8) as u8
}
