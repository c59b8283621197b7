//! Merging single values, and records by member.

use std::collections::BTreeMap;
use std::fmt::Debug;

use loam_scene::brush::SOLIDS;
use loam_scene::bulk::BULK;
use loam_scene::terrain::Sheet;
use loam_scene::{Component, MessageValue, Name, Record, Value, builtin};

use super::judge::{Judge, MOST_DETAILS, Question};
use super::references::Thing;
use super::{ConflictKind, ConflictSide, Side};
use crate::SETTINGS;
use crate::describe::{Words, one_line, value_fields};

/// Merges what one item, row or component holds.
#[derive(Clone, Copy)]
pub(super) struct Merger<'a> {
    /// With none, the second side wins every dispute.
    pub(super) judge: Option<&'a Judge<'a>>,
    pub(super) about: Thing,
    pub(super) component: Option<&'a Component>,
}

/// The side that holds the merged value, unless both changed it in different ways. `base` is `None` if it is unknown.
pub(super) fn agreed<T: PartialEq>(base: Option<&T>, [mine, theirs]: &[T; 2]) -> Option<Side> {
    if mine == theirs || base == Some(theirs) { Some(Side::Mine) } else { (base == Some(mine)).then_some(Side::Theirs) }
}

/// For what nobody sets by hand, so that there is nobody to ask.
pub(super) fn agreed_or_greater<T: Ord + Clone>(base: Option<&T>, sides: [T; 2]) -> T {
    let greater = if sides[0] > sides[1] { Side::Mine } else { Side::Theirs };
    sides[agreed(base, &sides).unwrap_or(greater)].clone()
}

/// The fields of one kind of message mean nothing to another. A kind that was only cleared is no other.
fn are_unlike_messages(base: Option<&Record>, sides: [&Record; 2]) -> bool {
    let kinds = sides.map(|record| record.get(MessageValue::KIND));
    kinds[0] != kinds[1]
        && !kinds.contains(&Some(&Value::Nil))
        && sides.into_iter().all(MessageValue::has_form)
        && sides.into_iter().chain(base).any(|record| record.get(MessageValue::FIELDS).is_some())
}

impl Merger<'_> {
    pub(super) fn unasking() -> Self {
        Self { judge: None, about: Thing::Asset(SETTINGS), component: None }
    }

    /// For a merge whose conflicts decide where the entity stands.
    pub(super) fn placing<T>(&self, merge: impl FnOnce() -> T) -> T {
        let (first, merged) = (self.judge.map_or(0, Judge::count), merge());
        self.judge.inspect(|judge| judge.mark_as_placing(first));
        merged
    }

    /// Merges one value, which `word` puts in words.
    pub(super) fn pick<T: PartialEq + Debug + Clone>(
        &self,
        field: &str,
        base: Option<T>,
        sides: [T; 2],
        word: impl Fn(&Words<'_>, &T) -> String,
    ) -> T {
        let show = |words: &Words<'_>, side| ConflictSide::saying(word(words, &sides[side]));
        let side = agreed(base.as_ref(), &sides).unwrap_or_else(|| self.ask(ConflictKind::Field, field, &sides, show));
        sides[side].clone()
    }

    /// About a field that both sides changed.
    pub(super) fn ask<T: Debug>(
        &self,
        kind: ConflictKind,
        field: &str,
        values: &[T; 2],
        show: impl Fn(&Words<'_>, Side) -> ConflictSide,
    ) -> Side {
        let Some(judge) = self.judge else { return Side::Theirs };
        let owner = self.component.map(|component| format!("{}.", judge.words[0].component(component)));
        judge.ask(Question {
            kind,
            about: self.about,
            place: &(self.component.map(|component| component.key), field),
            values: [&values[0], &values[1]],
            what: format!("{}{} was changed on both sides", owner.unwrap_or_default(), one_line(field)),
            sides: Side::BOTH.map(|side| show(&judge.words[side], side)),
        })
    }

    /// `prefix` goes before the names of its members in messages.
    pub(super) fn record(&self, prefix: &str, base: &Record, sides: [&Record; 2]) -> Record {
        if let Some(side) = agreed(Some(&base), &sides) {
            return sides[side].clone();
        }
        // Looking up by name is slow in a record of thousands of tiles.
        let mut members = BTreeMap::<&Name, [Option<&Value>; 3]>::new();
        for (column, record) in [base, sides[0], sides[1]].into_iter().enumerate() {
            record.iter().for_each(|(name, value)| members.entry(name).or_default()[column] = Some(value));
        }
        let merged = |(name, [base, mine, theirs]): (&Name, [Option<&Value>; 3])| {
            Some((name.clone(), self.member(prefix, name, base, [mine, theirs])?))
        };
        members.into_iter().filter_map(merged).collect()
    }

    fn member(&self, prefix: &str, name: &str, base: Option<&Value>, sides: [Option<&Value>; 2]) -> Option<Value> {
        if let Some(side) = agreed(Some(&base), &sides) {
            return sides[side].cloned();
        }
        let field = format!("{prefix}{}", if name == BULK { "data" } else { name });
        let as_record = |value: Option<&Value>| value.map_or(Some(Record::EMPTY), |value| value.as_record().cloned());
        if let [Some(mine), Some(theirs)] = sides.map(as_record)
            && !are_unlike_messages(base.and_then(Value::as_record), [&mine, &theirs])
        {
            let record = self.record(&format!("{field}."), &as_record(base).unwrap_or_default(), [&mine, &theirs]);
            return (!record.is_empty()).then(|| record.into());
        }
        let is_data = sides.iter().any(|value| matches!(value, Some(Value::Data(_))));
        // Either bake will do, since a tile tells by itself whether it is stale. Both sides must choose the same.
        if is_data && self.component.is_some_and(|component| component.class == builtin::NAV_MESH.id) {
            let bytes = |value: &&Value| if let Value::Data(data) = value { Some(data.0.clone()) } else { None };
            return sides.into_iter().flatten().max_by_key(bytes).cloned();
        }
        if let Some(tile) = self.tile_name(name).filter(|_| is_data) {
            let whole = ["my", "their"].map(|whose| ConflictSide::saying(format!("all of {whose} tile")));
            return sides[self.ask(ConflictKind::Data, &tile, &sides, |_, side| whole[side].clone())].cloned();
        }
        let kind = if is_data { ConflictKind::Data } else { ConflictKind::Field };
        sides[self.ask(kind, &field, &sides, |words, side| self.show(words, &field, sides, side))].cloned()
    }

    /// Namesakes read alike, and so can long values once abridged. Then the details tell them apart.
    fn show(&self, words: &Words<'_>, field: &str, values: [Option<&Value>; 2], side: Side) -> ConflictSide {
        let asset = self.about.asset();
        let is_shape = field == SOLIDS && self.component.is_some_and(|it| it.class == builtin::BRUSH.id);
        let word = |value: &Value| {
            is_shape.then(|| words.solids(value)).flatten().unwrap_or_else(|| words.value(asset, value))
        };
        let [mine, theirs] = values.map(|value| value.map_or("default".into(), word));
        let pick = |[mine, theirs]: [String; 2]| if side == Side::Mine { mine } else { theirs };
        let details =
            match values[side] {
                _ if mine != theirs => Vec::new(),
                Some(Value::Asset(key) | Value::Entity(key)) => vec![("key".to_owned(), key.to_string())],
                _ => Vec::from_iter(value_fields([words; 2], asset, field, values).into_iter().take(MOST_DETAILS).map(
                    |it| (it.label, pick([it.before, it.after].map(|value| value.unwrap_or_else(|| "none".into())))),
                )),
            };
        ConflictSide { details, ..ConflictSide::saying(pick([mine, theirs])) }
    }

    fn tile_name(&self, piece: &str) -> Option<String> {
        self.component.filter(|component| component.class == builtin::TERRAIN.id)?;
        let (sheet, [x, z]) = Sheet::of_piece(piece)?;
        let what = match sheet {
            Sheet::Heights => "height",
            Sheet::Paint => "paint",
            Sheet::Base => "heightmap",
        };
        Some(format!("{what} in tile {x},{z}"))
    }
}
