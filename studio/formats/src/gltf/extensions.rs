use super::Result;
use super::document::Document;
use crate::DecodeError;
use crate::warnings::Warnings;

const READ: [&str; 8] = [
    "EXT_mesh_gpu_instancing",
    "EXT_texture_webp",
    "KHR_lights_punctual",
    "KHR_materials_emissive_strength",
    "KHR_materials_pbrSpecularGlossiness",
    "KHR_materials_unlit",
    "KHR_mesh_quantization",
    "KHR_texture_transform",
];

/// Refuses a file that needs an extension for its shape, and warns of the others that are not read.
pub(super) fn check(document: &Document, warnings: &mut Warnings) -> Result<()> {
    let is_unread = |name: &&String| !READ.contains(&name.as_str());
    let changes_only_looks = |name: &str| name.contains("_materials_") || name.contains("_texture_");
    if let Some(name) = document.extensions_required.iter().filter(is_unread).find(|name| !changes_only_looks(name)) {
        let error = match name.as_str() {
            "KHR_draco_mesh_compression" => draco_refusal(),
            "EXT_meshopt_compression" | "KHR_meshopt_compression" => meshopt_refusal(),
            _ => DecodeError::new(format!("the file needs {name}, which is not supported; export it without")),
        };
        return Err(error.within("extensionsRequired"));
    }
    for name in document.extensions_used.iter().chain(&document.extensions_required).filter(is_unread) {
        warnings.add(format_args!("the extension {name} is not supported and was ignored"));
    }
    Ok(())
}

pub(super) fn draco_refusal() -> DecodeError {
    DecodeError::new(
        "Draco compression is not supported; export the model without it (in Blender, clear Data > Compression)",
    )
}

pub(super) fn meshopt_refusal() -> DecodeError {
    DecodeError::new("meshopt compression is not supported; export the model without it (in gltfpack, leave out -c)")
}
