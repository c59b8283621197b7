//! Rays against plain triangles, for tools that need no colliders.

use glam::Vec3;
use loam_scene::scatter::Surface;
use rapier3d::parry::query::RayCast;
use rapier3d::parry::shape::TriMesh;
use rapier3d::prelude::Ray;

use crate::frame::{REACH, is_in_reach};

pub struct Surfaces(Option<TriMesh>);

impl Surfaces {
    pub fn new(mut triangles: Vec<[Vec3; 3]>) -> Self {
        triangles.retain(|corners| corners.iter().all(|corner| is_in_reach(*corner)));
        let indices = (0..triangles.len() as u32).map(|index| [0, 1, 2].map(|corner| 3 * index + corner)).collect();
        Self(TriMesh::new(triangles.into_flattened(), indices).ok())
    }

    /// The first triangle along a ray of unit length, from either side.
    pub fn cast(&self, from: Vec3, direction: Vec3) -> Option<Surface> {
        let hit = self.0.as_ref()?.cast_local_ray_and_get_normal(&Ray::new(from, direction), 4.0 * REACH, false)?;
        let normal = hit.normal.normalize_or(-direction);
        Some(Surface { point: from + direction * hit.time_of_impact, normal: normal * -normal.dot(direction).signum() })
    }
}
