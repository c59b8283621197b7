//! A graph's parameter as rows of the grid.

use glam::Vec3;
use loam_scene::graph::{PARAMETER_KINDS, Parameter};
use loam_scene::{AssetKind, Field, FieldKind, Name, Record, Value};
use loam_ui_assets::icons;

const ANY: &str = "Any";

pub(super) fn icon(kind: &str) -> &'static str {
    match kind {
        "Number" | "Integer" => icons::HASH,
        "Bool" => icons::CHECK_SQUARE,
        "String" => icons::TEXT_T,
        "Enum" => icons::LIST_BULLETS,
        "Vector3" => icons::ARROWS_OUT_CARDINAL,
        "Color" => icons::PALETTE,
        "Quaternion" => icons::ARROWS_CLOCKWISE,
        "Asset" => icons::FILE,
        _ => icons::CIRCLE_DASHED,
    }
}

/// Each with its present value as its default.
pub(super) fn fields(parameter: &Field) -> Vec<Field> {
    let chosen =
        |name, members: &[&str], member: &str| Field { default: member.into(), ..Field::choice(name, members) };
    let limit = |name, limit: Option<f64>| {
        Field::string(name, &limit.map(|limit| limit.to_string()).unwrap_or_default()).tip("Empty for no limit")
    };
    let kind = chosen("kind", &PARAMETER_KINDS, Parameter::kind_name(&parameter.kind).unwrap_or_default());
    let mut fields = vec![Field::string("name", &parameter.name), kind];
    match &parameter.kind {
        FieldKind::Enum(members) => {
            let default = members.iter().cloned().map(Value::String).collect();
            fields.push(Field { default, ..Field::list("members", Field::string("", "Another")) });
        }
        FieldKind::Asset(kind) => {
            let kinds = AssetKind::ALL.iter().filter(|kind| !matches!(kind, AssetKind::Folder | AssetKind::Settings));
            let names = Vec::from_iter([ANY].into_iter().chain(kinds.map(|kind| kind.name())));
            fields.push(chosen("of", &names, kind.map_or(ANY, AssetKind::name)).tip("The kind of asset"));
        }
        _ => {}
    }
    if parameter.kind != FieldKind::Entity {
        let (name, tip) = ("default".into(), "Its value wherever it is not set".to_owned());
        fields.push(Field { name, tip, required: false, former_names: Vec::new(), ..parameter.clone() });
    }
    match parameter.kind {
        FieldKind::Number | FieldKind::Integer | FieldKind::Vector => {
            fields.extend([limit("min", parameter.min), limit("max", parameter.max)]);
        }
        FieldKind::Entity | FieldKind::Asset(_) | FieldKind::String => {
            fields.push(Field::bool("required", parameter.required).tip("Leaving it empty is a problem"));
        }
        _ => {}
    }
    fields.push(Field::string("tip", &parameter.tip).tip("Its tooltip"));
    fields
}

/// The parameter that the rows now describe. Its default gives way to a new kind, range or list of members.
pub(super) fn read(old: &Field, values: &Record) -> Result<Field, String> {
    let text = |name| values.get(name).and_then(Value::as_str).unwrap_or_default().trim();
    let limit = |name| match text(name) {
        "" => Ok(None),
        typed => {
            typed.replace(',', ".").parse().map(Some).map_err(|_| format!("The {name} must be a number, not '{typed}'"))
        }
    };
    let mut field = Parameter::field_of_kind(text("name"), text("kind")).ok_or("The parameter needs a kind")?;
    match (&mut field.kind, values.get("members").and_then(Value::as_list)) {
        (FieldKind::Enum(members), Some(items)) => {
            *members = items.iter().filter_map(Value::as_str).map(Name::new).collect();
            field.default = items.first().cloned().unwrap_or(field.default);
        }
        (FieldKind::Asset(kind), _) => *kind = AssetKind::from_name(text("of")),
        _ => {}
    }
    if matches!(field.kind, FieldKind::Number | FieldKind::Integer | FieldKind::Vector) {
        (field.min, field.max) = (limit("min")?, limit("max")?);
    }
    let has_narrowed = matches!(field.kind, FieldKind::Asset(Some(_))) && field.kind != old.kind;
    let given = values.get("default").and_then(|value| field.convert(value)).filter(|_| !has_narrowed);
    let given = given.map(|value| within_range(&field, value)).filter(|value| field.broken_constraint(value).is_none());
    field.default = given.unwrap_or_else(|| within_range(&field, field.default.clone()));
    field.max_length = old.max_length.filter(|_| field.kind == old.kind);
    field.required = values.get("required") == Some(&Value::Bool(true))
        && matches!(field.kind, FieldKind::Entity | FieldKind::Asset(_) | FieldKind::String);
    Ok(field.tip(text("tip")))
}

fn within_range(field: &Field, value: Value) -> Value {
    let (min, max) = (field.min.unwrap_or(f64::NEG_INFINITY), field.max.unwrap_or(f64::INFINITY));
    match value {
        Value::Number(number) => number.max(min).min(max).into(),
        Value::Integer(integer) => Value::Integer((integer as f64).max(min.ceil()).min(max.floor()) as i64),
        Value::Vector(vector) => vector.max(Vec3::splat(min as f32)).min(Vec3::splat(max as f32)).into(),
        other => other,
    }
}
