//! What the classes of a library say of a message.

use super::accept::accept_record;
use crate::{
    AssetKind, ClassId, Key, Library, MessageKind, MessageValue, Name, Record, ScriptRole, Value, builtin, did_you_mean,
};

impl MessageKind {
    /// Whether it steers a graph, and so means nothing outside one.
    pub fn is_flow(&self) -> bool {
        matches!(self, Self::BuiltIn(name) if builtin::is_flow(name))
    }

    /// A class without `Apply` can be sent too, but only to be heard.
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
        if builtin::component(name).is_some() {
            return format!("'{name}' is a component, not a message");
        }
        let (scripts, graphs) = (library.script_names(), library.graph_names());
        let scripts = scripts.iter().filter(|(_, key)| library.message_class(&Self::Asset(*key)).is_some());
        let built_in = builtin::messages().map(|class| library.class_name(&class.id));
        let names = Vec::from_iter(scripts.chain(graphs.iter()).map(|(name, _)| name.clone()).chain(built_in));
        format!("there is no message '{name}'{}", did_you_mean(name, names.iter().map(Name::as_str)))
    }

    /// Why it has no class.
    pub fn why_unusable(&self, library: &dyn Library) -> String {
        match self {
            Self::BuiltIn(name) => Self::unknown(name, library),
            Self::Asset(key) => match library.info(*key) {
                None => "its script or graph was deleted".to_owned(),
                Some(info) if info.kind == AssetKind::Script && ScriptRole::of(&info.name) == ScriptRole::Class => {
                    match library.class(&ClassId::Script(*key)).as_deref().and_then(|it| it.sign_of_component()) {
                        Some(sign) => format!("'{}' is a component: it has {sign}, and no Apply", info.name),
                        None => format!("the script '{}' has not loaded", info.name),
                    }
                }
                Some(_) => format!("'{}' is neither a class nor a graph", library.path(*key)),
            },
        }
    }
}

impl MessageValue {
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
