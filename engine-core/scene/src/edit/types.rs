//! Turning entities into a type, and doing without an asset that is to be deleted.

use std::sync::Arc;

use rustc_hash::FxHashSet;

use super::{Place, Result, Snippet, WorldEditor};
use crate::{ClassId, Component, EditError, Entity, Key, Origin, Record, Role, Value, World};

impl World {
    /// The rows of a type made of this entity and all beneath it. Its place in the world is left out, and so are its
    /// references to other entities.
    pub fn rows_as_type(&self, root: Key) -> Result<Vec<(Key, Arc<Entity>)>> {
        if let Some(entity) = self.entity(root).filter(|entity| entity.owning_instance().is_some()) {
            return Err(EditError(format!("'{}' is part of an instance; duplicate it first", entity.name())));
        }
        let inside: FxHashSet<Key> = self.subtree(root).collect();
        let as_type_row = |(key, row): &(Key, Arc<Entity>)| {
            let mut row = Entity::clone(row);
            row.clear_references(&|leaf| leaf.as_entity().is_some_and(|target| !inside.contains(&target)));
            if *key == root {
                (row.parent, row.transform) = (None, row.transform.without("position").without("rotation"));
            }
            (*key, Arc::new(row))
        };
        Ok(Snippet::of(self, &[root]).rows().iter().map(as_type_row).collect())
    }
}

impl WorldEditor<'_> {
    /// Makes the entity an instance of the type that holds its [`World::rows_as_type`]. References into it and out of
    /// it keep their targets.
    pub fn replace_with_instance(&mut self, root: Key, type_key: Key) -> Result<()> {
        let old = self.entity(root)?.clone();
        let members: Vec<(Key, Arc<Entity>)> =
            self.world.subtree(root).filter_map(|key| Some((key, self.world.entity(key)?.clone()))).collect();
        let inside: FxHashSet<Key> = members.iter().map(|(key, _)| *key).collect();
        let new_key = |key: Key| if key == root || !inside.contains(&key) { key } else { root.derive(key) };
        let retarget = |leaf: &Value| leaf.as_entity().map(|target| Value::Entity(new_key(target)));

        for (key, _) in Snippet::of(self.world, &[root]).rows().iter().rev() {
            self.put(*key, None);
        }
        let instance = Entity {
            parent: old.parent,
            order: old.order.clone(),
            origin: Origin::Instance(type_key),
            transform: old.transform.without("scale"),
            ..Entity::named(old.name())
        };
        self.put(root, Some(Arc::new(instance)));

        let is_outside = |leaf: &Value| leaf.as_entity().is_some_and(|key| !inside.contains(&key));
        for (key, entity) in &members {
            self.edit_referrers(*key, |row| row.replace_leaves(&retarget));
            for component in &entity.components {
                if let Some(overrides) = outward_values(&component.values, &is_outside).replace_leaves(&retarget) {
                    self.set_values(new_key(*key), component.key, overrides)?;
                }
            }
        }
        Ok(())
    }

    /// Removes every use of these assets. An instance becomes an empty entity that keeps what was added to it.
    pub fn forget_assets(&mut self, assets: &FxHashSet<Key>) -> Result<()> {
        for instance in Vec::from_iter(assets.iter().flat_map(|asset| self.world.instances_of(*asset))) {
            self.empty_instance(instance)?;
        }
        let uses_one = |row: &Entity| {
            let mut uses = false;
            row.for_each_asset(|asset| uses |= assets.contains(&asset));
            uses
        };
        let users = self.world.rows().filter(|(_, row)| uses_one(row)).map(|(key, row)| (key, Entity::clone(row)));
        for (key, mut row) in Vec::from_iter(users) {
            let is_kept = |c: &Component| !matches!(&c.class, ClassId::Script(script) if assets.contains(script));
            row.edit_components(|components| components.retain(is_kept));
            row.clear_references(&|leaf| leaf.as_asset().is_some_and(|asset| assets.contains(&asset)));
            self.put(key, Some(Arc::new(row)));
        }
        Ok(())
    }

    fn empty_instance(&mut self, instance: Key) -> Result<()> {
        let is_inherited = |key: &Key| self.world.entity(*key).and_then(|e| e.owning_instance()) == Some(instance);
        let inherited = Vec::from_iter(self.world.walk(Some(instance)).filter(is_inherited));
        let children = inherited.iter().flat_map(|parent| self.world.children(Some(*parent)));
        let added = Vec::from_iter(children.copied().filter(|child| !is_inherited(child)));
        self.reparent(&added, Place::LastIn(Some(instance)))?;
        for key in inherited {
            self.edit_referrers(key, |row| row.clear_references(&|leaf| leaf.as_entity() == Some(key)));
        }
        Vec::from_iter(self.world.override_rows(instance)).into_iter().for_each(|key| self.put(key, None));
        let entity = self.entity(instance)?.clone();
        self.edit_row(instance, |row| {
            (row.origin, row.properties, row.transform) =
                (Origin::Own, entity.properties.clone(), entity.transform.clone());
            row.edit_components(|components| components.retain(|component| component.role == Role::Own));
            Ok(())
        })
    }
}

/// The fields that hold a reference for which `is_outside` holds.
pub(super) fn outward_values(values: &Record, is_outside: &impl Fn(&Value) -> bool) -> Record {
    let outward = values.iter().filter(|(_, value)| value.without_references(is_outside) != **value);
    outward.map(|(name, value)| (name.clone(), value.clone())).collect()
}
