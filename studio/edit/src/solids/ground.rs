//! The surfaces of a region, sorted for the many rays that scattering casts down at them.

use glam::{Affine3A, Vec3};
use loam_physics::Surfaces;
use loam_scene::Bounds;
use loam_scene::scatter::{Ground, Surface};

use super::Solids;
use super::solid::{self, Solid};
use crate::Result;
use crate::error::refuse;

const MOST_TRIANGLES: usize = 10_000_000;

impl Solids {
    /// What faces up within the region, apart from the entities that are to be moved.
    pub(crate) fn ground_within(&self, region: Bounds) -> Result<Ground> {
        let reaches_in = |bounds: Bounds| bounds.min.cmple(region.max).all() && bounds.max.cmpge(region.min).all();
        let (mut triangles, mut terrains) = (Vec::new(), Vec::new());
        for (solid, matrix) in self.world.borrow_mut().layout.near(region, &self.moved) {
            if !reaches_in(solid.bounds.transformed(&matrix)) {
                continue;
            }
            let solid::Surface::Mesh(mesh) = &solid.surface else {
                terrains.push((solid, matrix));
                continue;
            };
            let corner = |index: u32| matrix.transform_point3(mesh.vertices[index as usize].position.into());
            let winding = matrix.matrix3.determinant().signum();
            let is_ground = |&[a, b, c]: &[Vec3; 3]| {
                (b - a).cross(c - a).y * winding > 0.0
                    && reaches_in(Bounds { min: a.min(b).min(c), max: a.max(b).max(c) })
            };
            triangles.extend(mesh.indices.as_chunks().0.iter().map(|indices| indices.map(corner)).filter(is_ground));
            if triangles.len() > MOST_TRIANGLES {
                refuse!("There are over {MOST_TRIANGLES} triangles to scatter on. Take a smaller area at a time");
            }
        }
        let surfaces = Surfaces::new(triangles);
        Ok(Box::new(move |from| {
            let hills = terrains.iter().filter_map(|(solid, matrix)| terrain_under(solid, matrix, from));
            hills.chain(surfaces.cast(from, Vec3::NEG_Y)).max_by(|a, b| a.point.y.total_cmp(&b.point.y))
        }))
    }
}

/// A terrain finds its own triangles faster than millions of them could be sorted.
fn terrain_under(solid: &Solid, matrix: &Affine3A, from: Vec3) -> Option<Surface> {
    let solid::Surface::Terrain(terrain) = &solid.surface else { return None };
    let (point, inverse) = (from.with_y(solid.floor_under(from, matrix)?), matrix.inverse());
    let (_, normal) = terrain.ground(inverse.transform_point3(point))?;
    Some(Surface { point, normal: (inverse.matrix3.transpose() * normal).try_normalize()? })
}
