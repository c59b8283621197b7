use glam::Vec3;
use loam_render::Quality;
use loam_scene::Shape;
use loam_scene::draw::{Fog, Instance, ToneMapping};

use crate::effects::fog;
use crate::stage::{QUALITIES, Stage, cube, is_near, looking, orthographic, shape, unlit};

/// Black walls in white fog, whose share is then the linear colour.
fn hidden_share(stage: &mut Stage, fog: Fog, wall: Vec3) -> f32 {
    let material = stage.material(unlit([0.0, 0.0, 0.0, 1.0]));
    stage.put(0, Instance { material, ..shape(Shape::Cube, wall, Vec3::new(10.0, 10.0, 1e-3)) });
    stage.environment(|environment| environment.effects.fog = Some(Fog { color: Some(Vec3::ONE), ..fog }));
    ((stage.draw().brightness(wall.x, wall.y, wall.z) as f32 / 255.0 + 0.055) / 1.055).powf(2.4)
}

#[test]
fn it_hides_by_distance_from_its_start_in_both_projections() {
    for quality in QUALITIES {
        let mut stage = Stage::new(quality);
        let camera = looking(Vec3::ZERO, Vec3::NEG_Z);
        for camera in [camera, orthographic(camera, 60.0)] {
            stage.camera = camera;
            for (start, distance) in [(0.0f32, 10.0f32), (0.0, 35.0), (20.0, 55.0), (20.0, 15.0)] {
                let share = hidden_share(&mut stage, Fog { start, ..fog() }, Vec3::NEG_Z * distance);
                let expected = 1.0 - (-0.02 * (distance - start).max(0.0)).exp();
                assert!((share - expected).abs() < 0.015, "{share}, not {expected}, at {distance} from {start}");
            }
        }
    }
}

#[test]
fn it_thins_with_height_as_the_sum_along_the_ray_says() {
    let mut stage = Stage::new(Quality::Software);
    let fog = Fog { density: 0.05, height: 2.0, falloff: 0.25, ..fog() };
    for (eye, wall) in [(2.0, 2.0), (10.0, 10.0), (10.0, -2.0), (-2.0, 10.0)] {
        let (eye, wall) = (Vec3::Y * eye, Vec3::new(0.0, wall, -30.0));
        stage.camera = looking(eye, wall);
        let density = |step: u16| 0.05 * (0.25 * (2.0 - eye.lerp(wall, (f32::from(step) + 0.5) / 1e3).y)).exp2();
        let expected = 1.0 - (-(0..1000).map(density).sum::<f32>() / 1e3 * eye.distance(wall)).exp();
        let share = hidden_share(&mut stage, fog, wall);
        assert!((share - expected).abs() < 0.02, "{share}, not {expected}, from {eye} to {wall}");
    }
}

#[test]
fn what_is_far_away_melts_into_the_sky_under_any_tone_map() {
    for tone_mapping in [ToneMapping::Neutral, ToneMapping::Filmic] {
        let mut stage = Stage::new(Quality::Software);
        stage.environment(|environment| {
            (environment.tone_mapping, environment.effects.fog) = (tone_mapping, Some(fog()));
        });
        let sky = stage.draw();
        stage.put(0, shape(Shape::Cube, Vec3::NEG_Z * 800.0, Vec3::splat(400.0)));
        stage.put(
            1,
            Instance { tint: [1.0, 0.0, 0.0, 0.5], ..shape(Shape::Cube, Vec3::NEG_Z * 500.0, Vec3::splat(99.0)) },
        );
        assert_eq!(stage.draw().differences(&sky), 0, "{tone_mapping:?}");
        stage.put(2, cube(0.0, 0.0, 0.0));
        assert!(stage.draw().differences(&sky) > 500);
    }
}

#[test]
fn a_fog_of_its_own_colour_covers_as_much_of_the_sky_as_it_is_told() {
    let mut stage = Stage::new(Quality::Software);
    let clear = stage.draw();
    for (sky_cover, overhead) in [(0.2, clear.at(0.0, 2.0, 0.0)), (1.0, [255, 0, 0])] {
        stage.environment(|it| it.effects.fog = Some(Fog { color: Some(Vec3::X), sky_cover, ..fog() }));
        let picture = stage.draw();
        assert!(is_near(picture.at(0.0, -0.1, 0.0), [255, 0, 0]));
        assert!(is_near(picture.at(0.0, 2.0, 0.0), overhead), "{sky_cover}");
    }
}
