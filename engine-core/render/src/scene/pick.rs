//! What lies along a ray or within a rectangle. Boxes of chunks, then of instances, narrow it down; triangles decide.

mod vertices;

use std::borrow::Cow;

use glam::{Affine3A, Vec2, Vec3};
use loam_scene::draw::DrawId;
use loam_scene::{Key, MeshData, StrokeKind};
pub use vertices::Among;
use wgpu::PrimitiveTopology;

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
    /// Which part of the mesh it is on, if the mesh has several.
    pub part: Option<usize>,
}

/// A [`Hit`] on an instance that need not have an entity.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct SurfacePoint {
    pub entity: Option<Key>,
    pub point: Vec3,
    pub normal: Vec3,
    pub distance: f32,
    pub part: Option<usize>,
}

/// An instance as it is drawn.
struct Figure<'a> {
    mesh: &'a Mesh,
    batch: BatchKey,
    data: Cow<'a, MeshData>,
    matrix: Affine3A,
}

impl DrawScene {
    /// The nearest triangle of an instance that has an entity. A ray passes through the backs that are not drawn.
    pub fn pick(&self, ray: Ray) -> Option<Hit> {
        self.pick_with(ray, |_| true)
    }

    /// The nearest triangle of any instance: somewhere to put things. What is being moved is usually what is outlined.
    pub fn surface(&self, ray: Ray, skip_outlined: bool) -> Option<SurfacePoint> {
        self.cast(ray, |id| !(skip_outlined && self.instances.is_outlined(id)))
    }

    /// As [`DrawScene::surface`], among the instances for which `accepts` holds, given each one's entity too.
    pub fn surface_among(&self, ray: Ray, accepts: impl Fn(DrawId, Option<Key>) -> bool) -> Option<SurfacePoint> {
        self.cast(ray, |id| accepts(DrawId(id), self.instances.entity(id)))
    }

    /// The nearest terrain that has an entity, whatever stands on it.
    pub fn pick_terrain(&self, ray: Ray) -> Option<SurfacePoint> {
        let mesh = |id| self.resources.mesh(self.instances.batch_of(DrawId(id))?.mesh);
        self.cast(ray, |id| self.instances.entity(id).is_some() && mesh(id).is_some_and(|mesh| mesh.terrain.is_some()))
    }

    /// The entities with a triangle, line, point or sprite that touches the rectangle, hidden behind others or not, each once and in order.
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
                Overlap::Partly => {
                    let figure = self.figure(id, chunk.batch, mesh);
                    let triangles = figure.triangles(self).map(|(corners, ..)| corners);
                    triangles.chain(figure.strokes()).any(|corners| frustum.touches(corners))
                }
                decided => decided == Overlap::Inside,
            };
            let touching = chunk.ids.iter().filter(|&&id| overlap == Overlap::Inside || touches(id));
            entities.extend(touching.filter_map(|&id| self.instances.entity(id)));
        }
        entities.extend(self.graphics.touching(&frustum, camera.usable().rotation));
        entities.extend(self.sprites_within(&frustum, camera.usable().rotation));
        entities.sort_unstable();
        entities.dedup();
        entities
    }

    pub(super) fn pick_with(&self, ray: Ray, accepts: impl Fn(Key) -> bool) -> Option<Hit> {
        let mesh = self.cast(ray, |id| self.instances.entity(id).is_some_and(&accepts));
        self.pick_graphic(ray, mesh.map(|hit| hit.distance), accepts).or_else(|| {
            let SurfacePoint { entity, point, normal, distance, part } = mesh?;
            Some(Hit { entity: entity?, point, normal, distance, part })
        })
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
                let figure = self.figure(id, chunk.batch, mesh);
                let plain = mesh.terrain.is_none().then(|| figure.triangles(self)).into_iter().flatten();
                for ([a, b, c], double_sided, part) in plain.chain(figure.ground_along(ray)) {
                    let Some(distance) = ray.meets([a, b, c]).filter(|&distance| beats(&nearest, distance)) else {
                        continue;
                    };
                    let front = (b - a).cross(c - a).normalize_or(-ray.direction);
                    let from_front = front.dot(ray.direction) < 0.0;
                    if from_front || double_sided {
                        let (entity, normal) = (self.instances.entity(id), if from_front { front } else { -front });
                        let part = (mesh.rest.parts.len() > 1).then_some(part);
                        nearest = Some(SurfacePoint { entity, point: ray.at(distance), normal, distance, part });
                    }
                }
            }
        }
        nearest
    }

    fn figure<'a>(&self, id: u32, batch: BatchKey, mesh: &'a Mesh) -> Figure<'a> {
        let matrix = self.instances.placements()[id as usize].matrix();
        match mesh.deformed_in(batch).zip(self.instances.poses.get(id)) {
            Some((data, posed)) => {
                let (data, batch) =
                    (Cow::Owned(data.posed(matrix, &posed.pose)), BatchKey { mirrored: false, ..batch });
                Figure { mesh, batch, data, matrix: Affine3A::IDENTITY }
            }
            None => Figure { mesh, batch, data: Cow::Borrowed(&mesh.rest), matrix },
        }
    }
}

impl Figure<'_> {
    /// In the world and counter-clockwise from the front, each with whether its back is drawn too, and its part. Moving
    /// triangles rather than the ray also works for an instance that is scaled flat, whose matrix has no inverse.
    fn triangles(&self, scene: &DrawScene) -> impl Iterator<Item = ([Vec3; 3], bool, usize)> {
        let parts = self
            .mesh
            .pieces(self.batch, 0, &scene.instances)
            .filter(|piece| piece.topology == PrimitiveTopology::TriangleList);
        parts.flat_map(move |part| {
            let double_sided = scene.resources.material(part.material).double_sided;
            let (triangles, _) = self.data.indices[part.indices.start as usize..part.indices.end as usize].as_chunks();
            let wound = triangles.iter().map(move |&[a, b, c]| if self.batch.mirrored { [a, c, b] } else { [a, b, c] });
            wound.map(move |triangle| (self.corners(triangle), double_sided, part.number))
        })
    }

    /// The same for a terrain, of the triangles that a ray could meet.
    fn ground_along(&self, ray: Ray) -> impl Iterator<Item = ([Vec3; 3], bool, usize)> {
        let triangles = self.mesh.terrain.iter().flat_map(move |terrain| {
            let inverse = self.matrix.inverse();
            terrain.along(inverse.transform_point3(ray.origin), inverse.transform_vector3(ray.direction))
        });
        let wound = triangles.map(|[a, b, c]| if self.batch.mirrored { [a, c, b] } else { [a, b, c] });
        wound.map(|corners| (corners.map(|corner| self.matrix.transform_point3(corner)), false, 0))
    }

    /// Each line and point as a triangle with no area.
    fn strokes(&self) -> impl Iterator<Item = [Vec3; 3]> {
        self.data.strokes.iter().flat_map(move |stroke| {
            let last = usize::from(stroke.kind == StrokeKind::Lines);
            stroke.indices.chunks(last + 1).map(move |ends| self.corners([ends[0], ends[last], ends[last]]))
        })
    }

    fn corners(&self, indices: [u32; 3]) -> [Vec3; 3] {
        indices.map(|index| self.matrix.transform_point3(self.data.vertices[index as usize].position.into()))
    }
}
