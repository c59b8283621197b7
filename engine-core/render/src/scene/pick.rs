//! What lies along a ray or within a rectangle. Boxes of chunks, then of instances, narrow it down; triangles decide.

use glam::{Vec2, Vec3};
use loam_scene::Key;

use super::{BatchKey, DrawScene, Mesh};
use crate::frustum::{Frustum, Overlap};
use crate::{Camera, Ray};

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Hit {
    pub entity: Key,
    pub point: Vec3,
    /// The triangle's, on the side that the ray came from.
    pub normal: Vec3,
    pub distance: f32,
}

/// A [`Hit`] on an instance that need not have an entity.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct SurfacePoint {
    pub entity: Option<Key>,
    pub point: Vec3,
    pub normal: Vec3,
    pub distance: f32,
}

impl DrawScene {
    /// The nearest triangle of an instance that has an entity. A ray passes through the backs that are not drawn.
    pub fn pick(&self, ray: Ray) -> Option<Hit> {
        let SurfacePoint { entity, point, normal, distance } =
            self.cast(ray, |id| self.instances.entity(id).is_some())?;
        Some(Hit { entity: entity?, point, normal, distance })
    }

    /// The nearest triangle of any instance: somewhere to put things. What is being moved is usually what is outlined.
    pub fn surface(&self, ray: Ray, skip_outlined: bool) -> Option<SurfacePoint> {
        self.cast(ray, |id| !(skip_outlined && self.instances.is_outlined(id)))
    }

    /// The entities with a triangle that touches the rectangle, hidden behind others or not, each once and in order.
    pub fn pick_box(&self, camera: &Camera, aspect: f32, ndc_min: Vec2, ndc_max: Vec2) -> Vec<Key> {
        let mut entities = Vec::new();
        if !(ndc_min.is_finite() && ndc_max.is_finite()) {
            return entities;
        }
        let frustum = Frustum::through(&camera.usable(), aspect, ndc_min.min(ndc_max), ndc_min.max(ndc_max));
        for (chunk, mesh) in self.chunks() {
            let overlap = frustum.overlap(&self.instances.summary(chunk, mesh).bounds);
            if overlap == Overlap::Outside {
                continue;
            }
            let touches = |id| match frustum.overlap(&self.instances.bounds(id, mesh)) {
                Overlap::Partly => self.triangles(id, chunk.batch, mesh).any(|(corners, _)| frustum.touches(corners)),
                decided => decided == Overlap::Inside,
            };
            let touching = chunk.ids.iter().filter(|&&id| overlap == Overlap::Inside || touches(id));
            entities.extend(touching.filter_map(|&id| self.instances.entity(id)));
        }
        entities.sort_unstable();
        entities.dedup();
        entities
    }

    fn cast(&self, ray: Ray, accepts: impl Fn(u32) -> bool) -> Option<SurfacePoint> {
        let ray =
            Ray { origin: ray.origin.is_finite().then_some(ray.origin)?, direction: ray.direction.try_normalize()? };
        let mut chunks: Vec<_> = self
            .chunks()
            .filter_map(|(chunk, mesh)| Some((ray.enters(&self.instances.summary(chunk, mesh).bounds)?, chunk, mesh)))
            .collect();
        chunks.sort_by(|a, b| a.0.total_cmp(&b.0));

        let mut nearest: Option<SurfacePoint> = None;
        let beats = |nearest: &Option<SurfacePoint>, distance| nearest.is_none_or(|hit| distance < hit.distance);
        for (entry, chunk, mesh) in chunks {
            if !beats(&nearest, entry) {
                break;
            }
            let mut members: Vec<_> = (chunk.ids.iter().filter(|&&id| accepts(id)))
                .filter_map(|&id| Some((ray.enters(&self.instances.bounds(id, mesh))?, id)))
                .collect();
            members.sort_by(|a, b| a.0.total_cmp(&b.0));
            for (entry, id) in members {
                if !beats(&nearest, entry) {
                    break;
                }
                for ([a, b, c], double_sided) in self.triangles(id, chunk.batch, mesh) {
                    let Some(distance) = ray.meets([a, b, c]).filter(|&distance| beats(&nearest, distance)) else {
                        continue;
                    };
                    let front = (b - a).cross(c - a).normalize_or(-ray.direction);
                    let from_front = front.dot(ray.direction) < 0.0;
                    if from_front || double_sided {
                        let (entity, normal) = (self.instances.entity(id), if from_front { front } else { -front });
                        nearest = Some(SurfacePoint { entity, point: ray.at(distance), normal, distance });
                    }
                }
            }
        }
        nearest
    }

    /// In the world and counter-clockwise from the front, each with whether its back is drawn too. Moving triangles
    /// rather than the ray also works for an instance that is scaled flat, whose matrix has no inverse.
    fn triangles(&self, id: u32, batch: BatchKey, mesh: &Mesh) -> impl Iterator<Item = ([Vec3; 3], bool)> {
        let matrix = self.instances.placements()[id as usize].matrix();
        let corner = move |index: u32| matrix.transform_point3(mesh.data.vertices[index as usize].position.into());
        mesh.parts(batch).flat_map(move |(indices, material)| {
            let double_sided = self.resources.material(material).double_sided;
            let (triangles, _) = mesh.data.indices[indices.start as usize..indices.end as usize].as_chunks();
            triangles
                .iter()
                .map(move |&[a, b, c]| (if batch.mirrored { [a, c, b] } else { [a, b, c] }.map(corner), double_sided))
        })
    }
}
