//! Sprites and clouds of particles: unlit rectangles that the renderer can turn towards the camera.

use glam::{Affine3A, Vec2, Vec3};

use crate::{Bounds, Key};

/// What is on a billboard, and how it covers what lies behind.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Coat {
    /// A material that has been provided. Only its colour map counts.
    pub material: Option<Key>,
    /// Drawn when there is no material.
    pub form: Form,
    pub blend: Blend,
    pub is_pixelated: bool,
    /// How many frames the map has across and down.
    pub sheet: [u32; 2],
    /// Goes before distance in sorting. Meshes have 0.
    pub order: i32,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Form {
    Square,
    Dot,
    Puff,
    Spark,
    Ring,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Blend {
    Over,
    Additive,
    Cutout,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Sprite {
    /// What a click on it selects; `None` lets clicks through.
    pub entity: Option<Key>,
    pub matrix: Affine3A,
    pub coat: Coat,
    pub facing: Facing,
    pub height: f32,
    /// `None` keeps the proportions of a frame.
    pub width: Option<f32>,
    /// The place of the origin, from 0 at the bottom left to 1.
    pub pivot: Vec2,
    /// -1 along each axis that is mirrored, otherwise 1.
    pub flip: Vec2,
    /// Counted from 0, row by row.
    pub frame: u32,
    pub color: [f32; 4],
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Facing {
    Flat,
    Camera,
    /// Turns about its own Y.
    Upright,
}

/// The particles of one emitter at one moment, in the world.
#[derive(Clone, Debug, PartialEq)]
pub struct Cloud {
    pub coat: Coat,
    /// The point by which it is sorted. Its middle would waver, and overlapping clouds would flicker.
    pub origin: Vec3,
    pub bounds: Bounds,
    pub specks: Vec<Speck>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Speck {
    pub position: Vec3,
    /// Metres from top to bottom.
    pub size: f32,
    /// It is drawn this much longer, with its top this way.
    pub streak: Vec3,
    /// Radians against the clock, if it has no streak.
    pub angle: f32,
    pub color: [f32; 4],
    pub frame: u32,
    /// From 0 to 1, and the same all its life. Where there are too many to draw, the lowest are kept.
    pub lot: f32,
}

impl Coat {
    pub fn frames(&self) -> u32 {
        self.sheet[0].saturating_mul(self.sheet[1]).max(1)
    }
}
