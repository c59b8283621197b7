//! Finding, taking and putting a value by its path through nested records.

use loam_scene::{Field, Name, Record, Value};

use super::strays::{claimant, misfit};

/// What is stored for a name of a path: under which name, and the field that reads it, if one does.
pub(super) fn entry<'a>(
    fields: &'a [Field],
    stored: &'a Record,
    in_force: &Record,
    name: &Name,
) -> Option<(&'a Name, Option<&'a Field>, &'a Value)> {
    stored.iter().find_map(|(held, value)| {
        let field = claimant(fields, held, in_force).ok();
        (field.map_or(held, |field| &field.name) == name).then_some((held, field, value))
    })
}

/// The record without the value at `path`, the field that reads that, and the value, if it is stranded.
pub(super) fn take<'a>(
    fields: &'a [Field],
    stored: &'a Record,
    in_force: &Record,
    path: &[Name],
) -> Option<(Record, Option<&'a Field>, &'a Value)> {
    let (first, rest) = path.split_first()?;
    let (name, field, value) = entry(fields, stored, in_force, first)?;
    if rest.is_empty() {
        return field.is_none_or(|field| misfit(field, value).is_some()).then(|| (stored.without(name), field, value));
    }
    let inner = value.as_record()?;
    let (left, field, value) =
        take(field?.members(), inner, in_force.get(name).and_then(Value::as_record).unwrap_or(inner), rest)?;
    Some((with_member(stored, name, left.into()), field, value))
}

/// The field at `path`, and what the row stores there or on the way there.
pub(super) fn lookup<'a>(
    fields: &'a [Field],
    stored: &'a Record,
    path: &[Name],
) -> Option<(&'a Field, Option<&'a Value>)> {
    let (first, rest) = path.split_first()?;
    let field = fields.iter().find(|field| field.name == *first)?;
    match field.stored(stored) {
        held if rest.is_empty() => Some((field, held)),
        None => lookup(field.members(), const { &Record::EMPTY }, rest),
        // Were it no record, it would be stranded itself, and must not be written over.
        Some(held) => lookup(field.members(), held.as_record()?, rest),
    }
}

pub(super) fn put(fields: &[Field], stored: &Record, path: &[Name], value: Value) -> Record {
    let Some((first, rest)) = path.split_first() else { return stored.clone() };
    let Some(field) = fields.iter().find(|field| field.name == *first) else { return stored.clone() };
    let mut names = std::iter::once(first).chain(&field.former_names);
    let name = names.find(|name| stored.get(name).is_some()).unwrap_or(first);
    if rest.is_empty() {
        return stored.with(name, value);
    }
    let inner = stored.get(name).and_then(Value::as_record).cloned().unwrap_or_default();
    stored.with(name, put(field.members(), &inner, rest, value))
}

/// A record with nothing set is not stored.
pub(super) fn with_member(stored: &Record, name: &str, value: Value) -> Record {
    if value.as_record().is_some_and(Record::is_empty) { stored.without(name) } else { stored.with(name, value) }
}
