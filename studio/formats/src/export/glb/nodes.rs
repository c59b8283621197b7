use std::f32::consts::FRAC_PI_2;

use glam::{Mat4, Quat, Vec3};
use loam_scene::Skin;
use loam_scene::draw::{Lens, Light, LightKind, Projection};
use rustc_hash::{FxHashMap, FxHashSet};
use serde_json::{Value, json};

use super::document::{Document, LIGHTS, Usage, decimal, decimals};
use super::extras;
use super::meshes::Meshes;
use crate::export::{Scene, SceneNode};
use crate::lighting::{LAMP_DISTANCE, LUX_OF_THE_SUN};

/// Writes each node at the index that it has in the scene.
pub(super) fn write(scene: &Scene, document: &mut Document) {
    let mut children = vec![Vec::new(); scene.nodes.len()];
    for (index, node) in scene.nodes.iter().enumerate() {
        node.parent.into_iter().for_each(|parent| children[parent].push(index));
    }
    let (mut meshes, mut skins) = (Meshes::default(), Skins::default());
    for (node, children) in scene.nodes.iter().zip(children) {
        let mut entry = placed(node);
        if !children.is_empty() {
            entry["children"] = json!(children);
        }
        let skin = kept_skin(scene, node);
        if let Some(mesh) = node.mesh.and_then(|mesh| meshes.index(scene, mesh, skin.is_some(), document)) {
            entry["mesh"] = json!(mesh);
            skin.into_iter().for_each(|skin| entry["skin"] = json!(skins.index(skin, &node.joints, document)));
            let weights = weights(scene, node);
            if !weights.is_empty() {
                entry["weights"] = decimals(&weights);
            }
        }
        if let Some(lens) = &node.camera {
            entry["camera"] = json!(document.add("cameras", camera(&node.name, lens)));
        }
        if let Some(source) = &node.light {
            let light = document.add(LIGHTS, light(node, source));
            document.extend(&mut entry, LIGHTS, json!({ "light": light }));
        }
        extras::of(scene, node).into_iter().for_each(|extras| entry["extras"] = extras);
        document.add("nodes", entry);
    }
}

/// The weight of each morph target that the node's mesh has in the file.
pub(super) fn weights(scene: &Scene, node: &SceneNode) -> Vec<f32> {
    let data = node.mesh.map(|mesh| &scene.meshes[mesh].data);
    let data = data.filter(|data| data.skin.is_none() || kept_skin(scene, node).is_some());
    let morphs = data.into_iter().flat_map(|data| data.morphs.iter().enumerate());
    morphs.map(|(index, morph)| node.weights.get(index).copied().unwrap_or(morph.weight)).collect()
}

/// glTF wants a skin's joints to be distinct, and in one tree.
fn kept_skin<'a>(scene: &'a Scene, node: &SceneNode) -> Option<&'a Skin> {
    let skin = scene.meshes[node.mesh?].data.skin.as_ref()?;
    let root = |joint: &usize| std::iter::successors(Some(*joint), |node| scene.nodes[*node].parent).last();
    let fits = node.joints.len() == skin.inverse_binds.len()
        && node.joints.len() <= usize::from(u16::MAX)
        && FxHashSet::from_iter(&node.joints).len() == node.joints.len()
        && FxHashSet::from_iter(node.joints.iter().map(root)).len() == 1;
    fits.then_some(skin)
}

/// The meshes of one character mostly have the same skin, and other programs make a skeleton of each that differs.
#[derive(Default)]
struct Skins {
    binds: FxHashMap<Vec<u32>, usize>,
    skins: FxHashMap<(usize, Vec<usize>), usize>,
}

impl Skins {
    fn index(&mut self, skin: &Skin, joints: &[usize], document: &mut Document) -> usize {
        let numbers = Vec::from_iter(skin.inverse_binds.iter().flat_map(|bind| Mat4::from(*bind).to_cols_array()));
        let binds = self.binds.entry(bytemuck::cast_slice(&numbers).to_vec());
        let binds = *binds.or_insert_with(|| document.accessor(&numbers, 16, Usage::Other));
        let new = || document.add("skins", json!({ "joints": joints, "inverseBindMatrices": binds }));
        *self.skins.entry((binds, joints.to_vec())).or_insert_with(new)
    }
}

fn placed(node: &SceneNode) -> Value {
    let (mut entry, transform) = (json!({ "name": node.name }), node.transform);
    if transform.position != Vec3::ZERO {
        entry["translation"] = decimals(&transform.position.to_array());
    }
    if transform.rotation != Quat::IDENTITY {
        let unit = glam::Vec4::from(transform.rotation).normalize_or(glam::Vec4::W);
        entry["rotation"] = decimals(&unit.to_array().map(|part| part.clamp(-1.0, 1.0)));
    }
    if transform.scale != Vec3::ONE {
        entry["scale"] = decimals(&transform.scale.to_array());
    }
    entry
}

fn camera(name: &str, lens: &Lens) -> Value {
    const WIDE_SCREEN: f32 = 16.0 / 9.0;
    let (kind, mut projection) = match lens.projection {
        Projection::Perspective { degrees_high } => {
            ("perspective", json!({ "yfov": decimal(degrees_high.to_radians()) }))
        }
        Projection::Orthographic { metres_high } => (
            "orthographic",
            json!({ "xmag": decimal(metres_high / 2.0 * WIDE_SCREEN), "ymag": decimal(metres_high / 2.0) }),
        ),
    };
    (projection["znear"], projection["zfar"]) = (decimal(lens.near), decimal(lens.far));
    json!({ "name": name, "type": kind, kind: projection })
}

fn light(node: &SceneNode, light: &Light) -> Value {
    let brightest = light.color.max_element().min(1e12);
    let color = if brightest > 0.0 { (light.color / brightest).clamp(Vec3::ZERO, Vec3::ONE) } else { Vec3::ONE };
    let mut entry = json!({ "name": node.name, "color": decimals(&color.to_array()) });
    let lux = brightest.max(0.0) * LUX_OF_THE_SUN as f32;
    if light.kind == LightKind::Directional {
        (entry["type"], entry["intensity"]) = (json!("directional"), decimal(lux));
        return entry;
    }
    (entry["type"], entry["intensity"]) = (json!("point"), decimal(lux * LAMP_DISTANCE.powi(2) as f32));
    entry["range"] = decimal(light.range.max(0.001));
    if let LightKind::Spot { degrees_across, .. } = light.kind {
        let outer = (degrees_across / 2.0).to_radians().min(FRAC_PI_2 * 0.9999);
        let inner = outer * (1.0 - light.softness).clamp(0.0, 0.999);
        entry["type"] = json!("spot");
        entry["spot"] = json!({ "innerConeAngle": decimal(inner), "outerConeAngle": decimal(outer) });
    }
    entry
}
