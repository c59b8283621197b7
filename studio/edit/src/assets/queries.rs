use std::collections::BTreeSet;

use loam_scene::{AssetKind, Key, Library, ScriptRole, did_you_mean, nearest_name};
use rustc_hash::FxHashSet;

use super::{Assets, PAGE};
use crate::error::refuse;
use crate::{Result, lock};

/// Ends the walk up a damaged file's cycle of folders. Deeper folders cannot be made.
pub(crate) const MAX_FOLDER_DEPTH: usize = 128;

impl Assets {
    /// The asset at a path such as `Worlds/Main`.
    pub fn find(&self, path: &str) -> Option<Key> {
        names_in(path).try_fold(None, |parent, name| self.child(parent, name).map(Some))?
    }

    /// As [`Assets::find`], with an error that names the nearest right path.
    pub fn require(&self, path: &str) -> Result<Key> {
        let mut found = None;
        for name in names_in(path) {
            let Some(child) = self.child(found, name) else {
                self.take_failure()?;
                let siblings = self.list_at_least(found, PAGE);
                let nearest = nearest_name(name, siblings.iter().map(|it| it.folded_name.as_str()));
                let nearest = nearest.and_then(|name| self.child(found, name)).map(|key| self.path(key));
                refuse!("There is no asset '{path}'{}", did_you_mean(path, nearest.as_deref()));
            };
            found = Some(child);
        }
        let Some(key) = found else { refuse!("The path of an asset cannot be empty") };
        Ok(key)
    }

    /// The asset, then the folders that hold it.
    pub fn lineage(&self, key: Key) -> impl Iterator<Item = Key> {
        std::iter::successors(Some(key), |key| self.get(*key)?.parent).take(2 * MAX_FOLDER_DEPTH)
    }

    /// Everything beneath `parent`, each folder before its contents.
    pub fn descendants(&self, parent: Option<Key>) -> Vec<Key> {
        let mut found = Vec::new();
        let mut unvisited = Vec::from_iter(self.list(parent).into_iter().rev());
        while let Some(child) = unvisited.pop() {
            found.push(child.key);
            if Some(child.key) != parent && child.can_hold_more() {
                unvisited.extend(self.list(Some(child.key)).into_iter().rev());
            }
        }
        found
    }

    /// Each of these assets, followed by everything beneath it.
    pub fn with_contents(&self, keys: &[Key]) -> impl Iterator<Item = Key> {
        let holds_more = |key: &Key| matches!(self.kind(*key), Some(AssetKind::Folder | AssetKind::Model));
        keys.iter().flat_map(move |key| {
            std::iter::once(*key).chain(if holds_more(key) { self.descendants(Some(*key)) } else { Vec::new() })
        })
    }

    /// The model that this mesh, material or texture came with.
    pub fn owning_model(&self, key: Key) -> Option<Key> {
        self.get(key)?.parent.filter(|parent| self.kind(*parent) == Some(AssetKind::Model))
    }

    pub fn kind(&self, key: Key) -> Option<AssetKind> {
        self.get(key).map(|asset| asset.kind)
    }

    /// In order of key. It reads and keeps every record of the kind; [`Assets::index`] is for searching.
    pub fn of_kind(&self, kind: AssetKind) -> Vec<Key> {
        if let Some(keys) = lock(&self.cache).kinds.get(&kind) {
            return keys.iter().copied().collect();
        }
        let mut stored = Vec::new();
        let read = self.for_each_stored(kind, |key, record| stored.extend(self.adopt(key, Some(record)).map(|_| key)));
        let Some(()) = self.or_note(read) else { return Vec::new() };
        let mut cache = lock(&self.cache);
        let is_of_kind = |key: &Key| matches!(cache.assets.get(key), Some(Some(asset)) if asset.kind == kind);
        let keys = stored.iter().chain(&cache.placed).copied().filter(is_of_kind).collect();
        cache.kinds.entry(kind).or_insert(keys).iter().copied().collect()
    }

    /// The textures that have no image, in order of path. It costs only those.
    pub fn missing_textures(&self) -> Vec<Key> {
        let stored = self.or_note(self.read(|reader| Ok(reader.without_blobs(AssetKind::Texture.name())?)));
        let mut candidates = lock(&self.cache).imageless.clone();
        candidates.extend(stored.into_iter().flatten());
        let mut missing = Vec::from_iter(candidates.into_iter().filter(|key| self.is_missing_texture(*key)));
        missing.sort_by_cached_key(|key| self.path(*key));
        missing
    }

    /// The assets that this one refers to directly.
    pub fn uses(&self, key: Key) -> Vec<Key> {
        if !lock(&self.cache).changed.contains(&key) {
            return self.or_note(self.read(|reader| Ok(reader.uses(key)?))).unwrap_or_default();
        }
        let Some(asset) = self.get(key) else { return Vec::new() };
        let world = asset.kind.has_entities().then(|| self.or_note(self.world(key))).flatten();
        let uses = asset.uses().into_iter().chain(world.iter().flat_map(|world| world.used_assets()));
        BTreeSet::from_iter(uses).into_iter().collect()
    }

    /// The assets that refer to this one directly.
    pub fn used_by(&self, key: Key) -> Vec<Key> {
        self.users_of(&FxHashSet::from_iter([key]))
    }

    /// What else refers to these assets, or to anything beneath them.
    pub fn outside_users(&self, keys: &[Key]) -> Vec<Key> {
        let inside = self.with_contents(keys).collect();
        self.users_of(&inside).into_iter().filter(|user| !inside.contains(user)).collect()
    }

    /// What else these assets, or anything beneath them, refer to.
    pub fn outside_uses(&self, keys: &[Key]) -> Vec<Key> {
        let inside = FxHashSet::from_iter(self.with_contents(keys));
        let uses = inside.iter().flat_map(|key| self.uses(*key)).filter(|used| !inside.contains(used));
        BTreeSet::from_iter(uses).into_iter().collect()
    }

    /// As [`Assets::size`], with a model's parts and a folder's contents.
    pub fn whole_size(&self, key: Key) -> u64 {
        self.with_contents(&[key]).map(|key| self.size(key)).sum()
    }

    /// What the asset takes uncompressed, as last saved.
    pub fn size(&self, key: Key) -> u64 {
        self.or_note(super::read_from(&self.bulk_reader, |reader| Ok(reader.size(key)?))).unwrap_or_default()
    }

    /// A name that an asset can have in this folder, made from an entity's.
    pub(crate) fn free_name_like(&self, folder: Option<Key>, name: &str, kind: AssetKind) -> String {
        const ROOM_FOR_NUMBER: usize = 12;
        let length = loam_mud::MAX_NAME_CHARACTERS - ROOM_FOR_NUMBER;
        let name = String::from_iter(name.chars().take(length)).replace('/', " ");
        let name = Some(name.trim()).filter(|name| loam_mud::check_name(name).is_ok()).unwrap_or(kind.name());
        self.free_name(folder, name)
    }

    /// `name`, or the first of `name 2`, `name 3`... that is free under `parent` and as a class.
    pub fn free_name(&self, parent: Option<Key>, name: &str) -> String {
        let is_free = |name: &String| self.child(parent, name).is_none() && self.find_named(name).is_none();
        // The number goes before the suffix that makes a script a tool or a test.
        let role_suffix = name.rfind('.').filter(|_| ScriptRole::of(name) != ScriptRole::Class);
        let (stem, suffix) = name.split_at(role_suffix.unwrap_or(name.len()));
        let numbered = (2..=u32::MAX).map(|number| format!("{stem} {number}{suffix}"));
        std::iter::once(name.to_owned()).chain(numbered).find(is_free).unwrap_or_default()
    }
}

pub(crate) fn names_in(path: &str) -> impl DoubleEndedIterator<Item = &str> {
    path.split('/').filter(|name| !name.is_empty())
}
