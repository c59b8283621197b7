//! Whether a shape overlaps a heightfield, for triggers and queries.
//!
//! Parry answers that only for a ball, and then by a search that grows with its height above the ground.

use rapier3d::parry::query::{
    ClosestPoints, Contact, ContactManifold, ContactManifoldsWorkspace, NonlinearRigidMotion,
    PersistentQueryDispatcher, QueryDispatcher, ShapeCastHit, ShapeCastOptions, ShapeDistance, ShapeIntersection,
    Unsupported,
};
use rapier3d::parry::query::{DefaultQueryDispatcher, details::NormalConstraints};
use rapier3d::parry::shape::{HeightField, Shape};
use rapier3d::prelude::{Pose, Vector};

/// Declines every other question, so it goes first in a chain.
pub(crate) struct GroundOverlaps;

macro_rules! decline {
    ($($name:ident($($parameter:ty),*) -> $answer:ty;)*) => {
        $(fn $name(&self, $(_: $parameter),*) -> Result<$answer, Unsupported> { Err(Unsupported) })*
    };
}

impl QueryDispatcher for GroundOverlaps {
    fn intersection_test(&self, b_in_a: &Pose, a: &dyn Shape, b: &dyn Shape) -> Result<ShapeIntersection, Unsupported> {
        match (a.as_heightfield(), b.as_heightfield()) {
            (Some(ground), None) => Ok(overlaps(ground, b, b_in_a).into()),
            (None, Some(ground)) => Ok(overlaps(ground, a, &b_in_a.inverse()).into()),
            _ => Err(Unsupported),
        }
    }

    decline! {
        distance(&Pose, &dyn Shape, &dyn Shape) -> ShapeDistance;
        contact(&Pose, &dyn Shape, &dyn Shape, f32) -> Option<Contact>;
        closest_points(&Pose, &dyn Shape, &dyn Shape, f32) -> ClosestPoints;
        cast_shapes(&Pose, Vector, &dyn Shape, &dyn Shape, ShapeCastOptions) -> Option<ShapeCastHit>;
        cast_shapes_nonlinear(&NonlinearRigidMotion, &dyn Shape, &NonlinearRigidMotion, &dyn Shape, f32, f32, bool)
            -> Option<ShapeCastHit>;
    }
}

impl<M, C> PersistentQueryDispatcher<M, C> for GroundOverlaps {
    decline! {
        contact_manifolds(
            &Pose, &dyn Shape, &dyn Shape, f32, &mut Vec<ContactManifold<M, C>>, &mut Option<ContactManifoldsWorkspace>
        ) -> ();
        contact_manifold_convex_convex(
            &Pose, &dyn Shape, &dyn Shape, Option<&dyn NormalConstraints>, Option<&dyn NormalConstraints>, f32,
            &mut ContactManifold<M, C>
        ) -> ();
    }
}

/// `pose` is the shape's, in the ground's space.
fn overlaps(ground: &HeightField, shape: &dyn Shape, pose: &Pose) -> bool {
    let mut is_found = false;
    ground.map_elements_in_local_aabb(&shape.compute_aabb(pose), &mut |_, triangle| {
        is_found =
            is_found || DefaultQueryDispatcher.intersection_test(pose, triangle, shape).is_ok_and(|it| it.intersecting);
    });
    is_found
}
