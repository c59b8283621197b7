//! Messages as the values of fields, and graphs as edit scripts write them.

use loam_scene::graph::MessageGraph;
use loam_scene::{ClassId, Field, FieldKind, Library, MessageKind, MessageValue, Name, Record, Value};
use mlua::Value as LuaValue;

use super::asset::AssetHandle;
use super::call::Call;
use super::convert::stored_value;
use super::owner::plain_copy;
use crate::vm::{Outcome, Vm};

/// What a name means as a message to the calling script, which knows a renamed one by its old name too.
pub(crate) fn message_named(vm: &Vm, name: &str) -> Option<MessageKind> {
    match vm.find_class(name) {
        Some(ClassId::Script(key)) => Some(MessageKind::Asset(key)),
        _ => vm.library().find_message(name),
    }
}

/// A value of `field` with each message in it given all its fields, as a record is.
pub(super) fn with_whole_messages(field: &Field, value: Value, library: &dyn Library) -> Value {
    let whole = |fields: &[Field], values: &Record| {
        let member = |field: &Field| (field.name.clone(), with_whole_messages(field, field.value_in(values), library));
        Value::Record(fields.iter().map(member).collect())
    };
    match (&field.kind, &value) {
        _ if !field.has_message() => value,
        (FieldKind::List(item), Value::List(items)) => {
            items.iter().map(|value| with_whole_messages(item, value.clone(), library)).collect()
        }
        (FieldKind::Record(fields), Value::Record(record)) => whole(fields, record),
        (_, Value::Record(record)) => match MessageValue::from_value(&value)
            .and_then(|message| Some(whole(&library.message_class(&message.kind)?.fields, &message.fields)))
        {
            Some(fields) => record.with(MessageValue::FIELDS, fields).into(),
            None => value,
        },
        _ => value,
    }
}

/// The schema of the record that a message field holds; `None` for any other field.
pub(super) fn message_as_record(field: &Field, value: &Value, library: &dyn Library) -> Option<Field> {
    let message = (field.kind == FieldKind::Message).then(|| MessageValue::from_value(value))??;
    let fields = library.message_class(&message.kind).map(|class| class.fields.clone()).unwrap_or_default();
    let members = vec![Field::string(MessageValue::KIND, ""), Field::record(MessageValue::FIELDS, fields)];
    Some(Field::record(&field.name, members))
}

/// `Editor.SetGraph`.
pub(super) fn set_graph(call: &Call<'_>) -> Outcome<LuaValue> {
    let (vm, path) = (call.vm, call.arg::<Name>(0)?);
    let plain = stored_value(vm, &call.raw(1), None, None).map_err(|why| format!("The graph {why}"))?;
    let graph = MessageGraph::from_plain(&plain, &*vm.library(), &|name| message_named(vm, name))?;
    call.give(AssetHandle(vm.editor(|host| host.put_graph(&path, &graph))?))
}

/// `Editor.GetGraph`.
pub(super) fn get_graph(call: &Call<'_>, asset: AssetHandle) -> Outcome<LuaValue> {
    let library = call.vm.library();
    let graph = library.graph(asset.0).ok_or_else(|| format!("'{}' is not a graph", library.path(asset.0)))?;
    plain_copy(call.vm, None, &graph.to_values().into())
}
