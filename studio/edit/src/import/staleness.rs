//! Telling that an asset is no longer what its file gave. Undo takes a reimport back and leaves the file alone, and no
//! reload follows, since the file has not changed.

use loam_scene::codec::Codec;
use loam_scene::{AssetKind, ContentHash, Key};

use crate::{Assets, Project, Transaction};

impl Project {
    /// Whether the asset has lost what its last reimport brought, as by undo or through a sync.
    pub fn differs_from_source(&self, key: Key) -> bool {
        let Some(reimported) = self.local(&local_name(key)) else { return false };
        imported_state(self.assets(), key).is_some_and(|state| state.0[..] != *reimported)
    }
}

impl Transaction<'_> {
    /// For an asset that has just been given its file. Until a reimport changes it, there is nothing to go back to.
    pub(super) fn note_reimport(&mut self, key: Key, has_changed: bool) {
        let name = local_name(key);
        if (has_changed || self.local(&name).is_some())
            && let Some(state) = imported_state(self.assets(), key)
        {
            self.put_local(name, state.0.to_vec());
        }
    }
}

fn local_name(asset: Key) -> String {
    format!("reimported/{asset}")
}

/// Of what came from the file, whatever the settings and overrides. A script has none, since it is edited here too.
fn imported_state(assets: &Assets, key: Key) -> Option<ContentHash> {
    let asset = assets.get(key).filter(|asset| asset.source.is_some())?;
    if asset.kind != AssetKind::Model {
        return asset.original();
    }
    let part = |key| {
        let part = assets.get(key)?.part.clone()?;
        Some((part.place?, (part.name, part.content)))
    };
    let parts = Vec::from_iter(assets.children(Some(key)).into_iter().filter_map(part));
    Some(ContentHash::of(&(assets.original_rows(key).ok()?, parts).to_bytes()))
}
