use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::{Slot, World};
use crate::{Entity, Key, Library, Origin, SortKey};

impl World {
    /// The world that putting each of these rows would give, built in one pass. The keys must differ.
    pub fn from_rows(rows: Vec<(Key, Arc<Entity>)>, library: &dyn Library) -> Self {
        let mut world = Self::default();
        world.slots.reserve(rows.len());
        let mut families: FxHashMap<Option<Key>, Vec<(SortKey, Key)>> = FxHashMap::default();
        let mut instances = Vec::new();
        for (key, row) in rows {
            world.index(key, &row, library);
            let is_inherited = matches!(row.origin, Origin::Inherited { .. });
            if !is_inherited {
                families.entry(row.parent).or_default().push((row.order.clone(), key));
                instances.extend(row.instance_of().map(|_| key));
                world.entity_count += 1;
            }
            world.slots.insert(key, Slot { entity: (!is_inherited).then(|| row.clone()), row: Some(row) });
        }
        for (parent, mut family) in families {
            family.sort_unstable();
            world.children.insert(parent, family.into_iter().map(|(_, key)| key).collect());
        }
        let mut touched = Vec::new();
        for instance in instances {
            world.expand(instance, None, &mut touched);
            touched.clear();
        }
        world
    }
}
