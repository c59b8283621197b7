//! The model's nodes, and which meshes they ask for.

use std::collections::HashMap;

use glam::Quat;
use loam_scene::Transform;
use serde_json::Value;

use super::accessor::Accessor;
use super::attachments::{self, Lights};
use super::buffers::Buffers;
use super::document::{self, Attributes, Document, Whole};
use super::hierarchy::{Hierarchy, checked_transform};
use super::meshes::{WantedMesh, WantedMeshes};
use super::{Result, entry, within};
use crate::values::tidy_name;
use crate::warnings::Warnings;
use crate::{DecodeError, Node};

const MAX_NODES: usize = 1_000_000;

pub(super) fn read(
    document: &Document,
    buffers: &Buffers,
    hierarchy: &Hierarchy,
    warnings: &mut Warnings,
) -> Result<(Vec<Node>, Vec<WantedMesh>)> {
    let (lights, meshes) = (Lights::of(document), WantedMeshes::of(document));
    let mut reader = Reader { document, buffers, hierarchy, lights, meshes, nodes: Vec::new() };
    reader.make_room(hierarchy.scene.len())?;
    let mut places = vec![0; document.nodes.len()];
    for &index in &hierarchy.scene {
        places[index] = reader.nodes.len();
        let parent = hierarchy.parents[index].map(|parent| places[parent]);
        reader.add(index, parent, warnings).map_err(within("nodes", index))?;
    }
    if document.nodes.is_empty() {
        reader.add_loose_meshes(warnings)?;
    }
    if reader.nodes.is_empty() {
        warnings.add("the scene is empty");
    }
    if !document.animations.is_empty() {
        warnings.add("animations are not imported; the model is in its rest pose");
    }
    forget_shared_ids(&mut reader.nodes);
    Ok((reader.nodes, reader.meshes.finish()))
}

struct Reader<'a> {
    document: &'a Document,
    buffers: &'a Buffers<'a>,
    hierarchy: &'a Hierarchy,
    lights: Lights<'a>,
    meshes: WantedMeshes<'a>,
    nodes: Vec<Node>,
}

impl Reader<'_> {
    fn add(&mut self, index: usize, parent: Option<usize>, warnings: &mut Warnings) -> Result<()> {
        self.make_room(1)?;
        let source = &self.document.nodes[index];
        let camera = source.camera.map(|camera| entry(&self.document.cameras, "cameras", camera)).transpose()?;
        let light = source.extensions.punctual.light.map(|light| self.lights.read(light, warnings)).transpose()?;
        let mut node = Node {
            id: stable_id(&source.extras),
            transform: self.hierarchy.transforms[index],
            light: light.flatten(),
            camera: camera.map(attachments::camera),
            ..Node::new(name(self.document, source, index), parent)
        };
        let Some(mesh) = source.mesh else {
            self.nodes.push(node);
            return Ok(());
        };

        // Only joints place a skinned mesh, so its vertices undo the node's matrix. Where they cannot, it stands apart.
        let world = self.hierarchy.world_matrices[index];
        let stands_apart = source.skin.is_some() && !world.inverse().as_affine3a().is_finite();
        let wanted = WantedMesh { mesh, node: Some(index), is_in_world_space: stands_apart };
        let mesh = self.meshes.want(wanted, warnings)?;
        let instancing = &source.extensions.instancing.attributes;
        let instances = self.instances(instancing).map_err(|error| error.within("EXT_mesh_gpu_instancing"))?;
        let (name, place) = (node.name.clone(), self.nodes.len());
        node.mesh = mesh.filter(|_| !stands_apart && instances.is_none());
        self.nodes.push(node);
        if stands_apart {
            self.nodes.push(Node { mesh, ..Node::new(name, None) });
        } else {
            for (transform, number) in instances.into_iter().flatten().zip(1..) {
                self.nodes.push(Node { mesh, transform, ..Node::new(format!("{name} {number}"), Some(place)) });
            }
        }
        Ok(())
    }

    /// A file with no nodes is a library of meshes, and they are what its user wants.
    fn add_loose_meshes(&mut self, warnings: &mut Warnings) -> Result<()> {
        self.make_room(self.document.meshes.len())?;
        for (index, source) in self.document.meshes.iter().enumerate() {
            let wanted = WantedMesh { mesh: Whole(index), node: None, is_in_world_space: false };
            let name = tidy_name(source.name.as_deref()).unwrap_or_else(|| format!("Mesh {index}"));
            self.nodes.push(Node { mesh: self.meshes.want(wanted, warnings)?, ..Node::new(name, None) });
        }
        Ok(())
    }

    fn instances(&self, attributes: &Attributes) -> Result<Option<Vec<Transform>>> {
        let open = |name, width| attributes.get(name).map(|index| Accessor::open(self.buffers, *index, width..=width));
        let parts =
            [open("TRANSLATION", 3).transpose()?, open("ROTATION", 4).transpose()?, open("SCALE", 3).transpose()?];
        let Some(count) = parts.iter().flatten().map(|part| part.count).next() else { return Ok(None) };
        if parts.iter().flatten().any(|part| part.count != count) {
            return Err(DecodeError::new("its accessors differ in count"));
        }
        self.make_room(count + 1)?;
        let [position, rotation, scale] = &parts;
        let instance = |index| {
            checked_transform(
                position.as_ref().map_or([0.0; 3], |part| part.floats(index)),
                rotation.as_ref().map_or(Quat::IDENTITY.into(), |part| part.floats(index)),
                scale.as_ref().map_or([1.0; 3], |part| part.floats(index)),
            )
        };
        (0..count).map(instance).collect::<Result<_>>().map(Some)
    }

    fn make_room(&self, more: usize) -> Result<()> {
        if self.nodes.len().saturating_add(more) > MAX_NODES {
            return Err(DecodeError::new(format!("the scene has more than {MAX_NODES} nodes, the limit")));
        }
        Ok(())
    }
}

/// An unnamed node is called after what it holds.
fn name(document: &Document, node: &document::Node, index: usize) -> String {
    let held = |name: &Option<String>, kind: &str| tidy_name(name.as_deref()).unwrap_or_else(|| kind.to_owned());
    let lights = &document.extensions.punctual.lights;
    tidy_name(node.name.as_deref())
        .or_else(|| node.mesh.and_then(|Whole(at)| Some(held(&document.meshes.get(at)?.name, &format!("Mesh {at}")))))
        .or_else(|| Some(held(&document.cameras.get(node.camera?.0)?.name, "Camera")))
        .or_else(|| Some(held(&lights.get(node.extensions.punctual.light?.0)?.name, "Light")))
        .unwrap_or_else(|| format!("Node {index}"))
}

fn stable_id(extras: &Value) -> Option<String> {
    let extras = extras.as_object()?;
    let member = |wanted: &str| match extras.iter().find(|(name, _)| name.eq_ignore_ascii_case(wanted))?.1 {
        Value::String(id) if !id.is_empty() => Some(id.clone()),
        Value::Number(id) => Some(id.to_string()),
        _ => None,
    };
    ["uuid", "guid", "id"].into_iter().find_map(member)
}

/// Duplicating an object in a modeller copies its id, which then tells nothing.
fn forget_shared_ids(nodes: &mut [Node]) {
    let mut uses = HashMap::<String, usize>::new();
    nodes.iter().filter_map(|node| node.id.clone()).for_each(|id| *uses.entry(id).or_default() += 1);
    for node in nodes {
        node.id.take_if(|id| uses[id] > 1);
    }
}
