//! Cutting an instance loose from its type.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::{Result, WorldEditor};
use crate::{EditError, Entity, Key, Origin, OverrideState, Role, SortKey, Value, World};

impl WorldEditor<'_> {
    /// Makes an instance's entities the world's own, as they are. The instances within its type stay instances.
    /// Gives the new key of each inherited entity.
    pub fn unpack(&mut self, instance: Key) -> Result<FxHashMap<Key, Key>> {
        let name = self.entity(instance)?.name();
        let not_one = || EditError(format!("'{name}' is not an instance of a type or model"));
        let source = self.world.type_of(instance).cloned().ok_or_else(not_one)?;
        let (keys, rows) = Unpacking { world: self.world, source: &source, instance }.rows();

        let new_key = |key: Key| keys.get(&key).copied().unwrap_or(key);
        let retarget = |leaf: &Value| leaf.as_entity().map(|target| Value::Entity(new_key(target)));
        let families = keys.keys().map(|key| self.world.children(Some(*key)).iter().copied().map(new_key).collect());
        let families: Vec<Vec<Key>> = families.collect();
        let children = keys.keys().flat_map(|key| self.world.children(Some(*key)));
        let added = children.filter(|child| !keys.contains_key(child));
        let added = added.filter_map(|child| Some((*child, Entity::clone(self.world.row(*child)?))));
        let mut rows = Vec::from_iter(rows.into_iter().chain(added));
        for (_, row) in &mut rows {
            row.clear_references(&|leaf| leaf.as_entity().is_some_and(|target| self.world.entity(target).is_none()));
            row.replace_leaves(&retarget);
            row.parent = row.parent.map(new_key);
        }
        Vec::from_iter(self.world.override_rows(instance)).into_iter().for_each(|key| self.put(key, None));
        self.put(instance, None);
        rows.into_iter().for_each(|(key, row)| self.put(key, Some(Arc::new(row))));
        keys.keys().for_each(|key| self.edit_referrers(*key, |row| row.replace_leaves(&retarget)));
        families.iter().for_each(|siblings| self.break_ties(siblings));
        Ok(keys)
    }

    /// Has siblings stand in this order. Where sort keys tie, the entities' keys decide, and those have just changed.
    fn break_ties(&mut self, siblings: &[Key]) {
        let siblings = Vec::from_iter(siblings.iter().filter_map(|key| Some((*key, self.world.entity(*key)?.clone()))));
        let (mut runs, mut low) = (siblings.chunk_by(|(_, a), (_, b)| a.order == b.order).peekable(), None);
        while let Some(tied) = runs.next() {
            // An inherited entity cannot move, so the others make way around it.
            let fixed = tied.iter().position(|(_, entity)| entity.owning_instance().is_some()).unwrap_or(0);
            let (order, high) = (&tied[fixed].1.order, runs.peek().map(|next| &next[0].1.order));
            let mut orders = SortKey::spread(low.as_ref(), Some(order), fixed);
            orders.push(order.clone());
            orders.extend(SortKey::spread(Some(order), high, tied.len() - fixed - 1));
            low = orders.last().cloned();
            for ((key, _), order) in tied.iter().zip(orders) {
                if let Some(row) = self.world.row(*key).filter(|row| row.owning_instance().is_none()) {
                    self.put(*key, Some(Arc::new(Entity { order, ..Entity::clone(row) })));
                }
            }
        }
    }
}

struct Unpacking<'a> {
    world: &'a World,
    source: &'a World,
    instance: Key,
}

impl Unpacking<'_> {
    /// The new keys, and the rows to put under them. A key is never both an inherited entity's and a plain one's, or rows
    /// could not be put in any order.
    fn rows(&self) -> (FxHashMap<Key, Key>, Vec<(Key, Entity)>) {
        let Self { world, source, instance } = *self;
        let (mut keys, mut rows) = (FxHashMap::from_iter([(instance, instance)]), Vec::new());
        for key in world.subtree(instance).filter(|key| world.instance_around(*key) == Some(instance)) {
            let (Some(shown), in_type) = (world.entity(key), world.key_in_type(instance, key)) else { continue };
            let row = match in_type.and_then(|in_type| Some((in_type, source.entity(in_type)?.origin.clone()))) {
                Some((_, Origin::Inherited { .. })) => continue,
                Some((in_type, origin @ Origin::Instance(_))) => {
                    Entity { parent: shown.parent, order: shown.order.clone(), origin, ..self.stacked(in_type) }
                }
                _ => Entity { origin: Origin::Own, ..Entity::clone(shown) },
            };
            rows.push((*keys.entry(key).or_insert_with(Key::generate), row));
        }
        let absent = source.rows().filter(|(in_type, _)| source.entity(*in_type).is_none());
        for (in_type, entity) in source.entities().chain(absent) {
            let Origin::Inherited { instance: inner, source: part, .. } = entity.origin else { continue };
            let (Some(&inner), key) = (keys.get(&self.key_here(inner)), self.key_here(in_type)) else { continue };
            let new_key = inner.derive(part);
            // An orphan that was kept for its additions is a plain entity by now.
            let is_plain = *keys.entry(key).or_insert(new_key) != new_key;
            let [own, theirs] =
                [world.row(key).filter(|_| !is_plain), source.row(in_type)].map(|row| match &row?.origin {
                    Origin::Inherited { state, .. } => Some(state.clone()),
                    _ => None,
                });
            let origin = |state| Origin::Inherited { instance: inner, source: part, state };
            let state = own.clone().filter(|own| *own != OverrideState::Present).or(theirs).or(own);
            rows.extend(match state {
                Some(OverrideState::Removed) => {
                    Some((new_key, Entity { origin: origin(OverrideState::Removed), ..Entity::default() }))
                }
                // It lies beneath something that was removed here.
                _ if world.entity(key).is_none() && source.entity(in_type).is_some() => None,
                state => state.map(|state| (new_key, Entity { origin: origin(state), ..self.stacked(in_type) })),
            });
        }
        (keys, rows)
    }

    fn key_here(&self, in_type: Key) -> Key {
        if self.source.root() == Some(in_type) { self.instance } else { self.instance.derive(in_type) }
    }

    /// One row that does what the type's row and the instance's row did in turn.
    fn stacked(&self, in_type: Key) -> Entity {
        let mut row = self.source.row(in_type).map(|row| Entity::clone(row)).unwrap_or_default();
        row.replace_leaves(&|leaf| leaf.as_entity().map(|target| Value::Entity(self.key_here(target))));
        let Some(own) = self.world.row(self.key_here(in_type)) else { return row };
        (row.properties, row.transform) =
            (row.properties.overlay(&own.properties), row.transform.overlay(&own.transform));
        row.edit_components(|components| {
            for stored in &own.components {
                match (stored.role, components.iter().position(|under| under.key == stored.key)) {
                    (_, None) => components.push(stored.clone()),
                    (Role::Removal, Some(index)) if components[index].role == Role::Own => {
                        drop(components.remove(index))
                    }
                    (Role::Removal, Some(index)) => components[index] = stored.clone(),
                    (_, Some(index)) => components[index].overlay(stored),
                }
            }
        });
        row
    }
}
