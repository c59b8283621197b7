//! Damaged files give an error or a sound model, and never a panic.

use fastrand::Rng;
use image::ImageFormat::{Bmp, Jpeg, Png, Tga, WebP};
use loam_formats::{Model, decode_image, decode_text};
use loam_scene::builtin::{CAMERA, LIGHT, MATERIAL};
use loam_scene::{Class, Record};
use serde_json::{Value, json};

use crate::animations::animate;
use crate::builder::*;
use crate::compression::{draco_triangle, meshopt_triangle};

/// A file with some of everything.
fn rich() -> Gltf {
    let mut gltf = crate::skins::skinned([0.5, 0.5, 0.0, 0.0]);
    gltf.indices(&[0, 1, 2]);
    gltf.attribute("TEXCOORD_0", &[[0.5; 2]; 3]);
    gltf.attribute("COLOR_0", &[[0.5; 4]; 3]);
    gltf.attribute("NORMAL", &TRIANGLE);
    let image = gltf.view(&image_file(Png));
    let sparse = json!({"count": 1, "indices": {"bufferView": 4, "componentType": 5121}, "values": {"bufferView": 0}});
    let target = gltf.push("accessors", json!({"componentType": 5126, "type": "VEC3", "count": 3, "sparse": sparse}));
    let map = json!({"index": 0, "extensions": {"KHR_texture_transform": {"rotation": 1, "scale": [2, 2]}}});
    let extensions =
        json!({"KHR_lights_punctual": {"light": 0}, "EXT_mesh_gpu_instancing": {"attributes": {"SCALE": 0}}});
    let matrix = json!([1, 0, 0, 0, 1, 1, 0, 0, 0, 0, 2, 0, 0, 0, 0, 1]);
    gltf.push("nodes", json!({"mesh": 0, "camera": 0, "matrix": matrix, "extensions": extensions}));
    gltf.attribute("TEXCOORD_1", &[[0.0, 0.0], [1.0, 0.0], [0.0, 1.0]]);
    let mut lines = json!({"attributes": {"POSITION": 0, "NORMAL": 0}, "mode": 2});
    lines["attributes"]["TANGENT"] = gltf.floats(&[[1.0; 4]; 3]).into();
    let bare = json!({"attributes": {"POSITION": 0}, "targets": [{"POSITION": target}], "material": 0});
    gltf.json["meshes"][0]["primitives"] = json!([gltf.primitive(), lines, bare]);
    let (weights, turns) = (gltf.floats(&[[0.5]; 6]), gltf.floats(&[[0.5; 4]; 2]));
    let mut gltf = animate(gltf, 0, "weights", "CUBICSPLINE", weights);
    let Value::Object(animation) = &mut gltf.json["animations"][0] else { unreachable!() };
    let input = animation["samplers"][0]["input"].clone();
    animation["samplers"].as_array_mut().unwrap().push(json!({"input": input, "output": turns}));
    animation["channels"]
        .as_array_mut()
        .unwrap()
        .push(json!({"sampler": 1, "target": {"node": 2, "path": "rotation"}}));
    gltf.with("/scenes/0/nodes", json!([0, 3]))
        .with("/bufferViews/0/byteStride", 12)
        .with("/meshes/0/weights", json!([0.5]))
        .with("/meshes/0/primitives/0/targets", json!([{"POSITION": target, "NORMAL": 0}]))
        .with("/meshes/0/primitives/0/mode", 4)
        .with("/meshes/0/primitives/0/material", 0)
        .with("/materials", json!([{"emissiveFactor": [1, 1, 1], "alphaCutoff": 0.1, "emissiveTexture": map}]))
        .with("/materials/0/normalTexture", json!({"index": 0, "texCoord": 1, "scale": 2}))
        .with("/textures", json!([{"source": 0}]))
        .with("/images", json!([{"bufferView": image}]))
        .with("/cameras", json!([{"type": "perspective", "perspective": {"yfov": 1, "znear": 1, "zfar": 9}}]))
        .with("/extensions/KHR_lights_punctual/lights", json!([{"type": "spot", "intensity": 5, "range": 2}]))
}

fn assert_sound(model: &Model) {
    let assert_fits = |class: &Class, values: &Record| {
        assert_eq!(class.stranded(values).count(), 0);
        assert_eq!(class.fields.iter().find_map(|field| field.read(values).problem), None);
        assert!(values.iter().filter_map(|(_, value)| value.as_number()).all(|number| (number as f32).is_finite()));
    };
    for (index, node) in model.nodes.iter().enumerate() {
        assert!(node.parent.is_none_or(|parent| parent < index) && node.mesh.is_none_or(|at| at < model.meshes.len()));
        assert!(node.transform.precise_matrix().is_finite() && node.transform.rotation.is_normalized());
        node.light.iter().for_each(|values| assert_fits(&LIGHT, values));
        node.camera.iter().for_each(|values| assert_fits(&CAMERA, values));
    }
    for mesh in &model.meshes {
        assert!(mesh.data.is_consistent() && mesh.materials.len() == mesh.data.parts.len() + mesh.data.strokes.len());
        assert!(mesh.data.tangents.iter().all(|tangent| glam::Vec3::from_slice(tangent).is_normalized()));
        for influences in mesh.data.skin.iter().flat_map(|skin| skin.influences.chunks(skin.influences_per_vertex)) {
            assert!((influences.iter().map(|influence| influence.weight).sum::<f32>() - 1.0).abs() < 1e-5);
        }
        assert!(mesh.materials.iter().flatten().all(|material| *material < model.materials.len()));
        for vertex in &mesh.data.vertices {
            assert!(vertex.position.iter().chain(&vertex.uv).all(|number| number.is_finite()));
            assert!(glam::Vec3::from(vertex.normal).is_normalized());
        }
    }
    for (index, clip) in model.clips.iter().enumerate() {
        assert!(clip.tracks.iter().all(|track| track.is_consistent()));
        assert_eq!(world_positions(&at_time(model, index, 2.0)).len(), world_positions(model).len());
    }
    for material in &model.materials {
        assert_fits(&MATERIAL, &material.values);
        assert!(material.textures.iter().all(|(_, texture)| *texture < model.textures.len()));
    }
}

/// Reads each file, and checks that the damage was neither always fatal nor always harmless.
fn assert_sound_or_refused(files: impl Iterator<Item = Vec<u8>>) {
    let folder = tempfile::tempdir().unwrap();
    let results = files.map(|bytes| read_in(folder.path(), &bytes).inspect(assert_sound).is_ok());
    let (read, refused): (Vec<_>, Vec<_>) = results.partition(|is_read| *is_read);
    assert!(read.len() > 50 && refused.len() > 50, "{} read and {} refused", read.len(), refused.len());
}

fn mutated(bytes: &[u8], random: &mut Rng) -> Vec<u8> {
    let mut bytes = bytes.to_vec();
    for _ in 0..random.usize(1..4) {
        let place = random.usize(..bytes.len());
        bytes[place] = [0, 0x7f, 0xff, random.u8(..), random.u8(b'0'..=b'9')][random.usize(..5)];
    }
    bytes
}

fn numbers_in(json: &mut Value) -> Vec<&mut Value> {
    match json {
        Value::Array(items) => items.iter_mut().flat_map(numbers_in).collect(),
        Value::Object(members) => members.values_mut().flat_map(numbers_in).collect(),
        Value::Number(_) => vec![json],
        _ => Vec::new(),
    }
}

#[test]
fn a_file_cut_anywhere_is_refused_as_cut_short() {
    let (folder, gltf) = (tempfile::tempdir().unwrap(), Gltf::triangle());
    for whole in [gltf.binary(), gltf.text().into_bytes()] {
        for length in 4..whole.len() {
            assert_mentions(read_in(folder.path(), &whole[..length]).unwrap_err(), "cut short");
        }
    }
}

#[test]
fn changed_bytes_give_an_error_or_a_sound_model() {
    let (whole, mut random) = (rich().binary(), Rng::with_seed(1));
    assert_sound_or_refused((0..2000).map(|_| mutated(&whole, &mut random)));
}

#[test]
fn damaged_compressed_data_gives_an_error_or_a_sound_model() {
    let mut random = Rng::with_seed(5);
    for whole in [meshopt_triangle(), draco_triangle(true), draco_triangle(false)] {
        let damage = |_| Gltf { buffer: mutated(&whole.buffer, &mut random), ..whole.clone() }.binary();
        assert_sound_or_refused((0..1000).map(damage));
    }
}

#[test]
fn any_number_changed_to_an_extreme_gives_an_error_or_a_sound_model() {
    let extremes = json!([0, 1, 2, 5, -1, 5120, 65536, u32::MAX, 3e38, 1e-40, f64::MAX, null]);
    for original in [rich(), meshopt_triangle(), draco_triangle(false)] {
        let changes = (0..numbers_in(&mut original.clone().json).len())
            .flat_map(|place| extremes.as_array().unwrap().iter().map(move |extreme| (place, extreme)));
        assert_sound_or_refused(changes.map(|(place, extreme)| {
            let mut gltf = original.clone();
            *numbers_in(&mut gltf.json)[place] = extreme.clone();
            gltf.binary()
        }));
    }
}

#[test]
fn a_damaged_image_gives_an_error_or_all_its_pixels() {
    let mut random = Rng::with_seed(2);
    for whole in [Png, Jpeg, Tga, Bmp, WebP].map(image_file) {
        let cuts = (0..whole.len()).map(|length| whole[..length].to_vec());
        for image in cuts.chain((0..200).map(|_| mutated(&whole, &mut random))).flat_map(|bytes| decode_image(&bytes)) {
            assert_eq!(image.pixels.len(), (image.width * image.height * 4) as usize);
        }
    }
}

#[test]
fn damaged_text_gives_an_error_or_clean_text() {
    let mut random = Rng::with_seed(3);
    let text = "\u{feff}local a = '😀'\r\n";
    for whole in [text.into(), crate::text::utf16_le(text), crate::text::utf16_be(&text[3..])] {
        for text in (0..500).flat_map(|_| decode_text(&mutated(&whole, &mut random))) {
            assert!(!text.contains(['\0', '\r']));
        }
    }
}
