//! Holding values against fields. A new value must fit exactly. A stored one may predate a change to its script: it is
//! converted where nothing is lost, and otherwise kept and flagged.

use crate::controls::{CONTROLS, is_control};
use crate::{Field, FieldKind, MessageValue, Record, Value, did_you_mean};

/// A field's value as the grid shows it.
#[derive(Clone, Debug, PartialEq)]
pub struct Reading {
    pub value: Value,
    /// Why the stored value does not fit, worded to follow the field's name.
    pub problem: Option<String>,
}

/// Beyond this an `f64` no longer holds every whole number.
const LARGEST_EXACT_INTEGER: f64 = 9_007_199_254_740_992.0;

impl Field {
    pub(crate) const IS_REQUIRED: &str = "is required";

    /// What `record` holds under this field's name or a former one.
    pub fn stored<'a>(&self, record: &'a Record) -> Option<&'a Value> {
        record.get(&self.name).or_else(|| self.former_names.iter().find_map(|name| record.get(name)))
    }

    /// The value in force: always of the field's kind, with nested records filled in.
    pub fn value_in(&self, record: &Record) -> Value {
        self.stored(record).and_then(|stored| self.convert(stored)).unwrap_or_else(|| self.default.clone())
    }

    pub fn read(&self, record: &Record) -> Reading {
        let problem = self.problem_with(self.stored(record).unwrap_or(&self.default));
        Reading { value: self.value_in(record), problem }
    }

    /// Why a value of the right kind is not allowed. The items of lists and records are not looked at.
    pub fn broken_constraint(&self, value: &Value) -> Option<String> {
        let (low, high) = match value {
            Value::Vector(vector) => (Some(f64::from(vector.min_element())), Some(f64::from(vector.max_element()))),
            _ => (value.as_number(), value.as_number()),
        };
        // A vector's parts are 32-bit, so its bounds must be too: 0.1 is not below 0.1.
        let bound = |limit: f64| if matches!(value, Value::Vector(_)) { f64::from(limit as f32) } else { limit };
        let (length, unit) = match value {
            Value::String(text) => (Some(text.chars().count()), "characters"),
            Value::List(items) => (Some(items.len()), "items"),
            _ => (None, ""),
        };
        if let Some((min, _)) = self.min.zip(low).filter(|&(min, low)| low < bound(min)) {
            Some(format!("must be at least {min}, not {value}"))
        } else if let Some((max, _)) = self.max.zip(high).filter(|&(max, high)| high > bound(max)) {
            Some(format!("must be at most {max}, not {value}"))
        } else if let Some((most, length)) = self.max_length.zip(length).filter(|(most, length)| length > most) {
            Some(format!("must have at most {most} {unit}, not {length}"))
        } else if self.required && (*value == Value::Nil || length == Some(0)) {
            Some(Self::IS_REQUIRED.to_owned())
        } else if let (FieldKind::Enum(members), Value::String(member)) = (&self.kind, value)
            && !members.contains(member)
        {
            let hint = did_you_mean(member, members.iter().map(|member| member.as_str()));
            Some(format!("must be one of {}, not {value}{hint}", members.join(", ")))
        } else if let (FieldKind::Control, Value::String(name)) = (&self.kind, value)
            && !(name.is_empty() || is_control(name))
        {
            Some(format!(
                "must name a key, button or stick, not {value}{}",
                did_you_mean(name, CONTROLS.iter().copied())
            ))
        } else {
            None
        }
    }

    /// Why a stored value does not fit, worded to follow the field's name.
    pub fn problem_with(&self, stored: &Value) -> Option<String> {
        let Some(value) = self.convert(stored) else {
            return Some(format!("is now {}, but holds {stored}; the default is used", self.kind.description()));
        };
        self.broken_constraint(&value).or_else(|| match (&self.kind, stored) {
            (FieldKind::List(item), Value::List(items)) => (items.iter().zip(1..))
                .find_map(|(value, number)| Some(format!("item {number} {}", item.problem_with(value)?))),
            (FieldKind::Record(fields), Value::Record(record)) => {
                fields.iter().find_map(|field| Some(format!("member '{}' {}", field.name, field.read(record).problem?)))
            }
            _ => None,
        })
    }

    /// The one of `fields` that has this name, or else had it.
    pub fn answering_to<'a>(fields: &'a [Self], name: &str) -> Option<&'a Self> {
        fields.iter().find(|field| field.name == name).or_else(|| fields.iter().find(|field| field.answers_to(name)))
    }

    /// The stored value in this field's kind, if it can be turned back without loss.
    pub fn convert(&self, stored: &Value) -> Option<Value> {
        match (&self.kind, stored) {
            (FieldKind::List(item), Value::List(items)) => items.iter().map(|value| item.convert(value)).collect(),
            (FieldKind::Record(fields), Value::Record(record)) => {
                Some(fields.iter().map(|field| (field.name.clone(), field.value_in(record))).collect::<Record>().into())
            }
            (FieldKind::Message, Value::Record(record)) if MessageValue::has_form(record) => {
                Some(if MessageValue::from_record(record).is_some() { stored.clone() } else { Value::Nil })
            }
            (FieldKind::String, Value::Integer(_) | Value::Number(_) | Value::Bool(_)) => {
                Some(stored.to_string().as_str().into())
            }
            (FieldKind::Integer | FieldKind::Number, Value::String(text)) => {
                let number = text.parse::<f64>().ok().filter(|n| n.is_finite() && n.to_string() == *text)?;
                same_kind(&self.kind, &number.into())
            }
            (FieldKind::Bool, Value::String(text)) => text.parse::<bool>().ok().map(Value::Bool),
            (kind, stored) => same_kind(kind, stored),
        }
    }
}

/// Lua has one kind of number, so the two here pass for each other.
pub(crate) fn same_kind(kind: &FieldKind, value: &Value) -> Option<Value> {
    match (kind, value) {
        (FieldKind::Number, &Value::Integer(integer)) => Some(Value::Number(integer as f64)),
        (FieldKind::Integer, &Value::Number(number)) => {
            (number.fract() == 0.0 && number.abs() <= LARGEST_EXACT_INTEGER).then_some(Value::Integer(number as i64))
        }
        (FieldKind::Bool, Value::Bool(_))
        | (FieldKind::Integer, Value::Integer(_))
        | (FieldKind::Number, Value::Number(_))
        | (FieldKind::String | FieldKind::Enum(_) | FieldKind::Control, Value::String(_))
        | (FieldKind::Vector, Value::Vector(_))
        | (FieldKind::Color, Value::Color(_))
        | (FieldKind::Rotation, Value::Rotation(_))
        | (FieldKind::Asset(_), Value::Asset(_) | Value::Nil)
        | (FieldKind::Message, Value::Nil)
        | (FieldKind::Entity, Value::Entity(_) | Value::Nil) => Some(value.clone()),
        _ => None,
    }
}
