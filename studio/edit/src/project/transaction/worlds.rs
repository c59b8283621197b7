use std::cmp::Reverse;
use std::sync::Arc;

use loam_scene::{AssetKind, EditError, EditLog, Entity, Key, Library, WorldEditor};
use rustc_hash::{FxHashMap, FxHashSet};

use super::Transaction;
use crate::Result;
use crate::assets::MAX_TYPE_DEPTH;
use crate::change::Change;
use crate::error::refuse;

impl Transaction<'_> {
    /// Edits the entities of a world or type: all of `edit`, or none. The instances of a type follow.
    pub fn edit_world<T>(
        &mut self,
        key: Key,
        edit: impl FnOnce(&mut WorldEditor<'_>) -> Result<T, EditError>,
    ) -> Result<T> {
        match self.asset(key)?.kind {
            AssetKind::World if self.project.mirrors.standing_in_for(key).is_some() => {
                let project = &mut *self.project;
                Ok(project.mirrors.edit(&*project.assets, &mut project.changes.warnings, edit)?)
            }
            AssetKind::World => self.edit_rows(key, edit),
            AssetKind::Type => self.nested(|transaction| {
                let held_before = FxHashSet::from_iter(transaction.assets().world(key)?.used_types());
                let (result, changed) = transaction.record_edit(key, |editor| {
                    editor.keep_to_one_root();
                    edit(editor)
                })?;
                // First, since the instances of a type that contains itself would grow without end.
                transaction.check_type(key, &held_before)?;
                transaction.refresh_instances_of(key, changed).map(|()| result)
            }),
            AssetKind::Model => {
                refuse!("'{}' is an imported model: change its source file, or an instance", self.assets().path(key))
            }
            kind => refuse!("'{}' is a {kind}, not a world", self.assets().path(key)),
        }
    }

    /// Makes these the only rows of an asset.
    pub(crate) fn replace_rows(&mut self, key: Key, rows: Vec<(Key, Arc<Entity>)>) -> Result<()> {
        self.assets().check_extent(key, &rows)?;
        self.edit_rows(key, |editor| put_only(editor, rows))
    }

    /// As [`Transaction::replace_rows`], with the checks that a type needs.
    pub(crate) fn replace_type_rows(&mut self, key: Key, rows: Vec<(Key, Arc<Entity>)>) -> Result<()> {
        self.assets().check_extent(key, &rows)?;
        self.edit_world(key, |editor| put_only(editor, rows))
    }

    pub(crate) fn edit_rows<T>(
        &mut self,
        key: Key,
        edit: impl FnOnce(&mut WorldEditor<'_>) -> Result<T, EditError>,
    ) -> Result<T> {
        let (result, changed) = self.record_edit(key, edit)?;
        self.refresh_instances_of(key, changed).map(|()| result)
    }

    /// Also tells whether a row changed.
    fn record_edit<T>(
        &mut self,
        key: Key,
        edit: impl FnOnce(&mut WorldEditor<'_>) -> Result<T, EditError>,
    ) -> Result<(T, bool)> {
        let (assets, mut log) = (self.assets().clone(), EditLog::default());
        let result =
            assets.change_world(key, |world| WorldEditor::new(world, &*assets, &mut log).atomically(edit))??;
        let project = &mut *self.project;
        project.changes.warnings.append(&mut log.warnings);
        if log.rows.is_empty() {
            return Ok((result, false));
        }
        project.changes.rows.entry(key).or_default().extend(log.rows.iter().map(|change| change.key));
        project.changes.entities.entry(key).or_default().append(&mut log.touched);
        project.journal.changes.extend(log.rows.into_iter().map(|change| Change::Row { world: key, change }));
        Ok((result, true))
    }

    fn refresh_instances_of(&mut self, key: Key, changed: bool) -> Result<()> {
        if !changed || self.assets().kind(key) == Some(AssetKind::World) {
            return Ok(());
        }
        self.project.assets.refresh_instances(FxHashSet::from_iter([key]), &mut self.project.changes)
    }

    pub(super) fn check_type(&self, key: Key, held_before: &FxHashSet<Key>) -> Result<()> {
        let assets = self.assets();
        if assets.world(key)?.children(None).len() != 1 {
            refuse!("The type '{}' must have exactly one root entity", assets.path(key));
        }
        if assets.world(key)?.used_types().all(|held| held_before.contains(&held)) {
            return Ok(());
        }
        let held = |key| assets.type_world(key).map(|world| world.used_types().collect()).unwrap_or_default();
        let holders = |key| {
            let holds_it = |user: &Key| assets.type_world(*user).is_some_and(|w| w.instances_of(key).next().is_some());
            assets.used_by(key).into_iter().filter(holds_it).collect()
        };
        if let Some(chain) = chain_to(key, key, &held, &mut FxHashSet::default()) {
            let chain = Vec::from_iter(chain.iter().rev().map(|held| format!("'{}'", assets.path(*held))));
            refuse!(
                "The type '{}' would contain itself: it would hold {}",
                assets.path(key),
                chain.join(", which holds ")
            );
        }
        let below = longest_chain(key, &held, &mut FxHashMap::default());
        if below > MAX_TYPE_DEPTH || below + longest_chain(key, &holders, &mut FxHashMap::default()) > MAX_TYPE_DEPTH {
            refuse!("The type '{}' would nest over {MAX_TYPE_DEPTH} deep", assets.path(key));
        }
        Ok(())
    }
}

fn put_only(editor: &mut WorldEditor<'_>, rows: Vec<(Key, Arc<Entity>)>) -> Result<(), EditError> {
    let kept: FxHashSet<Key> = rows.iter().map(|(key, _)| *key).collect();
    let mut dropped = Vec::from_iter(editor.world().rows().map(|(key, _)| key).filter(|key| !kept.contains(key)));
    dropped.sort_unstable_by_key(|key| Reverse(*key));
    editor.in_bulk(|editor| {
        dropped.into_iter().for_each(|key| editor.put(key, None));
        rows.into_iter().for_each(|(key, row)| editor.put(key, Some(row)));
    });
    Ok(())
}

/// A way by `next` from one type to another, last first and without the start.
fn chain_to(goal: Key, from: Key, next: &dyn Fn(Key) -> Vec<Key>, seen: &mut FxHashSet<Key>) -> Option<Vec<Key>> {
    next(from).into_iter().find_map(|step| {
        let rest =
            if step == goal { Vec::new() } else { seen.insert(step).then(|| chain_to(goal, step, next, seen))?? };
        Some([rest, vec![step]].concat())
    })
}

/// How many times `next` can be followed from a type. A cycle counts as too many.
fn longest_chain(key: Key, next: &dyn Fn(Key) -> Vec<Key>, known: &mut FxHashMap<Key, usize>) -> usize {
    if let Some(depth) = known.get(&key) {
        return *depth;
    }
    known.insert(key, MAX_TYPE_DEPTH);
    let depth = next(key).into_iter().map(|other| longest_chain(other, next, known) + 1).max().unwrap_or(0);
    known.insert(key, depth);
    depth
}
