//! Lines that show the editor what the simulation would make of an entity.

use glam::Vec3;
use loam_scene::builtin::{CHARACTER, COLLIDER, JOINT};
use loam_scene::{AssetSource, Key, World};
use rapier3d::prelude::{Pose, TypedShape};

use crate::bodies::{Kind, kind_of};
use crate::character::Build;
use crate::fit::Fitter;
use crate::frame::Frame;
use crate::joints::placement;
use crate::settings::Fields;
use crate::shapes::{Form, Piece, Shapes};

pub const MOST_OUTLINE_LINES: usize = 4096;

const CIRCLE_SEGMENTS: u32 = 32;

type Line = (Vec3, Vec3);

/// The entity's joint axes, character capsule and colliders, in the world's space. A dense mesh is thinned out.
///
/// It reads the meshes that it needs, so keep the result until the entity changes.
pub fn outlines(world: &World, entity: Key, assets: &dyn AssetSource) -> Vec<(Vec3, Vec3)> {
    let (key, matrix) = (entity, world.world_matrix(Some(entity)));
    let Some(entity) = world.entity(key) else { return Vec::new() };
    let Some(frame) = Frame::of(matrix, world.local(key, entity).scale) else { return Vec::new() };

    let mut lines = Vec::new();
    for (anchor, axis) in Fields::all(entity, &JOINT).filter_map(|joint| placement(joint, matrix)) {
        let (across, along) = axis.any_orthonormal_pair();
        lines.extend([axis * 0.75, across * 0.1, along * 0.1].map(|arm| (anchor - arm, anchor + arm)));
    }
    let mut pieces = Vec::from_iter(Fields::first(entity, &CHARACTER).map(Build::read).map(|build| Piece {
        pose: Pose::from_translation(frame.pose.translation + Vec3::Y * build.height / 2.0),
        form: build.form(),
    }));
    let kind = world.lineage(key).find_map(|key| Some(kind_of(world.entity(key)?)?.0));
    let mut fitter = Fitter { world, assets, shapes: &mut Shapes::default(), searched: Vec::new() };
    for collider in Fields::all(entity, &COLLIDER) {
        let fitted = fitter.pieces(key, collider, frame.stretch, kind == Some(Kind::Dynamic));
        pieces.extend(fitted.into_iter().map(|piece| Piece { pose: frame.pose * piece.pose, ..piece }));
    }
    let share = (MOST_OUTLINE_LINES.saturating_sub(lines.len()) / pieces.len().max(1)).max(12);
    for Piece { pose, form } in pieces {
        if lines.len() < MOST_OUTLINE_LINES {
            lines.extend(
                edges(&form, share).into_iter().map(|(a, b)| (pose.transform_point(a), pose.transform_point(b))),
            );
        }
    }
    lines.truncate(MOST_OUTLINE_LINES);
    lines
}

fn edges(form: &Form, most: usize) -> Vec<Line> {
    if let Form::Triangles(part) = form {
        let point = |index: u32| part.matrix.transform_point3(part.mesh.vertices[index as usize].position.into());
        let sides = |&[a, b, c]: &[u32; 3]| [(a, b), (b, c), (c, a)].map(|(from, to)| (point(from), point(to)));
        return thinned(part.triangles(), most / 3).flat_map(sides).collect();
    }
    let Some(shape) = form.build() else { return Vec::new() };
    let (points, pairs) = match shape.as_typed_shape() {
        TypedShape::Cuboid(shape) => shape.to_outline(),
        TypedShape::Ball(shape) => shape.to_outline(CIRCLE_SEGMENTS),
        TypedShape::Capsule(shape) => shape.to_outline(CIRCLE_SEGMENTS),
        TypedShape::Cylinder(shape) => shape.to_outline(CIRCLE_SEGMENTS),
        TypedShape::Cone(shape) => shape.to_outline(CIRCLE_SEGMENTS),
        TypedShape::ConvexPolyhedron(hull) => {
            let mut edges = hull.edges_adj_to_face().to_vec();
            edges.sort_unstable();
            edges.dedup();
            (hull.points().to_vec(), edges.into_iter().map(|edge| hull.edges()[edge as usize].vertices).collect())
        }
        _ => return Vec::new(),
    };
    thinned(&pairs, most).map(|&[a, b]| (points[a as usize], points[b as usize])).collect()
}

fn thinned<T>(items: &[T], most: usize) -> impl Iterator<Item = &T> {
    items.iter().step_by(items.len().div_ceil(most).max(1))
}
