//! What must hold of every merged version.

use std::collections::BTreeSet;

use loam_mud::{check_name, fold_name};
use loam_scene::{AssetKind, Key, Origin, Role, ScriptRole};

use super::State;

#[track_caller]
pub(super) fn assert_sound(merged: &State, earlier: [&State; 3]) {
    let (mut paths, mut classes) = (BTreeSet::new(), BTreeSet::new());
    for (key, item) in &merged.items {
        let lineage =
            std::iter::successors(Some(item), |item| Some(merged.items.get(&item.parent?).expect("a folder")));
        assert!(lineage.take(1000).count() < 1000, "{key} is inside itself");
        assert!(check_name(&item.name).is_ok() && paths.insert((item.parent, fold_name(&item.name))), "{}", item.name);
        let is_class = item.kind == AssetKind::Script && ScriptRole::of(&item.name) == ScriptRole::Class;
        assert!(!is_class || classes.insert(&item.name), "two classes are named {}", item.name);
        assert!(!holds(merged, *key, *key), "{} contains itself", item.name);
    }
    for (asset, item) in merged.items.iter().filter(|(_, item)| item.kind.has_entities()) {
        let world = merged.world(*asset);
        assert_eq!(world.walk(None).count(), world.len(), "not all of {} is in its tree", item.name);
        assert!(item.kind == AssetKind::World || world.children(None).len() == 1, "{} needs one root", item.name);
    }
    for ((asset, key), row) in &merged.rows {
        assert!(merged.items.contains_key(asset), "{key} has no asset");
        let instance = row.owning_instance().map(|instance| merged.rows.get(&(*asset, instance)));
        assert!(instance.is_none_or(|row| row.is_some_and(|row| row.instance_of().is_some())), "{key} has no instance");
        assert!(row.origin != Origin::Own || row.components.iter().all(|it| it.role == Role::Own), "{key} overrides");
    }
    let known = BTreeSet::from_iter(earlier.into_iter().flat_map(dangling));
    assert_eq!(&dangling(merged) - &known, BTreeSet::new(), "new references dangle");
}

/// Whether one type has an instance of another, however deep.
pub(super) fn holds(state: &State, holder: Key, wanted: Key) -> bool {
    let (mut unseen, mut seen) = (vec![holder], BTreeSet::new());
    while let Some(asset) = unseen.pop() {
        let held = state.rows.iter().filter(|(key, _)| key.0 == asset).filter_map(|(_, row)| row.instance_of());
        unseen.extend(held.filter(|held| seen.insert(*held)));
    }
    seen.contains(&wanted)
}

/// The asset, the row or the asset again, and the target of each reference to nothing.
fn dangling(state: &State) -> BTreeSet<[Key; 3]> {
    let mut found = BTreeSet::new();
    for (&asset, item) in &state.items {
        let mut used = Vec::from_iter(item.script.iter().flat_map(|script| &script.aliases).map(|it| (asset, it.1)));
        for values in [&item.values, &item.imported] {
            values.for_each_leaf(&mut |leaf| used.extend(leaf.as_asset().map(|target| (asset, target))));
        }
        let world = state.world(asset);
        for (key, row) in world.rows() {
            row.for_each_asset(|target| used.push((key, target)));
            row.for_each_target(|target| found.extend(world.entity(target).is_none().then_some([asset, key, target])));
        }
        used.retain(|(_, target)| !state.items.contains_key(target));
        found.extend(used.into_iter().map(|(key, target)| [asset, key, target]));
    }
    found
}
