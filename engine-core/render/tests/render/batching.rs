//! Draw calls follow the kinds of things in view, not their number, in every pass.

use glam::{Vec3, vec3};
use loam_render::{FrameStats, Quality, Target};
use loam_scene::Shape;
use loam_scene::draw::{AlphaMode, DrawId, Instance, Material};

use crate::stage::*;

/// Two meshes in two materials, in turn on a square of floor that is seen from above. All are outlined.
fn chequered(side: u32, material: Material) -> FrameStats {
    let mut stage = Stage::new(Quality::Software);
    stage.target = Target::new(&GPU.device, 256, 256);
    stage.camera = orthographic(looking(Vec3::Y * 20.0, Vec3::ZERO), 16.0);
    let materials = [stage.material(material.clone()), stage.material(material)];
    for id in 0..side * side {
        // Each is higher than the last, so sorting by depth alone would mix the kinds.
        let place = vec3((id % side) as f32 - 7.5, id as f32 * 0.01, (id / side) as f32 - 7.5);
        let instance = shape([Shape::Cube, Shape::Cylinder][id as usize % 2], place, Vec3::splat(0.4));
        stage.put(id, Instance { material: materials[id as usize / 2 % 2], ..instance });
    }
    stage.scene.set_outlined(&Vec::from_iter((0..side * side).map(DrawId)));
    stage.draw().stats
}

#[test]
fn opaque_things_take_one_draw_call_a_kind_in_the_picture_each_shadow_map_and_the_outline() {
    for side in [2, 16] {
        let stats = chequered(side, plain());
        assert_eq!((stats.instances, stats.draw_calls, stats.outline_draw_calls), (side * side, 4, 4));
        assert!((4..=4 * stats.shadow_maps_drawn).contains(&stats.shadow_draw_calls), "{stats:?}");
    }
}

#[test]
fn see_through_things_that_do_not_overlap_take_one_draw_call_a_kind() {
    for side in [2, 16] {
        let stats = chequered(side, Material { alpha: AlphaMode::Blend, ..unlit([1.0, 0.0, 0.0, 0.5]) });
        assert_eq!((stats.instances, stats.draw_calls, stats.outline_draw_calls), (side * side, 4, 4));
    }
}

#[test]
fn see_through_things_that_overlap_keep_their_order() {
    let mut stage = Stage::new(Quality::Software);
    stage.camera = orthographic(stage.camera, 4.0);
    let [red, blue] = [[1.0, 0.0, 0.0, 0.95], [0.0, 0.0, 1.0, 0.95]]
        .map(|color| stage.material(Material { alpha: AlphaMode::Blend, ..unlit(color) }));
    let pane = provide_mesh(&mut stage.scene, square(), &[]);
    // Red lies between blues on the left, and blue between reds on the right.
    for (id, material) in (0..).zip([blue, red, red, blue, blue, red]) {
        let matrix = cube(if id % 2 == 0 { -1.0 } else { 1.0 }, 0.0, id as f32 * 0.1).matrix;
        stage.put(id, Instance { material, matrix, ..pane.clone() });
    }
    let picture = stage.draw();
    let (left, right) = (picture.at(-1.0, 0.0, 0.0), picture.at(1.0, 0.0, 0.0));
    assert!(left[2] > 200 && (8..100).contains(&left[0]), "{left:?}");
    assert!(right[0] > 200 && (8..100).contains(&right[2]), "{right:?}");
    assert_eq!(picture.stats.draw_calls, 4);
}
