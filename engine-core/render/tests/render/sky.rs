//! The sky's light, exposure and tone mapping.

use std::sync::Arc;

use glam::{Vec3, vec3};
use loam_render::Quality;
use loam_scene::draw::{Environment, Instance, Material, Panorama, Resource, ResourceId, ToneMapping};
use loam_scene::{Key, Shape};

use crate::stage::*;

/// A ball of radius 1.5, seen without perspective.
fn ball(quality: Quality, material: Material) -> Stage {
    let mut stage = Stage::new(quality);
    stage.camera = orthographic(stage.camera, 4.0);
    let material = stage.material(material);
    stage.put(0, Instance { material, ..shape(Shape::Sphere, Vec3::ZERO, Vec3::splat(3.0)) });
    stage
}

fn only_sky(stage: &mut Stage, change: impl FnOnce(&mut Environment)) {
    stage.environment(|environment| {
        darken(environment);
        environment.sky_light = 1.0;
        change(environment);
    });
}

fn provide_sky(stage: &mut Stage, key: Key, light_at: impl Fn(u32, u32) -> Vec3) {
    stage.scene.provide(Resource::Sky(key, Arc::new(Panorama::new([128, 64], light_at))));
}

/// Blue but for a patch of strong red light towards +X.
fn red_to_the_right(x: u32, y: u32) -> Vec3 {
    if (92..100).contains(&x) && (28..36).contains(&y) { Vec3::X * 10.0 } else { Vec3::Z * 0.3 }
}

#[test]
fn a_white_ball_of_any_finish_vanishes_under_an_even_sky() {
    for (metallic, roughness) in [(0.0, 1.0), (0.0, 0.2), (1.0, 0.0), (1.0, 0.6)] {
        for sky_image in [None, Some(Key::generate())] {
            let mut stage = ball(Quality::Software, Material { metallic, roughness, ..plain() });
            let grey = Vec3::splat(0.4);
            only_sky(&mut stage, |sky| {
                (sky.sky_top, sky.sky_horizon, sky.sky_ground, sky.sky_image) = (grey, grey, grey, sky_image)
            });
            sky_image.inspect(|key| provide_sky(&mut stage, *key, |_, _| grey));
            assert!(
                stage.draw().pixels().all(|pixel| is_near(pixel, [170; 3])),
                "{metallic} {roughness} {sky_image:?}"
            );
        }
    }
}

#[test]
fn a_gradient_lights_from_above_and_below_and_its_reflection_blurs_with_roughness() {
    let across_horizon = |metallic, roughness, height: f32| {
        let mut stage = ball(Quality::Software, Material { metallic, roughness, ..plain() });
        only_sky(&mut stage, |sky| {
            (sky.sky_top, sky.sky_horizon, sky.sky_ground) = (Vec3::Z * 0.6, Vec3::Z * 0.6, Vec3::X * 0.6)
        });
        let picture = stage.draw();
        i32::from(picture.at(0.0, height, 0.0)[2]) - i32::from(picture.at(0.0, -height, 0.0)[2])
    };
    assert!(across_horizon(0.0, 1.0, 1.3) > 100);
    let [mirror, satin, rough] = [0.0, 0.5, 1.0].map(|roughness| across_horizon(1.0, roughness, 0.15));
    assert!(mirror > satin + 30 && satin > rough + 10, "{mirror} {satin} {rough}");
}

#[test]
fn a_panorama_is_seen_lights_and_is_mirrored_all_from_the_same_side() {
    for quality in QUALITIES {
        let key = Key::generate();
        let mut stage = ball(quality, Material { roughness: 1.0, ..plain() });
        let mut turned = |sky_rotation, material: Material| {
            only_sky(&mut stage, |sky| (sky.sky_image, sky.sky_rotation) = (Some(key), sky_rotation));
            if stage.scene.take_wanted() == [ResourceId::Sky(key)] {
                provide_sky(&mut stage, key, red_to_the_right);
            }
            let material = stage.material(material);
            stage.put(0, Instance { material, ..shape(Shape::Sphere, Vec3::ZERO, Vec3::splat(3.0)) });
            stage.draw()
        };
        let red = |picture: &Picture, x: f32| picture.at(x, 0.0, 0.0)[0];
        let matt = turned(0.0, Material { roughness: 1.0, ..plain() });
        assert!(red(&matt, 1.3) > 150 && red(&matt, -1.0) < 50, "{} {}", red(&matt, 1.3), red(&matt, -1.0));
        let [mirror, satin] = [0.0, 0.5].map(|roughness| turned(0.0, Material { metallic: 1.0, roughness, ..plain() }));
        assert!(red(&mirror, 1.06) > 240 && red(&mirror, 0.6) < 10 && red(&mirror, -1.06) < 10);
        assert!(red(&satin, 0.6) > 80 && red(&satin, -1.06) < 10, "{}", red(&satin, 0.6));

        assert!(red(&turned(180.0, Material { metallic: 1.0, roughness: 0.0, ..plain() }), -1.06) > 240);
        assert!(red(&matt, 1.7) < 10 && red(&turned(90.0, plain()), 1.55) > 240, "a quarter turn brings +X to -Z");
    }
}

#[test]
fn a_sky_follows_its_texture_and_is_let_go_when_replaced() {
    let (mut stage, key) = (Stage::new(Quality::Software), Key::generate());
    let gradient = stage.draw();
    stage.environment(|sky| (sky.sky_image, sky.sky_intensity) = (Some(key), 0.5));
    for (light, shown) in [(Vec3::X, [188, 0, 0]), (vec3(f32::NAN, 1.0, -5.0), [0, 188, 0])] {
        provide_sky(&mut stage, key, |_, _| light);
        assert!(is_near(stage.draw().at(0.0, 0.0, 0.0), shown));
    }
    stage.environment(|_| {});
    assert_eq!(stage.draw().differences(&gradient), 0);
    assert!(!stage.scene.knows(ResourceId::Sky(key)));
}

#[test]
fn a_gradient_shows_in_the_colours_that_were_picked() {
    let mut stage = Stage::new(Quality::Software);
    let pale = vec3(0.578, 1.0, 1.0);
    stage.environment(|sky| (sky.sky_top, sky.sky_horizon) = (pale, pale));
    assert!(is_near(stage.draw().at(0.0, 1.0, 0.0), [200, 255, 255]));
}

#[test]
fn exposure_brings_back_what_is_too_bright_and_the_neutral_curve_keeps_colours() {
    let shown = |emissive, exposure, tone_mapping| {
        let mut stage = ball(Quality::Software, Material { emissive, ..plain() });
        stage.environment(|environment| {
            darken(environment);
            (environment.exposure, environment.tone_mapping) = (exposure, tone_mapping);
        });
        stage.draw().at(0.0, 0.0, 0.0)
    };
    let (orange, as_painted) = (vec3(0.578, 0.216, 0.032), [200, 128, 50]);
    assert!(is_near(shown(orange, 0.0, ToneMapping::Neutral), as_painted));
    assert!(is_near(shown(orange * 64.0, -6.0, ToneMapping::Neutral), as_painted));
    assert_eq!(shown(orange * 6.0, 0.0, ToneMapping::None)[..2], [255, 255]);
    for curve in [ToneMapping::Neutral, ToneMapping::Filmic] {
        let [red, green, _] = shown(orange * 6.0, 0.0, curve);
        assert!(red > green + 10, "{curve:?} keeps the hue of a highlight");
    }
    assert!(shown(orange, 0.0, ToneMapping::Filmic)[2] < 42);
}
