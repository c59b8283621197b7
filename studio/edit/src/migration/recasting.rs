//! Turning a single value into one of another kind.

use glam::Vec3;
use loam_scene::{Color, Field, FieldKind, Value, euler_degrees, rotation_from_degrees};

/// The nearest value of the field's kind, and whether that says all that the old one did.
pub(super) fn recast(field: &Field, value: &Value) -> Option<(Value, bool)> {
    let exact = |value: Value| Some((value, true));
    match (&field.kind, value) {
        (FieldKind::Enum(members), Value::String(_) | Value::Bool(_) | Value::Integer(_) | Value::Number(_)) => {
            let text = value.as_str().map_or_else(|| value.to_string(), str::to_owned);
            let alike = || members.iter().find(|member| member.to_lowercase() == text.trim().to_lowercase());
            exact(Value::String(members.iter().find(|member| **member == text).or_else(alike)?.clone()))
        }
        _ if field.convert(value).is_some() => exact(field.convert(value)?),
        (FieldKind::Number, _) => exact(number_in(value)?.into()),
        (FieldKind::Integer, _) => {
            let number = number_in(value)?;
            Some((field.convert(&number.round().into())?, number.fract() == 0.0))
        }
        (FieldKind::Bool, Value::String(text)) if number_in(value).is_none() => match &*text.trim().to_lowercase() {
            "true" | "yes" | "on" => exact(true.into()),
            "false" | "no" | "off" => exact(false.into()),
            _ => None,
        },
        (FieldKind::Bool, _) => number_in(value).map(|number| ((number != 0.0).into(), number == 0.0 || number == 1.0)),
        (FieldKind::String, Value::Vector(_) | Value::Color(_)) => exact(value.to_string().as_str().into()),
        (FieldKind::Vector, &Value::Color(Color([r, g, b, opacity]))) => {
            Some((Vec3::new(r, g, b).into(), opacity == 1.0))
        }
        (FieldKind::Vector, Value::Rotation(rotation)) => exact(euler_degrees(*rotation).into()),
        (FieldKind::Vector, _) => {
            exact(Some(Vec3::splat(value.as_number()? as f32)).filter(|it| it.is_finite())?.into())
        }
        (FieldKind::Color, Value::Vector(vector)) => exact(Color::rgb(vector.x, vector.y, vector.z).into()),
        (FieldKind::Rotation, Value::Vector(degrees)) => exact(rotation_from_degrees(*degrees).into()),
        _ => None,
    }
}

fn number_in(value: &Value) -> Option<f64> {
    match value {
        Value::Bool(flag) => Some(f64::from(u8::from(*flag))),
        // "1,500" may be either a thousand and a half or one and a half, so a person has to say which.
        Value::String(text) if text.trim().split_once(',').is_some_and(|(_, decimals)| decimals.len() == 3) => None,
        Value::String(text) => text.trim().replace(',', ".").parse().ok().filter(|number: &f64| number.is_finite()),
        _ => value.as_number(),
    }
}
