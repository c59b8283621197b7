//! The rules of the entities of one asset.

use std::sync::Arc;

use loam_scene::{AssetKind, Entity, Key, Origin, OverrideState};
use rustc_hash::{FxHashMap, FxHashSet};

use super::types::Types;
use super::{holds_children, named};
use crate::describe::MODEL_ROOT;
use crate::error::fail;
use crate::{Change, Error, Overlay, Result, Version};

struct Checker<'a, 'b> {
    before: &'a dyn Version,
    after: &'a dyn Version,
    asset: Key,
    kind: AssetKind,
    types: &'a mut Types<'b>,
    /// Those that are known to lead to a root.
    rooted: FxHashSet<Key>,
    /// The instance of each inherited entity, once that has been needed.
    instances: Option<FxHashMap<Key, Key>>,
}

pub(super) fn check(after: &Overlay<'_>, asset: Key, types: &mut Types<'_>) -> Result<()> {
    let changes = || after.1.rows.get(&asset).into_iter().flatten();
    let changed = || changes().filter_map(|(key, change)| Some((*key, change.after.as_ref()?)));
    let Some(kind) = after.item(asset)?.map(|item| item.kind).filter(|kind| kind.has_entities()) else {
        let Some((key, row)) = changed().next() else { return Ok(()) };
        fail!("'{}' cannot have entities, but has {}", after.path(asset), named(row.name(), key));
    };
    let mut checker =
        Checker { before: after.0, after, asset, kind, types, rooted: FxHashSet::default(), instances: None };
    changed().try_for_each(|(key, row)| checker.check_row(key, row))?;

    let mut reshaped = changes().filter(|(_, change)| reshapes(change)).peekable();
    if kind == AssetKind::World {
        let rows = Vec::from_iter(reshaped.filter_map(|(key, change)| Some((*key, change.after.clone()?))));
        checker.types.check_placed(asset, &rows)?;
        return checker.check_ancestors(&rows);
    }
    let is_new = after.1.items.get(&asset).is_some_and(|change| change.before.is_none());
    if !is_new && reshaped.peek().is_none() {
        return Ok(());
    }
    checker.types.check_type(asset)?;
    // It may now nest too deeply in a type that did not change.
    if reshaped.any(|(_, change)| change.after.as_ref().is_some_and(|row| row.instance_of().is_some())) {
        checker.types.check_all()?;
    }
    let rows = after.rows(asset)?;
    checker.check_ancestors(&rows)?;
    checker.check_roots(&rows)
}

fn reshapes(change: &Change<Entity>) -> bool {
    let [old, new] = [&change.before, &change.after].map(|row| row.as_ref().map(|row| (row.parent, &row.origin)));
    old != new
}

impl Checker<'_, '_> {
    fn fault(&self, key: Key, row: &Entity, cause: impl std::fmt::Display) -> Error {
        Error::Failed(format!("in '{}', the entity {} {cause}", self.after.path(self.asset), named(row.name(), key)))
    }

    fn check_row(&self, key: Key, row: &Entity) -> Result<()> {
        if self.kind == AssetKind::Model && (key == MODEL_ROOT || row.parent.is_none()) {
            return Err(self.fault(key, row, "would be a second root; a model has exactly one"));
        } else if self.kind == AssetKind::Model && row.origin != Origin::Own {
            return Err(self.fault(key, row, "inherits from a type, and a model holds only plain entities"));
        } else if let Origin::Inherited { instance, source, .. } = row.origin
            && key != instance.derive(source)
        {
            let cause = format_args!("overrides {source} in the instance {instance}, but has not the key of that");
            return Err(self.fault(key, row, cause));
        }
        let mut taken = FxHashSet::from_iter([Entity::PROPERTIES, Entity::TRANSFORM]);
        match row.components.iter().find(|component| !taken.insert(component.key)) {
            Some(second) => Err(self.fault(key, row, format_args!("has two components with the key {}", second.key))),
            None => Ok(()),
        }
    }

    fn check_roots(&self, rows: &[(Key, Arc<Entity>)]) -> Result<()> {
        let mut roots = rows.iter().filter(|(_, row)| row.parent.is_none() && row.owning_instance().is_none());
        match (roots.next(), roots.next()) {
            (None, _) if self.kind == AssetKind::Type => {
                fail!("the type '{}' has no root entity; a type has exactly one", self.after.path(self.asset))
            }
            (_, Some((key, row))) => Err(self.fault(*key, row, "would be a second root; a type has exactly one")),
            _ => Ok(()),
        }
    }

    /// An override needs no place in the tree, unless something was added beneath it.
    fn check_ancestors(&mut self, rows: &[(Key, Arc<Entity>)]) -> Result<()> {
        let mut chain = FxHashSet::default();
        for (key, row) in rows.iter().filter(|(_, row)| row.owning_instance().is_none()) {
            let mut next = Some((*key, row.clone()));
            while let Some((key, row)) = next {
                if !chain.insert(key) {
                    return Err(self.fault(key, &row, "lies beneath itself"));
                }
                next = self.holder(key, &row)?;
            }
            self.rooted.extend(std::mem::take(&mut chain));
        }
        Ok(())
    }

    /// The nearest ancestor that is not inherited, unless that is known to be in the tree.
    fn holder(&mut self, key: Key, row: &Entity) -> Result<Option<(Key, Arc<Entity>)>> {
        let is_model_root = |parent: Key| self.kind == AssetKind::Model && parent == MODEL_ROOT;
        let Some(parent) = row.parent.filter(|it| !self.rooted.contains(it) && !is_model_root(*it)) else {
            return Ok(None);
        };
        let instance = match self.after.row(self.asset, parent)? {
            Some(holder) => match holder.origin {
                Origin::Inherited { state: OverrideState::Removed, .. } => None,
                Origin::Inherited { instance, .. } => Some(instance),
                _ => return Ok(Some((parent, holder))),
            },
            None => self.instance_around(parent)?,
        };
        let holder = instance.map(|instance| self.after.row(self.asset, instance)).transpose()?.flatten();
        match instance.zip(holder.filter(|holder| holder.instance_of().is_some())) {
            None if self.loses_place(key, parent)? => {
                Err(self.fault(key, row, format_args!("has a parent that does not exist (key {parent})")))
            }
            found => Ok(found),
        }
    }

    /// A project can hold an entity whose parent has left a type, so a lacking parent is a fault only where the change
    /// itself moves the entity there, or takes away a row that held it.
    fn loses_place(&self, key: Key, parent: Key) -> Result<bool> {
        let is_moved = self.before.row(self.asset, key)?.is_some_and(|old| old.parent != Some(parent));
        Ok(is_moved || self.before.row(self.asset, parent)?.is_some_and(|old| holds_children(&old)))
    }

    /// An inherited entity with no row can be found only by reading all rows. Editing gives a parent a row, so only
    /// imported XML and faults lead here.
    fn instance_around(&mut self, inherited: Key) -> Result<Option<Key>> {
        if self.instances.is_none() {
            let rows = self.after.rows(self.asset)?;
            self.types.check_placed(self.asset, &rows)?;
            self.instances = Some(self.types.inherited_in(&rows)?);
        }
        Ok(self.instances.as_ref().and_then(|instances| instances.get(&inherited).copied()))
    }
}
