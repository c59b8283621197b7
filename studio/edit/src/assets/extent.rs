//! What rows will come to once their types are expanded. A few rows can describe billions, so that is counted first.

use std::sync::Arc;

use loam_scene::{AssetKind, Entity, Key, Library};
use rustc_hash::FxHashMap;

use super::{Assets, MAX_TYPE_DEPTH};
use crate::Result;
use crate::error::refuse;

/// Of entities, and of components, in one world or type.
const MOST: usize = 32_000_000;

#[derive(Clone, Copy, Default)]
struct Extent {
    entities: usize,
    components: usize,
}

impl Assets {
    /// Refuses rows that would make this asset too large to hold.
    pub(crate) fn check_extent(&self, key: Key, rows: &[(Key, Arc<Entity>)]) -> Result<()> {
        let Extent { entities, components } = self.extent_of(rows, &mut FxHashMap::default(), 0);
        if entities.max(components) > MOST {
            let what = if entities > MOST { "entities" } else { "components" };
            refuse!("With what it inherits, '{}' would have over {MOST} {what}, the limit", self.path(key));
        }
        Ok(())
    }

    fn extent_of(&self, rows: &[(Key, Arc<Entity>)], known: &mut FxHashMap<Key, Extent>, depth: usize) -> Extent {
        let mut whole = Extent::default();
        for (_, row) in rows {
            let inherited = row.instance_of().map(|key| self.extent_of_type(key, known, depth + 1)).unwrap_or_default();
            let own = usize::from(row.owning_instance().is_none());
            whole.entities = whole.entities.saturating_add(inherited.entities.max(own));
            whole.components =
                whole.components.saturating_add(inherited.components).saturating_add(row.components.len());
        }
        whole
    }

    /// A type that cannot be read, or that is met within itself, leaves its instances empty.
    fn extent_of_type(&self, key: Key, known: &mut FxHashMap<Key, Extent>, depth: usize) -> Extent {
        if let Some(extent) = known.get(&key) {
            return *extent;
        }
        if depth > 2 * MAX_TYPE_DEPTH || !self.kind(key).is_some_and(|kind| AssetKind::Type.accepts(kind)) {
            return Extent::default();
        }
        known.insert(key, Extent::default());
        let extent = match self.is_loaded(key) {
            true => self.world(key).map(|world| Extent {
                entities: world.len(),
                components: world.entities().map(|(_, entity)| entity.components.len()).sum(),
            }),
            false => self.stored_rows(key).map(|rows| self.extent_of(&rows, known, depth)),
        };
        *known.entry(key).insert_entry(extent.unwrap_or_default()).get()
    }
}
