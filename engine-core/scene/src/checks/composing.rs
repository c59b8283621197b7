//! The ranges of a `Composer`, held against the fields of their messages.

use crate::{Field, FieldKind, Library, MessageValue, Record, Value, did_you_mean};

/// The first fault among the ranges of a `Composer`'s list `allowed`, worded to follow that name.
pub fn ranges_fault(allowed: &Value, library: &dyn Library) -> Option<String> {
    allowed.as_list()?.iter().zip(1..).find_map(|(entry, number)| {
        let why = ranged_fields(entry.as_record()?, library).into_iter().find_map(Result::err)?;
        Some(format!("item {number} {why}"))
    })
}

/// For each range of one allowed message, the field that it opens, within the narrower of its own bounds and the
/// range's; or why it opens none. A range that has yet to name a field is left out.
pub fn ranged_fields(entry: &Record, library: &dyn Library) -> Vec<Result<Field, String>> {
    let Some(MessageValue { kind, .. }) = entry.get("message").and_then(MessageValue::from_value) else {
        return Vec::new();
    };
    let Some(class) = library.message_class(&kind) else { return Vec::new() };
    let open = |range: &Record| {
        let name = range.get("field")?.as_str().filter(|name| !name.is_empty())?;
        let (min, max) = (range.get("min")?.as_number()?, range.get("max")?.as_number()?);
        let unknown = || {
            let hint = did_you_mean(name, class.fields.iter().map(|field| field.name.as_str()));
            format!("but {} has no such field{hint}", library.message_name(&kind))
        };
        let field = Field::answering_to(&class.fields, name).ok_or_else(unknown).and_then(|it| narrowed(it, min, max));
        Some(field.map_err(|why| format!("has a range for '{name}', {why}")))
    };
    let ranges = entry.get("ranges").and_then(Value::as_list).unwrap_or_default();
    ranges.iter().filter_map(Value::as_record).filter_map(open).collect()
}

/// Through a field of any other kind, a player could name anything in the game.
fn narrowed(field: &Field, min: f64, max: f64) -> Result<Field, String> {
    match field.kind {
        FieldKind::Integer | FieldKind::Number | FieldKind::Vector => {
            let (min, max) = (min.max(field.min.unwrap_or(min)), max.min(field.max.unwrap_or(max)));
            if min <= max { Ok(field.clone().within(min, max)) } else { Err("which no value can lie in".to_owned()) }
        }
        FieldKind::Bool | FieldKind::Enum(_) | FieldKind::Color | FieldKind::Rotation => Ok(field.clone()),
        _ => Err(format!("but a player cannot be left to set {}", field.kind.description())),
    }
}
