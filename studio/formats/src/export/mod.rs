//! Writing a scene for other programs.

mod glb;
mod obj;

use std::sync::Arc;

use glam::DAffine3;
use loam_scene::animation::Track;
use loam_scene::draw::{Lens, Light, Material};
use loam_scene::{ContentHash, Key};
use loam_scene::{MeshData, Name, Record, Transform};
use rustc_hash::FxHashMap;

pub use glb::write_glb;
pub use obj::{material_library, write_obj};

use crate::{DecodeError, decode_image, encode_png, probe_image};

/// What is to be written. Indices point into its lists.
#[derive(Clone, Debug, Default)]
pub struct Scene {
    pub name: String,
    /// Parents come before their children.
    pub nodes: Vec<SceneNode>,
    pub meshes: Vec<SceneMesh>,
    pub materials: Vec<(String, Material)>,
    /// The image files that the materials name. A map that is not here is left out.
    pub images: FxHashMap<ContentHash, Vec<u8>>,
    pub clips: Vec<SceneClip>,
    /// The node of each entity, and the path of each asset, that a component may refer to.
    pub node_of: FxHashMap<Key, usize>,
    pub path_of: FxHashMap<Key, String>,
}

#[derive(Clone, Debug)]
pub struct SceneNode {
    pub name: String,
    pub parent: Option<usize>,
    pub transform: Transform,
    pub mesh: Option<usize>,
    /// The node of each joint of the mesh's skin. Without them, the mesh is written at rest.
    pub joints: Vec<usize>,
    pub weights: Vec<f32>,
    /// Its position and direction are the node's.
    pub light: Option<Light>,
    pub camera: Option<Lens>,
    /// What only Loam knows of the entity, such as its tags.
    pub extras: Record,
    /// The class and the fields of each component that glTF has no place for.
    pub components: Vec<(Name, Record)>,
}

#[derive(Clone, Debug)]
pub struct SceneMesh {
    pub name: String,
    /// Meshes that share it are written with one copy of the vertices.
    pub data: Arc<MeshData>,
    /// One for each part, and then for each stroke.
    pub materials: Vec<usize>,
}

#[derive(Clone, Debug)]
pub struct SceneClip {
    pub name: String,
    /// The stretch of the tracks that it plays.
    pub start: f32,
    pub end: f32,
    /// They name the scene's nodes.
    pub tracks: Vec<Track>,
}

impl SceneNode {
    pub fn new(name: impl Into<String>, parent: Option<usize>, transform: Transform) -> Self {
        let (mesh, joints, weights, light, camera, extras, components) = Default::default();
        Self { name: name.into(), parent, transform, mesh, joints, weights, light, camera, extras, components }
    }
}

impl Scene {
    fn world_matrices(&self) -> Vec<DAffine3> {
        let mut matrices: Vec<DAffine3> = Vec::with_capacity(self.nodes.len());
        for node in &self.nodes {
            let local = node.transform.precise_matrix();
            matrices.push(node.parent.map_or(local, |parent| matrices[parent] * local));
        }
        matrices
    }
}

/// The image as PNG or JPEG, which every program reads, and its extension.
fn portable_image(bytes: &[u8]) -> Result<(Vec<u8>, &'static str), DecodeError> {
    match probe_image(bytes)?.extension {
        extension @ ("png" | "jpg") => Ok((bytes.to_vec(), extension)),
        _ => Ok((encode_png(&decode_image(bytes)?), "png")),
    }
}
