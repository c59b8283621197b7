//! What differs between two versions.

use std::collections::btree_map::Entry;
use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use loam_scene::{ContentHash, Entity, Key};

use crate::{Item, hash_in};

/// It holds no change whose sides are equal. An asset that comes or goes has all of its rows here too.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Delta {
    pub items: BTreeMap<Key, Change<Item>>,
    /// By asset, then by entity.
    pub rows: BTreeMap<Key, BTreeMap<Key, Change<Entity>>>,
}

/// `None` means that it does not exist on that side.
#[derive(Clone, Debug, PartialEq)]
pub struct Change<T> {
    pub before: Option<Arc<T>>,
    pub after: Option<Arc<T>>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Mark {
    Added,
    Changed,
    Deleted,
}

impl Delta {
    pub fn is_empty(&self) -> bool {
        self.items.is_empty() && self.rows.is_empty()
    }

    /// Those whose item or rows differ.
    pub fn assets(&self) -> BTreeSet<Key> {
        self.items.keys().chain(self.rows.keys()).copied().collect()
    }

    pub fn mark(&self, asset: Key) -> Option<Mark> {
        self.items.get(&asset).map(Change::mark).or(self.rows.contains_key(&asset).then_some(Mark::Changed))
    }

    pub fn row(&self, asset: Key, key: Key) -> Option<&Change<Entity>> {
        self.rows.get(&asset)?.get(&key)
    }

    /// Adds a change after any that the item has here already.
    pub fn put_item(&mut self, key: Key, before: Option<Arc<Item>>, after: Option<Arc<Item>>) {
        follow(&mut self.items, key, Change { before, after });
    }

    pub fn put_row(&mut self, asset: Key, key: Key, before: Option<Arc<Entity>>, after: Option<Arc<Entity>>) {
        let rows = self.rows.entry(asset).or_default();
        follow(rows, key, Change { before, after });
        if rows.is_empty() {
            self.rows.remove(&asset);
        }
    }

    /// This and then a delta that starts where this ends.
    #[must_use]
    pub fn then(mut self, later: &Self) -> Self {
        later.items.iter().for_each(|(key, it)| self.put_item(*key, it.before.clone(), it.after.clone()));
        for (asset, rows) in &later.rows {
            rows.iter().for_each(|(key, it)| self.put_row(*asset, *key, it.before.clone(), it.after.clone()));
        }
        self
    }

    #[must_use]
    pub fn reversed(mut self) -> Self {
        self.items.values_mut().for_each(|it| std::mem::swap(&mut it.before, &mut it.after));
        self.rows.values_mut().flatten().for_each(|(_, it)| std::mem::swap(&mut it.before, &mut it.after));
        self
    }

    /// The bulk data that an item or row refers to afterwards, and did not before.
    pub fn new_data(&self) -> BTreeSet<ContentHash> {
        let of_item = |side: &Option<Arc<Item>>| side.as_ref().and_then(|item| item.data);
        let of_row = |side: &Option<Arc<Entity>>| -> BTreeSet<ContentHash> {
            side.iter().flat_map(|row| row.pieces().into_values()).filter_map(|data| hash_in(&data)).collect()
        };
        let items =
            self.items.values().filter_map(|it| of_item(&it.after).filter(|new| of_item(&it.before) != Some(*new)));
        let rows =
            self.rows.values().flat_map(BTreeMap::values).flat_map(|it| &of_row(&it.after) - &of_row(&it.before));
        items.chain(rows).collect()
    }
}

impl<T> Change<T> {
    pub fn mark(&self) -> Mark {
        match (&self.before, &self.after) {
            (None, _) => Mark::Added,
            (_, None) => Mark::Deleted,
            _ => Mark::Changed,
        }
    }
}

fn follow<T: PartialEq>(changes: &mut BTreeMap<Key, Change<T>>, key: Key, later: Change<T>) {
    match changes.entry(key) {
        Entry::Occupied(earlier) if earlier.get().before == later.after => drop(earlier.remove()),
        Entry::Occupied(mut earlier) => earlier.get_mut().after = later.after,
        Entry::Vacant(place) if later.before != later.after => drop(place.insert(later)),
        Entry::Vacant(_) => {}
    }
}
