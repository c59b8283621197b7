//! Telling whether an asset was edited in the project since a file last filled it.

use loam_formats::xml::Definition;
use loam_scene::codec::{Codec, encode_rows};
use loam_scene::{AssetKind, ContentHash, Key};

use super::Importer;
use super::claims::origin_name;
use crate::{Assets, Transaction};

/// Undo can bring back what an earlier import left, so several are remembered.
const MOST_REMEMBERED: usize = 16;

impl Importer<'_> {
    pub(super) fn remember_contents(&self, transaction: &mut Transaction<'_>) {
        let assets = transaction.assets().clone();
        for (definition, claim) in self.xml.bundle.definitions.iter().zip(&self.claims).filter(|it| !it.1.is_held) {
            let Some(name) = record_name(&assets, definition, claim.key) else { continue };
            let Some(ContentHash(hash)) = fingerprint(&assets, claim.key) else { continue };
            let old = transaction.local(&name).unwrap_or_default();
            if !old.chunks(hash.len()).any(|known| known == hash) {
                let all = hash.iter().chain(old.iter()).take(MOST_REMEMBERED * hash.len());
                transaction.put_local(name, all.copied().collect());
            }
        }
    }
}

/// False if this file has never filled it.
pub(super) fn was_edited(transaction: &Transaction<'_>, definition: &Definition, key: Key) -> bool {
    let assets = transaction.assets();
    let Some(known) = record_name(assets, definition, key).and_then(|name| transaction.local(&name)) else {
        return false;
    };
    fingerprint(assets, key).is_some_and(|ContentHash(hash)| known.chunks(hash.len()).all(|known| known != hash))
}

/// An asset that has a source file is left to the rules of reimporting.
fn record_name(assets: &Assets, definition: &Definition, key: Key) -> Option<String> {
    let is_followed = definition.file.is_none() && definition.kind != AssetKind::Folder;
    is_followed.then(|| format!("{}/{key}", origin_name(assets, definition, None)))
}

fn fingerprint(assets: &Assets, key: Key) -> Option<ContentHash> {
    let asset = assets.get(key)?;
    let mut bytes = asset.values.to_bytes();
    bytes.extend(asset.original().into_iter().flat_map(|hash| hash.0));
    bytes.extend(asset.script.iter().flat_map(|script| script.text.bytes()));
    if asset.kind.has_entities() {
        let world = assets.world(key).ok()?;
        bytes.extend(encode_rows(&Vec::from_iter(world.rows().map(|(key, row)| (key, row.clone())))));
    }
    Some(ContentHash::of(&bytes))
}
