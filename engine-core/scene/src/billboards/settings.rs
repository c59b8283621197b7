//! A `Particles` component as plain numbers.

use std::ops::{Add, Mul};

use glam::{Vec3, Vec4};

use super::{Reader, linear};
use crate::builtin::PARTICLES;
use crate::draw::Coat;
use crate::{Curve, Field, Gradient, Record};

/// The fields are those of the component. Angles are in radians.
#[derive(Clone, Debug)]
pub struct Settings {
    pub rate: f64,
    pub burst: usize,
    pub duration: f64,
    pub is_looping: bool,
    pub is_prewarmed: bool,
    pub most: usize,
    pub shape: EmitterShape,
    pub spread: f32,
    pub(super) lifetime: Varied,
    pub(super) speed: Varied,
    pub(super) size: Varied,
    pub(super) spin: Varied,
    pub(super) gravity: Vec3,
    pub(super) drag: f32,
    pub(super) is_local: bool,
    pub(super) inherited_velocity: f32,
    pub(super) stretch: f32,
    pub(super) coat: Coat,
    pub(super) has_random_frames: bool,
    pub(super) palette: Gradient,
    pub(super) sizes: Samples<f32>,
    /// Times the component's own colour.
    pub(super) colors: Samples<Vec4>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum EmitterShape {
    Point,
    Cone { radius: f32 },
    Sphere { radius: f32 },
    Ring { radius: f32 },
    Box { size: Vec3 },
}

/// A number, and the share of it by which particles differ either way.
#[derive(Clone, Copy, Debug)]
pub(super) struct Varied {
    pub(super) middle: f32,
    pub(super) share: f32,
}

/// A curve or gradient at even steps, so that a particle need not search its keys.
#[derive(Clone, Debug)]
pub(super) struct Samples<T>([T; STEPS + 1]);

const STEPS: usize = 64;

impl Settings {
    pub fn from_values(values: &Record) -> Self {
        let read = Reader::new(&PARTICLES, values);
        let randomness = read.value("randomness").as_record().cloned().unwrap_or_default();
        let shares = Reader { fields: read.field("randomness").map_or(&[], Field::members), values: &randomness };
        let varied = |name, unit: f32| Varied { middle: read.number(name) * unit, share: shares.number(name) };
        let (vector, radius) = (|name| read.value(name).as_vector().unwrap_or_default(), read.number("radius"));
        let sizes = Curve::from_value(&read.value("sizeOverLife"));
        let (color, colors) = (read.color(), Gradient::from_value(&read.value("colorOverLife")));
        Self {
            rate: read.precise("rate"),
            burst: read.precise("burst") as usize,
            duration: read.precise("duration"),
            is_looping: read.flag("looping"),
            is_prewarmed: read.flag("prewarm"),
            most: read.precise("maxParticles") as usize,
            shape: match read.value("shape").as_str() {
                Some("Point") => EmitterShape::Point,
                Some("Sphere") => EmitterShape::Sphere { radius },
                Some("Ring") => EmitterShape::Ring { radius },
                Some("Box") => EmitterShape::Box { size: vector("boxSize") },
                _ => EmitterShape::Cone { radius },
            },
            spread: read.number("spread").to_radians(),
            lifetime: varied("lifetime", 1.0),
            speed: varied("speed", 1.0),
            size: varied("size", 1.0),
            spin: varied("spin", 1f32.to_radians()),
            gravity: vector("gravity"),
            drag: read.number("drag"),
            is_local: read.value("space").as_str() == Some("Local"),
            inherited_velocity: read.number("inheritVelocity"),
            stretch: read.number("stretch"),
            coat: read.coat(),
            has_random_frames: read.value("frames").as_str() == Some("Random"),
            palette: Gradient::from_value(&read.value("palette")),
            sizes: Samples::of(|time| (sizes.at(time) as f32).clamp(0.0, 1e6)),
            colors: Samples::of(|time| linear(colors.at(time)) * color),
        }
    }

    pub(super) fn longest_life(&self) -> f64 {
        f64::from(self.lifetime.middle * (1.0 + self.lifetime.share))
    }
}

impl<T: Copy + Add<Output = T> + Mul<f32, Output = T>> Samples<T> {
    fn of(value_at: impl Fn(f64) -> T) -> Self {
        Self(std::array::from_fn(|step| value_at(step as f64 / STEPS as f64)))
    }

    /// `time` runs from 0 to 1.
    pub(super) fn at(&self, time: f32) -> T {
        let place = time * STEPS as f32;
        let step = (place as usize).min(STEPS - 1);
        let share = place - step as f32;
        self.0[step] * (1.0 - share) + self.0[step + 1] * share
    }
}
