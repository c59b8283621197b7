use serde_json::{Value, json};

use crate::builder::*;

#[test]
fn positions_of_every_component_type_are_read_with_and_without_normalising() {
    let shorts = |numbers: [i32; 3]| numbers.iter().flat_map(|number| (*number as u16).to_le_bytes()).collect();
    let cases = [
        (5120, vec![127, 128, 0], [127.0, -128.0, 0.0], [1.0, -1.0, 0.0]),
        (5121, vec![255, 51, 0], [255.0, 51.0, 0.0], [1.0, 0.2, 0.0]),
        (5122, shorts([32767, -32768, 0]), [32767.0, -32768.0, 0.0], [1.0, -1.0, 0.0]),
        (5123, shorts([65535, 13107, 0]), [65535.0, 13107.0, 0.0], [1.0, 0.2, 0.0]),
    ];
    for (component, bytes, plain, normalized) in cases {
        let mut gltf = Gltf::triangle();
        gltf.primitive()["attributes"]["POSITION"] = gltf.accessor(&bytes.repeat(3), component, "VEC3", 3).into();
        assert_positions(&gltf.read(), &[plain; 3]);
        assert_positions(&gltf.with("/accessors/1/normalized", true).read(), &[normalized; 3]);
    }
}

#[test]
fn indices_of_every_width_are_read() {
    for (component, width) in [(5121, 1), (5123, 2), (5125, 4)] {
        let bytes: Vec<u8> = [2_u32, 0, 1].iter().flat_map(|index| index.to_le_bytes()[..width].to_vec()).collect();
        let mut gltf = Gltf::triangle();
        gltf.primitive()["indices"] = gltf.accessor(&bytes, component, "SCALAR", 3).into();
        assert_positions(&gltf.read(), &[TRIANGLE[2], TRIANGLE[0], TRIANGLE[1]]);
    }
}

#[test]
fn interleaved_and_unaligned_attributes_are_read() {
    let mut gltf = Gltf::triangle();
    gltf.view(&[0]);
    let view = gltf.view(&float_bytes(TRIANGLE.map(|[x, y, z]| [x, y, z, 0.25, x]).as_flattened()));
    gltf.json["bufferViews"][view]["byteStride"] = 20.into();
    for (name, shape, offset) in [("POSITION", "VEC3", 0), ("TEXCOORD_0", "VEC2", 12)] {
        let uses = json!({"bufferView": view, "byteOffset": offset, "componentType": 5126, "type": shape, "count": 3});
        gltf.primitive()["attributes"][name] = gltf.push("accessors", uses).into();
    }
    let model = gltf.read();
    assert_positions(&model, &TRIANGLE);
    assert_eq!(corners(&model)[1].uv, [0.25, 1.0]);
}

fn sparse(indices: [u8; 2]) -> Gltf {
    let mut gltf = Gltf::triangle();
    let indices = json!({"bufferView": gltf.view(&indices), "componentType": 5121});
    let values = json!({"bufferView": gltf.view(&float_bytes(&[7.0, 8.0, 9.0, 4.0, 5.0, 6.0]))});
    gltf.with("/accessors/0/sparse", json!({"count": 2, "indices": indices, "values": values}))
}

#[test]
fn a_sparse_accessor_replaces_elements_of_its_view_or_of_zeros() {
    assert_positions(&sparse([2, 0]).read(), &[[4.0, 5.0, 6.0], TRIANGLE[1], [7.0, 8.0, 9.0]]);
    let over_zeros = sparse([2, 0]).with("/accessors/0/bufferView", Value::Null);
    assert_positions(&over_zeros.read(), &[[4.0, 5.0, 6.0], [0.0; 3], [7.0, 8.0, 9.0]]);
    assert_mentions(sparse([0, 3]).refusal(), "accessors[0]: sparse: it replaces element 3 of 3");
    assert_mentions(sparse([0, 1]).with("/accessors/0/sparse/count", 4_000_000_000_u32).refusal(), "need 4000000000");
}

#[test]
fn vertex_colours_of_any_type_become_srgb() {
    let shorts: Vec<u8> = [65535_u16, 14146, 0, 32896].iter().flat_map(|number| number.to_le_bytes()).collect();
    let cases = [
        (5126, "VEC3", float_bytes(&[1.0, 0.216, 0.0]), [255, 128, 0, 255]),
        (5121, "VEC4", vec![255, 55, 0, 128], [255, 128, 0, 128]),
        (5123, "VEC4", shorts, [255, 128, 0, 128]),
    ];
    for (component, shape, bytes, expected) in cases {
        let mut gltf = Gltf::triangle();
        gltf.primitive()["attributes"]["COLOR_0"] = gltf.accessor(&bytes.repeat(3), component, shape, 3).into();
        assert_eq!(corners(&gltf.read())[2].color, expected);
    }
    assert_eq!(corners(&Gltf::triangle().read())[0].color, [255; 4]);
}

#[test]
fn what_does_not_fit_the_data_is_refused_with_its_place() {
    let cases = [
        ("/accessors/0/count", json!(6), "its 6 elements need 72 bytes, but bufferViews[0] has 36"),
        ("/accessors/0/byteOffset", json!(u32::MAX), "but bufferViews[0] has 36"),
        ("/accessors/0/bufferView", json!(1), "bufferViews[1] does not exist"),
        ("/accessors/0/type", json!("VEC2"), "its type is 'VEC2', but VEC3 is needed"),
        ("/accessors/0/componentType", json!(5130), "5130 is not a componentType"),
        ("/bufferViews/0/byteStride", json!(4), "the byteStride is 4"),
        ("/bufferViews/0/byteLength", json!(40), "it ends at byte 40 of buffers[0], which has 36"),
        ("/bufferViews/0/buffer", json!(1), "buffers[1] does not exist"),
    ];
    for (pointer, value, cause) in cases {
        let message = Gltf::triangle().with(pointer, value).refusal();
        assert_mentions(&message, "meshes[0].primitives[0]: POSITION: accessors[0]: ");
        assert_mentions(&message, cause);
    }
}

#[test]
fn zeros_that_nothing_backs_cannot_claim_memory() {
    let gltf = Gltf::triangle().with("/accessors/0/bufferView", Value::Null).with("/accessors/0/count", 9_000_000);
    assert_mentions(gltf.refusal(), "more than the file has data for");
}
