use super::Result;
use super::document::Document;
use crate::DecodeError;
use crate::assembly::warnings::Warnings;

pub(super) const QUANTIZATION: &str = "KHR_mesh_quantization";

const READ: [&str; 12] = [
    "EXT_mesh_gpu_instancing",
    "EXT_meshopt_compression",
    "EXT_texture_webp",
    "KHR_animation_pointer",
    "KHR_draco_mesh_compression",
    "KHR_lights_punctual",
    "KHR_materials_emissive_strength",
    "KHR_materials_pbrSpecularGlossiness",
    "KHR_materials_unlit",
    "KHR_meshopt_compression",
    "KHR_texture_transform",
    QUANTIZATION,
];

/// How the names of the registered extensions start that are known to leave a model's shape alone.
const ONLY_FOR_LOOKS: [&str; 6] =
    ["EXT_lights_", "EXT_texture_", "KHR_materials_", "KHR_node_visibility", "KHR_texture_", "MSFT_texture_"];

/// Refuses a file that may need an extension for its shape, and warns of the others that are not read.
pub(super) fn check(document: &Document, warnings: &mut Warnings) -> Result<()> {
    let is_unread = |name: &&String| !READ.contains(&name.as_str());
    let may_change_shape = |name: &&String| !ONLY_FOR_LOOKS.iter().any(|start| name.starts_with(start));
    if let Some(name) = document.extensions_required.iter().filter(is_unread).find(may_change_shape) {
        let cause = format!("the file needs {name}, which is not supported; export it without");
        return Err(DecodeError::at("extensionsRequired", cause));
    }
    for name in document.extensions_used.iter().chain(&document.extensions_required).filter(is_unread) {
        warnings.add(format_args!("the extension {name} is not supported and was ignored"));
    }
    Ok(())
}
