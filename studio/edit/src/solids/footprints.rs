//! Boxes by where they lie on the ground plan. There is a grid for each power of two, and a box is filed once: under
//! its least corner, in the finest grid whose cells are as large as it is. So it reaches only into the next cells.

use std::collections::BTreeSet;

use glam::Vec3;
use loam_scene::Bounds;
use loam_scene::draw::DrawId;
use rustc_hash::FxHashMap;

#[derive(Default)]
pub(super) struct Footprints {
    filed: BTreeSet<(Cell, DrawId)>,
    cells: FxHashMap<DrawId, Cell>,
}

/// The grid's power of two, then the cell's X and Z.
type Cell = (i32, i64, i64);

const FINEST_GRID: i32 = -4;

impl Footprints {
    pub(super) fn set(&mut self, id: DrawId, bounds: Option<Bounds>) {
        if let Some(old) = self.cells.remove(&id) {
            self.filed.remove(&(old, id));
        }
        if let Some(Bounds { min, max }) = bounds {
            let side = (max.as_dvec3() - min.as_dvec3()).with_y(0.0).max_element();
            let cell = cell((side.log2().ceil() as i32).clamp(FINEST_GRID, f32::MAX_EXP + 1), min);
            self.cells.insert(id, cell);
            self.filed.insert((cell, id));
        }
    }

    /// It leaps over empty grids and columns, so a vast region costs only what is in it.
    pub(super) fn near(&self, region: Bounds) -> Vec<DrawId> {
        let from = |cell: Cell| self.filed.range((cell, DrawId(0))..);
        let (mut found, mut next) = (Vec::new(), (FINEST_GRID, i64::MIN, 0));
        while let Some(&((grid, x, _), _)) = from(next).next() {
            let [(_, least_x, least_z), (_, most_x, most_z)] = [region.min, region.max].map(|at| cell(grid, at));
            next = if x < least_x - 1 {
                (grid, least_x - 1, least_z - 1)
            } else if x > most_x {
                (grid + 1, i64::MIN, 0)
            } else {
                let column = from((grid, x, least_z - 1)).take_while(|(cell, _)| *cell <= (grid, x, most_z));
                found.extend(column.map(|(_, id)| *id));
                (grid, x + 1, least_z - 1)
            };
        }
        found
    }
}

fn cell(grid: i32, point: Vec3) -> Cell {
    // By way of `i32`, so that the numbers of its neighbours cannot overflow.
    let number = |metres: f32| i64::from((f64::from(metres) / f64::from(grid).exp2()).floor() as i32);
    (grid, number(point.x), number(point.z))
}
