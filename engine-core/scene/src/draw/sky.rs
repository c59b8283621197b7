//! A sky as a picture, and the light that it gives.

use std::f32::consts::{PI, TAU};

use glam::Vec3;
use half::f16;

/// Linear light from every direction, in rows from the zenith down. The middle of a row lies towards -Z, with +X to the
/// right of it.
#[derive(Clone, Debug, PartialEq)]
pub struct Panorama {
    size: [u32; 2],
    pixels: Vec<[f16; 4]>,
    irradiance: Irradiance,
    horizon: Vec3,
}

/// How a white matt surface looks under a sky, by its normal: spherical harmonics, as the factors of 1, y, 3y² - 1, x,
/// z, xy, yz, xz and x² - z².
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Irradiance(pub [Vec3; 9]);

impl Panorama {
    /// A larger picture is averaged down to this many pixels a side.
    const MAX_SIDE: u32 = 4096;

    /// `light_at` takes a column and a row.
    pub fn new(size: [u32; 2], light_at: impl Fn(u32, u32) -> Vec3) -> Self {
        let sound = |x, y| {
            let light = light_at(x, y);
            Vec3::select(light.cmpgt(Vec3::ZERO), light, Vec3::ZERO).min(Vec3::splat(f16::MAX.to_f32()))
        };
        let factor = size[0].max(size[1]).div_ceil(Self::MAX_SIDE).max(1);
        let kept = size.map(|side| (side / factor).max(1));
        let pixels = Vec::from_iter(cells(kept).map(|cell| {
            let [red, green, blue] = average(size, kept, cell, sound).to_array().map(f16::from_f32);
            [red, green, blue, f16::ONE]
        }));
        const COARSE: [u32; 2] = [64, 32];
        let kept_at = |x, y| Vec3::from_slice(&pixels[(y * kept[0] + x) as usize].map(f16::to_f32));
        let irradiance = Irradiance::gather(COARSE, |cell, _| average(kept, COARSE, cell, kept_at));
        // The median, which a low sun does not move.
        let mut around = Vec::from_iter((0..COARSE[0]).map(|x| average(kept, COARSE, [x, COARSE[1] / 2 - 1], kept_at)));
        around.sort_by(|a, b| a.element_sum().total_cmp(&b.element_sum()));
        Self { size: kept, pixels, irradiance, horizon: around[around.len() / 2] }
    }

    /// `None` unless the pixels fill the size.
    pub(crate) fn from_parts(
        size: [u32; 2],
        pixels: Vec<[f16; 4]>,
        irradiance: Irradiance,
        horizon: Vec3,
    ) -> Option<Self> {
        let is_possible = size.iter().all(|side| (1..=Self::MAX_SIDE).contains(side));
        (is_possible && pixels.len() == (size[0] * size[1]) as usize).then_some(Self {
            size,
            pixels,
            irradiance,
            horizon,
        })
    }

    /// Width and height, neither of them 0.
    pub fn size(&self) -> [u32; 2] {
        self.size
    }

    pub fn pixels(&self) -> &[[f16; 4]] {
        &self.pixels
    }

    pub fn irradiance(&self) -> Irradiance {
        self.irradiance
    }

    /// The usual light just above the horizon.
    pub fn horizon(&self) -> Vec3 {
        self.horizon
    }
}

impl Irradiance {
    /// Of a sky that is the same all the way round. `light_at` takes the Y of a direction.
    pub fn of_gradient(light_at: impl Fn(f32) -> Vec3) -> Self {
        Self::gather([4, 32], |_, direction| light_at(direction.y))
    }

    fn gather(grid: [u32; 2], light_from: impl Fn([u32; 2], Vec3) -> Vec3) -> Self {
        let (mut sums, mut area) = ([Vec3::ZERO; 9], 0.0);
        for cell in cells(grid) {
            let (ring, y) = ((cell[1] as f32 + 0.5) / grid[1] as f32 * PI).sin_cos();
            let (right, ahead) = (((cell[0] as f32 + 0.5) / grid[0] as f32 - 0.5) * TAU).sin_cos();
            let (x, z) = (right * ring, -ahead * ring);
            let light = light_from(cell, Vec3::new(x, y, z)) * ring;
            let terms = [1.0, y, 3.0 * y * y - 1.0, x, z, x * y, y * z, x * z, x * x - z * z];
            sums.iter_mut().zip(terms).for_each(|(sum, term)| *sum += light * term);
            area += ring;
        }
        // Each harmonic's squared norm, times the share of its band that the cosine lobe passes.
        const WEIGHTS: [f32; 9] = [1.0, 2.0, 5.0 / 16.0, 2.0, 2.0, 3.75, 3.75, 3.75, 15.0 / 16.0];
        Self(std::array::from_fn(|term| sums[term] * WEIGHTS[term] / area))
    }
}

fn cells([width, height]: [u32; 2]) -> impl Iterator<Item = [u32; 2]> {
    (0..height).flat_map(move |y| (0..width).map(move |x| [x, y]))
}

/// The average of the pixels of a picture that lie in one cell of a grid over it.
fn average(size: [u32; 2], grid: [u32; 2], cell: [u32; 2], light_at: impl Fn(u32, u32) -> Vec3) -> Vec3 {
    let span = |axis: usize| {
        let edge = |cell: u32| (u64::from(cell) * u64::from(size[axis]) / u64::from(grid[axis])) as u32;
        edge(cell[axis])..edge(cell[axis] + 1).max(edge(cell[axis]) + 1).min(size[axis])
    };
    let (columns, rows) = (span(0), span(1));
    let count = (columns.len() * rows.len()).max(1);
    rows.flat_map(|y| columns.clone().map(move |x| (x, y))).map(|(x, y)| light_at(x, y)).sum::<Vec3>() / count as f32
}
