//! A message as the value of a field.

use loam_scene::{AssetKind, Field, MessageKind, MessageValue, Name, Record, Value, builtin};

use super::fields::name_of;
use super::values::{Slot, unresolved};
use super::{Reader, by_name};
use crate::xml::tree::Element;
use crate::xml::{Problem, Reference, names_a_file};

impl<'a> Reader<'a> {
    /// A script or graph hides a built-in of its name.
    pub(super) fn message_kind(&mut self, at: Element<'_>, text: &str, is_kept: bool) -> Result<MessageKind, String> {
        let reference = Reference::parse(text);
        let found = self.asset(at, text, Some(AssetKind::Script));
        let why = match found.or_else(|why| self.asset(at, text, Some(AssetKind::Graph)).map_err(|_| why)) {
            Ok(key) => return Ok(MessageKind::Asset(key)),
            Err(why) => why,
        };
        match (reference.key, self.library()) {
            (Some(key), _) if is_kept => Ok(MessageKind::Asset(key)),
            (None, Some(library)) if !names_a_file(text) => {
                let names = Vec::from_iter(builtin::messages().map(|class| library.class_name(&class.id)));
                let name = by_name(text, names.iter(), |name| name);
                name.map(|name| MessageKind::built_in(name)).ok_or_else(|| MessageKind::unknown(text, &*library))
            }
            _ => Err(why),
        }
    }

    /// Either the attribute `message` with the fields inside, or the stored record: `<kind>` and `<fields>`.
    pub(super) fn message(&mut self, element: Element<'a>, slot: Slot<'_>) -> Result<Value, Problem> {
        let failed = |why: String| element.problem(format_args!("{} {why}", slot.title));
        let member = |name: &str| element.children().find(|child| name_of(*child).eq_ignore_ascii_case(name));
        let inherited = slot.inherited.and_then(MessageValue::from_value);
        let (kind, holder) = if let Some(text) = element.get("message") {
            let kind = self.message_kind(element, text, false).map_err(|why| failed(unresolved(why)))?;
            (Some(kind), Some(element))
        } else {
            element.allow_children(&[MessageValue::KIND, MessageValue::FIELDS])?;
            let untyped = Slot { field: None, inherited: None, depth: slot.depth + 1, ..slot };
            let stated = member(MessageValue::KIND).map(|kind| self.value(kind, untyped)).transpose()?;
            let kind = stated.map_or(inherited.clone().map(|it| it.kind), |it| MessageKind::from_value(&it));
            (kind, member(MessageValue::FIELDS))
        };
        let kind = kind.ok_or_else(|| failed("needs a message, as in message=\"Move\"".to_owned()))?;
        let class = self.library().and_then(|library| library.message_class(&kind));
        let schema = class.map(|class| Field::record("", class.fields.clone()));
        let inherited = inherited.map(|message| Value::Record(message.fields));
        let inner = Slot { field: schema.as_ref(), inherited: inherited.as_ref(), depth: slot.depth + 1, ..slot };
        let fields = holder.map(|holder| self.members(holder, inner)).transpose()?.unwrap_or_default();
        Ok(MessageValue { kind, fields }.to_value())
    }

    /// A message as Lua gives it, which can only name its kind, assets and entities.
    pub(super) fn message_from_table(&mut self, at: Element<'a>, value: &Value) -> Result<Value, String> {
        let record =
            value.as_record().cloned().unwrap_or_else(|| Record::EMPTY.with(MessageValue::KIND, value.clone()));
        let Some(name) = record.get(MessageValue::KIND).and_then(Value::as_str).map(Name::new) else {
            return Ok(value.clone());
        };
        let kind = self.message_kind(at, &name, false)?;
        let mut record = record.with(MessageValue::KIND, kind.to_value());
        let class = self.library().and_then(|library| library.message_class(&kind));
        match (record.get(MessageValue::FIELDS).cloned(), class) {
            (Some(Value::List(items)), _) if items.is_empty() => record = record.without(MessageValue::FIELDS),
            (Some(fields), Some(class)) => {
                let fields = self.with_references(at, &fields, &Field::record("", class.fields.clone()))?;
                record = record.with(MessageValue::FIELDS, fields);
            }
            _ => {}
        }
        Ok(record.into())
    }
}
