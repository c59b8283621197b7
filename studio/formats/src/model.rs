//! What every model format is read into.

use std::path::PathBuf;

use loam_scene::animation::Track;
use loam_scene::{MeshData, Record, Transform};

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
    /// In the order of the file.
    pub clips: Vec<Clip>,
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
    /// For a skinned mesh, the node of each of its skin's joints.
    pub joints: Vec<usize>,
    /// For a mesh with morph targets, the weight of each; or none, if they are the mesh's own.
    pub weights: Vec<f32>,
    /// The values of a `Light` component.
    pub light: Option<Record>,
    /// The values of a `Camera` component.
    pub camera: Option<Record>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Clip {
    pub name: String,
    /// Seconds, on the file's own time axis.
    pub start: f32,
    pub end: f32,
    /// Each is consistent, and names one of the model's nodes.
    pub tracks: Vec<Track>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Mesh {
    pub name: String,
    pub data: MeshData,
    /// One for each part, and then for each stroke; `None` is the default material.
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
    /// An image file whose header has been checked; or none, if the image is missing.
    pub bytes: Vec<u8>,
    /// How the model refers to an image that could not be found or read.
    pub missing: Option<String>,
}

impl Node {
    /// One that holds nothing, where its parent is.
    pub fn new(name: String, parent: Option<usize>) -> Self {
        let (joints, weights) = (Vec::new(), Vec::new());
        Self {
            id: None,
            name,
            parent,
            transform: Transform::IDENTITY,
            mesh: None,
            joints,
            weights,
            light: None,
            camera: None,
        }
    }
}
