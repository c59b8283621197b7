use serde_json::{Value, json};

use crate::builder::*;

/// The first target lifts the triangle by 2 along Z, and the second by 1 along Y.
pub(crate) fn morphing() -> Gltf {
    let mut gltf = Gltf::triangle();
    let targets = [[0.0, 0.0, 2.0], [0.0, 1.0, 0.0]].map(|offset| json!({"POSITION": gltf.floats(&[offset; 3])}));
    gltf.with("/meshes/0/primitives/0/targets", targets.to_vec())
}

fn zeros(gltf: &mut Gltf, sparse: Value) -> usize {
    gltf.push("accessors", json!({"componentType": 5126, "type": "VEC3", "count": 3, "sparse": sparse}))
}

#[test]
fn a_mesh_has_default_weights_and_a_node_may_have_its_own() {
    let mut gltf = morphing().with("/meshes/0/weights", json!([0.5, 1.0])).with("/scenes/0/nodes", json!([0, 1]));
    gltf.push("nodes", json!({"mesh": 0, "weights": [2]}));
    let model = gltf.read();
    assert_positions(&model, &[moved([0.0, 1.0, 1.0]), moved([0.0, 0.0, 4.0])].concat());
    assert_eq!((model.meshes.len(), model.nodes[0].weights.len()), (1, 0));
}

#[test]
fn targets_are_named_by_the_extras_of_the_mesh_or_a_primitive() {
    for holder in ["/meshes/0", "/meshes/0/primitives/0"] {
        let model = morphing().with(&format!("{holder}/extras/targetNames"), json!(["Улыбка"])).read();
        let names = Vec::from_iter(model.meshes[0].data.morphs.iter().map(|morph| morph.name.as_str()));
        assert_eq!(names, ["Улыбка", "Target 1"]);
    }
}

#[test]
fn a_target_without_a_buffer_view_starts_from_zeros_and_keeps_only_what_moves() {
    let mut gltf = Gltf::triangle();
    gltf.attribute("NORMAL", &[[0.0, 0.0, 1.0]; 3]);
    let mut one_of = |vertex: u8, offset: [f32; 3]| {
        let indices = json!({"bufferView": gltf.view(&[vertex]), "componentType": 5121});
        let sparse =
            json!({"count": 1, "indices": indices, "values": {"bufferView": gltf.view(&float_bytes(&offset))}});
        zeros(&mut gltf, sparse)
    };
    let moving = json!({"POSITION": one_of(2, [0.0, 3.0, 0.0]), "NORMAL": one_of(1, [1.0, 0.0, 0.0])});
    gltf.primitive()["targets"] = json!([moving, {"POSITION": zeros(&mut gltf, Value::Null)}]);
    let morphs = gltf.read().meshes.remove(0).data.morphs;
    assert_eq!(morphs[0].vertices, [1, 2]);
    assert_eq!(morphs[0].positions, [[0.0; 3], [0.0, 3.0, 0.0]]);
    assert_eq!(morphs[0].normals, [[1.0, 0.0, 0.0], [0.0; 3]]);
    assert!(morphs[1].vertices.is_empty());
}

#[test]
fn each_primitive_adds_to_the_targets_that_it_has() {
    let mut gltf = morphing().with("/meshes/0/weights", json!([1, 1]));
    gltf.json["meshes"][0]["primitives"] = json!([{"attributes": {"POSITION": 0}}, gltf.primitive()]);
    assert_positions(&gltf.read(), &[TRIANGLE, moved([0.0, 1.0, 2.0])].concat());
}

#[test]
fn a_broken_target_is_refused_and_one_for_colours_is_a_warning() {
    const TARGET: &str = "/meshes/0/primitives/0/targets/1";
    let mut gltf = morphing();
    let (short, wild) = (gltf.floats(&[[1.0; 3]; 2]), gltf.floats(&[[f32::NAN; 3]; 3]));
    let with = |target| gltf.clone().with(TARGET, target);
    assert_mentions(with(json!({"POSITION": short})).refusal(), "targets[1]: POSITION: accessors[3] has 2 elements");
    assert_mentions(with(json!({"POSITION": wild})).refusal(), "morph target 'Target 1': it is not finite");
    assert_warns(&with(json!({"COLOR_0": 0})).read(), "its morph targets change COLOR_0");
}
