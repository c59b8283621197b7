//! The look-up table of colour grading.

use super::Panorama;

/// What each colour becomes, in 8-bit sRGB: red changes fastest, then green, then blue.
#[derive(Clone, Debug, PartialEq)]
pub struct ColorTable {
    pub side: u32,
    pub colors: Vec<[u8; 4]>,
}

impl ColorTable {
    pub const MAX_SIDE: u32 = 64;

    /// The N of a picture that is N squares of N × N pixels.
    pub fn side_of([width, height]: [u32; 2]) -> Option<u32> {
        (2..=Self::MAX_SIDE)
            .find(|side| width.checked_mul(height) == Some(side.pow(3)) && width % side == 0 && height % side == 0)
    }

    /// In each square red grows to the right and green downwards. Blue grows from square to square, in reading order.
    pub fn of(picture: &Panorama) -> Option<Self> {
        let (side, width) = (Self::side_of(picture.size())?, picture.size()[0]);
        let color = |index: u32| {
            let [red, green, blue] = [index % side, index / side % side, index / side / side];
            let (x, y) = (blue * side % width + red, blue * side / width * side + green);
            picture.pixels()[(y * width + x) as usize].map(|part| encoded(part.to_f32()))
        };
        Some(Self { side, colors: (0..side.pow(3)).map(color).collect() })
    }
}

fn encoded(linear: f32) -> u8 {
    let srgb = if linear < 0.003_130_8 { linear * 12.92 } else { 1.055 * linear.powf(2.4f32.recip()) - 0.055 };
    (srgb * 255.0).round() as u8
}
