//! Whether a field takes a value.

use super::NamingFault;
use crate::schema::same_kind;
use crate::{
    ClassId, Field, FieldKind, Key, Library, MessageValue, Reading, Record, ScriptFilter, Value, did_you_mean,
};

impl Field {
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

    /// Why what `record` holds for this field does not fit, looking into its messages too.
    pub fn fault_in(&self, record: &Record, library: &dyn Library) -> Option<String> {
        let Reading { value, problem } = self.read(record);
        problem.or_else(|| self.reference_fault(&value, library))
    }

    /// Why a message in a value of this field's kind cannot be sent as it is, or a script in it fails its filter.
    pub fn reference_fault(&self, value: &Value, library: &dyn Library) -> Option<String> {
        match (&self.kind, value) {
            (FieldKind::List(item), Value::List(items)) => (items.iter().zip(1..))
                .find_map(|(value, number)| Some(format!("item {number} {}", item.reference_fault(value, library)?))),
            (FieldKind::Record(fields), Value::Record(record)) => fields.iter().find_map(|field| {
                Some(format!("member '{}' {}", field.name, field.reference_fault(record.get(&field.name)?, library)?))
            }),
            (FieldKind::Asset(_), Value::Asset(script)) => self.filter?.fault(*script, library),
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
}

pub(super) fn accept_record(fields: &[Field], record: &Record, library: &dyn Library) -> Result<Record, String> {
    let accept = |(name, value): (&crate::Name, &Value)| {
        let field = find_field(fields, name)?;
        let value = field.accept(value.clone(), library).map_err(|why| format!("member '{name}' {why}"))?;
        Ok((name.clone(), value))
    };
    record.iter().map(accept).collect()
}

pub(super) fn find_field<'a>(fields: &'a [Field], name: &str) -> Result<&'a Field, String> {
    fields.iter().find(|field| field.name == name).ok_or_else(|| {
        format!("has no field '{name}'{}", did_you_mean(name, fields.iter().map(|field| field.name.as_str())))
    })
}

impl ScriptFilter {
    pub fn admits(self, script: Key, library: &dyn Library) -> bool {
        library.class(&ClassId::Script(script)).is_some_and(|class| class.methods.iter().any(|it| it == self.method))
    }

    /// A script that is gone, or has an error, is reported by itself.
    fn fault(self, script: Key, library: &dyn Library) -> Option<String> {
        (library.script(script)?.error.is_none() && !self.admits(script, library)).then(|| {
            let name = library.class_name(&ClassId::Script(script));
            format!("names '{name}', which is not a {}, since it has no {}", self.noun, self.method)
        })
    }
}
