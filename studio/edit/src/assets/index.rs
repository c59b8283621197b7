//! The place, name and kind of every asset, side by side in memory, for searching. It is made when first asked for.

use std::ops::Range;
use std::sync::Arc;

use loam_scene::{AssetKind, Key};
use rustc_hash::FxHashMap;

use super::{Assets, MAX_FOLDER_DEPTH, PAGE};
use crate::{Asset, Result, lock};

#[derive(Default)]
pub struct AssetIndex {
    rows: Vec<Row>,
    names: String,
    /// The path of each folder and model, and whether it is a model.
    holders: FxHashMap<Key, (String, bool)>,
    /// The tree revision that it is of.
    revision: u64,
}

#[derive(Clone, Copy, Debug)]
pub struct IndexEntry<'a> {
    pub key: Key,
    pub kind: AssetKind,
    pub name: &'a str,
    /// The path of its folder or model; empty at the top level.
    pub folder: &'a str,
    /// Whether it lies in a model.
    pub is_part: bool,
}

struct Row {
    key: Key,
    parent: Option<Key>,
    kind: AssetKind,
    name: Range<usize>,
}

impl Assets {
    /// Grows whenever an asset comes, goes, moves or is renamed.
    pub fn tree_revision(&self) -> u64 {
        lock(&self.cache).tree_revision
    }

    /// It costs every asset, the first time and after the tree has changed, so keep it off the window's thread.
    pub fn index(&self) -> Arc<AssetIndex> {
        let mut kept = lock(&self.index);
        let Some(old) = kept.clone().or_else(|| self.or_note(self.stored_index()).map(Arc::new)) else {
            return Arc::default();
        };
        let cache = lock(&self.cache);
        if old.revision == cache.tree_revision {
            return kept.insert(old).clone();
        }
        let placed = FxHashMap::from_iter(cache.placed.iter().map(|key| (*key, cache.assets.get(key).cloned())));
        let mut index = AssetIndex { revision: cache.tree_revision, ..AssetIndex::default() };
        drop(cache);
        for row in old.rows.iter().filter(|row| !placed.contains_key(&row.key)) {
            index.push(row.key, row.parent, row.kind, old.name(row));
        }
        let mut present = Vec::from_iter(placed.into_iter().filter_map(|(key, asset)| Some((key, asset??))));
        present.sort_unstable_by_key(|(key, _)| *key);
        present.iter().for_each(|(key, asset)| index.push(*key, asset.parent, asset.kind, &asset.name));
        kept.insert(Arc::new(index.with_paths())).clone()
    }

    /// It is right but for the assets that were placed, and none are at revision 0.
    fn stored_index(&self) -> Result<AssetIndex> {
        let (mut index, mut after) = (AssetIndex::default(), None);
        loop {
            let page = self.read(|reader| Ok(reader.list_all(after, PAGE)?))?;
            let Some(last) = page.last() else { return Ok(index.with_paths()) };
            after = Some(last.key);
            for (listed, kind) in page.iter().filter_map(|it| Some((it, AssetKind::from_name(&it.kind)?))) {
                index.push(listed.key, listed.parent, kind, &listed.name);
            }
        }
    }
}

impl AssetIndex {
    /// In no useful order. The project's settings are left out.
    pub fn entries(&self) -> impl Iterator<Item = IndexEntry<'_>> {
        self.rows.iter().map(|row| {
            let holder = row.parent.and_then(|parent| self.holders.get(&parent));
            let (folder, is_part) = holder.map_or(("", false), |(path, is_model)| (path.as_str(), *is_model));
            IndexEntry { key: row.key, kind: row.kind, name: self.name(row), folder, is_part }
        })
    }

    fn push(&mut self, key: Key, parent: Option<Key>, kind: AssetKind, name: &str) {
        if key != Asset::SETTINGS {
            self.rows.push(Row { key, parent, kind, name: self.names.len()..self.names.len() + name.len() });
            self.names.push_str(name);
        }
    }

    fn name(&self, row: &Row) -> &str {
        &self.names[row.name.clone()]
    }

    fn with_paths(self) -> Self {
        let holders = self.rows.iter().filter(|row| matches!(row.kind, AssetKind::Folder | AssetKind::Model));
        let holders = FxHashMap::from_iter(holders.map(|row| (row.key, row)));
        let path_of = |row: &Row| {
            let lineage = std::iter::successors(Some(row), |row| holders.get(&row.parent?).copied());
            let mut names = Vec::from_iter(lineage.take(2 * MAX_FOLDER_DEPTH).map(|row| self.name(row)));
            names.reverse();
            names.join("/")
        };
        let holders = holders.values().map(|row| (row.key, (path_of(row), row.kind == AssetKind::Model))).collect();
        Self { holders, ..self }
    }
}

impl IndexEntry<'_> {
    /// It is written into `buffer`, so that going through a million allocates nothing.
    pub fn path<'b>(&self, buffer: &'b mut String) -> &'b str {
        buffer.clear();
        buffer.extend([self.folder, if self.folder.is_empty() { "" } else { "/" }, self.name]);
        buffer
    }

    /// Whether it lies at any depth beneath the folder of this path.
    pub fn is_beneath(&self, folder: &str) -> bool {
        folder.is_empty() || self.folder.strip_prefix(folder).is_some_and(|it| it.is_empty() || it.starts_with('/'))
    }
}
