//! Walking the tree. Nothing here recurses, so a chain of any depth is safe.

use std::cmp::Reverse;

use glam::{DAffine3, DVec3};
use rustc_hash::FxHashSet;

use super::{Inheritance, World};
use crate::{Entity, HandleSpace, Key, KeyMap, KeySet};

impl World {
    /// The mean of the origins of the topmost of these entities.
    pub(crate) fn center(&self, keys: &[Key]) -> DVec3 {
        let topmost = self.topmost(keys);
        let origins = topmost.iter().copied().map(Some).map(self.world_matrices()).map(|matrix| matrix.translation);
        origins.sum::<DVec3>() / topmost.len().max(1) as f64
    }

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

    /// Whether it and all its ancestors are active. To ask of many entities, use an `Activity`.
    pub fn is_active_in_tree(&self, key: Key) -> bool {
        self.lineage(key).all(|key| self.entity(key).is_some_and(|entity| entity.is_active()))
    }

    /// From the entity's space to the world's, with any postures; the identity for `None`.
    pub fn world_matrix(&self, key: Option<Key>) -> DAffine3 {
        self.world_matrix_posed_as(self, key)
    }

    /// Those of `keys` that exist and have no ancestor among them, once each.
    pub fn topmost(&self, keys: &[Key]) -> Vec<Key> {
        if let [only] = keys {
            return Vec::from_iter(self.entity(*only).map(|_| *only));
        }
        let all = KeySet::from_iter(keys.iter().copied());
        let (mut known, mut climbed) = (KeyMap::default(), Vec::new());
        let mut is_covered = |parent: Key| {
            let mut answer = |key: Key| {
                let answer = if all.contains(&key) { Some(true) } else { known.get(&key).copied() };
                climbed.extend(answer.is_none().then_some(key));
                answer
            };
            let is_covered = answer(parent).or_else(|| self.lineage(parent).skip(1).find_map(answer)) == Some(true);
            known.extend(climbed.drain(..).map(|key| (key, is_covered)));
            is_covered
        };
        let mut seen = (all.len() < keys.len()).then(KeySet::default);
        let is_topmost = |key: &Key| {
            self.entity(*key).is_some_and(|entity| !entity.parent.is_some_and(&mut is_covered))
                && seen.as_mut().is_none_or(|seen| seen.insert(*key))
        };
        keys.iter().copied().filter(is_topmost).collect()
    }

    /// Those of `keys` that are in the tree, in its order. It visits each of their ancestors once.
    pub fn in_tree_order(&self, keys: &FxHashSet<Key>) -> Vec<Key> {
        let (mut families, mut seen) = (KeyMap::<Vec<Key>, Option<Key>>::default(), KeySet::default());
        for key in keys.iter().filter(|key| self.entity(**key).is_some()) {
            for key in self.lineage(*key).take_while(|key| seen.insert(*key)) {
                families.entry(self.parent(key)).or_default().push(key);
            }
        }
        let mut last_first = |parent| {
            let mut family = families.remove(&parent).unwrap_or_default();
            family.sort_by_cached_key(|key| Reverse((self.entity(*key).map(|entity| &entity.order), *key)));
            family
        };
        let (mut unvisited, mut ordered) = (last_first(None), Vec::new());
        while let Some(key) = unvisited.pop() {
            ordered.extend(keys.get(&key));
            unvisited.extend(last_first(Some(key)));
        }
        ordered
    }

    /// What is not in the tree comes first.
    pub fn sort_in_tree_order(&self, keys: &mut [Key]) {
        if keys.len() > 1 {
            let ordered = self.in_tree_order(&keys.iter().copied().collect());
            let ranks = KeyMap::<usize>::from_iter(ordered.into_iter().zip(0..));
            keys.sort_by_cached_key(|key| (ranks.get(key).copied(), *key));
        }
    }

    /// As [`World::world_matrix`], for asking about many entities. Each ancestor is visited once.
    pub fn world_matrices(&self) -> impl FnMut(Option<Key>) -> DAffine3 {
        let mut known = Inheritance::default();
        let inherit = move |above: DAffine3, key, entity: &Entity| above * self.local(key, entity).precise_matrix();
        move |key| {
            let entity = key.and_then(|key| Some((key, self.entity(key)?)));
            let found = entity.and_then(|(key, entity)| {
                Some(inherit(known.at(self, entity.parent, DAffine3::IDENTITY, inherit)?, key, entity))
            });
            found.unwrap_or_else(|| self.world_matrix(key))
        }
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

impl HandleSpace {
    /// From the point's space to the world's.
    pub fn matrix(self, world: &World, entity: Key) -> DAffine3 {
        match self {
            Self::Local => world.world_matrix(Some(entity)),
            Self::Parent => world.world_matrix(world.parent(entity)),
            Self::World => DAffine3::IDENTITY,
            Self::Offset => DAffine3::from_translation(world.world_matrix(Some(entity)).translation),
        }
    }
}
