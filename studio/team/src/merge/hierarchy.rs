//! Giving every entity and asset a parent that exists, and none that lies beneath it.

use loam_scene::{Entity, Key, Origin, OverrideState};
use rustc_hash::{FxHashMap, FxHashSet};

use super::judge::{Judge, MOST_DETAILS, Question};
use super::losses::{Fate, Losses};
use super::references::Thing;
use super::table::Merged;
use super::{ConflictKind, ConflictSide, Side};
use crate::Item;

/// The entities of one asset, or the assets.
struct Hierarchy<'a, 'b> {
    merged: &'a mut Merged<'b>,
    losses: &'a [Losses<'b>; 2],
    judge: &'a Judge<'a>,
    asset: Option<Key>,
    /// For a parent that is gone, its nearest ancestor on each side that is not.
    heirs: [FxHashMap<Key, Option<Key>>; 2],
    /// Those that were moved to break a cycle, with the number of that conflict and its choice.
    overruled: FxHashMap<Key, (usize, Side)>,
}

pub(super) fn mend<'a>(merged: &mut Merged<'a>, losses: &[Losses<'a>; 2], judge: &Judge<'_>) {
    let table = merged.table;
    for asset in table.rows.keys().copied().map(Some).chain([None]) {
        let keys = match asset {
            Some(asset) => {
                Vec::from_iter(merged.touched_rows(asset).filter(|it| it.1.owning_instance().is_none()).map(|it| it.0))
            }
            None => Vec::from_iter(merged.items.iter().filter(|it| it.1.is_some()).map(|it| *it.0)),
        };
        let (heirs, overruled) = Default::default();
        let mut hierarchy = Hierarchy { merged, losses, judge, asset, heirs, overruled };
        keys.iter().for_each(|key| hierarchy.find_parent(*key));
        hierarchy.break_cycles(&keys);
        keys.iter().for_each(|key| hierarchy.mark_parent(*key));
    }
}

impl Hierarchy<'_, '_> {
    /// What was moved into something that is gone returns to where the other side has it.
    fn find_parent(&mut self, key: Key) {
        let Some(lost) = self.parent(key).filter(|parent| !self.can_hold(*parent)) else { return };
        let rank =
            |side: Side| self.parent_on(side, key).map(|parent| (parent != Some(lost), self.place_on(side, key)));
        let side = if rank(Side::Mine) > rank(Side::Theirs) { Side::Mine } else { Side::Theirs };
        self.follow(side, key);
    }

    fn break_cycles(&mut self, keys: &[Key]) {
        let moves = Side::BOTH.map(|side| {
            let is_moved = |key: &&Key| self.parent_on(side, **key).is_some_and(|parent| parent != self.parent(**key));
            Vec::from_iter(keys.iter().filter(is_moved).copied())
        });
        // Neither side has a cycle, so one needs a move away from each.
        if moves.iter().any(Vec::is_empty) {
            return;
        }
        let mut starts = moves.concat();
        starts.sort_unstable();
        let (mut rooted, mut path, mut on_path) = (FxHashSet::default(), Vec::new(), FxHashMap::default());
        while let Some(start) = starts.pop() {
            let mut next = Some(start);
            while let Some(key) = next.filter(|key| !rooted.contains(key)) {
                if let Some(&index) = on_path.get(&key) {
                    let mut cycle = path.split_off(index);
                    cycle.iter().for_each(|member| _ = on_path.remove(member));
                    cycle.sort_unstable();
                    if !self.break_cycle(&cycle) {
                        return self
                            .merged
                            .table
                            .refuse(format!("'{}' lies inside itself", self.judge.name(self.thing(key))));
                    }
                    starts.extend(cycle);
                } else {
                    on_path.insert(key, path.len());
                    path.push(key);
                    next = self.parent(key);
                }
            }
            for key in path.drain(..) {
                on_path.remove(&key);
                rooted.insert(key);
            }
        }
    }

    /// Taking back a move can close another cycle. That one goes the same way, or the two could undo each other for ever.
    fn break_cycle(&mut self, cycle: &[Key]) -> bool {
        let earlier = cycle.iter().filter_map(|key| self.overruled.get(key)).min_by_key(|(number, _)| *number).copied();
        let (number, side) = earlier.unwrap_or_else(|| (self.judge.count(), self.ask(cycle)));
        let moved = Vec::from_iter(cycle.iter().copied().filter(|key| self.follow(side, *key)));
        self.overruled.extend(moved.iter().map(|key| (*key, (number, side))));
        if earlier.is_some() {
            moved.iter().for_each(|key| self.judge.add_detail(number, side, || self.whereabouts(side, *key)));
        }
        !moved.is_empty()
    }

    fn ask(&self, cycle: &[Key]) -> Side {
        let parents = Side::BOTH.map(|side| Vec::from_iter(cycle.iter().map(|key| self.parent_on(side, *key))));
        let disputed =
            Vec::from_iter((0..cycle.len()).filter(|at| parents[0][*at] != parents[1][*at]).map(|at| cycle[at]));
        let show = |side: Side| {
            let here = || disputed.iter().copied().filter(move |key| self.parent_on(side, *key).is_some());
            let own_move = here().find(|key| self.parent_on(side, *key) == Some(self.parent(*key)));
            let (name, place) = own_move.map(|key| self.whereabouts(side, key)).unwrap_or_default();
            let details = here().take(MOST_DETAILS).map(|key| self.whereabouts(side, key)).collect();
            ConflictSide { details, ..ConflictSide::saying(format!("{name} {place}")) }
        };
        let is_on_both = |key: &&Key| Side::BOTH.iter().all(|side| self.parent_on(*side, **key).is_some());
        self.judge.ask(Question {
            kind: ConflictKind::Cycle,
            about: self.thing(*disputed.iter().find(is_on_both).unwrap_or(&cycle[0])),
            place: &cycle,
            values: [&parents[0], &parents[1]],
            what: "the moves of both sides would put it inside itself".into(),
            sides: Side::BOTH.map(show),
        })
    }

    /// Its name, and where this side has it.
    fn whereabouts(&self, side: Side, key: Key) -> (String, String) {
        let words = &self.judge.words[side];
        let path = |key| self.asset.map_or_else(|| words.asset(key), |asset| words.entity(asset, key));
        let place =
            self.parent_on(side, key).flatten().map_or("at the top level".into(), |it| format!("in {}", path(it)));
        (path(key).rsplit('/').next().unwrap_or_default().to_owned(), place)
    }

    /// Puts it where this side has it, and tells whether that is a change. Its transform goes with its parent.
    fn follow(&mut self, side: Side, key: Key) -> bool {
        let Some(parent) = self.parent_on(side, key).map(|parent| self.heir(side, parent)) else { return false };
        if parent == self.parent(key) {
            return false;
        }
        if let Some(asset) = self.asset {
            let (row, model) = (self.merged.row(asset, key), self.merged.table.row(side, asset, key));
            let Some((row, model)) = row.filter(|row| row.owning_instance().is_none()).zip(model) else { return false };
            let (order, transform) = (model.order.clone(), model.transform.clone());
            self.merged.put_row(asset, key, Entity { parent, order, transform, ..Entity::clone(&row) });
        } else if let Some(item) = self.merged.item(key) {
            self.merged.put_item(key, Item { parent, ..Item::clone(&item) });
        }
        true
    }

    fn heir(&mut self, side: Side, mut parent: Option<Key>) -> Option<Key> {
        let mut passed = Vec::new();
        while let Some(lost) = parent.filter(|parent| !self.can_hold(*parent)) {
            // Entering it first also ends a walk in circles.
            let known = self.heirs[side].insert(lost, None);
            parent = known.unwrap_or_else(|| self.parent_on(side, lost).flatten());
            passed.push(lost);
        }
        self.heirs[side].extend(passed.into_iter().map(|lost| (lost, parent)));
        parent
    }

    /// An inherited entity's row must say that something was added to it, which one side may have taken back.
    fn mark_parent(&mut self, key: Key) {
        let Some((asset, parent)) = self.asset.zip(self.parent(key)) else { return };
        let Some(cell) = self.merged.table.cell(asset, parent) else { return };
        let Some(marked) = cell.sides.iter().flatten().find(|row| is_extended(row)) else { return };
        let row = self.merged.row(asset, parent).unwrap_or_default();
        if !is_extended(&row) {
            self.merged.put_row(asset, parent, Entity { origin: marked.origin.clone(), ..Entity::clone(&row) });
        }
    }

    fn can_hold(&self, key: Key) -> bool {
        let Some(asset) = self.asset else { return self.merged.items.get(&key).is_none_or(Option::is_some) };
        let is_gone = || self.losses.iter().any(|losses| losses.fate(Thing::Entity(asset, key)) == Fate::Gone);
        let is_instance = |key| self.merged.row(asset, key).is_some_and(|row| row.instance_of().is_some());
        let Some(cell) = self.merged.table.cell(asset, key) else {
            return !is_gone() || self.merged.row(asset, key).is_some();
        };
        match self.merged.row(asset, key) {
            Some(row) if row.owning_instance().is_none() || is_extended(&row) => true,
            Some(row) if super::rows::is_removal(&row) => false,
            _ => cell.any().and_then(|row| row.owning_instance()).is_some_and(is_instance) && !is_gone(),
        }
    }

    /// An inherited entity counts as a child of its instance.
    fn parent(&self, key: Key) -> Option<Key> {
        let Some(asset) = self.asset else { return self.merged.item(key)?.parent };
        let row = self.merged.row(asset, key).or_else(|| self.merged.table.any_row(Side::Mine, asset, key))?;
        row.owning_instance().or(row.parent)
    }

    /// `None` if this side lacks it.
    fn parent_on(&self, side: Side, key: Key) -> Option<Option<Key>> {
        let table = self.merged.table;
        let Some(asset) = self.asset else { return table.item(side, key).map(|item| item.parent) };
        table.row(side, asset, key).map(|row| row.owning_instance().or(row.parent))
    }

    /// Breaks a tie between the sides without favouring mine.
    fn place_on(&self, side: Side, key: Key) -> Option<String> {
        let row = self.merged.table.row(side, self.asset?, key)?;
        Some(format!("{:?}", (&row.order, &row.transform)))
    }

    fn thing(&self, key: Key) -> Thing {
        self.asset.map_or(Thing::Asset(key), |asset| Thing::Entity(asset, key))
    }
}

fn is_extended(row: &Entity) -> bool {
    matches!(row.origin, Origin::Inherited { state: OverrideState::Extended(_), .. })
}
