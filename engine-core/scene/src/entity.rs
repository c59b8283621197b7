use std::sync::Arc;

use crate::{ClassId, Key, Name, Record, SortKey, Transform, Value};

/// An entity. A world stores rows of this shape, which hold only what was set there, and resolves each against its
/// type into another of the same shape.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Entity {
    pub parent: Option<Key>,
    pub order: SortKey,
    pub origin: Origin,
    /// Values of [`crate::builtin::PROPERTIES`].
    pub properties: Record,
    /// Values of [`crate::builtin::TRANSFORM`].
    pub transform: Record,
    pub components: Box<[Component]>,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub enum Origin {
    #[default]
    Own,
    /// An instance of this type or model, standing in for its root.
    Instance(Key),
    /// The type's entity `source`, inside `instance`. Its own key is `instance.derive(source)`.
    Inherited { instance: Key, source: Key, state: OverrideState },
}

#[derive(Clone, Debug, Default, PartialEq)]
pub enum OverrideState {
    #[default]
    Present,
    /// Something was added to it. Should its source go, it stays under this name to hold the additions.
    /// One pointer wide, since it sets the size of every entity.
    Extended(Arc<String>),
    /// The instance does without it.
    Removed,
    /// Its source has gone. Only a resolved entity is in this state.
    Orphaned,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Component {
    /// Unique within the entity, and the same in a type and its instances.
    pub key: Key,
    pub class: ClassId,
    pub role: Role,
    /// Tells two components of one class apart.
    pub label: Option<Name>,
    pub enabled: Option<bool>,
    pub values: Record,
}

/// What a stored component does to the entity that its row inherits.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    Own,
    Override,
    Removal,
}

impl Entity {
    /// Addresses [`Entity::properties`] where a component's key is asked for.
    pub const PROPERTIES: Key = Key::reserved(1);
    /// Addresses [`Entity::transform`] where a component's key is asked for.
    pub const TRANSFORM: Key = Key::reserved(2);

    pub fn named(name: &str) -> Self {
        Self { properties: Record::EMPTY.with("name", name), ..Self::default() }
    }

    pub fn name(&self) -> &str {
        self.properties.get("name").and_then(Value::as_str).unwrap_or("Entity")
    }

    pub fn is_active(&self) -> bool {
        self.flag("active").unwrap_or(true)
    }

    pub fn is_hidden(&self) -> bool {
        self.flag("hidden").unwrap_or(false)
    }

    pub fn is_locked(&self) -> bool {
        self.flag("locked").unwrap_or(false)
    }

    pub fn tags(&self) -> impl Iterator<Item = &str> {
        self.properties.get("tags").and_then(Value::as_list).unwrap_or_default().iter().filter_map(Value::as_str)
    }

    pub fn local(&self) -> Transform {
        Transform::from_record(&self.transform)
    }

    pub fn instance_of(&self) -> Option<Key> {
        if let Origin::Instance(type_key) = self.origin { Some(type_key) } else { None }
    }

    /// The instance that this entity came with.
    pub fn owning_instance(&self) -> Option<Key> {
        if let Origin::Inherited { instance, .. } = self.origin { Some(instance) } else { None }
    }

    pub fn is_orphaned(&self) -> bool {
        matches!(self.origin, Origin::Inherited { state: OverrideState::Orphaned, .. })
    }

    pub fn component(&self, key: Key) -> Option<&Component> {
        self.components.iter().find(|component| component.key == key)
    }

    pub fn component_of(&self, class: &ClassId) -> Option<&Component> {
        self.components.iter().find(|component| component.class == *class)
    }

    /// The values of a component, the properties or the transform.
    pub fn values(&self, component: Key) -> Option<&Record> {
        match component {
            Self::PROPERTIES => Some(&self.properties),
            Self::TRANSFORM => Some(&self.transform),
            _ => self.component(component).map(|component| &component.values),
        }
    }

    /// Calls `visit` with each asset that this entity refers to, once per reference.
    pub fn for_each_asset(&self, mut visit: impl FnMut(Key)) {
        self.instance_of().into_iter().for_each(&mut visit);
        for component in &self.components {
            if let ClassId::Script(script) = component.class {
                visit(script);
            }
            component.values.for_each_leaf(&mut |leaf| leaf.as_asset().into_iter().for_each(&mut visit));
        }
    }

    /// Calls `visit` with each entity that this one refers to, once per reference.
    pub fn for_each_target(&self, mut visit: impl FnMut(Key)) {
        for component in &self.components {
            component.values.for_each_leaf(&mut |leaf| leaf.as_entity().into_iter().for_each(&mut visit));
        }
    }

    /// Clears the components' references for which `is_gone` holds.
    pub fn clear_references(&mut self, is_gone: &impl Fn(&Value) -> bool) {
        for component in &mut self.components {
            component.values = component.values.without_references(is_gone);
        }
    }

    /// Replaces the components' values for which `replace` answers, at any depth.
    pub fn replace_leaves(&mut self, replace: &impl Fn(&Value) -> Option<Value>) {
        for component in &mut self.components {
            if let Some(values) = component.values.replace_leaves(replace) {
                component.values = values;
            }
        }
    }

    pub fn edit_components<T>(&mut self, edit: impl FnOnce(&mut Vec<Component>) -> T) -> T {
        let mut components = std::mem::take(&mut self.components).into_vec();
        let result = edit(&mut components);
        self.components = components.into();
        result
    }

    fn flag(&self, name: &str) -> Option<bool> {
        self.properties.get(name).and_then(Value::as_bool)
    }
}

impl Component {
    pub fn new(class: ClassId, values: Record) -> Self {
        Self { key: Key::generate(), class, role: Role::Own, label: None, enabled: None, values }
    }

    pub fn is_enabled(&self) -> bool {
        self.enabled.unwrap_or(true)
    }

    /// Takes on what an override sets.
    pub(crate) fn overlay(&mut self, stored: &Self) {
        self.values = self.values.overlay(&stored.values);
        self.enabled = stored.enabled.or(self.enabled);
        self.label = stored.label.clone().or(self.label.take());
    }
}
