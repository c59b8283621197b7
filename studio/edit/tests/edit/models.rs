//! Models made in code. Storing one at the same path again is a reimport.

use std::sync::Arc;

use glam::{Affine3A, Quat, Vec3};
use loam_formats::{Clip, Material, Mesh, Model, Node, Texture, encode_png};
use loam_scene::animation::{Channel, Interpolation, Track};
use loam_scene::draw::{Image, Resource, ResourceId};
use loam_scene::{Influence, Key, MeshData, MorphTarget, Record, Skin, Transform, Value, Vertex};

use crate::studio::Studio;

/// The same triangle once for each material.
pub(crate) fn mesh(name: &str, size: f32, materials: &[usize]) -> Mesh {
    let vertex = |corner: Vec3| Vertex {
        position: (corner * size).into(),
        normal: [0.0, 0.0, 1.0],
        uv: [0.0; 2],
        color: [255; 4],
    };
    let data = MeshData {
        vertices: [Vec3::ZERO, Vec3::X, Vec3::Y].map(vertex).into(),
        indices: [0, 1, 2].repeat(materials.len()),
        parts: (0..materials.len() as u32).map(|part| part * 3..part * 3 + 3).collect(),
        ..MeshData::default()
    };
    Mesh { name: name.to_owned(), data, materials: materials.iter().copied().map(Some).collect() }
}

pub(crate) fn material(name: &str, roughness: f64) -> Material {
    Material { name: name.to_owned(), values: Record::EMPTY.with("roughness", roughness), textures: Vec::new() }
}

pub(crate) fn png(width: u32, height: u32) -> Vec<u8> {
    encode_png(&Image { width, height, pixels: vec![200; (width * height * 4) as usize] })
}

pub(crate) fn node(name: &str, parent: Option<usize>, position: Vec3, mesh: Option<usize>) -> Node {
    Node { mesh, transform: Transform { position, ..Transform::IDENTITY }, ..Node::new(name.to_owned(), parent) }
}

/// Moves the first node along X, with slopes, and turns the second.
pub(crate) fn clip(name: &str, distance: f32) -> Clip {
    let track =
        |node, channel, interpolation, values| Track { node, channel, interpolation, times: vec![0.0, 2.0], values };
    let slide = [Vec3::ZERO, Vec3::ZERO, Vec3::Z, Vec3::Y, Vec3::X * distance, Vec3::ZERO];
    let turn = [Quat::IDENTITY, Quat::from_rotation_z(1.0)].map(|turn| turn.to_array()).concat();
    let tracks = vec![
        track(0, Channel::Position, Interpolation::Cubic, slide.map(|key| key.to_array()).concat()),
        track(0, Channel::Rotation, Interpolation::Linear, turn.clone()),
        track(1, Channel::Rotation, Interpolation::Linear, turn),
    ];
    Clip { name: name.to_owned(), start: 0.0, end: 2.0, tracks }
}

/// Two joints, a skinned and morphed body of two materials, a lamp, and the clips `Walk` and `Idle`.
pub(crate) fn figure() -> Model {
    let mut body = mesh("Body", 2.0, &[0, 1]);
    let joints = [Vec3::new(1.0, 2.0, 3.0), Vec3::new(1.0, 3.0, 3.0)].map(Affine3A::from_translation);
    body.data.skin = Some(Skin {
        inverse_binds: vec![Affine3A::IDENTITY, Affine3A::from_translation(Vec3::NEG_Y)],
        rest_joints: joints.into(),
        influences_per_vertex: 1,
        influences: [0, 0, 1].map(|joint| Influence { joint, weight: 1.0 }).into(),
    });
    let (vertices, positions) = (vec![1], vec![[0.0, 0.0, 2.0]]);
    body.data.morphs =
        vec![MorphTarget { name: "Bulge".into(), weight: 0.5, vertices, positions, normals: Vec::new() }];
    Model {
        nodes: vec![
            node("Hips", None, Vec3::new(1.0, 2.0, 3.0), None),
            node("Spine", Some(0), Vec3::Y, None),
            Node { joints: vec![0, 1], ..node("Body", None, Vec3::ZERO, Some(0)) },
            Node { light: Some(Record::EMPTY.with("range", 8.0)), ..node("Lamp", Some(1), Vec3::Y, None) },
        ],
        meshes: vec![body],
        materials: vec![Material { textures: vec![("texture", 0)], ..material("Skin", 0.1) }, material("Cloth", 0.9)],
        textures: vec![Texture { name: "Atlas".to_owned(), bytes: png(64, 32), missing: None }],
        clips: vec![clip("Walk", 4.0), clip("Idle", 0.5)],
        ..Model::default()
    }
}

impl Studio {
    pub(crate) fn store_model(&mut self, model: Model) -> Key {
        self.change(move |transaction| transaction.create_model("Models/figure", model)).unwrap()
    }

    pub(crate) fn part(&self, name: &str) -> Key {
        self.asset(&format!("Models/figure/{name}"))
    }

    pub(crate) fn set_on_asset(&mut self, key: Key, field: &'static str, value: impl Into<Value>) {
        let value = value.into();
        self.change(move |transaction| transaction.set_asset_field(key, &[field], Some(value))).unwrap();
    }

    pub(crate) fn reset_on_asset(&mut self, key: Key, field: &'static str) {
        self.change(move |transaction| transaction.set_asset_field(key, &[field], None)).unwrap();
    }

    pub(crate) fn mesh(&self, key: Key) -> (Arc<MeshData>, Vec<Option<Key>>) {
        let Resource::Mesh(_, data, slots) = self.assets().resource(ResourceId::Mesh(key)).unwrap() else { panic!() };
        (data, slots)
    }

    pub(crate) fn image_size(&self, texture: Key) -> (u32, u32) {
        let id = ResourceId::Texture(self.assets().get(texture).unwrap().blob.unwrap());
        let Resource::Texture(_, image) = self.assets().resource(id).unwrap() else { panic!() };
        (image.width, image.height)
    }
}
