//! Writes small glTF files.

use std::io::Cursor;
use std::path::Path;

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use glam::{Affine3A, Vec3};
use image::ImageFormat;
use loam_formats::{Model, ReadError, read_model};
use loam_scene::animation::Sample;
use loam_scene::{MeshData, Pose, Vertex};
use serde_json::{Value, json};

pub(crate) const TRIANGLE: [[f32; 3]; 3] = [[0.0, 0.0, 0.0], [1.0, 0.0, 0.0], [0.0, 1.0, 0.0]];

#[derive(Clone)]
pub(crate) struct Gltf {
    pub(crate) json: Value,
    pub(crate) buffer: Vec<u8>,
}

impl Gltf {
    /// One node showing [`TRIANGLE`], which is accessor 0 in view 0.
    pub(crate) fn triangle() -> Self {
        let json = json!({
            "asset": {"version": "2.0"},
            "scenes": [{"nodes": [0]}],
            "nodes": [{"mesh": 0}],
            "meshes": [{"primitives": [{"attributes": {}}]}],
            "accessors": [],
            "bufferViews": [],
        });
        let mut gltf = Self { json, buffer: Vec::new() };
        gltf.attribute("POSITION", &TRIANGLE);
        gltf
    }

    /// The triangle, with texture coordinates and a material whose colour is this image.
    pub(crate) fn textured(image: Value) -> Self {
        let mut gltf = Self::triangle()
            .with("/images", json!([image]))
            .with("/textures", json!([{"source": 0}]))
            .with("/materials", json!([{"pbrMetallicRoughness": {"baseColorTexture": {"index": 0}}}]))
            .with("/meshes/0/primitives/0/material", 0);
        gltf.attribute("TEXCOORD_0", &[[0.0, 0.0], [1.0, 0.0], [0.0, 1.0]]);
        gltf
    }

    /// Sets the member at a JSON pointer, and makes the objects that lead to it.
    pub(crate) fn with(mut self, pointer: &str, value: impl Into<Value>) -> Self {
        *pointer.split('/').skip(1).fold(&mut self.json, |json, step| match step.parse::<usize>() {
            Ok(index) => &mut json[index],
            Err(_) => &mut json[step],
        }) = value.into();
        self
    }

    pub(crate) fn primitive(&mut self) -> &mut Value {
        &mut self.json["meshes"][0]["primitives"][0]
    }

    pub(crate) fn push(&mut self, list: &str, entry: Value) -> usize {
        let list = self.json[list].as_array_mut().unwrap();
        list.push(entry);
        list.len() - 1
    }

    pub(crate) fn view(&mut self, bytes: &[u8]) -> usize {
        let view = json!({"buffer": 0, "byteOffset": self.buffer.len(), "byteLength": bytes.len()});
        self.buffer.extend(bytes);
        self.push("bufferViews", view)
    }

    pub(crate) fn accessor(&mut self, bytes: &[u8], component: u32, shape: &str, count: usize) -> usize {
        let view = self.view(bytes);
        self.push("accessors", json!({"bufferView": view, "componentType": component, "type": shape, "count": count}))
    }

    pub(crate) fn floats<const N: usize>(&mut self, elements: &[[f32; N]]) -> usize {
        let shape = match N {
            1 => "SCALAR".to_owned(),
            16 => "MAT4".to_owned(),
            _ => format!("VEC{N}"),
        };
        self.accessor(&float_bytes(elements.as_flattened()), 5126, &shape, elements.len())
    }

    pub(crate) fn attribute<const N: usize>(&mut self, name: &str, elements: &[[f32; N]]) {
        self.primitive()["attributes"][name] = self.floats(elements).into();
    }

    pub(crate) fn indices(&mut self, indices: &[u8]) {
        self.primitive()["indices"] = self.accessor(indices, 5121, "SCALAR", indices.len()).into();
    }

    /// As a `.gltf` file whose buffer is at `uri`.
    pub(crate) fn text_naming(&self, uri: &str) -> String {
        format!("{:#}", self.clone().with("/buffers", json!([{"uri": uri, "byteLength": self.buffer.len()}])).json)
    }

    pub(crate) fn text(&self) -> String {
        self.text_naming(&data_uri(&self.buffer))
    }

    pub(crate) fn binary_json(&self) -> Vec<u8> {
        self.clone().with("/buffers", json!([{"byteLength": self.buffer.len()}])).json.to_string().into()
    }

    pub(crate) fn binary(&self) -> Vec<u8> {
        let padded = |mut bytes: Vec<u8>, filler| {
            bytes.resize(bytes.len().next_multiple_of(4), filler);
            bytes
        };
        glb(&[chunk(b"JSON", &padded(self.binary_json(), b' ')), chunk(b"BIN\0", &padded(self.buffer.clone(), 0))])
    }

    pub(crate) fn read(&self) -> Model {
        read_bytes(&self.binary()).unwrap()
    }

    pub(crate) fn refusal(&self) -> String {
        refusal(&self.binary())
    }

    pub(crate) fn read_in(&self, folder: &Path) -> Model {
        read_in(folder, &self.binary()).unwrap()
    }
}

pub(crate) fn chunk(kind: &[u8; 4], bytes: &[u8]) -> Vec<u8> {
    [&(bytes.len() as u32).to_le_bytes(), kind, bytes].concat()
}

pub(crate) fn glb(chunks: &[Vec<u8>]) -> Vec<u8> {
    let body = chunks.concat();
    [b"glTF\x02\0\0\0".as_slice(), &(body.len() as u32 + 12).to_le_bytes(), &body].concat()
}

pub(crate) fn float_bytes(floats: &[f32]) -> Vec<u8> {
    floats.iter().flat_map(|float| float.to_le_bytes()).collect()
}

pub(crate) fn data_uri(bytes: &[u8]) -> String {
    format!("data:application/octet-stream;base64,{}", BASE64_STANDARD.encode(bytes))
}

/// An orange image of 3 × 2 pixels.
pub(crate) fn image_file(format: ImageFormat) -> Vec<u8> {
    let mut bytes = Cursor::new(Vec::new());
    image::RgbImage::from_pixel(3, 2, image::Rgb([255, 128, 0])).write_to(&mut bytes, format).unwrap();
    bytes.into_inner()
}

pub(crate) fn embedded_png() -> Value {
    json!({"uri": data_uri(&image_file(ImageFormat::Png))})
}

pub(crate) fn read_in(folder: &Path, bytes: &[u8]) -> Result<Model, ReadError> {
    let path = folder.join("model.gltf");
    std::fs::write(&path, bytes).unwrap();
    read_model(&path)
}

pub(crate) fn read_bytes(bytes: &[u8]) -> Result<Model, ReadError> {
    read_in(tempfile::tempdir().unwrap().path(), bytes)
}

pub(crate) fn refusal(bytes: &[u8]) -> String {
    read_bytes(bytes).unwrap_err().reason.to_string()
}

/// The corners of the first mesh's triangles.
pub(crate) fn corners(model: &Model) -> Vec<Vertex> {
    let mesh = &model.meshes[0].data;
    mesh.indices.iter().map(|index| mesh.vertices[*index as usize]).collect()
}

/// The mesh of each node that has one, as it shows in the world.
pub(crate) fn shown_meshes(model: &Model) -> Vec<MeshData> {
    let mut matrices: Vec<Affine3A> = Vec::new();
    for node in &model.nodes {
        matrices.push(node.parent.map_or(Affine3A::IDENTITY, |parent| matrices[parent]) * node.transform.matrix());
    }
    let show = |(node, matrix): (&loam_formats::Node, &Affine3A)| {
        let joints = node.joints.iter().map(|joint| matrices[*joint]).collect();
        Some(model.meshes[node.mesh?].data.posed(*matrix, &Pose { joints, weights: node.weights.clone() }))
    };
    model.nodes.iter().zip(&matrices).filter_map(show).collect()
}

/// The corners of every triangle in the scene.
pub(crate) fn world_positions(model: &Model) -> Vec<Vec3> {
    let corners = |mesh: &MeshData| {
        Vec::from_iter(mesh.indices.iter().map(|index| Vec3::from(mesh.vertices[*index as usize].position)))
    };
    shown_meshes(model).iter().flat_map(corners).collect()
}

/// The model with its nodes as one of its clips has them at `time`.
pub(crate) fn at_time(model: &Model, clip: usize, time: f32) -> Model {
    let mut posed = model.clone();
    for track in &model.clips[clip].tracks {
        let node = &mut posed.nodes[track.node];
        match track.sample(time) {
            Sample::Position(position) => node.transform.position = position,
            Sample::Rotation(rotation) => node.transform.rotation = rotation,
            Sample::Scale(scale) => node.transform.scale = scale,
            Sample::Weight(target, weight) => {
                let morphs = &model.meshes[node.mesh.unwrap()].data.morphs;
                node.weights.extend(morphs[node.weights.len()..].iter().map(|morph| morph.weight));
                node.weights[target as usize] = weight;
            }
        }
    }
    posed
}

/// [`TRIANGLE`] at an offset.
pub(crate) fn moved([x, y, z]: [f32; 3]) -> [[f32; 3]; 3] {
    TRIANGLE.map(|corner| [corner[0] + x, corner[1] + y, corner[2] + z])
}

#[track_caller]
pub(crate) fn assert_positions(model: &Model, expected: &[[f32; 3]]) {
    let actual = world_positions(model);
    let is_near = |(actual, expected): (&Vec3, &[f32; 3])| actual.abs_diff_eq((*expected).into(), 1e-4);
    assert!(actual.len() == expected.len() && actual.iter().zip(expected).all(is_near), "{actual:?} != {expected:?}");
}

#[track_caller]
pub(crate) fn assert_mentions(message: impl ToString, part: &str) {
    let message = message.to_string();
    assert!(message.contains(part), "'{part}' is not in: {message}");
}

#[track_caller]
pub(crate) fn assert_warns(model: &Model, part: &str) {
    assert_mentions(model.warnings.join("\n"), part);
}
