//! A tree of entities.
//!
//! A world keeps two things under each key: the *row* that is stored, and the *entity* that results once types are
//! expanded. For a plain entity they are one shared allocation. An inherited child has a row only if something was
//! overridden on it. Rows may be put in any order, so undo can replay them without knowing what they mean.

mod holders;
mod inherit;
mod inheritance;
mod load;
mod motion;
mod siblings;
mod type_change;
mod walk;

use std::collections::hash_map::Entry;
use std::sync::Arc;

pub use inheritance::{Activity, Inheritance};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::posture::Posture;
use crate::{Entity, Key, KeyMap, Origin};

/// The entities of a world, type or model. A type has one root. A clone shares the entities.
#[derive(Clone, Debug, Default)]
pub struct World {
    slots: KeyMap<Slot>,
    /// Sorted by order, then key.
    children: KeyMap<Vec<Key>, Option<Key>>,
    holders: holders::Holders,
    types: FxHashMap<Key, TypeUse>,
    /// For each instance, the sources that have an override row.
    overridden: FxHashMap<Key, FxHashSet<Key>>,
    /// How often the rows refer to each asset.
    uses: FxHashMap<Key, usize>,
    /// For each entity, how often which rows refer to it.
    referrers: FxHashMap<Key, FxHashMap<Key, usize>>,
    postures: FxHashMap<Key, Posture>,
    entity_count: usize,
    reshaping: siblings::Reshaping,
    bulk: Option<siblings::Bulk>,
}

/// Where a world finds the types of its instances. Every [`crate::Library`] is one.
pub trait TypeSource {
    fn source_of_type(&self, asset: Key) -> Option<Arc<World>>;
}

#[derive(Clone, Debug, Default)]
struct Slot {
    row: Option<Arc<Entity>>,
    entity: Option<Arc<Entity>>,
}

#[derive(Clone, Debug)]
struct TypeUse {
    /// `None` while the type is missing.
    source: Option<Arc<World>>,
    instances: FxHashSet<Key>,
}

impl World {
    /// How many entities there are, inherited ones included.
    pub fn len(&self) -> usize {
        self.entity_count
    }

    pub fn is_empty(&self) -> bool {
        self.entity_count == 0
    }

    pub fn entity(&self, key: Key) -> Option<&Arc<Entity>> {
        self.slots.get(&key)?.entity.as_ref()
    }

    /// Every entity, in no order.
    pub fn entities(&self) -> impl Iterator<Item = (Key, &Arc<Entity>)> {
        self.slots.iter().filter_map(|(key, slot)| Some((*key, slot.entity.as_ref()?)))
    }

    /// What is stored for this key: the values that were set here rather than inherited.
    pub fn row(&self, key: Key) -> Option<&Arc<Entity>> {
        self.slots.get(&key)?.row.as_ref()
    }

    /// Every stored row, in no order.
    pub fn rows(&self) -> impl Iterator<Item = (Key, &Arc<Entity>)> {
        self.slots.iter().filter_map(|(key, slot)| Some((*key, slot.row.as_ref()?)))
    }

    /// The assets that the rows refer to.
    pub fn used_assets(&self) -> impl Iterator<Item = Key> {
        self.uses.keys().copied()
    }

    pub fn uses_asset(&self, asset: Key) -> bool {
        self.uses.contains_key(&asset)
    }

    /// The rows that refer to this entity.
    pub fn referrers(&self, target: Key) -> impl Iterator<Item = Key> {
        self.referrers.get(&target).into_iter().flat_map(|rows| rows.keys().copied())
    }

    /// Stores or deletes a row, returns the old one, and adds the entities that changed to `touched`.
    pub fn put(
        &mut self,
        key: Key,
        row: Option<Arc<Entity>>,
        library: &(impl TypeSource + ?Sized),
        touched: &mut Vec<Key>,
    ) -> Option<Arc<Entity>> {
        // The key may be that of an inherited entity, which must stay.
        if row.is_none() && self.row(key).is_none() {
            return None;
        }
        let slot = self.slots.entry(key).or_default();
        let old = std::mem::replace(&mut slot.row, row.clone());
        if let Some((old_row, row)) = old.as_ref().zip(row.as_ref()).filter(|(old, new)| are_indexed_alike(old, new)) {
            touched.extend((old_row.transform != row.transform || old_row.properties != row.properties).then_some(key));
            slot.entity = Some(row.clone());
            return old;
        }
        let old_type = old.as_ref().and_then(|old| self.types.get(&old.instance_of()?)?.source.clone());
        if let Some(row) = &row {
            self.index(key, row, library);
        }
        let origins = [&old, &row].map(|row| row.as_ref().map(|row| &row.origin));
        if let Some(old) = &old {
            self.unindex(key, old, origins[0] != origins[1]);
        }
        self.resolve_after_put(key, origins, old_type, touched);
        old
    }

    fn index(&mut self, key: Key, row: &Entity, library: &(impl TypeSource + ?Sized)) {
        row.for_each_asset(|asset| *self.uses.entry(asset).or_default() += 1);
        row.for_each_target(|target| *self.referrers.entry(target).or_default().entry(key).or_default() += 1);
        match row.origin {
            Origin::Own => {}
            Origin::Instance(type_key) => {
                let first_use =
                    || TypeUse { source: library.source_of_type(type_key), instances: FxHashSet::default() };
                self.types.entry(type_key).or_insert_with(first_use).instances.insert(key);
            }
            Origin::Inherited { instance, source, .. } => {
                self.overridden.entry(instance).or_default().insert(source);
            }
        }
    }

    fn unindex(&mut self, key: Key, row: &Entity, origin_changed: bool) {
        let count_down = |count: &mut usize| {
            *count -= 1;
            *count == 0
        };
        row.for_each_asset(|asset| shrink(self.uses.entry(asset), count_down));
        row.for_each_target(|target| {
            shrink(self.referrers.entry(target), |rows| {
                shrink(rows.entry(key), count_down);
                rows.is_empty()
            });
        });
        match row.origin {
            Origin::Instance(type_key) if origin_changed => {
                shrink(self.types.entry(type_key), |used| used.instances.remove(&key) && used.instances.is_empty());
            }
            Origin::Inherited { instance, source, .. }
                if self.row(key).and_then(|row| row.owning_instance()).is_none() =>
            {
                shrink(self.overridden.entry(instance), |sources| sources.remove(&source) && sources.is_empty());
            }
            _ => {}
        }
    }

    fn set_entity(&mut self, key: Key, entity: Option<Arc<Entity>>, touched: &mut Vec<Key>) {
        let (old, is_absent) = (self.entity(key).cloned(), entity.is_none());
        if old != entity {
            let [old_place, place] = [&old, &entity].map(|e| e.as_ref().map(|e| (e.parent, &e.order)));
            if old_place != place {
                self.relink(key, old.as_deref(), entity.as_deref());
            }
            self.holders.follow(key, old.as_deref(), entity.as_deref());
            self.entity_count = self.entity_count + usize::from(entity.is_some()) - usize::from(old.is_some());
            if entity.is_none() {
                self.postures.remove(&key);
            }
            self.slots.entry(key).or_default().entity = entity;
            touched.push(key);
        }
        if is_absent {
            shrink(self.slots.entry(key), |slot| slot.row.is_none());
        }
    }
}

/// Whether these are plain rows that differ at most in their transforms and properties, as in each frame of a drag.
fn are_indexed_alike(old: &Entity, new: &Entity) -> bool {
    matches!((&old.origin, &new.origin), (Origin::Own, Origin::Own))
        && (old.parent, &old.order) == (new.parent, &new.order)
        && old.components == new.components
}

/// Lets `reduce` change the entry, and removes the entry if that leaves it empty.
fn shrink<K, V>(entry: Entry<'_, K, V>, reduce: impl FnOnce(&mut V) -> bool) {
    if let Entry::Occupied(mut entry) = entry
        && reduce(entry.get_mut())
    {
        entry.remove();
    }
}
