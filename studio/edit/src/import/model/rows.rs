//! A model's entities, as its file has them.

use std::sync::Arc;

use loam_formats::Node;
use loam_scene::codec::Codec;
use loam_scene::{Class, Component, Entity, Key, Name, Record, SortKey, Value, builtin};

use super::PackedModel;
use crate::asset::ImportedNode;
use crate::{Assets, Error, Result};

/// In the order of the file, without the root.
pub(crate) type Rows = Vec<(Key, Arc<Entity>)>;

/// The keys of the root and of a node's components. They need differ only within the model and the entity.
pub(in crate::import) const ROOT: Key = Key::reserved(10);
const MESH: Key = Key::reserved(11);
const LIGHT: Key = Key::reserved(12);
const CAMERA: Key = Key::reserved(13);
const SKIN: Key = Key::reserved(14);
const MORPH: Key = Key::reserved(15);

impl Assets {
    /// A model's rows before any import setting.
    pub(crate) fn original_rows(&self, model: Key) -> Result<Rows> {
        if let Some(fitted) = self.get(model).and_then(|model| model.fitted) {
            let place = || loam_scene::Library::path(self, model);
            return Rows::from_bytes(&self.blob(fitted.original)?)
                .map_err(|cause| Error::Damaged { place: place(), cause });
        }
        let world = self.world(model)?;
        let mut rows =
            Rows::from_iter(world.rows().filter(|(key, _)| *key != ROOT).map(|(key, row)| (key, row.clone())));
        rows.sort_by(|(_, a), (_, b)| a.order.cmp(&b.order));
        Ok(rows)
    }
}

pub(super) fn of_nodes(model: &PackedModel, nodes: &[ImportedNode], meshes: &[Key]) -> Rows {
    let row = |(index, (node, known)): (usize, (&Node, &ImportedNode))| {
        let entity = Entity {
            parent: Some(known.parent.unwrap_or(ROOT)),
            order: SortKey::from_index(index),
            transform: known.transform.clone(),
            components: components_of(node, meshes, &model.morphs, nodes),
            ..Entity::named(&node.name)
        };
        (known.key, Arc::new(entity))
    };
    model.nodes.iter().zip(nodes).enumerate().map(row).collect()
}

pub(in crate::import) fn component(key: Key, class: &Class, values: Option<Record>) -> Option<Component> {
    Some(Component { key, ..Component::new(class.id.clone(), values?) })
}

fn components_of(node: &Node, meshes: &[Key], morphs: &[Vec<(Name, f32)>], nodes: &[ImportedNode]) -> Box<[Component]> {
    let list = |name, items: Vec<Value>| (!items.is_empty()).then(|| Record::EMPTY.with(name, Value::from_iter(items)));
    let target = |(index, (name, weight)): (usize, &(Name, f32))| {
        let weight = f64::from(*node.weights.get(index).unwrap_or(weight));
        Value::from(Record::EMPTY.with("name", name.as_str()).with("weight", weight))
    };
    let targets = node.mesh.iter().flat_map(|mesh| morphs[*mesh].iter().enumerate().map(target)).collect();
    let joints = node.joints.iter().map(|joint| Value::Entity(nodes[*joint].key)).collect();
    let components = [
        component(MESH, &builtin::MESH, node.mesh.map(|mesh| Record::EMPTY.with("mesh", Value::Asset(meshes[mesh])))),
        component(LIGHT, &builtin::LIGHT, node.light.clone()),
        component(CAMERA, &builtin::CAMERA, node.camera.clone()),
        component(SKIN, &builtin::SKIN, list("joints", joints)),
        component(MORPH, &builtin::MORPH, list("targets", targets)),
    ];
    components.into_iter().flatten().collect()
}
