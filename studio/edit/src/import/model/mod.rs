//! Storing a model: a read-only type, with its meshes, materials, textures and clips as assets beneath it.
//!
//! A reimport keeps every key that it can, so that overrides and references hold.

mod changes;
mod matching;
mod packed;
mod parts;
mod rows;

use loam_formats::Model;
use loam_scene::{AssetKind, Key, Library, Record, Value};
use rustc_hash::FxHashSet;

pub(super) use packed::PackedModel;
pub(super) use rows::{ROOT, Rows, component};

use super::blobs::ImagePool;
use crate::error::refuse;
use crate::{Asset, Result, Transaction};
use changes::Changes;

/// A node that leaves the source is remembered, so that its overrides apply again if it returns.
const MOST_DEPARTED_NODES: usize = 10_000;

impl Transaction<'_> {
    /// Stores a model that was made in code, with no source file. One that is at the path already keeps its keys.
    pub fn create_model(&mut self, path: &str, model: Model) -> Result<Key> {
        self.nested(|transaction| {
            let key = match transaction.assets().find(path) {
                Some(key) => key,
                None => transaction.create_at(path, AssetKind::Model)?,
            };
            let unlinked = Asset { source: None, ..Asset::clone(&*transaction.asset_of_kind(key, AssetKind::Model)?) };
            transaction.put_asset(key, Some(unlinked))?;
            transaction.store_model(key, &PackedModel::new(model, &ImagePool::default()), &mut Vec::new()).map(|_| key)
        })
    }

    /// Adds a clip that plays a stretch of another, beside that one. Times are on the source file's timeline. A cut of
    /// a model's clip outlasts reimports, and is listed in the model's `Animator`.
    pub fn add_cut_clip(&mut self, source: Key, name: &str, start: f64, finish: f64) -> Result<Key> {
        let (assets, whole) = (self.assets().clone(), self.asset_of_kind(source, AssetKind::Clip)?);
        loam_mud::check_name(name)?;
        if let Some(other) = assets.child(whole.parent, name) {
            refuse!("'{}' already exists", assets.path(other));
        }
        if !(start.is_finite() && finish.is_finite() && start <= finish) {
            refuse!("A clip cannot go from {start} to {finish} seconds");
        }
        // A cut of a cut names the keys themselves, so that either can be deleted.
        let keys = whole.values.get("source").and_then(Value::as_asset).filter(|_| whole.blob.is_none());
        let values = Record::EMPTY.with("start", start).with("finish", finish);
        let values = values.with("source", Value::Asset(keys.unwrap_or(source)));
        let key = Key::generate();
        self.put_asset(key, Some(Asset { values, ..Asset::new(whole.parent, name, AssetKind::Clip) }))?;
        assets.owning_model(key).map_or(Ok(()), |model| self.apply_import_settings(model)).map(|()| key)
    }

    /// Tells what changed, unless the model is new.
    pub(super) fn store_model(
        &mut self,
        key: Key,
        model: &PackedModel,
        warnings: &mut Vec<String>,
    ) -> Result<Vec<String>> {
        let (old, old_rows) = (self.asset(key)?, self.assets().original_rows(key)?);
        let mut nodes = matching::identify_nodes(model, &old.nodes);
        let mut changes = Changes::default();
        let meshes = self.store_parts(key, model, &nodes, &old_rows, &mut changes)?;
        let rows = rows::of_nodes(model, &nodes, &meshes);

        let present: FxHashSet<Key> = nodes.iter().map(|node| node.key).collect();
        nodes.extend(old.nodes.iter().filter(|node| !present.contains(&node.key)).take(MOST_DEPARTED_NODES).cloned());
        self.put_asset(key, Some(Asset { nodes, extent: model.extent.clone(), ..Asset::clone(&old) }))?;
        if !old.nodes.is_empty() {
            changes.compare_nodes(self.assets(), key, &old_rows, &rows);
        }
        warnings.extend(self.fit_model(key, rows)?);
        self.delete_departed_parts(key, &mut changes)?;
        warnings.extend(changes.warning());
        Ok(if old.nodes.is_empty() { Vec::new() } else { changes.into_lines() })
    }
}
