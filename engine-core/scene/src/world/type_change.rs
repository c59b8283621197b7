//! Bringing the instances of a type up to date. They may be many, and most of the time goes in waiting for memory, so
//! what can be worked out once from the type is, and the commonest changes look at no entity but the one they change.

use std::collections::hash_map::Entry;
use std::sync::Arc;

use rustc_hash::FxHashSet;

use super::inherit::{inherit, overlay};
use super::{Slot, World};
use crate::{Entity, Key, Origin, OverrideState};

/// What became of one entity of a type.
enum Difference<'a> {
    Root,
    /// It keeps its place, so it stays in just those instances that have it.
    Values(&'a Entity),
    Added(&'a Entity, Gap),
    Other,
}

/// A place among siblings, between two that did not change. `None` is an end of the list.
struct Gap {
    index: usize,
    neighbours: [Option<Key>; 2],
}

impl World {
    /// Updates the instances of a type that changed, and adds the entities that changed with it to `touched`.
    pub fn set_type(&mut self, type_key: Key, source: Option<Arc<World>>, touched: &mut Vec<Key>) {
        let Some(used) = self.types.get_mut(&type_key) else { return };
        let old = std::mem::replace(&mut used.source, source.clone());
        let mut instances = Vec::from_iter(used.instances.iter().copied());
        // Keys count up, so this is mostly the order in memory, here and for whoever reads `touched`.
        instances.sort_unstable();
        let [old_root, root] = [&old, &source].map(|version| version.as_ref()?.root());
        let (Some(old), Some(new), Some(root)) = (&old, source, root.filter(|_| root == old_root)) else {
            return instances.into_iter().for_each(|instance| self.expand(instance, old.as_deref(), touched));
        };
        let differences = differences(old, &new, root);
        for instance in instances {
            for &(source, ref difference) in &differences {
                let origin = Origin::Inherited { instance, source, state: OverrideState::Present };
                let inherited = |base, origin| inherit(base, instance, root, origin);
                let key = instance.derive(source);
                match difference {
                    Difference::Root => self.resolve_own(instance, touched),
                    Difference::Values(base) => self.revalue(key, |origin| inherited(base, origin), touched),
                    Difference::Added(base, gap) if self.fill(gap, instance, key, inherited(base, origin)) => {
                        touched.push(key);
                    }
                    Difference::Added(..) | Difference::Other => self.resolve_child(instance, source, touched),
                }
            }
        }
    }

    fn revalue(&mut self, key: Key, inherited: impl FnOnce(Origin) -> Entity, touched: &mut Vec<Key>) {
        let Some(Slot { row, entity: Some(entity) }) = self.slots.get_mut(&key) else { return };
        if entity.is_orphaned() {
            return;
        }
        let new = row.iter().fold(inherited(entity.origin.clone()), |new, row| overlay(new, row));
        if **entity != new {
            self.holders.follow(key, Some(entity), Some(&new));
            *entity = Arc::new(new);
            touched.push(key);
        }
    }

    /// Adds an inherited entity, if the instance has the same gap as its type and no row for it. Tells whether it did.
    fn fill(&mut self, gap: &Gap, instance: Key, key: Key, entity: Entity) -> bool {
        let Some(siblings) = self.children.get_mut(&entity.parent) else { return false };
        let found = [gap.index.checked_sub(1), Some(gap.index)].map(|index| siblings.get(index?).copied());
        if found != gap.neighbours.map(|source| Some(instance.derive(source?))) {
            return false;
        }
        let Entry::Vacant(slot) = self.slots.entry(key) else { return false };
        self.holders.follow(key, None, Some(&entity));
        self.reshaping.note(key, [entity.parent; 2]);
        slot.insert(Slot { row: None, entity: Some(Arc::new(entity)) });
        siblings.insert(gap.index, key);
        self.entity_count += 1;
        true
    }
}

/// The entities of a type that its instances must resolve again: in tree order, and then those that have gone.
fn differences<'a>(old: &World, new: &'a World, root: Key) -> Vec<(Key, Difference<'a>)> {
    // An instance may have removed the old or the new parent of these, and with it all beneath.
    let mut moved = FxHashSet::default();
    let difference = |key: Key| {
        let (before, after) = (old.entity(key), new.entity(key)?);
        let has_moved = before.is_none_or(|before| before.parent != after.parent) || moved.contains(&after.parent);
        moved.extend(has_moved.then_some(Some(key)));
        let difference = match before {
            Some(before) if !has_moved && before == after => return None,
            _ if key == root => Difference::Root,
            Some(before) if !has_moved && before.order == after.order => Difference::Values(after),
            None if !moved.contains(&after.parent) => {
                gap(old, new, key).map_or(Difference::Other, |gap| Difference::Added(after, gap))
            }
            _ => Difference::Other,
        };
        Some((key, difference))
    };
    let gone = new.lost_since(old).into_iter().map(|key| (key, Difference::Other));
    new.walk(None).filter_map(difference).chain(gone).collect()
}

fn gap(old: &World, new: &World, key: Key) -> Option<Gap> {
    let (entity, index) = (new.entity(key)?, new.sibling_index(key)?);
    let siblings = new.children(entity.parent);
    let neighbours = [index.checked_sub(1), Some(index + 1)].map(|index| siblings.get(index?).copied());
    // Equal orders are decided by key, which differs in each instance.
    let is_fixed =
        |it: &Key| old.entity(*it) == new.entity(*it) && new.entity(*it).is_some_and(|it| it.order != entity.order);
    (siblings.len() > 1 && neighbours.iter().flatten().all(is_fixed)).then_some(Gap { index, neighbours })
}
