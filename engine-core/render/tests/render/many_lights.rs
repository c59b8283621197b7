//! Hundreds of lights, and their shadows.

use glam::{Vec3, vec3};
use loam_render::{Quality, Target};
use loam_scene::Shape;
use loam_scene::draw::{DrawChange, DrawId, Light, LightKind};

use crate::stage::*;

fn lamp(position: Vec3, range: f32) -> Light {
    Light {
        kind: LightKind::Point,
        position,
        direction: Vec3::NEG_Y,
        color: Vec3::ONE,
        range,
        softness: 0.25,
        shadows: false,
    }
}

fn spot(degrees_across: f32, light: Light) -> Light {
    Light { kind: LightKind::Spot { degrees_across }, ..light }
}

fn add(stage: &mut Stage, id: u32, light: Light) {
    stage.scene.apply(DrawChange::Light(DrawId(id), light));
}

#[test]
fn each_of_four_hundred_lights_makes_its_own_pool() {
    let slanted = looking(vec3(3.0, 16.0, 14.0), Vec3::ZERO);
    for (quality, camera) in [(Quality::Software, slanted), (Quality::Full, orthographic(slanted, 26.0))] {
        let mut stage = dark_floor(quality);
        (stage.camera, stage.target) = (camera, Target::new(&GPU.device, 480, 360));
        let place = |index: u32| vec3((index % 20) as f32 - 9.5, 0.0, (index / 20) as f32 - 9.5) * 0.8;
        for index in 0..400 {
            let light =
                Light { color: Vec3::AXES[index as usize % 3] * 0.3, ..lamp(place(index) + Vec3::Y * 0.2, 0.42) };
            add(&mut stage, index + 1, if index % 2 == 0 { light } else { spot(120.0, light) });
        }
        let picture = stage.draw();
        assert_eq!(picture.stats.lights, 400);
        for index in 0..400 {
            let Vec3 { x, z, .. } = place(index);
            let color = picture.at(x, 0.0, z);
            assert!(color[index as usize % 3] > 120 && color[(index as usize + 1) % 3] < 60, "{index}: {color:?}");
        }
    }
}

#[test]
fn a_light_is_not_cut_off_wherever_the_camera_stands() {
    let (mut random, mut stage) = (fastrand::Rng::with_seed(3), dark_floor(Quality::Software));
    let mut point = |scale: Vec3| (Vec3::from([(); 3].map(|()| random.f32())) - vec3(0.5, -0.05, 0.5)) * scale;
    // A few lights would not be binned.
    (2..8).for_each(|id| {
        add(
            &mut stage,
            id,
            Light {
                kind: LightKind::Directional,
                direction: Vec3::Y,
                color: Vec3::splat(1e-9),
                ..lamp(Vec3::ZERO, 1.0)
            },
        )
    });
    let mut lit = 0;
    for round in 0..24 {
        let light = Light { direction: -point(Vec3::ONE), ..lamp(point(vec3(6.0, 2.0, 6.0)), 4.0) };
        let light = if round % 2 == 0 { light } else { spot(20.0 + 6.0 * round as f32, light) };
        stage.camera = looking(point(vec3(8.0, 4.0, 8.0)), point(vec3(6.0, 0.0, 6.0)));
        add(&mut stage, 1, light.clone());
        let picture = stage.draw();
        for place in (0..200).map(|_| point(vec3(12.0, 0.0, 12.0))) {
            let (to_place, is_seen) = (
                place - light.position,
                stage.camera.project(place, 1.0).is_some_and(|at| at.abs().max_element() < 0.95),
            );
            let half_angle =
                if let LightKind::Spot { degrees_across } = light.kind { degrees_across / 2.0 } else { 360.0 };
            let is_within =
                to_place.length() < 3.3 && to_place.angle_between(light.direction).to_degrees() < half_angle * 0.7;
            if is_seen && is_within {
                lit += 1;
                assert!(picture.brightness(place.x, 0.0, place.z) > 0, "round {round} at {place}");
            }
        }
    }
    assert!(lit > 100, "{lit}");
}

#[test]
fn softness_widens_the_fade_of_a_cone() {
    let mut stage = dark_floor(Quality::Software);
    let [hard, soft] = [0.0, 1.0].map(|softness| {
        add(&mut stage, 1, spot(90.0, Light { softness, ..lamp(Vec3::Y * 3.0, 20.0) }));
        let picture = stage.draw();
        [0.0, 2.6, 3.3].map(|x| picture.brightness(x, 0.0, 0.0))
    });
    assert!(
        (hard[0] - soft[0]).abs() < 3 && hard[1] > soft[1] + 40 && hard[2] == 0 && soft[2] == 0,
        "{hard:?} {soft:?}"
    );
}

#[test]
fn every_kind_of_light_casts_a_shadow_when_asked() {
    let above = Light { shadows: true, ..lamp(Vec3::Y * 2.0, 12.0) };
    let slanting = Light { kind: LightKind::Directional, direction: vec3(1.0, -1.0, 0.0), ..above.clone() };
    for quality in QUALITIES {
        let mut stage = dark_floor(quality);
        stage.put(2, shape(Shape::Cube, vec3(1.0, 1.0, 0.0), Vec3::splat(0.4)));
        for light in [above.clone(), spot(115.0, above.clone()), spot(170.0, above.clone()), slanting.clone()] {
            add(&mut stage, 1, Light { shadows: false, ..light.clone() });
            let without = stage.draw();
            add(&mut stage, 1, light.clone());
            let with = stage.draw();
            assert!(without.brightness(2.0, 0.0, 0.0) > 60 && with.brightness(2.0, 0.0, 0.0) < 10, "{light:?}");
            assert!(with.differences(&without) < 250, "the floor shadows itself under {light:?}");
        }
    }
}

#[test]
fn shadows_go_to_the_nearest_lights_and_only_disturbed_maps_are_redrawn() {
    let mut stage = dark_floor(Quality::Software);
    let place = |index: u32| vec3((index % 5) as f32 * 2.0 - 4.0, 1.0, (index / 5) as f32 * 2.0 - 4.0);
    (0..25)
        .for_each(|index| add(&mut stage, index + 2, spot(60.0, Light { shadows: true, ..lamp(place(index), 1.5) })));
    let blocker = |x| shape(Shape::Cube, vec3(x, 0.6, 0.0), Vec3::splat(0.05));
    stage.put(1, blocker(0.0));
    let stats = stage.draw().stats;
    assert_eq!((stats.lights, stats.shadow_maps_drawn), (25, 12));
    assert_eq!(stage.draw().stats.shadow_maps_drawn, 0);
    stage.put(1, blocker(0.1));
    assert_eq!(stage.draw().stats.shadow_maps_drawn, 1);
}

#[test]
fn the_sun_shadows_a_thin_post_nearby_and_a_tower_far_off() {
    for quality in QUALITIES {
        let mut stage = Stage::new(quality);
        (stage.camera, stage.target) =
            (looking(vec3(0.0, 4.0, 3.0), vec3(0.0, 0.0, -4.0)), Target::new(&GPU.device, 400, 400));
        stage.environment(|environment| environment.towards_sun = vec3(1.0, 1.0, 0.0));
        stage.put(0, shape(Shape::Plane, Vec3::ZERO, Vec3::splat(2000.0)));
        stage.put(1, shape(Shape::Cube, vec3(1.0, 0.5, 0.0), vec3(0.08, 1.0, 0.08)));
        stage.put(2, shape(Shape::Cube, vec3(25.0, 15.0, -100.0), vec3(10.0, 30.0, 60.0)));
        let picture = stage.draw();
        assert!(picture.brightness(0.4, 0.0, 0.0) < picture.brightness(0.4, 0.0, 0.15) - 40, "{quality:?}");
        assert!(picture.brightness(5.0, 0.0, -100.0) < picture.brightness(-25.0, 0.0, -100.0) - 30, "{quality:?}");
    }
}

#[test]
fn shadows_that_were_patched_look_like_fresh_ones() {
    let (mut random, mut cubes) = (fastrand::Rng::with_seed(5), vec![cube(0.0, 0.5, 0.0); 12]);
    let build = |cubes: &[loam_scene::draw::Instance]| {
        let mut stage = Stage::new(Quality::Software);
        stage.camera = looking(vec3(0.0, 5.0, 6.0), Vec3::ZERO);
        stage.put(20, shape(Shape::Cube, Vec3::Y * -50.0, vec3(300.0, 100.0, 300.0)));
        add(&mut stage, 21, Light { shadows: true, ..lamp(vec3(1.0, 3.0, 0.0), 10.0) });
        (0..).zip(cubes).for_each(|(id, cube)| stage.put(id, cube.clone()));
        stage
    };
    let mut stage = build(&cubes);
    for round in 0..10 {
        let id = random.usize(..cubes.len());
        cubes[id] = cube(random.f32() * 6.0 - 3.0, 0.5 + random.f32(), random.f32() * 6.0 - 3.0);
        stage.put(id as u32, cubes[id].clone());
        assert!(stage.draw().differences(&build(&cubes).draw()) < 3, "round {round}");
    }
}
