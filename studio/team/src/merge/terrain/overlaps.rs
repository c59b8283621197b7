//! Finding where two people's strokes on one sheet of a terrain overlap, and settling that without leaving a cliff.

use std::collections::VecDeque;

use loam_scene::terrain::Sheet;
use rustc_hash::FxHashMap;

use crate::merge::Side;

pub(super) type Point = [u8; 4];

/// The tiles that either side changed. Their points are numbered one tile after another.
pub(super) struct Ground<'a> {
    sheet: Sheet,
    tiles: Vec<Tile<'a>>,
    by_place: FxHashMap<[i32; 2], usize>,
    /// From each point to the nearest that is in dispute, over changed ground.
    distances: Vec<u8>,
    pub(super) merged: Vec<Point>,
}

pub(super) struct Tile<'a> {
    pub(super) place: [i32; 2],
    pub(super) base: &'a [Point],
    pub(super) sides: [&'a [Point]; 2],
}

/// Points in dispute, with the changed ground that is near them. The first is the same whichever side is mine.
pub(super) struct Overlap(Vec<usize>);

const SIDE: usize = Sheet::SIDE;
pub(super) const TILE_POINTS: usize = SIDE * SIDE;
/// The stroke that loses comes back over this many points around the dispute.
const MARGIN: u8 = 12;
const FAR: u8 = u8::MAX;

impl<'a> Ground<'a> {
    /// Until they are settled, the points in dispute are mine.
    pub(super) fn new(sheet: Sheet, tiles: Vec<Tile<'a>>) -> Self {
        let by_place = tiles.iter().enumerate().map(|(index, tile)| (tile.place, index)).collect();
        let count = tiles.len() * TILE_POINTS;
        let mut ground =
            Self { sheet, tiles, by_place, distances: vec![FAR; count], merged: Vec::with_capacity(count) };
        let mut waiting = VecDeque::new();
        for point in 0..count {
            let (base, [mine, theirs]) = ground.values(point);
            ground.merged.push(if mine == base { theirs } else { mine });
            if mine != base && theirs != base && mine != theirs {
                ground.distances[point] = 0;
                waiting.push_back(point);
            }
        }
        while let Some(point) = waiting.pop_front() {
            let distance = ground.distances[point] + 1;
            for next in ground.around(point).into_iter().flatten().filter(|_| distance <= MARGIN) {
                if ground.distances[next] == FAR && matches!(ground.values(next), (_, [mine, theirs]) if mine != theirs)
                {
                    ground.distances[next] = distance;
                    waiting.push_back(next);
                }
            }
        }
        ground
    }

    pub(super) fn overlaps(&self) -> Vec<Overlap> {
        let (mut overlaps, mut is_open) = (Vec::new(), Vec::from_iter(self.distances.iter().map(|it| *it != FAR)));
        for first in 0..is_open.len() {
            let (mut points, mut looked_at) = (Vec::from_iter(std::mem::take(&mut is_open[first]).then_some(first)), 0);
            while let Some(&point) = points.get(looked_at) {
                points.extend(
                    self.around(point).into_iter().flatten().filter(|next| std::mem::take(&mut is_open[*next])),
                );
                looked_at += 1;
            }
            overlaps.extend((!points.is_empty()).then_some(Overlap(points)));
        }
        overlaps
    }

    /// Those that are in dispute: each one's column and row, its old value and each side's.
    pub(super) fn disputed(&self, overlap: &Overlap) -> impl Iterator<Item = ([i32; 2], Point, [Point; 2])> {
        overlap.0.iter().filter(|point| self.distances[**point] == 0).map(|&point| {
            let (base, sides) = self.values(point);
            (self.place(point), base, sides)
        })
    }

    /// The least and the greatest column and row in dispute.
    pub(super) fn corners(&self, overlap: &Overlap) -> [[i32; 2]; 2] {
        self.disputed(overlap).fold([[i32::MAX; 2], [i32::MIN; 2]], |[low, high], ([x, z], ..)| {
            [[low[0].min(x), low[1].min(z)], [high[0].max(x), high[1].max(z)]]
        })
    }

    pub(super) fn settle(&mut self, overlap: &Overlap, winner: Side) {
        for &point in &overlap.0 {
            let (base, sides) = self.values(point);
            let share = f32::from(self.distances[point]) / f32::from(MARGIN + 1);
            self.merged[point] = match sides[winner] == base {
                true => between(self.sheet, [base, sides[winner.other()]], share * share * (3.0 - 2.0 * share)),
                false => sides[winner],
            };
        }
    }

    fn values(&self, point: usize) -> (Point, [Point; 2]) {
        let (tile, at) = (&self.tiles[point / TILE_POINTS], point % TILE_POINTS);
        (tile.base[at], tile.sides.map(|points| points[at]))
    }

    fn place(&self, point: usize) -> [i32; 2] {
        let ([x, z], at) = (self.tiles[point / TILE_POINTS].place, point % TILE_POINTS);
        [x * SIDE as i32 + (at % SIDE) as i32, z * SIDE as i32 + (at / SIDE) as i32]
    }

    fn around(&self, point: usize) -> [Option<usize>; 8] {
        let ([x, z], own) = (self.place(point), point / TILE_POINTS);
        [[-1, -1], [0, -1], [1, -1], [-1, 0], [1, 0], [-1, 1], [0, 1], [1, 1]].map(|[right, down]| {
            let next = [x + right, z + down];
            let place = next.map(|at| at.div_euclid(SIDE as i32));
            let tile = if place == self.tiles[own].place { own } else { *self.by_place.get(&place)? };
            let [column, row] = next.map(|at| at.rem_euclid(SIDE as i32) as usize);
            Some(tile * TILE_POINTS + row * SIDE + column)
        })
    }
}

fn between(sheet: Sheet, [from, to]: [Point; 2], share: f32) -> Point {
    let mix = |from: f32, to: f32| from + (to - from) * share;
    match sheet {
        // Rounding down keeps the sum of the layers within the whole.
        Sheet::Paint => [0, 1, 2, 3].map(|layer| mix(from[layer].into(), to[layer].into()) as u8),
        _ => (mix(f32::from_le_bytes(from), f32::from_le_bytes(to)) + 0.0).to_le_bytes(),
    }
}
