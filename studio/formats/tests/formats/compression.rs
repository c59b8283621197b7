use bytemuck::cast_slice;
use draco_core::{DataType, EncoderBuffer, EncoderOptions, GeometryAttributeType, MeshEncoder, PointAttribute};
use meshopt::EncodeExpMode;
use serde_json::{Value, json};

use crate::animations::animate;
use crate::builder::*;
use crate::skins::skinned;

const PACKED: &str = "/bufferViews/1/extensions/EXT_meshopt_compression";
const DRACO: &str = "/meshes/0/primitives/0/extensions/KHR_draco_mesh_compression";

/// Adds an accessor over a compressed view, which claims to lie in a buffer that does not exist.
fn packed(gltf: &mut Gltf, bytes: &[u8], (mode, filter): (&str, &str), stride: usize, mut accessor: Value) -> usize {
    let view = gltf.view(bytes);
    let mut extension = gltf.json["bufferViews"][view].clone();
    (extension["mode"], extension["filter"]) = (mode.into(), filter.into());
    (extension["byteStride"], extension["count"]) = (stride.into(), accessor["count"].clone());
    let name = if filter == "COLOR" { "KHR_meshopt_compression" } else { "EXT_meshopt_compression" };
    gltf.json["bufferViews"][view] = json!({"buffer": 1, "byteStride": stride, "extensions": {name: extension}});
    accessor["bufferView"] = view.into();
    gltf.push("accessors", accessor)
}

fn packed_attribute<T>(gltf: &mut Gltf, elements: &[T], filter: &str, component: u32, shape: &str) -> usize {
    let version = i32::from(filter == "COLOR");
    let bytes = meshopt::encode_vertex_buffer_level(elements, 2, Some(version)).unwrap();
    let accessor = json!({"componentType": component, "normalized": true, "type": shape, "count": elements.len()});
    packed(gltf, &bytes, ("ATTRIBUTES", filter), size_of::<T>(), accessor)
}

fn packed_indices(gltf: &mut Gltf, mode: &str, stride: usize) {
    let encode = if mode == "TRIANGLES" { meshopt::encode_index_buffer } else { meshopt::encode_index_sequence };
    let accessor = json!({"componentType": 5121 + stride, "type": "SCALAR", "count": 3});
    gltf.primitive()["indices"] =
        packed(gltf, &encode(&[0, 1, 2], 3).unwrap(), (mode, "NONE"), stride, accessor).into();
}

pub(crate) fn meshopt_triangle() -> Gltf {
    let mut gltf = Gltf::triangle().with("/extensionsRequired", json!(["EXT_meshopt_compression"]));
    let positions = meshopt::encode_filter_exp(&moved([0.5, 0.0, -2.0]), 16, EncodeExpMode::Separate);
    gltf.primitive()["attributes"]["POSITION"] =
        packed_attribute(&mut gltf, &positions, "EXPONENTIAL", 5126, "VEC3").into();
    packed_indices(&mut gltf, "TRIANGLES", 2);
    gltf
}

/// The skinned triangle, with its positions, joints and weights in a Draco stream, and a plain morph target.
pub(crate) fn draco_triangle(is_sequential: bool) -> Gltf {
    let mut mesh = draco_core::Mesh::new();
    let attributes = [
        (GeometryAttributeType::Position, 3, DataType::Float32, float_bytes(TRIANGLE.as_flattened())),
        (GeometryAttributeType::Generic, 4, DataType::Uint8, [0, 1, 0, 0].repeat(3)),
        (GeometryAttributeType::Generic, 4, DataType::Float32, float_bytes(&[0.25, 0.75, 0.0, 0.0].repeat(3))),
        (GeometryAttributeType::TexCoord, 2, DataType::Uint16, cast_slice(&[65535_u16, 0].repeat(3)).to_vec()),
    ];
    for (kind, width, data_type, bytes) in attributes {
        let mut attribute = PointAttribute::new();
        attribute.init(kind, width, data_type, false, 3);
        attribute.buffer_mut().write(0, &bytes);
        mesh.add_attribute(attribute);
    }
    mesh.add_face([0_u32, 1, 2].map(Into::into));
    let (mut encoder, mut options, mut stream) = (MeshEncoder::new(), EncoderOptions::new(), EncoderBuffer::new());
    options.set_global_int("encoding_method", i32::from(!is_sequential));
    options.set_attribute_int(0, "quantization_bits", 14);
    encoder.set_mesh(mesh);
    encoder.encode(&options, &mut stream).unwrap();

    let mut gltf = skinned([0.0; 4]).with("/extensionsRequired", json!(["KHR_draco_mesh_compression"]));
    let uvs = json!({"componentType": 5123, "normalized": true, "type": "VEC2", "count": 3});
    gltf.primitive()["attributes"]["TEXCOORD_0"] = gltf.push("accessors", uvs).into();
    [0, 2, 3].into_iter().for_each(|accessor| gltf.json["accessors"][accessor]["bufferView"] = Value::Null);
    gltf.primitive()["targets"] = json!([{"POSITION": gltf.floats(&[[0.0; 3], [0.0; 3], [0.0, 2.0, 0.0]])}]);
    let attributes = json!({"POSITION": 0, "JOINTS_0": 1, "WEIGHTS_0": 2, "TEXCOORD_0": 3});
    let extension = json!({"bufferView": gltf.view(stream.data()), "attributes": attributes});
    gltf.with(DRACO, extension)
}

#[test]
fn meshopt_indices_are_read_in_each_mode_and_width() {
    for (mode, stride) in [("TRIANGLES", 2), ("TRIANGLES", 4), ("INDICES", 2), ("INDICES", 4)] {
        let mut gltf = meshopt_triangle();
        packed_indices(&mut gltf, mode, stride);
        assert_positions(&gltf.read(), &moved([0.5, 0.0, -2.0]));
        assert!(gltf.read().warnings.is_empty());
    }
}

#[test]
fn meshopt_vertices_may_be_as_wide_as_the_format_allows() {
    let mut gltf = Gltf::triangle();
    let wide = moved([3.0; 3]).map(|corner| std::array::from_fn::<f32, 64, _>(|place| corner[place % 3]));
    gltf.primitive()["attributes"]["POSITION"] = packed_attribute(&mut gltf, &wide, "NONE", 5126, "VEC3").into();
    assert_positions(&gltf.read(), &moved([3.0; 3]));
}

#[test]
fn meshopt_filters_are_undone() {
    let (normals, colors) = ([[0.0, 0.6, -0.8, 0.0]; 3], [[1.0, 0.0, 0.0, 1.0]; 3]);
    let mut gltf = Gltf::triangle();
    let narrow = [
        packed_attribute(&mut gltf, &meshopt::encode_filter_oct::<i8>(&normals, 8), "OCTAHEDRAL", 5120, "VEC3"),
        packed_attribute(&mut gltf, &meshopt::encode_filter_color::<u8>(&colors, 8), "COLOR", 5121, "VEC4"),
    ];
    let wide = [
        packed_attribute(&mut gltf, &meshopt::encode_filter_oct::<i16>(&normals, 12), "OCTAHEDRAL", 5122, "VEC3"),
        packed_attribute(&mut gltf, &meshopt::encode_filter_color::<u16>(&colors, 12), "COLOR", 5123, "VEC4"),
    ];
    for [normal, color] in [narrow, wide] {
        gltf.primitive()["attributes"] = json!({"POSITION": 0, "NORMAL": normal, "COLOR_0": color});
        let corner = corners(&gltf.read())[1];
        assert!(glam::Vec3::from(corner.normal).abs_diff_eq([0.0, 0.6, -0.8].into(), 0.02), "{corner:?}");
        assert!(matches!(corner.color, [254..=255, 0..16, 0..16, 255]), "{corner:?}");
    }

    let turns = meshopt::encode_filter_quat(&[[0.0, 0.0, 1.0, 0.0]; 2], 16);
    let output = packed_attribute(&mut gltf, &turns, "QUATERNION", 5122, "VEC4");
    let model = animate(gltf, 0, "rotation", "STEP", output).read();
    assert_positions(&at_time(&model, 0, 1.0), &TRIANGLE.map(|[x, y, z]| [-x, -y, z]));
}

#[test]
fn a_fallback_buffer_is_never_read() {
    let gltf = meshopt_triangle();
    let own = json!({"uri": data_uri(&gltf.buffer), "byteLength": gltf.buffer.len()});
    let marked = json!({"EXT_meshopt_compression": {"fallback": true}});
    for fallback in
        [json!({"uri": "gone.bin", "byteLength": u32::MAX, "extensions": marked}), json!({"byteLength": 42})]
    {
        let mut gltf = gltf.clone().with("/buffers", json!([own, fallback]));
        let model = read_bytes(gltf.json.to_string().as_bytes()).unwrap();
        assert_eq!((model.meshes.len(), model.files.len()), (1, 0));
        gltf.json["bufferViews"][1]["extensions"] = Value::Null;
        assert_mentions(refusal(gltf.json.to_string().as_bytes()), "bufferViews[1]: buffers[1]: it ");
    }
}

#[test]
fn meshopt_sizes_are_checked_before_the_decoder_sees_them() {
    let cases: [(&str, Value, &str); 8] = [
        ("byteStride", 0.into(), "no mode 'ATTRIBUTES' with a byteStride of 0"),
        ("byteStride", 10.into(), "a byteStride of 10"),
        ("byteStride", 260.into(), "a byteStride of 260"),
        ("count", 50_000_000.into(), "cannot hold 50000000 elements"),
        ("count", 300.into(), "the data is damaged"),
        ("filter", "QUATERNION".into(), "no filter 'QUATERNION' with a byteStride of 12"),
        ("mode", "TRIANGLES".into(), "no mode 'TRIANGLES' with a byteStride of 12"),
        ("byteLength", 9999.into(), "it ends at byte"),
    ];
    for (member, value, cause) in cases {
        let message = meshopt_triangle().with(&format!("{PACKED}/{member}"), value).refusal();
        assert_mentions(&message, "bufferViews[1]: meshopt: ");
        assert_mentions(&message, cause);
    }
    let ragged = meshopt_triangle().with("/bufferViews/2/extensions/EXT_meshopt_compression/count", 4);
    assert_mentions(ragged.refusal(), "4 indices do not make whole triangles");
}

#[test]
fn draco_gives_shape_skin_and_coordinates() {
    let model = draco_triangle(false).read();
    let mut found = world_positions(&model);
    let first = found.iter().position(|corner| corner.x + corner.y < 3.5).unwrap();
    found.rotate_left(first);
    assert_eq!(found, moved([3.0, 0.0, 1.0]).map(glam::Vec3::from));
    assert_eq!((corners(&model)[0].uv, model.warnings.len()), ([1.0, 0.0], 0));
}

#[test]
fn morph_targets_lie_beside_draco_data() {
    let model = draco_triangle(true).with("/meshes/0/weights", json!([1])).read();
    assert_positions(&model, &[[3.0, 0.0, 1.0], [4.0, 0.0, 1.0], [3.0, 3.0, 1.0]]);
}

#[test]
fn broken_draco_data_is_refused_unless_plain_data_is_there_too() {
    let with = |member: &str, value: usize| draco_triangle(true).with(&format!("{DRACO}/{member}"), value).refusal();
    assert_mentions(with("bufferView", 0), "meshes[0].primitives[0]: Draco: the data is damaged");
    assert_mentions(with("attributes/POSITION", 7), "POSITION: the data has no attribute 7");
    assert_mentions(with("attributes/POSITION", 3), "POSITION: it has 2 components, but 3 are needed");
    assert_positions(&Gltf::triangle().with(DRACO, json!({"bufferView": 0})).read(), &TRIANGLE);
}
