//! The shapes that a brush starts as. Each fills a box around the origin.

use std::f64::consts::{PI, TAU};
use std::ops::RangeInclusive;

use glam::{DVec3, dvec3};

use super::hull::hull;
use super::{Brush, NEAR, Result, Solid, refuse};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Form {
    Box,
    /// Rises towards -Z.
    Ramp,
    /// Rise towards -Z.
    Stairs,
    /// Stands along Y.
    Cylinder,
    /// Spans X, and is walked through along Z.
    Arch,
}

/// What some forms take besides a size.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Detail {
    /// Without a number, as many as keep each within 0.25 m.
    pub steps: Option<usize>,
    /// Around a cylinder. An arch's curve has half as many.
    pub sides: usize,
    /// Of an arch's legs and crown. It is held to a third of the arch's width and height.
    pub thickness: f64,
}

impl Detail {
    const RISE: f64 = 0.25;
    pub const STEPS: RangeInclusive<usize> = 1..=256;
    pub const SIDES: RangeInclusive<usize> = 3..=64;
}

impl Default for Detail {
    fn default() -> Self {
        Self { steps: None, sides: 16, thickness: 0.5 }
    }
}

impl Form {
    pub const ALL: [Self; 5] = [Self::Box, Self::Ramp, Self::Stairs, Self::Cylinder, Self::Arch];

    pub fn name(self) -> &'static str {
        ["Box", "Ramp", "Stairs", "Cylinder", "Arch"][self as usize]
    }

    pub fn brush(self, size: DVec3, detail: Detail) -> Result<Brush> {
        if !size.is_finite() || size.min_element() < 2.0 * NEAR {
            return refuse(format!("A brush's size must be at least {} m each way, not {size}", 2.0 * NEAR));
        }
        let steps = ((size.y / Detail::RISE - 1e-6).ceil() as usize).clamp(1, *Detail::STEPS.end());
        let (steps, half) = (detail.steps.unwrap_or(steps), size / 2.0);
        for (name, count, range) in [("steps", steps, Detail::STEPS), ("sides", detail.sides, Detail::SIDES)] {
            if !range.contains(&count) {
                return refuse(format!("A brush takes {} to {} {name}, not {count}", range.start(), range.end()));
            }
        }
        Brush::new(match self {
            Self::Box => vec![block(-half, half)?],
            Self::Ramp => vec![prism([-half, (-half).with_z(half.z), (-half).with_y(half.y)], DVec3::X * size.x)?],
            Self::Stairs => {
                let (rise, run) = (size.y / steps as f64, size.z / steps as f64);
                let nose = |step: usize| dvec3(half.x, rise * (step + 1) as f64 - half.y, half.z - run * step as f64);
                (0..steps).map(|step| block((-half).with_z(nose(step + 1).z), nose(step))).collect::<Result<_>>()?
            }
            Self::Cylinder => {
                let rim = (0..detail.sides).map(|side| (TAU * side as f64 / detail.sides as f64).sin_cos());
                vec![prism(rim.map(|(x, z)| dvec3(x, -1.0, z) * half), DVec3::Y * size.y)?]
            }
            Self::Arch => arch(half, detail)?,
        })
    }
}

/// Two legs, and between them a solid above each piece of the curve.
fn arch(half: DVec3, detail: Detail) -> Result<Vec<Solid>> {
    if detail.thickness.is_nan() || detail.thickness <= 0.0 {
        return refuse(format!("An arch's thickness must be more than 0, not {}", detail.thickness));
    }
    let thickness = detail.thickness.min(half.x.min(half.y) * 2.0 / 3.0);
    let (radius, crown, pieces) = (half.x - thickness, half.y - thickness, detail.sides.div_ceil(2));
    let rise = radius.min(crown + half.y);
    let on_curve = |piece: usize| {
        let (up, across) = (PI * piece as f64 / pieces as f64).sin_cos();
        dvec3(radius * across, crown - rise + rise * up, -half.z)
    };
    let above = |piece| {
        let [from, to] = [piece, piece + 1].map(on_curve);
        prism([from, to, from.with_y(half.y), to.with_y(half.y)], DVec3::Z * half.z * 2.0)
    };
    [block(-half, half.with_x(-radius)), block((-half).with_x(radius), half)]
        .into_iter()
        .chain((0..pieces).map(above))
        .collect()
}

fn block(min: DVec3, max: DVec3) -> Result<Solid> {
    hull((0..8).map(|index| DVec3::select([1, 2, 4].map(|bit| index & bit > 0).into(), max, min)))
}

pub(super) fn prism(base: impl IntoIterator<Item = DVec3>, offset: DVec3) -> Result<Solid> {
    hull(base.into_iter().flat_map(|point| [point, point + offset]))
}
