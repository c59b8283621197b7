//! A world's geometry for edit scripts, which have no draw scene to ask. It comes from a preview, so it includes what
//! scripts make. Meshes are read when first needed, and taken at rest.

mod ground;

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::rc::Rc;
use std::sync::Arc;

use glam::{Affine3A, Vec3, Vec3Swizzles};
use loam_runtime::Preview;
use loam_scene::arrange::Geometry;
use loam_scene::draw::{DrawChange, DrawId, MeshId, Resource, ResourceId};
use loam_scene::terrain::Terrain;
use loam_scene::{Bounds, Key, MeshData};

use crate::{Assets, Result};

pub(crate) struct Solids {
    assets: Arc<Assets>,
    preview: Preview,
    /// Those of the entities that are to be moved, and the others.
    moved: BTreeMap<DrawId, (MeshId, Affine3A)>,
    others: BTreeMap<DrawId, (MeshId, Affine3A)>,
    meshes: RefCell<BTreeMap<MeshId, Option<Rc<Solid>>>>,
}

struct Solid {
    surface: Surface,
    bounds: Bounds,
}

enum Surface {
    Mesh(Box<MeshData>),
    Terrain(Arc<Terrain>),
}

impl Solids {
    pub(crate) fn of(assets: &Arc<Assets>, world: Key, moved: &[Key]) -> Result<Self> {
        let (mut preview, mut others, mut meshes) = (Preview::new(assets.clone()), BTreeMap::new(), BTreeMap::new());
        preview.load(world, &*assets.world(world)?, &mut |change| match change {
            DrawChange::Instance(id, instance) => drop(others.insert(id, (instance.mesh, instance.matrix))),
            DrawChange::Provide(Resource::Mesh(key, mesh, _)) => {
                drop(meshes.insert(MeshId::Asset(key), Solid::of(&mesh)))
            }
            DrawChange::Provide(Resource::Terrain(key, terrain)) => {
                let solid =
                    Solid { bounds: terrain.bounds([0, 0], terrain.cells()), surface: Surface::Terrain(terrain) };
                meshes.insert(MeshId::Asset(key), Some(Rc::new(solid)));
            }
            _ => {}
        });
        let moved = preview.draw_ids(moved).iter().filter_map(|id| others.remove_entry(id)).collect();
        Ok(Self { assets: assets.clone(), preview, moved, others, meshes: RefCell::new(meshes) })
    }

    fn solid(&self, id: MeshId) -> Option<Rc<Solid>> {
        let read = || match id {
            MeshId::Shape(shape) => Solid::of(&shape.mesh()),
            MeshId::Asset(key) => match self.assets.resource(ResourceId::Mesh(key)) {
                Ok(Resource::Mesh(_, mesh, _)) => Solid::of(&mesh),
                _ => None,
            },
        };
        self.meshes.borrow_mut().entry(id).or_insert_with(read).clone()
    }
}

impl Geometry for Solids {
    fn bounds(&self, entity: Key) -> Option<Bounds> {
        let instances = self.preview.draw_ids(&[entity]).into_iter().filter_map(|id| self.moved.get(&id));
        instances.filter_map(|(mesh, matrix)| Some(self.solid(*mesh)?.bounds.transformed(matrix))).reduce(Bounds::union)
    }

    fn floor_under(&self, point: Vec3) -> Option<f32> {
        let floor = |(mesh, matrix): &(MeshId, Affine3A)| self.solid(*mesh)?.floor_under(point, matrix);
        self.others.values().filter_map(floor).reduce(f32::max)
    }
}

impl Solid {
    fn of(mesh: &MeshData) -> Option<Rc<Self>> {
        let mesh = mesh.is_consistent().then(|| mesh.at_rest().into_owned())?;
        Some(Rc::new(Self { bounds: mesh.bounds()?, surface: Surface::Mesh(Box::new(mesh)) }))
    }

    /// The highest triangle below the point that faces up.
    fn floor_under(&self, point: Vec3, matrix: &Affine3A) -> Option<f32> {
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
