use std::sync::Arc;

use glam::{Affine3A, Vec2, Vec3};
use loam_render::{Ghost, Quality};
use loam_scene::draw::{MeshId, ResourceId};
use loam_scene::{Key, Shape};

use crate::stage::*;

fn ghost(mesh: MeshId, position: Vec3) -> Ghost {
    Ghost { mesh, matrix: Affine3A::from_translation(position), color: [1.0, 0.0, 0.0, 0.4] }
}

#[test]
fn a_ghost_shows_only_when_asked_for_and_more_faintly_behind_something() {
    for quality in QUALITIES {
        let mut stage = Stage::new(quality);
        stage.put(0, shape(Shape::Cube, Vec3::ZERO, Vec3::new(6.0, 6.0, 0.1)));
        let plain = stage.draw();
        let cube = MeshId::Shape(Shape::Cube);
        stage.scene.set_ghosts(&[ghost(cube, Vec3::new(-1.0, 0.0, 1.0)), ghost(cube, Vec3::new(1.0, 0.0, -1.0))], &[]);
        assert_eq!(stage.draw().differences(&plain), 0);

        stage.options.ghosts = true;
        let haunted = stage.draw();
        let green_lost = |x, z| i32::from(plain.at(x, 0.0, z)[1]) - i32::from(haunted.at(x, 0.0, z)[1]);
        let (in_front, behind) = (green_lost(-1.0, 1.0), green_lost(1.0, -1.0));
        assert!(in_front > behind + 20 && behind > 10, "{in_front}, {behind}");
        assert!(haunted.at(-1.0, 0.0, 1.0)[1] > 20, "the wall shows through");
    }
}

#[test]
fn many_ghosts_in_a_row_hide_no_more_than_one() {
    for quality in QUALITIES {
        let mut stage = Stage::new(quality);
        stage.options.ghosts = true;
        stage.put(0, shape(Shape::Cube, Vec3::NEG_Z * 5.0, Vec3::new(6.0, 6.0, 0.1)));
        let row = [-3.0, -1.0, 1.0].map(|z| ghost(MeshId::Shape(Shape::Cube), Vec3::Z * z));
        let [one, all] = [&row[2..], &row[..]].map(|ghosts| {
            stage.scene.set_ghosts(ghosts, &[]);
            stage.draw().at(0.0, 0.0, 0.0)
        });
        assert!(is_near(one, all) && one[0] > one[1] + 20, "{one:?}, {all:?}");
    }
}

#[test]
fn a_ghost_casts_no_shadow_and_is_neither_picked_nor_measured() {
    let mut stage = Stage::new(Quality::Software);
    (stage.camera, stage.options.ghosts) = (orthographic(looking(Vec3::Y * 10.0, Vec3::ZERO), 8.0), true);
    stage.environment(|environment| environment.towards_sun = Vec3::new(1.0, 1.0, 0.0).normalize());
    stage.put(0, floor());
    let (plain, bounds) = (stage.draw(), stage.scene.bounds());
    stage.scene.set_ghosts(&[ghost(MeshId::Shape(Shape::Cube), Vec3::Y * 2.0)], &[]);
    let haunted = stage.draw();
    assert_ne!(haunted.at(0.0, 0.0, 0.0), plain.at(0.0, 0.0, 0.0));
    assert_eq!((haunted.at(-2.0, 0.0, 0.0), stage.scene.bounds()), (plain.at(-2.0, 0.0, 0.0), bounds));
    assert!(stage.scene.surface(stage.camera.ray(Vec2::ZERO, 1.0), false).unwrap().point.y.abs() < 1e-3);
    assert_eq!(stage.scene.ghost_bounds(0..1).unwrap().center(), Vec3::Y * 2.0);
}

#[test]
fn the_meshes_of_ghosts_are_asked_for_or_go_with_them() {
    let mut stage = Stage::new(Quality::Software);
    stage.options.ghosts = true;
    let (plain, own, asset) = (stage.draw(), Key::generate(), Key::generate());
    let ghosts = [own, asset].map(|key| ghost(MeshId::Asset(key), Vec3::ZERO));
    stage.scene.set_ghosts(&ghosts, &[(own, Arc::new(square()))]);
    assert_eq!(stage.scene.take_wanted(), [ResourceId::Mesh(asset)]);
    assert!(stage.draw().differences(&plain) > 100);
    stage.scene.set_ghosts(&[], &[]);
    assert!(stage.draw().differences(&plain) == 0 && !stage.scene.knows(ResourceId::Mesh(own)));
}
