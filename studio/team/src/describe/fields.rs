//! The fields in which two rows or two items differ.

use std::collections::{BTreeMap, BTreeSet};

use loam_scene::brush::SOLIDS;
use loam_scene::bulk::{BULK, pieces_in};
use loam_scene::terrain::Sheet;
use loam_scene::{AssetKind, Component, Entity, Key, Name, Origin, OverrideState, Record, Role, Value, builtin};

use super::FieldDiff;
use super::words::{Words, counted, data_name, one_line};
use crate::Item;

/// The value of a component itself, as against its fields.
pub(super) const PRESENT: &str = "present";
/// That of an inherited entity or component that an instance does without.
pub(super) const REMOVED: &str = "removed";

/// Before and after.
pub(super) type Pair<T> = [Option<T>; 2];

/// A row that comes or goes is told without its name, parent and order, which its path stands for.
pub(crate) fn row_fields(words: [&Words<'_>; 2], asset: Key, rows: Pair<&Entity>) -> Vec<FieldDiff> {
    let mut fields = Fields { words, asset, found: Vec::new() };
    let is_placed = rows.iter().all(|row| row.is_some_and(|row| row.owning_instance().is_none()));
    let is_override = rows.iter().flatten().any(|row| row.owning_instance().is_some());
    let unless_new =
        |row: &Entity| if is_placed || is_override { row.properties.clone() } else { row.properties.without("name") };
    fields.records("", rows.map(|row| row.map(unless_new)).each_ref().map(Option::as_ref));
    if is_placed {
        let parents = rows.map(|row| row.map(|row| row.parent));
        fields.put("parent", parents, |words, parent| parent.map_or("none".into(), |it| words.entity(asset, it)));
        if parents[0] == parents[1] {
            fields.put("order", rows.map(|row| row.map(|row| &row.order)), |_, order| order.to_string());
        }
    }
    fields.put("type", rows.map(|row| row?.instance_of()), |words, key| words.asset(*key));
    let is_removal = |row: &&Entity| matches!(row.origin, Origin::Inherited { state: OverrideState::Removed, .. });
    fields.put("inherited entity", rows.map(|row| row.filter(is_removal).map(|_| REMOVED)), |_, it| (*it).into());
    fields.records("Transform.", rows.map(|row| row.map(|row| &row.transform)));

    let [old, new] = rows.map(|row| row.map_or(&[][..], |row| &row.components));
    let find = |side: usize, key| rows[side].and_then(|row| row.component(key));
    new.iter().for_each(|component| fields.component([find(0, component.key), Some(component)]));
    old.iter().filter(|it| find(1, it.key).is_none()).for_each(|gone| fields.component([Some(gone), None]));
    let kept =
        [(old, 1), (new, 0)].map(|(all, other)| Vec::from_iter(all.iter().filter(|it| find(other, it.key).is_some())));
    if !kept[0].iter().map(|it| it.key).eq(kept[1].iter().map(|it| it.key)) {
        let listed = |words: &Words<'_>, all: &Vec<&Component>| {
            Vec::from_iter(all.iter().map(|it| words.component(it))).join(", ")
        };
        fields.put("order of components", kept.map(Some), listed);
    }
    fields.found
}

/// All but its name, its folder and a script's text.
pub(crate) fn item_fields(words: [&Words<'_>; 2], asset: Key, items: Pair<&Item>) -> Vec<FieldDiff> {
    let mut fields = Fields { words, asset, found: Vec::new() };
    let values = items.map(|item| item.map(|item| &item.values));
    if items.iter().flatten().all(|item| item.kind == AssetKind::Graph) {
        fields.graph(values);
    }
    // A graph's values may differ in what is no part of a graph.
    if fields.found.is_empty() {
        fields.records("", values);
    }
    let is_included =
        items.map(|item| item.map(|it| it.always_include).filter(|it| *it || items.iter().all(Option::is_some)));
    fields.put("always include", is_included, |_, flag| flag.to_string());
    fields.put("content", items.map(|item| item?.data), |_, hash| data_name(*hash));
    if let [Some(old), Some(new)] = items {
        // Its inner form means nothing to a reader, but a change must not go untold.
        if fields.found.is_empty() && old.imported != new.imported {
            fields.put("source file", [Some("as it was"), Some("reimported")], |_, it| (*it).into());
        }
        if let (Some(old), Some(new)) = (&old.script, &new.script)
            && old.text == new.text
        {
            let bound = |words: &Words<'_>, aliases: &&Vec<(Name, Key)>| {
                let names = aliases.iter().map(|(name, key)| (name.clone(), Value::Asset(*key)));
                words.value(asset, &Record::from_iter(names).into())
            };
            fields.put("scripts used", [Some(&old.aliases), Some(&new.aliases)], bound);
            let lines = |text: &&str| counted(text.lines().count(), "line", "lines");
            fields.put("last good text", [old, new].map(|it| it.last_good.as_deref()), |_, text| lines(text));
        }
    }
    fields.found
}

/// Where within two values of a field they differ.
pub(crate) fn value_fields(words: [&Words<'_>; 2], asset: Key, field: &str, values: Pair<&Value>) -> Vec<FieldDiff> {
    let mut fields = Fields { words, asset, found: Vec::new() };
    fields.values(field, values);
    fields.found
}

pub(super) struct Fields<'a> {
    pub(super) words: [&'a Words<'a>; 2],
    pub(super) asset: Key,
    found: Vec<FieldDiff>,
}

impl Fields<'_> {
    pub(super) fn put<T: PartialEq>(&mut self, label: &str, sides: Pair<T>, word: impl Fn(&Words<'_>, &T) -> String) {
        if sides[0] != sides[1] {
            let [before, after] = [0, 1].map(|side| sides[side].as_ref().map(|it| word(self.words[side], it)));
            self.found.push(FieldDiff { label: label.to_owned(), before, after });
        }
    }

    fn component(&mut self, sides: Pair<&Component>) {
        let newest = usize::from(sides[1].is_some());
        let Some(component) = sides[newest].filter(|_| sides[0] != sides[1]) else { return };
        let label = self.words[newest].component(component);
        let state = |component: &Component| match component.role {
            Role::Own => Some(PRESENT),
            Role::Override => None,
            Role::Removal => Some(REMOVED),
        };
        self.put(&label, sides.map(|it| state(it?)), |_, state| (*state).into());
        if let [Some(old), Some(new)] = sides {
            if old.class != new.class {
                self.put(&format!("{label}.class"), sides, |words, it| words.component(it));
            }
            self.put(&format!("{label}.label"), sides.map(|it| it?.label.as_ref()), |_, it| one_line(it));
        }
        self.put(&format!("{label}.enabled"), sides.map(|it| it?.enabled), |_, flag| flag.to_string());
        let values = sides.map(|it| it.map(|it| &it.values));
        let told = if component.class == builtin::BRUSH.id {
            self.solids(&label, values).then_some(SOLIDS)
        } else {
            (component.class == builtin::TERRAIN.id && self.ground(&label, values)).then_some(BULK)
        };
        let rest = values.map(|values| values.map(|all| told.map_or_else(|| all.clone(), |name| all.without(name))));
        self.records(&format!("{label}."), rest.each_ref().map(Option::as_ref));
    }

    /// Tells whether a brush's measures show the difference.
    fn solids(&mut self, label: &str, sides: Pair<&Record>) -> bool {
        let worded = [0, 1].map(|side| sides[side]?.get(SOLIDS).map(|solids| self.words[side].solids(solids)));
        let shows = worded[0] != worded[1] && !worded.contains(&Some(None));
        if shows {
            self.put(&format!("{label}.{SOLIDS}"), worded.map(Option::flatten), |_, words| words.clone());
        }
        shows
    }

    /// Tells whether any heights or paint differ.
    fn ground(&mut self, label: &str, sides: Pair<&Record>) -> bool {
        let pieces = sides.map(|values| BTreeMap::from_iter(values.into_iter().flat_map(pieces_in)));
        let names = BTreeSet::from_iter(pieces.iter().flat_map(BTreeMap::keys).copied());
        let known = self.found.len();
        for (sheet, field, deed) in [(Sheet::Heights, "height", "sculpted"), (Sheet::Paint, "paint", "painted")] {
            let tiles = names.iter().copied().filter(|name| Sheet::of_piece(name).is_some_and(|(own, _)| own == sheet));
            let count = tiles.filter(|name| pieces[0].get(name) != pieces[1].get(name)).count();
            let done = format!("{deed} in {}", counted(count, "tile", "tiles"));
            let words = if sides[1].is_some() {
                [sides[0].map(|_| "as it was".to_owned()), Some(done)]
            } else {
                [Some(done), None]
            };
            if count > 0 {
                self.put(&format!("{label}.{field}"), words, |_, words| words.clone());
            }
        }
        self.found.len() > known
    }

    pub(super) fn records(&mut self, prefix: &str, sides: Pair<&Record>) {
        for name in names_in(sides) {
            let values = sides.map(|record| record?.get(name));
            match name.as_str() {
                _ if values[0] == values[1] => {}
                BULK => self.pieces(&format!("{prefix}data"), values.map(|value| value?.as_record())),
                _ => self.values(&format!("{prefix}{}", one_line(name)), values),
            }
        }
    }

    fn pieces(&mut self, label: &str, sides: Pair<&Record>) {
        let differs = |name: &&Name| sides[0].and_then(|it| it.get(name)) != sides[1].and_then(|it| it.get(name));
        let changed = names_in(sides).into_iter().filter(differs).count();
        let [before, after] = sides.map(|record| Some(counted(record?.iter().len(), "piece", "pieces")));
        let after = after.map(|all| if before.is_some() { format!("{all}, {changed} changed") } else { all });
        self.found.push(FieldDiff { label: label.to_owned(), before, after });
    }

    fn values(&mut self, label: &str, sides: Pair<&Value>) {
        let records = sides.map(|value| value?.as_record());
        let are_records = (0..2).all(|side| sides[side].is_none() || records[side].is_some());
        if are_records && !names_in(records).is_empty() {
            return self.records(&format!("{label}."), records);
        }
        let [before, after] = [0, 1].map(|side| sides[side].map(|value| self.words[side].value(self.asset, value)));
        // Where abridging hides the difference, go to it.
        match sides {
            [Some(Value::List(old)), Some(Value::List(new))] if before == after => {
                let index = old.iter().zip(new.iter()).take_while(|(old, new)| old == new).count();
                self.values(&format!("{label}[{}]", index + 1), [old.get(index), new.get(index)]);
            }
            [Some(Value::String(old)), Some(Value::String(new))] if before == after => {
                const LEAD: usize = 20;
                let same = old.chars().zip(new.chars()).take_while(|(old, new)| old == new).count();
                let rest = |text: &Name| String::from_iter(text.chars().skip(same.saturating_sub(LEAD)));
                self.put(label, [old, new].map(Some), |_, text| format!("\"…{}\"", one_line(&rest(text))));
            }
            _ => self.found.push(FieldDiff { label: label.to_owned(), before, after }),
        }
    }
}

fn names_in(sides: Pair<&Record>) -> BTreeSet<&Name> {
    sides.into_iter().flatten().flat_map(|record| record.iter().map(|(name, _)| name)).collect()
}
