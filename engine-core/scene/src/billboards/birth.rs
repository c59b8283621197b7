//! One particle: how it is born, and how it moves.

use std::f32::consts::TAU;

use glam::{Affine3A, Vec2, Vec3, Vec4};

use super::linear;
use super::settings::{EmitterShape, Settings, Varied};
use crate::Random;

#[derive(Clone, Copy, Debug)]
pub(super) struct Particle {
    pub(super) color: Vec4,
    pub(super) position: Vec3,
    pub(super) velocity: Vec3,
    pub(super) age: f32,
    pub(super) lifetime: f32,
    pub(super) size: f32,
    /// At birth.
    pub(super) angle: f32,
    pub(super) spin: f32,
    /// From 0 to 1, to choose a frame by.
    pub(super) lot: f32,
}

/// The exact effect of gravity and drag over some seconds, so that the length of a step changes nothing.
#[derive(Clone, Copy)]
pub(super) struct Flight {
    seconds: f32,
    kept_speed: f32,
    /// The metres covered for each metre a second at the start.
    reach: f32,
    gained: Vec3,
    fallen: Vec3,
}

struct Dice(Random);

impl Particle {
    /// `matrix` leads from the emitter to the space that it moves in. All that is random about it follows from `seed`.
    pub(super) fn new(settings: &Settings, matrix: &Affine3A, seed: u64) -> Self {
        let mut dice = Dice(Random(seed));
        let (place, way) = dice.start(settings.shape, settings.spread);
        let spin = dice.vary(settings.spin).copysign(dice.signed());
        Self {
            color: linear(settings.palette.at(dice.0.fraction())),
            position: matrix.transform_point3(place),
            velocity: matrix.transform_vector3(way * dice.vary(settings.speed)),
            age: 0.0,
            lifetime: dice.vary(settings.lifetime),
            size: dice.vary(settings.size) * scale_of(matrix),
            angle: dice.fraction() * if spin == 0.0 { 0.0 } else { TAU },
            spin,
            lot: dice.fraction(),
        }
    }

    /// Tells whether it still lives.
    pub(super) fn fly(&mut self, flight: &Flight) -> bool {
        self.position += self.velocity * flight.reach + flight.fallen;
        self.velocity = self.velocity * flight.kept_speed + flight.gained;
        self.age += flight.seconds;
        self.age < self.lifetime
    }
}

impl Flight {
    pub(super) fn new(seconds: f64, gravity: Vec3, drag: f32) -> Self {
        let drag = f64::from(drag);
        let (reach, fall) = if drag * seconds < 1e-6 {
            (seconds, seconds * seconds / 2.0)
        } else {
            let reach = -(-drag * seconds).exp_m1() / drag;
            (reach, (seconds - reach) / drag)
        };
        // Left to shrink for ever, speeds become so small that arithmetic on them is slow.
        let gained = gravity * reach as f32 + if drag > 0.0 { 1e-15 } else { 0.0 };
        let (kept_speed, fallen) = ((1.0 - drag * reach) as f32, gravity * fall as f32);
        Self { seconds: seconds as f32, kept_speed, reach: reach as f32, gained, fallen }
    }
}

/// The length of the middle one of its axes, so that stretching an emitter along one leaves its particles alone.
pub(super) fn scale_of(matrix: &Affine3A) -> f32 {
    let [x, y, z] = [matrix.x_axis, matrix.y_axis, matrix.z_axis].map(|axis| axis.length_squared());
    x.min(y).max(x.max(y).min(z)).sqrt()
}

impl Dice {
    fn fraction(&mut self) -> f32 {
        self.0.fraction() as f32
    }

    fn signed(&mut self) -> f32 {
        self.fraction() * 2.0 - 1.0
    }

    fn vary(&mut self, Varied { middle, share }: Varied) -> f32 {
        middle * (1.0 + share * self.signed())
    }

    /// A place in the shape and the way to leave it, both evenly spread.
    fn start(&mut self, shape: EmitterShape, spread: f32) -> (Vec3, Vec3) {
        let around = Vec2::from_angle(self.fraction() * TAU);
        let outwards = Vec3::new(around.x, 0.0, around.y);
        let (place, way) = match shape {
            EmitterShape::Point => (Vec3::ZERO, Vec3::Y),
            EmitterShape::Box { size } => {
                (Vec3::new(self.signed(), self.signed(), self.signed()) * size / 2.0, Vec3::Y)
            }
            EmitterShape::Ring { radius } => (outwards * radius, outwards),
            EmitterShape::Sphere { radius } => {
                let way = tilted(Vec3::Y, outwards, self.signed());
                (way * radius * self.fraction().cbrt(), way)
            }
            EmitterShape::Cone { radius } => {
                let share = self.fraction();
                let way = tilted(Vec3::Y, outwards, 1.0 - share * (1.0 - spread.cos()));
                return (outwards * radius * share.sqrt(), way);
            }
        };
        let ((first, second), aside) = (way.any_orthonormal_pair(), Vec2::from_angle(self.fraction() * TAU));
        (place, tilted(way, first * aside.x + second * aside.y, 1.0 - self.fraction() * (1.0 - spread.cos())))
    }
}

fn tilted(way: Vec3, aside: Vec3, cosine: f32) -> Vec3 {
    way * cosine + aside * (1.0 - cosine * cosine).max(0.0).sqrt()
}
