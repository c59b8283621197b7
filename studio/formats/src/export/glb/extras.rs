//! Tags and components, as JSON for another engine's import script.

use loam_scene::{Name, Record, Value};
use serde_json::{Value as Json, json};

use super::document::decimals;
use crate::export::{Scene, SceneNode};

pub(super) fn of(scene: &Scene, node: &SceneNode) -> Option<Json> {
    if node.extras.is_empty() && node.components.is_empty() {
        return None;
    }
    let mut extras = object(scene, &node.extras);
    if !node.components.is_empty() {
        let component =
            |(class, fields): &(Name, Record)| json!({ "class": class.as_str(), "fields": object(scene, fields) });
        extras["components"] = node.components.iter().map(component).collect();
    }
    Some(extras)
}

fn object(scene: &Scene, record: &Record) -> Json {
    Json::Object(record.iter().map(|(name, value)| (name.to_string(), convert(scene, value))).collect())
}

fn convert(scene: &Scene, value: &Value) -> Json {
    match value {
        Value::Nil | Value::Data(_) => Json::Null,
        Value::Bool(flag) => json!(flag),
        Value::Integer(integer) => json!(integer),
        Value::Number(number) => json!(number),
        Value::String(text) => json!(text.as_str()),
        Value::Vector(vector) => decimals(&vector.to_array()),
        Value::Color(color) => decimals(&color.0),
        Value::Rotation(rotation) => decimals(&rotation.to_array()),
        Value::Asset(asset) => scene.path_of.get(asset).map_or(Json::Null, |path| json!({ "asset": path })),
        Value::Entity(entity) => scene
            .node_of
            .get(entity)
            .map_or(Json::Null, |node| json!({ "node": node, "name": scene.nodes[*node].name })),
        Value::List(items) => items.iter().map(|item| convert(scene, item)).collect(),
        Value::Record(record) => object(scene, record),
    }
}
