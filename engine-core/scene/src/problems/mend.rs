//! Mends are data, so that a panel can offer one and a command can carry it out.

use glam::Vec3;

use crate::{ClassId, Component, EditError, Field, FieldKind, Key, Name, Record, Value, WorldEditor};

#[derive(Clone, Debug, PartialEq)]
pub struct Mend {
    /// What its button says, as in "Add Mesh".
    pub label: String,
    /// The entity that it changes, which need not be the one with the problem.
    pub entity: Key,
    pub remedy: Remedy,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Remedy {
    Add { class: ClassId, label: Option<Name> },
    Set { component: Key, field: Name, value: Value },
    Reset { component: Key, field: Name },
    Remove { component: Key },
}

impl WorldEditor<'_> {
    pub fn mend(&mut self, mend: &Mend) -> Result<(), EditError> {
        let entity = mend.entity;
        self.atomically(|editor| match &mend.remedy {
            Remedy::Add { class, label } => {
                // Several components may have missed the same one.
                let is_it = |had: &Component| had.class == *class && (label.is_none() || had.label == *label);
                if editor.entity(entity)?.components.iter().any(is_it) {
                    return Ok(());
                }
                let added = editor.add_component(entity, class, &Record::EMPTY)?;
                editor.set_label(entity, added, label.clone())
            }
            Remedy::Set { component, field, value } => {
                editor.set_field(entity, *component, &[field], Some(value.clone()))
            }
            Remedy::Reset { component, field } => {
                editor.set_field(entity, *component, &[field], None)?;
                // What shows through from a type may not fit either.
                let class = editor.class_of(entity, *component)?;
                let values = editor.entity(entity)?.values(*component).cloned().unwrap_or_default();
                match class.field(field).filter(|field| field.read(&values).problem.is_some()) {
                    Some(unfit) => editor.set_field(entity, *component, &[field], Some(unfit.default.clone())),
                    None => Ok(()),
                }
            }
            Remedy::Remove { component } => editor.remove_component(entity, *component),
        })
    }
}

impl Mend {
    /// Keeps as much of the value as fits. Only the user can fill in a required field, so that has no mend.
    pub(super) fn of_value(entity: Key, component: Key, field: &Field, values: &Record) -> Option<Self> {
        let name = field.name.clone();
        let stored = field.stored(values)?;
        let value = Some(nearest_fit(field, stored)).filter(|value| field.problem_with(value).is_none())?;
        let is_clamped = value.as_number().and(stored.as_number()).is_some();
        let (label, remedy) = if value == field.default && !is_clamped {
            (format!("Reset {name}"), Remedy::Reset { component, field: name })
        } else {
            let label = match value {
                Value::Integer(_) | Value::Number(_) | Value::Vector(_) => format!("Set {name} to {value}"),
                _ => format!("Make {name} fit"),
            };
            (label, Remedy::Set { component, field: name, value })
        };
        Some(Self { label, entity, remedy })
    }
}

/// The value clamped or cut to the field's limits, part by part; the default for a part that cannot be.
fn nearest_fit(field: &Field, stored: &Value) -> Value {
    let (min, max) = (field.min.unwrap_or(f64::NEG_INFINITY), field.max.unwrap_or(f64::INFINITY));
    let length = field.max_length.unwrap_or(usize::MAX);
    let fitted = match (&field.kind, stored) {
        (FieldKind::List(item), Value::List(items)) => {
            return items.iter().take(length).map(|value| nearest_fit(item, value)).collect();
        }
        (FieldKind::Record(fields), Value::Record(record)) => {
            let member = |field: &Field| Some((field.name.clone(), nearest_fit(field, field.stored(record)?)));
            return fields.iter().filter_map(member).collect::<Record>().into();
        }
        (FieldKind::Integer, Value::Integer(_) | Value::Number(_)) => {
            stored.as_number().map(|number| Value::Integer(number.round().max(min.ceil()).min(max.floor()) as i64))
        }
        _ => field.convert(stored).map(|value| match value {
            Value::Number(number) => number.max(min).min(max).into(),
            Value::Vector(vector) => vector.max(Vec3::splat(min as f32)).min(Vec3::splat(max as f32)).into(),
            Value::String(text) => Value::String(text.chars().take(length).collect()),
            other => other,
        }),
    };
    fitted.filter(|value| field.problem_with(value).is_none()).unwrap_or_else(|| field.default.clone())
}
