//! Definition files for the Lua Language Server, made from the declarations and the schemas.

mod schemas;

use super::without_links;
use loam_scene::builtin;
pub use schemas::class_stubs;

use super::{API, ApiMember, ApiSection, ApiType, CALLBACKS, MemberKind, Parameter, Signature};

/// Luau itself does the arithmetic of vectors, so nothing declares it.
const VECTOR_OPERATORS: [&str; 5] =
    ["add(Vector3)", "sub(Vector3)", "mul(Vector3|number)", "div(Vector3|number)", "unm"];

/// The whole API and the built-in components, as one `---@meta` file.
pub fn api_stubs() -> String {
    let mut stubs = format!("---@meta _\n-- Loam's API. Loam writes this file anew.\n\n{}", include_str!("luau.lua"));
    let mut tables = Vec::new();
    for section in API {
        stubs += &object_type(section);
        for member in section.members {
            if matches!(member.kind(), MemberKind::Function | MemberKind::Constant) {
                stubs += &global(section, member, &mut tables);
            }
        }
    }
    let has_section = |id| API.iter().filter_map(|section| section.component_class()).any(|class| class.id == id);
    for class in builtin::addable_components().filter(|class| !has_section(class.id.clone())) {
        stubs += &format!("\n{}", schemas::built_in(class));
    }
    stubs += "\n---A component of a Lua class.\n---@class Loam.Script: Component\nlocal script = {}\n";
    stubs.extend(CALLBACKS.iter().map(|callback| function("script:", callback)));
    stubs
}

/// The class of a section's objects, with its fields and methods.
fn object_type(section: &ApiSection) -> String {
    let Some(name) = section.type_name() else { return String::new() };
    let mut stubs = match section.component_class() {
        Some(class) => format!("\n{}", schemas::built_in(class)),
        None => format!("\n{}---@class {name}\n", comment(section.doc)),
    };
    match name {
        "Asset" => stubs += &schemas::asset_fields(),
        "Vector3" => stubs.extend(VECTOR_OPERATORS.map(|operator| format!("---@operator {operator}: Vector3\n"))),
        _ => {}
    }
    let mut methods = String::new();
    let mut object = "";
    for member in section.members {
        match member.parsed() {
            Signature { kind: MemberKind::Property { is_read_only }, name, result: Some(result), .. } => {
                let access = if is_read_only { " Read-only." } else { "" };
                stubs += &format!("---@field {name} {} # {}{access}\n", lua_type(&result), without_links(member.doc));
            }
            Signature { kind: MemberKind::Method, owner, .. } => {
                object = owner;
                methods += &function(&format!("{owner}:"), member);
            }
            Signature { name: "__mul", result: Some(ApiType::Union(types)), .. } => {
                stubs.extend(types.iter().map(|it| format!("---@operator mul({it}): {it}\n")));
            }
            Signature { name: "__mul", result: Some(it), .. } => {
                stubs += &format!("---@operator mul({it}|number): {it}\n");
            }
            _ => {}
        }
    }
    if methods.is_empty() { stubs } else { format!("{stubs}local {object} = {{}}\n{methods}") }
}

/// `tables` are the global tables that have been declared so far.
fn global(section: &ApiSection, member: &ApiMember, tables: &mut Vec<&'static str>) -> String {
    let (signature, path) = (member.parsed(), member.path());
    let mut stubs = String::new();
    if !signature.owner.is_empty() && !tables.contains(&signature.owner) {
        tables.push(signature.owner);
        stubs += &format!("\n{}---@class Loam.{1}\n{1} = {{}}\n", comment(section.doc), signature.owner);
    }
    let result = signature.result.as_ref().map_or("nil".to_owned(), lua_type);
    if section.members.iter().any(|other| other.parsed().owner == path) {
        tables.push(path);
        let parameters = Vec::from_iter(signature.parameters.iter().map(|it| parameter(it, ": "))).join(", ");
        let call = format!("---@overload fun({parameters}): {result}");
        stubs + &format!("\n{}---@class Loam.{path}\n{call}\n{path} = {{}}\n", comment(member.doc))
    } else if signature.kind == MemberKind::Constant {
        stubs + &format!("\n{}---@type {result}\n{path} = nil\n", comment(member.doc))
    } else {
        stubs + &function(path.strip_suffix(signature.name).unwrap_or_default(), member)
    }
}

fn function(prefix: &str, member: &ApiMember) -> String {
    let Signature { name, parameters, result, .. } = member.parsed();
    let is_component = |it: &ApiType| *it == ApiType::Named("Component");
    // Backticks make the server take a string for the name of a type.
    let class = parameters.iter().find(|parameter| parameter.takes == ApiType::ClassName);
    let class = class.filter(|_| result.as_ref().is_some_and(|result| result.contains(&is_component)));

    let mut stubs = format!("\n{}", comment(member.doc));
    if class.is_some() || result.as_ref().is_some_and(|result| result.contains(&|it| *it == ApiType::Same)) {
        stubs += "---@generic T\n";
    }
    for given in &parameters {
        let text = parameter(given, " ");
        let text = if Some(given) == class { text.replace(" string", " `T`") } else { text };
        stubs += &format!("---@param {text}\n");
    }
    if let Some(result) = result.as_ref().map(lua_type) {
        stubs += &format!("---@return {}\n", if class.is_some() { result.replace("Component", "T") } else { result });
    }
    let names = Vec::from_iter(parameters.iter().map(|parameter| parameter.name)).join(", ");
    stubs + &format!("function {prefix}{name}({names}) end\n")
}

fn parameter(parameter: &Parameter, separator: &str) -> String {
    let mark = if parameter.is_optional && parameter.name != "..." { "?" } else { "" };
    format!("{}{mark}{separator}{}", parameter.name, lua_type(&parameter.takes))
}

fn lua_type(api_type: &ApiType) -> String {
    match api_type {
        ApiType::ClassName | ApiType::ScriptName | ApiType::ActionName => "string".to_owned(),
        ApiType::List(item) => list_of(&lua_type(item)),
        ApiType::Optional(inner) => format!("{}?", lua_type(inner)),
        // The server would hold a table against the other types' fields, and takes any object for a table.
        ApiType::Union(types) if types.contains(&ApiType::Table) => "table".to_owned(),
        ApiType::Union(types) => Vec::from_iter(types.iter().map(lua_type)).join("|"),
        // A class's table stands for its components, on which a declaration has become its value.
        ApiType::Field(inner) => lua_type(inner),
        ApiType::Options(members) => {
            format!("{{ {} }}", Vec::from_iter(members.iter().map(|member| parameter(member, ": "))).join(", "))
        }
        plain => plain.to_string(),
    }
}

fn list_of(item: &str) -> String {
    if item.contains(['|', '?']) { format!("({item})[]") } else { format!("{item}[]") }
}

fn comment(doc: &str) -> String {
    without_links(doc).lines().map(|line| format!("---{line}\n")).collect()
}
