//! Model files. In glTF and OBJ, what follows the first zero byte is the buffer or the materials beside the file.

use std::fs;

use loam_formats::read_model;
use loam_scene::MeshData;
use loam_scene::codec::Codec;
use tempfile::TempDir;

use super::{Target, exercise, sample};

pub const COLLADA: Target =
    Target { name: "collada", seeds: || vec![sample::read("source/arm.dae")], read: |input| read("arm.dae", input) };

pub const GLTF: Target = Target {
    name: "gltf",
    seeds: || vec![joined("source/rig.gltf", "source/rig.bin"), exported_glb()],
    read: |input| read("rig.gltf", if input.starts_with(b"glTF") { input } else { split_off("rig.bin", input) }),
};

pub const OBJ: Target = Target {
    name: "obj",
    seeds: || vec![joined("source/crate.obj", "source/crate.mtl")],
    read: |input| read("crate.obj", split_off("crate.mtl", input)),
};

thread_local! {
    static FOLDER: TempDir = sample::copy();
}

fn joined(model: &str, companion: &str) -> Vec<u8> {
    [sample::read(model), vec![0], sample::read(companion)].concat()
}

fn exported_glb() -> Vec<u8> {
    let (sample, file) = (sample::Sample::open(), FOLDER.with(|folder| folder.path().join("rig.glb")));
    let assets = sample.project.assets();
    loam_edit::Export::of(assets.require("Models/rig").unwrap()).write(assets, &file).unwrap();
    fs::read(file).unwrap()
}

/// Writes the companion, and gives the model.
fn split_off<'a>(companion: &str, input: &'a [u8]) -> &'a [u8] {
    let mut parts = input.splitn(2, |byte| *byte == 0);
    let (model, rest) = (parts.next().unwrap_or_default(), parts.next().unwrap_or_default());
    FOLDER.with(|folder| fs::write(folder.path().join(companion), rest).unwrap());
    model
}

fn read(name: &str, bytes: &[u8]) -> bool {
    let file = FOLDER.with(|folder| folder.path().join(name));
    fs::write(&file, bytes).unwrap();
    let Ok(model) = read_model(&file) else { return false };

    // Whatever is accepted gets stored, and must then be read back.
    for mesh in &model.meshes {
        exercise::mesh(&MeshData::from_bytes(&mesh.data.to_bytes()).unwrap());
        assert_eq!(mesh.materials.len(), mesh.data.parts.len() + mesh.data.strokes.len());
        assert!(mesh.materials.iter().flatten().all(|material| *material < model.materials.len()));
    }
    for (index, node) in model.nodes.iter().enumerate() {
        assert!(node.parent.is_none_or(|parent| parent < index));
        assert!(node.mesh.is_none_or(|mesh| mesh < model.meshes.len()));
        assert!(node.joints.iter().all(|joint| *joint < model.nodes.len()));
        assert!(node.weights.iter().all(|weight| weight.is_finite()));
        assert_reads_back(&node.transform);
        node.light.iter().chain(&node.camera).for_each(assert_reads_back);
    }
    for material in &model.materials {
        assert_reads_back(&material.values);
        assert!(material.textures.iter().all(|(_, texture)| *texture < model.textures.len()));
    }
    for clip in &model.clips {
        assert!(clip.start.is_finite() && clip.end.is_finite());
        assert!(clip.tracks.iter().all(|track| track.is_consistent() && track.node < model.nodes.len()));
        clip.tracks.iter().for_each(exercise::track);
    }
    true
}

fn assert_reads_back<T: Codec + std::fmt::Debug>(value: &T) {
    assert!(T::from_bytes(&value.to_bytes()).is_ok(), "{value:?}");
}
