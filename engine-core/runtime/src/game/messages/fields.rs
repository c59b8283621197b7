//! The built-in messages that name a component's field: `SetField`, and a graph's `Branch`.

use glam::Vec3;
use loam_scene::{
    Class, ClassId, Color, EditError, Entity, Field, FieldKind, Key, Library, Name, Record, Value, builtin,
    did_you_mean, rotation_from_degrees,
};

use super::Message;
use crate::api::EntityHandle;
use crate::game::Play;
use crate::vm::{Fault, Vm};

/// The values of a built-in message or component, by the kinds that its schema gives them.
#[derive(Clone, Copy)]
pub(in crate::game) struct Fields<'a> {
    class: &'a Class,
    values: &'a Record,
}

/// Why a built-in message had no effect.
#[derive(Debug, thiserror::Error)]
pub(in crate::game) enum Trouble {
    /// The target has nothing for it to act on.
    #[error("{0}")]
    Unfit(String),
    #[error("{0}")]
    Wrong(String),
}

/// A field of one of an entity's components, or a member of one.
struct Found {
    component: Key,
    /// By the names that they have now.
    path: Vec<Name>,
    field: Field,
    value: Value,
}

impl<'a> Fields<'a> {
    pub(in crate::game) fn new(class: &'a Class, values: &'a Record) -> Self {
        Self { class, values }
    }

    pub(in crate::game) fn value(self, name: &str) -> Value {
        self.class.value(self.values, name)
    }

    pub(in crate::game) fn number(self, name: &str) -> f64 {
        self.value(name).as_number().unwrap_or_default()
    }

    pub(in crate::game) fn flag(self, name: &str) -> bool {
        self.value(name) == Value::Bool(true)
    }

    pub(in crate::game) fn text(self, name: &str) -> Name {
        self.value(name).as_str().unwrap_or_default().into()
    }

    pub(super) fn vector(self, name: &str) -> Vec3 {
        self.value(name).as_vector().unwrap_or_default()
    }

    /// The class that the field `component` names; `None` if that is empty.
    pub(in crate::game) fn component_class(self, library: &dyn Library) -> Result<Option<ClassId>, Trouble> {
        let name = self.text("component");
        let unknown = || Trouble::Wrong(format!("There is no class named '{name}'{}", library.class_hint(&name)));
        (!name.is_empty()).then(|| library.find_class(&name).ok_or_else(unknown)).transpose()
    }

    /// Of the values that the message holds, the one for a field of this kind.
    fn operand(self, field: &Field) -> Result<Value, Trouble> {
        Ok(match field.kind {
            FieldKind::Bool => self.value("flag"),
            FieldKind::Integer | FieldKind::Number => self.value("number"),
            FieldKind::String | FieldKind::Enum(_) | FieldKind::Control => self.value("text"),
            FieldKind::Vector => self.value("vector"),
            FieldKind::Rotation => rotation_from_degrees(self.vector("vector")).into(),
            FieldKind::Color => self.value("color"),
            FieldKind::Asset(_) => self.value("asset"),
            FieldKind::Entity => self.value("entity"),
            FieldKind::List(_) | FieldKind::Record(_) | FieldKind::Message => {
                return Err(
                    format!("'{}' is {}, which is not a single value", field.name, field.kind.description()).into()
                );
            }
        })
    }
}

pub(in crate::game) fn is_of_class(library: &dyn Library, entity: &Entity, class: &ClassId) -> bool {
    *class == builtin::TRANSFORM.id || entity.components.iter().any(|it| library.is_a(&it.class, class))
}

pub(super) fn set_field(play: &Play, vm: &Vm, message: &Message, fields: Fields<'_>) -> Result<(), Trouble> {
    let Found { component, path, field, value: old } = find(&*play.assets, &*message.to.resolve(vm)?, fields)?;
    let (operation, operand) = (fields.text("operation"), fields.operand(&field)?);
    let blend = |a: Color, b: Color, mix: fn(f32, f32) -> f32| Color(std::array::from_fn(|i| mix(a.0[i], b.0[i])));
    let number = old.as_number().zip(operand.as_number());
    let new = match (operation.as_str(), old, operand, number) {
        ("Set", _, operand, _) => operand,
        ("Toggle", Value::Bool(flag), ..) => Value::Bool(!flag),
        ("Add", .., Some((a, b))) => within_bounds(&field, a + b),
        ("Multiply", .., Some((a, b))) => within_bounds(&field, a * b),
        ("Add", Value::Vector(a), Value::Vector(b), _) => Value::Vector(a + b),
        ("Multiply", Value::Vector(a), Value::Vector(b), _) => Value::Vector(a * b),
        ("Add", Value::Rotation(a), Value::Rotation(b), _) => Value::Rotation(a * b),
        ("Multiply", Value::Color(a), Value::Color(b), _) => Value::Color(blend(a, b, |a, b| a * b)),
        ("Add", Value::String(a), Value::String(b), _) if a.len() < LONGEST_SUM => format!("{a}{b}").as_str().into(),
        _ => return Err(format!("{operation} cannot be used on '{}', {}", field.name, field.kind.description()).into()),
    };
    if new.as_entity().is_some() && message.from.world != message.to.world {
        return Err(format!("'{}' must refer to an entity of the same world", field.name).into());
    }
    let path = Vec::from_iter(path.iter().map(Name::as_str));
    Ok(vm.edit(message.to.world, |editor| editor.set_field(message.to.key, component, &path, Some(new)))?)
}

/// The bytes beyond which a text is not added to.
const LONGEST_SUM: usize = 1 << 16;

/// Answers a `Branch`. An entity that lacks the component fails the test.
pub(in crate::game) fn holds(play: &Play, vm: &Vm, subject: EntityHandle, fields: Fields<'_>) -> Result<bool, Trouble> {
    let (entity, library) = (subject.resolve(vm)?, &*play.assets);
    match fields.text("test").as_str() {
        "Tag" => return Ok(entity.tags().any(|tag| tag == fields.text("tag"))),
        "Component" => {
            let class = fields.component_class(library)?.ok_or("It names no component".to_owned())?;
            return Ok(is_of_class(library, &entity, &class));
        }
        _ => {}
    }
    let Found { field, value, .. } = match find(library, &entity, fields) {
        Err(Trouble::Unfit(_)) => return Ok(false),
        found => found?,
    };
    let (operand, comparison) = (fields.operand(&field)?, fields.text("comparison"));
    let numbers = value.as_number().zip(operand.as_number());
    let is_equal = match (&value, &operand) {
        (Value::Vector(a), Value::Vector(b)) => a.abs_diff_eq(*b, 1e-4),
        (Value::Rotation(a), Value::Rotation(b)) => a.dot(*b).abs() > 1.0 - 1e-6,
        _ => numbers.map_or(value == operand, |(a, b)| a == b),
    };
    Ok(match (comparison.as_str(), numbers) {
        ("Equal", _) => is_equal,
        ("NotEqual", _) => !is_equal,
        ("Less", Some((a, b))) => a < b,
        ("AtMost", Some((a, b))) => a <= b,
        ("Greater", Some((a, b))) => a > b,
        ("AtLeast", Some((a, b))) => a >= b,
        _ => {
            return Err(
                format!("{comparison} takes a number, but '{}' is {}", field.name, field.kind.description()).into()
            );
        }
    })
}

/// A sum stops at the field's bounds, as damage does at no health, and a whole number stays whole.
fn within_bounds(field: &Field, number: f64) -> Value {
    let number = if field.kind == FieldKind::Integer { number.round() } else { number };
    Value::Number(number.max(field.min.unwrap_or(f64::MIN)).min(field.max.unwrap_or(f64::MAX)))
}

/// With no class named, the first component that has such a field counts.
fn find(library: &dyn Library, entity: &Entity, fields: Fields<'_>) -> Result<Found, Trouble> {
    let (wanted, path) = (fields.component_class(library)?, fields.text("field"));
    let mut members = path.split('.');
    let name = members.next().filter(|name| !name.is_empty()).ok_or("It names no field".to_owned())?;
    let own = [(Entity::TRANSFORM, &builtin::TRANSFORM), (Entity::PROPERTIES, &builtin::PROPERTIES)];
    let added = entity.components.iter().filter_map(|it| Some((it.key, library.class(&it.class)?)));
    let mut components = added.chain(own.map(|(key, class)| (key, (**class).clone())));
    let found = components.find(|(_, class)| match &wanted {
        Some(wanted) => library.is_a(&class.id, wanted),
        None => Field::answering_to(&class.fields, name).is_some(),
    });
    let (component, class) = found.ok_or_else(|| match &wanted {
        Some(wanted) => Trouble::Unfit(format!("The entity has no {}", library.class_name(wanted))),
        None => Trouble::Unfit(format!("The entity has no component with a field '{name}'")),
    })?;
    let member = |fields: &[Field], values: &Record, mut outer: Vec<Name>, name: &str| {
        let hint = || did_you_mean(name, fields.iter().map(|field| field.name.as_str()));
        let field = Field::answering_to(fields, name);
        let field =
            field.ok_or_else(|| format!("{} has no field '{path}'{}", library.class_name(&class.id), hint()))?;
        outer.push(field.name.clone());
        Ok::<_, Trouble>(Found { component, path: outer, field: field.clone(), value: field.value_in(values) })
    };
    let outermost = member(&class.fields, entity.values(component).unwrap_or(&Record::EMPTY), Vec::new(), name)?;
    members.try_fold(outermost, |outer, name| {
        member(outer.field.members(), outer.value.as_record().unwrap_or(&Record::EMPTY), outer.path, name)
    })
}

impl From<String> for Trouble {
    fn from(why: String) -> Self {
        Self::Wrong(why)
    }
}

impl From<Fault> for Trouble {
    fn from(fault: Fault) -> Self {
        Self::Wrong(fault.to_string())
    }
}

impl From<EditError> for Trouble {
    fn from(error: EditError) -> Self {
        Self::Wrong(error.0)
    }
}
