//! Telling the images that block compression would spoil, or would save little on.

use loam_scene::draw::Image;
use rustc_hash::FxHashSet;

use super::Treatment;
use crate::build::reach::Usage;

const SMALL_PIXELS: u32 = 128 * 128;
/// Above this, memory counts for more than the chance that an image is flat art.
const LARGE_PIXELS: u32 = 1024 * 1024;
/// Stretching a smaller image to whole blocks would blur it visibly.
const STRETCHED_PIXELS: u32 = 512 * 512;

/// Why the image is to keep its exact texels, if it is.
pub(super) fn reason_to_keep(image: &Image, treatment: Treatment) -> Option<&'static str> {
    let (texels, _) = image.pixels.as_chunks::<4>();
    let (width, height) = (image.width, image.height);
    let pixels = width * height;
    Some(match treatment.usage {
        usage if usage.has(Usage::ICON) => "the icon",
        _ if treatment.is_never_compressed => "by its setting",
        _ if treatment.is_always_compressed => return None,
        usage if usage.has(Usage::CLOSE_UP) => "interface or pixel art",
        _ if pixels <= SMALL_PIXELS => "small",
        _ if width == height * height => "a look-up table",
        _ if pixels < STRETCHED_PIXELS && (width % 4, height % 4) != (0, 0) => "its sides are no multiples of 4",
        _ if pixels <= LARGE_PIXELS && has_few_colors(texels) => "few colours",
        _ if pixels <= LARGE_PIXELS && is_swatches(texels) => "a palette",
        _ => return None,
    })
}

fn has_few_colors(texels: &[[u8; 4]]) -> bool {
    // Any grey photograph has at most 256.
    let is_grey = texels.iter().all(|[red, green, blue, _]| red == green && green == blue);
    let most = if is_grey { 32 } else { 256 };
    let mut colors = FxHashSet::default();
    texels.iter().all(|texel| !colors.insert(*texel) || colors.len() <= most)
}

/// Whether nearly every texel repeats its neighbour, as in a sheet of swatches or upright gradients.
fn is_swatches(texels: &[[u8; 4]]) -> bool {
    texels.windows(2).filter(|pair| pair[0] != pair[1]).count() * 10 < texels.len()
}
