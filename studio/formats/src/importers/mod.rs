//! The model formats. Each is a module, and a row of [`IMPORTERS`].

mod collada;
mod gltf;
mod obj;

use std::path::Path;

use crate::assembly::finish::finish;
use crate::error::Result;
use crate::file::{extension_of, read_whole, refuse_git_placeholder};
use crate::{DecodeError, MAX_MODEL_BYTES, Model, ReadError};

/// Makes a model of a file's bytes. The path tells where the files that it names are.
type Read = fn(&[u8], &Path) -> Result<Model>;

/// The extensions of each format, in lower case. Its reader tells them apart by content.
const IMPORTERS: &[(&[&str], Read)] = &[
    (&["gltf", "glb"], gltf::read),   // glTF 2.0
    (&["dae", "zae"], collada::read), // COLLADA
    (&["obj"], obj::read),            // Wavefront OBJ
];

/// Reads a model in the format that the file's extension names.
pub fn read_model(path: &Path) -> Result<Model, ReadError> {
    read_finished(path).map_err(|error| error.in_file(path))
}

pub(crate) fn extensions() -> Vec<&'static str> {
    IMPORTERS.iter().flat_map(|(extensions, _)| *extensions).copied().collect()
}

fn read_finished(path: &Path) -> Result<Model> {
    let extension = extension_of(path);
    let Some((_, read)) = IMPORTERS.iter().find(|(extensions, _)| extensions.contains(&extension.as_str())) else {
        return Err(DecodeError::new(format!("a model's name ends in one of .{}", extensions().join(", ."))));
    };
    let bytes = read_whole(path, MAX_MODEL_BYTES)?;
    refuse_git_placeholder(&bytes)?;
    finish(read(&bytes, path)?)
}
