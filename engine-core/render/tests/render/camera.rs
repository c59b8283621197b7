use glam::{Vec2, Vec3, vec2, vec3};
use loam_render::Camera;
use loam_scene::Bounds;

use crate::stage::{looking, orthographic};

#[test]
fn rays_points_and_matrices_agree() {
    let perspective = looking(vec3(3.0, 4.0, 5.0), vec3(-1.0, 0.0, 2.0));
    for camera in [perspective, orthographic(perspective, 7.0)] {
        let matrix = camera.projection_matrix(1.6) * camera.view_matrix();
        for ndc in [Vec2::ZERO, vec2(0.7, -0.4), vec2(-1.0, 1.0)] {
            let ray = camera.ray(ndc, 1.6);
            assert!(camera.project(ray.at(9.0), 1.6).unwrap().abs_diff_eq(ndc, 1e-4));
            assert!(matrix.project_point3(ray.origin).abs_diff_eq(ndc.extend(0.0), 1e-3));
            assert!(matrix.project_point3(ray.at(9.0)).z > matrix.project_point3(ray.at(1.0)).z);
            assert_eq!(camera.project(ray.at(-1.0), 1.6), None);
        }
    }
}

#[test]
fn framing_holds_the_box_without_wasting_the_picture() {
    for size in [Vec3::splat(0.002), Vec3::ONE, vec3(3000.0, 1.0, 300.0), vec3(0.1, 40.0, 0.1), vec3(5.0, 0.0, 5.0)] {
        for aspect in [0.4, 1.0, 2.5] {
            let camera = Camera::framing(Bounds { min: size, max: size * 2.0 }, aspect);
            let matrix = camera.projection_matrix(aspect) * camera.view_matrix();
            let corner = |bits: u8| size + size * Vec3::from([1, 2, 4].map(|bit| f32::from(bits & bit > 0)));
            let seen: Vec<_> = (0..8).map(|bits| matrix.project_point3(corner(bits))).collect();
            let reach = seen.iter().map(|point| point.truncate().abs().max_element()).fold(0.0, f32::max);
            assert!((0.7..1.0).contains(&reach), "{size} at {aspect} reaches {reach}");
            assert!(seen.iter().all(|point| (0.0..1.0).contains(&point.z)));
        }
    }
}

#[test]
fn with_nothing_to_frame_it_shows_the_sky_from_the_horizon_up() {
    let camera = Camera::overlooking(None, 2.0);
    let heights = [-1.0, 1.0].map(|y| camera.ray(Vec2::Y * y, 2.0).direction.y);
    assert!(heights[0].abs() < 1e-4 && heights[1] > 0.4, "{heights:?}");
}
