//! Making an asset as it was in a commit.

use std::collections::BTreeSet;
use std::sync::Arc;

use loam_scene::{AssetKind, Key, Library};
use loam_team::{Delta, Item, Overlay, Version, check_soundness};
use rustc_hash::FxHashMap;

use super::inspecting::find_path;
use super::items::is_same;
use super::work::Work;
use crate::error::refuse;
use crate::{Assets, Error, Result};

/// The changes that bring an asset back, with whatever it needs that has gone since.
struct Restoration<'a> {
    assets: &'a Assets,
    now: &'a dyn Version,
    then: &'a dyn Version,
    /// Discarding takes back a move too. Going to an older revision is about content.
    is_discard: bool,
    seen: BTreeSet<Key>,
    /// Each with whether its contents come too.
    wanted: Vec<(Key, bool)>,
    delta: Delta,
}

impl Work<'_> {
    pub(super) fn restore(&mut self, path: &str, revision: Option<&str>) -> Result<()> {
        let (head, changes) = self.head_and_changes()?;
        let Some(last) = head.id() else { refuse!("the project has no commits yet") };
        let commit = self.team.find_revision(&self.repository, revision.unwrap_or("HEAD"), last)?;
        let (assets, now, then) = (&self.team.assets, Overlay(&*head, &changes.delta), self.tree(&commit)?);
        let (seen, wanted, delta) = Default::default();
        let mut restoration =
            Restoration { assets, now: &now, then: &*then, is_discard: revision.is_none(), seen, wanted, delta };

        let present = assets.find(path);
        let was_there = present.map_or(Ok(None), |key| then.item(key))?.is_some();
        let (label, summary) = match (if was_there { present } else { find_path(&*then, path)? }, present) {
            (Some(key), _) => {
                restoration.bring_back(key)?;
                let path = Overlay(&now, &restoration.delta).path(key);
                let is_same = restoration.delta.is_empty();
                let summary = if is_same { format!("{path} is already") } else { format!("Restored {path}") };
                (format!("Restore {path}"), format!("{summary} as it was in {}", commit.short()))
            }
            (None, Some(key)) if revision.is_none() => {
                restoration.remove(key)?;
                (format!("Discard {}", now.path(key)), format!("Deleted {}, which was never committed", now.path(key)))
            }
            _ => refuse!(
                "commit {} has no asset '{path}'; the log of an asset shows the commits that do",
                commit.short()
            ),
        };
        let delta = restoration.delta;
        if let Err(fault) = check_soundness(&now, &delta) {
            refuse!("'{path}' cannot be restored: {fault}");
        }
        self.prepared.report.summary = summary;
        if delta.is_empty() { Ok(()) } else { self.arrive(label, &now, delta, &then, None, None) }
    }
}

impl Restoration<'_> {
    fn bring_back(&mut self, key: Key) -> Result<()> {
        self.wanted.push((key, true));
        while let Some((key, is_whole)) = self.wanted.pop() {
            if let Some(old) = self.then.item(key)?.filter(|_| self.seen.insert(key)) {
                self.restore(key, &old, is_whole)?;
            }
        }
        Ok(())
    }

    fn restore(&mut self, key: Key, old: &Item, is_whole: bool) -> Result<()> {
        let present = self.now.item(key)?;
        let item = match &present {
            Some(present) if !self.is_discard => {
                Item { parent: present.parent, name: present.name.clone(), ..old.clone() }
            }
            _ => self.placed(key, old)?,
        };
        let mut needed = BTreeSet::from_iter(item.parent);
        needed.extend(item.script.iter().flat_map(|script| &script.aliases).map(|(_, script)| *script));
        [&item.values, &item.imported]
            .iter()
            .for_each(|it| it.for_each_leaf(&mut |leaf| needed.extend(leaf.as_asset())));
        if item.kind.has_entities() {
            let mut rows = FxHashMap::from_iter(if present.is_some() { self.now.rows(key)? } else { Vec::new() });
            for (entity, row) in self.then.rows(key)? {
                row.for_each_asset(|asset| _ = needed.insert(asset));
                self.delta.put_row(key, entity, rows.remove(&entity), Some(row));
            }
            rows.into_iter().for_each(|(entity, row)| self.delta.put_row(key, entity, Some(row), None));
        }
        if item.kind == AssetKind::Model {
            self.retire_newer_parts(key)?;
        }
        if item.kind == AssetKind::Model || is_whole && item.kind == AssetKind::Folder {
            self.wanted.extend(self.then.children(Some(key)).into_iter().map(|child| (child, true)));
        }
        self.wanted.extend(needed.into_iter().filter(|key| self.assets.get(*key).is_none()).map(|key| (key, false)));
        if present.as_ref().is_none_or(|present| !is_same(present, &item)) {
            self.delta.put_item(key, present, Some(Arc::new(item)));
        }
        Ok(())
    }

    /// In its old folder, or one that has been made again at that path, under a name that is free.
    fn placed(&self, key: Key, old: &Item) -> Result<Item> {
        let is_folder = |key: &Key| self.assets.kind(*key) == Some(AssetKind::Folder);
        let successor = |folder| self.assets.find(&self.then.path(folder)).filter(is_folder).unwrap_or(folder);
        let is_coming = |folder: Key| self.assets.get(folder).is_some() || self.seen.contains(&folder);
        let parent = old.parent.map(|folder| if is_coming(folder) { folder } else { successor(folder) });
        let is_class = old.kind.has_class_name(&old.name);
        let namesakes = [self.assets.child(parent, &old.name), self.assets.find_named(&old.name).filter(|_| is_class)];
        let is_taken = namesakes.into_iter().flatten().any(|other| other != key);
        let name = if is_taken { self.assets.free_name(parent, &old.name).as_str().into() } else { old.name.clone() };
        Ok(Item { parent, name, ..old.clone() })
    }

    /// As after a reimport, a part that the model's file lacks stays only while something uses it.
    fn retire_newer_parts(&mut self, model: Key) -> Result<()> {
        let family = BTreeSet::from_iter(self.assets.with_contents(&[model]));
        for key in self.assets.children(Some(model)) {
            let Some(part) = self.now.item(key)?.filter(|part| part.imported.get("place").is_some()) else { continue };
            if self.then.item(key)?.is_none() {
                let is_used = self.assets.used_by(key).iter().any(|user| !family.contains(user));
                let is_reached =
                    is_used || self.assets.used_by(key).iter().any(|user| self.is_used_part(*user, &family));
                let retired = Item { imported: part.imported.without("place"), ..Item::clone(&part) };
                self.delta.put_item(key, Some(part), is_reached.then(|| Arc::new(retired)));
            }
        }
        Ok(())
    }

    /// Whether something outside the model reaches this part: a mesh has materials, and those have textures.
    fn is_used_part(&self, part: Key, family: &BTreeSet<Key>) -> bool {
        let is_used_outside = |key: Key| self.assets.used_by(key).iter().any(|user| !family.contains(user));
        let is_part = |key: Key| self.assets.owning_model(key).is_some();
        is_part(part)
            && (is_used_outside(part)
                || self.assets.used_by(part).into_iter().any(|it| is_part(it) && is_used_outside(it)))
    }

    fn remove(&mut self, key: Key) -> Result<()> {
        let (assets, path) = (self.assets, self.assets.path(key));
        if assets.get(key).is_some_and(|asset| asset.is_imported_part()) {
            refuse!("'{path}' is part of an imported model; restore the model");
        }
        let mut users = assets.outside_users(&[key]);
        users.retain(|user| assets.owning_model(key) != Some(*user));
        if !users.is_empty() {
            return Err(Error::InUse { asset: path, users: users.into_iter().map(|user| assets.path(user)).collect() });
        }
        for key in assets.with_contents(&[key]) {
            if self.then.item(key)?.is_some() {
                refuse!("'{path}' holds '{}', which is committed; restore or move that first", assets.path(key));
            }
            self.now.rows(key)?.into_iter().for_each(|(entity, row)| self.delta.put_row(key, entity, Some(row), None));
            self.delta.put_item(key, self.now.item(key)?, None);
        }
        Ok(())
    }
}
