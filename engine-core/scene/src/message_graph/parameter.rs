use glam::{Quat, Vec3};

use super::stored::{number, sparse, text};
use crate::{AssetKind, Color, Field, FieldKind, Name, Record, Value};

/// The kinds that a parameter can have, named as the `Field` functions are.
pub const PARAMETER_KINDS: [&str; 10] =
    ["Number", "Integer", "Bool", "String", "Enum", "Vector3", "Color", "Quaternion", "Asset", "Entity"];

/// A field of a graph, which whoever sends the graph may set.
#[derive(Clone, Debug, PartialEq)]
pub struct Parameter {
    /// Its name, kind, default, range, greatest length, tip, former names and whether it is required are kept.
    pub field: Field,
    /// Parameters are shown by this, and then by id.
    pub order: i64,
}

impl Parameter {
    /// A plain field of one of the [`PARAMETER_KINDS`].
    pub fn field_of_kind(name: &str, kind: &str) -> Option<Field> {
        Some(match kind {
            "Number" => Field::number(name, 0.0),
            "Integer" => Field::integer(name, 0),
            "Bool" => Field::bool(name, false),
            "String" => Field::string(name, ""),
            "Enum" => Field::choice(name, &["First", "Second"]),
            "Vector3" => Field::vector(name, Vec3::ZERO),
            "Color" => Field::color(name, Color::WHITE),
            "Quaternion" => Field::rotation(name, Quat::IDENTITY),
            "Asset" => Field::new(name, FieldKind::Asset(None), Value::Nil),
            "Entity" => Field::entity(name),
            _ => return None,
        })
    }

    /// Which of the [`PARAMETER_KINDS`] this is, if any.
    pub fn kind_name(kind: &FieldKind) -> Option<&'static str> {
        Some(match kind {
            FieldKind::Number => "Number",
            FieldKind::Integer => "Integer",
            FieldKind::Bool => "Bool",
            FieldKind::String | FieldKind::Control => "String",
            FieldKind::Enum(_) => "Enum",
            FieldKind::Vector => "Vector3",
            FieldKind::Color => "Color",
            FieldKind::Rotation => "Quaternion",
            FieldKind::Asset(_) => "Asset",
            FieldKind::Entity => "Entity",
            FieldKind::List(_) | FieldKind::Record(_) | FieldKind::Message => return None,
        })
    }

    /// Whether a field of the kind `to` can be bound to something of the kind `from`.
    pub fn can_feed(from: &FieldKind, to: &FieldKind) -> bool {
        use FieldKind::{Asset, Control, Enum, Integer, Number, String};
        match (from, to) {
            (Integer, Number) | (Enum(_) | String, String | Control) | (Asset(_), Asset(None)) => true,
            (Enum(some), Enum(all)) => some.iter().all(|member| all.contains(member)),
            (Asset(Some(given)), Asset(Some(wanted))) => wanted.accepts(*given),
            _ => from == to,
        }
    }

    /// The members of its stored record, but for `default`, whose kind is the parameter's own.
    pub fn schema() -> Vec<Field> {
        let names = |name| Field::list(name, Field::string("", ""));
        vec![
            Field::string("name", ""),
            Field::choice("kind", &PARAMETER_KINDS),
            names("members"),
            Field::choice("of", &Vec::from_iter(AssetKind::ALL.iter().map(|kind| kind.name()))),
            Field::number("min", 0.0),
            Field::number("max", 0.0),
            Field::integer("maxLength", 0).at_least(0.0),
            Field::bool("required", false),
            Field::string("tip", ""),
            names("was"),
            Field::integer("order", 0),
        ]
    }

    /// Without a name of its own, it goes by its id.
    pub fn from_record(id: &str, record: &Record) -> Option<Self> {
        let name = text(record, "name").unwrap_or_else(|| id.into());
        let mut field = Self::field_of_kind(&name, &text(record, "kind")?)?;
        let names = |member| {
            let items = record.get(member).and_then(Value::as_list).unwrap_or_default();
            Vec::from_iter(items.iter().filter_map(Value::as_str).map(Name::new))
        };
        match &mut field.kind {
            FieldKind::Enum(members) => {
                *members = names("members");
                field.default = Value::String(members.first().cloned().unwrap_or_default());
            }
            FieldKind::Asset(kind) => *kind = text(record, "of").and_then(|name| AssetKind::from_name(&name)),
            _ => {}
        }
        field.default = record.get("default").and_then(|value| field.convert(value)).unwrap_or(field.default);
        (field.min, field.max) = (number(record, "min"), number(record, "max"));
        field.max_length = number(record, "maxLength").map(|length| length as usize);
        field.required = record.get("required").and_then(Value::as_bool).unwrap_or(false);
        (field.tip, field.former_names) = (text(record, "tip").unwrap_or_default().into(), names("was"));
        Some(Self { field, order: number(record, "order").unwrap_or_default() as i64 })
    }

    pub fn to_record(&self) -> Record {
        let field = &self.field;
        let names = |names: &[Name]| (!names.is_empty()).then(|| names.iter().cloned().map(Value::String).collect());
        let kind = Self::kind_name(&field.kind);
        let plain = kind.filter(|kind| *kind != "Enum").and_then(|kind| Self::field_of_kind("", kind));
        sparse([
            ("name", Some(Value::String(field.name.clone()))),
            ("kind", kind.map(Value::from)),
            ("members", if let FieldKind::Enum(members) = &field.kind { names(members) } else { None }),
            ("of", if let FieldKind::Asset(Some(kind)) = field.kind { Some(kind.name().into()) } else { None }),
            ("default", plain.is_none_or(|plain| plain.default != field.default).then(|| field.default.clone())),
            ("min", field.min.map(Value::Number)),
            ("max", field.max.map(Value::Number)),
            ("maxLength", field.max_length.map(|length| Value::Integer(length as i64))),
            ("required", field.required.then_some(true.into())),
            ("tip", (!field.tip.is_empty()).then(|| field.tip.as_str().into())),
            ("was", names(&field.former_names)),
            ("order", (self.order != 0).then_some(self.order.into())),
        ])
    }
}
