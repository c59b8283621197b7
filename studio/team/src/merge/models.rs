//! Choosing between two reimports of one model. A mix of their nodes and parts would be no file's.

use std::collections::BTreeMap;
use std::sync::Arc;

use loam_scene::{AssetKind, Key, Record, builtin};

use super::judge::{Judge, MOST_DETAILS, Question};
use super::references::{Thing, is_part};
use super::table::{Cell, Merged, Table};
use super::{ConflictKind, ConflictSide, Side};
use crate::Item;
use crate::describe::counted;

/// Where a texture part keeps its copy of the model's settings, among what was imported.
const SETTINGS_COPY: &str = "values";

/// The losing side's reimport becomes the base. The winning one then replaces it as any reimport would, and what the
/// loser did with nodes and parts that only it had comes up as a conflict with a deletion.
pub(super) fn choose_sources(table: &mut Table<'_>, judge: &Judge<'_>) {
    let mut models = BTreeMap::<Key, Vec<Key>>::new();
    for (key, cell) in table.items.iter().filter(|(_, cell)| Side::BOTH.iter().any(|side| is_reimported(cell, *side))) {
        let model = cell.any().and_then(|item| if item.kind == AssetKind::Model { Some(*key) } else { item.parent });
        model.into_iter().for_each(|model| models.entry(model).or_default().push(*key));
    }
    for asset in table.rows.keys().filter(|asset| table.kind(**asset) == Some(AssetKind::Model)) {
        models.entry(*asset).or_default();
    }
    for (model, items) in models {
        let Some(loser) = ask(table, model, &items, judge).map(Side::other) else { continue };
        for cell in table.rows.get_mut(&model).into_iter().flat_map(BTreeMap::values_mut) {
            cell.base = cell.sides[loser].clone();
        }
        for key in items {
            let Some(cell) = table.items.get_mut(&key) else { continue };
            cell.base = cell.sides[loser].as_deref().map(|source| {
                let mut base =
                    cell.base.as_deref().cloned().unwrap_or_else(|| Item { values: Record::EMPTY, ..source.clone() });
                if is_part(source) {
                    (base.name, base.data) = (source.name.clone(), source.data);
                }
                Arc::new(Item { imported: source.imported.clone(), ..base })
            });
        }
    }
}

/// A texture follows the merged settings of its model, as it would in the editor.
pub(super) fn pass_on_settings(merged: &mut Merged<'_>) {
    let textures = merged.items.iter().filter_map(|(key, item)| Some((*key, item.clone()?)));
    for (key, texture) in Vec::from_iter(textures.filter(|(_, item)| item.kind == AssetKind::Texture && is_part(item)))
    {
        let is_shared = |model: &Key| merged.table.items.get(model).is_some_and(|cell| cell.sides[0] != cell.sides[1]);
        let Some(model) = texture.parent.filter(is_shared).and_then(|model| merged.item(model)) else { continue };
        let fields = builtin::TEXTURE_IMPORT.fields.iter();
        let settings =
            Record::from_iter(fields.filter_map(|it| Some((it.name.clone(), it.stored(&model.values)?.clone()))));
        let imported = texture.imported.without(SETTINGS_COPY);
        let imported = if settings.is_empty() { imported } else { imported.with(SETTINGS_COPY, settings) };
        merged.put_item(key, Item { imported, ..Item::clone(&texture) });
    }
}

/// What the model's file gave to this item.
fn source(item: &Option<Arc<Item>>) -> Record {
    match item {
        Some(item) if item.kind == AssetKind::Texture => item.imported.without(SETTINGS_COPY),
        item => item.as_ref().map(|item| item.imported.clone()).unwrap_or_default(),
    }
}

fn is_reimported(cell: &Cell<Item>, side: Side) -> bool {
    // A part that has left the file has no place, and a user can delete it.
    let is_departed = cell.base.as_ref().is_some_and(|item| is_part(item) && item.imported.get("place").is_none());
    source(&cell.sides[side]) != source(&cell.base) && !(is_departed && cell.is_deleted(side))
}

/// `items` are the model's own and its parts, where either side's source differs from the base.
fn ask(table: &Table<'_>, model: Key, items: &[Key], judge: &Judge<'_>) -> Option<Side> {
    let changed_rows = |side| table.cells(model).filter(|(_, cell)| cell.is_changed(side)).count();
    let changed_items = |side| items.iter().filter(move |key| is_reimported(&table.items[*key], side));
    let reimported = |side: &Side| {
        table.item(*side, model).is_some() && (changed_rows(*side) > 0 || changed_items(*side).next().is_some())
    };
    if !Side::BOTH.iter().all(reimported) {
        return None;
    }
    let contents = Side::BOTH.map(|side| {
        let rows = Vec::from_iter(table.cells(model).map(|(key, cell)| (key, &cell.sides[side])));
        (rows, Vec::from_iter(items.iter().map(|key| (key, source(&table.items[key].sides[side])))))
    });
    let show = |side: Side| {
        let parts = || changed_items(side).filter(|key| **key != model);
        let detail = |key: &Key| {
            let cell = &table.items[key];
            let deed = if cell.is_deleted(side) {
                "removed"
            } else if cell.base.is_none() {
                "added"
            } else {
                "changed"
            };
            (judge.name(Thing::Asset(*key)), deed.to_owned())
        };
        let (nodes, count) = (counted(changed_rows(side), "node", "nodes"), counted(parts().count(), "part", "parts"));
        let details = parts().take(MOST_DETAILS).map(detail).collect();
        ConflictSide { details, ..ConflictSide::saying(format!("a file that changes {nodes} and {count}")) }
    };
    (contents[0] != contents[1]).then(|| {
        judge.ask(Question {
            kind: ConflictKind::Data,
            about: Thing::Asset(model),
            place: &"source",
            values: [&contents[0], &contents[1]],
            what: "it was reimported on both sides".into(),
            sides: Side::BOTH.map(show),
        })
    })
}
