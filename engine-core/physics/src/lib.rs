//! Bodies, colliders, joints and characters for a world, on rapier.
