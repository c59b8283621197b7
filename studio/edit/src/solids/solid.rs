//! A mesh at rest, or a terrain, to measure and to stand things on.

use std::rc::Rc;
use std::sync::Arc;

use glam::{Affine3A, Vec3, Vec3Swizzles};
use loam_scene::terrain::Terrain;
use loam_scene::{Bounds, MeshData};

pub(super) struct Solid {
    pub(super) surface: Surface,
    pub(super) bounds: Bounds,
}

pub(super) enum Surface {
    Mesh(Box<MeshData>),
    Terrain(Arc<Terrain>),
}

impl Solid {
    pub(super) fn of(mesh: &MeshData) -> Option<Rc<Self>> {
        let mesh = mesh.is_consistent().then(|| mesh.at_rest().into_owned())?;
        Some(Rc::new(Self { bounds: mesh.bounds()?, surface: Surface::Mesh(Box::new(mesh)) }))
    }

    pub(super) fn of_terrain(terrain: Arc<Terrain>) -> Rc<Self> {
        Rc::new(Self { bounds: terrain.bounds([0, 0], terrain.cells()), surface: Surface::Terrain(terrain) })
    }

    /// The highest triangle below the point that faces up.
    pub(super) fn floor_under(&self, point: Vec3, matrix: &Affine3A) -> Option<f32> {
        let Bounds { min, max } = self.bounds.transformed(matrix);
        if point.y < min.y || point.xz().clamp(min.xz(), max.xz()) != point.xz() {
            return None;
        }
        let winding = matrix.matrix3.determinant().signum();
        let height = |triangle: [Vec3; 3]| {
            let [a, b, c] = triangle.map(|corner| matrix.transform_point3(corner));
            let area = |from: Vec3, to: Vec3| (from - point).zx().perp_dot((to - point).zx()) * winding;
            let weights = Vec3::new(area(b, c), area(c, a), area(a, b));
            let whole = weights.element_sum();
            let height = a.y + (weights.y * (b.y - a.y) + weights.z * (c.y - a.y)) / whole;
            (whole > 0.0 && weights.min_element() >= -1e-5 * whole && height <= point.y).then_some(height)
        };
        match &self.surface {
            Surface::Mesh(mesh) => {
                let corners = |triangle: &[u32; 3]| triangle.map(|index| mesh.vertices[index as usize].position.into());
                mesh.indices.as_chunks().0.iter().map(corners).filter_map(height).reduce(f32::max)
            }
            Surface::Terrain(terrain) => {
                let inverse = matrix.inverse();
                let near = terrain.along(inverse.transform_point3(point), inverse.transform_vector3(Vec3::NEG_Y));
                near.filter_map(height).reduce(f32::max)
            }
        }
    }
}
