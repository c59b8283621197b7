use glam::Vec3;

use super::{is_open, members};
use crate::{Key, World};

/// Finds what was scattered near one place after another.
pub struct Eraser(Vec<(Key, Vec3)>);

impl Eraser {
    /// It keeps to instances of `things`, if there are any.
    pub fn new(world: &World, groups: &[Key], things: &[Key]) -> Self {
        let all = groups.iter().filter(|group| is_open(world, **group)).flat_map(|group| members(world, *group));
        let erasable = all.filter(|(_, entity, _)| {
            let is_chosen = things.is_empty() || entity.instance_of().is_some_and(|thing| things.contains(&thing));
            is_chosen && !entity.is_locked() && !entity.is_hidden()
        });
        Self(erasable.map(|(key, _, place)| (key, place)).collect())
    }

    /// Each is given once, and the last child first, which is the cheap order to destroy them in.
    pub fn take_within(&mut self, center: Vec3, radius: f32) -> Vec<Key> {
        let taken = self.0.extract_if(.., |(_, place)| place.distance(center) <= radius);
        Vec::from_iter(taken.map(|(key, _)| key)).into_iter().rev().collect()
    }
}
