//! The sky, the grid, the outline and smooth edges.

use glam::{Affine3A, Vec3, vec3};
use loam_render::Quality;
use loam_scene::Shape;
use loam_scene::draw::{DrawId, Instance};

use crate::stage::*;

#[test]
fn the_sky_runs_from_top_through_horizon_to_ground() {
    let mut stage = Stage::new(Quality::Software);
    stage.environment(|sky| (sky.sky_top, sky.sky_horizon, sky.sky_ground) = (Vec3::Z, Vec3::Y, Vec3::X));
    let picture = stage.draw();
    let strongest = |height| (0..3).max_by_key(|&part| picture.at(0.0, height, 0.0)[part]).unwrap();
    assert_eq!([2.0, 0.1, -2.0].map(strongest), [2, 1, 0]);
    assert!(picture.image.pixels.chunks(4).all(|pixel| pixel[3] == 255));
}

#[test]
fn the_grid_has_a_red_x_axis_a_blue_z_axis_and_a_line_every_metre() {
    let above = looking(Vec3::Y * 3.0, Vec3::ZERO);
    for (quality, camera) in QUALITIES.into_iter().zip([above, orthographic(above, 3.0)]) {
        let mut stage = Stage::new(quality);
        (stage.camera, stage.options.grid) = (camera, true);
        let picture = stage.draw();
        let ([red, _, not_blue], [not_red, _, blue]) = (picture.at(0.5, 0.0, 0.0), picture.at(0.0, 0.0, 0.5));
        assert!(red > not_blue + 60 && blue > not_red + 60);
        assert!(picture.brightness(1.0, 0.0, 0.5) > picture.brightness(0.5, 0.0, 0.5) + 8);
    }
}

#[test]
fn a_close_side_view_has_lines_between_the_metres_and_may_do_without_the_sky() {
    let mut stage = Stage::new(Quality::Software);
    (stage.camera, stage.options.sky) = (orthographic(stage.camera, 0.4), false);
    let plain = stage.draw();
    assert_eq!(plain.at(0.05, 0.15, 0.0), plain.at(0.05, -0.15, 0.0));
    stage.options.grid = true;
    let lined = stage.draw();
    assert_ne!(lined.at(0.1, 0.055, 0.0), plain.at(0.1, 0.055, 0.0));
}

#[test]
fn a_side_view_has_an_upright_grid_behind_everything() {
    let mut stage = Stage::new(Quality::Software);
    (stage.camera, stage.options.grid) = (orthographic(stage.camera, 4.0), true);
    let material = stage.material(unlit(RED));
    stage.put(0, Instance { material, ..cube(0.0, 0.0, -50.0) });
    let picture = stage.draw();
    let [red, green, blue] = picture.at(0.0, -1.5, 0.0);
    assert!(green > red + 30 && green > blue + 30);
    assert_eq!(picture.at(0.0, 0.0, 0.0), [255, 0, 0]);
}

#[test]
fn a_floor_at_height_zero_hides_the_grid_and_one_just_below_does_not() {
    for quality in QUALITIES {
        let mut stage = Stage::new(quality);
        let material = stage.material(unlit(GREEN));
        let mut grid_pixels = |camera, height| {
            stage.put(0, Instance { material, ..shape(Shape::Plane, Vec3::Y * height, Vec3::splat(400.0)) });
            stage.camera = camera;
            let [with, without] = [true, false].map(|grid| {
                stage.options.grid = grid;
                stage.draw()
            });
            with.pixels().zip(without.pixels()).skip(128 * 68).filter(|&(with, without)| with != without).count()
        };
        for eye in [vec3(0.3, 0.2, 5.0), vec3(4.0, 3.0, 6.0), vec3(0.0, 90.0, 0.0), vec3(-30.0, 20.0, 11.0)] {
            assert_eq!(grid_pixels(looking(eye, Vec3::ZERO), 0.0), 0, "{quality:?} from {eye}");
        }
        let camera = looking(vec3(4.0, 3.0, 6.0), Vec3::ZERO);
        assert_eq!(grid_pixels(orthographic(camera, 5.0), 0.0), 0);
        assert!(grid_pixels(camera, -0.1) > 200);
    }
}

#[test]
fn the_outline_rings_the_selection_through_what_hides_it() {
    for quality in QUALITIES {
        let mut stage = Stage::new(quality);
        (stage.camera, stage.options.outline_color) = (orthographic(stage.camera, 4.0), GREEN);
        stage.put(0, cube(1.0, 1.0, 0.0));
        stage.put(1, shape(Shape::Cube, Vec3::Z * 2.0, vec3(9.0, 9.0, 0.1)));
        let before = stage.draw();
        stage.scene.set_outlined(&[DrawId(0)]);
        let picture = stage.draw();
        for (x, y) in [(0.49, 1.0), (1.51, 1.0), (1.0, 0.49), (1.0, 1.51)] {
            assert_eq!(picture.at(x, y, 0.0), [0, 255, 0]);
        }
        assert_eq!(picture.at(1.0, 1.0, 0.0), before.at(1.0, 1.0, 0.0));
        assert!((200..450).contains(&picture.differences(&before)), "a thin ring around 32 by 32 pixels");

        stage.put(0, cube(-1.0, -1.0, 0.0));
        assert_eq!(stage.draw().at(-0.49, -1.0, 0.0), [0, 255, 0]);
        stage.scene.set_outlined(&[]);
        assert_eq!(stage.draw().at(-0.49, -1.0, 0.0), before.at(-0.49, -1.0, 0.0));
    }
}

#[test]
fn slanted_edges_are_smoothed() {
    for quality in QUALITIES {
        let mut stage = Stage::new(quality);
        stage.environment(|sky| (sky.sky_top, sky.sky_horizon, sky.sky_ground) = (Vec3::ZERO, Vec3::ZERO, Vec3::ZERO));
        let material = stage.material(unlit([1.0; 4]));
        stage.put(0, Instance { material, matrix: Affine3A::from_rotation_z(0.3), ..cube(0.0, 0.0, 0.0) });
        assert!(stage.draw().pixels().filter(|pixel| (30..225).contains(&pixel[0])).count() > 50);
    }
}
