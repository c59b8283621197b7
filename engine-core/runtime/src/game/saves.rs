//! What scripts have saved, in memory. Whoever runs the game reads it from the disk and writes the changes back.

use std::collections::BTreeMap;
use std::sync::Arc;

use loam_scene::Name;

/// Each value is in the binary form of a [`loam_scene::Value`].
pub type SavedValues = BTreeMap<Name, Arc<[u8]>>;
/// `None` deletes.
pub type SaveChanges = BTreeMap<Name, Option<Arc<[u8]>>>;

#[derive(Default)]
pub(crate) struct Saves {
    values: SavedValues,
    bytes: usize,
    changes: SaveChanges,
}

impl Saves {
    pub(crate) const MOST_BYTES: usize = 16 << 20;
    pub(crate) const LONGEST_KEY: usize = 256;
    const MOST_KEYS: usize = 10_000;

    pub(super) fn new(values: SavedValues) -> Self {
        Self { bytes: values.values().map(|value| value.len()).sum(), values, changes: SaveChanges::new() }
    }

    pub(crate) fn get(&self, key: &str) -> Option<Arc<[u8]>> {
        self.values.get(key).cloned()
    }

    pub(crate) fn keys(&self) -> Vec<Name> {
        self.values.keys().cloned().collect()
    }

    /// A change that is refused leaves the old value. The error is worded to follow the key.
    pub(crate) fn set(&mut self, key: Name, value: Option<Arc<[u8]>>) -> Result<(), String> {
        let old = self.values.get(&key);
        if old == value.as_ref() {
            return Ok(());
        }
        let bytes = self.bytes - old.map_or(0, |old| old.len()) + value.as_ref().map_or(0, |value| value.len());
        if bytes > Self::MOST_BYTES.max(self.bytes) {
            return Err(Self::too_large());
        } else if old.is_none() && self.values.len() >= Self::MOST_KEYS {
            return Err(format!("does not fit: a game can save {} keys", Self::MOST_KEYS));
        }
        self.bytes = bytes;
        match &value {
            Some(value) => self.values.insert(key.clone(), value.clone()),
            None => self.values.remove(&key),
        };
        self.changes.insert(key, value);
        Ok(())
    }

    pub(crate) fn too_large() -> String {
        format!("does not fit: a game can save {} MB in all", Self::MOST_BYTES >> 20)
    }

    pub(super) fn take_changes(&mut self) -> SaveChanges {
        std::mem::take(&mut self.changes)
    }
}
