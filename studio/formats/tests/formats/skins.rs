use glam::{Mat4, Vec3};
use loam_scene::Influence;
use serde_json::json;

use crate::builder::*;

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

fn influences(gltf: &Gltf) -> Vec<(u32, f32)> {
    let skin = gltf.read().meshes.remove(0).data.skin.unwrap();
    skin.influences[..skin.influences_per_vertex].iter().map(|&Influence { joint, weight }| (joint, weight)).collect()
}

#[test]
fn a_skin_keeps_its_joints_by_index_and_its_vertices_unbent() {
    let model = skinned([0.0, 1.0, 0.0, 0.0]).with("/scenes/0/nodes", json!([1, 0])).read();
    assert_eq!(model.nodes[2].joints, [0, 1]);
    assert_eq!(Vec::from_iter(corners(&model).iter().map(|corner| corner.position)), TRIANGLE);
    assert!(model.warnings.is_empty());
}

#[test]
fn influences_are_sorted_joined_and_trimmed() {
    assert_eq!(influences(&skinned([0.5, 1.5, 0.0, -1.0])), [(1, 0.75), (0, 0.25)]);
    let mut twice = skinned([0.25, 0.25, 0.5, f32::NAN]);
    twice.primitive()["attributes"]["JOINTS_0"] = twice.accessor(&[1; 12], 5121, "VEC4", 3).into();
    assert_eq!(influences(&twice), [(1, 1.0)]);
    let mut bytes = skinned([0.0; 4]);
    bytes.primitive()["attributes"]["WEIGHTS_0"] = bytes.accessor(&[204, 51, 0, 0].repeat(3), 5121, "VEC4", 3).into();
    assert_eq!(influences(&bytes), [(0, 0.8), (1, 0.2)]);
}

#[test]
fn weights_are_renormalised() {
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
fn a_vertex_may_have_a_dozen_joints() {
    let mut gltf = Gltf::triangle().with("/nodes/0/skin", 0);
    let joints = Vec::from_iter((0..12).map(|x| gltf.push("nodes", json!({"translation": [x, 0, 0]}))));
    for set in 0..3 {
        let four = [0, 1, 2, 3].map(|joint| set * 4 + joint);
        gltf.primitive()["attributes"][format!("JOINTS_{set}")] =
            gltf.accessor(&four.repeat(3), 5121, "VEC4", 3).into();
        gltf.attribute(&format!("WEIGHTS_{set}"), &[[0.1; 4]; 3]);
    }
    let gltf = gltf.with("/skins", json!([{"joints": joints}]));
    assert_eq!(influences(&gltf).len(), 12);
    assert_positions(&gltf.read(), &moved([5.5, 0.0, 0.0]));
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
fn a_mesh_without_its_nodes_rests_as_the_first_one_sees_it() {
    let at_rest = |node| {
        let model = skinned([0.0, 1.0, 0.0, 0.0]).with("/nodes/0", node).read();
        model.meshes[0].data.at_rest().vertices[0].position
    };
    assert_eq!(at_rest(json!({"mesh": 0, "skin": 0, "translation": [1, 0, 0], "scale": [2, 2, 2]})), [1.5, 0.0, 0.5]);
    assert_eq!(at_rest(json!({"mesh": 0, "skin": 0, "scale": [0, 1, 1]})), [4.0, 0.0, 1.0]);
}

#[test]
fn one_mesh_serves_several_skins_and_a_node_without_one() {
    let mut gltf = skinned([1.0, 0.0, 0.0, 0.0]).with("/scenes/0/nodes", json!([0, 1, 3, 4, 5]));
    let binds = gltf.json["skins"][0]["inverseBindMatrices"].clone();
    gltf.push("skins", json!({"joints": [2, 1], "inverseBindMatrices": binds}));
    let other_binds = gltf.floats(&[Mat4::from_translation(Vec3::Y).to_cols_array(); 2]);
    gltf.push("skins", json!({"joints": [1, 2], "inverseBindMatrices": other_binds}));
    for node in [json!({"mesh": 0, "skin": 1}), json!({"mesh": 0, "skin": 2}), json!({"mesh": 0})] {
        gltf.push("nodes", node);
    }
    let model = gltf.read();
    assert_positions(&model, &[[0.0, 0.0, 1.0], [5.0, 0.0, 1.0], [0.0, 1.0, 1.0], [0.0; 3]].map(moved).concat());
    assert_eq!(Vec::from_iter(model.nodes.iter().filter_map(|node| node.mesh)), [0, 0, 1, 2]);
}

#[test]
fn joints_outside_the_scene_come_with_their_ancestors_but_show_nothing() {
    let mut gltf = skinned([0.0, 1.0, 0.0, 0.0]).with("/scenes/0/nodes", json!([0]));
    gltf.push("nodes", json!({"name": "Rig", "mesh": 0, "translation": [0, 2, 0], "children": [1, 4]}));
    gltf.push("nodes", json!({"name": "Stray"}));
    let model = gltf.read();
    assert_positions(&model, &moved([4.0, 2.0, 1.0]));
    assert_eq!(Vec::from_iter(model.nodes.iter().map(|node| &node.name)), ["Mesh 0", "Rig", "Bone", "Bone"]);
}

#[test]
fn a_primitive_without_weights_follows_its_node() {
    let rigid = json!({"attributes": {"POSITION": 0}});
    let mut gltf = skinned([1.0, 0.0, 0.0, 0.0]).with("/nodes/0/translation", json!([0, 7, 0]));
    gltf.json["meshes"][0]["primitives"] = json!([gltf.primitive(), rigid]);
    assert_positions(&gltf.read(), &[moved([0.0, 0.0, 1.0]), moved([0.0, 7.0, 0.0])].concat());
    assert_warns(&gltf.read(), "primitives[1]: it has no JOINTS_0");
    let all_rigid = gltf.with("/meshes/0/primitives", json!([rigid])).read();
    assert!(all_rigid.meshes[0].data.skin.is_none() && all_rigid.nodes[0].joints.is_empty());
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
fn a_bind_matrix_that_is_not_finite_is_refused() {
    let mut gltf = skinned([1.0, 0.0, 0.0, 0.0]);
    gltf.json["skins"][0]["inverseBindMatrices"] = gltf.floats(&[[1.0; 16], [f32::NAN; 16]]).into();
    assert_mentions(gltf.refusal(), "mesh 'Mesh 0': the inverse bind matrix of joint 1 is not finite");
}

#[test]
fn a_small_file_cannot_multiply_its_joints_past_the_limit() {
    let gltf = skinned([1.0, 0.0, 0.0, 0.0]).with("/skins/0", json!({"joints": vec![0; 2001]}));
    let crowd = gltf.with("/nodes", vec![json!({"mesh": 0, "skin": 0}); 2001]).with("/scenes", json!([]));
    assert_mentions(crowd.refusal(), "more than 4000000 joints and morph targets");
}
