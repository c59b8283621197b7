use std::sync::Arc;

use glam::{Affine3A, Vec3};
use loam_formats::{Clip, Material, Mesh, Model, Node, Texture, levels_of_detail};
use loam_mud::Blob;
use loam_scene::animation::{ClipData, ClipNode};
use loam_scene::codec::Codec;
use loam_scene::{Bounds, ContentHash, MeshData, Name, Pose, Record, Transform};
use rayon::prelude::*;

use crate::import::blobs::ImagePool;
use crate::import::settings::named_collider;

/// A model whose bulk data is compressed.
pub(in crate::import) struct PackedModel {
    pub(super) nodes: Vec<Node>,
    pub(in crate::import) meshes: Vec<PackedPart>,
    pub(in crate::import) materials: Vec<PackedPart>,
    pub(in crate::import) textures: Vec<PackedPart>,
    pub(in crate::import) clips: Vec<PackedPart>,
    /// For each mesh, the material of each slot.
    pub(super) slots: Vec<Vec<Option<usize>>>,
    /// For each mesh, the name and weight of its morph targets.
    pub(super) morphs: Vec<Vec<(Name, f32)>>,
    /// For each material, its fields that hold textures.
    pub(super) maps: Vec<Vec<(&'static str, usize)>>,
    pub(in crate::import) extent: Record,
}

pub(in crate::import) struct PackedPart {
    pub(in crate::import) name: Name,
    pub(in crate::import) blob: Option<Arc<Blob>>,
    /// But for its references to other parts.
    pub(super) values: Record,
    pub(super) content: ContentHash,
    pub(super) missing: Option<String>,
}

impl PackedModel {
    pub(in crate::import) fn new(mut model: Model, images: &ImagePool) -> Self {
        model.meshes.par_iter_mut().for_each(|mesh| mesh.data.levels = levels_of_detail(&mesh.data));
        let clip_nodes =
            ClipNode::list(model.nodes.iter().map(|node| (node.name.as_str(), node.parent, node.transform)));
        let pack_clip = |Clip { name, start, end, tracks }| PackedPart {
            values: Record::EMPTY.with("start", seconds(start)).with("finish", seconds(end)),
            ..PackedPart::of_blob(&name, Arc::new(Blob::new(&ClipData::new(&clip_nodes, tracks).to_bytes())))
        };
        let pack_texture = |Texture { name, bytes, missing }: &Texture| match missing {
            Some(reference) => {
                PackedPart { missing: missing.clone(), ..PackedPart::new(name, ContentHash::of(reference.as_bytes())) }
            }
            None => PackedPart::of_blob(name, images.share(bytes)),
        };
        let pack_mesh = |mesh: &Mesh| PackedPart::of_blob(&mesh.name, Arc::new(Blob::new(&mesh.data.to_bytes())));
        let (meshes, extent) = rayon::join(|| model.meshes.par_iter().map(pack_mesh).collect(), || extent(&model));
        let textures: Vec<PackedPart> = model.textures.par_iter().map(pack_texture).collect();
        let pack_material = |Material { name, values, textures: maps }: &Material| {
            let maps = Vec::from_iter(maps.iter().map(|(field, map)| (Name::new(field), textures[*map].content)));
            PackedPart {
                values: values.clone(),
                ..PackedPart::new(name, ContentHash::of(&(values.clone(), maps).to_bytes()))
            }
        };
        let morphs_of = |mesh: &Mesh| mesh.data.morphs.iter().map(|morph| (morph.name.clone(), morph.weight)).collect();
        Self {
            clips: model.clips.into_par_iter().map(pack_clip).collect(),
            morphs: model.meshes.iter().map(morphs_of).collect(),
            slots: model.meshes.into_iter().map(|mesh| mesh.materials).collect(),
            materials: model.materials.iter().map(pack_material).collect(),
            maps: model.materials.into_iter().map(|material| material.textures).collect(),
            nodes: model.nodes,
            meshes,
            textures,
            extent,
        }
    }

    /// Of everything that would be stored.
    pub(in crate::import) fn hash(&self) -> ContentHash {
        let mut bytes = self.slots.to_bytes();
        for part in [&self.meshes, &self.materials, &self.textures, &self.clips].into_iter().flatten() {
            bytes.extend((part.name.clone(), (part.content, part.values.clone())).to_bytes());
        }
        for Node { id, name, parent, transform, mesh, joints, weights, light, camera } in &self.nodes {
            let weights = Vec::from_iter(weights.iter().map(|weight| weight.to_bits()));
            let records = vec![Some(transform.difference_from(&Transform::IDENTITY)), light.clone(), camera.clone()];
            bytes.extend(
                (((id.clone(), name.clone()), (*parent, *mesh)), ((joints.clone(), weights), records)).to_bytes(),
            );
        }
        ContentHash::of(&bytes)
    }
}

impl PackedPart {
    fn new(name: &str, content: ContentHash) -> Self {
        Self { name: name.into(), blob: None, values: Record::EMPTY, content, missing: None }
    }

    fn of_blob(name: &str, blob: Arc<Blob>) -> Self {
        let content = blob.hash();
        Self { blob: Some(blob), ..Self::new(name, content) }
    }
}

/// The shortest decimal that gives the same 32-bit number, so that the grid shows 0.8 and not 0.800000011920929.
fn seconds(time: f32) -> f64 {
    time.to_string().parse().unwrap_or(time.into())
}

/// The corners of the box around the model at rest, without the meshes that are named as colliders.
fn extent(model: &Model) -> Record {
    // Past this many, instances count by the boxes of their meshes, which is less tight.
    let mut vertices_left: usize = 20_000_000;
    let mut matrices: Vec<Affine3A> = Vec::with_capacity(model.nodes.len());
    for node in &model.nodes {
        matrices.push(node.parent.map_or(Affine3A::IDENTITY, |parent| matrices[parent]) * node.transform.matrix());
    }
    let mut boxes = vec![None; model.meshes.len()];
    let bounds = |(node, matrix): (&Node, &Affine3A)| {
        let index = node.mesh.filter(|_| named_collider(&node.name).is_none())?;
        let mesh = &model.meshes[index].data;
        let Some(left) = vertices_left.checked_sub(mesh.vertices.len()) else {
            return Some(boxes[index].get_or_insert_with(|| mesh.bounds()).as_ref()?.transformed(matrix));
        };
        vertices_left = left;
        if !mesh.is_deformable() {
            return placed_bounds(mesh, matrix);
        }
        let pose =
            Pose { joints: node.joints.iter().map(|joint| matrices[*joint]).collect(), weights: node.weights.clone() };
        placed_bounds(&mesh.posed(*matrix, &pose), &Affine3A::IDENTITY)
    };
    let whole = model.nodes.iter().zip(&matrices).filter_map(bounds).reduce(Bounds::union);
    let whole = whole.filter(|whole| whole.size().is_finite()).unwrap_or(Bounds::point(Vec3::ZERO));
    Record::EMPTY.with("min", whole.min).with("max", whole.max)
}

fn placed_bounds(mesh: &MeshData, matrix: &Affine3A) -> Option<Bounds> {
    let points = mesh.vertices.iter().map(|vertex| Bounds::point(matrix.transform_point3(vertex.position.into())));
    points.reduce(Bounds::union)
}
