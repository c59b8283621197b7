//! Moving overrides into the type. The type and the instance lie in different worlds, so it is planned first.

use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::types::outward_values;
use super::{Override, Result, Snippet, Tweak, TweakKind, WorldEditor};
use crate::{Component, Entity, Key, Library, Record, Value, World};

/// What applying some overrides of one instance comes to.
pub struct Application {
    instance: Key,
    /// For the type, and after them the rest of the rows of the added children.
    tweaks: Vec<Tweak>,
    rows: Vec<(Key, Arc<Entity>)>,
    /// What the instance then does without.
    taken: Vec<Tweak>,
    /// The added children and all beneath them. They keep their keys in the type.
    moved: FxHashSet<Key>,
    /// The fields of additions that point out of the instance, with their entity and component.
    outward: Vec<(Key, Key, Record)>,
    kept: Vec<String>,
}

/// How applying went.
#[derive(Default)]
pub struct Applied {
    /// The new key of each entity that became an inherited one.
    pub new_keys: FxHashMap<Key, Key>,
    /// Why an override, or a field of one, stays with the instance.
    pub kept: Vec<String>,
}

impl Application {
    pub fn plan(world: &World, library: &dyn Library, instance: Key, overrides: &[Override]) -> Self {
        let is_moving = |it: &&Override| !it.is_orphaned && matches!(it.tweak.kind, TweakKind::Create(_));
        let moved = overrides.iter().filter(is_moving).flat_map(|it| world.subtree(it.tweak.entity)).collect();
        let (tweaks, rows, taken, outward, kept) = Default::default();
        let mut plan = Self { instance, tweaks, rows, taken, moved, outward, kept };
        overrides.iter().for_each(|it| plan.add(world, library, it));
        plan
    }

    /// Whether the type gets nothing.
    pub fn is_empty(&self) -> bool {
        self.tweaks.is_empty()
    }

    pub fn report(self, applied: &mut Applied) {
        applied.new_keys.extend(self.moved.iter().map(|key| (*key, self.new_key(*key))));
        applied.kept.extend(self.kept);
    }

    /// The first half.
    pub fn change_type(&self, editor: &mut WorldEditor<'_>) -> Result<()> {
        if self.moved.iter().any(|key| editor.world.entity(*key).is_some()) {
            return Err(crate::EditError("The type has that child already, from a copy of this world".to_owned()));
        }
        self.tweaks.iter().try_for_each(|tweak| editor.apply_tweak(tweak))?;
        self.rows.iter().for_each(|(key, row)| editor.put(*key, Some(row.clone())));
        Ok(())
    }

    /// The second half, once the instance has followed the type.
    pub fn change_instance(&self, editor: &mut WorldEditor<'_>) -> Result<()> {
        self.rows.iter().rev().for_each(|(key, _)| editor.put(*key, None));
        self.taken.iter().for_each(|tweak| editor.unstore(tweak));
        let retarget = |leaf: &Value| leaf.as_entity().map(|target| Value::Entity(self.new_key(target)));
        self.moved.iter().for_each(|key| editor.edit_referrers(*key, |row| row.replace_leaves(&retarget)));
        for (key, component, values) in &self.outward {
            editor.set_values(self.new_key(*key), *component, values.replace_leaves(&retarget).unwrap_or_default())?;
        }
        editor.drop_idle_rows(self.instance);
        Ok(())
    }

    fn new_key(&self, key: Key) -> Key {
        if self.moved.contains(&key) { self.instance.derive(key) } else { key }
    }

    fn add(&mut self, world: &World, library: &dyn Library, it: &Override) {
        let in_type = |key: Key| self.moved.get(&key).copied().or_else(|| world.key_in_type(self.instance, key));
        let is_outside = |leaf: &Value| leaf.as_entity().is_some_and(|key| in_type(key).is_none());
        let retarget = |leaf: &Value| leaf.as_entity().and_then(in_type).map(Value::Entity);
        let translated = |values: &Record| {
            let values = values.without_references(&is_outside);
            values.replace_leaves(&retarget).unwrap_or(values)
        };
        let key = it.tweak.entity;
        let Some(entity) = in_type(key).filter(|_| !it.is_orphaned) else {
            let what = it.describe(world, library);
            return self.kept.push(format!("'{what}' is orphaned: what it changes is no longer in the type"));
        };
        let mut keep_outward = |key: Key, component: &Component| {
            let outward = outward_values(&component.values, &is_outside);
            let owner = format!("{}: {}", world.path(key), library.class_name(&component.class));
            self.kept.extend(outward.iter().map(|(name, _)| points_outside(&format!("{owner}.{name}"))));
            self.outward.extend((!outward.is_empty()).then_some((key, component.key, outward)));
        };
        let kind = match it.tweak.kind.clone() {
            TweakKind::Field { component, path, value: Some(value) } => {
                if value.without_references(&is_outside) != value {
                    return self.kept.push(points_outside(&it.describe(world, library)));
                }
                TweakKind::Field { component, path, value: Some(value.replace_leaves(&retarget).unwrap_or(value)) }
            }
            TweakKind::AddComponent(component) => {
                keep_outward(key, &component);
                TweakKind::AddComponent(Component { values: translated(&component.values), ..component })
            }
            TweakKind::Create(row) => {
                for (key, entity) in world.subtree(key).filter_map(|key| Some((key, world.entity(key)?))) {
                    entity.components.iter().for_each(|component| keep_outward(key, component));
                }
                let for_type = |row: &Entity| {
                    let mut row = Entity { parent: row.parent.and_then(in_type), ..row.clone() };
                    row.components.iter_mut().for_each(|stored| stored.values = translated(&stored.values));
                    Arc::new(row)
                };
                let snippet = Snippet::of(world, &[key]);
                self.rows.extend(snippet.rows().iter().skip(1).map(|(key, row)| (*key, for_type(row))));
                TweakKind::Create(for_type(&row))
            }
            other => other,
        };
        self.tweaks.push(Tweak { entity, kind });
        self.taken.push(it.tweak.clone());
    }
}

fn points_outside(what: &str) -> String {
    format!("'{what}' stays an override: it refers to an entity that is not part of the type")
}
