use smallvec::SmallVec;

use super::World;
use crate::{Entity, Key, KeyMap};

/// A value that entities inherit from their ancestors, worked out once for each.
pub struct Inheritance<T> {
    /// Places in `values`, which can be large and would make the table slow to grow.
    known: KeyMap<usize>,
    values: Vec<Option<T>>,
}

impl<T> Default for Inheritance<T> {
    fn default() -> Self {
        Self { known: KeyMap::default(), values: Vec::new() }
    }
}

impl<T: Copy> Inheritance<T> {
    /// The value at `key`, or `root` for no key. It is `None` if the entity or one of its ancestors is missing.
    pub fn at(
        &mut self,
        world: &World,
        key: Option<Key>,
        root: T,
        inherit: impl Fn(T, Key, &Entity) -> T,
    ) -> Option<T> {
        let (mut unknown, mut above) = (SmallVec::<[_; 8]>::new(), key);
        let start = loop {
            let Some(key) = above else { break Some(root) };
            if let Some(&index) = self.known.get(&key) {
                break self.values[index];
            }
            // The bound ends the climb even if a damaged file holds a cycle.
            let Some(entity) = world.entity(key).filter(|_| unknown.len() < world.len()) else { break None };
            unknown.push((key, entity));
            above = entity.parent;
        };
        unknown.into_iter().rev().fold(start, |value, (key, entity)| {
            let value = value.map(|value| inherit(value, key, entity));
            self.known.insert(key, self.values.len());
            self.values.push(value);
            value
        })
    }
}

/// Which entities are active, along with all their ancestors.
pub type Activity = Inheritance<bool>;

impl Activity {
    pub fn is_active(&mut self, world: &World, key: Key) -> bool {
        self.at(world, Some(key), true, |active, _, entity| active && entity.is_active()) == Some(true)
    }
}
