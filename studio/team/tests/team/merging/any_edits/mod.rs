//! After random edits on both sides and random choices, every edit is in the result or lost a conflict.

mod editing;

use std::collections::{BTreeMap, BTreeSet};

use fastrand::Rng;
use loam_scene::{AssetKind, Key, Origin, Record, Role, Value};
use loam_team::{Conflict, ConflictKind, Side};

use super::{Fork, State, other};

/// An asset, or an entity in one.
type Thing = (Key, Option<Key>);
/// All that a version says, by whom it says it of and in what respect.
type Facts = BTreeMap<(Thing, String), String>;

const EXISTS: &str = "exists";

#[test]
fn every_edit_is_in_the_result_or_in_a_conflict() {
    let mut kinds = BTreeSet::new();
    for seed in 0..300 {
        println!("seed {seed}");
        let (mut rng, mut base) = (Rng::with_seed(seed), super::instances::base());
        editing::edit(&mut base, &mut rng, &Vec::from_iter(editing::KINDS), 16);
        // Edits of a few kinds meet far more often than those of all.
        let chosen = Vec::from_iter((0..rng.usize(1..12)).map(|_| rng.u8(editing::KINDS)));
        let mut fork = Fork { base: base.clone(), mine: base.clone(), theirs: base };
        let chosen = if seed % 4 == 3 { &editing::MOVES[..] } else { &chosen };
        for state in [&mut fork.mine, &mut fork.theirs] {
            let count = rng.usize(1..12);
            editing::edit(state, &mut rng, chosen, count);
        }
        let (merged, conflicts) = fork.settle(|_| if rng.bool() { Side::Mine } else { Side::Theirs });
        kinds.extend(conflicts.iter().map(|conflict| format!("{:?}", conflict.kind)));
        for (side, state) in [(Side::Mine, &fork.mine), (Side::Theirs, &fork.theirs)] {
            // Both of two assets at one path may have their names from one side.
            let is_lost = |it: &&Conflict| it.choice == Some(other(side)) || it.kind == ConflictKind::SamePath;
            let lost = Vec::from_iter(conflicts.iter().filter(is_lost));
            assert_nothing_vanished(&fork, state, &merged, &lost);
        }
    }
    assert!(kinds.len() >= 6, "the edits gave only {kinds:?}");
}

fn assert_nothing_vanished(fork: &Fork, side: &State, merged: &State, lost: &[&Conflict]) {
    let (before, after, result) = (facts(&fork.base), facts(side), facts(merged));
    let is_deletion =
        |it: &&Conflict| matches!(it.kind, ConflictKind::DeleteAgainstEdit | ConflictKind::ReferenceToDeleted);
    for (fact @ (thing, respect), value) in after.iter().filter(|(fact, value)| before.get(*fact) != Some(value)) {
        // An override that was an orphan already cannot be traced to its source.
        if thing.1.is_some_and(|key| side.world(thing.0).entity(key).is_none()) {
            continue;
        }
        let origin = |state: &State| Some(state.rows.get(&(thing.0, thing.1?))?.origin.clone());
        let is_unpacked = matches!(origin(&fork.base), Some(Origin::Instance(_))) && origin(side) != origin(&fork.base);
        let grounds = grounds([&fork.base, &fork.mine, &fork.theirs], *thing);
        let explains = |conflict: &&Conflict| match conflict.kind {
            ConflictKind::Field if conflict.what.starts_with("type") => grounds.contains(&about(conflict)),
            ConflictKind::Field | ConflictKind::Lines | ConflictKind::Data => about(conflict) == *thing,
            ConflictKind::SamePath => thing.1.is_none() && respect == "name",
            ConflictKind::Cycle => {
                ["parent", "order", "type"].contains(&respect.as_str()) || grounds.iter().any(|it| it.1.is_some())
            }
            _ => is_unpacked || grounds.contains(&about(conflict)),
        };
        assert!(result.get(fact) == Some(value) || lost.iter().any(explains), "{fact:?} is not {value}: {lost:#?}");
    }
    let mut deleted = before.keys().filter(|fact| fact.1.ends_with(EXISTS) && !after.contains_key(*fact));
    let returned = deleted.find(|fact| result.contains_key(*fact));
    assert!(returned.is_none() || lost.iter().any(is_deletion), "{returned:?} came back");
}

fn about(conflict: &Conflict) -> Thing {
    (conflict.asset, conflict.entity.as_ref().map(|it| it.0))
}

/// Folders are left out, since two may become one, and so are cleared references.
fn facts(state: &State) -> Facts {
    let mut facts = Facts::new();
    let mut say = |thing: Thing, respect: &str, value: &dyn std::fmt::Debug| {
        facts.insert((thing, respect.to_owned()), format!("{value:?}"));
    };
    let fields = |values: &Record| {
        Vec::from_iter(values.iter().filter(|it| *it.1 != Value::Nil).map(|it| (it.0.clone(), it.1.clone())))
    };
    for (&key, item) in state.items.iter().filter(|it| it.1.kind != AssetKind::Folder) {
        say((key, None), EXISTS, &());
        say((key, None), "name", &item.name);
        say((key, None), "parent", &item.parent.is_some());
        fields(&item.values).iter().for_each(|(name, value)| say((key, None), name, value));
        item.script.iter().flat_map(|script| script.text.lines()).for_each(|line| say((key, None), line, &()));
    }
    for (&(asset, key), row) in &state.rows {
        let thing = (asset, Some(key));
        if row.owning_instance().is_none() {
            say(thing, EXISTS, &());
            say(thing, "parent", &row.parent);
            say(thing, "order", &row.order);
        }
        row.instance_of().into_iter().for_each(|key| say(thing, "type", &key));
        fields(&row.properties).iter().for_each(|(name, value)| say(thing, name, value));
        for component in row.components.iter().filter(|it| it.role != Role::Removal) {
            if component.role == Role::Own {
                say(thing, &format!("{} {EXISTS}", component.key), &());
            }
            fields(&component.values)
                .iter()
                .for_each(|(name, value)| say(thing, &format!("{} {name}", component.key), value));
        }
    }
    facts
}

/// The thing, and all that it lies in, inherits from or refers to, in any of the versions.
fn grounds(states: [&State; 3], thing: Thing) -> BTreeSet<Thing> {
    let (mut found, mut unseen) = (BTreeSet::from([thing]), vec![thing]);
    while let Some((asset, key)) = unseen.pop() {
        let mut next = vec![(asset, None)];
        for state in states {
            let Some(item) = state.items.get(&asset) else { continue };
            next.extend(item.parent.map(|parent| (parent, None)));
            item.values.for_each_leaf(&mut |leaf| next.extend(leaf.as_asset().map(|it| (it, None))));
            let world = state.world(asset);
            for entity in key.into_iter().flat_map(|key| [world.entity(key), world.row(key)]).flatten() {
                next.extend(entity.parent.map(|parent| (asset, Some(parent))));
                entity.for_each_asset(|used| next.push((used, None)));
                entity.for_each_target(|target| next.push((asset, Some(target))));
                if let Origin::Inherited { instance, source, .. } = entity.origin {
                    next.extend(world.row(instance).and_then(|it| it.instance_of()).map(|it| (it, Some(source))));
                }
            }
        }
        unseen.extend(next.into_iter().filter(|it| found.insert(*it)));
    }
    found
}
