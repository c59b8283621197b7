use std::sync::Arc;

use glam::{Affine3A, Vec3};
use loam_scene::{Color, Influence, MeshData, MorphTarget, Pose, Skin, StrokeKind};
use rustc_hash::FxHashMap;
use serde_json::{Value, json};

use super::document::{Document, Usage, decimal, state_range};
use crate::export::Scene;

/// Writes each of the scene's meshes when a node first asks for it.
#[derive(Default)]
pub(super) struct Meshes {
    meshes: FxHashMap<(usize, bool), Option<usize>>,
    geometries: FxHashMap<(*const MeshData, bool), Geometry>,
}

struct Geometry {
    attributes: Value,
    targets: Vec<Value>,
    /// For each part and stroke that has any, its mode and indices.
    primitives: Vec<Option<(u32, usize)>>,
    /// What a mesh shows only when it is deformed.
    morphs: Vec<(String, f32)>,
}

impl Meshes {
    /// `None` if it has nothing to draw. A skin that is not `kept` is baked in at rest, with the morph targets.
    pub(super) fn index(
        &mut self,
        scene: &Scene,
        index: usize,
        keeps_skin: bool,
        document: &mut Document,
    ) -> Option<usize> {
        if let Some(known) = self.meshes.get(&(index, keeps_skin)) {
            return *known;
        }
        let mesh = &scene.meshes[index];
        let geometry =
            self.geometries.entry((Arc::as_ptr(&mesh.data), keeps_skin)).or_insert_with(|| match mesh.data.skin {
                Some(_) if !keeps_skin => geometry(&mesh.data.posed(Affine3A::IDENTITY, &Pose::default()), document),
                _ => geometry(&mesh.data, document),
            });
        let primitive = |(primitive, &material): (&Option<(u32, usize)>, &usize)| {
            let (mode, indices) = (*primitive)?;
            let mut attributes = geometry.attributes.clone();
            if attributes.get("TEXCOORD_1").is_none()
                && scene.materials[material].1.mappings.iter().any(|it| it.second_uvs)
            {
                attributes["TEXCOORD_1"] = attributes["TEXCOORD_0"].clone();
            }
            let mut entry = json!({ "attributes": attributes, "indices": indices, "mode": mode, "material": material });
            if !geometry.targets.is_empty() {
                entry["targets"] = json!(geometry.targets);
            }
            Some(entry)
        };
        let primitives = Vec::from_iter(geometry.primitives.iter().zip(&mesh.materials).filter_map(primitive));
        let written = (!primitives.is_empty()).then(|| {
            let mut entry = json!({ "name": mesh.name, "primitives": primitives });
            if !geometry.morphs.is_empty() {
                entry["weights"] = geometry.morphs.iter().map(|(_, weight)| decimal(*weight)).collect();
                entry["extras"]["targetNames"] = geometry.morphs.iter().map(|(name, _)| name.as_str()).collect();
            }
            document.add("meshes", entry)
        });
        *self.meshes.entry((index, keeps_skin)).or_insert(written)
    }
}

fn geometry(mesh: &MeshData, document: &mut Document) -> Geometry {
    const TRIANGLES: u32 = 4;
    let parts = mesh.parts.iter().map(|part| (TRIANGLES, &mesh.indices[part.start as usize..part.end as usize]));
    let strokes = mesh.strokes.iter().map(|stroke| (u32::from(stroke.kind == StrokeKind::Lines), &stroke.indices[..]));
    let write_indices = |(mode, indices): (u32, &[u32])| {
        (!indices.is_empty()).then(|| match mesh.vertices.len() {
            ..=0xffff => {
                (mode, document.accessor(&Vec::from_iter(indices.iter().map(|index| *index as u16)), 1, Usage::Indices))
            }
            _ => (mode, document.accessor(indices, 1, Usage::Indices)),
        })
    };
    let primitives = Vec::from_iter(parts.chain(strokes).map(write_indices));
    if primitives.iter().all(Option::is_none) {
        return Geometry { attributes: Value::Null, targets: Vec::new(), primitives, morphs: Vec::new() };
    }
    Geometry {
        attributes: attributes(mesh, document),
        targets: mesh.morphs.iter().map(|morph| target(morph, mesh.vertices.len(), document)).collect(),
        primitives,
        morphs: mesh.morphs.iter().map(|morph| (morph.name.to_string(), morph.weight)).collect(),
    }
}

fn attributes(mesh: &MeshData, document: &mut Document) -> Value {
    let vertices = || mesh.vertices.iter();
    let normals =
        Vec::from_iter(vertices().flat_map(|vertex| Vec3::from(vertex.normal).normalize_or(Vec3::Y).to_array()));
    let mut attributes = json!({
        "POSITION": document.accessor_with_range(&Vec::from_iter(vertices().map(|vertex| vertex.position)), Usage::Vertices),
        "NORMAL": document.accessor(&normals, 3, Usage::Vertices),
        "TEXCOORD_0": document.accessor(&Vec::from_iter(vertices().flat_map(|vertex| vertex.uv)), 2, Usage::Vertices),
    });
    if !mesh.second_uvs.is_empty() {
        attributes["TEXCOORD_1"] = json!(document.accessor(mesh.second_uvs.as_flattened(), 2, Usage::Vertices));
    }
    if !mesh.tangents.is_empty() {
        let unit = |tangent: &[f32; 4]| {
            Vec3::from_slice(tangent).normalize_or(Vec3::X).extend(1f32.copysign(tangent[3])).to_array()
        };
        attributes["TANGENT"] =
            json!(document.accessor(&Vec::from_iter(mesh.tangents.iter().flat_map(unit)), 4, Usage::Vertices));
    }
    if vertices().any(|vertex| vertex.color != [u8::MAX; 4]) {
        let linear = |color: [u8; 4]| Color(color.map(|channel| f32::from(channel) / 255.0)).to_linear();
        let colors =
            vertices().flat_map(|vertex| linear(vertex.color).map(|channel| (channel * 65535.0).round() as u16));
        let mut accessor = document.describe(&Vec::from_iter(colors), 4, Usage::Vertices);
        accessor["normalized"] = json!(true);
        attributes["COLOR_0"] = json!(document.add("accessors", accessor));
    }
    mesh.skin.iter().for_each(|skin| add_influences(skin, &mut attributes, document));
    attributes
}

fn add_influences(skin: &Skin, attributes: &mut Value, document: &mut Document) {
    let mut sets = vec![(Vec::<u16>::new(), Vec::<f32>::new()); skin.influences_per_vertex.div_ceil(4)];
    let mut merged: Vec<Influence> = Vec::new();
    for influences in skin.influences.chunks_exact(skin.influences_per_vertex) {
        // A joint may be named only once, and an unused place must name joint 0.
        merged.clear();
        for influence in influences.iter().filter(|influence| influence.weight > 0.0) {
            match merged.iter_mut().find(|other| other.joint == influence.joint) {
                Some(same) => same.weight += influence.weight,
                None => merged.push(*influence),
            }
        }
        merged.resize(sets.len() * 4, Influence::default());
        let total: f64 = merged.iter().map(|influence| f64::from(influence.weight)).sum();
        for ((joints, weights), four) in sets.iter_mut().zip(merged.chunks_exact(4)) {
            joints.extend(four.iter().map(|influence| influence.joint as u16));
            weights.extend(four.iter().map(|influence| (f64::from(influence.weight) / total.max(1e-30)) as f32));
        }
    }
    for (set, (joints, weights)) in sets.iter().enumerate() {
        attributes[format!("JOINTS_{set}")] = json!(document.accessor(joints, 4, Usage::Vertices));
        attributes[format!("WEIGHTS_{set}")] = json!(document.accessor(weights, 4, Usage::Vertices));
    }
}

fn target(morph: &MorphTarget, vertex_count: usize, document: &mut Document) -> Value {
    let moved = (!morph.vertices.is_empty()).then(|| document.view(&morph.vertices, Usage::Other));
    let mut sparse = |offsets: &[[f32; 3]]| {
        let mut accessor = json!({ "componentType": 5126, "count": vertex_count, "type": "VEC3" });
        if let Some(moved) = moved {
            accessor["sparse"] = json!({
                "count": offsets.len(),
                "indices": { "bufferView": moved, "componentType": 5125 },
                "values": { "bufferView": document.view(offsets, Usage::Other) },
            });
        }
        state_range(&mut accessor, offsets.iter().copied().chain((offsets.len() < vertex_count).then_some([0.0; 3])));
        document.add("accessors", accessor)
    };
    let mut target = json!({ "POSITION": sparse(&morph.positions) });
    if !morph.normals.is_empty() {
        target["NORMAL"] = json!(sparse(&morph.normals));
    }
    target
}
