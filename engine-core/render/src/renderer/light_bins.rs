//! Which lights can reach which pixels.
//!
//! The view is cut three ways: into columns, into rows and into slices of depth. Each of these bins has a bit for every
//! light that reaches into it, and a pixel is lit by those that are in all three of its own. That is as tight as a grid
//! of half a million clusters, but filling it costs only the sum of the three counts.

use glam::{Vec2, Vec3, Vec4};

use super::culling::View;
use super::table::Row;

/// These four are in `lighting.wgsl` too.
const SCREEN_BINS: usize = 64;
const DEPTH_BINS: usize = 128;
const MAX_GROUPS: usize = 8;
const GROUP_SIZE: usize = 128;

pub(super) const MAX_LIGHTS: usize = MAX_GROUPS * GROUP_SIZE;

#[derive(Clone, Copy)]
pub(super) struct Sphere {
    pub(super) center: Vec3,
    pub(super) radius: f32,
}

pub(super) struct Bins {
    /// For each column from the left, each row from the top and each slice, a row of bits for each group of lights.
    pub(super) rows: Vec<Row>,
    /// Its dot product with (an offset, 1) is the square of the way through the slices.
    pub(super) depths: Vec4,
}

impl Bins {
    /// `None` is a light that reaches everywhere.
    pub(super) fn new(view: &View, reaches: &[Option<Sphere>]) -> Self {
        let camera = &view.camera;
        let seen =
            |sphere: Sphere| Sphere { center: camera.rotation.inverse() * (sphere.center - camera.position), ..sphere };
        let reaches = Vec::from_iter(reaches.iter().map(|reach| reach.map(seen)));
        let depths_of = |sphere: &Sphere| [-sphere.center.z - sphere.radius, -sphere.center.z + sphere.radius];
        let (near, far) = (camera.lens.near, camera.lens.far);
        let start = reaches.iter().flatten().map(|sphere| depths_of(sphere)[0]).fold(far, f32::min).max(near);
        let end = reaches.iter().flatten().map(|sphere| depths_of(sphere)[1]).fold(near, f32::max).min(far);
        let scale = (end - start).max(1e-3).recip();
        let slice_at =
            |depth: f32| ((((depth - start) * scale).max(0.0).sqrt() * DEPTH_BINS as f32) as usize).min(DEPTH_BINS - 1);

        let extent = camera.half_extent(view.aspect());
        let walls = [extent.x, extent.y].map(|extent| walls(extent, camera.is_perspective()));
        let mut rows = vec![Row::default(); (2 * SCREEN_BINS + DEPTH_BINS) * MAX_GROUPS];
        for (light, reach) in reaches.iter().enumerate() {
            let mut mark =
                |bin: usize| rows[bin * MAX_GROUPS + light / GROUP_SIZE][light % GROUP_SIZE / 32] |= 1 << (light % 32);
            let Some(sphere) = reach else {
                (0..2 * SCREEN_BINS + DEPTH_BINS).for_each(mark);
                continue;
            };
            for (axis, across) in [sphere.center.x, -sphere.center.y].into_iter().enumerate() {
                let beyond = |wall: &Vec3| wall.x * across + wall.y * sphere.center.z + wall.z;
                let is_between = |bin: &usize| {
                    beyond(&walls[axis][*bin]) >= -sphere.radius && beyond(&walls[axis][*bin + 1]) <= sphere.radius
                };
                (0..SCREEN_BINS).filter(is_between).for_each(|bin| mark(axis * SCREEN_BINS + bin));
            }
            let [first, last] = depths_of(sphere).map(slice_at);
            (first..=last).for_each(|slice| mark(2 * SCREEN_BINS + slice));
        }
        Self { rows, depths: camera.forward().extend(-start) * scale }
    }
}

/// The planes between columns or rows. Each one's dot product with (a place across, its z, 1) is the distance past it.
fn walls(half_extent: f32, is_perspective: bool) -> [Vec3; SCREEN_BINS + 1] {
    std::array::from_fn(|wall| {
        let edge = (2.0 * wall as f32 / SCREEN_BINS as f32 - 1.0) * half_extent;
        if is_perspective { Vec2::new(1.0, edge).normalize().extend(0.0) } else { Vec3::new(1.0, 0.0, -edge) }
    })
}
