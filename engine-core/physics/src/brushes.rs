//! A brush collides as its convex solids.

use glam::{Affine3A, Mat3};
use loam_scene::Entity;
use loam_scene::brush::{Brush, Look};
use loam_scene::builtin::{BRUSH, COLLIDER};
use loam_scene::draw::MeshId;
use rapier3d::prelude::Pose;

use crate::frame::is_in_reach;
use crate::settings::Fields;
use crate::shapes::{Form, Part, Piece};

/// What the entity's brushes collide as by themselves. A `Collider`, even a disabled one, takes over from them.
pub(crate) fn pieces(entity: &Entity, stretch: Mat3) -> Vec<Piece> {
    let is_solid = |brush: &Fields<'_>| brush.flag("collides") && entity.component_of(&COLLIDER.id).is_none();
    let parts = Fields::all(entity, &BRUSH).filter(is_solid).flat_map(solids);
    parts.filter_map(|part| piece(Part { matrix: Affine3A::from_mat3(stretch), ..part })).collect()
}

/// The solids of the entity's brushes, for a `Collider` to fit. One that is disabled leaves an invisible wall.
pub(crate) fn parts(entity: &Entity) -> Vec<Part> {
    let brushes = entity.components.iter().filter(|component| component.class == BRUSH.id);
    brushes.flat_map(|brush| solids(Fields::new(&BRUSH, &brush.values))).collect()
}

fn solids(fields: Fields<'_>) -> Vec<Part> {
    let Ok(brush) = Brush::from_values(fields.values) else { return Vec::new() };
    let part = |look: Look| {
        Some(Part {
            id: MeshId::Asset(look.key),
            bounds: look.mesh.bounds()?,
            mesh: look.mesh,
            matrix: Affine3A::IDENTITY,
        })
    };
    brush.solids().iter().map(Look::of_solid).filter_map(part).collect()
}

/// Most solids are boxes, which rapier handles faster and more steadily than hulls.
fn piece(part: Part) -> Option<Piece> {
    let bounds = Some(part.placed_bounds()).filter(|bounds| is_in_reach(bounds.min) && is_in_reach(bounds.max))?;
    let has_corner = |index: u8| {
        let corner = glam::Vec3::select([1, 2, 4].map(|bit| index & bit > 0).into(), bounds.max, bounds.min);
        part.points().any(|point| point.abs_diff_eq(corner, 1e-4))
    };
    Some(if (0..8).all(has_corner) {
        Piece { pose: Pose::from_translation(bounds.center()), form: Form::Box { half: bounds.size() / 2.0 } }
    } else {
        Piece { pose: Pose::IDENTITY, form: Form::Hull(vec![part]) }
    })
}
