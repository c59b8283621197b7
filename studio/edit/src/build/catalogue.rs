//! The names, fields and classes that a game needs, less what only the editor shows.

use std::sync::Arc;

use loam_scene::graph::MessageGraph;
use loam_scene::shipped::{Catalogue, Entry, path_key};
use loam_scene::{AssetKind, AssetSource, Class, Field, FieldKind, Key, Library, Value};

use super::contents::Contents;
use super::{Result, Workshop};
use crate::Asset;
use crate::assets::PLACEHOLDER;

const EDITORS_SETTINGS: [&str; 3] = ["secret", "encrypt", "historyMegabytes"];

impl Workshop<'_> {
    pub(super) fn catalogue(&self, contents: &Contents) -> Result<Catalogue> {
        let entries = contents.assets().map(|(key, asset)| Ok((*key, self.entry(*key, asset)?)));
        let worlds = contents.assets().filter(|(_, asset)| asset.kind == AssetKind::World);
        let settings = EDITORS_SETTINGS.iter().fold(self.assets.settings(), |values, name| values.without(name));
        Ok(Catalogue {
            start_world: contents.start_world,
            settings: settings.with("startWorld", Value::Asset(contents.start_world)),
            assets: entries.collect::<Result<_>>()?,
            world_paths: worlds.map(|(key, _)| (path_key(&self.assets.path(*key)), *key)).collect(),
            placeholder: contents.lacks_an_image().then(|| PLACEHOLDER.hash()),
        })
    }

    fn entry(&self, key: Key, asset: &Asset) -> Result<Entry> {
        let content = asset.blob.filter(|_| asset.kind == AssetKind::Texture);
        let mut values = asset.values.clone();
        if let Some(content) = content {
            let (width, height) = self.image_size(key, content)?;
            values = values.with("width", i64::from(width)).with("height", i64::from(height));
        }
        if asset.kind == AssetKind::Graph {
            values = without_notes(MessageGraph::from_values(&values)).to_values();
        }
        let script = asset.script.as_deref();
        let class = script.and_then(|script| script.loaded.as_ref()).map(|loaded| without_comments(&loaded.class));
        let bindings = script.map(|script| script.bindings.clone()).unwrap_or_default();
        Ok(Entry { name: asset.name.clone(), kind: asset.kind, values, content, class: class.map(Arc::new), bindings })
    }
}

fn without_notes(mut graph: MessageGraph) -> MessageGraph {
    (graph.description, graph.entry_at) = Default::default();
    graph.nodes.values_mut().for_each(|node| node.at = Default::default());
    graph.parameters.values_mut().for_each(|parameter| parameter.field.tip.clear());
    graph
}

/// Tips are the comments of the source, which is not shipped.
pub(super) fn without_comments(class: &Class) -> Class {
    fn strip(field: &mut Field) {
        field.tip = Default::default();
        field.predecessors.clear();
        match &mut field.kind {
            FieldKind::List(item) => strip(item),
            FieldKind::Record(members) => members.iter_mut().for_each(strip),
            _ => {}
        }
    }
    let mut class = Class { doc: String::new(), groups: Vec::new(), ..class.clone() };
    class.fields.iter_mut().for_each(strip);
    class.buttons.iter_mut().for_each(|button| button.tip.clear());
    class
}
