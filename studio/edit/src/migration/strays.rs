//! Telling which of a component's values are stranded.

use std::sync::Arc;

use loam_runtime::StrandedBy;
use loam_scene::bulk::BULK;
use loam_scene::{Class, ClassId, Field, FieldKind, Key, Library, Name, Record, Value};

/// One stranded value.
#[derive(Clone, Debug, PartialEq)]
pub struct Stray {
    /// The names from a field down through records. A list adds none.
    pub path: Vec<Name>,
    pub cause: StrandedBy,
    pub value: Value,
}

/// A script's class, unless it or one that it extends has an error. What will be stranded once that is mended is unknown.
pub fn sound_class(library: &dyn Library, script: Key) -> Option<Arc<Class>> {
    let is_sound = |script: &Key| library.script(*script).is_some_and(|script| script.error.is_none());
    library.class(&ClassId::Script(script)).filter(|class| is_sound(&script) && class.ancestors.iter().all(is_sound))
}

/// The stranded values among those that a row stores. `in_force` has the inherited ones too.
pub fn strays(fields: &[Field], stored: &Record, in_force: &Record) -> Vec<Stray> {
    let mut found = Vec::new();
    in_record(fields, &stored.without(BULK), in_force, &[], &mut found);
    found
}

/// The field that reads what is stored under this name, or why none does.
pub(super) fn claimant<'a>(fields: &'a [Field], name: &str, in_force: &Record) -> Result<&'a Field, StrandedBy> {
    if let Some(field) = fields.iter().find(|field| field.name == name) {
        return Ok(field);
    }
    let field = fields.iter().find(|field| field.answers_to(name)).ok_or(StrandedBy::NoField)?;
    let read = std::iter::once(&field.name).chain(&field.former_names).find(|name| in_force.get(name).is_some());
    if read.is_none_or(|read| read == name) { Ok(field) } else { Err(StrandedBy::Hidden) }
}

/// Why a field cannot read a value, or one of its items. The members of records are not looked at.
pub(super) fn misfit(field: &Field, value: &Value) -> Option<StrandedBy> {
    match (&field.kind, value) {
        (FieldKind::Record(_), Value::Record(_)) => None,
        (FieldKind::List(item), Value::List(items)) => items.iter().find_map(|value| misfit(item, value)),
        (FieldKind::Enum(members), Value::String(member)) => {
            (!members.contains(member)).then_some(StrandedBy::NoMember)
        }
        _ => field.convert(value).is_none().then_some(StrandedBy::OtherKind),
    }
}

fn in_record(fields: &[Field], stored: &Record, in_force: &Record, path: &[&Name], found: &mut Vec<Stray>) {
    for (name, value) in stored.iter() {
        let field = match claimant(fields, name, in_force) {
            Ok(field) => field,
            Err(cause) => {
                found.push(stray(path, name, cause, value));
                continue;
            }
        };
        found.extend(misfit(field, value).map(|cause| stray(path, &field.name, cause, value)));
        if matches!(value, Value::List(_) | Value::Record(_)) {
            within(field, value, in_force.get(name), &[path, &[&field.name]].concat(), found);
        }
    }
}

fn within(field: &Field, value: &Value, in_force: Option<&Value>, path: &[&Name], found: &mut Vec<Stray>) {
    match (&field.kind, value) {
        (FieldKind::Record(members), Value::Record(record)) => {
            in_record(members, record, in_force.and_then(Value::as_record).unwrap_or(record), path, found);
        }
        (FieldKind::List(item), Value::List(items)) => {
            items.iter().for_each(|value| within(item, value, None, path, found))
        }
        _ => {}
    }
}

fn stray(path: &[&Name], name: &Name, cause: StrandedBy, value: &Value) -> Stray {
    Stray { path: path.iter().copied().chain([name]).cloned().collect(), cause, value: value.clone() }
}
