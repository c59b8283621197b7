//! What has been read from the file, and where memory is ahead of it.

use std::collections::BTreeSet;
use std::sync::{Arc, Weak};
use std::thread::ThreadId;

use loam_mud::Blob;
use loam_scene::animation::ClipData;
use loam_scene::graph::MessageGraph;
use loam_scene::{AssetKind, ContentHash, Key, Name, Record, World};
use rustc_hash::{FxHashMap, FxHashSet};

use super::{FittedBlob, folders, links};
use crate::Asset;

#[derive(Default)]
pub(super) struct Cache {
    pub(super) assets: FxHashMap<Key, Option<Arc<Asset>>>,
    pub(super) folders: FxHashMap<Option<Key>, folders::Folder>,
    pub(super) kinds: FxHashMap<AssetKind, BTreeSet<Key>>,
    pub(super) links: links::Links,
    /// The textures that were put with no image. The file knows of the others.
    pub(super) imageless: BTreeSet<Key>,
    pub(super) worlds: FxHashMap<Key, Arc<World>>,
    /// The world that is out of `worlds` to be changed in place, and the thread that has it.
    pub(super) lent: Option<(Key, ThreadId)>,
    /// Counts the times that loaded worlds were brought up to date with their types.
    pub(super) type_revision: u64,
    /// The assets about which the file's indexes may be out of date.
    pub(super) changed: FxHashSet<Key>,
    /// Those among them that came, went, moved or were renamed.
    pub(super) placed: FxHashSet<Key>,
    /// Those among them that have changed since anyone asked what uses an asset.
    pub(super) with_outdated_uses: FxHashSet<Key>,
    pub(super) tree_revision: u64,
    pub(super) script_names: Option<Arc<[(Name, Key)]>>,
    pub(super) graph_names: Option<Arc<[(Name, Key)]>>,
    /// Each with the values that it was read from.
    pub(super) graphs: FxHashMap<Key, (Record, Arc<MessageGraph>)>,
    pub(super) alpha_modes: FxHashMap<ContentHash, &'static str>,
    pub(super) texture_sizes: FxHashMap<ContentHash, Option<[u32; 2]>>,
    pub(super) clips: FxHashMap<ContentHash, Arc<ClipData>>,
    /// What import settings make of blobs, by job, for as long as someone holds it.
    pub(super) fittings: FxHashMap<ContentHash, Weak<FittedBlob>>,
    /// Alive until they are in the file or taken back. Several steps can hold the same content.
    pub(super) unwritten_blobs: FxHashMap<ContentHash, Vec<Weak<Blob>>>,
}

impl Cache {
    pub(super) fn note_change(&mut self, key: Key) {
        self.changed.insert(key);
        self.with_outdated_uses.insert(key);
    }

    /// The folders of both sides must have been met.
    pub(super) fn note_place(&mut self, key: Key, old: Option<&Asset>, new: Option<&Asset>) {
        if let Some(old) = old {
            self.folders.entry(old.parent).or_default().remove(key, old);
            self.kinds.entry(old.kind).and_modify(|keys| _ = keys.remove(&key));
        }
        if let Some(new) = new {
            self.folders.entry(new.parent).or_default().add(key, new);
            self.kinds.entry(new.kind).and_modify(|keys| _ = keys.insert(key));
        }
        for asset in old.into_iter().chain(new) {
            match asset.kind {
                AssetKind::Script => self.script_names = None,
                AssetKind::Graph => self.graph_names = None,
                _ => {}
            }
        }
        self.placed.insert(key);
        self.tree_revision += 1;
    }
}
