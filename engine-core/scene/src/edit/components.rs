use std::sync::Arc;

use glam::Vec3;

use super::{Result, WorldEditor};
use crate::{Class, ClassId, Component, EditError, Entity, Key, Name, Record, Role, Transform, Value, builtin};

impl WorldEditor<'_> {
    /// Sets the field at `path`, or resets it with `None`. A value is stored even if it equals the inherited one.
    ///
    /// `component` may be [`Entity::PROPERTIES`] or [`Entity::TRANSFORM`].
    pub fn set_field(&mut self, entity: Key, component: Key, path: &[&str], value: Option<Value>) -> Result<()> {
        let class = self.class_of(entity, component)?;
        let stored = self.world.row(entity).and_then(|row| row.values(component)).cloned().unwrap_or_default();
        let in_force = self.entity(entity)?.values(component).unwrap_or(&stored);
        let values = self.assigned_over(&class, &stored, in_force, path, value)?;
        self.set_values(entity, component, values)
    }

    /// Replaces all that the entity stores for a component, unchecked.
    pub fn set_values(&mut self, entity: Key, component: Key, values: Record) -> Result<()> {
        if component != Entity::PROPERTIES && component != Entity::TRANSFORM {
            return self.edit_component(entity, component, |stored| stored.values = values);
        }
        self.edit_row(entity, |row| {
            *(if component == Entity::PROPERTIES { &mut row.properties } else { &mut row.transform }) = values;
            Ok(())
        })
    }

    /// Sets the entity's name, its tags or one of its flags.
    pub fn set_property(&mut self, entity: Key, name: &str, value: impl Into<Value>) -> Result<()> {
        self.set_field(entity, Entity::PROPERTIES, &[name], Some(value.into()))
    }

    /// Stores the parts of `transform` that differ from the entity's.
    pub fn set_transform(&mut self, entity: Key, transform: Transform) -> Result<()> {
        let local = self.entity(entity)?.local();
        let mut values = self.world.row(entity).map(|row| row.transform.clone()).unwrap_or_default();
        let position = transform.position;
        // A move needs no check but this, and a drag makes thousands in each frame.
        if position.is_finite() && transform != local && transform == (Transform { position, ..local }) {
            values = values.with("position", position);
        } else {
            for (name, value) in transform.difference_from(&local).iter() {
                values = self.assigned(&builtin::TRANSFORM, &values, &[name], Some(value.clone()))?;
            }
        }
        self.set_values(entity, Entity::TRANSFORM, values)
    }

    pub fn set_world_position(&mut self, entity: Key, position: Vec3) -> Result<()> {
        let position = self.world.position_in_parent(entity, position)?;
        self.set_field(entity, Entity::TRANSFORM, &["position"], Some(position.into()))
    }

    /// Adds a component with these values, and what its recipe names and the entity lacks.
    pub fn add_component(&mut self, entity: Key, class: &ClassId, values: &Record) -> Result<Key> {
        if *class == builtin::TRANSFORM.id {
            return Err(EditError("Every entity has a Transform already".to_owned()));
        }
        let schema = self.schema(class)?;
        let values = values.iter().try_fold(Record::EMPTY, |accepted, (name, value)| {
            self.assigned(&schema, &accepted, &[name], Some(value.clone()))
        })?;
        let added = self.attach(entity, Component::new(class.clone(), values))?;
        let mut unread = vec![schema];
        while let Some(schema) = unread.pop() {
            for ingredient in self.recipe(&schema) {
                if !self.entity(entity)?.components.iter().any(|had| self.library.is_a(&had.class, &ingredient.id)) {
                    self.attach(entity, Component::new(ingredient.id.clone(), Record::EMPTY))?;
                    unread.push(ingredient);
                }
            }
        }
        Ok(added)
    }

    /// Adds a component as it is, unchecked, and returns its key.
    pub fn attach(&mut self, entity: Key, component: Component) -> Result<Key> {
        let key = component.key;
        self.extend(entity)?;
        self.edit_row(entity, |row| {
            row.edit_components(|components| components.push(component));
            Ok(())
        })?;
        Ok(key)
    }

    pub fn remove_component(&mut self, entity: Key, component: Key) -> Result<()> {
        if component == Entity::TRANSFORM {
            return Err(EditError("An entity cannot do without its Transform".to_owned()));
        }
        let class = self.component(entity, component)?.class.clone();
        let is_inherited = self.world.base(entity).is_some_and(|base| base.component(component).is_some());
        let removal = Component { key: component, role: Role::Removal, ..Component::new(class, Record::EMPTY) };
        self.edit_row(entity, |row| {
            row.edit_components(|components| {
                components.retain(|stored| stored.key != component);
                components.extend(is_inherited.then_some(removal));
            });
            Ok(())
        })
    }

    pub fn set_enabled(&mut self, entity: Key, component: Key, enabled: Option<bool>) -> Result<()> {
        self.edit_component(entity, component, |stored| stored.enabled = enabled)
    }

    pub fn set_label(&mut self, entity: Key, component: Key, label: Option<Name>) -> Result<()> {
        self.edit_component(entity, component, |stored| stored.label = label)
    }

    /// The schema of a component, the properties or the transform.
    pub fn class_of(&self, entity: Key, component: Key) -> Result<Arc<Class>> {
        match component {
            Entity::PROPERTIES => Ok(builtin::PROPERTIES.clone()),
            Entity::TRANSFORM => Ok(builtin::TRANSFORM.clone()),
            _ => self.schema(&self.component(entity, component)?.class),
        }
    }

    fn component(&self, entity: Key, component: Key) -> Result<&Component> {
        self.entity(entity)?.component(component).ok_or_else(|| EditError("The component was removed".to_owned()))
    }

    fn schema(&self, class: &ClassId) -> Result<Arc<Class>> {
        self.library.class(class).ok_or_else(|| {
            let script = if let ClassId::Script(key) = class { self.library.script(*key) } else { None };
            let cause = script.and_then(|script| script.error.clone()).map(|error| format!(": {error}"));
            EditError(format!(
                "'{}' has not loaded as a class{}",
                self.library.class_name(class),
                cause.unwrap_or_default()
            ))
        })
    }

    fn recipe(&self, class: &Class) -> Vec<Arc<Class>> {
        let ClassId::Script(script) = class.id else { return Vec::new() };
        let ingredient = |name: &Name| self.library.class(&self.library.resolve_class(script, name)?);
        class.recipe.iter().filter_map(ingredient).filter(|class| class.id != builtin::TRANSFORM.id).collect()
    }

    fn assigned(&self, class: &Class, values: &Record, path: &[&str], value: Option<Value>) -> Result<Record> {
        self.assigned_over(class, values, &Record::EMPTY, path, value)
    }

    /// `in_force` is what the component holds now, inherited values included.
    fn assigned_over(
        &self,
        class: &Class,
        values: &Record,
        in_force: &Record,
        path: &[&str],
        value: Option<Value>,
    ) -> Result<Record> {
        let refused = |why: String| EditError(format!("{} {why}", self.library.class_name(&class.id)));
        let mut dangles = false;
        if let Some(value) = &value {
            // A list that already holds a deleted entity must stay editable.
            let is_new = |leaf: &Value| {
                let mut known = false;
                in_force.for_each_leaf(&mut |old| known |= old == leaf);
                !known
            };
            value.for_each_leaf(&mut |leaf| {
                dangles |= leaf.as_entity().is_some_and(|key| self.world.entity(key).is_none() && is_new(leaf));
            });
        }
        if dangles {
            return Err(refused(format!("field '{}' must refer to an entity of the same world", path.join("."))));
        }
        class.assign_over(values, in_force, path, value, self.library).map_err(refused)
    }

    fn edit_component(&mut self, entity: Key, component: Key, edit: impl FnOnce(&mut Component)) -> Result<()> {
        let class = self.component(entity, component)?.class.clone();
        let blank = Component {
            key: component,
            class,
            role: Role::Override,
            label: None,
            enabled: None,
            values: Record::EMPTY,
        };
        self.edit_row(entity, |row| {
            row.edit_components(|components| {
                let index = components.iter().position(|stored| stored.key == component).unwrap_or_else(|| {
                    components.push(blank.clone());
                    components.len() - 1
                });
                edit(&mut components[index]);
                if components[index] == blank {
                    components.remove(index);
                }
            });
            Ok(())
        })
    }
}
