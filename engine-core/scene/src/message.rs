//! A message as a value: the record `{ kind, fields }`, whose `fields` follow the schema of its `kind`.

use crate::schema::accept_record;
use crate::{AssetKind, Key, Library, Name, Record, ScriptRole, Value, builtin, did_you_mean};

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

    /// Whether it steers a graph, and so means nothing outside one.
    pub fn is_flow(&self) -> bool {
        matches!(self, Self::BuiltIn(name) if builtin::is_flow(name))
    }

    /// Any class can be sent, but one without `Apply` is seldom meant to be.
    pub fn has_effect(&self, library: &dyn Library) -> bool {
        let Some(script) = self.asset().and_then(|key| library.script(key)) else {
            return self.asset().is_none_or(|key| library.info(key).is_some_and(|info| info.kind == AssetKind::Graph));
        };
        script.loaded.as_ref().is_some_and(|loaded| loaded.class.methods.iter().any(|name| name == "Apply"))
    }

    /// What a picker offers: the built-ins, the scripts that have `Apply`, and the graphs.
    pub fn all(library: &dyn Library) -> Vec<Self> {
        let applies = |key: &Key| Self::Asset(*key).has_effect(library);
        let (scripts, graphs) = (library.script_names(), library.graph_names());
        let assets = scripts.iter().map(|(_, key)| *key).filter(applies).chain(graphs.iter().map(|(_, key)| *key));
        let built_in = builtin::messages().map(|class| Self::BuiltIn(library.class_name(&class.id)));
        built_in.chain(assets.map(Self::Asset)).collect()
    }

    /// The error for a name that means no message.
    pub fn unknown(name: &str, library: &dyn Library) -> String {
        let names = Vec::from_iter(Self::all(library).iter().map(|kind| library.message_name(kind)));
        format!("there is no message '{name}'{}", did_you_mean(name, names.iter().map(Name::as_str)))
    }

    /// Why it has no class.
    pub fn why_unusable(&self, library: &dyn Library) -> String {
        match self {
            Self::BuiltIn(name) => Self::unknown(name, library),
            Self::Asset(key) => match library.info(*key) {
                None => "its script or graph was deleted".to_owned(),
                Some(info) if info.kind == AssetKind::Script && ScriptRole::of(&info.name) == ScriptRole::Class => {
                    format!("the script '{}' has not loaded", info.name)
                }
                Some(_) => format!("'{}' is neither a class nor a graph", library.path(*key)),
            },
        }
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

    /// The message with its fields as they should be stored, or why it is refused.
    pub fn accepted(&self, library: &dyn Library) -> Result<Self, String> {
        let class = library.message_class(&self.kind).ok_or_else(|| self.kind.why_unusable(library))?;
        let fields = accept_record(&class.fields, &self.fields, library);
        let fields = fields.map_err(|why| format!("{} {why}", library.message_name(&self.kind)))?;
        Ok(Self { kind: self.kind.clone(), fields })
    }

    /// A stored message with only the values that its kind takes now, under their present names. The others may be
    /// stranded, or inherited from a message of another kind.
    #[must_use]
    pub fn in_force(&self, library: &dyn Library) -> Self {
        let Some(class) = library.message_class(&self.kind) else { return self.clone() };
        let set = class.fields.iter().filter_map(|it| Some((it.name.clone(), it.convert(it.stored(&self.fields)?)?)));
        Self { kind: self.kind.clone(), fields: set.collect() }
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

    /// What a message field stores for `value`, which may also be a kind alone. An error follows the field's name.
    pub(crate) fn accept(value: Value, library: &dyn Library) -> Result<Value, String> {
        let record = match value {
            Value::Nil => return Ok(Value::Nil),
            Value::String(_) | Value::Asset(_) => Record::EMPTY.with(Self::KIND, value),
            Value::Record(record) => record,
            other => return Err(format!("must be a message, not {}", other.kind_name())),
        };
        let mut message = Self::from_record(&record)
            .filter(|_| Self::has_form(&record))
            .ok_or("must be a message, as in { kind = \"Damage\", fields = { amount = 5 } }")?;
        if let MessageKind::BuiltIn(name) = &message.kind
            && builtin::message(name).is_none()
            && let Some(found) = library.find_message(name)
        {
            message.kind = found;
        }
        if message.kind.is_flow() {
            return Err(format!("cannot hold {}, which works only in a graph", library.message_name(&message.kind)));
        }
        message.accepted(library).map(|it| it.to_value()).map_err(|why| format!("cannot hold this message: {why}"))
    }
}
