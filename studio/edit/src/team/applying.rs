//! Making a delta's changes in the project.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use loam_mud::Blob;
use loam_scene::bulk::Data;
use loam_scene::{AssetKind, ContentHash, Entity, Key, Library};
use loam_team::git::Remote;
use loam_team::{Change, Delta, Pieces, Progress, Tree, hash_in, holds_children};
use rustc_hash::{FxHashMap, FxHashSet};

use super::items::{asset_of, has_new_script};
use crate::error::refuse;
use crate::import::pack_file;
use crate::{Assets, Error, Result, Transaction};

/// The bulk data that a delta brings.
#[derive(Default)]
pub(super) struct Cargo {
    blobs: FxHashMap<ContentHash, Arc<Blob>>,
    pub(super) pieces: Pieces,
}

type RowChanges = BTreeMap<Key, Change<Entity>>;

impl Cargo {
    pub(super) fn load(delta: &Delta, from: &Tree, remote: Option<&Remote>, progress: &Progress) -> Result<Self> {
        let (mut cargo, all) = (Self::default(), delta.new_data());
        let of_assets = FxHashSet::from_iter(delta.items.values().filter_map(|it| it.after.as_ref()?.data));
        let rows = delta.rows.values().flat_map(BTreeMap::values).filter_map(|it| it.after.as_deref());
        let of_rows =
            FxHashSet::from_iter(rows.flat_map(|row| row.pieces().into_values()).filter_map(|it| hash_in(&it)));
        from.read_data(&all, remote, progress, &mut |hash, bytes| {
            cargo.blobs.extend(of_assets.contains(&hash).then(|| (hash, pack_file(&bytes))));
            cargo.pieces.extend(of_rows.contains(&hash).then(|| (hash, Data(bytes.into()))));
            Ok(())
        })?;
        Ok(cargo)
    }

    /// The row with real data for its stand-ins, from here or from the row that it replaces.
    fn whole(&self, row: &Arc<Entity>, present: Option<&Arc<Entity>>) -> Result<Arc<Entity>> {
        if !row.has_bulk() {
            return Ok(row.clone());
        }
        let held = present.into_iter().flat_map(|row| row.pieces().into_values());
        let held = FxHashMap::from_iter(held.map(|data| (ContentHash::of(&data.0), data)));
        let mut pieces = row.pieces();
        for data in pieces.values_mut() {
            let real = hash_in(data).and_then(|hash| self.pieces.get(&hash).or_else(|| held.get(&hash)));
            *data = real.cloned().ok_or_else(|| lacks_data(row.name()))?;
        }
        Ok(Arc::new(row.with_pieces(&pieces)))
    }
}

impl Transaction<'_> {
    /// The delta must start at the project as it is, and end at a sound one.
    pub(super) fn apply_delta(&mut self, delta: &Delta, cargo: &Cargo) -> Result<()> {
        let assets = self.assets().clone();
        let mut scripts = Vec::new();
        for (key, item) in delta.items.iter().filter_map(|(key, it)| Some((*key, it.after.as_ref()?))) {
            let present = assets.get(key);
            if let Some(hash) = item.data.filter(|hash| present.as_ref().and_then(|it| it.original()) != Some(*hash)) {
                self.put_blob(cargo.blobs.get(&hash).ok_or_else(|| lacks_data(&item.name))?);
            }
            scripts
                .extend(item.script.clone().filter(|_| has_new_script(item, present.as_deref())).map(|it| (key, it)));
            self.put_asset(key, Some(asset_of(key, item, present.as_deref())?))?;
        }
        let deleted = Vec::from_iter(delta.items.iter().filter(|(_, it)| it.after.is_none()).map(|(key, _)| *key));
        self.fit_imports(delta, cargo, &deleted)?;
        self.put_entities(delta, cargo)?;
        for key in deleted {
            self.remove_asset(key)?;
        }
        self.read_scripts(&scripts)?;
        for (key, change) in &delta.items {
            if let (None, Some(new)) = (&change.before, &change.after)
                && new.kind == AssetKind::Graph
            {
                self.reload_scripts_around(*key, &new.name, false)?;
            }
            let is_named = |kind| matches!(kind, AssetKind::Script | AssetKind::Graph);
            let Some(old) = change.before.as_ref().filter(|item| is_named(item.kind)) else { continue };
            match &change.after {
                Some(new) if new.name != old.name => self.reload_scripts_around(*key, &new.name, true)?,
                Some(_) => {}
                None => self.reload_scripts_around(*key, &old.name, false)?,
            }
        }
        Ok(())
    }

    fn remove_asset(&mut self, key: Key) -> Result<()> {
        if self.assets().kind(key).is_some_and(AssetKind::has_entities) {
            self.replace_rows(key, Vec::new())?;
        }
        self.put_asset(key, None)
    }

    /// Models and textures are tracked as they were imported, so their import settings are applied here.
    fn fit_imports(&mut self, delta: &Delta, cargo: &Cargo, deleted: &[Key]) -> Result<()> {
        let assets = self.assets().clone();
        let owners = delta.assets().into_iter().map(|key| assets.owning_model(key).unwrap_or(key));
        let owners = BTreeSet::from_iter(owners.filter(|key| deleted.binary_search(key).is_err()));
        // A model's root lists the clips that are left.
        for key in deleted.iter().filter(|key| assets.kind(**key) == Some(AssetKind::Clip)) {
            self.put_asset(*key, None)?;
        }
        for key in owners {
            if assets.kind(key) != Some(AssetKind::Model) {
                self.apply_import_settings(key)?;
                continue;
            }
            let mut rows = BTreeMap::from_iter(assets.original_rows(key)?);
            for (node, change) in delta.rows.get(&key).into_iter().flatten() {
                let present = rows.remove(node);
                rows.extend(
                    change
                        .after
                        .as_ref()
                        .map(|row| cargo.whole(row, present.as_ref()))
                        .transpose()?
                        .map(|it| (*node, it)),
                );
            }
            let mut rows = Vec::from_iter(rows);
            rows.sort_by(|(_, one), (_, other)| one.order.cmp(&other.order));
            self.fit_model(key, rows)?;
        }
        Ok(())
    }

    fn put_entities(&mut self, delta: &Delta, cargo: &Cargo) -> Result<()> {
        let assets = self.assets().clone();
        let of_kind = |kind| Vec::from_iter(delta.rows.iter().filter(|(key, _)| assets.kind(**key) == Some(kind)));
        let types = of_kind(AssetKind::Type);
        // Old instances go first, so that no type holds itself even for a moment.
        for (key, changes) in &types {
            let held = |row: &Option<Arc<Entity>>| row.as_ref().and_then(|row| row.instance_of());
            let stale =
                changes.iter().filter(|(_, it)| held(&it.before).is_some_and(|old| held(&it.after) != Some(old)));
            self.edit_rows(**key, |editor| {
                for (row, _) in stale {
                    let plain =
                        editor.world().row(*row).map(|it| Entity { origin: Default::default(), ..Entity::clone(it) });
                    editor.put(*row, plain.map(Arc::new));
                }
                Ok(())
            })?;
        }
        types.into_iter().try_for_each(|(key, rows)| self.put_rows(*key, rows, cargo))?;
        of_kind(AssetKind::World).into_iter().try_for_each(|(key, rows)| {
            self.put_rows(*key, rows, cargo)?;
            require_parents(&assets, *key, rows)
        })?;
        let mut kept = delta.rows.iter().filter(|(key, _)| assets.kind(**key).is_some_and(AssetKind::has_entities));
        kept.try_for_each(|(key, rows)| self.warn_of_placeless(*key, rows))
    }

    fn warn_of_placeless(&mut self, asset: Key, changes: &RowChanges) -> Result<()> {
        let rows = changes.values().filter_map(|it| it.after.as_deref()).filter(|row| row.owning_instance().is_none());
        let mut children = rows.filter_map(|row| Some((row, row.parent?))).peekable();
        if children.peek().is_none() || self.assets().kind(asset) == Some(AssetKind::Model) {
            return Ok(());
        }
        let world = self.assets().world(asset)?;
        let mut placeless = children.filter(|(_, parent)| world.entity(*parent).is_none());
        if let Some((first, parent)) = placeless.next() {
            let (path, name) = (self.assets().path(asset), first.name());
            let others = match placeless.count() {
                0 => String::new(),
                count => format!(", and so are {count} more"),
            };
            self.warn(format!(
                "in '{path}', the entity '{name}' is kept outside the tree{others}; its parent (key {parent}) does not exist"
            ));
        }
        Ok(())
    }

    fn put_rows(&mut self, asset: Key, changes: &RowChanges, cargo: &Cargo) -> Result<()> {
        let mut gone = Vec::from_iter(changes.iter().filter(|(_, it)| it.after.is_none()));
        let mut rows = Vec::from_iter(changes.iter().filter_map(|(key, it)| Some((*key, it.after.as_ref()?))));
        // A long list of siblings is cheap to change at its end.
        gone.sort_by_key(|(key, it)| Reverse((it.before.as_ref().map(|row| &row.order), **key)));
        rows.sort_by_key(|(key, row)| (&row.order, *key));
        self.edit_rows(asset, |editor| {
            gone.into_iter().for_each(|(key, _)| editor.put(*key, None));
            for (key, row) in rows {
                let row = cargo.whole(row, editor.world().row(key))?;
                editor.put(key, Some(row));
            }
            Ok(())
        })
    }
}

/// The part of soundness that takes knowing a world's children, which is free only here.
fn require_parents(assets: &Assets, asset: Key, changes: &RowChanges) -> Result<()> {
    let world = assets.world(asset)?;
    let touched = changes.keys().flat_map(|key| world.override_rows(*key).chain([*key]));
    let old_row = |key: Key| changes.get(&key).map_or(world.row(key), |it| it.before.as_ref());
    let held = |key: &Key| old_row(*key).is_some_and(|row| holds_children(row));
    for parent in touched.filter(|key| world.entity(*key).is_none()).filter(held) {
        if let Some((key, child)) = world.children(Some(parent)).first().and_then(|it| Some((it, world.entity(*it)?))) {
            let (path, name) = (assets.path(asset), child.name());
            refuse!(
                "in '{path}', the entity '{name}' (key {key}) would stay while its parent (key {parent}) is deleted"
            );
        }
    }
    Ok(())
}

fn lacks_data(name: &str) -> Error {
    Error::Refused(format!("the bulk data of '{name}' is missing from the repository"))
}
