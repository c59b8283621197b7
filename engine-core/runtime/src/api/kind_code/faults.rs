//! Why a value does not fit a kind, and in which part of it.

use loam_scene::{CustomKind, Field, FieldKind, ScriptError, Value};

/// Worded to follow the field's name.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum KindError {
    /// The value is at fault.
    #[error("{0}")]
    Refused(String),
    /// The kind's code is.
    #[error("{0}")]
    Broken(String),
}

impl KindError {
    pub(super) fn refused(kind: &CustomKind, reason: Option<String>) -> Self {
        let reason = reason.map(|reason| format!(": {reason}")).unwrap_or_default();
        Self::Refused(format!("is not a valid {}{reason}", kind.name))
    }

    pub(crate) fn broken(kind: &CustomKind, error: &ScriptError) -> Self {
        Self::Broken(format!("is of the kind {}, whose code failed: {error}", kind.name))
    }

    fn within(self, part: &str) -> Self {
        match self {
            Self::Refused(why) => Self::Refused(format!("{part} {why}")),
            Self::Broken(why) => Self::Broken(format!("{part} {why}")),
        }
    }
}

type Check<'a> = dyn Fn(&CustomKind, &Value) -> Result<(), KindError> + 'a;

pub(crate) fn each_custom_part(
    field: &Field,
    value: &Value,
    path: &[&str],
    check: &Check<'_>,
) -> Result<(), KindError> {
    match (&field.custom, &field.kind, value) {
        (Some(kind), ..) => check(kind, value),
        _ if !field.has_custom_kind() => Ok(()),
        (None, FieldKind::List(item), Value::List(items)) => items.iter().zip(1..).try_for_each(|(value, number)| {
            each_custom_part(item, value, &[], check).map_err(|error| error.within(&format!("item {number}")))
        }),
        (None, FieldKind::Record(members), Value::Record(record)) => {
            let mut on_path = members.iter().filter(|member| path.first().is_none_or(|name| member.name == *name));
            on_path.try_for_each(|member| {
                let result =
                    each_custom_part(member, &member.value_in(record), path.get(1..).unwrap_or_default(), check);
                result.map_err(|error| error.within(&format!("member '{}'", member.name)))
            })
        }
        _ => Ok(()),
    }
}
