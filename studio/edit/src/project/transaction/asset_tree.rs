//! Creating, moving and deleting assets.

use loam_scene::{AssetKind, Key, Library, Value};
use rustc_hash::FxHashSet;

use super::Transaction;
use crate::assets::{MAX_FOLDER_DEPTH, names_in};
use crate::error::refuse;
use crate::{Asset, Error, Result};

impl Transaction<'_> {
    /// Adds an empty asset, such as a folder, world or material.
    pub fn create(&mut self, parent: Option<Key>, name: &str, kind: AssetKind) -> Result<Key> {
        let key = Key::generate();
        self.place(key, Asset::new(parent, name, kind))?;
        Ok(key)
    }

    /// Adds an empty asset at a path, and the folders that are missing.
    pub fn create_at(&mut self, path: &str, kind: AssetKind) -> Result<Key> {
        let (parent, name) = self.folder_and_name(path)?;
        self.create(parent, name, kind)
    }

    /// The folder at `path`, made if it is missing. An empty path is the top level.
    pub fn folders(&mut self, path: &str) -> Result<Option<Key>> {
        names_in(path).try_fold(None, |parent, name| match self.assets().child(parent, name) {
            Some(key) => self.asset_of_kind(key, AssetKind::Folder).map(|_| Some(key)),
            None => self.create(parent, name, AssetKind::Folder).map(Some),
        })
    }

    /// Moves or renames an asset. References go by key, so they all hold.
    pub fn move_asset(&mut self, key: Key, parent: Option<Key>, name: &str) -> Result<()> {
        let asset = self.free_standing(key)?;
        if parent.is_some_and(|parent| self.assets().lineage(parent).any(|holder| holder == key)) {
            refuse!("'{}' cannot go inside itself", self.assets().path(key));
        }
        if let Some(model) = self.assets().owning_model(key).filter(|model| parent != Some(*model)) {
            refuse!("'{}' stays with '{}'; duplicate it to get one elsewhere", asset.name, self.assets().path(model));
        }
        let renames_script = asset.kind == AssetKind::Script && asset.name != name;
        let old_name = asset.name.clone();
        self.place(key, Asset { parent, name: name.into(), ..asset })?;
        if renames_script {
            self.reload_scripts_around(key, name, true)?;
            self.follow_class_name(key, &old_name, name)?;
        }
        Ok(())
    }

    /// Moves an asset as `mv` does: into `to` if that is a folder, and otherwise to that path.
    pub fn move_to_path(&mut self, key: Key, to: &str) -> Result<()> {
        let is_other_folder = |found: Key| found != key && self.assets().kind(found) == Some(AssetKind::Folder);
        if to.ends_with('/') || self.assets().find(to).is_some_and(is_other_folder) {
            let (folder, name) = (self.folders(to)?, self.asset(key)?.name.clone());
            return self.move_asset(key, folder, &name);
        }
        let (parent, name) = self.folder_and_name(to)?;
        self.move_asset(key, parent, name)
    }

    /// Copies a world, type, material, texture or script under a free name. The copy is not linked to a source file.
    pub fn duplicate_asset(&mut self, key: Key) -> Result<Key> {
        let original = self.asset(key)?;
        if matches!(original.kind, AssetKind::Folder | AssetKind::Model | AssetKind::Settings) {
            refuse!("A {} cannot be duplicated", original.kind.name().to_lowercase());
        }
        let parent = self.asset(self.assets().owning_model(key).unwrap_or(key))?.parent;
        let name = self.assets().free_name(parent, &original.name);
        if let Some(script) = &original.script {
            return self.create_script(parent, &name, &script.text);
        }
        let copy = Key::generate();
        let fitted = original.fitted.filter(|_| original.kind == AssetKind::Texture);
        let (name, source, part) = (name.into(), None, None);
        self.place(copy, Asset { parent, name, source, part, fitted, ..Asset::clone(&original) })?;
        if original.kind.has_entities() {
            let mut rows = Vec::from_iter(self.assets().world(key)?.rows().map(|(key, row)| (key, row.clone())));
            rows.sort_unstable_by_key(|(key, _)| *key);
            self.replace_rows(copy, rows)?;
        }
        Ok(copy)
    }

    /// Deletes assets and all beneath them. If others use them, `force` clears those references; otherwise it refuses.
    pub fn delete_assets(&mut self, keys: &[Key], force: bool) -> Result<()> {
        let assets = self.assets().clone();
        let mut doomed = Vec::new();
        for &key in keys {
            self.free_standing(key)?;
            doomed.extend(std::iter::once(key).chain(assets.descendants(Some(key))));
        }
        let gone: FxHashSet<Key> = doomed.iter().copied().collect();
        let users = assets.outside_users(keys);
        // A model lists the clips that were cut from its own, which is no reason to keep them.
        let is_owner = |user: &Key| keys.iter().any(|key| assets.owning_model(*key) == Some(*user));
        if !users.iter().all(is_owner) && !force {
            let asset = Vec::from_iter(keys.iter().map(|key| assets.path(*key))).join("', '");
            return Err(Error::InUse { asset, users: users.iter().map(|user| assets.path(*user)).collect() });
        }

        for &user in &users {
            let asset = Asset::clone(&*self.asset(user)?);
            if asset.kind.has_entities() {
                self.edit_rows(user, |editor| editor.forget_assets(&gone))?;
            }
            self.put_asset(user, Some(asset.without_assets(&|key| gone.contains(&key))))?;
        }
        for &key in doomed.iter().rev() {
            if assets.kind(key).is_some_and(AssetKind::has_entities) {
                self.replace_rows(key, Vec::new())?;
            }
            self.put_asset(key, None)?;
        }
        users.into_iter().try_for_each(|user| self.reload_script(user))
    }

    /// Sets a field of an asset or of the project's settings, or resets it with `None`. On a model's part it is an
    /// override, and an import setting takes effect at once.
    pub fn set_asset_field(&mut self, key: Key, path: &[&str], value: Option<Value>) -> Result<()> {
        let asset = match self.assets().get(key) {
            None if key == Asset::SETTINGS => Asset::new(None, "Project settings", AssetKind::Settings),
            _ => Asset::clone(&*self.asset(key)?),
        };
        let asset = crate::secret::with_secret(asset.with_field(path, value, &**self.assets())?)?;
        self.nested(|transaction| {
            transaction.place(key, asset)?;
            transaction.apply_import_settings(key)
        })
    }

    pub(crate) fn folder_and_name<'p>(&mut self, path: &'p str) -> Result<(Option<Key>, &'p str)> {
        let path = path.trim_end_matches('/');
        let (folder, name) = path.rsplit_once('/').unwrap_or(("", path));
        Ok((self.folders(folder)?, name))
    }

    /// Stores an asset in a folder, if its name is allowed and free.
    pub(crate) fn place(&mut self, key: Key, asset: Asset) -> Result<()> {
        let assets = self.assets();
        loam_mud::check_name(&asset.name)?;
        if let Some(parent) = asset.parent.filter(|parent| assets.owning_model(key) != Some(*parent)) {
            self.asset_of_kind(parent, AssetKind::Folder)?;
            if assets.lineage(parent).count() >= MAX_FOLDER_DEPTH {
                refuse!("Folders cannot nest more than {MAX_FOLDER_DEPTH} deep");
            }
        }
        if let Some(other) = assets.child(asset.parent, &asset.name).filter(|other| *other != key) {
            refuse!("'{}' already exists", assets.path(other));
        }
        if asset.kind.has_class_name(&asset.name)
            && let Some(other) = assets.find_named(&asset.name).filter(|other| *other != key)
        {
            let (name, path) = (&asset.name, assets.path(other));
            match [Some(asset.kind), assets.kind(other)].map(|kind| kind == Some(AssetKind::Graph)) {
                [false, false] => {
                    refuse!("There is already a class named '{name}', at '{path}'; class names are unique")
                }
                _ => refuse!("The name '{name}' is taken by '{path}'; the names of graphs and classes are unique"),
            }
        }
        // Scripts may be waiting for a graph of this name.
        let is_new_name = asset.kind == AssetKind::Graph && assets.get(key).is_none_or(|old| old.name != asset.name);
        let name = asset.name.clone();
        self.put_asset(key, Some(asset))?;
        if is_new_name { self.reload_scripts_around(key, &name, false) } else { Ok(()) }
    }

    /// A copy of the asset to change, unless it is a fixed part of something else.
    fn free_standing(&self, key: Key) -> Result<Asset> {
        let assets = self.assets();
        if key == Asset::SETTINGS {
            refuse!("The project's settings cannot be moved or deleted");
        }
        let asset = self.asset(key)?;
        if let Some(model) = assets.owning_model(key).filter(|_| asset.is_imported_part()) {
            let (part, model) = (&asset.name, assets.path(model));
            refuse!("'{part}' is part of the imported model '{model}'; duplicate it to get one of your own");
        }
        Ok(Asset::clone(&asset))
    }
}
