//! The rules of types: none contains itself, and each has one root.

use std::collections::{BTreeMap, BTreeSet};

use loam_formats::xml::Rows;
use loam_scene::{AssetKind, Entity, Key};
use rustc_hash::{FxHashMap, FxHashSet};

use super::judge::{Judge, Question};
use super::losses::Losses;
use super::references::{Thing, emptied};
use super::table::Merged;
use super::{ConflictKind, ConflictSide, Side};

pub(super) fn break_cycles(merged: &mut Merged<'_>, losses: &mut [Losses<'_>; 2], judge: &Judge<'_>) {
    let table = merged.table;
    let types = touched_types(merged);
    let holders = Side::BOTH.map(|side| {
        let is_new = |asset, key, row: &Entity| {
            row.instance_of()
                .is_some_and(|held| table.row(side, asset, key).and_then(|it| it.instance_of()) != Some(held))
        };
        Vec::from_iter(
            types.iter().copied().filter(|it| merged.touched_rows(*it).any(|(key, row)| is_new(*it, key, row))),
        )
    });
    // Neither side has a cycle, so one needs an instance from each.
    if holders.iter().any(Vec::is_empty) {
        return;
    }
    let (mut unwalked, mut done) = (FxHashMap::<Key, BTreeSet<Key>>::default(), FxHashSet::default());
    for start in BTreeSet::from_iter(holders.concat()) {
        let mut path = vec![start];
        while let Some(&holder) = path.last() {
            let held =
                unwalked.entry(holder).or_insert_with(|| instances(merged.all_rows(holder)).into_keys().collect());
            match held.first().map(|next| (*next, path.iter().position(|key| key == next))) {
                None => done.extend(path.pop()),
                Some((next, _)) if done.contains(&next) || table.kind(next) != Some(AssetKind::Type) => {
                    held.remove(&next);
                }
                Some((next, None)) => path.push(next),
                Some((next, Some(index))) => {
                    let cycle = path.split_off(index);
                    if !break_cycle(&cycle, merged, losses, judge) {
                        return table.refuse(format!("the type '{}' contains itself", judge.name(Thing::Asset(next))));
                    }
                    cycle.iter().for_each(|key| drop(unwalked.remove(key)));
                    path.push(next);
                }
            }
        }
    }
}

pub(super) fn keep_one_root(merged: &mut Merged<'_>, judge: &Judge<'_>) {
    let table = merged.table;
    let is_root = |row: &Entity| row.parent.is_none() && row.owning_instance().is_none();
    for asset in touched_types(merged) {
        let root_on = |side: Side| {
            table.cells(asset).find_map(|(key, cell)| Some((key, cell.sides[side].clone().filter(|row| is_root(row))?)))
        };
        let roots = Vec::from_iter(merged.touched_rows(asset).filter(|(_, row)| is_root(row)).map(|(key, _)| key));
        let ([Some(mine), Some(theirs)], true) = (Side::BOTH.map(root_on), roots.len() != 1) else { continue };
        let sides = [mine, theirs];
        let chosen = judge.ask(Question {
            kind: ConflictKind::Field,
            about: Thing::Asset(asset),
            place: &"root",
            values: [&sides[0].0, &sides[1].0],
            what: "the sides differ on its root".into(),
            sides: Side::BOTH.map(|side| ConflictSide::saying(judge.words[side].entity(asset, sides[side].0))),
        });
        let (root, model) = &sides[chosen];
        // One that was deleted comes back bare, since what it referred to may be gone.
        let bare =
            || Entity { properties: model.properties.clone(), transform: model.transform.clone(), ..Entity::default() };
        for key in roots.into_iter().chain([*root]) {
            let row = merged.row(asset, key).map_or_else(bare, |row| Entity::clone(&row));
            merged.put_row(asset, key, Entity { parent: Some(*root).filter(|root| *root != key), ..row });
        }
    }
}

fn touched_types(merged: &Merged<'_>) -> Vec<Key> {
    merged
        .rows
        .keys()
        .copied()
        .filter(|key| merged.item(*key).is_some_and(|item| item.kind == AssetKind::Type))
        .collect()
}

/// By the type that they are of.
fn instances(rows: Rows) -> BTreeMap<Key, Rows> {
    let mut instances = BTreeMap::<Key, Rows>::new();
    for (key, row) in rows {
        row.instance_of().into_iter().for_each(|held| instances.entry(held).or_default().push((key, row.clone())));
    }
    instances
}

/// Each type of `cycle` holds the next. The instances that the chosen side has none of become empty entities.
fn break_cycle(cycle: &[Key], merged: &mut Merged<'_>, losses: &mut [Losses<'_>; 2], judge: &Judge<'_>) -> bool {
    let links = BTreeSet::from_iter(cycle.iter().copied().zip(cycle.iter().copied().cycle().skip(1)));
    let lacking = Side::BOTH.map(|side| {
        let lacks = |(holder, held): &&(Key, Key)| !instances(merged.table.all_rows(side, *holder)).contains_key(held);
        Vec::from_iter(links.iter().filter(lacks).copied())
    });
    let name = |key: &Key| judge.name(Thing::Asset(*key));
    let show = |side: Side| {
        let own = lacking[side.other()].iter().map(|(holder, held)| format!("{} holds {}", name(holder), name(held)));
        let details = lacking[side].iter().map(|(holder, held)| (name(holder), format!("loses {}", name(held))));
        ConflictSide { details: details.collect(), ..ConflictSide::saying(Vec::from_iter(own).join(", ")) }
    };
    let chosen = judge.ask(Question {
        kind: ConflictKind::Cycle,
        about: Thing::Asset(links.first().map_or(cycle[0], |link| link.0)),
        place: &links,
        values: [&lacking[0], &lacking[1]],
        what: "the instances of both sides would make it contain itself".into(),
        sides: Side::BOTH.map(show),
    });
    for &(holder, held) in &lacking[chosen] {
        for (key, row) in instances(merged.all_rows(holder)).remove(&held).unwrap_or_default() {
            merged.put_row(holder, key, emptied(&row));
            losses[chosen].give_up(holder, key);
        }
    }
    !lacking[chosen].is_empty()
}
