//! Merging each cell, once it is known what stays.
//!
//! Deleting something clears the references to it. That is no edit to dispute, so it is taken back before a cell is
//! merged, and done again afterwards for what is really gone.

use std::collections::BTreeMap;
use std::sync::Arc;

use loam_scene::{Entity, Key};
use rustc_hash::FxHashSet;

use super::Side;
use super::judge::Judge;
use super::losses::{Fate, Losses};
use super::references::{Content, Thing};
use super::table::{Cell, Merged, Table};
use super::unpacking::repacked;
use super::values::{Merger, agreed};

pub(super) fn combine<'a>(table: &'a Table<'a>, losses: &[Losses<'_>; 2], judge: &Judge<'_>) -> Merged<'a> {
    let items = table.items.iter().map(|(key, cell)| (*key, merge_cell(Thing::Asset(*key), cell, losses, judge)));
    let items = items.collect();
    let rows_of = |asset: Key| {
        let merged = |(key, cell)| {
            let repacked = repacked(asset, key, cell, losses);
            (key, merge_cell(Thing::Entity(asset, key), repacked.as_ref().unwrap_or(cell), losses, judge))
        };
        (asset, BTreeMap::from_iter(table.cells(asset).map(merged)))
    };
    Merged { table, items, rows: table.rows.keys().copied().map(rows_of).collect() }
}

pub(super) fn clear_references(merged: &mut Merged<'_>, losses: &[Losses<'_>; 2]) {
    let table = merged.table;
    for side in Side::BOTH.into_iter().filter(|side| !losses[*side].is_empty()) {
        for (content, (key, cell)) in merged.items.values_mut().zip(&table.items) {
            clear(*key, content, &cell.sides[side], &losses[side]);
        }
        for (&asset, rows) in &mut merged.rows {
            for (row, (_, cell)) in rows.values_mut().zip(table.cells(asset)) {
                clear(asset, row, &cell.sides[side], &losses[side]);
            }
        }
    }
    for rows in merged.rows.values_mut() {
        let has_gone = |instance: Key| {
            rows.get(&instance).is_some_and(|row| row.as_ref().is_none_or(|it| it.instance_of().is_none()))
        };
        let is_stray =
            |row: &Option<Arc<Entity>>| row.as_ref().and_then(|row| row.owning_instance()).is_some_and(has_gone);
        let strays = Vec::from_iter(rows.iter().filter(|(_, row)| is_stray(row)).map(|(key, _)| (*key, None)));
        rows.extend(strays);
    }
}

fn merge_cell<T: Content>(thing: Thing, cell: &Cell<T>, losses: &[Losses<'_>; 2], judge: &Judge<'_>) -> Option<Arc<T>> {
    let fates = Side::BOTH.map(|side| losses[side].fate(thing));
    let is_disputed = agreed(Some(&cell.base), &cell.sides).is_none();
    let sides = Side::BOTH.map(|side| {
        let content = cell.sides[side].as_ref().filter(|content| !content.is_removal());
        match (content, &cell.base) {
            (None, _) if fates[side] == Fate::Kept => cell.base.clone(),
            (Some(_), _) if fates[side.other()] == Fate::Gone && fates[side] != Fate::Gone => cell.base.clone(),
            (Some(content), Some(base)) if is_disputed || !losses[side].kept.is_empty() => {
                Some(uncleared::<T>(thing.asset(), base, content, &losses[side]))
            }
            _ => cell.sides[side].clone(),
        }
    });
    if let Some(side) = agreed(Some(&cell.base), &sides) {
        return sides[side].clone();
    }
    let merger = Merger { judge: Some(judge), about: thing, component: None };
    T::merge(merger, cell.base.as_deref(), sides.each_ref().map(Option::as_deref)).map(Arc::new)
}

/// One side's content, with the references that its own deletions cleared.
fn uncleared<T: Content>(asset: Key, base: &T, content: &Arc<T>, losses: &Losses<'_>) -> Arc<T> {
    let is_lost = |thing| !losses.causes(thing).is_empty();
    if **content == *base || !base.references(asset).iter().any(|reference| is_lost(reference.target)) {
        return content.clone();
    }
    let restored = T::merge(Merger::unasking(), Some(&base.cleared(asset, &is_lost)), [Some(base), Some(content)]);
    restored.map_or_else(|| content.clone(), Arc::new)
}

/// What the deleting side itself still refers to, such as a child that left a type, is left as it is there.
fn clear<T: Content>(asset: Key, merged: &mut Option<Arc<T>>, deleters: &Option<Arc<T>>, losses: &Losses<'_>) {
    let Some(content) = merged.as_ref().filter(|_| merged != deleters) else { return };
    let held = FxHashSet::from_iter(deleters.iter().flat_map(|it| it.references(asset)));
    let targets = content.references(asset).into_iter().filter(|it| !held.contains(it)).map(|it| it.target);
    let gone = FxHashSet::from_iter(targets.filter(|target| losses.fate(*target) == Fate::Gone));
    if !gone.is_empty() {
        *merged = Some(Arc::new(content.cleared(asset, &|thing| gone.contains(&thing))));
    }
}
