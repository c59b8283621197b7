//! Making one of two folders at one path, since a folder is only a place.

use std::collections::BTreeMap;
use std::sync::Arc;

use loam_mud::fold_name;
use loam_scene::{AssetKind, Entity, Key, Value};

use super::Side;
use super::table::{Cell, Table};
use crate::Item;

/// Two new folders become the one with the lower key. A folder that one side replaced with a new one, as this does to a
/// teammate's, becomes the new one.
pub(super) fn unite(table: &mut Table<'_>) {
    let mut by_parent = BTreeMap::<Option<Key>, Vec<Key>>::new();
    for (key, cell) in &table.items {
        let comes_or_goes = |side: &Side| cell.added(*side).is_some() || cell.is_deleted(*side);
        if let Some(item) =
            cell.any().filter(|item| item.kind == AssetKind::Folder && Side::BOTH.iter().any(comes_or_goes))
        {
            by_parent.entry(item.parent).or_default().push(*key);
        }
    }
    let mut unseen = Vec::from_iter(by_parent.keys().copied());
    let mut successors = BTreeMap::new();
    while let Some(parent) = unseen.pop() {
        let mut by_name = BTreeMap::<String, Vec<Key>>::new();
        for key in by_parent.get(&parent).into_iter().flatten().filter(|key| !successors.contains_key(*key)) {
            table.items[key]
                .any()
                .into_iter()
                .for_each(|item| by_name.entry(fold_name(&item.name)).or_default().push(*key));
        }
        for (old, new) in by_name.into_values().filter_map(|keys| unite_pair(&mut table.items, &keys)) {
            successors.insert(old, new);
            let children = by_parent.remove(&Some(old)).unwrap_or_default();
            by_parent.entry(Some(new)).or_default().extend(children);
            unseen.push(Some(new));
        }
    }
    if !successors.is_empty() {
        redirect(table, |key| std::iter::successors(successors.get(&key), |key| successors.get(key)).last().copied());
    }
}

/// `keys` are the folders that come or go at one path. Gives the one that is no more, and its successor.
fn unite_pair(cells: &mut BTreeMap<Key, Cell<Item>>, keys: &[Key]) -> Option<(Key, Key)> {
    let added = Side::BOTH.map(|side| keys.iter().find_map(|key| Some((*key, cells[key].added(side)?.clone()))));
    let (old, new, cell) = match added {
        [Some(mine), Some(theirs)] => {
            let [(new, kept), (old, other)] = if mine.0 < theirs.0 { [mine, theirs] } else { [theirs, mine] };
            let item =
                Arc::new(Item { always_include: kept.always_include || other.always_include, ..Item::clone(&kept) });
            (old, new, Cell { base: None, sides: [Some(item.clone()), Some(item)] })
        }
        _ => {
            let (side, (new, item)) = Side::BOTH.into_iter().find_map(|side| Some((side, added[side].clone()?)))?;
            let old = *keys.iter().find(|key| cells[*key].is_deleted(side))?;
            let mut sides = cells[&old].sides.clone();
            sides[side] = Some(item);
            (old, new, Cell { base: cells[&old].base.clone(), sides })
        }
    };
    cells.extend([(new, cell), (old, Cell { base: None, sides: [None, None] })]);
    Some((old, new))
}

fn redirect(table: &mut Table<'_>, successor: impl Fn(Key) -> Option<Key>) {
    let retarget = |leaf: &Value| successor(leaf.as_asset()?).map(Value::Asset);
    for item in table.items.values_mut().flat_map(|cell| cell.sides.iter_mut().chain([&mut cell.base])).flatten() {
        let (parent, values) = (item.parent.and_then(&successor), item.values.replace_leaves(&retarget));
        if parent.is_some() || values.is_some() {
            let values = values.unwrap_or_else(|| item.values.clone());
            *item = Arc::new(Item { parent: parent.or(item.parent), values, ..Item::clone(item) });
        }
    }
    let cells = table.rows.values_mut().flat_map(BTreeMap::values_mut);
    for row in cells.flat_map(|cell| cell.sides.iter_mut().chain([&mut cell.base])).flatten() {
        if row.components.iter().any(|component| component.values.replace_leaves(&retarget).is_some()) {
            Entity::replace_leaves(Arc::make_mut(row), &retarget);
        }
    }
}
