//! What every model gets after it is read: normals, tangents and merged textures.

use glam::Vec3;
use image::ImageFormat;
use loam_scene::{MeshData, Pose};
use serde_json::json;

use crate::builder::*;
use crate::skins::skinned;

/// Two triangles that share the edge from vertex 0 to vertex 2.
const KITE: [[f32; 3]; 4] = [[0.0, 0.0, 0.0], [1.0, 0.0, 0.0], [0.0, 1.0, 0.0], [-1.0, 0.0, 0.0]];

fn kite(mut gltf: Gltf) -> Gltf {
    gltf.attribute("POSITION", &KITE);
    gltf.indices(&[0, 1, 2, 0, 2, 3]);
    gltf
}

/// The image is upright on the right half of the kite, and mirrored on the left.
fn bumpy() -> Gltf {
    let mut gltf = kite(Gltf::textured(embedded_png())).with("/materials/0", json!({"normalTexture": {"index": 0}}));
    gltf.attribute("NORMAL", &[[0.0, 0.0, 1.0]; 4]);
    gltf.attribute("TEXCOORD_0", &KITE.map(|[x, y, _]| [x.abs(), 1.0 - y]));
    gltf
}

fn by_corner<T>(mesh: &MeshData, of_vertex: impl Fn(usize) -> T) -> Vec<T> {
    mesh.indices.iter().map(|index| of_vertex(*index as usize)).collect()
}

fn tangents(gltf: &Gltf) -> Vec<[f32; 4]> {
    let mesh = gltf.read().meshes.remove(0).data;
    by_corner(&mesh, |vertex| mesh.tangents[vertex].map(|part| (part * 1e4).round() / 1e4))
}

#[test]
fn a_vertex_that_is_split_for_its_normal_keeps_all_else() {
    let mut gltf = kite(skinned([0.0; 4]));
    gltf.attribute("POSITION", &[KITE[0], KITE[1], KITE[2], [0.0, 0.0, 1.0]]);
    gltf.primitive()["attributes"]["JOINTS_0"] = gltf.accessor(&[0, 1, 0, 0].repeat(4), 5121, "VEC4", 4).into();
    gltf.attribute("WEIGHTS_0", &[0.5, 0.625, 0.75, 0.875].map(|weight| [weight, 1.0 - weight, 0.0, 0.0]));
    gltf.attribute("TEXCOORD_1", &[0.0, 1.0, 2.0, 3.0].map(|u| [u, 0.0]));
    gltf.primitive()["targets"] = json!([{"POSITION": gltf.floats(&[1.0, 2.0, 3.0, 4.0].map(|y| [0.0, y, 0.0]))}]);
    let mesh = gltf.read().meshes.remove(0).data;
    let (skin, morph) = (mesh.skin.as_ref().unwrap(), &mesh.morphs[0]);
    assert_eq!(morph.vertices, [0, 1, 2, 3, 4, 5]);
    let found = by_corner(&mesh, |at| (skin.influences[at * 2].weight, mesh.second_uvs[at][0], morph.positions[at][1]));
    assert_eq!(found, [0.0, 1.0, 2.0, 0.0, 2.0, 3.0].map(|vertex| (0.5 + vertex / 8.0, vertex, vertex + 1.0)));
}

#[test]
fn flat_normals_share_vertices_in_a_plane_and_turn_with_a_morph_target() {
    let mut gltf = kite(Gltf::triangle());
    assert_eq!(gltf.read().meshes[0].data.vertices.len(), 4);
    let fold = gltf.floats(&[[0.0; 3], [0.0; 3], [0.0; 3], [1.0, 0.0, 1.0]]);
    let model = gltf.with("/meshes/0/primitives/0/targets", json!([{"POSITION": fold}])).read();
    let folded = model.meshes[0].data.posed(Default::default(), &Pose { joints: vec![], weights: vec![1.0] });
    assert_eq!(by_corner(&folded, |at| Vec3::from(folded.vertices[at].normal)), [[Vec3::Z; 3], [Vec3::X; 3]].concat());
}

#[test]
fn a_normal_map_gets_tangents_that_part_at_a_mirror_seam() {
    assert_eq!(tangents(&bumpy()), [[[1.0, 0.0, 0.0, 1.0]; 3], [[-1.0, 0.0, 0.0, -1.0]; 3]].concat());
    assert!(bumpy().with("/materials/0", json!({})).read().meshes[0].data.tangents.is_empty());
}

#[test]
fn tangents_follow_the_coordinates_of_the_normal_map() {
    let mut gltf = bumpy().with("/materials/0/normalTexture/texCoord", 1);
    gltf.attribute("TEXCOORD_1", &KITE.map(|[x, y, _]| [y, x]));
    assert_eq!(tangents(&gltf), [[0.0, 1.0, 0.0, 1.0]; 6]);
}

#[test]
fn a_files_tangents_are_kept_unless_it_has_no_normals() {
    let mut gltf = bumpy();
    let without = gltf.primitive().clone();
    gltf.attribute("TANGENT", &[[0.0, 2.0, 0.0, -1.0]; 4]);
    let mixed = gltf.clone().with("/meshes/0/primitives", json!([without, gltf.primitive(), without]));
    let made = tangents(&bumpy());
    assert_eq!(tangents(&mixed), [&made[..], &[[0.0, 1.0, 0.0, -1.0]; 6], &made].concat());
    gltf.primitive()["attributes"].as_object_mut().unwrap().remove("NORMAL");
    assert_eq!(tangents(&gltf), made);
}

#[test]
fn coordinates_without_area_still_give_tangents_across_the_normal() {
    let mut gltf = bumpy();
    gltf.attribute("TEXCOORD_0", &[[0.5; 2]; 4]);
    assert!(tangents(&gltf).iter().all(|tangent| Vec3::from_slice(tangent).is_normalized() && tangent[2] == 0.0));
}

#[test]
fn a_great_many_triangles_may_meet_at_one_vertex() {
    let mut gltf = bumpy();
    gltf.indices(&[0, 1, 2].repeat(100_000));
    assert!(tangents(&gltf).iter().all(|tangent| *tangent == [1.0, 0.0, 0.0, 1.0]));
}

#[test]
fn identical_images_are_one_texture() {
    let jpeg = json!({"uri": data_uri(&image_file(ImageFormat::Jpeg))});
    let maps = json!({
        "pbrMetallicRoughness": {"baseColorTexture": {"index": 0}, "metallicRoughnessTexture": {"index": 3}},
        "emissiveTexture": {"index": 1},
        "normalTexture": {"index": 2},
        "occlusionTexture": {"index": 4},
    });
    let model = Gltf::textured(embedded_png())
        .with("/images", json!([embedded_png(), embedded_png(), jpeg, {"uri": "gone.png"}, {"uri": "lost.png"}]))
        .with("/textures", Vec::from_iter((0..5).map(|source| json!({"source": source}))))
        .with("/materials/0", maps)
        .read();
    assert_eq!(Vec::from_iter(model.materials[0].textures.iter().map(|(_, texture)| *texture)), [0, 0, 1, 2, 3]);
    assert_eq!((model.textures.len(), &model.textures[1].bytes), (4, &image_file(ImageFormat::Jpeg)));
}
