use loam_scene::Key;
use rustc_hash::FxHashSet;

use super::Transaction;
use crate::error::refuse;
use crate::{Asset, Result};

impl Transaction<'_> {
    /// Sets or clears "Always include". On a folder or model it covers all that is beneath.
    pub fn set_always_include(&mut self, key: Key, always_include: bool) -> Result<()> {
        if key == Asset::SETTINGS {
            refuse!("The project's settings are always included");
        }
        self.put_asset(key, Some(Asset { always_include, ..Asset::clone(&*self.asset(key)?) }))
    }

    /// Deletes those of these assets that are still orphans, so a list that has gone stale does no harm.
    pub fn remove_orphans(&mut self, keys: &[Key]) -> Result<()> {
        let orphans = FxHashSet::from_iter(self.assets().orphans());
        self.delete_assets(&Vec::from_iter(keys.iter().copied().filter(|key| orphans.contains(key))), true)
    }
}
