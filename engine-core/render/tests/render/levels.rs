//! Choosing among a mesh's levels of detail.

use std::sync::Arc;

use glam::{Affine3A, Vec2, Vec3, vec3};
use loam_render::{Quality, ViewMode};
use loam_scene::draw::{DrawChange, DrawId, Instance};
use loam_scene::{Level, MeshData, MorphTarget, Pose};

use crate::stage::*;

/// A square whose halves are red and green. Its one level lacks the red half, and serves under 40 pixels. A morph target
/// moves it a metre to the right.
fn stage_with_square() -> (Stage, Instance) {
    let mut stage = Stage::new(Quality::Software);
    let level = Level { error: 0.0125, indices: vec![0, 2, 3], parts: vec![0..0, 0..3] };
    let shift = MorphTarget { vertices: vec![0, 1, 2, 3], positions: vec![[1.0, 0.0, 0.0]; 4], ..Default::default() };
    let mesh = MeshData { parts: vec![0..3, 3..6], levels: vec![level], morphs: vec![shift], ..square() };
    let materials = [RED, GREEN].map(|color| stage.material(unlit(color)));
    let instance = provide_mesh(&mut stage.scene, mesh, &materials);
    stage.camera = looking(Vec3::ZERO, Vec3::NEG_Z);
    (stage, instance)
}

fn placed(instance: &Instance, position: Vec3, scale: Vec3) -> Instance {
    Instance { matrix: Affine3A::from_translation(position) * Affine3A::from_scale(scale), ..instance.clone() }
}

#[test]
fn each_instance_takes_the_level_for_its_size_on_screen_and_those_of_a_level_share_a_draw_call() {
    let (mut stage, square) = stage_with_square();
    stage.put(0, placed(&square, vec3(0.0, 0.0, -2.0), Vec3::ONE));
    let stats = stage.draw().stats;
    assert_eq!((stats.draw_calls, stats.triangles), (2, 2));
    (1..=100).for_each(|id| stage.put(id, placed(&square, vec3(0.0, 3.0, -10.0 - id as f32), Vec3::ONE)));
    let stats = stage.draw().stats;
    assert_eq!((stats.draw_calls, stats.triangles), (3, 102));
    stage.put(1, placed(&square, vec3(0.0, 3.0, -11.0), vec3(1.0, 5.0, 1.0)));
    let stats = stage.draw().stats;
    assert_eq!((stats.draw_calls, stats.triangles), (3, 103));
}

#[test]
fn a_level_keeps_its_materials_when_mirrored_posed_or_in_wire() {
    let (mut stage, square) = stage_with_square();
    stage.put(0, placed(&square, vec3(0.0, 0.0, -6.0), Vec3::ONE));
    stage.put(1, placed(&square, vec3(0.0, 1.5, -6.0), vec3(-1.0, 1.0, 1.0)));
    stage.put(2, placed(&square, vec3(0.0, -1.5, -6.0), Vec3::ONE));
    stage.scene.apply(DrawChange::Pose(DrawId(2), Arc::new(Pose { joints: Vec::new(), weights: vec![1.0] })));
    let picture = stage.draw();
    assert_eq!(picture.stats.triangles, 3);
    for (x, y) in [(-0.25, 0.25), (0.25, 1.75), (0.75, -1.25)] {
        assert!(is_near(picture.at(x, y, -6.0), [0, 255, 0]), "{x}, {y}");
    }
    assert!(!picture.pixels().any(|pixel| is_near(pixel, [255, 0, 0])));

    stage.options.view = ViewMode::Wire;
    let with_edges = stage.draw();
    (0..3).for_each(|id| stage.put(id, placed(&square, Vec3::Z, Vec3::ONE)));
    let without = stage.draw();
    assert_ne!(with_edges.at(-0.25, 0.25, -6.0), without.at(-0.25, 0.25, -6.0));
    assert_eq!(with_edges.at(0.3, -0.3, -6.0), without.at(0.3, -0.3, -6.0));
}

#[test]
fn picking_meets_the_full_mesh_whatever_is_drawn() {
    let (mut stage, square) = stage_with_square();
    stage.put(0, placed(&square, vec3(-0.25, 0.25, -20.0), Vec3::ONE));
    assert_eq!(stage.draw().stats.triangles, 1);
    assert_eq!(stage.scene.pick(stage.camera.ray(Vec2::ZERO, 1.0)).unwrap().part, Some(0));
}
