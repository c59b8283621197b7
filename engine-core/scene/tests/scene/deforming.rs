use glam::{Affine3A, Vec3};
use loam_scene::*;

use crate::stage::assert_stored_safely;

/// A triangle that faces +Z. Its first corner hangs on joint 0, its last on joint 1, and the other on both. A target
/// takes the last corner 2 along Y.
fn flag() -> MeshData {
    let vertex = |position| Vertex { position, normal: [0.0, 0.0, 1.0], uv: [0.5; 2], color: [9; 4] };
    let influences = [(0, 1.0), (1, 0.0), (0, 0.5), (1, 0.5), (1, 1.0), (0, 0.0)];
    let rest_joints = vec![Affine3A::IDENTITY, Affine3A::from_translation(Vec3::Y)];
    MeshData {
        levels: Vec::new(),
        vertices: [[0.0; 3], [1.0, 0.0, 0.0], [0.0, 1.0, 0.0]].map(vertex).into(),
        indices: vec![0, 1, 2],
        parts: std::iter::once(0..3).collect(),
        strokes: vec![Stroke { kind: StrokeKind::Lines, indices: vec![0, 2] }],
        tangents: vec![[1.0, 0.0, 0.0, 1.0]; 3],
        second_uvs: vec![[0.25; 2]; 3],
        skin: Some(Skin {
            inverse_binds: rest_joints.iter().map(Affine3A::inverse).collect(),
            rest_joints,
            influences_per_vertex: 2,
            influences: influences.map(|(joint, weight)| Influence { joint, weight }).into(),
        }),
        morphs: vec![MorphTarget {
            name: "tall".into(),
            weight: 0.5,
            vertices: vec![2],
            positions: vec![[0.0, 2.0, 0.0]],
            normals: Vec::new(),
        }],
    }
}

fn positions(mesh: &MeshData) -> Vec<[f32; 3]> {
    mesh.vertices.iter().map(|vertex| vertex.position).collect()
}

#[test]
fn joints_alone_place_a_mesh_after_its_targets_have_moved_it() {
    let turned = Affine3A::from_cols_array(&[1.0, 0.0, 0.0, 0.0, 0.0, 1.0, 0.0, -1.0, 0.0, 0.0, 1.0, 0.0]);
    let pose = Pose { joints: vec![Affine3A::IDENTITY, turned], weights: vec![1.0] };
    let posed = flag().posed(Affine3A::from_translation(Vec3::splat(50.0)), &pose);
    assert_eq!(positions(&posed), [[0.0; 3], [1.0, 0.5, -0.5], [0.0, 1.0, 2.0]]);
    assert_eq!((posed.vertices[2].normal, posed.is_deformable()), ([0.0, -1.0, 0.0], false));
}

#[test]
fn without_a_fitting_pose_it_rests_where_its_entity_is() {
    assert_eq!(positions(&flag().at_rest()), [[0.0; 3], [1.0, 0.0, 0.0], [0.0, 2.0, 0.0]]);
    assert_eq!(flag().bounds().unwrap().size(), Vec3::new(1.0, 2.0, 0.0));
    let too_few = Pose { joints: vec![Affine3A::ZERO], weights: Vec::new() };
    assert_eq!(positions(&flag().posed(Affine3A::from_translation(Vec3::Z), &too_few))[2], [0.0, 2.0, 1.0]);
}

#[test]
fn a_mirrored_mesh_still_faces_outwards() {
    let mirrored = flag().posed(Affine3A::from_scale(Vec3::new(-2.0, 1.0, 1.0)), &Pose::default());
    assert_eq!((&mirrored.indices[..], mirrored.vertices[0].normal), (&[0, 2, 1][..], [0.0, 0.0, 1.0]));
    assert_eq!(mirrored.tangents[0], [-1.0, 0.0, 0.0, -1.0]);
}

#[test]
fn every_part_of_a_mesh_is_stored_safely() {
    assert_stored_safely(&flag(), |damaged| _ = damaged.at_rest());
}
