//! COLLADA 1.4 and 1.5, plain or zipped.
//!
//! The document is walked as XML from its scene outwards, so what the scene does not use is not judged. Damage to
//! geometry, skins or transforms is an error. A reference that leads nowhere, and damage to looks or to animation, is a
//! warning.

#![expect(clippy::mutable_key_type, reason = "an element hashes as its place in the document, which never changes")]

mod animation;
mod archive;
mod geometry;
mod scene;
mod shading;
mod source;
mod space;
mod tool;
mod xml;

use std::path::Path;

use crate::Model;
use crate::error::Result;
use crate::references::References;
use animation::Animations;
use archive::Archive;
use geometry::Meshes;
use scene::Hierarchy;
use shading::{Materials, ReadImage};
use xml::Element;

pub(super) fn read(bytes: &[u8], path: &Path) -> Result<Model> {
    let Some(mut archive) = Archive::open(bytes)? else { return read_document(bytes, path, None) };
    let (name, document) = archive.read_document()?;
    read_document(&document, path, Some(&mut archive)).map_err(|error| error.within(format_args!("'{name}'")))
}

fn read_document(bytes: &[u8], path: &Path, archive: Option<&mut Archive>) -> Result<Model> {
    let mut references = References::beside(path);
    let (model, warnings) = xml::with_root(bytes, |root| {
        let mut archive = archive;
        let mut read_image = |uri: &str| {
            archive.as_mut().and_then(|zip| zip.read_image(uri)).unwrap_or_else(|| references.read_image(uri))
        };
        read_root(root, &mut read_image)
    })?;
    Ok(Model { files: references.into_files(), warnings: warnings.into_lines(), ..model })
}

fn read_root<'a>(root: Element<'a>, read_image: ReadImage<'a>) -> Result<Model> {
    if root.tag() != "COLLADA" {
        return Err(root.error("this is XML, but not COLLADA"));
    }
    if let Some(version) = root.attribute("version").filter(|version| ("1.0".."1.4").contains(version)) {
        return Err(root.error(format_args!("version {version} is not read; export the model as COLLADA 1.4 or 1.5")));
    }
    let hierarchy = Hierarchy::of(root)?;
    let mut meshes = Meshes::new(root, Materials::new(root, read_image));
    let (nodes, clips) = scene::read(&hierarchy, &Animations::read(root)?, &mut meshes, root.allowance())?;
    if nodes.is_empty() {
        root.warn_of_file("the scene is empty");
    }
    let (meshes, materials) = meshes.finish();
    let (materials, textures) = materials.finish();
    Ok(Model { nodes, meshes, materials, textures, clips, ..Model::default() })
}
