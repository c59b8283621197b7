//! Rapier's shapes, shared between the colliders that have the same form, and the meshes they are made from.

use std::sync::Arc;

use glam::{Affine3A, Vec3};
use loam_scene::draw::{MeshId, Resource, ResourceId};
use loam_scene::{AssetSource, Bounds, Key, MeshData};
use rapier3d::prelude::{Pose, SharedShape, TriMeshFlags};
use rustc_hash::FxHashMap;

use crate::frame::is_in_reach;

/// Half the thickness of the thinnest shape.
pub(crate) const THINNEST: f32 = 0.001;

/// One shape of a collider, placed relative to the rigid pose of its entity.
pub(crate) struct Piece {
    pub pose: Pose,
    pub form: Form,
}

/// A shape, described cheaply.
#[derive(Clone)]
pub(crate) enum Form {
    Box {
        half: Vec3,
    },
    Ball {
        radius: f32,
    },
    /// `half` is that of the straight part.
    Capsule {
        half: f32,
        radius: f32,
    },
    Cylinder {
        half: f32,
        radius: f32,
    },
    Cone {
        half: f32,
        radius: f32,
    },
    Hull(Vec<Part>),
    Triangles(Part),
}

/// A mesh, placed.
#[derive(Clone)]
pub(crate) struct Part {
    pub id: MeshId,
    pub mesh: Arc<MeshData>,
    /// Of the mesh itself.
    pub bounds: Bounds,
    pub matrix: Affine3A,
}

#[derive(Default)]
pub(crate) struct Shapes {
    /// `None` for a mesh that is missing, empty or damaged.
    meshes: FxHashMap<MeshId, Option<Part>>,
    built: FxHashMap<FormKey, Option<SharedShape>>,
    sweep_at: usize,
}

#[derive(PartialEq, Eq, Hash)]
pub(crate) struct FormKey {
    kind: std::mem::Discriminant<Form>,
    sizes: [u32; 3],
    parts: Vec<(MeshId, [u32; 12])>,
}

impl Shapes {
    pub(crate) fn part(&mut self, id: MeshId, matrix: Affine3A, assets: &dyn AssetSource) -> Option<Part> {
        let part = self.meshes.entry(id).or_insert_with(|| load(id, assets)).clone()?;
        Some(Part { matrix, ..part })
    }

    pub(crate) fn shape(&mut self, form: &Form) -> Option<SharedShape> {
        // A collider that grows steadily leaves a shape behind at every step.
        if self.built.len() > self.sweep_at {
            self.built.retain(|_, shape| shape.as_ref().is_some_and(|shape| Arc::strong_count(&shape.0) > 1));
            self.sweep_at = self.built.len() * 2 + 16;
        }
        self.built.entry(form.key()).or_insert_with(|| form.build()).clone()
    }

    /// Tells whether the mesh was in use.
    pub(crate) fn forget_mesh(&mut self, mesh: Key) -> bool {
        let id = MeshId::Asset(mesh);
        let was_used = self.meshes.remove(&id).is_some();
        if was_used {
            self.built.retain(|key, _| key.parts.iter().all(|(part, _)| *part != id));
        }
        was_used
    }
}

impl Part {
    pub(crate) fn points(&self) -> impl Iterator<Item = Vec3> {
        self.mesh.vertices.iter().map(|vertex| self.matrix.transform_point3(vertex.position.into()))
    }

    pub(crate) fn triangles(&self) -> &[[u32; 3]] {
        self.mesh.indices.as_chunks().0
    }

    pub(crate) fn placed_bounds(&self) -> Bounds {
        self.bounds.transformed(&self.matrix)
    }
}

impl Form {
    pub(crate) fn build(&self) -> Option<SharedShape> {
        let thick = |length: f32| length.max(THINNEST);
        match *self {
            Self::Box { half } => Some(SharedShape::cuboid(thick(half.x), thick(half.y), thick(half.z))),
            Self::Ball { radius } => Some(SharedShape::ball(thick(radius))),
            Self::Capsule { half, radius } => Some(SharedShape::capsule_y(thick(half), thick(radius))),
            Self::Cylinder { half, radius } => Some(SharedShape::cylinder(thick(half), thick(radius))),
            Self::Cone { half, radius } => Some(SharedShape::cone(thick(half), thick(radius))),
            Self::Hull(ref parts) => hull(&parts.iter().flat_map(Part::points).collect::<Vec<_>>()),
            Self::Triangles(ref part) => {
                let flags = TriMeshFlags::FIX_INTERNAL_EDGES_TWO_SIDED | TriMeshFlags::DELETE_DEGENERATE_TRIANGLES;
                let points: Vec<_> = part.points().collect();
                let has_area = |corners: &[u32; 3]| {
                    let [a, b, c] = corners.map(|index| points[index as usize]);
                    (b - a).cross(c - a).length_squared() > 1e-20
                };
                let triangles = part.triangles().iter().copied().filter(has_area).collect();
                SharedShape::trimesh_with_flags(points, triangles, flags).ok()
            }
        }
    }

    pub(crate) fn key(&self) -> FormKey {
        let (sizes, parts): (_, &[Part]) = match self {
            Self::Box { half } => (half.to_array(), &[]),
            Self::Ball { radius } => ([*radius; 3], &[]),
            Self::Capsule { half, radius } | Self::Cylinder { half, radius } | Self::Cone { half, radius } => {
                ([*half, *radius, 0.0], &[])
            }
            Self::Hull(parts) => ([0.0; 3], parts),
            Self::Triangles(part) => ([0.0; 3], std::slice::from_ref(part)),
        };
        FormKey {
            kind: std::mem::discriminant(self),
            sizes: sizes.map(f32::to_bits),
            parts: parts.iter().map(|part| (part.id, part.matrix.to_cols_array().map(f32::to_bits))).collect(),
        }
    }
}

fn load(id: MeshId, assets: &dyn AssetSource) -> Option<Part> {
    let mesh = match id {
        MeshId::Shape(shape) => Arc::new(shape.mesh()),
        MeshId::Asset(key) => match assets.load_resource(ResourceId::Mesh(key)) {
            Ok(Resource::Mesh(_, mesh, _)) if mesh.is_deformable() && mesh.is_consistent() => {
                Arc::new(mesh.at_rest().into_owned())
            }
            Ok(Resource::Mesh(_, mesh, _)) => mesh,
            _ => return None,
        },
    };
    let is_sound = mesh.is_consistent() && mesh.vertices.iter().all(|vertex| is_in_reach(vertex.position.into()));
    let bounds = mesh.bounds().filter(|_| is_sound)?;
    Some(Part { id, mesh, bounds, matrix: Affine3A::IDENTITY })
}

/// Points that enclose no volume are thickened until they do.
fn hull(points: &[Vec3]) -> Option<SharedShape> {
    let bounds = points.iter().copied().map(Bounds::point).reduce(Bounds::union)?;
    let thickness = (bounds.size().max_element() * 1e-4).max(THINNEST);
    let solid = |points: &[Vec3]| {
        let least_volume = bounds.size().max(Vec3::splat(thickness)).element_product() * 1e-6;
        SharedShape::convex_hull(points).filter(|hull| hull.mass_properties(1.0).mass() > least_volume)
    };
    let thickened = || {
        let corners = [Vec3::X, Vec3::Y, Vec3::Z, Vec3::NEG_ONE].map(|corner| corner * thickness);
        solid(&points.iter().flat_map(|point| corners.map(|corner| point + corner)).collect::<Vec<_>>())
    };
    let plain = if bounds.size().min_element() > thickness { solid(points) } else { None };
    plain.or_else(thickened).or_else(|| {
        let corner = |index: u32| glam::BVec3::new(index & 1 > 0, index & 2 > 0, index & 4 > 0);
        solid(&(0..8).map(|index| Vec3::select(corner(index), bounds.max + thickness, bounds.min)).collect::<Vec<_>>())
    })
}

/// Where a capsule of this height sits on a body whose feet are at its origin, so as to be upright in the world.
pub(crate) fn upright_on(body: &Pose, height: f32) -> Pose {
    let up = (body.rotation.inverse() * Vec3::Y).normalize_or(Vec3::Y);
    Pose::from_parts(up * height / 2.0, glam::Quat::from_rotation_arc(Vec3::Y, up))
}
