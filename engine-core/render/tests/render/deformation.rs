//! Skins and morph targets, against `MeshData::posed`.

use std::sync::Arc;

use glam::{Affine3A, Quat, Vec2, Vec3, vec3};
use loam_render::Quality;
use loam_scene::draw::{DrawChange, DrawId, Instance, Material};
use loam_scene::{Influence, MeshData, MorphTarget, Pose, Shape, Skin};

use crate::stage::*;

/// A ball whose joints each hold a band of its height, with one morph target that stretches it and one that dents it.
fn ball(joints: usize, influences_per_vertex: usize) -> MeshData {
    let mesh = Shape::Sphere.mesh();
    let influences = mesh.vertices.iter().flat_map(|vertex| {
        let pull = |joint: usize| 1.0 / (0.05 + (vertex.position[1] + 0.5 - joint as f32 / joints as f32).powi(2));
        let sum: f32 = (0..influences_per_vertex).map(pull).sum();
        Vec::from_iter(
            (0..influences_per_vertex).map(|joint| Influence { joint: joint as u32, weight: pull(joint) / sum }),
        )
    });
    let morph = |side: usize, offset: [f32; 3], weight| {
        let vertices = Vec::from_iter(
            (0..mesh.vertices.len() as u32).filter(|&at| mesh.vertices[at as usize].position[side] > 0.1),
        );
        MorphTarget {
            weight,
            positions: vec![offset; vertices.len()],
            normals: vec![offset; vertices.len()],
            vertices,
            ..MorphTarget::default()
        }
    };
    let skin = Skin {
        inverse_binds: vec![Affine3A::from_translation(Vec3::Y * 0.2); joints],
        rest_joints: Vec::from_iter((0..joints).map(|joint| Affine3A::from_translation(Vec3::X * joint as f32 * 0.2))),
        influences_per_vertex,
        influences: influences.collect(),
    };
    let morphs = vec![morph(0, [0.6, 0.0, 0.0], 0.5), morph(1, [0.0, -0.2, 0.1], 1.0)];
    MeshData { skin: (joints > 0).then_some(skin), morphs, ..mesh }
}

fn bent(joints: usize, scale: Vec3) -> Pose {
    let joint = |joint| {
        let turn = Quat::from_rotation_z(joint as f32 * 0.2);
        Affine3A::from_scale_rotation_translation(scale, turn, vec3(0.3, 0.8 + joint as f32 * 0.15, 0.0))
    };
    Pose { joints: (0..joints).map(joint).collect(), weights: vec![-0.3] }
}

fn pose(stage: &mut Stage, id: u32, pose: &Pose) {
    stage.scene.apply(DrawChange::Pose(DrawId(id), Arc::new(pose.clone())));
}

fn over_a_floor(quality: Quality) -> Stage {
    let mut stage = Stage::new(quality);
    stage.camera = looking(vec3(0.5, 2.5, 3.0), Vec3::Y * 0.5);
    stage.put(1, Instance { entity: None, ..shape(Shape::Plane, Vec3::NEG_Y, Vec3::splat(8.0)) });
    stage.scene.set_outlined(&[DrawId(0)]);
    stage
}

#[test]
fn a_pose_is_drawn_shadowed_outlined_and_picked_as_the_cpu_has_it() {
    let matrix =
        Affine3A::from_scale_rotation_translation(vec3(-1.5, 1.0, 1.0), Quat::from_rotation_y(0.4), Vec3::Y * 0.3);
    let cases = [
        (ball(2, 1), bent(2, Vec3::ONE)),
        (ball(4, 4), bent(4, Vec3::ONE)),
        (ball(7, 7), bent(7, vec3(1.0, 1.4, 0.8))),
        (ball(3, 2), bent(3, vec3(1.0, 1.0, -1.0))),
        (ball(3, 3), bent(2, Vec3::ONE)),
        (ball(3, 3), Pose::default()),
        (ball(0, 0), bent(0, Vec3::ONE)),
    ];
    for quality in QUALITIES {
        let mut stage = over_a_floor(quality);
        for (case, (mesh, posture)) in cases.iter().enumerate() {
            let mut reference = over_a_floor(quality);
            let rigid = provide_mesh(&mut reference.scene, mesh.posed(matrix, posture), &[]);
            reference.put(0, rigid);
            let instance = provide_mesh(&mut stage.scene, mesh.clone(), &[]);
            stage.put(0, Instance { matrix, ..instance });
            pose(&mut stage, 0, posture);
            let differences = stage.draw().differences(&reference.draw());
            assert!(differences < 60, "case {case} at {quality:?}: {differences}");

            let [held, exact] = [&stage, &reference].map(|stage| stage.scene.bounds_of(&[DrawId(0)]).unwrap());
            assert!(
                (held.min - 1e-4).cmple(exact.min).all() && (held.max + 1e-4).cmpge(exact.max).all(),
                "case {case}"
            );
            assert!(held.size().length() < exact.size().length() * 2.0, "case {case}");
            let ray = stage.camera.ray(stage.camera.project(exact.center(), 1.0).unwrap(), 1.0);
            let [hit, expected] = [&stage, &reference].map(|stage| stage.scene.pick(ray).unwrap());
            assert!(hit.point.distance(expected.point) < 1e-3 && hit.normal.dot(expected.normal) > 0.99, "case {case}");
        }
    }
}

#[test]
fn joints_alone_place_a_mesh_even_if_it_arrives_after_its_pose() {
    let mut stage = Stage::new(Quality::Software);
    let material = stage.material(unlit(RED));
    let (key, instance) = (loam_scene::Key::generate(), cube(500.0, 0.0, 0.0));
    stage.put(0, Instance { mesh: loam_scene::draw::MeshId::Asset(key), material, ..instance });
    let at = |x: f32| Pose { joints: vec![Affine3A::from_translation(Vec3::X * x); 2], weights: vec![0.0; 2] };
    pose(&mut stage, 0, &at(-1.5));
    assert_eq!(stage.draw().stats.instances, 0);
    stage.scene.provide(loam_scene::draw::Resource::Mesh(key, Arc::new(ball(2, 2)), vec![]));
    assert_eq!(stage.draw().at(-1.5, 0.2, 0.0), [255, 0, 0]);
    let in_left_half = |stage: &Stage| stage.scene.pick_box(&stage.camera, 1.0, Vec2::NEG_ONE, Vec2::Y).len();
    assert_eq!(in_left_half(&stage), 1);

    pose(&mut stage, 0, &at(1.5));
    let revision = stage.scene.revision();
    pose(&mut stage, 0, &at(1.5));
    assert_eq!((stage.scene.revision(), in_left_half(&stage)), (revision, 0));
    assert_eq!(stage.draw().at(1.5, 0.2, 0.0), [255, 0, 0]);
    for away in [50.0, f32::NAN] {
        pose(&mut stage, 0, &at(away));
        assert_eq!(stage.draw().stats.instances, 0, "{away}");
    }
}

#[test]
fn a_crowd_shares_a_draw_call_and_each_keeps_its_own_pose_as_others_come_and_go() {
    let mut stage = Stage::new(Quality::Software);
    let material = stage.material(Material { double_sided: true, ..unlit([1.0; 4]) });
    let instance = provide_mesh(&mut stage.scene, ball(300, 2), &[material]);
    let small = |x: f32| Affine3A::from_scale_rotation_translation(Vec3::splat(0.5), Quat::IDENTITY, Vec3::X * x);
    for round in 0..6u32 {
        for (place, tint) in (0..).zip([RED, GREEN, BLUE]) {
            let id: u32 = round * 3 + place;
            stage.scene.apply(DrawChange::Remove(DrawId(id.wrapping_sub(3))));
            stage.put(id, Instance { tint, ..instance.clone() });
            pose(
                &mut stage,
                id,
                &Pose { joints: vec![small(((place + round) % 3) as f32 - 1.0); 300], weights: vec![] },
            );
        }
        let picture = stage.draw();
        assert_eq!((picture.stats.instances, picture.stats.draw_calls), (3, 1));
        let shown = [0, 1, 2].map(|place| picture.at(((place + round) % 3) as f32 - 1.0, 0.05, 0.0));
        assert_eq!(shown, [[255, 0, 0], [0, 255, 0], [0, 0, 255]], "round {round}");
    }
}
