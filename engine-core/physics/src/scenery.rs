//! What stands still in a world, as triangles, for navigation. The shapes are those that the simulation would make.

use std::sync::Arc;

use glam::{Affine3A, Vec3};
use loam_scene::builtin::{COLLIDER, NAV_AGENT, TERRAIN};
use loam_scene::terrain::Terrain;
use loam_scene::{AssetSource, Bounds, ContentHash, Entity, Key, Name, World};
use rapier3d::prelude::TypedShape;
use rustc_hash::FxHashMap;

use crate::bodies::{Kind, kind_of};
use crate::fit::Fitter;
use crate::frame::Frame;
use crate::settings::{Fields, is_physical};
use crate::shapes::{Form, FormKey, Part, Piece, Shapes};

/// Reads the solids of entities, sharing the triangles of equal shapes.
#[derive(Default)]
pub struct Scenery {
    shapes: Shapes,
    patches: FxHashMap<FormKey, Vec<Arc<Patch>>>,
    searched: Vec<Key>,
}

/// A shape, with the matrix that takes it to the world.
#[derive(Clone, PartialEq)]
pub enum Solid {
    Patch(Arc<Patch>, Affine3A),
    Terrain(Box<Terrain>, Affine3A),
}

/// A whole convex shape, whose triangles face outwards, or some neighbouring triangles of a two-sided mesh.
pub struct Patch {
    pub triangles: Vec<[Vec3; 3]>,
    pub is_convex: bool,
    pub bounds: Bounds,
    pub hash: ContentHash,
}

const CIRCLE_SEGMENTS: u32 = 16;
const MOST_PATCH_TRIANGLES: usize = 512;
const MOST_SHARED_FORMS: usize = 4096;

impl Scenery {
    /// None for an entity that is inactive, or that is or belongs to a dynamic body, a character or an agent.
    pub fn solids(&mut self, world: &World, key: Key, assets: &dyn AssetSource, ignored_layers: &[Name]) -> Vec<Solid> {
        self.searched.clear();
        let Some(entity) = world.entity(key).filter(|entity| is_physical(entity)) else { return Vec::new() };
        if !world.lineage(key).all(|key| world.entity(key).is_some_and(|entity| stays(entity))) {
            return Vec::new();
        }
        let Some(frame) = Frame::of(world.world_matrix(Some(key)), world.local(key, entity).scale) else {
            return Vec::new();
        };
        let (mut solids, mut pieces) = (Vec::new(), Vec::new());
        if !ignored_layers.iter().any(|layer| layer == "Default") {
            let terrain = |fields: Fields<'_>| Box::new(Terrain::from_values(fields.values));
            let matrix = frame.matrix().as_affine3a();
            solids.extend(Fields::all(entity, &TERRAIN).map(|fields| Solid::Terrain(terrain(fields), matrix)));
            pieces = crate::brushes::pieces(entity, frame.stretch);
        }
        let mut fitter = Fitter { world, assets, shapes: &mut self.shapes, searched: Vec::new() };
        for collider in Fields::all(entity, &COLLIDER) {
            if !collider.flag("trigger") && !ignored_layers.contains(&collider.text("layer")) {
                pieces.extend(fitter.pieces(key, collider, frame.stretch, false));
            }
        }
        self.searched = fitter.searched;
        for Piece { pose, form } in pieces {
            let pose = frame.pose * pose;
            let (form, stretch) = unstretched(form);
            let matrix = Affine3A::from_rotation_translation(pose.rotation, pose.translation) * stretch;
            if self.patches.len() > MOST_SHARED_FORMS {
                self.patches.clear();
            }
            let patches = self.patches.entry(form.key()).or_insert_with(|| patches_of(&form));
            solids.extend(patches.iter().map(|patch| Solid::Patch(patch.clone(), matrix)));
        }
        solids
    }

    /// The entities whose meshes or children the last solids were fitted to.
    pub fn searched(&self) -> &[Key] {
        &self.searched
    }
}

impl PartialEq for Patch {
    fn eq(&self, other: &Self) -> bool {
        self.hash == other.hash
    }
}

impl Patch {
    fn new(triangles: Vec<[Vec3; 3]>, is_convex: bool) -> Option<Arc<Self>> {
        let bounds = bounds_of(&triangles)?;
        // To a tenth of a millimetre, since systems differ in the last bit of a sine.
        let parts = triangles.as_flattened().iter().flat_map(Vec3::to_array).map(|part| (part * 1e4).round() as i64);
        let hash = ContentHash::of(&Vec::from_iter(parts.flat_map(i64::to_le_bytes).chain([is_convex.into()])));
        Some(Arc::new(Self { triangles, is_convex, bounds, hash }))
    }
}

fn stays(entity: &Entity) -> bool {
    entity.is_active()
        && !matches!(kind_of(entity), Some((Kind::Dynamic | Kind::Character, _)))
        && entity.component_of(&NAV_AGENT.id).is_none()
}

/// Takes the size out of the commonest forms, so that all sizes share their triangles.
fn unstretched(form: Form) -> (Form, Affine3A) {
    match form {
        Form::Box { half } => (Form::Box { half: Vec3::ONE }, Affine3A::from_scale(half.max(Vec3::splat(1e-3)))),
        Form::Triangles(part) => {
            let matrix = part.matrix;
            (Form::Triangles(Part { matrix: Affine3A::IDENTITY, ..part }), matrix)
        }
        form => (form, Affine3A::IDENTITY),
    }
}

fn patches_of(form: &Form) -> Vec<Arc<Patch>> {
    let triangles = |points: &[Vec3], indices: &[[u32; 3]]| {
        Vec::from_iter(indices.iter().map(|corners| corners.map(|index| points[index as usize])))
    };
    if let Form::Triangles(part) = form {
        let mut patches = Vec::new();
        split(&mut triangles(&Vec::from_iter(part.points()), part.triangles()), &mut patches);
        return patches;
    }
    let Some(shape) = form.build() else { return Vec::new() };
    let (points, indices) = match shape.as_typed_shape() {
        TypedShape::Cuboid(shape) => shape.to_trimesh(),
        TypedShape::Ball(shape) => shape.to_trimesh(CIRCLE_SEGMENTS, CIRCLE_SEGMENTS / 2),
        TypedShape::Capsule(shape) => shape.to_trimesh(CIRCLE_SEGMENTS, CIRCLE_SEGMENTS / 2),
        TypedShape::Cylinder(shape) => shape.to_trimesh(CIRCLE_SEGMENTS),
        TypedShape::Cone(shape) => shape.to_trimesh(CIRCLE_SEGMENTS),
        TypedShape::ConvexPolyhedron(hull) => hull.to_trimesh(),
        _ => return Vec::new(),
    };
    let middle = points.iter().sum::<Vec3>() / points.len() as f32;
    let outwards =
        |[a, b, c]: [Vec3; 3]| if (b - a).cross(c - a).dot(a - middle) < 0.0 { [a, c, b] } else { [a, b, c] };
    Vec::from_iter(Patch::new(triangles(&points, &indices).into_iter().map(outwards).collect(), true))
}

/// Halves a mesh along its longest side until the pieces are small, so that a corner of a level can be read by itself.
fn split(triangles: &mut [[Vec3; 3]], patches: &mut Vec<Arc<Patch>>) {
    let Some(bounds) = bounds_of(triangles).filter(|_| triangles.len() > MOST_PATCH_TRIANGLES) else {
        return patches.extend(Patch::new(triangles.to_vec(), false));
    };
    let axis = bounds.size().max_position();
    let place = |[a, b, c]: &[Vec3; 3]| a[axis] + b[axis] + c[axis];
    triangles.sort_by(|a, b| place(a).total_cmp(&place(b)));
    let (first, second) = triangles.split_at_mut(triangles.len() / 2);
    split(first, patches);
    split(second, patches);
}

fn bounds_of(triangles: &[[Vec3; 3]]) -> Option<Bounds> {
    triangles.as_flattened().iter().copied().map(Bounds::point).reduce(Bounds::union)
}
