//! Which chunks a camera sees, and how large their members look.

use glam::Vec2;
use loam_scene::Bounds;

use crate::camera::corners;
use crate::frustum::{Frustum, Overlap};
use crate::scene::{BatchKey, Mesh};
use crate::{Camera, DrawScene};

#[derive(Clone, Copy, PartialEq)]
pub(super) struct View {
    pub(super) camera: Camera,
    pub(super) size: [u32; 2],
}

/// A rectangle of whole pixels, from the top left.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct Area {
    pub(super) min: Vec2,
    pub(super) max: Vec2,
}

pub(super) struct VisibleChunk<'a> {
    pub(super) batch: BatchKey,
    pub(super) mesh: &'a Mesh,
    pub(super) ids: &'a [u32],
    pub(super) bounds: &'a Bounds,
    pub(super) overlap: Overlap,
    pub(super) distance: f32,
    /// At most how many pixels across a member looks.
    pub(super) pixels: f32,
    /// A level of detail that is fine enough for every member.
    pub(super) level: usize,
}

#[derive(Clone, Copy)]
pub(super) enum Subject {
    Everything,
    Outlined,
}

/// The sizes in pixels under which instances may become dots, tried in turn until the rest fit the budget.
const DOT_THRESHOLDS: [f32; 8] = [0.0, 1.0, 1.5, 2.0, 3.0, 4.0, 6.0, 8.0];

impl View {
    pub(super) fn aspect(&self) -> f32 {
        self.size[0] as f32 / self.size[1] as f32
    }

    pub(super) fn frustum(&self) -> Frustum {
        Frustum::whole(&self.camera, self.aspect())
    }

    pub(super) fn frustum_through(&self, area: Area) -> Frustum {
        let [first, second] = [area.min, area.max].map(|pixel| (pixel / self.whole().max - 0.5) * Vec2::new(2.0, -2.0));
        Frustum::through(&self.camera, self.aspect(), first.min(second), first.max(second))
    }

    pub(super) fn whole(&self) -> Area {
        Area { min: Vec2::ZERO, max: Vec2::from(self.size.map(|side| side as f32)) }
    }

    /// The pixels that the box could cover, and this many around them.
    pub(super) fn area_around(&self, bounds: &Bounds, margin: f32) -> Area {
        let (size, mut min, mut max) = (self.whole().max, Vec2::INFINITY, Vec2::NEG_INFINITY);
        for corner in corners(bounds) {
            let Some(place) = self.camera.project(corner, self.aspect()) else { return self.whole() };
            let pixel = (place * Vec2::new(0.5, -0.5) + 0.5) * size;
            (min, max) = (min.min(pixel), max.max(pixel));
        }
        Area { min: (min - margin).floor().clamp(Vec2::ZERO, size), max: (max + margin).ceil().clamp(Vec2::ZERO, size) }
    }

    /// At one metre ahead.
    pub(super) fn pixels_per_metre(&self) -> f32 {
        self.size[1] as f32 * 0.5 / self.camera.half_extent(1.0).y
    }

    /// To the nearest point of the box.
    pub(super) fn distance_to(&self, bounds: &Bounds) -> f32 {
        let eye = self.camera.position;
        eye.distance(eye.max(bounds.min).min(bounds.max))
    }

    /// How many times smaller than at one metre things look at this distance.
    pub(super) fn shrinking(&self, distance: f32) -> f32 {
        if self.camera.is_perspective() { distance.max(1e-6) } else { 1.0 }
    }

    /// Batch by batch.
    pub(super) fn visible_chunks<'a>(&self, scene: &'a DrawScene, subject: Subject) -> Vec<VisibleChunk<'a>> {
        let (frustum, pixels_per_metre) = (self.frustum(), self.pixels_per_metre());
        let mut visible = Vec::new();
        scene.chunks().for_each(|(chunk, mesh)| {
            let summary = scene.instances.summary(chunk, mesh);
            let ids = match subject {
                Subject::Everything => &chunk.ids,
                Subject::Outlined => &scene.instances.outlined_in(chunk, mesh).ids,
            };
            let overlap = if ids.is_empty() { Overlap::Outside } else { frustum.overlap(&summary.bounds) };
            if overlap != Overlap::Outside {
                let distance = self.distance_to(&summary.bounds);
                let scale = pixels_per_metre / self.shrinking(distance);
                visible.push(VisibleChunk {
                    batch: chunk.batch,
                    mesh,
                    ids,
                    bounds: &summary.bounds,
                    overlap,
                    distance,
                    pixels: summary.largest * scale,
                    level: mesh.level_at(summary.longest * scale),
                });
            }
        });
        visible
    }
}

/// The size in pixels under which instances are too small to be worth their triangles. It is 0 while all of them fit.
pub(super) fn dot_threshold(chunks: &[VisibleChunk<'_>], triangle_budget: u64) -> f32 {
    let fits = |threshold: &f32| {
        let meshes = chunks.iter().filter(|chunk| chunk.pixels >= *threshold);
        meshes.map(|chunk| chunk.ids.len() as u64 * chunk.mesh.primitives[chunk.level]).sum::<u64>() <= triangle_budget
    };
    DOT_THRESHOLDS.into_iter().find(fits).unwrap_or(DOT_THRESHOLDS[DOT_THRESHOLDS.len() - 1])
}
