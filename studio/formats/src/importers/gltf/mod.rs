//! glTF 2.0.
//!
//! The `gltf` crate refuses files that every viewer shows, and trusts indices and sizes that it should not, so the
//! document is read into plain structs and checked as it is used. What the default scene does not use is not judged.

mod accessor;
mod animations;
mod attachments;
mod attributes;
mod buffers;
mod component;
mod container;
mod document;
mod draco;
mod extensions;
mod hierarchy;
mod instances;
mod mappings;
mod materials;
mod meshes;
mod meshopt;
mod morphs;
mod nodes;
mod primitive;
mod skins;
mod textures;
mod topology;
mod transforms;
mod whole;

use std::path::Path;

use crate::assembly::warnings::Warnings;
use crate::error::Result;
use crate::references::References;
use crate::{DecodeError, Model};
use buffers::Buffers;
use document::Whole;
use hierarchy::Hierarchy;
use materials::Materials;

/// Takes a warning about the part that is being read.
type Warn<'a> = &'a mut dyn FnMut(&str);

pub(super) fn read(bytes: &[u8], path: &Path) -> Result<Model> {
    let (document, binary_chunk) = container::open(bytes)?;
    let mut warnings = Warnings::default();
    extensions::check(&document, &mut warnings)?;
    let mut references = References::beside(path);
    let buffers = Buffers::load(&document, binary_chunk, &mut references)?;
    let hierarchy = Hierarchy::of(&document, &mut warnings)?;
    let scene = nodes::read(&buffers, &hierarchy, &mut warnings)?;

    let mut materials = Materials::new(&buffers, &mut references);
    let meshes = meshes::read(&buffers, &scene.meshes, &mut materials, &mut warnings)?;
    let (materials, textures) = materials.finish();
    let clips = animations::read(&buffers, &scene.places, &mut warnings)?;
    Ok(Model {
        nodes: scene.nodes,
        meshes,
        materials,
        textures,
        clips,
        files: references.into_files(),
        warnings: warnings.into_lines(),
    })
}

/// The entry that an index names, in the document's list called `name`.
fn entry<'a, T>(list: &'a [T], name: &str, Whole(index): Whole) -> Result<&'a T> {
    list.get(index).ok_or_else(|| DecodeError::new(format!("{name}[{index}] does not exist; there are {}", list.len())))
}

/// For `map_err`: places an error in an entry of one of the document's lists.
fn within(name: &'static str, index: usize) -> impl Fn(DecodeError) -> DecodeError {
    move |error| error.within(format_args!("{name}[{index}]"))
}
