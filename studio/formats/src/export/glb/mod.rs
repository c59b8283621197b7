//! Binary glTF 2.0. The specification is stricter than Loam, so whatever it forbids is mended on the way out.

mod animations;
mod document;
mod extras;
mod materials;
mod meshes;
mod nodes;

use serde_json::json;

use super::Scene;
use crate::DecodeError;
use document::Document;

pub fn write_glb(scene: &Scene) -> Result<Vec<u8>, DecodeError> {
    let mut document = Document::default();
    materials::write(scene, &mut document)?;
    nodes::write(scene, &mut document);
    scene.clips.iter().for_each(|clip| animations::write(scene, clip, &mut document));

    let roots = Vec::from_iter((0..scene.nodes.len()).filter(|node| scene.nodes[*node].parent.is_none()));
    let mut entry = json!({ "name": scene.name });
    if !roots.is_empty() {
        entry["nodes"] = json!(roots);
    }
    document.add("scenes", entry);
    document.into_glb()
}
