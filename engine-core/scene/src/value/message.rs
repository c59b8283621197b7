//! A message as a value: the record `{ kind, fields }`, whose `fields` follow the schema of its `kind`.

use crate::{Key, Name, Record, Value};

/// Which message: a built-in by name, or a script or graph by key.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum MessageKind {
    BuiltIn(Name),
    Asset(Key),
}

/// What a `FieldKind::Message` holds, unless it is nil.
#[derive(Clone, Debug, PartialEq)]
pub struct MessageValue {
    pub kind: MessageKind,
    /// The fields that were set.
    pub fields: Record,
}

impl MessageKind {
    pub fn built_in(name: &str) -> Self {
        Self::BuiltIn(name.into())
    }

    pub fn from_value(value: &Value) -> Option<Self> {
        value.as_asset().map(Self::Asset).or_else(|| value.as_str().map(Self::built_in))
    }

    pub fn to_value(&self) -> Value {
        match self {
            Self::BuiltIn(name) => Value::String(name.clone()),
            Self::Asset(key) => Value::Asset(*key),
        }
    }

    pub fn asset(&self) -> Option<Key> {
        if let Self::Asset(key) = self { Some(*key) } else { None }
    }

    pub fn is(&self, built_in: &str) -> bool {
        matches!(self, Self::BuiltIn(name) if name == built_in)
    }
}

impl MessageValue {
    pub const KIND: &str = "kind";
    pub const FIELDS: &str = "fields";

    pub fn new(kind: MessageKind) -> Self {
        Self { kind, fields: Record::EMPTY }
    }

    #[must_use]
    pub fn with(self, field: &str, value: impl Into<Value>) -> Self {
        Self { fields: self.fields.with(field, value), ..self }
    }

    /// `None` for nil, and for a message whose script or graph was deleted.
    pub fn from_value(value: &Value) -> Option<Self> {
        Self::from_record(value.as_record()?)
    }

    pub(crate) fn from_record(record: &Record) -> Option<Self> {
        let fields = record.get(Self::FIELDS).and_then(Value::as_record).cloned().unwrap_or_default();
        Some(Self { kind: MessageKind::from_value(record.get(Self::KIND)?)?, fields })
    }

    pub fn to_value(&self) -> Value {
        self.to_record().into()
    }

    pub(crate) fn to_record(&self) -> Record {
        let record = Record::EMPTY.with(Self::KIND, self.kind.to_value());
        if self.fields.is_empty() { record } else { record.with(Self::FIELDS, self.fields.clone()) }
    }

    /// `values` with every message in them, at any depth, replaced where `replace` answers; `None` if it never does.
    pub fn replace_all(values: &Record, replace: &mut dyn FnMut(&Self) -> Option<Self>) -> Option<Record> {
        fn within(value: &Value, replace: &mut dyn FnMut(&MessageValue) -> Option<MessageValue>) -> Option<Value> {
            let Some(items) = value.as_list() else {
                let record = value.as_record()?;
                let inner = MessageValue::replace_all(record, replace);
                let message = MessageValue::from_record(inner.as_ref().unwrap_or(record));
                let own = message.filter(|_| MessageValue::has_form(record)).and_then(|message| replace(&message));
                return own.map(|message| message.to_value()).or(inner.map(Value::Record));
            };
            let new = Vec::from_iter(items.iter().map(|item| within(item, replace)));
            let has_changed = new.iter().any(Option::is_some);
            has_changed
                .then(|| new.into_iter().zip(items).map(|(new, old)| new.unwrap_or_else(|| old.clone())).collect())
        }
        let new = Vec::from_iter(values.iter().filter_map(|(name, value)| Some((name, within(value, replace)?))));
        (!new.is_empty()).then(|| new.into_iter().fold(values.clone(), |all, (name, value)| all.with(name, value)))
    }

    /// Whether a stored record has the form of a message, if only of one that has lost its kind.
    pub fn has_form(record: &Record) -> bool {
        record.iter().all(|(name, value)| match name.as_str() {
            Self::KIND => matches!(value, Value::Nil | Value::String(_) | Value::Asset(_)),
            Self::FIELDS => value.as_record().is_some(),
            _ => false,
        })
    }
}
