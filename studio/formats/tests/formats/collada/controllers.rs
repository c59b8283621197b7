use super::*;
use crate::builder::{TRIANGLE, assert_mentions, assert_positions, assert_warns, at_time, moved};

/// A `<controller>`, `skin`, whose three vertices all have the `influences`: pairs of a joint and a weight's index.
fn skin(base: &str, bind_shape: &str, joints: &str, influences: &str) -> String {
    let binds = format!("{} ", shift([-1.0, 0.0, 0.0])).repeat(joints.split(' ').count());
    let sources =
        source("Name_array", "joints", 1, joints) + &floats("binds", 16, &binds) + &floats("weights", 1, "1 3");
    let [joint, bind] = [input("JOINT", "joints", 0), input("INV_BIND_MATRIX", "binds", 0)];
    let (weight, counts) = (input("WEIGHT", "weights", 1), format!("{} ", influences.split_whitespace().count() / 2));
    let (counts, influences) = (counts.repeat(3), format!("{influences} ").repeat(3));
    format!(
        r##"<controller id="skin"><skin source="#{base}">{bind_shape}{sources}<joints>{joint}{bind}</joints>
<vertex_weights>{joint}{weight}<vcount>{counts}</vcount><v>{influences}</v></vertex_weights></skin></controller>"##
    )
}

/// With the skins above, it lifts by `z`.
fn joint(attributes: &str, z: f32) -> String {
    format!(r#"<node {attributes} type="JOINT"><translate sid="t">1 0 {z}</translate></node>"#)
}

fn wearer(skeletons: &[&str]) -> String {
    let skeletons: String = skeletons.iter().map(|root| format!("<skeleton>#{root}</skeleton>")).collect();
    format!(
        r##"<node><translate>9 9 9</translate>
<instance_controller url="#skin">{skeletons}</instance_controller></node>"##
    )
}

fn skinned(joints: &str, influences: &str, nodes: &[String]) -> Dae {
    Dae::triangle().library("controllers", &skin("shape", "", joints, influences)).nodes(&nodes.concat())
}

/// Its targets are the triangle at z = 4 and at z = 8, with weights of a half and a quarter.
fn morphed(method: &str) -> Dae {
    let targets = [("near", 4), ("far", 8)].map(|(id, z)| geometry(id, &format!("0 0 {z} 1 0 {z} 0 1 {z}"), FACE));
    let sources = source("IDREF_array", "targets", 1, "near far") + &floats("amounts", 1, "0.5 0.25");
    let inputs = input("MORPH_TARGET", "targets", 0) + &input("MORPH_WEIGHT", "amounts", 0);
    let morph = format!(
        r##"<controller id="morph"><morph source="#shape" method="{method}">
{sources}<targets>{inputs}</targets></morph></controller>"##
    );
    let dae = Dae::triangle().library("geometries", &targets.concat()).library("controllers", &morph);
    dae.nodes(r##"<node><instance_controller url="#morph"/></node>"##)
}

/// A skin of a morph, both of them animated.
pub(super) fn busy_scene() -> Dae {
    let tangents = [("IN_TANGENT", "0 0 0.75 1"), ("OUT_TANGENT", "0.25 0 1 1")];
    let animations = animation("swell", "amounts(1)", "BEZIER", ["0 1", "0 1"], &tangents)
        + &animation("lift", "a/t.Z", "LINEAR", ["0 1", "1 3"], &[]);
    let nodes = wearer(&["a"]) + &joint(r#"id="a" sid="a""#, 1.0).replace("</node>", "<rotate>1 0 0 0</rotate></node>");
    morphed("NORMALIZED")
        .library("controllers", &skin("morph", "", "a", "0 0"))
        .library("animations", &animations)
        .nodes(&nodes)
}

#[test]
fn the_bind_shape_applies_first_and_only_joints_place_the_mesh() {
    let bind_shape = "<bind_shape_matrix>2 0 0 0  0 2 0 0  0 0 2 0  0 0 0 1</bind_shape_matrix>";
    let nodes = wearer(&["a"]) + r#"<node id="a" sid="a"><rotate>0 0 1 90</rotate></node>"#;
    let dae = Dae::triangle().library("controllers", &skin("shape", bind_shape, "a", "0 0")).nodes(&nodes);
    assert_positions(&dae.read(), &[[0.0, -1.0, 0.0], [0.0, 1.0, 0.0], [-2.0, -1.0, 0.0]]);
    let converted = dae.asset(r#"<unit meter="2"/><up_axis>Z_UP</up_axis>"#).read();
    assert_positions(&converted, &[[0.0, 0.0, 2.0], [0.0, 0.0, -2.0], [-4.0, 0.0, 2.0]]);
}

#[test]
fn with_no_bind_shape_or_skeleton_joints_are_found_by_sid_then_id_then_name() {
    let nodes = [
        wearer(&[]),
        joint(r#"id="a" name="b""#, 100.0),
        joint(r#"sid="a""#, 1.0),
        joint(r#"id="b""#, 2.0),
        joint(r#"name="c""#, 6.0),
    ];
    let dae = skinned("a b c", "0 0 1 0 2 0", &nodes);
    assert_positions(&dae.read(), &moved([0.0, 0.0, 3.0]));
    assert_positions(&read_bytes(dae.text().replace("Name_array", "IDREF_array")).unwrap(), &moved([0.0, 0.0, 36.0]));
}

#[test]
fn joints_are_looked_for_beneath_every_skeleton_root() {
    let decoys = joint(r#"sid="a""#, 100.0) + &joint(r#"sid="b""#, 100.0);
    let second = format!(r#"<node id="right">{}</node>"#, joint(r#"sid="b""#, 4.0));
    let nodes = [decoys, wearer(&["left", "right"]), joint(r#"id="left" sid="a""#, 0.0), second];
    assert_positions(&skinned("a b", "0 0 1 1", &nodes).read(), &moved([0.0, 0.0, 3.0]));
}

#[test]
fn each_copy_of_a_character_has_its_own_skeleton() {
    let character = format!(r#"<node id="hero">{}{}</node>"#, wearer(&["a"]), joint(r#"id="a" sid="a""#, 0.0));
    let copies =
        [1, 2].map(|z| format!(r##"<node><translate>0 0 {z}</translate><instance_node url="#hero"/></node>"##));
    let model = skinned("a", "0 0", &copies).library("nodes", &character).read();
    assert_positions(&model, &[moved([0.0, 0.0, 1.0]), moved([0.0, 0.0, 2.0])].concat());

    let unplaced = skinned("a", "0 0", &[wearer(&["a"])]).library("nodes", &joint(r#"id="a" sid="a""#, 5.0));
    assert_positions(&unplaced.read(), &moved([0.0, 0.0, 5.0]));
}

#[test]
fn a_vertex_takes_any_number_of_influences() {
    let mut nodes = Vec::from_iter((0..9).map(|n| joint(&format!(r#"sid="j{n}""#), n as f32)));
    nodes.push(wearer(&[]));
    let influences: String = (0..9).map(|joint| format!("{joint} 0 ")).collect();
    assert_positions(&skinned("j0 j1 j2 j3 j4 j5 j6 j7 j8", &influences, &nodes).read(), &moved([0.0, 0.0, 4.0]));
}

#[test]
fn joint_minus_one_a_lost_joint_and_no_weight_hold_the_bind_shape() {
    let nodes = [wearer(&[]), joint(r#"sid="a""#, 8.0)];
    assert_positions(&skinned("a", "0 0 -1 1", &nodes).read(), &moved([0.0, 0.0, 2.0]));
    assert_positions(&skinned("a", "", &nodes).read(), &TRIANGLE);
    let lost = skinned("gone a", "1 0 0 1", &nodes).read();
    assert_positions(&lost, &moved([0.0, 0.0, 2.0]));
    assert_warns(&lost, "the scene lacks 1 of its 2 joints, such as 'gone'");
    assert_mentions(skinned("a", "1 0", &nodes).refusal(), "<vertex_weights>: vertex 0: there is no joint 1");
}

#[test]
fn morph_targets_are_shapes_or_offsets() {
    let model = morphed("NORMALIZED").read();
    assert_positions(&model, &moved([0.0, 0.0, 4.0]));
    assert_eq!(Vec::from_iter(model.meshes[0].data.morphs.iter().map(|morph| morph.name.as_str())), ["near", "far"]);
    assert_positions(&morphed("RELATIVE").read(), &[[0.0, 0.0, 4.0], [1.75, 0.0, 4.0], [0.0, 1.75, 4.0]]);
}

#[test]
fn a_morph_target_brings_the_normals_of_its_faces() {
    let mut dae = morphed("NORMALIZED");
    let lit = |text: &str, normal| {
        let inputs = input("NORMAL", "normals", 1) + "<p>0 0 1 0 2 0</p>";
        text.replace("<p>0 1 2</p>", &inputs).replace("<triangles", &(floats("normals", 3, normal) + "<triangles"))
    };
    (dae.geometry, dae.libraries) = (lit(&dae.geometry, "0 0 1"), lit(&dae.libraries, "1 0 0"));
    assert_eq!(dae.read().meshes[0].data.morphs[0].normals, [[1.0, 0.0, -1.0]; 3]);
}

#[test]
fn blenders_unused_shape_keys_come_in_at_zero() {
    let tool = "<contributor><authoring_tool>Blender 2.79</authoring_tool></contributor>";
    let model = morphed("NORMALIZED").asset(tool).placed("").read();
    assert_positions(&model, &TRIANGLE);
    assert_eq!(model.meshes[0].data.morphs.len(), 2);
}

#[test]
fn a_skin_bends_a_morph_and_both_move() {
    let model = busy_scene().read();
    assert_positions(&model, &moved([0.0, 0.0, 5.0]));
    assert_positions(&at_time(&model, 0, 0.5), &moved([0.0, 0.0, 8.0]));
    let whole = animation("all", "amounts-array", "LINEAR", ["0 2", "0 0 1 1"], &[]);
    assert_positions(&at_time(&morphed("").library("animations", &whole).read(), 0, 1.0), &moved([0.0, 0.0, 6.0]));
}

#[test]
fn a_controller_of_itself_is_left_out() {
    let dae = Dae::triangle().library("controllers", &skin("skin", "", "a", "0 0")).nodes(&wearer(&[]));
    assert_warns(&dae.read(), "a mesh takes one skin and one morph");
}
