//! The model's nodes, and which meshes they ask for.

use std::ops::Range;

use serde_json::Value;

use super::attachments::{self, Lights};
use super::buffers::Buffers;
use super::document::{self, Document, Whole};
use super::hierarchy::Hierarchy;
use super::meshes::{WantedMesh, WantedMeshes};
use super::{Result, entry, instances, transforms, within};
use crate::Node;
use crate::assembly::allowance::Cost;
use crate::assembly::values::tidy_name;
use crate::assembly::warnings::Warnings;

pub(super) struct Scene {
    pub(super) nodes: Vec<Node>,
    pub(super) meshes: Vec<WantedMesh>,
    /// For each of the document's nodes; `None` if the model does not have it.
    pub(super) places: Vec<Option<Place>>,
}

/// Where one of the document's nodes is among the model's.
#[derive(Clone)]
pub(super) struct Place {
    pub(super) node: usize,
    /// The nodes that show its mesh: itself, or its instances.
    pub(super) holders: Range<usize>,
    pub(super) morph_targets: usize,
}

pub(super) fn read(buffers: &Buffers, hierarchy: &Hierarchy, warnings: &mut Warnings) -> Result<Scene> {
    let document = buffers.document;
    buffers.allowance.spend(Cost::Nodes, hierarchy.scene.len() + hierarchy.outside_joints.len())?;
    let (lights, meshes, places) = (Lights::of(document), WantedMeshes::default(), vec![None; document.nodes.len()]);
    let mut reader = Reader { buffers, hierarchy, lights, meshes, nodes: Vec::new(), places };
    for &index in &hierarchy.scene {
        reader.add(index).and_then(|node| reader.attach(index, node, warnings)).map_err(within("nodes", index))?;
    }
    for &index in &hierarchy.outside_joints {
        reader.add(index).map_err(within("nodes", index))?;
    }
    if document.nodes.is_empty() {
        reader.add_loose_meshes(warnings)?;
    }
    if reader.nodes.is_empty() {
        warnings.add("the scene is empty");
    }
    reader.bind_joints();
    Ok(Scene { nodes: reader.nodes, meshes: reader.meshes.list, places: reader.places })
}

struct Reader<'a> {
    buffers: &'a Buffers<'a>,
    hierarchy: &'a Hierarchy,
    lights: Lights<'a>,
    meshes: WantedMeshes,
    nodes: Vec<Node>,
    places: Vec<Option<Place>>,
}

impl Reader<'_> {
    /// Adds one of the document's nodes without what it holds, and gives its index in the model.
    fn add(&mut self, index: usize) -> Result<usize> {
        let source = &self.buffers.document.nodes[index];
        let name = name(self.buffers.document, source, index);
        let mut parent = self.hierarchy.parents[index].and_then(|parent| self.place_of(parent));
        let (shear, transform) = transforms::of_node(source)?;
        if let Some(transform) = shear {
            self.buffers.allowance.spend(Cost::Nodes, 1)?;
            let above = parent.replace(self.nodes.len());
            self.nodes.push(Node { transform, ..Node::new(format!("{name} (shear)"), above) });
        }
        let node = self.nodes.len();
        self.nodes.push(Node { id: stable_id(&source.extras), transform, ..Node::new(name, parent) });
        self.places[index] = Some(Place { node, holders: node..node, morph_targets: 0 });
        Ok(node)
    }

    /// Gives the newest node its camera, light and mesh.
    fn attach(&mut self, index: usize, node: usize, warnings: &mut Warnings) -> Result<()> {
        let Buffers { document, allowance, .. } = self.buffers;
        let source = &document.nodes[index];
        let camera = source.camera.map(|camera| entry(&document.cameras, "cameras", camera)).transpose()?;
        let light = source.extensions.punctual.light.map(|light| self.lights.read(light, warnings)).transpose()?;
        (self.nodes[node].camera, self.nodes[node].light) = (camera.map(attachments::camera), light.flatten());

        let Some(mesh) = source.mesh else { return Ok(()) };
        let instancing = &source.extensions.instancing.attributes;
        let instances =
            instances::read(self.buffers, instancing).map_err(|error| error.within("EXT_mesh_gpu_instancing"))?;
        if instances.is_some() && source.skin.is_some() {
            warnings.add(format_args!("nodes[{index}]: its skin was ignored, as it would put all instances together"));
        }
        let skin = source.skin.filter(|_| instances.is_none());
        let Some(mesh) = self.meshes.want(self.buffers, mesh, skin, warnings)? else { return Ok(()) };
        let first_holder = node + usize::from(instances.is_some());
        for (transform, number) in instances.into_iter().flatten().zip(1..) {
            let name = format!("{} {number}", self.nodes[node].name);
            self.nodes.push(Node { transform, ..Node::new(name, Some(node)) });
        }

        let (holders, &WantedMesh { rig, morph_targets, .. }) =
            (first_holder..self.nodes.len(), &self.meshes.list[mesh]);
        let joints = rig.map_or(0, |rig| document.skins[rig.skin.0].joints.len());
        allowance.spend(Cost::Bindings, holders.len().saturating_mul(joints + morph_targets))?;
        let given = source.weights.as_deref().unwrap_or_default().iter().copied().chain(std::iter::repeat(0.0));
        let has_own_weights = source.weights.as_ref().is_some_and(|weights| !weights.is_empty());
        let weights: Vec<_> = given.take(if has_own_weights { morph_targets } else { 0 }).collect();
        for holder in &mut self.nodes[holders.clone()] {
            (holder.mesh, holder.weights) = (Some(mesh), weights.clone());
        }
        self.places[index] = Some(Place { node, holders, morph_targets });
        Ok(())
    }

    /// A file with no nodes is a library of meshes, and they are what its user wants.
    fn add_loose_meshes(&mut self, warnings: &mut Warnings) -> Result<()> {
        self.buffers.allowance.spend(Cost::Nodes, self.buffers.document.meshes.len())?;
        for (index, source) in self.buffers.document.meshes.iter().enumerate() {
            let mesh = self.meshes.want(self.buffers, Whole(index), None, warnings)?;
            let name = tidy_name(source.name.as_deref()).unwrap_or_else(|| format!("Mesh {index}"));
            self.nodes.push(Node { mesh, ..Node::new(name, None) });
        }
        Ok(())
    }

    /// This comes last, since a joint may follow the mesh that it bends.
    fn bind_joints(&mut self) {
        let document = self.buffers.document;
        for &index in &self.hierarchy.scene {
            let Some((node, skin)) = self.place_of(index).zip(document.nodes[index].skin) else { continue };
            let Some(rig) = self.nodes[node].mesh.and_then(|mesh| self.meshes.list[mesh].rig) else { continue };
            let joints = document.skins[skin.0].joints.iter().filter_map(|joint| self.place_of(joint.0));
            self.nodes[node].joints = joints.chain(rig.has_rigid_part.then_some(node)).collect();
        }
    }

    fn place_of(&self, index: usize) -> Option<usize> {
        self.places[index].as_ref().map(|place| place.node)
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
