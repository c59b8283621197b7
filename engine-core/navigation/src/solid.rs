//! What one solid gives to one tile: its triangles there, and their fingerprint.

use glam::{Affine3A, Vec2, Vec3, Vec3Swizzles, Vec4};
use loam_physics::Solid;
use loam_scene::terrain::Terrain;
use loam_scene::{Bounds, ContentHash};

/// A solid, with what is asked about it again and again.
pub(crate) struct Placed {
    pub solid: Solid,
    pub bounds: Bounds,
    hash: ContentHash,
}

impl Placed {
    pub(crate) fn new(solid: Solid) -> Self {
        let (bounds, matrix, shape) = match &solid {
            Solid::Patch(patch, matrix) => (patch.bounds, matrix, &patch.hash.0[..]),
            Solid::Terrain(terrain, matrix) => (terrain.bounds([0, 0], terrain.cells()), matrix, &[][..]),
        };
        let bytes = matrix.to_cols_array().into_iter().flat_map(millimetres).chain(shape.iter().copied());
        Self { bounds: bounds.transformed(matrix), hash: ContentHash::of(&Vec::from_iter(bytes)), solid }
    }

    /// Sculpting a terrain changes it only in the windows around the stroke.
    pub(crate) fn hash_within(&self, window: [Vec2; 2], cell: f32) -> ContentHash {
        let Solid::Terrain(terrain, matrix) = &self.solid else { return self.hash };
        let [columns, rows] = self.grid(terrain, matrix, window, cell);
        let mut bytes = self.hash.0.to_vec();
        bytes.extend(columns.iter().flat_map(|x| millimetres(terrain.place([*x, 0])[0])));
        for &z in &rows {
            bytes.extend(millimetres(terrain.place([0, z])[1]));
            bytes.extend(columns.iter().flat_map(|x| millimetres(terrain.height([*x, z]))));
        }
        ContentHash::of(&bytes)
    }

    /// At least those that reach into the window, in the world's space.
    pub(crate) fn triangles_within(&self, window: [Vec2; 2], cell: f32, mut take: impl FnMut([Vec3; 3])) {
        match &self.solid {
            Solid::Patch(patch, matrix) => {
                patch.triangles.iter().for_each(|corners| take(corners.map(|corner| matrix.transform_point3(corner))));
            }
            Solid::Terrain(terrain, matrix) => {
                let [columns, rows] = self.grid(terrain, matrix, window, cell);
                for (x, z) in rows.windows(2).flat_map(|z| columns.windows(2).map(move |x| (x, z))) {
                    let [a, b, c, d] = [[x[0], z[0]], [x[0], z[1]], [x[1], z[0]], [x[1], z[1]]]
                        .map(|point| matrix.transform_point3(terrain.position(point)));
                    take([a, b, c]);
                    take([b, d, c]);
                }
            }
        }
    }

    pub(crate) fn is_convex(&self) -> bool {
        matches!(&self.solid, Solid::Patch(patch, _) if patch.is_convex)
    }

    /// The faces of a convex solid, as planes that give the distance outside them.
    pub(crate) fn planes(&self) -> Vec<Vec4> {
        let Solid::Patch(patch, matrix) = &self.solid else { return Vec::new() };
        let plane = |corners: &[Vec3; 3]| {
            let [a, b, c] = corners.map(|corner| matrix.transform_point3(corner));
            (b - a).cross(c - a).try_normalize().map(|normal| normal.extend(-normal.dot(a)))
        };
        patch.triangles.iter().filter_map(plane).collect()
    }

    /// Whether its top is level, and covers all of the window.
    pub(crate) fn is_floor_of(&self, [low, high]: [Vec2; 2]) -> bool {
        if !self.is_convex() {
            return false;
        }
        let (planes, top) = (self.planes(), self.bounds.max.y);
        let corners = [low, high, low.with_x(high.x), low.with_y(high.y)].map(|it| Vec4::new(it.x, top, it.y, 1.0));
        !planes.is_empty() && corners.iter().all(|corner| planes.iter().all(|plane| plane.dot(*corner) < 1e-3))
    }

    /// The columns and rows of a terrain under a window, thinned out where they are much finer than a cell.
    fn grid(&self, terrain: &Terrain, matrix: &Affine3A, [low, high]: [Vec2; 2], cell: f32) -> [Vec<usize>; 2] {
        let [min, max] = [(low, self.bounds.min.y), (high, self.bounds.max.y)].map(|(it, y)| Vec3::new(it.x, y, it.y));
        let inverse = matrix.inverse();
        if !inverse.is_finite() {
            return Default::default();
        }
        let local = Bounds { min, max }.transformed(&inverse);
        let [first, last] =
            [local.min, local.max].map(|it| (it.xz() - Vec2::from(terrain.place([0, 0]))) / terrain.cell_size());
        let scales = [matrix.x_axis.length(), matrix.z_axis.length()];
        [0, 1].map(|axis| {
            let end = terrain.cells()[axis];
            let stride = ((cell / (terrain.cell_size() * scales[axis])) as usize).clamp(1, end);
            let [first, last] = [first[axis].floor(), last[axis].ceil()].map(|at| (at as usize).min(end));
            (first / stride..=last.div_ceil(stride)).map(|at| (at * stride).min(end)).collect()
        })
    }
}

/// Rounded, so that systems which differ in the last bit agree.
pub(crate) fn millimetres(metres: f32) -> [u8; 4] {
    ((metres * 1e3).round() as i32).to_le_bytes()
}
