//! The difference between two trees.

use std::collections::{BTreeMap, BTreeSet};

use loam_formats::xml::Rows;
use loam_scene::{Entity, Key};
use rustc_hash::FxHashSet;

use super::Tree;
use super::source::{batches, in_parallel};
use crate::{Change, Delta, Progress, Result, Version};

impl Tree {
    /// It reads only the files that differ.
    pub fn delta_to(&self, other: &Self, progress: &Progress) -> Result<Delta> {
        let keys = self.contents.assets.keys().chain(other.contents.assets.keys());
        let keys = Vec::from_iter(BTreeSet::from_iter(keys.copied().filter(|key| !self.has_files_of(other, *key))));
        let mut delta = Delta::default();
        for batch in batches(&keys, "Comparing", progress) {
            let found = in_parallel(batch, progress, |key| {
                let is_same = self.entry(*key).zip(other.entry(*key)).is_some_and(|(one, two)| one.has_item_of(two));
                let items = if is_same { (None, None) } else { (self.item(*key)?, other.item(*key)?) };
                let before = self.rows_apart_from(other, *key, progress)?;
                Ok((items, row_changes(before, other.rows_apart_from(self, *key, progress)?)))
            })?;
            for (key, ((before, after), rows)) in batch.iter().zip(found) {
                delta.put_item(*key, before, after);
                delta.rows.extend((!rows.is_empty()).then_some((*key, rows)));
            }
        }
        Ok(delta)
    }

    fn has_files_of(&self, other: &Self, asset: Key) -> bool {
        self.entry(asset).zip(other.entry(asset)).is_some_and(|(one, two)| one.has_item_of(two) && one.has_rows_of(two))
    }

    /// The asset's rows in the files that `other` lacks.
    fn rows_apart_from(&self, other: &Self, asset: Key, progress: &Progress) -> Result<Rows> {
        let [own, others] = [self, other].map(|tree| tree.entry(asset).into_iter().flat_map(|it| it.shards.all()));
        let shared = FxHashSet::from_iter(others.map(|sheet| &sheet.file.id));
        self.source.rows(&Vec::from_iter(own.filter(|sheet| !shared.contains(&sheet.file.id))), progress)
    }
}

fn row_changes(before: Rows, after: Rows) -> BTreeMap<Key, Change<Entity>> {
    let mut changes = Vec::new();
    let mut before = before.into_iter().peekable();
    let deleted = |(key, row)| (key, Change { before: Some(row), after: None });
    for (key, row) in after {
        changes.extend(std::iter::from_fn(|| before.next_if(|(old, _)| *old < key)).map(deleted));
        let change = Change { before: before.next_if(|(old, _)| *old == key).map(|(_, old)| old), after: Some(row) };
        changes.extend((change.before != change.after).then_some((key, change)));
    }
    changes.into_iter().chain(before.map(deleted)).collect()
}
