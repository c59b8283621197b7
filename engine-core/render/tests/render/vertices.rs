//! None of these needs a GPU.

use glam::{Vec2, Vec3, vec2, vec3};
use loam_render::{Among, DrawScene};
use loam_scene::Shape;
use loam_scene::draw::DrawId;

use crate::stage::*;

#[test]
fn the_vertex_in_front_wins_and_the_selection_can_be_told_apart() {
    let mut scene = DrawScene::new();
    put(&mut scene, 0, cube(0.0, 0.0, -3.0));
    put(&mut scene, 1, cube(0.0, 0.0, 0.0));
    scene.set_outlined(&[DrawId(1)]);
    let camera = orthographic(looking(Vec3::Z * 10.0, Vec3::ZERO), 10.0);
    let find = |at: Vec2, among| scene.nearest_vertex(&camera, 1.0, at, 0.05, among);
    for at in [Vec2::splat(0.09), Vec2::splat(0.11)] {
        assert_eq!(find(at, Among::All), Some(Vec3::splat(0.5)));
        assert_eq!(find(at, Among::Outlined), Some(Vec3::splat(0.5)));
        assert_eq!(find(at, Among::NotOutlined), Some(vec3(0.5, 0.5, -2.5)));
    }
    assert_eq!([Vec2::ZERO, Vec2::NAN].map(|at| find(at, Among::All)), [None; 2]);
}

#[test]
fn a_vertex_behind_a_wall_is_passed_over() {
    let mut scene = DrawScene::new();
    put(&mut scene, 0, cube(0.0, 0.0, -3.0));
    let camera = looking(Vec3::Z * 10.0, Vec3::ZERO);
    let at = camera.project(vec3(0.5, 0.5, -2.5), 1.0).unwrap();
    assert!(scene.nearest_vertex(&camera, 1.0, at, 0.05, Among::All).is_some());
    put(&mut scene, 1, shape(Shape::Cube, Vec3::ZERO, vec3(9.0, 9.0, 0.2)));
    assert_eq!(scene.nearest_vertex(&camera, 1.0, at, 0.05, Among::All), None);
}

#[test]
fn in_a_crowd_the_search_finds_what_trying_every_vertex_finds() {
    let (mut scene, mut corners) = (DrawScene::new(), Vec::new());
    for id in 0..900 {
        let plane = shape(Shape::Plane, vec3((id % 30) as f32 * 1.7, 0.0, (id / 30) as f32 * -1.3), Vec3::ONE);
        corners.extend(Shape::Plane.mesh().vertices.iter().map(|it| plane.matrix.transform_point3(it.position.into())));
        put(&mut scene, id, plane);
    }
    let camera = looking(vec3(20.0, 9.0, 8.0), vec3(24.0, 0.0, -12.0));
    for step in 0..100 {
        let at = vec2((step % 10) as f32, (step / 10) as f32) * 0.19 - 0.9;
        let miss = |point: Vec3| camera.project(point, 1.0).map_or(f32::INFINITY, |place| place.distance(at));
        let least = corners.iter().map(|corner| miss(*corner)).fold(0.1, f32::min);
        let found = scene.nearest_vertex(&camera, 1.0, at, 0.1, Among::All).map_or(0.1, miss);
        assert!((found - least).abs() < 0.005, "{found} against {least} at {at}");
    }
}

#[test]
fn among_round_things_seen_from_any_side_the_search_strays_no_further_than_a_tie() {
    let (mut scene, mut corners) = (DrawScene::new(), Vec::new());
    let sphere = Shape::Sphere.mesh();
    for id in 0..60 {
        let ball = shape(Shape::Sphere, vec3((id % 3) as f32 * 1.5, 0.0, (id / 3) as f32 * -6.0), Vec3::ONE);
        corners.extend(sphere.vertices.iter().map(|it| ball.matrix.transform_point3(it.position.into())));
        put(&mut scene, id, ball);
    }
    let (level, above) = (looking(vec3(1.0, 0.9, -20.0), vec3(1.0, 0.9, -99.0)), looking(Vec3::ONE * 9.0, Vec3::ZERO));
    let mut tried = 0;
    for camera in [level, above, orthographic(above, 12.0)] {
        for at in (0..25).map(|step| vec2((step % 5) as f32 - 2.0, (step / 5) as f32 - 2.0) * 0.11) {
            // Where the pointer is on a surface, that hides vertices.
            if scene.surface(camera.ray(at, 1.0), false).is_none() {
                let miss = |point: Vec3| camera.project(point, 1.0).map_or(f32::INFINITY, |place| place.distance(at));
                let least = corners.iter().map(|corner| miss(*corner)).fold(0.2, f32::min);
                let found = scene.nearest_vertex(&camera, 1.0, at, 0.2, Among::All).map_or(0.2, miss);
                assert!((found - least).abs() < 0.0081, "{found} against {least} at {at}");
                tried += usize::from(least < 0.2);
            }
        }
    }
    assert!(tried > 20, "only {tried} places had a vertex near");
}
