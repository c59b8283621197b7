//! The rules of the tree of assets.

use std::collections::BTreeMap;

use loam_mud::{check_name, fold_name};
use loam_scene::{AssetKind, Key};
use rustc_hash::{FxHashMap, FxHashSet};

use super::named;
use crate::error::fail;
use crate::{Delta, Item, Overlay, Result, SETTINGS, Version};

const SETTINGS_NAME: &str = "Project settings";

pub(super) fn check(before: &dyn Version, delta: &Delta) -> Result<()> {
    let after = Overlay(before, delta);
    if after.item(SETTINGS)?.is_none() {
        fail!("the project's settings are missing");
    }
    let mut rooted = FxHashSet::default();
    let mut arrivals = BTreeMap::<Option<Key>, Vec<(Key, &Item)>>::new();
    for (&key, change) in &delta.items {
        let Some(item) = change.after.as_deref() else {
            check_left_empty(before, delta, key)?;
            continue;
        };
        check_ancestors(&after, key, item, &mut rooted)?;
        check_item(&after, key, item, change.before.as_deref())?;
        if change.before.as_ref().is_none_or(|old| old.parent != item.parent || old.name != item.name) {
            arrivals.entry(item.parent).or_default().push((key, item));
        }
    }
    arrivals.into_iter().try_for_each(|(parent, arrivals)| check_names_differ(&after, parent, &arrivals))
}

/// Children that the delta holds answer for their own parent.
fn check_left_empty(before: &dyn Version, delta: &Delta, deleted: Key) -> Result<()> {
    match before.children(Some(deleted)).into_iter().find(|child| !delta.items.contains_key(child)) {
        Some(child) => fail!("'{}' was deleted, but '{}' is still in it", before.path(deleted), before.path(child)),
        None => Ok(()),
    }
}

/// `rooted` holds those that are known to lead to the top level.
fn check_ancestors(after: &dyn Version, key: Key, item: &Item, rooted: &mut FxHashSet<Key>) -> Result<()> {
    let (mut chain, mut next) = (FxHashSet::from_iter([key]), item.parent);
    let mut last = (key, item.name.clone());
    while let Some(key) = next.filter(|key| !rooted.contains(key)) {
        let Some(holder) = after.item(key)? else {
            fail!("the asset {} is in a folder that does not exist (key {key})", named(&last.1, last.0));
        };
        if !chain.insert(key) {
            fail!("the asset {} is inside itself", named(&holder.name, key));
        }
        (last, next) = ((key, holder.name.clone()), holder.parent);
    }
    rooted.extend(chain);
    Ok(())
}

fn check_item(after: &dyn Version, key: Key, item: &Item, old: Option<&Item>) -> Result<()> {
    if let Err(cause) = check_name(&item.name) {
        let place = item.parent.map_or("at the top level".into(), |parent| format!("in '{}'", after.path(parent)));
        fail!("the asset with the key {key}, {place}: {cause}");
    }
    let (path, kind) = (|| after.path(key), item.kind);
    if let Some(old) = old.filter(|old| old.kind != kind) {
        fail!("'{}' was a {} and is now a {kind}; another kind of asset needs another key", path(), old.kind);
    }
    let is_as_settings = kind == AssetKind::Settings && item.parent.is_none() && item.name == SETTINGS_NAME;
    if key == SETTINGS && !is_as_settings {
        fail!("'{}' has the key {key}, which is that of the project's settings", path());
    } else if key != SETTINGS && kind == AssetKind::Settings {
        fail!("'{}' holds settings, and a project has only one such asset", path());
    }
    let is_part = matches!(kind, AssetKind::Mesh | AssetKind::Material | AssetKind::Texture | AssetKind::Clip);
    match item.parent.map(|parent| after.item(parent)).transpose()?.flatten().map(|holder| holder.kind) {
        None | Some(AssetKind::Folder) => Ok(()),
        Some(AssetKind::Model) if is_part => Ok(()),
        Some(holder) => fail!("'{}' is inside a {holder}, which cannot hold a {kind}", path()),
    }
}

fn check_names_differ(after: &Overlay<'_>, parent: Option<Key>, arrivals: &[(Key, &Item)]) -> Result<()> {
    let Overlay(before, delta) = after;
    let mut taken = FxHashMap::from_iter(parent.is_none().then(|| (fold_name(SETTINGS_NAME), SETTINGS)));
    for key in before.children(parent) {
        let has_left = |new: &Item, old: &Item| new.parent != old.parent || new.name != old.name;
        let stays = delta.items.get(&key).is_none_or(|change| {
            change.after.as_ref().zip(change.before.as_ref()).is_some_and(|(new, old)| !has_left(new, old))
        });
        if stays {
            // A version may know a path without reading the asset.
            let path = before.path(key);
            taken.insert(fold_name(path.rsplit('/').next().unwrap_or(&path)), key);
        }
    }
    for (key, item) in arrivals {
        if let Some(other) = taken.insert(fold_name(&item.name), *key).filter(|other| other != key) {
            fail!(
                "two assets are at one path: '{}' (key {other}) and '{}' (key {key}); names must differ in more than case",
                after.path(other),
                after.path(*key)
            );
        }
    }
    Ok(())
}
