use glam::{Quat, Vec3};
use loam_scene::{Record, Transform};

use super::*;
use crate::builder::{TRIANGLE, assert_mentions, assert_positions, assert_warns, moved};

#[test]
fn the_unit_scales_lengths_once_and_leaves_scales_alone() {
    let nodes =
        format!("<node><translate>0 0 100</translate><node><translate>0 0 100</translate>{INSTANCE}</node></node>");
    let model = Dae::mesh("0 0 0 100 0 0 0 100 0", FACE).asset(r#"<unit meter="0.01"/>"#).nodes(&nodes).read();
    assert_positions(&model, &moved([0.0, 0.0, 2.0]));
    assert!(model.nodes.iter().all(|node| node.transform == Transform { position: Vec3::Z, ..Transform::IDENTITY }));
}

#[test]
fn a_unit_may_be_long_and_a_senseless_one_is_a_metre() {
    let in_unit = |metres: &str| Dae::triangle().asset(&format!(r#"<unit name="x" meter="{metres}"/>"#)).read();
    assert_positions(&in_unit("0.02539999969303608"), &[[0.0; 3], [0.0254, 0.0, 0.0], [0.0, 0.0254, 0.0]]);
    for model in ["0", "-1", "INF", "NaN", "inch"].map(in_unit) {
        assert_positions(&model, &TRIANGLE);
        assert_warns(&model, "taken to be a metre");
    }
}

#[test]
fn each_up_axis_becomes_y() {
    let standing = |axis| {
        Dae::triangle().asset(&format!("<up_axis>{axis}</up_axis>")).placed("<translate>1 2 3</translate>").read()
    };
    assert_positions(&standing("Y_UP"), &moved([1.0, 2.0, 3.0]));
    assert_positions(&standing(" Z_UP "), &[[1.0, 3.0, -2.0], [2.0, 3.0, -2.0], [1.0, 3.0, -3.0]]);
    assert_positions(&standing("X_UP"), &[[-2.0, 1.0, 3.0], [-2.0, 2.0, 3.0], [-3.0, 1.0, 3.0]]);
    assert_eq!(standing("Z_UP").nodes[0].transform.rotation, Quat::IDENTITY);
}

#[test]
fn an_asset_of_its_own_overrides_what_it_names() {
    let mut dae =
        Dae::triangle().asset(r#"<unit meter="2"/><up_axis>Z_UP</up_axis>"#).placed("<translate>0 0 1</translate>");
    dae.geometry = dae.geometry.replace("<mesh>", "<asset><up_axis>Y_UP</up_axis></asset><mesh>");
    assert_positions(&dae.read(), &[[0.0, 2.0, 0.0], [2.0, 2.0, 0.0], [0.0, 4.0, 0.0]]);
}

#[test]
fn transform_elements_apply_from_the_last_to_the_first() {
    let cases = [
        (format!("<matrix>{}</matrix><rotate>0 0 0 0</rotate>", shift([1.0, 2.0, 3.0])), moved([1.0, 2.0, 3.0])),
        (
            "<rotate>0 0 2 90</rotate><translate>1 0 0</translate><scale>2 3 1</scale>".into(),
            [[0.0, 1.0, 0.0], [0.0, 3.0, 0.0], [-3.0, 1.0, 0.0]],
        ),
        ("<lookat>5 0 0  0 0 0  0 1 0</lookat>".into(), [[5.0, 0.0, 0.0], [5.0, 0.0, -1.0], [5.0, 1.0, 0.0]]),
        ("<skew>45  0 1 0  1 0 0</skew>".into(), [[0.0; 3], [1.0, 0.0, 0.0], [1.0, 1.0, 0.0]]),
        ("<scale>0 0 0</scale>".into(), [[0.0; 3]; 3]),
    ];
    for (transforms, expected) in cases {
        assert_positions(&Dae::triangle().placed(&transforms).read(), &expected);
    }
    let mirrored = Dae::triangle().placed("<scale>1 -2 -1</scale>").read();
    assert_eq!(mirrored.nodes[0].transform, Transform { scale: Vec3::new(1.0, -2.0, -1.0), ..Transform::IDENTITY });
    assert_mentions(Dae::triangle().placed("<matrix>1 0 0</matrix>").refusal(), "<matrix>: it has 3 numbers, not 16");
    assert_mentions(Dae::triangle().placed(&"<scale>1e30 1 1</scale>".repeat(2)).refusal(), "not finite");
}

#[test]
fn any_matrix_is_kept_exactly() {
    let mut random = fastrand::Rng::with_seed(3);
    for _ in 0..200 {
        let rows: [[f32; 4]; 3] = [(); 3].map(|()| [(); 4].map(|()| random.i8(-2..=2).into()));
        let numbers: String = rows.as_flattened().iter().map(|number| format!("{number} ")).collect();
        let model = Dae::triangle().placed(&format!("<matrix>{numbers} 0 0 0 1</matrix>")).read();
        let matrix = model.nodes.iter().fold(glam::Affine3A::IDENTITY, |all, node| all * node.transform.matrix());
        let actual = glam::Mat4::from(matrix).transpose().to_cols_array();
        assert!(actual.iter().zip(rows.as_flattened()).all(|(a, b)| (a - b).abs() < 1e-4), "{rows:?}: {actual:?}");
    }
}

#[test]
fn a_node_keeps_every_instance_and_instances_share_a_mesh() {
    let part = format!(r#"<node id="leg" name="Leg"><translate>0 0 1</translate>{INSTANCE}</node>"#);
    let leg = r##"<instance_node url="#leg"/>"##;
    let nodes = format!(r#"<node id="table">{INSTANCE}{INSTANCE}{leg}</node><node id="ID7">{leg}{leg}</node>"#);
    let model = Dae::triangle().library("nodes", &part).nodes(&nodes).read();
    assert_positions(&model, &[0.0, 0.0, 1.0, 1.0, 1.0].map(|z| moved([0.0, 0.0, z])).concat());
    assert_eq!(model.meshes.len(), 1);
    assert_eq!(Vec::from_iter(model.nodes.iter().filter_map(|node| node.id.as_deref())), ["table", "table/leg"]);
}

#[test]
fn instances_that_never_end_are_refused() {
    let chain = |length, each, last: &str| {
        let node = |n| {
            format!(r#"<node id="n{n}">{}</node>"#, format!(r##"<instance_node url="#n{}"/>"##, n + 1).repeat(each))
        };
        let library = (0..length).map(node).collect::<String>() + &format!(r#"<node id="n{length}">{last}</node>"#);
        Dae::triangle().library("nodes", &library).nodes(r##"<node><instance_node url="#n0"/></node>"##)
    };
    assert_mentions(chain(3, 1, r##"<instance_node url="#n1"/>"##).refusal(), "holds an instance of itself");
    assert_mentions(chain(80, 2, "").refusal(), "more than 1000000 nodes");
    assert_mentions(chain(5000, 1, "").refusal(), "more than 1000 deep");
    assert_positions(&chain(990, 1, INSTANCE).read(), &TRIANGLE);
}

#[test]
fn a_reference_that_leads_nowhere_is_a_warning() {
    let model =
        Dae::triangle().placed(r##"<instance_node url="#gone"/><instance_geometry url="b.dae#shape"/>"##).read();
    assert_positions(&model, &TRIANGLE);
    assert_warns(&model, "<instance_node>: there is no <node> '#gone'; it was left out");
    assert_warns(&model, "'b.dae#shape' is in another file");
}

#[test]
fn an_id_may_be_shared_with_another_kind_or_an_empty_element() {
    let mut dae = Dae::triangle().nodes(&format!(r#"<node id="shape">{INSTANCE}</node>"#));
    dae.geometry.insert_str(0, r#"<geometry id="shape"/>"#);
    assert_positions(&dae.read(), &TRIANGLE);
}

#[test]
fn the_chosen_scene_is_read_and_a_file_without_one_gives_its_geometry() {
    let other = r#"<visual_scene id="other"><node/><node/></visual_scene>"#;
    assert_positions(&Dae::triangle().library("visual_scenes", other).read(), &TRIANGLE);
    let library = format!("<COLLADA><library_geometries>{}</library_geometries></COLLADA>", Dae::triangle().geometry);
    assert_positions(&read_bytes(library).unwrap(), &TRIANGLE);
    assert_warns(&read_bytes("<COLLADA/>").unwrap(), "the scene is empty");
}

#[test]
fn lights_and_cameras_keep_their_aim_and_get_metres() {
    let lens = "<xfov>90</xfov><aspect_ratio>2</aspect_ratio><znear>50</znear><zfar>2000</zfar>";
    let camera = format!(
        r#"<camera id="eye"><optics><technique_common>
<perspective>{lens}</perspective></technique_common></optics></camera>"#
    );
    let spot = "<color>2 0 0</color><linear_attenuation>0.015</linear_attenuation><falloff_angle>30</falloff_angle>";
    let light = format!(r#"<light id="lamp"><technique_common><spot>{spot}</spot></technique_common></light>"#);
    let nodes = r##"<node><instance_camera url="#eye"/></node><node><instance_light url="#lamp"/><node/></node>"##;
    let dae = Dae::triangle().asset(r#"<unit meter="0.01"/><up_axis>Z_UP</up_axis>"#).nodes(nodes);
    let model = dae.library("cameras", &camera).library("lights", &light).read();

    let [camera, holder, light, _] = &model.nodes[..] else { panic!("{:?}", model.nodes) };
    assert_eq!(camera.camera, Some(Record::EMPTY.with("fieldOfView", 53.1301).with("near", 0.5).with("far", 20.0)));
    let values = Record::EMPTY.with("kind", "Spot").with("color", loam_scene::Color::rgb(1.0, 0.0, 0.0));
    assert_eq!(light.light, Some(values.with("intensity", 0.5).with("range", 100.0).with("angle", 30.0)));
    assert_eq!(holder.transform, Transform::IDENTITY);
    assert!([camera, light].iter().all(|node| (node.transform.rotation * Vec3::NEG_Z).abs_diff_eq(Vec3::NEG_Y, 1e-6)));
}
