use loam_scene::{AssetKind, Key, ScriptRole};
use rustc_hash::FxHashSet;

use super::Assets;
use crate::Asset;

impl Assets {
    /// The assets that no world, tool, test or "Always include" asset reaches, in the order of their paths.
    ///
    /// A model and its parts can only go together, so they count as one, and only the model is listed. Folders are never
    /// listed, nor is a stored source file from which something in use was converted.
    ///
    /// This reads every asset's record, but no entities and no bulk data.
    pub fn orphans(&self) -> Vec<Key> {
        let mut all = self.descendants(None);
        let roots = Vec::from_iter(all.iter().copied().filter(|key| self.get(*key).is_some_and(|a| a.is_root())));
        let mut unvisited = Vec::from_iter(self.with_contents(&roots).chain([Asset::SETTINGS]));
        let mut reached = FxHashSet::default();
        while let Some(key) = unvisited.pop() {
            let whole = self.owning_model(key).unwrap_or(key);
            if reached.insert(whole) {
                unvisited.extend(self.with_contents(&[whole]).flat_map(|part| self.uses(part)));
            }
        }
        let files_in_use = FxHashSet::from_iter(reached.iter().filter_map(|key| self.source_file(*key)));
        all.retain(|key| match self.kind(*key) {
            _ if reached.contains(key) => false,
            Some(AssetKind::Folder) | None => false,
            Some(AssetKind::Source) => self.source_file(*key).is_none_or(|file| !files_in_use.contains(&file)),
            _ => self.owning_model(*key).is_none(),
        });
        all
    }

    /// The asset itself if it is marked "Always include", or else the nearest folder or model above it that is.
    pub fn always_included_by(&self, key: Key) -> Option<Key> {
        self.lineage(key).find(|key| self.get(*key).is_some_and(|asset| asset.always_include))
    }
}

impl Asset {
    fn is_root(&self) -> bool {
        let runs_by_itself = self.kind == AssetKind::Script && ScriptRole::of(&self.name) != ScriptRole::Class;
        self.always_include || self.kind == AssetKind::World || runs_by_itself
    }
}
