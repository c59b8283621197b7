//! Arrangements that depend on what entities look like. Each gives offsets, for [`super::shift`].

use glam::Vec3;

use super::origin;
use crate::{Bounds, Key, World};

/// What a world draws, as seen for some entities that are to be moved.
pub trait Geometry {
    /// The box around what is drawn at and beneath an entity.
    fn bounds(&self, entity: Key) -> Option<Bounds>;

    /// The height of the first surface below a point, passing over the entities that are to be moved.
    fn floor_under(&self, point: Vec3) -> Option<f32>;
}

/// An entity's extent. The box of one that draws nothing is its origin.
#[derive(Clone, Copy, Debug)]
pub struct Measured {
    pub key: Key,
    pub origin: Vec3,
    pub bounds: Bounds,
}

/// The part of an entity that is lined up.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Side {
    Min,
    Center,
    Max,
    Origin,
}

pub fn measure(world: &World, keys: &[Key], geometry: &dyn Geometry) -> Vec<Measured> {
    let measured = |key| {
        let origin = origin(world, key).as_vec3();
        Measured { key, origin, bounds: geometry.bounds(key).unwrap_or(Bounds::point(origin)) }
    };
    world.topmost(keys).into_iter().map(measured).collect()
}

/// Lines the entities up with the last one.
pub fn alignment(entities: &[Measured], axis: usize, side: Side) -> Vec<(Key, Vec3)> {
    let Some(last) = entities.last() else { return Vec::new() };
    entities.iter().map(|it| (it.key, Vec3::AXES[axis] * (last.at(side)[axis] - it.at(side)[axis]))).collect()
}

/// Spaces the entities evenly between the outermost two: by a side, or with `None` by the gaps between their boxes.
pub fn distribution(entities: &[Measured], axis: usize, side: Option<Side>) -> Vec<(Key, Vec3)> {
    let span = |it: &Measured| match side {
        Some(side) => (it.at(side)[axis], 0.0),
        None => (it.bounds.min[axis], it.bounds.size()[axis]),
    };
    let mut spans = Vec::from_iter(entities.iter().map(|it| (it.key, span(it))));
    spans.sort_by(|(_, a), (_, b)| (a.0 + a.1 / 2.0).total_cmp(&(b.0 + b.1 / 2.0)));
    let [(_, first), between @ .., (_, last)] = &spans[..] else { return Vec::new() };
    let mut edge = first.0 + first.1;
    let gap = (last.0 - edge - between.iter().map(|(_, (_, size))| size).sum::<f32>()) / (between.len() + 1) as f32;
    let place = |&(key, (start, size)): &(Key, (f32, f32))| {
        let offset = edge + gap - start;
        edge += gap + size;
        (key, Vec3::AXES[axis] * offset)
    };
    between.iter().map(place).collect()
}

/// Stands each entity on the highest surface under its box, or failing that at height 0. The search starts halfway up
/// the box, so that what has sunk in comes out.
pub fn falls(entities: &[Measured], geometry: &dyn Geometry) -> Vec<(Key, Vec3)> {
    const PROBES: [[f32; 2]; 5] = [[0.0, 0.0], [-0.4, -0.4], [-0.4, 0.4], [0.4, -0.4], [0.4, 0.4]];
    /// So that what is flat finds the surface that it lies on.
    const HEAD_START: f32 = 0.001;
    let fall = |&Measured { key, bounds, .. }: &Measured| {
        let probes = PROBES.map(|[x, z]| bounds.center() + bounds.size() * Vec3::new(x, 0.0, z) + Vec3::Y * HEAD_START);
        let floor = probes.into_iter().filter_map(|point| geometry.floor_under(point)).reduce(f32::max);
        let rise = floor.unwrap_or(0.0) - bounds.min.y;
        (key, if rise.abs() < 1e-5 { Vec3::ZERO } else { Vec3::Y * rise })
    };
    entities.iter().map(fall).collect()
}

impl Measured {
    fn at(&self, side: Side) -> Vec3 {
        match side {
            Side::Min => self.bounds.min,
            Side::Center => self.bounds.center(),
            Side::Max => self.bounds.max,
            Side::Origin => self.origin,
        }
    }
}
