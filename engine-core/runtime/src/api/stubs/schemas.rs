//! Stubs of what has a schema: built-in components, assets and a project's own classes.

use loam_scene::{AssetKind, Class, ClassId, Field, FieldKind, Library, builtin};

use super::{comment, list_of};
use crate::api::{ApiSection, CALLBACKS};

/// A `---@meta` file with a type for each class of a project. It goes with [`api_stubs`](super::api_stubs).
pub fn class_stubs(library: &dyn Library) -> String {
    let mut stubs = String::from("---@meta _\n-- The project's classes. Loam writes this file anew.\n");
    // One that is named like `Entity` would add its members to that.
    let is_nameable = |name: &str| is_word(name) && ApiSection::of_type(name).is_none();
    for (name, script) in library.script_names().iter().filter(|(name, _)| is_nameable(name)) {
        let Some(class) = library.class(&ClassId::Script(*script)) else { continue };
        stubs += &format!("\n---{}\n---@class {name}: Loam.Script\n", one_line(&class.doc));
        stubs.extend(class.fields.iter().map(field));
        for injection in &class.injections {
            let found = library.resolve_class(*script, &injection.class);
            let name = found.as_ref().map(|id| library.class_name(id));
            let name = name.filter(|name| is_nameable(name) || matches!(found, Some(ClassId::BuiltIn(_))));
            let mark = if injection.optional { "?" } else { "" };
            stubs += &format!("---@field {} {}{mark}\n", key(&injection.name), name.as_deref().unwrap_or("any"));
        }
        let own = class.methods.iter().filter(|name| CALLBACKS.iter().all(|callback| callback.name() != &***name));
        stubs.extend(own.map(|method| format!("---@field {} function\n", key(method))));
    }
    stubs
}

pub(super) fn built_in(class: &Class) -> String {
    let ClassId::BuiltIn(name) = &class.id else { return String::new() };
    format!("{}---@class {name}: Component\n{}", comment(&class.doc), String::from_iter(class.fields.iter().map(field)))
}

/// Every kind of asset is one type to a script.
pub(super) fn asset_fields() -> String {
    let classes = AssetKind::ALL.iter().filter_map(|kind| builtin::asset_class(*kind));
    let mut fields = Vec::from_iter(classes.flat_map(|class| &class.fields));
    fields.sort_by_key(|field| field.name.clone());
    fields.dedup_by_key(|field| field.name.clone());
    fields.into_iter().map(field).collect()
}

fn field(field: &Field) -> String {
    let tip = if field.tip.is_empty() { String::new() } else { format!(" # {}", one_line(&field.tip)) };
    format!("---@field {} {}{tip}\n", key(&field.name), lua_type(&field.kind))
}

fn lua_type(kind: &FieldKind) -> String {
    match kind {
        FieldKind::Bool => "boolean".to_owned(),
        FieldKind::Integer => "integer".to_owned(),
        FieldKind::Number => "number".to_owned(),
        FieldKind::String | FieldKind::Control => "string".to_owned(),
        FieldKind::Enum(members) => Vec::from_iter(members.iter().map(|member| quoted(member))).join("|"),
        FieldKind::Vector => "Vector3".to_owned(),
        FieldKind::Color => "Color".to_owned(),
        FieldKind::Rotation => "Quaternion".to_owned(),
        FieldKind::Asset(_) => "Asset?".to_owned(),
        FieldKind::Message => "table?".to_owned(),
        FieldKind::Entity => "Entity?".to_owned(),
        FieldKind::List(item) => list_of(lua_type(&item.kind).trim_end_matches('?')),
        FieldKind::Record(members) => {
            let members = members.iter().map(|member| format!("{}: {}", key(&member.name), lua_type(&member.kind)));
            format!("{{ {} }}", Vec::from_iter(members).join(", "))
        }
    }
}

fn key(name: &str) -> String {
    // In a field's annotation these words would be taken for its visibility.
    let is_plain = is_word(name) && !["private", "protected", "public", "package"].contains(&name);
    if is_plain { name.to_owned() } else { format!("[{}]", quoted(name)) }
}

fn is_word(name: &str) -> bool {
    name.starts_with(|first: char| !first.is_numeric()) && name.chars().all(|it| it.is_alphanumeric() || it == '_')
}

fn quoted(text: &str) -> String {
    format!("\"{}\"", one_line(text).replace('\\', "\\\\").replace('"', "\\\""))
}

/// Keeps a user's text inside its comment.
fn one_line(text: &str) -> String {
    text.replace(char::is_control, " ")
}
