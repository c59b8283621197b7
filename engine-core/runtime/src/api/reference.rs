use loam_scene::{Class, ClassId, Field, FieldKind, Value, builtin, euler_degrees};

use super::examples::EXAMPLES;
use super::{API, CALLBACKS};

/// The reference to the API and the built-in fields, as Markdown.
pub fn api_reference() -> String {
    let mut page = String::from(
        "# Lua API\n\nEvery function, property and built-in field. [Lua scripts](lua.md) is the guide. `?` marks an \
         optional parameter, and `{T}` a list. `ClassName`, `ScriptName` and `ActionName` are strings, and \
         `Field<T>` is a declaration that a component reads as a `T`.\n\nEach example is a whole script for a project \
         of the `platformer` template. Import the classes and [tests](testing.md) for `loam test`, and give a \
         `.tool.lua` file to `loam run`.\n\nThis page is made from the declarations in `engine-core/runtime/src/api`. \
         To rewrite it, run\n`LOAM_UPDATE_DOCS=1 cargo test --workspace --test runtime reference`.\n",
    );
    for section in API {
        page += &format!("\n## {}\n\n{}\n\n| Member | Meaning |\n| --- | --- |\n", section.title, section.doc);
        for member in section.members {
            let access = if member.is_read_only_property() { " Read-only." } else { "" };
            page += &format!("| `{}` | {}{access} |\n", member.signature.replace('|', "\\|"), member.doc);
        }
        add_examples(&mut page, section.title);
    }
    page += "\n## Callbacks\n\nThe methods of a class that the engine calls.\n\n| Callback | When |\n| --- | --- |\n";
    page.extend(CALLBACKS.iter().map(|callback| format!("| `{}` | {} |\n", callback.signature, callback.doc)));
    add_examples(&mut page, "Callbacks");
    page += "\n## Built-in components\n";
    builtin::addable_components().for_each(|class| describe_class(&mut page, class));
    page += "\n## Built-in messages\n";
    builtin::messages().for_each(|class| describe_class(&mut page, class));
    page += "\n## Fields of assets\n";
    for class in [
        &builtin::MATERIAL,
        &builtin::CLIP,
        &builtin::MESH_SLOTS,
        &builtin::MODEL_IMPORT,
        &builtin::TEXTURE_IMPORT,
        &builtin::WORLD_SETTINGS,
        &builtin::PROJECT_SETTINGS,
    ] {
        describe_class(&mut page, class);
    }
    page
}

fn add_examples(page: &mut String, title: &str) {
    for (_, name, text) in EXAMPLES.iter().filter(|(section, ..)| *section == title) {
        *page += &format!("\n```lua\n-- {name}.lua\n{}```\n", text.replace('\r', ""));
    }
}

fn describe_class(page: &mut String, class: &Class) {
    if let ClassId::BuiltIn(name) = &class.id {
        *page += &format!("\n### {name}\n\n{}\n\n| Field | Takes | Default | Meaning |\n", class.doc);
        *page += "| --- | --- | --- | --- |\n";
        describe_fields(page, "", &class.fields);
    }
}

fn describe_fields(page: &mut String, prefix: &str, fields: &[Field]) {
    for field in fields {
        let takes = match &field.kind {
            FieldKind::Record(members) => {
                describe_fields(page, &format!("{prefix}{}.", field.name), members);
                continue;
            }
            FieldKind::Enum(members) => format!("`\"{}\"`", members.join("\"`, `\"")),
            FieldKind::Asset(Some(kind)) => format!("a {kind}"),
            kind => kind.description().to_owned(),
        };
        let range = match (field.min, field.max) {
            (Some(min), Some(max)) => format!(" from {min} to {max}"),
            (Some(min), None) => format!(" from {min} up"),
            (None, Some(max)) => format!(" up to {max}"),
            (None, None) => String::new(),
        };
        let default = match &field.default {
            Value::Rotation(rotation) => Value::Vector(euler_degrees(*rotation)),
            other => other.clone(),
        };
        *page += &format!("| `{prefix}{}` | {takes}{range} | `{default}` | {} |\n", field.name, field.tip);
    }
}

/// Markdown's `[text](page)` as its text, for where the pages are not at hand.
pub(crate) fn without_links(doc: &str) -> String {
    let (mut plain, mut rest) = (String::new(), doc);
    while let Some((before, after)) = rest.split_once("](")
        && let Some(((outside, text), (_, after))) = before.rsplit_once('[').zip(after.split_once(')'))
    {
        plain.extend([outside, text]);
        rest = after;
    }
    plain + rest
}
