use std::f64::consts::FRAC_PI_8;

use glam::{Mat4, Quat, Vec3};
use loam_formats::Model;
use loam_scene::{Color, Record};
use serde_json::{Value, json};

use crate::builder::*;

fn scene(roots: &[usize], nodes: Value) -> Gltf {
    Gltf::triangle().with("/scenes/0/nodes", roots).with("/nodes", nodes)
}

fn outline(model: &Model) -> Vec<(&str, Option<usize>)> {
    model.nodes.iter().map(|node| (node.name.as_str(), node.parent)).collect()
}

#[test]
fn the_default_scene_is_read_parents_first_and_names_may_repeat() {
    let nodes = json!([{"name": "Wheel"}, {"name": "Car", "children": [3, 0]}, {"mesh": 0}, {"name": "Wheel"}]);
    let model = scene(&[], nodes).with("/scenes", json!([{"nodes": [2]}, {"nodes": [1]}])).with("/scene", 1).read();
    assert_eq!(outline(&model), [("Car", None), ("Wheel", Some(0)), ("Wheel", Some(0))]);
    assert!(model.meshes.is_empty());
    assert_warns(&model, "only the default, scenes[1]");
}

#[test]
fn a_scene_that_lists_descendants_shows_each_once() {
    let nodes = json!([{"name": "A", "children": [1, 1]}, {"name": "B"}]);
    assert_eq!(outline(&scene(&[1, 0, 0], nodes.clone()).read()), [("A", None), ("B", Some(0))]);
    assert_eq!(outline(&scene(&[1], nodes).read()), [("B", None)]);
}

#[test]
fn a_file_without_scenes_or_nodes_still_shows_its_meshes() {
    let sceneless = Gltf::triangle().with("/scenes", json!([]));
    assert_positions(&sceneless.read(), &TRIANGLE);
    assert_positions(&sceneless.with("/nodes", json!([])).read(), &TRIANGLE);
    assert_warns(&scene(&[], json!([{"mesh": 0}])).read(), "the scene is empty");
}

#[test]
fn unnamed_nodes_are_called_after_what_they_hold() {
    let nodes = json!([{"mesh": 0, "name": " "}, {"camera": 0}, {}, {"name": "Дверь\n门e\u{301}"}]);
    let model = scene(&[0, 1, 2, 3], nodes).with("/meshes/0/name", "Sail").with("/cameras", json!([{}])).read();
    assert_eq!(outline(&model), ["Sail", "Camera", "Node 2", "Дверь 门\u{e9}"].map(|name| (name, None)));
}

#[test]
fn ids_come_from_extras_unless_they_repeat() {
    let extras = [json!({"UUID": "a"}), json!({"id": 7}), json!({"id": "x"}), json!({"id": "x"}), json!("note")];
    let model = scene(&[0, 1, 2, 3, 4], extras.iter().map(|extras| json!({"extras": extras})).collect()).read();
    assert_eq!(
        Vec::from_iter(model.nodes.iter().map(|node| node.id.as_deref())),
        [Some("a"), Some("7"), None, None, None]
    );
}

#[test]
fn nodes_share_a_mesh_and_a_mirror_stays_in_the_transform() {
    let matrix = Mat4::from_scale_rotation_translation(Vec3::new(-2.0, 3.0, 1.0), Quat::from_rotation_z(0.5), Vec3::X);
    let model = scene(&[0, 1], json!([{"mesh": 0, "matrix": matrix.to_cols_array()}, {"mesh": 0}])).read();
    // The mirrored instance is wound the other way, so that it still faces its normal.
    let mirrored = [0, 2, 1].map(|corner| matrix.transform_point3(TRIANGLE[corner].into()).into());
    assert_positions(&model, &[mirrored, TRIANGLE].concat());
    assert!(model.nodes[0].transform.matrix().matrix3.determinant() < 0.0);
    assert_eq!((model.meshes.len(), model.warnings.len()), (1, 0));
}

#[test]
fn a_matrix_that_flattens_an_axis_keeps_its_rotation() {
    let matrix = Mat4::from_scale_rotation_translation(Vec3::new(2.0, 3.0, 0.0), Quat::from_rotation_x(1.0), Vec3::X);
    let model = Gltf::triangle().with("/nodes/0/matrix", matrix.to_cols_array()).read();
    assert_positions(&model, &TRIANGLE.map(|corner| matrix.transform_point3(corner.into()).into()));
}

#[test]
fn shear_is_kept_by_a_parent_of_its_own() {
    let mut random = fastrand::Rng::with_seed(4);
    let corners = [Vec3::X, Vec3::Y, Vec3::Z];
    for _ in 0..200 {
        let matrix = glam::Affine3A::from_cols_array(&std::array::from_fn(|_| random.i8(-2..=2).into()));
        let model = scene(&[0], json!([{"name": "Ramp", "matrix": Mat4::from(matrix).to_cols_array()}])).read();
        let product = model.nodes.iter().fold(Mat4::IDENTITY, |above, node| above * node.transform.matrix());
        let is_flat = matrix.matrix3.determinant() == 0.0;
        let agrees = |corner| product.transform_point3(corner).abs_diff_eq(matrix.transform_point3(corner), 1e-4);
        assert!(is_flat || corners.into_iter().all(agrees), "{matrix}");
        assert!(matches!(outline(&model)[..], [("Ramp", None)] | [("Ramp (shear)", None), ("Ramp", Some(0))]));
    }
}

#[test]
fn odd_transforms_are_mended_or_refused() {
    let with = |member: &str, value| Gltf::triangle().with(&format!("/nodes/0/{member}"), value);
    assert_eq!(with("rotation", json!([0, 0, 0, 0])).read().nodes[0].transform.rotation, Quat::IDENTITY);
    assert_eq!(with("rotation", json!([0, 2, 0, 0])).read().nodes[0].transform.rotation.y, 1.0);
    assert_mentions(with("translation", json!([1e300, 0, 0])).refusal(), "nodes[0]: its transform");
}

#[test]
fn a_hierarchy_that_is_no_tree_is_refused() {
    let cases = [
        (json!([{"children": [0]}]), "nodes[0]: it is its own ancestor"),
        (json!([{}, {"children": [2]}, {"children": [1, 0]}]), "it is its own ancestor"),
        (json!([{"children": [2]}, {"children": [2]}, {}]), "nodes[2]: it is a child of both nodes[0] and nodes[1]"),
        (json!([{"children": [1]}]), "nodes[0]: nodes[1] does not exist"),
        (json!([{"mesh": 1}]), "nodes[0]: meshes[1] does not exist"),
        (json!([{"camera": 0}]), "nodes[0]: cameras[0] does not exist"),
        (json!([]), "scenes[0]: nodes[0] does not exist"),
    ];
    for (nodes, cause) in cases {
        assert_mentions(scene(&[0], nodes).refusal(), cause);
    }
}

#[test]
fn a_very_deep_chain_is_read() {
    let chain = (1..30_000).map(|child| json!({"children": [child]})).chain([json!({"mesh": 0})]);
    let model = scene(&[0], chain.collect()).read();
    assert_eq!(model.nodes[29_999].parent, Some(29_998));
    assert_positions(&model, &TRIANGLE);
}

#[test]
fn gpu_instances_become_children() {
    const ATTRIBUTES: &str = "/nodes/0/extensions/EXT_mesh_gpu_instancing/attributes";
    let mut gltf = Gltf::triangle().with("/nodes/0", json!({"mesh": 0, "name": "Tree", "translation": [0, 0, 5]}));
    let parts =
        json!({"TRANSLATION": gltf.floats(&[[0.0; 3], [9.0, 0.0, 0.0]]), "SCALE": gltf.floats(&[[1.0; 3], [2.0; 3]])});
    let model = gltf.clone().with(ATTRIBUTES, parts).read();
    assert_eq!(outline(&model), [("Tree", None), ("Tree 1", Some(0)), ("Tree 2", Some(0))]);
    let second = TRIANGLE.map(|[x, y, _]| [9.0 + 2.0 * x, 2.0 * y, 5.0]);
    assert_positions(&model, &[TRIANGLE.map(|[x, y, _]| [x, y, 5.0]), second].concat());

    assert_mentions(gltf.clone().with(ATTRIBUTES, json!({"TRANSLATION": 0, "SCALE": 1})).refusal(), "differ in count");
    let crowd = gltf.accessor(&vec![0; 3_000_000], 5121, "VEC3", 1_000_000);
    assert_mentions(gltf.with(ATTRIBUTES, json!({"TRANSLATION": crowd})).refusal(), "more than 1000000 nodes");
}

#[test]
fn cameras_are_converted_and_brought_into_range() {
    let read =
        |camera| scene(&[0], json!([{"camera": 0}])).with("/cameras", json!([camera])).read().nodes.remove(0).camera;
    let perspective = json!({"type": "perspective", "perspective": {"yfov": 90_f32.to_radians(), "znear": 0.1_f32}});
    assert_eq!(read(perspective), Some(Record::EMPTY.with("fieldOfView", 90.0)));
    let flat = json!({"type": "orthographic", "orthographic": {"ymag": 3, "znear": 0, "zfar": 50}});
    let expected =
        Record::EMPTY.with("projection", "Orthographic").with("size", 6.0).with("near", 0.001).with("far", 50.0);
    assert_eq!(read(flat), Some(expected));
}

fn lit(light: Value) -> Model {
    let nodes = json!([{"extensions": {"KHR_lights_punctual": {"light": 0}}}]);
    scene(&[0], nodes).with("/extensions/KHR_lights_punctual/lights", json!([light])).read()
}

#[test]
fn lights_are_scaled_to_the_default_sun() {
    let sun = Record::EMPTY.with("kind", "Directional");
    let spot = Record::EMPTY.with("kind", "Spot").with("angle", 90.0).with("range", 4.0).with("intensity", 0.25);
    let cases = [
        (json!({"type": "directional"}), sun.clone()),
        (json!({"type": "directional", "intensity": 683}), sun.clone()),
        (json!({"type": "directional", "intensity": 100_000}), sun.with("intensity", 2.0)),
        (json!({"type": "point", "intensity": 2732}), Record::EMPTY.with("range", 20.0)),
        (json!({"type": "spot", "range": 4, "spot": {"innerConeAngle": FRAC_PI_8}}), spot.with("softness", 0.5)),
        (
            json!({"type": "spot", "range": 4, "color": [1, 0, 0]}),
            spot.with("color", Color::rgb(1.0, 0.0, 0.0)).with("softness", 1.0),
        ),
    ];
    for (light, expected) in cases {
        assert_eq!(lit(light).nodes[0].light, Some(expected));
    }
    assert_warns(&lit(json!({"type": "area"})), "a light of type 'area' was left out");
}
