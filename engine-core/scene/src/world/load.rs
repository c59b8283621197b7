use std::sync::Arc;

use rustc_hash::FxHashSet;

use super::{Slot, TypeSource, World};
use crate::{Entity, Key, Origin};

impl World {
    /// The world that putting each of these rows would give, built in one pass. The keys must differ.
    ///
    /// It is fastest when siblings come together and in order.
    pub fn from_rows(rows: Vec<(Key, Arc<Entity>)>, library: &(impl TypeSource + ?Sized)) -> Self {
        let mut world = Self::default();
        world.slots.reserve(rows.len());
        let (mut unsorted, mut instances) = (FxHashSet::default(), Vec::new());
        let mut rows = rows.into_iter().peekable();
        while let Some(parent) = rows.peek().map(|(_, row)| row.parent) {
            let mut siblings = world.children.remove(&parent).unwrap_or_default();
            let mut last = siblings.last().and_then(|key| Some((world.row(*key)?.order.clone(), *key)));
            let mut is_sorted = true;
            while let Some((key, row)) = rows.next_if(|(_, row)| row.parent == parent) {
                world.index(key, &row, library);
                let is_inherited = matches!(row.origin, Origin::Inherited { .. });
                if !is_inherited {
                    let place = Some((row.order.clone(), key));
                    is_sorted &= last < place;
                    last = place;
                    siblings.push(key);
                    instances.extend(row.instance_of().map(|_| key));
                    world.holders.follow(key, None, Some(&row));
                    world.entity_count += 1;
                }
                world.slots.insert(key, Slot { entity: (!is_inherited).then(|| row.clone()), row: Some(row) });
            }
            unsorted.extend((!is_sorted).then_some(parent));
            world.children.extend((!siblings.is_empty()).then_some((parent, siblings)));
        }
        for (_, siblings) in world.children.iter_mut().filter(|(parent, _)| unsorted.contains(parent)) {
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
