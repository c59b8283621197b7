//! The triangles of a terrain. A cell has two, which meet on the diagonal from +X to +Z, as a rapier heightfield's do.

use glam::Vec3;

use super::{Point, Terrain};
use crate::{MeshData, Vertex};

impl Terrain {
    /// The point of the ground above or below a place, and the smooth normal there. `None` beyond its edges.
    pub fn ground(&self, place: Vec3) -> Option<(Vec3, Vec3)> {
        const SLACK: f32 = 1e-3;
        let at = self.grid_place(place);
        let is_over = (0..2).all(|axis| (-SLACK..=self.cells[axis] as f32 + SLACK).contains(&at[axis]));
        let [x, z] = is_over.then(|| self.cell_at(at))?;
        let (u, v) = (at[0] - x as f32, at[1] - z as f32);
        let corners = if u + v <= 1.0 {
            [([x, z], 1.0 - u - v), ([x + 1, z], u), ([x, z + 1], v)]
        } else {
            [([x + 1, z + 1], u + v - 1.0), ([x + 1, z], 1.0 - v), ([x, z + 1], 1.0 - u)]
        };
        let height = corners.iter().map(|(point, share)| self.height(*point) * share).sum();
        let normal: Vec3 = corners.iter().map(|(point, share)| self.normal(*point) * *share).sum();
        Some((place.with_y(height), normal.normalize_or(Vec3::Y)))
    }

    /// The triangles that a ray could meet, nearest cell first.
    pub fn along(&self, origin: Vec3, direction: Vec3) -> impl Iterator<Item = [Vec3; 3]> {
        let (bounds, margin) = (self.bounds([0, 0], self.cells), Vec3::new(1e-4, 0.01, 1e-4));
        let [a, b] = [bounds.min - margin, bounds.max + margin].map(|corner| (corner - origin) / direction);
        let (entry, exit) = (a.min(b).max_element().max(0.0), a.max(b).min_element());
        let (start, steps) = (self.grid_place(origin), [direction.x, direction.z].map(|part| part / self.cell_size));
        let first = (entry <= exit).then(|| self.cell_at(self.grid_place(origin + direction * entry)));
        let next = move |cell: &Point| {
            let leaving = [0, 1].map(|axis| match steps[axis] {
                0.0 => f32::INFINITY,
                step => (cell[axis] as f32 + f32::from(step > 0.0) - start[axis]) / step,
            });
            let (axis, mut cell) = (usize::from(leaving[1] < leaving[0]), *cell);
            cell[axis] = cell[axis].checked_add_signed(if steps[axis] > 0.0 { 1 } else { -1 })?;
            (leaving[axis] < exit && cell[axis] < self.cells[axis]).then_some(cell)
        };
        std::iter::successors(first, next).flat_map(|[x, z]| {
            let [a, b, c, d] = [[x, z], [x, z + 1], [x + 1, z], [x + 1, z + 1]].map(|point| self.position(point));
            [[a, b, c], [b, d, c]]
        })
    }

    /// The ground between two corners, with a vertex at every `stride`th point and along the far edges, row by row.
    /// Texture coordinates are metres, and colours the layers' shares.
    pub fn mesh(&self, first: Point, last: Point, stride: usize) -> MeshData {
        let [columns, rows] =
            [0, 1].map(|axis| Vec::from_iter((first[axis]..last[axis]).step_by(stride).chain([last[axis]])));
        let vertex = |point| {
            let (position, normal) = (self.position(point), self.normal(point));
            let (uv, color) = ([position.x, position.z], self.shares(point, normal));
            Vertex { position: position.into(), normal: normal.into(), uv, color }
        };
        let vertices = Vec::from_iter(rows.iter().flat_map(|z| columns.iter().map(move |x| [*x, *z])).map(vertex));
        let across = columns.len() as u32;
        let mut indices = Vec::with_capacity(vertices.len() * 6);
        for at in (0..vertices.len() as u32 - across).filter(|at| at % across + 1 < across) {
            indices.extend([at, at + across, at + 1, at + across, at + across + 1, at + 1]);
        }
        let parts = Vec::from_iter(std::iter::once(0..indices.len() as u32));
        MeshData { vertices, indices, parts, ..MeshData::default() }
    }

    fn normal(&self, [x, z]: Point) -> Vec3 {
        let (low, high) = ([x, z].map(|at| at.saturating_sub(1)), self.within([x + 1, z + 1]));
        let slope = |from, to, axis: usize| {
            (self.height(from) - self.height(to)) / ((high[axis] - low[axis]) as f32 * self.cell_size)
        };
        Vec3::new(slope([low[0], z], [high[0], z], 0), 1.0, slope([x, low[1]], [x, high[1]], 1)).normalize()
    }

    fn cell_at(&self, place: [f32; 2]) -> Point {
        [0, 1].map(|axis| (place[axis] as usize).min(self.cells[axis] - 1))
    }
}
