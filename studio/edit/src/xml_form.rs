//! An asset's private parts as plain values, which is how XML holds them.

use std::sync::Arc;

use loam_formats::xml::ScriptForm;
use loam_scene::{AssetKind, ContentHash, Key, Library, Name, Record, Script, Value};

use crate::Asset;
use crate::asset::ImportedNode;
use crate::asset::Part;

pub(crate) fn script_form(script: &Script, library: &dyn Library) -> ScriptForm {
    let is_alias = |(name, key): &&(Name, Key)| library.info(*key).is_some_and(|info| info.name != *name);
    let mut aliases = Vec::from_iter(script.bindings.iter().filter(is_alias).cloned());
    aliases.sort();
    ScriptForm { text: script.text.clone(), last_good: last_good_text(script), aliases }
}

pub(crate) fn last_good_text(script: &Script) -> Option<Arc<str>> {
    script.loaded.as_ref().map(|loaded| loaded.text.clone()).filter(|text| *text != script.text)
}

/// What a reimport of a model, or of its part, goes by.
pub(crate) fn imported_record(asset: &Asset) -> Record {
    match &asset.part {
        Some(part) => record([
            ("name", text(Some(&part.name))),
            ("content", text(Some(part.content))),
            ("place", part.place.map(|place| Value::Integer(place as i64))),
            ("values", unless_empty(&part.imported)),
            ("missing", text(part.missing.as_ref())),
        ]),
        None if asset.kind == AssetKind::Model => {
            let nodes = (!asset.nodes.is_empty()).then(|| asset.nodes.iter().map(node_value).collect());
            record([("extent", unless_empty(&asset.extent)), ("nodes", nodes)])
        }
        None => Record::EMPTY,
    }
}

pub(crate) fn part_from(imported: &Record, overrides: Record) -> Option<Part> {
    Some(Part {
        name: text_in(imported, "name")?.into(),
        content: ContentHash::parse(text_in(imported, "content")?)?,
        place: imported.get("place").and_then(|place| place.as_integer()?.try_into().ok()),
        imported: record_in(imported, "values"),
        overrides,
        missing: text_in(imported, "missing").map(str::to_owned),
    })
}

/// With the model's extent.
pub(crate) fn nodes_from(imported: &Record) -> Option<(Vec<ImportedNode>, Record)> {
    let node = |value: &Value| {
        let node = value.as_record()?;
        let (hash, key) = (|name| ContentHash::parse(text_in(node, name)?), |name| text_in(node, name)?.parse().ok());
        Some(ImportedNode {
            key: key("key")?,
            id: hash("id"),
            name_path: hash("namePath")?,
            content: hash("content"),
            name: text_in(node, "name")?.into(),
            mesh_name: text_in(node, "meshName").map(Name::new),
            parent: key("parent"),
            transform: record_in(node, "transform"),
        })
    };
    let nodes = imported.get("nodes").and_then(Value::as_list).unwrap_or_default();
    Some((nodes.iter().map(node).collect::<Option<_>>()?, record_in(imported, "extent")))
}

fn node_value(node: &ImportedNode) -> Value {
    Value::Record(record([
        ("key", text(Some(node.key))),
        ("id", text(node.id)),
        ("namePath", text(Some(node.name_path))),
        ("content", text(node.content)),
        ("name", text(Some(&node.name))),
        ("meshName", text(node.mesh_name.as_ref())),
        ("parent", text(node.parent)),
        ("transform", unless_empty(&node.transform)),
    ]))
}

fn record<const N: usize>(members: [(&str, Option<Value>); N]) -> Record {
    members.into_iter().filter_map(|(name, value)| Some((name, value?))).collect()
}

fn text(value: Option<impl ToString>) -> Option<Value> {
    value.map(|value| value.to_string().as_str().into())
}

fn unless_empty(record: &Record) -> Option<Value> {
    (!record.is_empty()).then(|| record.clone().into())
}

fn text_in<'a>(record: &'a Record, name: &str) -> Option<&'a str> {
    record.get(name)?.as_str()
}

fn record_in(record: &Record, name: &str) -> Record {
    record.get(name).and_then(Value::as_record).cloned().unwrap_or_default()
}
