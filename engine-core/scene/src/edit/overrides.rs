//! What an instance has that its type has not, and taking that back.

use std::sync::Arc;

use glam::Vec3;

use super::tweak::with_value_at;
use super::{Result, RowChange, Tweak, TweakKind, WorldEditor};
use crate::value::BULK;
use crate::{Component, Entity, Key, Library, Name, Origin, OverrideState, Role, Value, World};

/// One thing that was done to an instance.
#[derive(Clone, Debug, PartialEq)]
pub struct Override {
    pub instance: Key,
    pub tweak: Tweak,
    /// What it was done to is no longer in the type.
    pub is_orphaned: bool,
}

/// Which overrides are meant.
#[derive(Clone, Debug, PartialEq)]
pub enum OverrideScope {
    /// Those at and beneath an entity.
    Entity(Key),
    /// Those of an entity's component, at or beneath a path of fields, which may be empty.
    Component(Key, Key, Vec<Name>),
    /// The orphaned ones at and beneath an entity.
    Orphans(Key),
    Only(Override),
}

impl World {
    /// The instance that the entity is, or came with.
    pub fn instance_around(&self, key: Key) -> Option<Key> {
        let entity = self.entity(key)?;
        entity.instance_of().map(|_| key).or(entity.owning_instance())
    }

    /// In tree order. An instance's name, position, rotation, mirroring and editor switches are its own, and not among them.
    pub fn overrides(&self, scope: &OverrideScope) -> Vec<Override> {
        let only = |mut all: Vec<Override>, is_meant: &dyn Fn(&Override) -> bool| {
            all.retain(is_meant);
            all
        };
        match scope {
            OverrideScope::Entity(key) => self.overrides_beneath(*key),
            OverrideScope::Orphans(key) => only(self.overrides_beneath(*key), &|it| it.is_orphaned),
            OverrideScope::Only(one) => only(self.overrides_beneath(one.instance), &|it| it == one),
            OverrideScope::Component(key, component, path) => {
                let of_row = self.instance_around(*key).map(|instance| self.overrides_in_row(instance, *key));
                only(of_row.unwrap_or_default(), &|it| match &it.tweak.kind {
                    _ if it.component() != Some(*component) => false,
                    TweakKind::Field { path: set, .. } => set.starts_with(path),
                    TweakKind::Enabled { .. } => path.is_empty() || path[..] == ["enabled"],
                    _ => path.is_empty(),
                })
            }
        }
    }

    /// The key that an entity of this instance has in the type, if it is there. It may be one that was removed here.
    pub(super) fn key_in_type(&self, instance: Key, key: Key) -> Option<Key> {
        let source = self.type_of(instance)?;
        match self.entity(key).or(self.row(key))?.origin {
            _ if key == instance => source.root(),
            Origin::Inherited { instance: owner, source: key, .. } if owner == instance => {
                source.entity(key).map(|_| key)
            }
            _ => None,
        }
    }

    fn base_in(&self, instance: Key, key: Key) -> Option<&Arc<Entity>> {
        self.type_of(instance)?.entity(self.key_in_type(instance, key)?)
    }

    fn overrides_beneath(&self, top: Key) -> Vec<Override> {
        let Some(instance) = self.instance_around(top) else { return self.addition(top).into_iter().collect() };
        let is_beneath = |key: &Key| {
            let parent_in_type = || Some(instance.derive(self.base_in(instance, *key)?.parent?));
            let nearest = self.entity(*key).map(|_| *key).or_else(parent_in_type);
            top == instance || nearest.is_some_and(|nearest| self.lineage(nearest).any(|above| above == top))
        };
        let mut rows = Vec::from_iter(self.override_rows(instance).chain([instance]).filter(is_beneath));
        self.sort_in_tree_order(&mut rows);
        // Whatever has an added child has a row.
        let added = |key: Key| self.children(Some(key)).iter().filter_map(|child| self.addition(*child));
        rows.into_iter().flat_map(|key| self.overrides_in_row(instance, key).into_iter().chain(added(key))).collect()
    }

    fn addition(&self, key: Key) -> Option<Override> {
        let row = self.row(key).filter(|row| row.owning_instance().is_none())?;
        let instance = self.instance_around(row.parent?)?;
        let is_orphaned = self.key_in_type(instance, row.parent?).is_none();
        Some(Override { instance, tweak: Tweak { entity: key, kind: TweakKind::Create(row.clone()) }, is_orphaned })
    }

    fn overrides_in_row(&self, instance: Key, key: Key) -> Vec<Override> {
        let Some(row) = self.row(key) else { return Vec::new() };
        let untouched =
            || Entity { parent: row.parent, order: row.order.clone(), origin: row.origin.clone(), ..Entity::default() };
        let change = RowChange { key, before: (key == instance).then(|| untouched().into()), after: Some(row.clone()) };
        let base = self.base_in(instance, key);
        let judged = |tweak: Tweak| {
            let mut it = Override { instance, tweak, is_orphaned: false };
            let needed = it.component().filter(|_| !matches!(it.tweak.kind, TweakKind::AddComponent(_)));
            it.is_orphaned = base.is_none_or(|base| needed.is_some_and(|needed| base.values(needed).is_none()));
            it
        };
        Tweak::between(&change)
            .into_iter()
            .filter(|tweak| key != instance || !is_placement(tweak, base))
            .map(judged)
            .collect()
    }
}

/// `base` is the type's root.
fn is_placement(tweak: &Tweak, base: Option<&Arc<Entity>>) -> bool {
    let TweakKind::Field { component, path, value } = &tweak.kind else { return false };
    match (*component, path.first().map(Name::as_str)) {
        (Entity::PROPERTIES, Some("name" | "hidden" | "locked")) => true,
        (Entity::TRANSFORM, Some("position" | "rotation")) => true,
        // Applied along with the rest, it would mirror every other instance. The type may be mirrored itself.
        (Entity::TRANSFORM, Some("scale")) => {
            let inherited = base.map_or(Vec3::ONE, |base| base.local().scale);
            matches!(value, Some(Value::Vector(scale)) if scale.cmplt(Vec3::ZERO) != inherited.cmplt(Vec3::ZERO))
        }
        _ => false,
    }
}

impl Override {
    /// The component that it is about, which may be [`Entity::PROPERTIES`] or [`Entity::TRANSFORM`].
    pub fn component(&self) -> Option<Key> {
        match &self.tweak.kind {
            TweakKind::Field { component, .. }
            | TweakKind::Enabled { component, .. }
            | TweakKind::Label { component, .. }
            | TweakKind::RemoveComponent(component) => Some(*component),
            TweakKind::AddComponent(component) => Some(component.key),
            _ => None,
        }
    }

    /// Whether it is about a piece of bulk data, such as one tile of a terrain.
    pub fn is_bulk(&self) -> bool {
        matches!(&self.tweak.kind, TweakKind::Field { path, .. } if path.first().is_some_and(|name| name == BULK))
    }

    /// Such as `Bulb: Light.range` or `Moth: added`.
    pub fn describe(&self, world: &World, library: &dyn Library) -> String {
        let key = self.tweak.entity;
        let name = world.entity(key).or(world.base_in(self.instance, key)).map_or("Missing part", |it| it.name());
        let stored = self.component().and_then(|component| world.row(key)?.component(component));
        let class = stored.map(|stored| library.class_name(&stored.class)).unwrap_or_default();
        let what = match &self.tweak.kind {
            _ if self.is_bulk() => format!("{class} ground"),
            TweakKind::Field { path, .. } if stored.is_none() => path.join("."),
            TweakKind::Field { path, .. } => format!("{class}.{}", path.join(".")),
            TweakKind::Enabled { .. } => format!("{class}.enabled"),
            TweakKind::Label { .. } => format!("{class} labelled"),
            TweakKind::AddComponent(_) => format!("{class} added"),
            TweakKind::RemoveComponent(_) => format!("{class} removed"),
            TweakKind::Create(_) => "added".to_owned(),
            _ => "removed".to_owned(),
        };
        format!("{name}: {what}")
    }
}

impl WorldEditor<'_> {
    /// Takes overrides back, so that the type shows again. Added children are deleted.
    pub fn revert(&mut self, overrides: &[Override]) -> Result<()> {
        for Override { tweak, .. } in overrides {
            match tweak.kind {
                TweakKind::Create(_) if self.world.entity(tweak.entity).is_some() => self.destroy(tweak.entity)?,
                _ => self.unstore(tweak),
            }
        }
        let mut instances = Vec::from_iter(overrides.iter().map(|it| it.instance));
        instances.dedup();
        instances.into_iter().for_each(|instance| self.drop_idle_rows(instance));
        Ok(())
    }

    /// Takes an override out of its row. What it was done to need not exist.
    pub(super) fn unstore(&mut self, Tweak { entity: key, kind }: &Tweak) {
        let Some(mut row) = self.world.row(*key).map(|row| Entity::clone(row)) else { return };
        let edit = |row: &mut Entity, key: Key, edit: &dyn Fn(&mut Component)| {
            row.components.iter_mut().filter(|stored| stored.key == key).for_each(edit);
        };
        match kind {
            TweakKind::Field { component, path, .. } => match *component {
                Entity::PROPERTIES => row.properties = with_value_at(&row.properties, path, None),
                Entity::TRANSFORM => row.transform = with_value_at(&row.transform, path, None),
                key => edit(&mut row, key, &|stored| stored.values = with_value_at(&stored.values, path, None)),
            },
            TweakKind::Enabled { component, .. } => edit(&mut row, *component, &|stored| stored.enabled = None),
            TweakKind::Label { component, .. } => edit(&mut row, *component, &|stored| stored.label = None),
            TweakKind::AddComponent(Component { key, .. }) | TweakKind::RemoveComponent(key) => {
                row.edit_components(|components| components.retain(|stored| stored.key != *key));
            }
            _ => return self.put(*key, None),
        }
        let says_something = |it: &Component| {
            it.role != Role::Override || it.enabled.is_some() || it.label.is_some() || !it.values.is_empty()
        };
        row.edit_components(|components| components.retain(says_something));
        self.put(*key, Some(Arc::new(row)));
    }

    /// Lets go of the instance's rows that no longer hold or carry anything.
    pub(super) fn drop_idle_rows(&mut self, instance: Key) {
        for key in Vec::from_iter(self.world.override_rows(instance)) {
            let Some(mut row) = self.world.row(key).map(|row| Entity::clone(row)) else { continue };
            let has_additions = row.components.iter().any(|stored| stored.role == Role::Own)
                || self.world.children(Some(key)).iter().any(|child| self.world.addition(*child).is_some());
            if let Origin::Inherited { state: state @ OverrideState::Extended(_), .. } = &mut row.origin
                && !has_additions
            {
                *state = OverrideState::Present;
            }
            self.put_unless_idle(key, row);
        }
    }
}
