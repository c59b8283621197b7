//! Expanding instances: laying a world's rows over the entities of their types.

use std::sync::Arc;

use rustc_hash::FxHashSet;

use super::World;
use crate::{Entity, Key, Origin, OverrideState, Role, Value};

impl World {
    /// The one root of a type.
    pub fn root(&self) -> Option<Key> {
        self.children(None).first().copied()
    }

    /// The types that have instances here.
    pub fn used_types(&self) -> impl Iterator<Item = Key> {
        self.types.keys().copied()
    }

    pub fn instances_of(&self, type_key: Key) -> impl Iterator<Item = Key> {
        self.types.get(&type_key).into_iter().flat_map(|used| used.instances.iter().copied())
    }

    /// The entity of its type that this one inherits from.
    pub fn base(&self, key: Key) -> Option<&Arc<Entity>> {
        match self.entity(key)?.origin {
            Origin::Own => None,
            Origin::Instance(_) => self.type_of(key).and_then(|source| source.entity(source.root()?)),
            Origin::Inherited { instance, source, .. } => self.type_of(instance)?.entity(source),
        }
    }

    /// The keys of the rows that override the instance's inherited children, whether or not those still exist.
    pub fn override_rows(&self, instance: Key) -> impl Iterator<Item = Key> {
        self.overridden.get(&instance).into_iter().flatten().map(move |source| instance.derive(*source))
    }

    pub(crate) fn type_of(&self, instance: Key) -> Option<&Arc<World>> {
        self.types.get(&self.row(instance)?.instance_of()?)?.source.as_ref()
    }

    pub(super) fn resolve_after_put(
        &mut self,
        key: Key,
        [old, new]: [Option<&Origin>; 2],
        old_type: Option<Arc<World>>,
        touched: &mut Vec<Key>,
    ) {
        let is_removal = |origin| matches!(origin, Some(&Origin::Inherited { state: OverrideState::Removed, .. }));
        let is_instance = |origin| matches!(origin, Some(&Origin::Instance(_)));
        if let Some(&Origin::Inherited { instance, source, .. }) = new.or(old) {
            self.resolve_child(instance, source, touched);
            if is_removal(old) != is_removal(new) {
                self.expand(instance, None, touched);
            }
        } else if old != new && (is_instance(old) || is_instance(new)) {
            self.expand(key, old_type.as_deref(), touched);
        } else {
            self.resolve_own(key, touched);
        }
    }

    /// Resolves an instance and all that it inherits, or inherited from `old_type`.
    pub(super) fn expand(&mut self, instance: Key, old_type: Option<&World>, touched: &mut Vec<Key>) {
        self.resolve_own(instance, touched);
        let current = self.type_of(instance).cloned();
        let overridden = Vec::from_iter(self.overridden.get(&instance).into_iter().flatten().copied());
        let is_gone = |source: &Key| current.as_ref().is_none_or(|current| current.entity(*source).is_none());
        let lost = old_type.map(|old| current.as_deref().unwrap_or(&World::default()).lost_since(old));
        let gone = lost.into_iter().flatten().chain(overridden.into_iter().filter(is_gone));
        // In tree order, since a child exists only if its parent does.
        for source in current.iter().flat_map(|current| current.walk(None)).chain(gone) {
            self.resolve_child(instance, source, touched);
        }
    }

    /// What was in the tree of an older version and is not in this one, parents first. While several types change one
    /// after another, an entity can still be here with no parent to hang from.
    pub(super) fn lost_since(&self, old: &World) -> Vec<Key> {
        let placed = FxHashSet::from_iter(self.walk(None));
        let mut lost = Vec::from_iter(old.walk(None).filter(|key| !placed.contains(key)));
        lost.sort_by_cached_key(|key| self.lineage(*key).count());
        lost
    }

    pub(super) fn resolve_own(&mut self, key: Key, touched: &mut Vec<Key>) {
        let entity = self.row(key).map(|row| {
            if row.instance_of().is_none() {
                return row.clone();
            }
            let base =
                self.type_of(key).and_then(|source| source.root().and_then(|root| Some((root, source.entity(root)?))));
            // While the type is missing, the row's overrides and removals have nothing to apply to.
            let inherited = match base {
                Some((root, base)) => inherit(base, key, root, row.origin.clone()),
                None => Entity { origin: row.origin.clone(), ..Entity::default() },
            };
            Arc::new(Entity { parent: row.parent, order: row.order.clone(), ..overlay(inherited, row) })
        });
        self.set_entity(key, entity, touched);
    }

    pub(super) fn resolve_child(&mut self, instance: Key, source: Key, touched: &mut Vec<Key>) {
        let key = instance.derive(source);
        let entity = self.inherited_child(instance, source, self.row(key));
        self.set_entity(key, entity.map(Arc::new), touched);
    }

    fn inherited_child(&self, instance: Key, source: Key, row: Option<&Arc<Entity>>) -> Option<Entity> {
        self.row(instance)?.instance_of()?;
        let state = match row.map(|row| &row.origin) {
            Some(Origin::Inherited { state, .. }) => state.clone(),
            _ => OverrideState::Present,
        };
        let origin = |state| Origin::Inherited { instance, source, state };
        let inherited = self.type_of(instance).and_then(|type_world| {
            let entity = inherit(type_world.entity(source)?, instance, type_world.root()?, origin(state.clone()));
            self.entity(entity.parent?).is_some_and(|parent| !parent.is_orphaned()).then_some(entity)
        });
        let entity = match (inherited, state) {
            (_, OverrideState::Removed) => return None,
            (Some(inherited), _) => inherited,
            (None, OverrideState::Extended(name)) => {
                Entity { parent: Some(instance), origin: origin(OverrideState::Orphaned), ..Entity::named(&name) }
            }
            (None, _) => return None,
        };
        Some(match row {
            Some(row) => overlay(entity, row),
            None => entity,
        })
    }
}

/// A type's entity as it appears inside `instance`: its parent and references point into that instance.
pub(super) fn inherit(base: &Entity, instance: Key, type_root: Key, origin: Origin) -> Entity {
    let rebase = |key: Key| if key == type_root { instance } else { instance.derive(key) };
    let mut entity = Entity { parent: base.parent.map(rebase), origin, ..base.clone() };
    entity.replace_leaves(&|leaf| leaf.as_entity().map(|target| Value::Entity(rebase(target))));
    entity
}

pub(super) fn overlay(mut entity: Entity, row: &Entity) -> Entity {
    entity.properties = entity.properties.overlay(&row.properties);
    entity.transform = entity.transform.overlay(&row.transform);
    entity.edit_components(|components| {
        for stored in &row.components {
            match (stored.role, components.iter().position(|component| component.key == stored.key)) {
                (Role::Own, None) => components.push(stored.clone()),
                (Role::Removal, Some(index)) => drop(components.remove(index)),
                (Role::Own | Role::Override, Some(index)) => components[index].overlay(stored),
                // An orphaned override stays in the row, and applies again if its component returns.
                (Role::Override | Role::Removal, None) => {}
            }
        }
    });
    entity
}
