//! A grid of heights and painted layers, kept in tiles among a `Terrain` component's bulk data.
//!
//! Points are counted from the corner with the least X and Z. Tiles are counted from the middle, so that they stay where
//! they are when the grid grows. Places and heights are metres in the entity's own space.

mod dab;
mod heightmap;
mod layers;
mod surface;
mod tiles;

pub use dab::{Dab, Stroke};
use glam::Vec3;
pub use heightmap::Heightmap;
pub use layers::Layer;
pub use tiles::Sheet;
use tiles::Tiles;

pub use crate::builtin::LAYERS;
use crate::builtin::TERRAIN;
use crate::{Bounds, Record};

/// A point of the grid: its column along X, and its row along Z.
pub type Point = [usize; 2];

/// Cloning it shares the tiles.
#[derive(Clone, Debug, PartialEq)]
pub struct Terrain {
    cells: Point,
    cell_size: f32,
    height_scale: f32,
    cliff_degrees: f32,
    tiles: Tiles,
}

/// Metres above or below the entity.
const HIGHEST: f32 = 1e5;

impl Terrain {
    /// From a `Terrain` component.
    pub fn from_values(values: &Record) -> Self {
        let number = |name| {
            let range = TERRAIN.field(name).and_then(|field| field.min.zip(field.max)).unwrap_or_default();
            TERRAIN.value(values, name).as_number().unwrap_or_default().clamp(range.0, range.1) as f32
        };
        let cells = ["cellsX", "cellsZ"].map(|name| number(name) as usize);
        Self {
            cells,
            cell_size: number("cellSize"),
            height_scale: number("heightScale"),
            cliff_degrees: number("cliffAngle"),
            tiles: Tiles::read(values, cells),
        }
    }

    /// There is one more point than this each way.
    pub fn cells(&self) -> Point {
        self.cells
    }

    pub fn cell_size(&self) -> f32 {
        self.cell_size
    }

    pub fn height(&self, point: Point) -> f32 {
        self.metres(f32::from_le_bytes(self.tiles.get(Sheet::Heights, point)))
    }

    pub fn position(&self, point: Point) -> Vec3 {
        let [x, z] = self.place(point);
        Vec3::new(x, self.height(point), z)
    }

    /// The X and Z of a point.
    pub fn place(&self, point: Point) -> [f32; 2] {
        [0, 1].map(|axis| (point[axis] as f32 - (self.cells[axis] / 2) as f32) * self.cell_size)
    }

    /// A box that holds the ground between two corners, both included.
    pub fn bounds(&self, first: Point, last: Point) -> Bounds {
        let ([left, back], [right, front]) = (self.place(first), self.place(last));
        let [low, high] = self.tiles.height_range(first, last).map(|stored| self.metres(stored));
        Bounds { min: Vec3::new(left, low.min(high), back), max: Vec3::new(right, high.max(low), front) }
    }

    /// Whether the ground between two corners is sure to look as it does in `other`.
    pub fn is_alike(&self, other: &Self, first: Point, last: Point) -> bool {
        let form = |it: &Self| (it.cells, it.cell_size, it.height_scale, it.cliff_degrees);
        // Normals reach one point farther.
        let (first, last) = (first.map(|at| at.saturating_sub(1)), self.within(last.map(|at| at + 1)));
        form(self) == form(other) && self.tiles.shares(&other.tiles, first, last)
    }

    pub fn set_heights(&mut self, height: impl Fn(Point) -> f32) {
        self.rewrite_heights([0, 0], self.cells, |point, _| height(point));
    }

    /// The nearest point that the grid has.
    pub fn within(&self, [x, z]: Point) -> Point {
        [x.min(self.cells[0]), z.min(self.cells[1])]
    }

    /// `stored` with the tiles that differ from those of `present`. `inherits` tells that a type has tiles beneath them.
    pub(crate) fn stored_over(&self, present: &Self, stored: &Record, inherits: bool) -> Record {
        self.tiles.write(&present.tiles, stored, inherits)
    }

    fn rewrite_heights(&mut self, first: Point, last: Point, change: impl Fn(Point, f32) -> f32) {
        let scale = self.height_scale;
        self.tiles.rewrite(Sheet::Heights, first, last, |point, stored| {
            let old = f32::from_le_bytes(stored) * scale;
            match change(point, old) {
                // Adding zero turns minus zero into zero, which a flat tile is made of.
                new if new != old && !new.is_nan() => (new.clamp(-HIGHEST, HIGHEST) / scale + 0.0).to_le_bytes(),
                _ => stored,
            }
        });
    }

    fn metres(&self, stored: f32) -> f32 {
        if stored.is_nan() { 0.0 } else { (stored * self.height_scale).clamp(-HIGHEST, HIGHEST) }
    }

    /// The column and row of a place, with their fractions.
    fn grid_place(&self, place: Vec3) -> [f32; 2] {
        [(place.x, 0), (place.z, 1)].map(|(metres, axis)| metres / self.cell_size + (self.cells[axis] / 2) as f32)
    }
}
