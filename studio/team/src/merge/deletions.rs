//! Deciding which deletions stand: all but those that the other side's work is in the way of.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use loam_scene::{ClassId, Entity, Key, Role};
use rustc_hash::FxHashSet;

use super::judge::{Judge, MOST_DETAILS, Question};
use super::losses::Losses;
use super::references::{Content, Thing};
use super::rows::changes;
use super::table::{Cell, Table};
use super::{ConflictKind, ConflictSide, Side};
use crate::Mark;
use crate::describe::{counted, item_fields};

/// What the keeper, the side that did not delete them, has to do with one side's deleted groups.
struct Case<'a, 'b> {
    table: &'a Table<'a>,
    losses: &'a [Losses<'b>; 2],
    keeper: Side,
    /// By group: the items and rows that stand in its way, and whether they are within it or only refer to it.
    objections: BTreeMap<Thing, BTreeMap<Thing, bool>>,
    /// By group: the groups that it cannot be whole without.
    needs: BTreeMap<Thing, BTreeSet<Thing>>,
}

pub(super) fn settle(table: &Table<'_>, losses: &mut [Losses<'_>; 2], judge: &Judge<'_>) {
    for side in Side::BOTH {
        if losses[side].is_empty() {
            continue;
        }
        let (objections, needs) = Default::default();
        let mut case = Case { table, losses, keeper: side.other(), objections, needs };
        table.items.iter().for_each(|(key, cell)| case.hear(Thing::Asset(*key), cell));
        for &asset in table.rows.keys() {
            for (key, cell) in table.cells(asset) {
                case.hear(Thing::Entity(asset, key), cell);
                case.hear_components(asset, key, cell);
            }
        }
        losses[side].kept = case.decide(judge);
    }
}

impl Case<'_, '_> {
    fn hear<T: Content>(&mut self, thing: Thing, cell: &Cell<T>) {
        let Some(content) = cell.sides[self.keeper].as_deref().filter(|content| !content.is_removal()) else { return };
        let (asset, base, all) = (thing.asset(), cell.base.as_deref(), self.losses);
        let losses = &all[self.keeper.other()];
        if let Some(first) = losses.causes(thing).first() {
            let Some(group) = *first else { return };
            let targets = content.references(asset).into_iter().map(|it| it.target).chain(content.parent(asset));
            self.needs
                .entry(group)
                .or_default()
                .extend(targets.chain([thing]).flat_map(|it| losses.causes(it)).flatten());
            // Clearing a reference is part of the keeper's own deletion, and no work of its own.
            let is_cleared = |base: &T| base.cleared(asset, &|it| !all[self.keeper].causes(it).is_empty()) == *content;
            if cell.is_changed(self.keeper) && !base.is_some_and(is_cleared) {
                self.object(thing, thing, true);
            }
        } else if cell.is_changed(self.keeper) {
            let other = cell.sides[self.keeper.other()].as_deref();
            if let Some(parent) = content.parent(asset)
                && !base.is_some_and(|base| base.has_place_of(content))
                && other.is_none_or(|other| other.parent(asset) != Some(parent))
            {
                self.object(thing, parent, true);
            }
            let old = FxHashSet::from_iter([base, other].into_iter().flatten().flat_map(|it| it.references(asset)));
            let new = content.references(asset).into_iter().filter(|reference| !old.contains(reference));
            new.for_each(|reference| self.object(thing, reference.target, false));
        }
    }

    /// A component goes with its script, and an override with what the instance inherits.
    fn hear_components(&mut self, asset: Key, key: Key, cell: &Cell<Entity>) {
        let (thing, losses) = (Thing::Entity(asset, key), self.losses);
        let (Some(base), Some(kept)) = (&cell.base, &cell.sides[self.keeper]) else { return };
        if base.components == kept.components || !losses[self.keeper.other()].causes(thing).is_empty() {
            return;
        }
        let base = base.cleared(asset, &|it| !losses[self.keeper].causes(it).is_empty());
        let other = &cell.sides[self.keeper.other()];
        let is_left = |key| other.as_ref().is_some_and(|row| row.component(key).is_some());
        for component in kept.components.iter().filter(|it| base.component(it.key) != Some(it) && !is_left(it.key)) {
            if let ClassId::Script(script) = component.class {
                self.object(thing, Thing::Asset(script), false);
            }
            if component.role == Role::Override && kept.instance_of().is_some() {
                self.object(thing, Thing::Inside(asset, key), true);
            }
        }
    }

    /// `objector` needs `target`, as a place to be in or as something to refer to.
    fn object(&mut self, objector: Thing, target: Thing, is_within: bool) {
        let causes = self.losses[self.keeper.other()].causes(target);
        let Some(causes) = causes.into_iter().collect::<Option<Vec<Thing>>>() else { return };
        let Some((&group, others)) = causes.split_first() else { return };
        let is_elsewhere = match group {
            Thing::Asset(_) => self.table.item(self.keeper.other(), target.asset()).is_some(),
            _ => group.asset() != target.asset(),
        };
        *self.objections.entry(group).or_default().entry(objector).or_default() |= is_within && !is_elsewhere;
        self.needs.entry(group).or_default().extend(others);
    }

    /// Gives the groups that are kept.
    fn decide(self, judge: &Judge<'_>) -> BTreeSet<Thing> {
        let is_kept = |group: &Thing| self.ask(*group, judge) == self.keeper;
        let mut unseen = Vec::from_iter(self.objections.keys().copied().filter(is_kept));
        let mut kept = BTreeSet::from_iter(unseen.iter().copied());
        while let Some(group) = unseen.pop() {
            unseen.extend(self.undisputed_needs(group).filter(|needed| kept.insert(*needed)));
        }
        kept
    }

    fn undisputed_needs(&self, group: Thing) -> impl Iterator<Item = Thing> {
        self.needs.get(&group).into_iter().flatten().copied().filter(|needed| !self.objections.contains_key(needed))
    }

    fn ask(&self, group: Thing, judge: &Judge<'_>) -> Side {
        let objections = &self.objections[&group];
        let is_edited = objections.values().any(|is_within| *is_within);
        let (deed, verb) =
            if let Thing::Inside(..) = group { ("unpacked", "an instance again") } else { ("deleted", "kept") };
        let (kind, other_deed, extent) = match is_edited {
            true => (ConflictKind::DeleteAgainstEdit, "changed", counted(objections.len(), "change", "changes")),
            false => (ConflictKind::ReferenceToDeleted, "put to use", counted(objections.len(), "new use", "new uses")),
        };
        let work = objections.keys().flat_map(|objector| self.details(*objector, group, judge));
        let restored = self.undisputed_needs(group).map(|needed| ("also restores".to_owned(), judge.name(needed)));
        let details = work.take(MOST_DETAILS).chain(restored.take(MOST_DETAILS)).collect();
        let mut sides = [ConflictSide::saying(deed), ConflictSide::saying(deed)];
        sides[self.keeper] = ConflictSide { details, ..ConflictSide::saying(format!("{verb}, with {extent}")) };

        let content = |thing: &Thing| match thing.entity() {
            None => (*thing, self.table.item(self.keeper, thing.asset()), None),
            Some(key) => (*thing, None, self.table.row(self.keeper, thing.asset(), key)),
        };
        judge.ask(Question {
            kind,
            about: group,
            place: &(),
            values: [&(), &Vec::from_iter(objections.keys().map(content))],
            what: format!("it was {deed} on one side and {other_deed} on the other"),
            sides,
        })
    }

    /// The objector's path, with each thing that the keeper did to it.
    fn details(&self, objector: Thing, group: Thing, judge: &Judge<'_>) -> Vec<(String, String)> {
        fn pair<T>(cell: &Cell<T>, side: Side) -> [Option<&T>; 2] {
            [&cell.base, &cell.sides[side]].map(|it| it.as_ref().map(Arc::as_ref))
        }
        let (asset, words) = (objector.asset(), [&judge.base_words, &judge.words[self.keeper]]);
        let mut label = words[1].asset(asset);
        let lines = if let Some(key) = objector.entity() {
            let entity = words[1].entity(asset, key);
            label = if group.asset() == asset { entity } else { format!("{label}: {entity}") };
            match self.table.cell(asset, key).map(|cell| pair(cell, self.keeper)).unwrap_or_default() {
                [None, Some(row)] if row.owning_instance().is_none() => vec!["added".to_owned()],
                rows => changes(words, asset, rows),
            }
        } else {
            match self.table.items.get(&asset).map(|cell| pair(cell, self.keeper)).unwrap_or_default() {
                items @ [Some(old), Some(new)] => {
                    let is_moved = old.parent != new.parent || old.name != new.name;
                    let moved = is_moved.then(|| format!("moved from {}", words[0].asset(asset)));
                    moved
                        .into_iter()
                        .chain(item_fields(words, asset, items).iter().map(|it| it.line(Mark::Changed)))
                        .collect()
                }
                _ => vec!["added".to_owned()],
            }
        };
        let lines = if lines.is_empty() { vec!["changed".to_owned()] } else { lines };
        lines.into_iter().map(|line| (label.clone(), line)).collect()
    }
}
