use glam::Vec3;
use loam_scene::StrokeKind;

use super::*;
use crate::builder::{TRIANGLE, assert_mentions, assert_positions, assert_warns, corners};
use crate::inspect::facing_areas;

const SQUARES: &str = "0 0 0  1 0 0  1 1 0  0 1 0  2 0 0  2 1 0";

fn faces(points: &str, tag: &str, lists: &str) -> Dae {
    Dae::mesh(points, &format!("<{tag}>{}{lists}</{tag}>", input("VERTEX", "VERTICES", 0)))
}

#[test]
fn every_list_of_every_kind_of_face_is_read_and_faces_the_same_way() {
    let cases = [
        ("triangles", "<p>0 1 2 0 2 3 1 4 5 1 5 2</p>"),
        ("polylist", "<vcount>4 3 3</vcount><p>0 1 2 3 1 4 5 1 5 2</p>"),
        ("polygons", "<p>0 1 2 3</p><p>1 4 5 2</p>"),
        ("tristrips", "<p>3 0 2 1</p><p>2 1 5 4</p>"),
        ("tristrips", "<p>3 0 2 1 5 4</p>"),
        ("trifans", "<p>0 1 2 3</p><p>1 4 5 2</p>"),
    ];
    for (tag, lists) in cases {
        let model = faces(SQUARES, tag, lists).read();
        assert_eq!(facing_areas(&model), [0.5; 4], "{tag}");
        assert!(corners(&model).iter().all(|corner| corner.normal == [0.0, 0.0, 1.0]));
    }
}

#[test]
fn a_concave_face_is_cut_within_its_outline_from_any_corner_and_either_way_round() {
    let points = "0 0 0  1 0 0  2 0 0  2 1 0  1 1 0  1 2 0  0 2 0";
    for (start, way) in (0..7).flat_map(|start| [(start, 1), (start, -1)]) {
        let ring: String = (0..7_i32).map(|step| format!("{} ", (start + step * way).rem_euclid(7))).collect();
        let areas = facing_areas(&faces(points, "polygons", &format!("<p>{ring}</p>")).read());
        assert!(areas.len() == 5 && areas.iter().all(|area| area * way as f32 >= 0.0), "{areas:?}");
        assert_eq!(areas.iter().sum::<f32>(), 3.0 * way as f32);
    }
    assert_eq!(facing_areas(&faces(points, "polygons", "<p>0 1 2 1 0</p>").read()), [0.0; 3]);
}

#[test]
fn a_concave_face_of_too_many_corners_is_refused() {
    let tangle = faces(SQUARES, "polygons", &format!("<p>{}</p>", "0 4 5 1 2 3 ".repeat(4000)));
    assert_mentions(tangle.refusal(), "a concave face has 24000 corners; the limit is 20000");
}

#[test]
fn holes_are_left_open() {
    let points = "0 0 0 5 0 0 5 3 0 0 3 0  1 1 0 2 1 0 2 2 0 1 2 0  3 1 0 4 1 0 4 2 0";
    let areas =
        facing_areas(&faces(points, "polygons", "<ph><p>0 1 2 3</p><h>7 6 5 4</h><h>8 9 10</h><h/></ph>").read());
    assert_eq!((areas.len(), areas.iter().sum::<f32>()), (13, 13.5));
    assert!(areas.iter().all(|area| *area >= 0.0));
}

#[test]
fn lines_and_line_strips_become_strokes() {
    for (tag, lists) in [("lines", "<p>0 1 1 2 3 4</p>"), ("linestrips", "<p>0 1 2</p><p>3 4</p>")] {
        let mesh = faces(SQUARES, tag, lists).read().meshes.remove(0).data;
        assert_eq!((mesh.strokes[0].kind, &mesh.strokes[0].indices[..]), (StrokeKind::Lines, &[0, 1, 1, 2, 3, 4][..]));
        assert!(mesh.indices.is_empty());
    }
}

#[test]
fn inputs_may_share_offsets_leave_gaps_or_sit_in_the_vertices() {
    let sources = floats("normals", 3, "0 0 2  1 0 0") + &floats("uvs", 3, "0 0 9  0.5 0.25 9");
    let inputs = [("NORMAL", "normals", 2), ("TEXCOORD", "uvs", 2), ("VERTEX", "VERTICES", 0), ("OTHER", "none", 3)];
    let inputs = inputs.map(|(semantic, source, offset)| input(semantic, source, offset)).concat();
    let content = format!("{sources}<triangles>{inputs}<p>0 9 0 9  1 9 1 9  2 9 0 9</p></triangles>");
    let colors = floats("colors", 4, "1 0 0 1  0 0.5 0 0.2  0 0 1 1");
    let text = Dae::mesh(POINTS, &(colors + &content)).text();
    let model = read_bytes(text.replace("</vertices>", &(input("COLOR", "colors", 0) + "</vertices>"))).unwrap();
    assert_positions(&model, &TRIANGLE);
    let [first, second, _] = corners(&model)[..] else { panic!() };
    assert_eq!((first.normal, first.uv, first.color), ([0.0, 0.0, 1.0], [0.0, 1.0], [255, 0, 0, 255]));
    assert_eq!((second.normal, second.uv, second.color), ([1.0, 0.0, 0.0], [0.5, 0.75], [0, 128, 0, 51]));
}

#[test]
fn an_accessor_skips_its_offset_and_unnamed_parameters() {
    let [named, unnamed] = [r#"<param name="P" type="float"/>"#, r#"<param type="float"/>"#];
    let cases = [
        ("9 9  0 9 0 0 9  1 9 0 0 9  0 9 1 0", r#"offset="2" stride="5""#, [named, unnamed, named, named].concat()),
        (POINTS, r#"stride="3""#, unnamed.repeat(3)),
        (POINTS, "", named.repeat(3)),
        (POINTS, "", String::new()),
    ];
    for (points, layout, params) in cases {
        let text = Dae::mesh(points, FACE).text().replace(r#"<param name="P"/>"#, "");
        assert_positions(
            &read_bytes(text.replace(r#"stride="3">"#, &format!("{layout}>{params}"))).unwrap(),
            &TRIANGLE,
        );
    }
}

#[test]
fn equal_corners_are_welded_and_absent_normals_mended() {
    let inputs = input("VERTEX", "VERTICES", 0) + &input("NORMAL", "normals", 1);
    let with_normals = |normals: &str| {
        let normals = floats("normals", 3, normals);
        Dae::mesh(SQUARES, &format!("{normals}<triangles>{inputs}<p>0 0 1 0 2 0  0 1 2 1 3 1</p></triangles>")).read()
    };
    assert_eq!(with_normals("0 0 1  0 0 1").meshes[0].data.vertices.len(), 4);
    for model in ["0 0 1", "0 0 1  -1.#IND00 0 0"].map(with_normals) {
        assert_warns(&model, "were mended");
        assert!(corners(&model).iter().all(|corner| Vec3::from(corner.normal) == Vec3::Z));
    }
}

#[test]
fn faces_that_do_not_add_up_are_refused() {
    assert_mentions(
        faces(POINTS, "triangles", "<p>0 1 3</p>").refusal(),
        "line 5: <triangles>: vertex 3 does not exist",
    );
    assert_mentions(faces(POINTS, "triangles", "<p>0 1 -1</p>").refusal(), "vertex -1 does not exist; there are 3");
    assert_mentions(faces(POINTS, "triangles", "<p>0 1 1.5</p>").refusal(), "'1.5' is not a whole number");
    let overlong = faces(POINTS, "polylist", "<vcount>2000000000</vcount><p>0 1 2</p>");
    assert_mentions(overlong.refusal(), "face 0 has 2000000000 corners, but <p> has only 3 more");
    assert_warns(&faces(POINTS, "triangles", "<p>0 1 2 0</p>").read(), "its last 1 corners are in no face");
}

#[test]
fn a_spline_is_left_out_with_a_warning() {
    let model = Dae { geometry: r#"<geometry id="shape"><spline/></geometry>"#.into(), ..Dae::triangle() }.read();
    assert_warns(&model, "splines and solids are not read");
    assert_eq!((model.nodes.len(), model.meshes.len()), (1, 0));
}
