use std::sync::Arc;

use loam_formats::xml::Rows;
use loam_scene::{AssetKind, Entity, Key};

use crate::{Delta, Item, Result, Version};

/// A version with a delta laid over it.
pub struct Overlay<'a>(pub &'a dyn Version, pub &'a Delta);

impl Overlay<'_> {
    fn amended(&self, mut keys: Vec<Key>, belongs: impl Fn(&Item) -> bool) -> Vec<Key> {
        keys.retain(|key| !self.1.items.contains_key(key));
        keys.extend(self.1.items.iter().filter(|(_, it)| it.after.as_deref().is_some_and(&belongs)).map(|it| *it.0));
        keys.sort_unstable();
        keys
    }
}

impl Version for Overlay<'_> {
    fn item(&self, key: Key) -> Result<Option<Arc<Item>>> {
        self.1.items.get(&key).map_or_else(|| self.0.item(key), |change| Ok(change.after.clone()))
    }

    fn children(&self, parent: Option<Key>) -> Vec<Key> {
        self.amended(self.0.children(parent), |item| item.parent == parent)
    }

    fn of_kind(&self, kind: AssetKind) -> Vec<Key> {
        self.amended(self.0.of_kind(kind), |item| item.kind == kind)
    }

    fn row(&self, asset: Key, key: Key) -> Result<Option<Arc<Entity>>> {
        self.1.row(asset, key).map_or_else(|| self.0.row(asset, key), |change| Ok(change.after.clone()))
    }

    fn rows(&self, asset: Key) -> Result<Rows> {
        let mut rows = self.0.rows(asset)?;
        if let Some(changes) = self.1.rows.get(&asset) {
            rows.retain(|(key, _)| !changes.contains_key(key));
            rows.extend(changes.iter().filter_map(|(key, change)| Some((*key, change.after.clone()?))));
            rows.sort_by_key(|(key, _)| *key);
        }
        Ok(rows)
    }
}
