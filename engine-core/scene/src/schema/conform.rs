//! Holding values against fields. A new value must fit exactly. A stored one may predate a change to its script: it is
//! converted where nothing is lost, and otherwise kept and flagged.

use crate::input::{CONTROLS, is_control};
use crate::naming::NamingFault;
use crate::schema::class::find_field;
use crate::{Field, FieldKind, Library, MessageValue, Record, Value, did_you_mean};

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

    /// The value as it should be stored, or why it is refused.
    pub fn accept(&self, value: Value, library: &dyn Library) -> Result<Value, String> {
        let value = if let Some(graph) = self.graph { graph.spelt_out(value) } else { value };
        let value = match (&self.kind, value) {
            (_, value) if !value.is_finite() => return Err(format!("must be finite, not {value}")),
            (FieldKind::List(item), Value::List(items)) => {
                let accept = |(index, value): (usize, &Value)| {
                    item.accept(value.clone(), library).map_err(|why| format!("item {} {why}", index + 1))
                };
                items.iter().enumerate().map(accept).collect::<Result<_, _>>()?
            }
            (FieldKind::Record(fields), Value::Record(record)) => accept_record(fields, &record, library)?.into(),
            (FieldKind::Message, value) => MessageValue::accept(value, library)?,
            (FieldKind::Asset(wanted), Value::Asset(key)) => {
                let info = library.info(key).ok_or("cannot refer to an asset that was deleted")?;
                match wanted {
                    Some(wanted) if !wanted.accepts(info.kind) => {
                        return Err(format!("takes a {wanted}, but '{}' is a {}", library.path(key), info.kind));
                    }
                    _ => Value::Asset(key),
                }
            }
            (FieldKind::Rotation, Value::Rotation(rotation)) => match rotation.length() {
                ..1e-6 => return Err("must not be a zero quaternion".to_owned()),
                0.99999..1.00001 => rotation.into(),
                _ => rotation.as_dquat().normalize().as_quat().into(),
            },
            (kind, value) => same_kind(kind, &value).ok_or_else(|| match (kind, &value) {
                (FieldKind::Integer, Value::Number(_)) => format!("must be a whole number, not {value}"),
                _ => format!("must be {}, not {}", kind.description(), value.kind_name()),
            })?,
        };
        self.broken_constraint(&value).map_or(Ok(value), Err)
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

    /// Why what `record` holds for this field does not fit, looking into its messages too.
    pub fn fault_in(&self, record: &Record, library: &dyn Library) -> Option<String> {
        let Reading { value, problem } = self.read(record);
        problem.or_else(|| self.message_fault(&value, library))
    }

    /// The one of `fields` that has this name, or else had it.
    pub fn answering_to<'a>(fields: &'a [Self], name: &str) -> Option<&'a Self> {
        fields.iter().find(|field| field.name == name).or_else(|| fields.iter().find(|field| field.answers_to(name)))
    }

    /// Why a message in a value of this field's kind cannot be sent as it is.
    pub fn message_fault(&self, value: &Value, library: &dyn Library) -> Option<String> {
        match (&self.kind, value) {
            (FieldKind::List(item), Value::List(items)) => (items.iter().zip(1..))
                .find_map(|(value, number)| Some(format!("item {number} {}", item.message_fault(value, library)?))),
            (FieldKind::Record(fields), Value::Record(record)) => fields.iter().find_map(|field| {
                Some(format!("member '{}' {}", field.name, field.message_fault(record.get(&field.name)?, library)?))
            }),
            (FieldKind::Message, value) => {
                let MessageValue { kind, fields } = MessageValue::from_value(value)?;
                let Some(class) = library.message_class(&kind) else {
                    return Some(format!("holds a message that cannot be sent: {}", kind.why_unusable(library)));
                };
                let message = MessageValue { kind: kind.clone(), fields: fields.clone() };
                if let Some(NamingFault::Wrong(why)) = message.naming_fault(&class, library, |_| false) {
                    return Some(format!("holds {}, which {why}", library.message_name(&kind)));
                }
                let (field, why) = class.fields.iter().find_map(|it| Some((it, it.fault_in(&fields, library)?)))?;
                Some(format!("holds {}, whose field '{}' {why}", library.message_name(&kind), field.name))
            }
            _ => None,
        }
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

pub(crate) fn accept_record(fields: &[Field], record: &Record, library: &dyn Library) -> Result<Record, String> {
    let accept = |(name, value): (&crate::Name, &Value)| {
        let field = find_field(fields, name)?;
        let value = field.accept(value.clone(), library).map_err(|why| format!("member '{name}' {why}"))?;
        Ok((name.clone(), value))
    };
    record.iter().map(accept).collect()
}

/// Lua has one kind of number, so the two here pass for each other.
fn same_kind(kind: &FieldKind, value: &Value) -> Option<Value> {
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
