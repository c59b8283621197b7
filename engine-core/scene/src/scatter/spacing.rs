use glam::Vec3;
use rustc_hash::FxHashMap;

/// The places that are taken, in cells as wide as the distance to keep.
pub(super) struct Spacing {
    distance: f32,
    cells: FxHashMap<[i64; 3], Vec<Vec3>>,
}

impl Spacing {
    pub(super) fn new(distance: f32) -> Self {
        Self { distance: distance.max(0.001), cells: FxHashMap::default() }
    }

    pub(super) fn take(&mut self, point: Vec3) {
        self.cells.entry(self.cell(point)).or_default().push(point);
    }

    pub(super) fn is_free(&self, point: Vec3) -> bool {
        let middle = self.cell(point);
        let around = (0..27).map(|index| [index % 3, index / 3 % 3, index / 9]);
        let around = around.map(|step| [0, 1, 2].map(|axis| middle[axis].wrapping_add(step[axis] - 1)));
        around.filter_map(|cell| self.cells.get(&cell)).flatten().all(|taken| taken.distance(point) >= self.distance)
    }

    fn cell(&self, point: Vec3) -> [i64; 3] {
        (point / self.distance).floor().to_array().map(|index| index as i64)
    }
}
