//! Questions about many entities at once. Each visits an entity once, however deep the tree.

use loam_scene::{Entity, Key, World};
use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::SmallVec;

/// These entities and all beneath them, once each.
pub(crate) fn subtrees(world: &World, roots: impl IntoIterator<Item = Key>) -> Vec<Key> {
    let (mut unvisited, mut seen, mut found) = (Vec::from_iter(roots), FxHashSet::default(), Vec::new());
    while let Some(key) = unvisited.pop() {
        if seen.insert(key) {
            found.push(key);
            unvisited.extend(world.children(Some(key)));
        }
    }
    found
}

/// Those of `keys` that are in the tree, in its order.
pub(crate) fn in_tree_order(world: &World, keys: &FxHashSet<Key>) -> Vec<Key> {
    let mut families: FxHashMap<Option<Key>, Vec<Key>> = FxHashMap::default();
    let mut seen = FxHashSet::default();
    for key in keys.iter().filter(|key| world.entity(**key).is_some()) {
        for key in world.lineage(*key).take_while(|key| seen.insert(*key)) {
            families.entry(world.parent(key)).or_default().push(key);
        }
    }
    let mut last_first = |parent| {
        let mut family = families.remove(&parent).unwrap_or_default();
        family.sort_by_key(|key| std::cmp::Reverse((world.entity(*key).map(|entity| &entity.order), *key)));
        family
    };
    let (mut unvisited, mut ordered) = (last_first(None), Vec::new());
    while let Some(key) = unvisited.pop() {
        ordered.extend(keys.get(&key));
        unvisited.extend(last_first(Some(key)));
    }
    ordered
}

/// A value that entities inherit from their ancestors, worked out once for each.
pub(crate) struct Inheritance<T> {
    /// Places in `values`, which can be large and would make the table slow to grow.
    known: FxHashMap<Key, usize>,
    values: Vec<Option<T>>,
}

impl<T> Default for Inheritance<T> {
    fn default() -> Self {
        Self { known: FxHashMap::default(), values: Vec::new() }
    }
}

impl<T: Copy> Inheritance<T> {
    /// The value at `key`, or `root` for no key. It is `None` if the entity or one of its ancestors is missing.
    pub(crate) fn at(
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
pub(crate) type Activity = Inheritance<bool>;

impl Activity {
    pub(crate) fn is_active(&mut self, world: &World, key: Key) -> bool {
        self.at(world, Some(key), true, |active, _, entity| active && entity.is_active()) == Some(true)
    }
}

/// Whether a change reaches the entity's descendants: their place in the tree, or whether they take part.
pub(crate) fn is_structural(before: Option<&Entity>, after: Option<&Entity>) -> bool {
    let [before, after] = [before, after].map(|entity| entity.map(|it| (it.parent, &it.order, it.is_active())));
    before != after
}
