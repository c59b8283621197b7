use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::{Slot, World};
use crate::{Entity, Key, Library, Origin, SortKey};

impl World {
    /// The world that putting each of these rows would give, built in one pass. The keys must differ.
    pub fn from_rows(rows: Vec<(Key, Arc<Entity>)>, library: &dyn Library) -> Self {
        let mut world = Self::default();
        world.slots.reserve(rows.len());
        // The highest order among each parent's children so far, or `None` once they have come out of order.
        let mut last_orders: FxHashMap<Option<Key>, Option<SortKey>> = FxHashMap::default();
        let mut instances = Vec::new();
        for (key, row) in rows {
            world.index(key, &row, library);
            let is_inherited = matches!(row.origin, Origin::Inherited { .. });
            if !is_inherited {
                let siblings = world.children.entry(row.parent).or_default();
                let last = last_orders.entry(row.parent).or_default();
                let is_in_order = siblings.is_empty() || last.as_ref().is_some_and(|last| *last < row.order);
                *last = is_in_order.then(|| row.order.clone());
                siblings.push(key);
                instances.extend(row.instance_of().map(|_| key));
                world.entity_count += 1;
            }
            world.slots.insert(key, Slot { entity: (!is_inherited).then(|| row.clone()), row: Some(row) });
        }
        for (_, siblings) in world.children.iter_mut().filter(|(parent, _)| last_orders[parent].is_none()) {
            siblings.sort_by_cached_key(|key| (world.slots[key].row.as_ref().map(|row| row.order.clone()), *key));
        }
        let mut touched = Vec::new();
        for instance in instances {
            world.expand(instance, None, &mut touched);
            touched.clear();
        }
        world
    }
}
