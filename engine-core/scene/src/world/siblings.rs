//! Keeping each list of children in order.

use std::cmp::Ordering;
use std::collections::VecDeque;

use super::{World, shrink};
use crate::{Entity, Key, KeyMap, KeySet};

/// The latest entities to come, go or move, each with its old and its new parent.
#[derive(Clone, Debug, Default)]
pub(super) struct Reshaping {
    revision: u64,
    latest: VecDeque<(Key, [Option<Key>; 2])>,
}

/// What [`World::in_bulk`] has put off.
#[derive(Clone, Debug, Default)]
pub(super) struct Bulk {
    /// How often a long list was changed on the spot.
    shifts: usize,
    /// For each list that is out of date, the entities that may have joined or left it.
    pending: KeyMap<KeySet, Option<Key>>,
}

const MOST_REMEMBERED: usize = 64;
const LONG_LIST: usize = 1000;
/// Making a long list anew costs about as much as shifting it this often.
const MOST_SHIFTS: usize = 32;

impl World {
    /// The children of an entity, or the roots, in order.
    pub fn children(&self, parent: Option<Key>) -> &[Key] {
        self.children.get(&parent).map_or(&[], Vec::as_slice)
    }

    /// The entity's place among its siblings.
    pub fn sibling_index(&self, key: Key) -> Option<usize> {
        self.search_siblings(key, self.entity(key)?).ok()
    }

    /// Changes whenever an entity comes, goes or moves in the tree.
    pub fn tree_revision(&self) -> u64 {
        self.reshaping.revision
    }

    /// What has come, gone or moved since a [`World::tree_revision`], each with the parents that this concerned. `None` if
    /// that is more than a few.
    pub fn reshaped_since(&self, revision: u64) -> Option<impl Iterator<Item = (Key, [Option<Key>; 2])>> {
        let count = usize::try_from(self.reshaping.revision.checked_sub(revision)?).ok()?;
        let latest = &self.reshaping.latest;
        Some(latest.range(latest.len().checked_sub(count)?..).copied())
    }

    /// Runs `edit`, which may put many rows, and puts long lists of children in order once at its end, not at each row. So
    /// `edit` must not read a list of children after changing it.
    pub fn in_bulk<T>(&mut self, edit: impl FnOnce(&mut Self) -> T) -> T {
        /// Ends it even after a panic.
        struct Open<'a>(&'a mut World);

        impl Drop for Open<'_> {
            fn drop(&mut self) {
                let pending = self.0.bulk.take().unwrap_or_default().pending;
                pending.into_iter().for_each(|(parent, keys)| self.0.settle(parent, &keys));
            }
        }

        self.bulk.get_or_insert_default();
        let open = Open(self);
        edit(open.0)
    }

    pub(super) fn relink(&mut self, key: Key, old: Option<&Entity>, new: Option<&Entity>) {
        self.reshaping.note(key, [old.or(new), new.or(old)].map(|entity| entity?.parent));
        if let Some(old) = old
            && !self.postpone(old.parent, key)
            && let Ok(index) = self.search_siblings(key, old)
        {
            shrink(self.children.entry(old.parent), |siblings| {
                siblings.remove(index);
                siblings.is_empty()
            });
        }
        if let Some(new) = new
            && !self.postpone(new.parent, key)
            && let Err(index) = self.search_siblings(key, new)
        {
            self.children.entry(new.parent).or_default().insert(index, key);
        }
    }

    /// Tells whether the list waits for the end of [`World::in_bulk`].
    fn postpone(&mut self, parent: Option<Key>, key: Key) -> bool {
        let Some(bulk) = &mut self.bulk else { return false };
        if !bulk.pending.contains_key(&parent) {
            let is_long = self.children.get(&parent).is_some_and(|siblings| siblings.len() > LONG_LIST);
            bulk.shifts += usize::from(is_long);
            if !is_long || bulk.shifts <= MOST_SHIFTS {
                return false;
            }
        }
        bulk.pending.entry(parent).or_default().insert(key);
        true
    }

    fn settle(&mut self, parent: Option<Key>, changed: &KeySet) {
        let mut stayed = self.children.remove(&parent).unwrap_or_default();
        stayed.retain(|key| !changed.contains(key));
        let placed = |key: &Key| self.entity(*key).filter(|it| it.parent == parent).map(|it| (&it.order, *key));
        let mut arrivals = Vec::from_iter(changed.iter().filter_map(placed));
        arrivals.sort_unstable();
        let (mut siblings, mut rest) = (Vec::with_capacity(stayed.len() + arrivals.len()), &stayed[..]);
        for arrival in arrivals {
            let is_before = |sibling: &Key| placed(sibling) < Some(arrival);
            // Arrivals are often close together, so the search widens from the last.
            let mut reach = 1;
            while rest.get(reach).is_some_and(is_before) {
                reach *= 2;
            }
            let (before, after) = rest.split_at(rest[..reach.min(rest.len())].partition_point(is_before));
            siblings.extend_from_slice(before);
            siblings.push(arrival.1);
            rest = after;
        }
        siblings.extend_from_slice(rest);
        self.children.extend((!siblings.is_empty()).then_some((parent, siblings)));
    }

    fn search_siblings(&self, key: Key, entity: &Entity) -> Result<usize, usize> {
        let siblings = self.children(entity.parent);
        let compare = |sibling: &Key| {
            (self.entity(*sibling).map(|sibling| &sibling.order), *sibling).cmp(&(Some(&entity.order), key))
        };
        match siblings.last().map(compare) {
            Some(Ordering::Less) => Err(siblings.len()),
            Some(Ordering::Equal) => Ok(siblings.len() - 1),
            _ => siblings.binary_search_by(compare),
        }
    }
}

impl Reshaping {
    pub(super) fn note(&mut self, key: Key, parents: [Option<Key>; 2]) {
        self.revision += 1;
        if self.latest.len() == MOST_REMEMBERED {
            self.latest.pop_front();
        }
        self.latest.push_back((key, parents));
    }
}
