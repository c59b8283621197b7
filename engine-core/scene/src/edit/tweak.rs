//! Edits that travel between two copies of a world, such as a running game and the project.
//!
//! The copies drift apart, so a whole row from one would undo what has happened in the other. A tweak carries only the
//! one thing that a person did.

use std::sync::Arc;

use super::{Result, RowChange, WorldEditor};
use crate::{Component, Entity, Key, Name, Origin, OverrideState, Record, Role, SortKey, Value};

/// One thing done to one entity.
#[derive(Clone, Debug, PartialEq)]
pub struct Tweak {
    pub entity: Key,
    pub kind: TweakKind,
}

#[derive(Clone, Debug, PartialEq)]
pub enum TweakKind {
    /// Set, or reset by `None`. `component` may be [`Entity::PROPERTIES`] or [`Entity::TRANSFORM`].
    Field {
        component: Key,
        path: Vec<Name>,
        value: Option<Value>,
    },
    Enabled {
        component: Key,
        enabled: Option<bool>,
    },
    Label {
        component: Key,
        label: Option<Name>,
    },
    AddComponent(Component),
    RemoveComponent(Key),
    /// An inherited component that was removed comes back.
    RestoreComponent(Key),
    Move {
        parent: Option<Key>,
        order: SortKey,
    },
    /// With its row.
    Create(Arc<Entity>),
    Delete,
    /// An inherited entity that was deleted comes back.
    Restore,
}

impl Tweak {
    /// The things that were done to a row, in an order that they can be applied in.
    pub fn between(change: &RowChange) -> Vec<Self> {
        let kinds = differences(change.before.as_ref(), change.after.as_ref());
        kinds.into_iter().map(|kind| Self { entity: change.key, kind }).collect()
    }

    /// The entity that it deletes, or the entity and the component that it removes.
    pub fn removal(&self) -> Option<(Key, Option<Key>)> {
        match self.kind {
            TweakKind::Delete => Some((self.entity, None)),
            TweakKind::RemoveComponent(component) => Some((self.entity, Some(component))),
            _ => None,
        }
    }
}

impl WorldEditor<'_> {
    /// Applies a tweak and leaves all else alone. Deleting or resetting what has gone already is no error.
    ///
    /// Values are not checked again: that was done where the tweak was made.
    pub fn apply_tweak(&mut self, tweak: &Tweak) -> Result<()> {
        let key = tweak.entity;
        let lacks = |component: Key| self.world.entity(key).is_none_or(|entity| entity.values(component).is_none());
        match &tweak.kind {
            TweakKind::Field { component, value: None, .. }
            | TweakKind::Enabled { component, enabled: None }
            | TweakKind::Label { component, label: None }
            | TweakKind::RemoveComponent(component)
                if lacks(*component) =>
            {
                Ok(())
            }
            TweakKind::Field { component, path, value } => {
                let stored = self.world.row(key).and_then(|row| row.values(*component)).cloned().unwrap_or_default();
                self.set_values(key, *component, with_value_at(&stored, path, value.as_ref()))
            }
            TweakKind::Enabled { component, enabled } => self.set_enabled(key, *component, *enabled),
            TweakKind::Label { component, label } => self.set_label(key, *component, label.clone()),
            TweakKind::AddComponent(component) if !lacks(component.key) => Ok(()),
            TweakKind::AddComponent(component) => self.attach(key, component.clone()).map(drop),
            TweakKind::RemoveComponent(component) => self.remove_component(key, *component),
            TweakKind::RestoreComponent(_) | TweakKind::Delete if self.world.entity(key).is_none() => Ok(()),
            TweakKind::RestoreComponent(component) => self.edit_row(key, |row| {
                row.edit_components(|all| all.retain(|other| other.key != *component || other.role != Role::Removal));
                Ok(())
            }),
            TweakKind::Move { parent, order } => {
                self.entity(key)?;
                self.world.check_reparent(&[key], *parent)?;
                parent.map_or(Ok(()), |parent| self.extend(parent))?;
                self.edit_row(key, |row| {
                    (row.parent, row.order) = (*parent, order.clone());
                    Ok(())
                })
            }
            TweakKind::Create(row) => {
                self.world.check_reparent(&[key], row.parent)?;
                row.parent.map_or(Ok(()), |parent| self.extend(parent))?;
                self.put(key, Some(row.clone()));
                Ok(())
            }
            TweakKind::Delete => self.destroy(key),
            TweakKind::Restore => {
                if self.world.row(key).is_some_and(is_removed) {
                    self.put(key, None);
                }
                Ok(())
            }
        }
    }
}

fn differences(before: Option<&Arc<Entity>>, after: Option<&Arc<Entity>>) -> Vec<TweakKind> {
    let mut kinds = Vec::new();
    let is_inherited = before.or(after).is_some_and(|row| row.owning_instance().is_some());
    match (before, after) {
        _ if before == after => return kinds,
        (_, Some(after)) if is_removed(after) => return vec![TweakKind::Delete],
        (Some(before), _) if is_removed(before) => kinds.push(TweakKind::Restore),
        // An inherited entity is there with a row or without one.
        _ if is_inherited => {}
        (_, None) => return vec![TweakKind::Delete],
        (_, Some(after)) if before.is_none_or(|before| before.origin != after.origin) => {
            return vec![TweakKind::Create(after.clone())];
        }
        _ => {}
    }
    let blank = Entity::default();
    let [before, after] = [before, after].map(|row| row.map_or(&blank, |row| &**row));
    if !is_inherited && (before.parent, &before.order) != (after.parent, &after.order) {
        kinds.push(TweakKind::Move { parent: after.parent, order: after.order.clone() });
    }
    compare_values(Entity::PROPERTIES, &[], &before.properties, &after.properties, &mut kinds);
    compare_values(Entity::TRANSFORM, &[], &before.transform, &after.transform, &mut kinds);
    for old in before.components.iter().filter(|old| after.component(old.key).is_none()) {
        compare_components(old.key, Some(old), None, &mut kinds);
    }
    for new in &after.components {
        compare_components(new.key, before.component(new.key), Some(new), &mut kinds);
    }
    kinds
}

fn compare_components(component: Key, old: Option<&Component>, new: Option<&Component>, kinds: &mut Vec<TweakKind>) {
    let role = |side: Option<&Component>| side.map(|stored| stored.role);
    match (role(old), role(new)) {
        _ if old == new => return,
        (_, Some(Role::Removal)) | (Some(Role::Own), None) => return kinds.push(TweakKind::RemoveComponent(component)),
        (None, Some(Role::Own)) => return kinds.extend(new.cloned().map(TweakKind::AddComponent)),
        (Some(Role::Removal), _) => kinds.push(TweakKind::RestoreComponent(component)),
        _ => {}
    }
    let [(was_enabled, old_label, old_values), (enabled, label, values)] = [old, new].map(|side| {
        side.map(|stored| (stored.enabled, stored.label.clone(), stored.values.clone())).unwrap_or_default()
    });
    kinds.extend((was_enabled != enabled).then_some(TweakKind::Enabled { component, enabled }));
    kinds.extend((old_label != label).then_some(TweakKind::Label { component, label }));
    compare_values(component, &[], &old_values, &values, kinds);
}

fn compare_values(component: Key, within: &[Name], old: &Record, new: &Record, kinds: &mut Vec<TweakKind>) {
    let dropped = old.iter().filter(|(name, _)| new.get(name).is_none());
    for (name, _) in dropped.chain(new.iter()).filter(|(name, _)| old.get(name) != new.get(name)) {
        let path = [within, std::slice::from_ref(name)].concat();
        let nested = |side: &Record| side.get(name).map_or(Some(Record::EMPTY), |value| value.as_record().cloned());
        match nested(old).zip(nested(new)) {
            Some((old, new)) => compare_values(component, &path, &old, &new, kinds),
            None => kinds.push(TweakKind::Field { component, path, value: new.get(name).cloned() }),
        }
    }
}

pub(super) fn with_value_at(values: &Record, path: &[Name], value: Option<&Value>) -> Record {
    let Some((name, rest)) = path.split_first() else { return values.clone() };
    let value = if rest.is_empty() {
        value.cloned()
    } else {
        let nested = values.get(name).and_then(Value::as_record).cloned().unwrap_or_default();
        Some(with_value_at(&nested, rest, value)).filter(|nested| !nested.is_empty()).map(Value::Record)
    };
    value.map_or_else(|| values.without(name), |value| values.with(name, value))
}

fn is_removed(row: &Arc<Entity>) -> bool {
    matches!(row.origin, Origin::Inherited { state: OverrideState::Removed, .. })
}
