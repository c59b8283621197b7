use glam::{Mat4, Vec3};
use serde_json::json;

use crate::builder::*;

fn moved([x, y, z]: [f32; 3]) -> [[f32; 3]; 3] {
    TRIANGLE.map(|corner| [corner[0] + x, corner[1] + y, corner[2] + z])
}

/// Joint 0 moves by (0, 0, 1) from its bind pose, and joint 1, its child, by (4, 0, 1). Both have one name.
pub(crate) fn skinned(weights: [f32; 4]) -> Gltf {
    let mut gltf = Gltf::triangle().with("/scenes/0/nodes", json!([0, 1]));
    gltf.json["nodes"] = json!([
        {"mesh": 0, "skin": 0},
        {"name": "Bone", "translation": [0, 0, 1], "children": [2]},
        {"name": "Bone", "translation": [5, 0, 0]},
    ]);
    let binds = gltf.floats(&[Mat4::IDENTITY, Mat4::from_translation(Vec3::NEG_X)].map(|bind| bind.to_cols_array()));
    gltf.primitive()["attributes"]["JOINTS_0"] = gltf.accessor(&[0, 1, 9, 9].repeat(3), 5121, "VEC4", 3).into();
    gltf.attribute("WEIGHTS_0", &[weights; 3]);
    gltf.with("/skins", json!([{"joints": [1, 2], "inverseBindMatrices": binds}]))
}

#[test]
fn a_skin_is_baked_at_rest_with_its_weights_renormalised() {
    assert_positions(&skinned([0.0, 1.0, 0.0, 0.0]).read(), &moved([4.0, 0.0, 1.0]));
    assert_positions(&skinned([0.1, 0.1, 0.0, 0.0]).read(), &moved([2.0, 0.0, 1.0]));
}

#[test]
fn every_set_of_weights_counts() {
    let mut gltf = skinned([0.25, 0.0, 0.0, 0.0]);
    gltf.primitive()["attributes"]["JOINTS_1"] = gltf.primitive()["attributes"]["JOINTS_0"].clone();
    gltf.attribute("WEIGHTS_1", &[[0.0, 0.75, 0.0, 0.0]; 3]);
    assert_positions(&gltf.read(), &moved([3.0, 0.0, 1.0]));
}

#[test]
fn a_weightless_vertex_follows_its_first_joint() {
    let model = skinned([0.0; 4]).read();
    assert_positions(&model, &moved([0.0, 0.0, 1.0]));
    assert_warns(&model, "no skin weight");
}

#[test]
fn the_skinned_nodes_own_transform_moves_nothing() {
    for scale in [2, 0] {
        let node = json!({"mesh": 0, "skin": 0, "translation": [7, 7, 7], "scale": [scale, 1, 1]});
        assert_positions(&skinned([1.0, 0.0, 0.0, 0.0]).with("/nodes/0", node).read(), &moved([0.0, 0.0, 1.0]));
    }
}

#[test]
fn a_mirroring_joint_leaves_faces_facing_out() {
    let mut gltf = skinned([1.0, 0.0, 0.0, 0.0]).with("/nodes/1/scale", json!([-1, 1, 1]));
    gltf.attribute("NORMAL", &[[0.0, 0.0, 1.0]; 3]);
    let model = gltf.read();
    assert_positions(&model, &[[0.0, 0.0, 1.0], [0.0, 1.0, 1.0], [-1.0, 0.0, 1.0]]);
    assert_eq!(corners(&model)[0].normal, [0.0, 0.0, 1.0]);
}

#[test]
fn a_broken_skin_is_refused() {
    assert_mentions(skinned([0.0, 0.0, 1.0, 0.0]).refusal(), "joints[9] does not exist");
    let with_joints = |joints| skinned([1.0, 0.0, 0.0, 0.0]).with("/skins/0/joints", joints).refusal();
    assert_mentions(with_joints(json!([1, 7])), "skins[0]: nodes[7] does not exist");
    assert_mentions(with_joints(json!([0, 1, 2])), "3 joints but 2 inverse bind matrices");
}

#[test]
fn default_morph_weights_are_applied_and_a_node_may_have_its_own() {
    let mut gltf = Gltf::triangle().with("/meshes/0/weights", json!([0.5, 1.0])).with("/scenes/0/nodes", json!([0, 1]));
    let zeros = gltf.push("accessors", json!({"componentType": 5126, "type": "VEC3", "count": 3}));
    gltf.primitive()["targets"] = json!([{"POSITION": gltf.floats(&[[0.0, 0.0, 2.0]; 3])}, {"POSITION": zeros}]);
    gltf.push("nodes", json!({"mesh": 0, "weights": [2, 0]}));
    assert_positions(&gltf.read(), &[moved([0.0, 0.0, 1.0]), moved([0.0, 0.0, 4.0])].concat());
}

#[test]
fn animations_are_left_out_with_a_warning() {
    assert_warns(
        &Gltf::triangle().with("/animations", json!([{"channels": []}])).read(),
        "animations are not imported",
    );
}
