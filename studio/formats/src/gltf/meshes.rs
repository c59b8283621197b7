//! The meshes that the scene uses. They are all counted before any is built, so that too many are refused at once.

use std::collections::HashMap;
use std::collections::hash_map::Entry;

use glam::DAffine3;
use loam_scene::MeshData;

use super::buffers::Buffers;
use super::deform::{Pose, joint_matrices};
use super::document::{Document, Whole};
use super::hierarchy::Hierarchy;
use super::materials::Materials;
use super::primitive::{PrimitiveReader, triangle_count};
use super::{Result, entry, within};
use crate::values::tidy_name;
use crate::warnings::Warnings;
use crate::{DecodeError, Mesh};

const MAX_TRIANGLES: usize = 10_000_000;

/// One of the document's meshes, in the pose that a node gives it.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct WantedMesh {
    pub(super) mesh: Whole,
    pub(super) node: Option<usize>,
    pub(super) is_in_world_space: bool,
}

pub(super) struct WantedMeshes<'a> {
    document: &'a Document,
    wanted: Vec<WantedMesh>,
    places: HashMap<WantedMesh, Option<usize>>,
    triangles: usize,
}

impl<'a> WantedMeshes<'a> {
    pub(super) fn of(document: &'a Document) -> Self {
        Self { document, wanted: Vec::new(), places: HashMap::new(), triangles: 0 }
    }

    /// The index that the mesh will have in the model, or `None` if it has no triangles.
    pub(super) fn want(&mut self, mut wanted: WantedMesh, warnings: &mut Warnings) -> Result<Option<usize>> {
        let nodes = &self.document.nodes;
        wanted.node.take_if(|node| nodes[*node].skin.is_none() && nodes[*node].weights.is_none());
        if let Some(place) = self.places.get(&wanted) {
            return Ok(*place);
        }
        let mut has_triangles = false;
        for (index, primitive) in entry(&self.document.meshes, "meshes", wanted.mesh)?.primitives.iter().enumerate() {
            let place = format_args!("meshes[{}].primitives[{index}]", wanted.mesh.0);
            let triangles = triangle_count(self.document, primitive).map_err(|error| error.within(place))?;
            if triangles == 0 {
                warnings
                    .add(format_args!("{place} was left out: it has no triangles, and points and lines are not read"));
            }
            has_triangles |= triangles > 0;
            self.triangles = self.triangles.saturating_add(triangles.max(1));
            if self.triangles > MAX_TRIANGLES {
                return Err(DecodeError::at(
                    place,
                    format!("the model has more than {MAX_TRIANGLES} triangles, the limit"),
                ));
            }
        }
        let place = has_triangles.then_some(self.wanted.len());
        self.wanted.extend(place.map(|_| wanted));
        self.places.insert(wanted, place);
        Ok(place)
    }

    pub(super) fn finish(self) -> Vec<WantedMesh> {
        self.wanted
    }
}

pub(super) fn read(
    document: &Document,
    buffers: &Buffers,
    hierarchy: &Hierarchy,
    wanted: &[WantedMesh],
    materials: &mut Materials,
    warnings: &mut Warnings,
) -> Result<Vec<Mesh>> {
    let mut reader = PrimitiveReader::new(buffers);
    let mut skins = HashMap::<Whole, Vec<_>>::new();
    let mut meshes = Vec::with_capacity(wanted.len());
    for &WantedMesh { mesh: Whole(index), node, is_in_world_space } in wanted {
        let source = &document.meshes[index];
        let mut pose = Pose { weights: &source.weights, joints: None, to_node: DAffine3::IDENTITY };
        if let Some(node) = node {
            pose.weights = document.nodes[node].weights.as_ref().unwrap_or(&source.weights);
            if let Some(skin) = document.nodes[node].skin {
                pose.joints = Some(match skins.entry(skin) {
                    Entry::Occupied(known) => known.into_mut(),
                    Entry::Vacant(new) => {
                        new.insert(joint_matrices(buffers, hierarchy, skin).map_err(within("nodes", node))?)
                    }
                });
            }
            if !is_in_world_space {
                pose.to_node = hierarchy.world_matrices[node].inverse();
            }
        }

        let name = tidy_name(source.name.as_deref()).unwrap_or_else(|| format!("Mesh {index}"));
        let mut mesh = Mesh { name, data: MeshData::default(), materials: Vec::new() };
        for (number, primitive) in source.primitives.iter().enumerate() {
            if triangle_count(document, primitive)? == 0 {
                continue;
            }
            let place = format_args!("meshes[{index}].primitives[{number}]");
            let material = primitive.material.map(|material| materials.read(material, warnings));
            let (material, mapping) = material.transpose().map_err(|error| error.within(place))?.unzip();
            let warn = &mut |warning: &str| warnings.add(format_args!("{place}: {warning}"));
            reader
                .append(primitive, &pose, mapping.flatten(), &mut mesh.data, warn)
                .map_err(|error| error.within(place))?;
            mesh.materials.push(material);
        }
        meshes.push(mesh);
    }
    Ok(meshes)
}
