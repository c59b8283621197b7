//! Questions about many entities at once. Each visits an entity once, however deep the tree.

use loam_scene::{Entity, Key, World};
use rustc_hash::{FxHashMap, FxHashSet};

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
    known: FxHashMap<Key, Option<T>>,
}

impl<T> Default for Inheritance<T> {
    fn default() -> Self {
        Self { known: FxHashMap::default() }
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
        let lineage = key.into_iter().flat_map(|key| world.lineage(key));
        let unknown: Vec<Key> = lineage.take_while(|key| !self.known.contains_key(key)).collect();
        let above = unknown.last().map_or(key, |topmost| world.parent(*topmost));
        let start = above.map_or(Some(root), |key| self.known.get(&key).copied().flatten());
        unknown.into_iter().rev().fold(start, |value, key| {
            let value = value.zip(world.entity(key)).map(|(value, entity)| inherit(value, key, entity));
            self.known.insert(key, value);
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
