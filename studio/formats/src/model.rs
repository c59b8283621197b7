//! What every model format is read into.

use std::path::{Path, PathBuf};

use loam_scene::{MeshData, Record, Transform};

use crate::{ReadError, gltf, read_file};

/// The limit on a model file, and on its buffers together.
pub const MAX_MODEL_BYTES: u64 = 1 << 30;

/// A file's default scene and what it uses, in metres with Y up. Indices point into this model's lists.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Model {
    /// Parents come before their children, and siblings keep the file's order.
    pub nodes: Vec<Node>,
    pub meshes: Vec<Mesh>,
    pub materials: Vec<Material>,
    pub textures: Vec<Texture>,
    /// The other files that were read or looked for. A change to one may change the model.
    pub files: Vec<PathBuf>,
    /// What was mended or left out. They do not name the model's own file.
    pub warnings: Vec<String>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Node {
    /// An identity that outlasts renaming, if the file has one. No two nodes share it.
    pub id: Option<String>,
    /// Never empty, but not unique.
    pub name: String,
    pub parent: Option<usize>,
    pub transform: Transform,
    pub mesh: Option<usize>,
    /// The values of a `Light` component.
    pub light: Option<Record>,
    /// The values of a `Camera` component.
    pub camera: Option<Record>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Mesh {
    pub name: String,
    pub data: MeshData,
    /// One for each part; `None` is the default material.
    pub materials: Vec<Option<usize>>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Material {
    pub name: String,
    /// The values of a `Material` asset, but for its textures.
    pub values: Record,
    /// The name of a field, and the texture that goes in it.
    pub textures: Vec<(&'static str, usize)>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Texture {
    pub name: String,
    /// An image file whose header has been checked.
    pub bytes: Vec<u8>,
}

/// Reads a `.gltf` or `.glb` file, whichever its content shows it to be.
pub fn read_model(path: &Path) -> Result<Model, ReadError> {
    let bytes = read_file(path, MAX_MODEL_BYTES)?;
    gltf::read(&bytes, path).map_err(|error| error.in_file(path))
}
