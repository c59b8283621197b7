//! Which fields of a message count just now, and what can be chosen for those that name a class or a field.

use std::sync::Arc;

use loam_scene::{Class, ClassId, Field, FieldKind, Library, MessageValue, Name, builtin};

use crate::looks::field_label;

pub(crate) struct ShownField {
    pub(crate) field: Field,
    pub(crate) label: String,
    pub(crate) choices: Option<Choices>,
}

/// The names to offer for a text field.
#[derive(Clone)]
pub(crate) enum Choices {
    Classes,
    Names(Arc<[Name]>),
}

/// `SetField` and `Branch` have one of these for each kind of field.
const OPERANDS: [&str; 7] = ["number", "flag", "text", "vector", "color", "asset", "entity"];
const OPERAND_LABEL: &str = "Value";

/// `is_bound` tells whether a field's value comes from elsewhere, and so may be anything.
pub(crate) fn shown_fields(
    message: &MessageValue,
    class: &Class,
    library: &dyn Library,
    is_bound: impl Fn(&str) -> bool,
) -> Vec<ShownField> {
    let plain = |field: &Field| ShownField { field: field.clone(), label: field_label(&field.name), choices: None };
    if message.kind.asset().is_some() {
        return class.fields.iter().map(plain).collect();
    }
    let text = |name| Name::new(class.value(&message.fields, name).as_str().unwrap_or_default());
    let may_be = |name, member| is_bound(name) || class.field(name).is_none() || text(name) == member;
    let component = class_named(&text("component"), library);
    let settable = component.as_ref().map(|class| single_values(&class.fields)).unwrap_or_default();
    let subject = settable
        .iter()
        .find(|(path, field)| *path == text("field") || field.answers_to(&text("field")))
        .map(|(_, field)| *field);
    // With no class, the field is that of whichever component has one of its name.
    let is_open = is_bound("component") || is_bound("field") || (component.is_none() && !text("field").is_empty());
    let (is_about_field, is_toggled) = (class.field("field").is_some(), text("operation") == "Toggle");
    let shown = |field: &Field| match field.name.as_str() {
        _ if !is_about_field && field.name != "component" => Some(plain(field)),
        "tag" => may_be("test", "Tag").then(|| plain(field)),
        "component" => (may_be("test", "Field") || may_be("test", "Component"))
            .then(|| ShownField { choices: Some(Choices::Classes), ..plain(field) }),
        "test" => Some(plain(field)),
        _ if !may_be("test", "Field") => None,
        "field" => {
            let names = component.as_ref().map(|_| settable.iter().map(|(path, _)| path.clone()).collect());
            Some(ShownField { choices: names.filter(|_| !is_bound("component")).map(Choices::Names), ..plain(field) })
        }
        name if is_open || !OPERANDS.contains(&name) => Some(plain(field)),
        name => {
            let fitting = subject.filter(|it| operand_for(it) == Some(name) && !is_toggled);
            fitting.map(|it| operand(field, it)).or_else(|| is_bound(name).then(|| plain(field)))
        }
    };
    class.fields.iter().filter_map(shown).collect()
}

impl ShownField {
    pub(crate) fn is_operand(&self) -> bool {
        self.label == OPERAND_LABEL
    }
}

impl Choices {
    pub(crate) fn names(&self, library: &dyn Library) -> Vec<Name> {
        let Self::Names(names) = self else {
            let built_in = [&*builtin::TRANSFORM].into_iter().chain(builtin::addable_components());
            let built_in = built_in.map(|class| library.class_name(&class.id));
            let scripts = library.script_names();
            let unhidden = built_in.filter(|name| library.find_script(name).is_none());
            return unhidden.chain(scripts.iter().map(|(name, _)| name.clone())).collect();
        };
        names.to_vec()
    }

    pub(crate) fn class(&self, name: &str, library: &dyn Library) -> Option<ClassId> {
        class_named(name, library).filter(|_| matches!(self, Self::Classes)).map(|class| class.id.clone())
    }
}

fn class_named(name: &str, library: &dyn Library) -> Option<Arc<Class>> {
    let found = library.find_class(name).and_then(|id| library.class(&id));
    found.or_else(|| (name == "Transform").then(|| builtin::TRANSFORM.clone()))
}

/// The fields that hold one value each, those within records too, with paths such as `slice.left`.
fn single_values(fields: &[Field]) -> Vec<(Name, &Field)> {
    let mut found = Vec::new();
    for field in fields {
        found.extend(operand_for(field).map(|_| (field.name.clone(), field)));
        let members = single_values(field.members()).into_iter();
        found.extend(members.map(|(path, member)| (format!("{}.{path}", field.name).into(), member)));
    }
    found
}

fn operand_for(field: &Field) -> Option<&'static str> {
    Some(match field.kind {
        FieldKind::Integer | FieldKind::Number => "number",
        FieldKind::Bool => "flag",
        FieldKind::String | FieldKind::Enum(_) | FieldKind::Control => "text",
        FieldKind::Vector | FieldKind::Rotation => "vector",
        FieldKind::Color => "color",
        FieldKind::Asset(_) => "asset",
        FieldKind::Entity => "entity",
        FieldKind::List(_) | FieldKind::Record(_) | FieldKind::Message => return None,
    })
}

/// The operand, offering only what its subject can hold.
fn operand(field: &Field, subject: &Field) -> ShownField {
    let kind = if let FieldKind::Asset(_) = subject.kind { &subject.kind } else { &field.kind };
    let choices = if let FieldKind::Enum(members) = &subject.kind { Some(members.as_slice().into()) } else { None };
    let field = Field { kind: kind.clone(), ..field.clone() };
    ShownField { field, label: OPERAND_LABEL.to_owned(), choices: choices.map(Choices::Names) }
}
