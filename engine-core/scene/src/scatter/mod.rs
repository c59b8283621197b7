//! Strewing instances over surfaces, for the brush in the viewport and for edit scripts.
//!
//! What was scattered is the children of an entity tagged [`TAG`]. Whoever has the world's triangles casts the rays, and
//! passes through those.

mod eraser;
mod spacing;
mod stroke;

use std::ops::RangeInclusive;

pub use eraser::Eraser;
pub use stroke::{Batch, Dab, Stroke, Surface};

use crate::{Entity, Key, World};

pub const TAG: &str = "scatter";

/// Gives the first surface below a point.
pub type Ground = Box<dyn Fn(glam::Vec3) -> Option<Surface>>;

#[derive(Clone, Debug, PartialEq)]
pub struct Settings {
    pub radius: f32,
    /// How many a stroke tries to place on each square metre.
    pub density: f32,
    /// The least distance to anything that was scattered.
    pub spacing: f32,
    /// In degrees. Steeper surfaces stay bare.
    pub max_slope: f32,
    /// From upright at 0 to square with the surface at 1.
    pub align: f32,
    /// The range of the random turn, in degrees.
    pub yaw: f32,
    pub min_scale: f32,
    pub max_scale: f32,
    /// The name of the entity that holds the results.
    pub group: String,
}

/// One of the numbers in [`Settings`].
pub struct Setting {
    pub name: &'static str,
    pub range: RangeInclusive<f32>,
    pub of: fn(&mut Settings) -> &mut f32,
}

pub const SETTINGS: [Setting; 8] = [
    Setting { name: "radius", range: 0.01..=10_000.0, of: |settings| &mut settings.radius },
    Setting { name: "density", range: 0.0..=1000.0, of: |settings| &mut settings.density },
    Setting { name: "spacing", range: 0.0..=1000.0, of: |settings| &mut settings.spacing },
    Setting { name: "maxSlope", range: 0.0..=180.0, of: |settings| &mut settings.max_slope },
    Setting { name: "align", range: 0.0..=1.0, of: |settings| &mut settings.align },
    Setting { name: "yaw", range: 0.0..=360.0, of: |settings| &mut settings.yaw },
    Setting { name: "minScale", range: 0.001..=1000.0, of: |settings| &mut settings.min_scale },
    Setting { name: "maxScale", range: 0.001..=1000.0, of: |settings| &mut settings.max_scale },
];

impl Default for Settings {
    fn default() -> Self {
        Self {
            radius: 3.0,
            density: 0.5,
            spacing: 0.5,
            max_slope: 45.0,
            align: 0.0,
            yaw: 360.0,
            min_scale: 0.8,
            max_scale: 1.2,
            group: "Scatter".to_owned(),
        }
    }
}

impl Settings {
    /// How many one dab tries to place.
    pub fn tries(&self) -> f32 {
        self.density * std::f32::consts::PI * self.radius * self.radius
    }
}

/// The entities that hold what was scattered, in tree order.
pub fn groups(world: &World) -> Vec<Key> {
    let mut groups = Vec::from_iter(world.entities().filter(|(_, entity)| is_group(entity)).map(|(key, _)| key));
    world.sort_in_tree_order(&mut groups);
    groups
}

/// Whether an entity was scattered, or is a part of something that was.
pub fn is_scattered(world: &World, key: Key) -> bool {
    world.lineage(key).any(|key| world.entity(key).is_some_and(|entity| is_group(entity)))
}

/// Whether it is in sight and not locked, so that a brush may change it.
pub fn is_open(world: &World, key: Key) -> bool {
    let mut lineage = world.lineage(key).filter_map(|key| world.entity(key));
    lineage.all(|entity| entity.is_active() && !entity.is_hidden() && !entity.is_locked())
}

fn is_group(entity: &Entity) -> bool {
    entity.tags().any(|tag| tag == TAG)
}

/// Each child of a group, with its place in the world.
fn members(world: &World, group: Key) -> impl Iterator<Item = (Key, &Entity, glam::Vec3)> {
    let matrix = world.world_matrix(Some(group)).as_affine3a();
    let children = world.children(Some(group)).iter().filter_map(|key| Some((*key, &**world.entity(*key)?)));
    children.map(move |(key, entity)| (key, entity, matrix.transform_point3(entity.local().position)))
}
