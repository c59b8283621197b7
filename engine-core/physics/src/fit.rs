//! Fitting a `Collider` to meshes. The simulation and the editor's outlines both start here, so they cannot disagree.

use glam::{Affine3A, DAffine3, Mat3, Vec3};
use loam_scene::builtin::{CHARACTER, COLLIDER, MESH, RIGID_BODY};
use loam_scene::draw::{Instance, MeshId};
use loam_scene::{AssetSource, Bounds, Entity, Key, Shape, World};
use rapier3d::prelude::Pose;

use crate::frame::{Frame, is_in_reach};
use crate::settings::Fields;
use crate::shapes::{Form, Part, Piece, Shapes};

/// Half the thickness of the slab beneath a plane.
const PLANE_HALF_DEPTH: f32 = 0.02;

pub(crate) struct Fitter<'a> {
    pub world: &'a World,
    pub assets: &'a dyn AssetSource,
    pub shapes: &'a mut Shapes,
    /// Receives the entities that were searched for meshes, if the search went beneath the collider's own.
    pub searched: Vec<Key>,
}

impl Fitter<'_> {
    pub(crate) fn pieces(&mut self, key: Key, collider: Fields<'_>, stretch: Mat3, is_dynamic: bool) -> Vec<Piece> {
        let (shape, size) = (collider.text("shape"), collider.vector("size").max(Vec3::ZERO));
        let is_given = size.cmpgt(Vec3::ZERO);
        let is_simple = matches!(shape.as_str(), "Box" | "Sphere" | "Capsule");
        let mut parts = if is_simple && is_given.all() { None } else { self.parts(key) }
            .unwrap_or_else(|| Vec::from_iter(self.cube()));
        let Some(fitted) = parts.iter().map(Part::placed_bounds).reduce(Bounds::union) else { return Vec::new() };

        let size = Vec3::select(is_given, size, fitted.size());
        let center = Vec3::select(is_given, Vec3::ZERO, fitted.center()) + collider.vector("center");
        if is_simple {
            let half = size / 2.0 * Vec3::from_array([0, 1, 2].map(|axis| stretch.col(axis).length()));
            let radius = half.x.max(half.z);
            let form = match shape.as_str() {
                "Box" => Form::Box { half },
                "Sphere" => Form::Ball { radius: half.max_element() },
                _ => Form::Capsule { half: (half.y - radius).max(0.0), radius },
            };
            let piece = Piece { pose: Pose::from_translation(stretch * center), form };
            return Vec::from_iter((is_in_reach(half) && is_in_reach(stretch * center)).then_some(piece));
        }

        let resize = Vec3::select(fitted.size().cmpgt(Vec3::splat(1e-9)), size / fitted.size(), Vec3::ONE);
        let offset = center - resize * fitted.center();
        let adjustment =
            Affine3A::from_mat3(stretch) * Affine3A::from_mat3_translation(Mat3::from_diagonal(resize), offset);
        parts.retain_mut(|part| {
            part.matrix = adjustment * part.matrix;
            let bounds = part.placed_bounds();
            is_in_reach(bounds.min) && is_in_reach(bounds.max)
        });
        if shape == "Convex" {
            return vec![Piece { pose: Pose::IDENTITY, form: Form::Hull(parts) }];
        }
        // Triangles are hollow, which suits neither a tumbling body nor a trigger.
        let is_solid = is_dynamic || collider.flag("trigger");
        let piece = |part: Part| {
            let frame = Frame::of(part.matrix.as_daffine3(), Vec3::ONE)?;
            let part = Part { matrix: Affine3A::from_mat3(frame.stretch), ..part };
            let hull = |part| Piece { pose: Pose::IDENTITY, form: Form::Hull(vec![part]) };
            let piece = match part.id {
                MeshId::Shape(built_in) if shape == "Auto" => {
                    exact(built_in, frame.stretch).unwrap_or_else(|| hull(part))
                }
                MeshId::Asset(_) if shape == "Auto" && is_solid => hull(part),
                _ => Piece { pose: Pose::IDENTITY, form: Form::Triangles(part) },
            };
            Some(Piece { pose: frame.pose * piece.pose, ..piece })
        };
        parts.into_iter().filter_map(piece).collect()
    }

    fn cube(&mut self) -> Option<Part> {
        self.shapes.part(MeshId::Shape(Shape::Cube), Affine3A::IDENTITY, self.assets)
    }

    /// The entity's meshes or else those beneath it, at rest and in its own space. `None` if there is no `Mesh` component at all.
    fn parts(&mut self, key: Key) -> Option<Vec<Part>> {
        let meshes_of = |entity: &Entity, matrix: DAffine3| {
            let instance = |mesh: Fields<'_>| Instance::from_values(mesh.values, matrix.as_affine3a(), None);
            Fields::all(entity, &MESH).map(instance).collect::<Vec<_>>()
        };
        let entity = self.world.entity(key)?;
        if let solids @ [_, ..] = &crate::brushes::parts(entity)[..] {
            return Some(solids.to_vec());
        }
        // Hiding a mesh, by disabling it, leaves an invisible wall of the same shape.
        let own = entity.components.iter().filter(|component| component.class == MESH.id);
        let mut meshes: Vec<_> =
            own.map(|mesh| Instance::from_values(&mesh.values, Affine3A::IDENTITY, None)).collect();
        let mut stack = Vec::from_iter(meshes.is_empty().then_some((key, DAffine3::IDENTITY)));
        while let Some((parent, matrix)) = stack.pop() {
            self.searched.push(parent);
            for &key in self.world.children(Some(parent)) {
                let Some(child) = self.world.entity(key) else { continue };
                let stands_alone =
                    [&COLLIDER, &RIGID_BODY, &CHARACTER].iter().any(|class| Fields::first(child, class).is_some());
                if child.is_active() && !stands_alone {
                    let matrix = matrix * child.local().precise_matrix();
                    meshes.extend(meshes_of(child, matrix));
                    stack.push((key, matrix));
                }
            }
        }
        let parts = meshes.iter().filter_map(|mesh| self.shapes.part(mesh.mesh, mesh.matrix, self.assets));
        (!meshes.is_empty()).then(|| parts.collect())
    }
}

/// The true shape of a built-in mesh, if rapier has one for it when stretched so.
fn exact(shape: Shape, stretch: Mat3) -> Option<Piece> {
    let scale = Vec3::new(stretch.x_axis.x, stretch.y_axis.y, stretch.z_axis.z);
    if stretch != Mat3::from_diagonal(scale) {
        return None;
    }
    let half = scale.abs() / 2.0;
    let is_like = |a: f32, b: f32| (a - b).abs() <= a.max(b) * 1e-3;
    let (is_round, is_even) = (is_like(half.x, half.z), is_like(half.x, half.y));
    let form = match shape {
        Shape::Cube => Form::Box { half },
        Shape::Plane => {
            let pose = Pose::from_translation(Vec3::NEG_Y * PLANE_HALF_DEPTH);
            return Some(Piece { pose, form: Form::Box { half: half.with_y(PLANE_HALF_DEPTH) } });
        }
        Shape::Sphere if is_round && is_even => Form::Ball { radius: half.x },
        Shape::Capsule if is_round && is_even => Form::Capsule { half: half.y / 2.0, radius: half.x / 2.0 },
        Shape::Cylinder if is_round => Form::Cylinder { half: half.y, radius: half.x },
        Shape::Cone if is_round => Form::Cone { half: half.y, radius: half.x },
        _ => return None,
    };
    Some(Piece { pose: Pose::IDENTITY, form })
}
