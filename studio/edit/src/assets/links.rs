//! Which assets have source files. The file is gone through once for them, and no record is kept from that.

use std::collections::BTreeSet;
use std::hash::BuildHasher;
use std::path::Path;

use loam_scene::{AssetKind, Key};
use rustc_hash::FxBuildHasher;

use super::Assets;
use crate::{Asset, lock};

/// A hash of each place where a source file may be, with its asset. Links that have gone stay in it.
pub(super) type Links = BTreeSet<(u64, Key)>;

impl Assets {
    /// The assets that were imported from a file, in order of key.
    pub fn imported_from(&self, file: &Path) -> Vec<Key> {
        self.read_links();
        let (hash, cache) = (FxBuildHasher.hash_one(file), lock(&self.cache));
        let candidates = cache.links.range((hash, Key::reserved(0))..).take_while(|link| link.0 == hash);
        let mut linked = Vec::from_iter(candidates.map(|link| link.1));
        drop(cache);
        linked.retain(|key| self.source_file(*key).is_some_and(|source| source == file));
        linked
    }

    /// In order of key.
    pub(crate) fn with_source_files(&self) -> Vec<Key> {
        self.read_links();
        let cache = lock(&self.cache);
        let is_linked = |key: &Key| cache.assets.get(key).is_none_or(|it| it.iter().any(|it| it.source.is_some()));
        let mut linked = Vec::from_iter(cache.links.iter().map(|link| link.1).filter(is_linked));
        drop(cache);
        linked.sort_unstable();
        linked.dedup();
        linked
    }

    pub(super) fn links_of(&self, key: Key, asset: &Asset) -> impl Iterator<Item = (u64, Key)> {
        let places = asset.source.iter().flat_map(|link| link.places(self.directory()));
        places.map(move |file| (FxBuildHasher.hash_one(file), key))
    }

    fn read_links(&self) {
        use AssetKind::{Font, Model, Script, Sound, Source, Texture};
        let mut are_read = lock(&self.are_links_read);
        if *are_read {
            return;
        }
        let read = [Script, Texture, Sound, Font, Model, Source].into_iter().try_for_each(|kind| {
            self.for_each_stored(kind, |key, record| {
                // A damaged one is reported by whatever needs it.
                if let Some(asset) = Asset::from_record(record).ok().filter(|asset| asset.source.is_some()) {
                    let links = Vec::from_iter(self.links_of(key, &asset));
                    lock(&self.cache).links.extend(links);
                }
            })
        });
        *are_read = self.or_note(read).is_some();
    }
}
