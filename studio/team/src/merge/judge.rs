//! Recording conflicts, and looking up what was chosen for them.

use std::cell::RefCell;
use std::collections::BTreeSet;
use std::fmt::Debug;
use std::sync::Arc;

use loam_formats::xml::Rows;
use loam_scene::bulk::Data;
use loam_scene::{ContentHash, Entity, Key, Origin, OverrideState};
use rustc_hash::FxHashSet;

use super::references::Thing;
use super::{Choices, Conflict, ConflictKind, ConflictSide, DisputedGround, ReadPieces, Side};
use crate::describe::Words;
use crate::{Error, Pieces, Result, Version, stand_in};

/// How many lines of details a side has at most.
pub(super) const MOST_DETAILS: usize = 20;
/// A lineage always goes this far, and further while the spare rows last.
const SURE_LINEAGE: usize = 12;
const SPARE_LINEAGE_ROWS: usize = 100_000;

pub(super) struct Judge<'a> {
    pub(super) words: [Words<'a>; 2],
    pub(super) base_words: Words<'a>,
    versions: [&'a dyn Version; 2],
    choices: &'a Choices,
    conflicts: RefCell<Vec<Conflict>>,
    ids: RefCell<FxHashSet<String>>,
    read: ReadPieces<'a>,
    made: RefCell<Pieces>,
    failure: RefCell<Option<Error>>,
}

pub(super) struct Question<'a> {
    pub(super) kind: ConflictKind,
    pub(super) about: Thing,
    /// Tells it from other questions about the same thing. It is the same whichever side is mine.
    pub(super) place: &'a dyn Debug,
    /// All that each side stands for.
    pub(super) values: [&'a dyn Debug; 2],
    pub(super) what: String,
    pub(super) sides: [ConflictSide; 2],
}

impl ConflictSide {
    pub(super) fn saying(summary: impl Into<String>) -> Self {
        Self { summary: summary.into(), ..Self::default() }
    }
}

impl<'a> Judge<'a> {
    pub(super) fn new(
        base: &'a dyn Version,
        versions: [&'a dyn Version; 2],
        choices: &'a Choices,
        read: ReadPieces<'a>,
    ) -> Self {
        let (words, base_words) = (versions.map(Words::new), Words::new(base));
        let (conflicts, ids, made, failure) = Default::default();
        Self { words, base_words, versions, choices, conflicts, ids, read, made, failure }
    }

    /// A failure spoils the whole merge in [`Judge::take_made`].
    pub(super) fn read_pieces(&self, hashes: &BTreeSet<ContentHash>) -> Pieces {
        (self.read)(hashes).map_err(|error| _ = self.failure.borrow_mut().get_or_insert(error)).unwrap_or_default()
    }

    /// Gives its stand-in.
    pub(super) fn keep_piece(&self, piece: Data) -> Data {
        let hash = ContentHash::of(&piece.0);
        self.made.borrow_mut().insert(hash, piece);
        stand_in(hash)
    }

    pub(super) fn take_made(&self) -> Result<Pieces> {
        self.failure.take().map_or_else(|| Ok(self.made.take()), Err)
    }

    /// Whether the entity is an instance on this side alone.
    pub(super) fn has_made_type_of(&self, thing: Thing, side: Side) -> bool {
        let row = |side: Side| self.versions[side].row(thing.asset(), thing.entity()?).ok().flatten();
        let is_instance = |side| row(side).is_some_and(|row| row.instance_of().is_some());
        is_instance(side) && !is_instance(side.other())
    }

    /// The side that was chosen, or else mine.
    pub(super) fn ask(&self, question: Question<'_>) -> Side {
        let id = self.new_id(&question);
        let choice = self.choices.get(&id).copied();
        let Question { kind, about, what, sides: [mine, theirs], .. } = question;
        let asset = about.asset();
        let path = self.name(Thing::Asset(asset));
        let entity = about.entity().map(|key| (key, self.name(about)));
        let is_about_place = kind == ConflictKind::Cycle;
        self.conflicts.borrow_mut().push(Conflict {
            id,
            kind,
            asset,
            path,
            entity,
            what,
            is_about_place,
            ground: None,
            mine,
            theirs,
            choice,
        });
        choice.unwrap_or(Side::Mine)
    }

    /// The number that the next conflict will have in [`Judge::add_detail`].
    pub(super) fn count(&self) -> usize {
        self.conflicts.borrow().len()
    }

    /// Marks the conflicts from this number on.
    pub(super) fn mark_as_placing(&self, first: usize) {
        self.conflicts.borrow_mut()[first..].iter_mut().for_each(|conflict| conflict.is_about_place = true);
    }

    pub(super) fn show_last_on(&self, ground: Option<DisputedGround>) {
        if let Some(conflict) = self.conflicts.borrow_mut().last_mut() {
            conflict.ground = ground;
        }
    }

    pub(super) fn add_detail(&self, number: usize, side: Side, detail: impl FnOnce() -> (String, String)) {
        let conflict = &mut self.conflicts.borrow_mut()[number];
        let details = if side == Side::Mine { &mut conflict.mine.details } else { &mut conflict.theirs.details };
        details.extend((details.len() < MOST_DETAILS).then(detail));
    }

    /// The path of an asset, or of an entity within its asset, as I have it unless I have deleted it.
    pub(super) fn name(&self, thing: Thing) -> String {
        let asset = thing.asset();
        let is_there = |side: &Side| match thing.entity() {
            None => matches!(self.versions[*side].item(asset), Ok(Some(_))),
            Some(key) => matches!(self.versions[*side].row(asset, key), Ok(Some(_))),
        };
        let words = Side::BOTH.into_iter().find(is_there).map_or(&self.base_words, |side| &self.words[side]);
        thing.entity().map_or_else(|| words.asset(asset), |key| words.entity(asset, key))
    }

    pub(super) fn into_conflicts(self) -> Vec<Conflict> {
        let mut conflicts = self.conflicts.take();
        conflicts.sort_by_cached_key(|it| {
            let (entity, line) = (it.entity.clone().map(|(_, path)| path), it.mine.lines.as_ref().map(|it| it.0));
            (it.path.clone(), entity, line, it.what.clone(), it.id.clone())
        });
        let mut spare = SPARE_LINEAGE_ROWS;
        for conflict in &mut conflicts {
            let Some((key, _)) = conflict.entity else { continue };
            [conflict.mine.lineage, conflict.theirs.lineage] =
                Side::BOTH.map(|side| self.lineage(side, conflict.asset, key, SURE_LINEAGE + spare / 2));
            spare = spare.saturating_sub(conflict.mine.lineage.len() + conflict.theirs.lineage.len());
        }
        conflicts
    }

    fn new_id(&self, Question { kind, about, place, values, .. }: &Question<'_>) -> String {
        let mut values = values.map(|value| format!("{value:?}"));
        values.sort();
        let mut hash =
            ContentHash::of(format!("{kind:?} {about:?} {place:?}\n{}\n{}", values[0], values[1]).as_bytes());
        // Among 10,000 conflicts, two share their first eight digits about once in a hundred merges.
        loop {
            let id = hash.to_string()[..8].to_owned();
            if self.ids.borrow_mut().insert(id.clone()) {
                return id;
            }
            hash = ContentHash::of(&hash.0);
        }
    }

    fn lineage(&self, side: Side, asset: Key, key: Key, most: usize) -> Rows {
        let with_row = |key| Some((key, self.row(side, asset, key)?));
        let holder = |(_, row): &(Key, Arc<Entity>)| with_row(row.owning_instance().or(row.parent)?);
        std::iter::successors(with_row(key), holder).take(most).collect()
    }

    /// An inherited entity that overrides nothing on this side gets an empty row, and a removed one gets none.
    fn row(&self, side: Side, asset: Key, key: Key) -> Option<Arc<Entity>> {
        let stored = |side: Side, key| self.versions[side].row(asset, key).ok().flatten();
        if let Some(row) = stored(side, key) {
            return Some(row).filter(|row| !super::rows::is_removal(row));
        }
        let Origin::Inherited { instance, source, .. } = stored(side.other(), key)?.origin else { return None };
        stored(side, instance)?.instance_of()?;
        let origin = Origin::Inherited { instance, source, state: OverrideState::Present };
        Some(Arc::new(Entity { origin, ..Entity::default() }))
    }
}
