//! What is written as GLB is read back, so each test holds the writer against the reader.

use std::sync::Arc;

use glam::{Affine2, Affine3A, Vec2, Vec3};
use loam_formats::export::{Scene, SceneClip, SceneMesh, SceneNode, write_glb};
use loam_formats::{Model, encode_png, read_model};
use loam_scene::animation::{Channel, Interpolation, Sample, Track};
use loam_scene::draw::{Image, Mapping, Material};
use loam_scene::{ContentHash, Influence, MeshData, MorphTarget, Shape, Skin, Stroke, StrokeKind, Transform};

fn scene_of(data: MeshData) -> Scene {
    let materials = vec![0; data.parts.len() + data.strokes.len()];
    Scene {
        nodes: vec![SceneNode { mesh: Some(0), ..SceneNode::new("Thing", None, Transform::IDENTITY) }],
        meshes: vec![SceneMesh { name: "Mesh".into(), data: Arc::new(data), materials }],
        materials: vec![("Paint".into(), Material::plain_grey())],
        ..Scene::default()
    }
}

fn read_back(scene: &Scene) -> Model {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("out.glb"), write_glb(scene).unwrap()).unwrap();
    let model = read_model(&folder.path().join("out.glb")).unwrap();
    assert_eq!(model.warnings, [""; 0]);
    model
}

/// A plane that six joints, each a metre above the last, hold equally.
fn skinned() -> Scene {
    let influences = (0..4).flat_map(|_| (0..6).map(|joint| Influence { joint, weight: 1.0 / 6.0 })).collect();
    let rest_joints = Vec::from_iter((1..=6).map(|height| Affine3A::from_translation(Vec3::Y * height as f32)));
    let skin = Skin { inverse_binds: vec![Affine3A::IDENTITY; 6], rest_joints, influences_per_vertex: 6, influences };
    let mut scene = scene_of(MeshData { skin: Some(skin), ..Shape::Plane.mesh() });
    let up = Transform { position: Vec3::Y, ..Transform::IDENTITY };
    scene.nodes.extend((0..6).map(|parent| SceneNode::new("Joint", Some(parent), up)));
    scene.nodes[0].joints = (1..=6).collect();
    scene
}

fn track(channel: Channel, interpolation: Interpolation, times: &[f32], values: &[f32]) -> Track {
    Track { node: 0, channel, interpolation, times: times.into(), values: values.into() }
}

#[test]
fn a_skin_keeps_all_its_weights_or_is_baked_if_gltf_cannot_hold_it() {
    let mut scene = skinned();
    for (joints, influences) in [(vec![1, 2, 3, 4, 5, 6], Some(6)), (vec![1, 1, 3, 4, 5, 6], None), (vec![], None)] {
        scene.nodes[0].joints = joints;
        let mesh = &read_back(&scene).meshes[0].data;
        assert_eq!(mesh.skin.as_ref().map(|skin| skin.influences_per_vertex), influences);
        assert!((mesh.bounds().unwrap().max.y - 3.5).abs() < 1e-5);
    }
}

#[test]
fn weights_with_keys_of_their_own_share_one_channel() {
    let target = |name: &str| MorphTarget {
        name: name.into(),
        vertices: vec![1],
        positions: vec![[0.0, 1.0, 0.0]],
        ..Default::default()
    };
    let mut scene =
        scene_of(MeshData { morphs: ["Smile", "Blink", "Still"].map(target).into(), ..Shape::Plane.mesh() });
    scene.nodes[0].weights = vec![0.0, 0.0, 0.25];
    let tracks = vec![
        track(Channel::Weight(0), Interpolation::Linear, &[0.0, 2.0], &[0.0, 1.0]),
        track(Channel::Weight(1), Interpolation::Step, &[0.0, 1.0], &[0.0, 1.0]),
    ];
    scene.clips.push(SceneClip { name: "Face".into(), start: 0.0, end: 2.0, tracks });
    let model = read_back(&scene);
    assert_eq!(
        Vec::from_iter(model.meshes[0].data.morphs.iter().map(|morph| morph.name.as_str())),
        ["Smile", "Blink", "Still"]
    );
    let at = |time| Vec::from_iter(model.clips[0].tracks.iter().map(|track| track.sample(time)));
    assert_eq!(at(1.0), [Sample::Weight(0, 0.5), Sample::Weight(1, 1.0), Sample::Weight(2, 0.25)]);
    assert_eq!(at(0.99)[1], Sample::Weight(1, 0.0));
}

#[test]
fn a_cut_clip_starts_at_zero_and_a_jump_gets_two_times() {
    let mut scene = scene_of(Shape::Cube.mesh());
    let slide = track(Channel::Position, Interpolation::Linear, &[0.0, 4.0], &[0., 0., 0., 8., 0., 0.]);
    let jump = track(Channel::Scale, Interpolation::Linear, &[0.0, 1.0, 1.0], &[1., 1., 1., 1., 1., 1., 2., 2., 2.]);
    scene.clips.push(SceneClip { name: "Middle".into(), start: 1.0, end: 3.0, tracks: vec![slide] });
    scene.clips.push(SceneClip { name: "Jump".into(), start: 0.0, end: 1.0, tracks: vec![jump] });
    let clips = read_back(&scene).clips;
    assert_eq!(
        (&clips[0].tracks[0].times[..], &clips[0].tracks[0].values[..]),
        (&[0.0, 2.0][..], &[2., 0., 0., 6., 0., 0.][..])
    );
    assert!(clips[1].tracks[0].times.is_sorted_by(|a, b| a < b));
    assert_eq!(
        [0.999, 1.001].map(|time| clips[1].tracks[0].sample(time)),
        [1.0, 2.0].map(|size| Sample::Scale(Vec3::splat(size)))
    );
}

#[test]
fn a_map_is_read_at_the_same_place_however_it_is_turned_or_flipped() {
    let image = encode_png(&Image { width: 1, height: 1, pixels: vec![9; 4] });
    let (hash, mut scene) = (ContentHash::of(&image), scene_of(Shape::Plane.mesh()));
    scene.images.insert(hash, image);
    for (scale, angle) in [([2.0, -1.0], 0.0), ([-3.0, 0.5], 0.7), ([0.0, 1.0], 2.0)] {
        let matrix = Affine2::from_scale_angle_translation(scale.into(), angle, Vec2::new(0.25, 0.5));
        let mappings = [Mapping { matrix, second_uvs: false }; 5];
        scene.materials[0].1 = Material { texture: Some(hash), mappings, ..Material::plain_grey() };
        let model = read_back(&scene);
        let read = loam_scene::draw::mapping_of(&model.materials[0].values, "texture");
        let read = Mapping::from_values(read.as_record().unwrap()).matrix;
        for vertex in &model.meshes[0].data.vertices {
            let written = scene.meshes[0].data.vertices.iter().find(|it| it.position == vertex.position).unwrap();
            assert!(
                read.transform_point2(vertex.uv.into()).abs_diff_eq(matrix.transform_point2(written.uv.into()), 1e-4)
            );
        }
    }
}

#[test]
fn lines_points_and_vertex_colours_come_back() {
    let strokes = [StrokeKind::Lines, StrokeKind::Points].map(|kind| Stroke { kind, indices: vec![0, 2] });
    let mut data = MeshData { strokes: strokes.into(), ..Shape::Plane.mesh() };
    data.vertices.iter_mut().for_each(|vertex| vertex.color = [3, 128, 250, 77]);
    let mesh = &read_back(&scene_of(data)).meshes[0].data;
    assert_eq!(Vec::from_iter(mesh.strokes.iter().map(|stroke| stroke.kind)), [StrokeKind::Lines, StrokeKind::Points]);
    assert!(mesh.vertices.iter().all(|vertex| vertex.color == [3, 128, 250, 77]));
}
