//! Setting one field of a record, at any depth.

use super::accept::find_field;
use crate::value::BULK;
use crate::{Class, Field, FieldKind, Library, MessageValue, Name, Record, Value, brush};

impl Class {
    /// `values` with the field at `path` set, or reset by `None`. A path leads through nested records,
    /// and through the `fields` of a message.
    ///
    /// The error is worded to follow the name of the class.
    pub fn assign(
        &self,
        values: &Record,
        path: &[&str],
        value: Option<Value>,
        library: &dyn Library,
    ) -> Result<Record, String> {
        self.assign_over(values, values, path, value, library)
    }

    /// As [`Class::assign`], for overrides. `in_force` has the inherited values too, which may give a message its kind.
    pub(crate) fn assign_over(
        &self,
        values: &Record,
        in_force: &Record,
        path: &[&str],
        value: Option<Value>,
        library: &dyn Library,
    ) -> Result<Record, String> {
        let values = assign(&self.fields, (values, in_force), path, 0, value, library)?;
        let damage = path.first().and_then(|field| brush::damage(self, field, &values));
        damage.map_or(Ok(values), |why| Err(format!("field '{}' {why}", brush::SOLIDS)))
    }
}

/// The one member of a message that can be set by itself. Its kind changes only with the whole.
fn fields_of_message(message: &Record, library: &dyn Library) -> Result<Field, String> {
    let kind = MessageValue::from_record(message).ok_or("holds no message")?.kind;
    let class =
        library.message_class(&kind).ok_or_else(|| format!("cannot be changed: {}", kind.why_unusable(library)))?;
    Ok(Field::record(MessageValue::FIELDS, class.fields.clone()))
}

fn assign(
    fields: &[Field],
    (values, in_force): (&Record, &Record),
    path: &[&str],
    depth: usize,
    value: Option<Value>,
    library: &dyn Library,
) -> Result<Record, String> {
    let name = *path.get(depth).ok_or("needs the name of a field")?;
    let is_last = depth + 1 == path.len();
    let field = match find_field(fields, name) {
        Err(_) if path == [BULK] && value.is_some() => return Ok(values.with(BULK, value.unwrap_or(Value::Nil))),
        Err(_) if is_last && value.is_none() && values.get(name).is_some() => return Ok(values.without(name)),
        found => found?,
    };
    let new = if is_last {
        let refused = |why: String| format!("field '{}' {why}", path.join("."));
        value.map(|value| field.accept(value, library).map_err(refused)).transpose()?
    } else {
        let inside = |record| field.stored(record).and_then(Value::as_record).cloned().unwrap_or_default();
        let (nested, in_force) = (inside(values), inside(in_force));
        let members = match field.kind {
            FieldKind::Message if path.get(depth + 1) == Some(&MessageValue::KIND) => {
                return Err(format!("field '{name}' changes its kind only when a whole message is assigned"));
            }
            FieldKind::Message => {
                &[fields_of_message(&in_force, library).map_err(|why| format!("field '{name}' {why}"))?]
            }
            _ => field.members(),
        };
        let nested = assign(members, (&nested, &in_force), path, depth + 1, value, library)?;
        (!nested.is_empty()).then_some(Value::Record(nested))
    };
    let is_free = |former: &&Name| fields.iter().all(|other| other.name != **former);
    let values = field.former_names.iter().filter(is_free).fold(values.clone(), |values, name| values.without(name));
    Ok(new.map_or_else(|| values.without(name), |new| values.with(name, new)))
}
