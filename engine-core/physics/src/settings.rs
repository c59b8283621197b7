//! Reading the physical components. A stored value may break its field's bounds, so each is clamped here.

use glam::Vec3;
use loam_scene::{Class, ClassId, Component, Entity, Name, Record, Value};

use crate::frame::{REACH, bounded};

/// The values of one component.
#[derive(Clone, Copy)]
pub(crate) struct Fields<'a> {
    class: &'a Class,
    pub values: &'a Record,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Layers {
    pub own: Name,
    pub ignored: Vec<Name>,
}

/// Whether it has a physical component, enabled or not.
pub(crate) fn is_physical(entity: &Entity) -> bool {
    entity.components.iter().any(|component| match &component.class {
        ClassId::BuiltIn(name) => {
            matches!(name.as_str(), "Brush" | "RigidBody" | "Collider" | "Character" | "Joint" | "Terrain")
        }
        ClassId::Script(_) => false,
    })
}

pub(crate) fn enabled<'a>(entity: &'a Entity, class: &'a Class) -> impl Iterator<Item = &'a Component> {
    entity.components.iter().filter(|component| component.class == class.id && component.is_enabled())
}

impl<'a> Fields<'a> {
    pub(crate) fn new(class: &'a Class, values: &'a Record) -> Self {
        Self { class, values }
    }

    pub(crate) fn all(entity: &'a Entity, class: &'a Class) -> impl Iterator<Item = Self> {
        enabled(entity, class).map(|component| Self::new(class, &component.values))
    }

    pub(crate) fn first(entity: &'a Entity, class: &'a Class) -> Option<Self> {
        Self::all(entity, class).next()
    }

    pub(crate) fn value(self, name: &str) -> Value {
        self.class.value(self.values, name)
    }

    pub(crate) fn number(self, name: &str) -> f32 {
        let Some(field) = self.class.field(name) else { return 0.0 };
        let stored = field.value_in(self.values).as_number().filter(|number| number.is_finite());
        let number = stored.or(field.default.as_number()).unwrap_or_default();
        number.clamp(field.min.unwrap_or(-1e9), field.max.unwrap_or(1e9)) as f32
    }

    pub(crate) fn vector(self, name: &str) -> Vec3 {
        self.value(name).as_vector().and_then(|vector| bounded(vector, REACH)).unwrap_or_default()
    }

    pub(crate) fn flag(self, name: &str) -> bool {
        self.value(name) == Value::Bool(true)
    }

    pub(crate) fn text(self, name: &str) -> Name {
        self.value(name).as_str().unwrap_or_default().into()
    }

    pub(crate) fn layers(self) -> Layers {
        let ignored = self.value("ignoredLayers");
        let ignored = ignored.as_list().unwrap_or_default().iter().filter_map(Value::as_str);
        Layers { own: self.text("layer"), ignored: ignored.map(Name::new).collect() }
    }
}

impl Layers {
    pub(crate) fn meets(&self, other: &Self) -> bool {
        !self.ignored.contains(&other.own) && !other.ignored.contains(&self.own)
    }
}
