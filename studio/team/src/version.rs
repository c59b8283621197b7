//! A project at one moment.

use std::collections::BTreeMap;
use std::sync::Arc;

use loam_formats::xml::{Rows, ScriptForm};
use loam_scene::bulk::Data;
use loam_scene::{AssetKind, ContentHash, Entity, Key, Name, Record};

use crate::Result;

/// The key of the item that holds the project's settings. It is named `Project settings`, at the top level.
pub const SETTINGS: Key = Key::reserved(3);

/// What is tracked of an asset, apart from its rows. Whatever can be derived from it is left out.
#[derive(Clone, Debug, PartialEq)]
pub struct Item {
    /// A folder, or the model that this is a part of.
    pub parent: Option<Key>,
    pub name: Name,
    pub kind: AssetKind,
    pub always_include: bool,
    /// The fields that a user set.
    pub values: Record,
    /// Its image, sound, mesh or the like, as imported.
    pub data: Option<ContentHash>,
    /// For a model or its part, what the source file gave and a reimport goes by.
    pub imported: Record,
    /// Its aliases are all of its bindings, so that renaming one script changes no other.
    pub script: Option<ScriptForm>,
}

/// Rows are those that are stored, not resolved against their types. A model's lack its root and its import settings.
/// Bulk data is never held: each `Value::Data` is a [`stand_in`].
pub trait Version {
    fn item(&self, key: Key) -> Result<Option<Arc<Item>>>;

    /// The assets directly under a folder or model, or at the top level, in order of key.
    fn children(&self, parent: Option<Key>) -> Vec<Key>;

    /// In order of key.
    fn of_kind(&self, kind: AssetKind) -> Vec<Key>;

    fn row(&self, asset: Key, key: Key) -> Result<Option<Arc<Entity>>>;

    /// In order of key. This reads all of a world, however large.
    fn rows(&self, asset: Key) -> Result<Rows>;

    /// The asset's folders and name, for messages.
    fn path(&self, key: Key) -> String {
        const DEEPEST: usize = 256;
        let item = |key| self.item(key).ok().flatten();
        let lineage = std::iter::successors(item(key), |it| item(it.parent?)).take(DEEPEST);
        let mut names = Vec::from_iter(lineage.map(|it| it.name.clone()));
        names.reverse();
        if names.is_empty() { format!("missing asset {key}") } else { names.join("/") }
    }
}

/// What stand-ins stand for.
pub type Pieces = BTreeMap<ContentHash, Data>;

/// The version with no assets.
pub struct Nothing;

impl Item {
    pub fn new(parent: Option<Key>, name: &str, kind: AssetKind) -> Self {
        let (always_include, values, data, imported, script) = Default::default();
        Self { parent, name: name.into(), kind, always_include, values, data, imported, script }
    }
}

/// What a tracked row holds in place of a piece of bulk data: its hash.
pub fn stand_in(hash: ContentHash) -> Data {
    Data(Arc::new(hash.0.to_vec()))
}

pub fn hash_in(stand_in: &Data) -> Option<ContentHash> {
    stand_in.0.as_slice().try_into().ok().map(ContentHash)
}

impl Version for Nothing {
    fn item(&self, _: Key) -> Result<Option<Arc<Item>>> {
        Ok(None)
    }

    fn children(&self, _: Option<Key>) -> Vec<Key> {
        Vec::new()
    }

    fn of_kind(&self, _: AssetKind) -> Vec<Key> {
        Vec::new()
    }

    fn row(&self, _: Key, _: Key) -> Result<Option<Arc<Entity>>> {
        Ok(None)
    }

    fn rows(&self, _: Key) -> Result<Rows> {
        Ok(Vec::new())
    }
}
