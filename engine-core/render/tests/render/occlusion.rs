use glam::Vec3;
use loam_render::{Quality, Target};
use loam_scene::Shape;
use loam_scene::draw::{Environment, Instance, Material, Occlusion};

use crate::effects::occlusion;
use crate::stage::{GPU, Picture, QUALITIES, Stage, cube, darken, floor, looking, orthographic, plain, shape};

/// A floor that meets a wall at z = 0.
fn corner(quality: Quality) -> Stage {
    let mut stage = Stage::new(quality);
    stage.target = Target::new(&GPU.device, 250, 250);
    stage.camera = looking(Vec3::new(0.0, 4.0, 6.0), Vec3::Z);
    stage.put(0, floor());
    stage.put(1, shape(Shape::Cube, Vec3::new(0.0, 0.0, -0.5), Vec3::new(30.0, 20.0, 1.0)));
    stage
}

fn ambient_only(environment: &mut Environment) {
    darken(environment);
    environment.ambient = Vec3::ONE;
}

/// Without it, and with it.
fn both(stage: &mut Stage, light: impl Fn(&mut Environment), occlusion: Occlusion) -> [Picture; 2] {
    [None, Some(occlusion)].map(|occlusion| {
        stage.environment(|environment| {
            light(environment);
            environment.effects.occlusion = occlusion;
        });
        stage.draw()
    })
}

fn dimming([open, occluded]: &[Picture; 2], x: f32, z: f32) -> i32 {
    open.brightness(x, 0.0, z) - occluded.brightness(x, 0.0, z)
}

#[test]
fn a_corner_darkens_smoothly_within_the_radius_in_both_projections() {
    for quality in QUALITIES {
        let mut stage = corner(quality);
        for camera in [stage.camera, orthographic(stage.camera, 8.0)] {
            stage.camera = camera;
            let pictures = both(&mut stage, ambient_only, occlusion());
            let along = Vec::from_iter((0..40u8).map(|step| dimming(&pictures, f32::from(step) * 0.04 - 0.8, 0.15)));
            let (least, most) = (along.iter().min().unwrap(), along.iter().max().unwrap());
            assert!(*least > 15 && most - least <= 4, "{quality:?}: {along:?}");
            assert!(dimming(&pictures, 0.0, 0.7) < least / 2);
            assert!(dimming(&pictures, 0.0, 1.5).abs() <= 1);
            let wider = both(&mut stage, ambient_only, Occlusion { radius: 2.0, strength: 2.0 });
            assert!(dimming(&wider, 0.0, 0.7) > 15);
        }
    }
}

#[test]
fn sunlight_and_emission_are_not_dimmed() {
    let mut stage = corner(Quality::Software);
    let sunlit = |environment: &mut Environment| {
        darken(environment);
        environment.sun = Vec3::ONE;
    };
    let [open, occluded] = both(&mut stage, sunlit, occlusion());
    assert!(open.brightness(0.0, 0.0, 0.15) > 100);
    assert_eq!(open.differences(&occluded), 0);
    let material = stage.material(Material { color: [0.02, 0.02, 0.02, 1.0], emissive: Vec3::splat(0.6), ..plain() });
    stage.put(0, Instance { material, ..floor() });
    assert!(dimming(&both(&mut stage, ambient_only, occlusion()), 0.0, 0.15) <= 4);
}

#[test]
fn open_ground_to_the_horizon_and_what_floats_far_over_it_have_no_halo() {
    for quality in QUALITIES {
        let mut stage = corner(quality);
        stage.camera = looking(Vec3::new(1.0, 5.0, 6.0), Vec3::Y * 3.0);
        stage.put(0, shape(Shape::Plane, Vec3::ZERO, Vec3::splat(2000.0)));
        stage.put(1, cube(0.0, 3.0, 0.0));
        let [open, occluded] = both(&mut stage, ambient_only, occlusion());
        let most = open.pixels().zip(occluded.pixels()).map(|(a, b)| a[0].abs_diff(b[0])).max().unwrap();
        assert!(most <= 6 && open.differences(&occluded) < 30, "{quality:?}: {most}");
    }
}

#[test]
fn a_post_in_front_of_a_corner_neither_takes_its_shade_nor_lightens_it() {
    let mut stage = corner(Quality::Software);
    let alone = dimming(&both(&mut stage, ambient_only, occlusion()), 0.35, 0.15);
    stage.put(2, shape(Shape::Cube, Vec3::new(0.0, 2.0, 3.0), Vec3::new(0.2, 1.0, 0.2)));
    let pictures = both(&mut stage, ambient_only, occlusion());
    assert!(dimming(&pictures, 0.0, 0.15).abs() <= 1);
    assert!((dimming(&pictures, 0.35, 0.15) - alone).abs() <= alone / 4);
}
