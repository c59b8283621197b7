use loam_scene::Stroke;
use loam_scene::StrokeKind::{Lines, Points};
use serde_json::json;

use crate::builder::*;

const SQUARE: [[f32; 3]; 4] = [[0.0, 0.0, 0.0], [1.0, 0.0, 0.0], [1.0, 1.0, 0.0], [0.0, 1.0, 0.0]];

fn square(mode: u32, indices: &[u8]) -> Gltf {
    let mut gltf = Gltf::triangle().with("/meshes/0/primitives/0/mode", mode);
    gltf.attribute("POSITION", &SQUARE);
    gltf.indices(indices);
    gltf
}

#[test]
fn strips_and_fans_keep_their_winding() {
    assert_positions(&square(5, &[0, 1, 3, 2]).read(), &[0, 1, 3, 1, 2, 3].map(|corner| SQUARE[corner]));
    assert_positions(&square(6, &[0, 1, 2, 3]).read(), &[1, 2, 0, 2, 3, 0].map(|corner| SQUARE[corner]));
}

#[test]
fn points_and_every_kind_of_line_become_strokes() {
    let cases: [(_, &[u32]); 4] = [
        (Points, &[3, 1, 2, 0]),
        (Lines, &[3, 1, 2, 0]),
        (Lines, &[3, 1, 1, 2, 2, 0, 0, 3]),
        (Lines, &[3, 1, 1, 2, 2, 0]),
    ];
    for (mode, (kind, indices)) in (0..).zip(cases) {
        let model = square(mode, &[3, 1, 2, 0]).read();
        let mesh = &model.meshes[0].data;
        assert_eq!(mesh.strokes, [Stroke { kind, indices: indices.to_vec() }]);
        assert_eq!(Vec::from_iter(mesh.vertices.iter().map(|vertex| vertex.position)), SQUARE);
        assert!(mesh.parts.is_empty() && model.warnings.is_empty());
    }
    assert_mentions(square(7, &[0, 1, 2]).refusal(), "7 is not a mode");
}

#[test]
fn a_primitive_that_draws_nothing_is_left_out_with_a_warning() {
    for gltf in
        [square(1, &[0]), square(5, &[0, 1]), Gltf::triangle().with("/meshes/0/primitives/0/attributes", json!({}))]
    {
        let model = gltf.read();
        assert_eq!((model.nodes[0].mesh, model.meshes.len()), (None, 0));
        assert_warns(&model, "meshes[0].primitives[0] was left out");
    }
}

#[test]
fn a_few_vertices_may_be_picked_from_a_long_accessor() {
    let mut gltf = square(4, &[250, 3, 100]);
    gltf.attribute("POSITION", &Vec::from_iter((0..=255).map(|x| [x as f32, 0.0, 0.0])));
    assert_positions(&gltf.read(), &[250.0, 3.0, 100.0].map(|x| [x, 0.0, 0.0]));
    assert_eq!(gltf.read().meshes[0].data.vertices.len(), 3);
}

#[test]
fn an_incomplete_triangle_is_left_out_with_a_warning() {
    let model = square(4, &[0, 1, 2, 3]).read();
    assert_positions(&model, &SQUARE[..3]);
    assert_warns(&model, "incomplete");
}

#[test]
fn each_primitive_is_a_part_with_only_the_vertices_it_uses() {
    let mut gltf = square(4, &[0, 1, 2]).with("/materials", json!([{"name": "Unused"}, {"name": "Used"}]));
    let first = gltf.primitive().clone();
    gltf.indices(&[2, 3, 0]);
    gltf.primitive()["material"] = 1.into();
    let lines = json!({"attributes": {"POSITION": 0}, "mode": 1});
    gltf.json["meshes"][0]["primitives"] = json!([first, lines, gltf.primitive()]);
    let model = gltf.read();
    assert_positions(&model, &[0, 1, 2, 2, 3, 0].map(|corner| SQUARE[corner]));
    let mesh = &model.meshes[0];
    assert_eq!((&mesh.data.parts[..], mesh.data.vertices.len()), (&[0..3, 3..6][..], 8));
    assert_eq!(mesh.materials, [None, Some(0), None]);
    assert_eq!(Vec::from_iter(model.materials.iter().map(|material| &material.name)), ["Used"]);
}

#[test]
fn absent_normals_are_made_flat() {
    let mut gltf = square(4, &[0, 1, 2, 0, 3, 1]);
    gltf.attribute("POSITION", &[TRIANGLE[0], TRIANGLE[1], TRIANGLE[2], [0.0, 0.0, 1.0]]);
    let model = gltf.read();
    let normals = Vec::from_iter(corners(&model).iter().map(|corner| corner.normal));
    assert_eq!(normals, [[[0.0, 0.0, 1.0]; 3], [[0.0, 1.0, 0.0]; 3]].concat());
    assert!(model.warnings.is_empty());
}

#[test]
fn bad_normals_and_coordinates_are_mended_with_a_warning() {
    let mut gltf = Gltf::triangle();
    gltf.attribute("NORMAL", &[[2.0, 0.0, 0.0], [0.0; 3], [f32::NAN; 3]]);
    gltf.attribute("TEXCOORD_0", &[[f32::INFINITY, 0.5]; 3]);
    let model = gltf.read();
    let normals = Vec::from_iter(corners(&model).iter().map(|corner| corner.normal));
    assert_eq!(normals, [[1.0, 0.0, 0.0], [0.0, 0.0, 1.0], [0.0, 0.0, 1.0]]);
    assert_eq!(corners(&model)[0].uv, [0.0, 0.5]);
    assert_warns(&model, "meshes[0].primitives[0]: normals");
    assert_warns(&model, "texture coordinates");
}

#[test]
fn broken_geometry_is_refused() {
    assert_mentions(square(4, &[0, 1, 4]).refusal(), "meshes[0].primitives[0]: indices: vertex 4 does not exist");
    let mut gltf = Gltf::triangle();
    gltf.attribute("POSITION", &[[0.0; 3], [f32::NAN; 3], [1.0; 3]]);
    assert_mentions(gltf.refusal(), "the position of vertex 1 is not finite");
    gltf.attribute("NORMAL", &[[1.0; 3]; 2]);
    assert_mentions(gltf.refusal(), "NORMAL: accessors[2] has 2 elements for 3 vertices");
}

#[test]
fn a_small_file_cannot_multiply_its_data_past_the_triangle_limit() {
    let mut gltf = square(4, &[0; 30_000]);
    gltf.json["meshes"][0]["primitives"] = vec![gltf.primitive().clone(); 1001].into();
    assert_mentions(gltf.refusal(), "more than 10000000 triangles");
}
