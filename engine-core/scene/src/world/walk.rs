//! Walking the tree. Nothing here recurses, so a chain of any depth is safe.

use glam::DAffine3;
use rustc_hash::FxHashSet;

use super::World;
use crate::Key;

impl World {
    /// Everything beneath `parent`, or the whole world, in tree order.
    pub fn walk(&self, parent: Option<Key>) -> impl Iterator<Item = Key> {
        let mut stack = vec![self.children(parent).iter()];
        let next = move || {
            loop {
                match stack.last_mut()?.next() {
                    Some(&key) => {
                        stack.extend(self.children.get(&Some(key)).map(|children| children.iter()));
                        return Some(key);
                    }
                    None => drop(stack.pop()),
                }
            }
        };
        // The bound ends the walk even if a damaged file holds a cycle.
        std::iter::from_fn(next).take(self.len())
    }

    /// The entity and everything beneath it, in tree order.
    pub fn subtree(&self, key: Key) -> impl Iterator<Item = Key> {
        std::iter::once(key).chain(self.walk(Some(key)))
    }

    pub fn parent(&self, key: Key) -> Option<Key> {
        self.entity(key)?.parent
    }

    /// The entity, its parent, and so on up to a root.
    pub fn lineage(&self, key: Key) -> impl Iterator<Item = Key> {
        std::iter::successors(Some(key), |key| self.parent(*key)).take(self.len() + 1)
    }

    /// From the entity's space to the world's, with any postures; the identity for `None`.
    pub fn world_matrix(&self, key: Option<Key>) -> DAffine3 {
        self.world_matrix_posed_as(self, key)
    }

    /// Those of `keys` that exist and have no ancestor among them, once each.
    pub fn topmost(&self, keys: &[Key]) -> Vec<Key> {
        let all: FxHashSet<Key> = keys.iter().copied().collect();
        let mut seen = FxHashSet::default();
        let is_topmost = |key: &Key| {
            self.entity(*key).is_some() && !self.lineage(*key).skip(1).any(|k| all.contains(&k)) && seen.insert(*key)
        };
        keys.iter().copied().filter(is_topmost).collect()
    }

    pub fn sort_in_tree_order(&self, keys: &mut [Key]) {
        keys.sort_by_cached_key(|key| {
            let mut path: Vec<_> = self.lineage(*key).map(|key| (self.entity(key).map(|e| &e.order), key)).collect();
            path.reverse();
            path
        });
    }

    /// The entity's name after those of its ancestors, for messages.
    pub fn path(&self, key: Key) -> String {
        const MOST_NAMES: usize = 8;
        let mut names: Vec<_> =
            self.lineage(key).take(MOST_NAMES).filter_map(|key| Some(self.entity(key)?.name())).collect();
        names.reverse();
        names.join("/")
    }
}
