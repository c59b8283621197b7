use glam::Vec3;
use loam_render::{Quality, Target};
use loam_scene::Shape;
use loam_scene::draw::{Bloom, Instance, Material};

use crate::effects::bloom;
use crate::stage::{GPU, Picture, QUALITIES, Stage, darken, orthographic, plain, shape};

/// A red lamp in the dark, in a view 4 m high.
fn lamp(quality: Quality, bloom: Bloom, strength: f32, place: Vec3, size: f32) -> Stage {
    let mut stage = Stage::new(quality);
    stage.camera = orthographic(stage.camera, 4.0);
    stage.environment(|environment| {
        darken(environment);
        (environment.sky_intensity, environment.effects.bloom) = (0.0, Some(bloom));
    });
    let material = stage.material(Material { emissive: Vec3::X * strength, ..plain() });
    stage.put(0, Instance { material, ..shape(Shape::Cube, place, Vec3::splat(size)) });
    stage
}

fn red(picture: &Picture, x: f32) -> u8 {
    picture.at(x, 0.0, 0.0)[0]
}

#[test]
fn only_light_over_the_threshold_glows_in_its_own_colour_and_fades_with_distance() {
    for quality in QUALITIES {
        let draw = |bloom, strength| lamp(quality, bloom, strength, Vec3::ZERO, 0.5).draw();
        assert_eq!(red(&draw(bloom(), 0.95), 0.35), 0);
        assert!(red(&draw(Bloom { threshold: 0.2, ..bloom() }, 0.95), 0.35) > 20);
        let glowing = draw(bloom(), 6.0);
        let [near, middle, far] = [0.35, 0.7, 1.4].map(|x| red(&glowing, x));
        assert!(near > 100 && near > middle + 30 && middle > far + 10, "{near}, {middle}, {far}");
        assert_eq!(glowing.at(0.35, 0.0, 0.0)[1..], [0, 0]);
        assert!(red(&draw(Bloom { intensity: 2.0, ..bloom() }, 6.0), 0.7) > middle + 20);
        let [tight, wide] = [0.0, 1.0].map(|spread| red(&draw(Bloom { spread, ..bloom() }, 6.0), 0.7));
        assert!(tight + 5 < middle && middle + 5 < wide, "{tight}, {middle}, {wide}");
    }
}

#[test]
fn the_glow_is_the_same_at_any_resolution() {
    let mut stage = lamp(Quality::Software, bloom(), 6.0, Vec3::ZERO, 0.5);
    let glows = [[256, 256], [641, 361], [400, 720]].map(|[width, height]| {
        stage.target = Target::new(&GPU.device, width, height);
        let picture = stage.draw();
        [0.4, 0.6, 1.0].map(|x| red(&picture, x))
    });
    assert!(glows.iter().all(|glow| (0..3).all(|at| glow[at].abs_diff(glows[0][at]) <= 8)), "{glows:?}");
}

#[test]
fn a_glint_of_one_pixel_glows_little_and_alike_wherever_it_falls() {
    const PIXEL: f32 = 4.0 / 128.0;
    let glows = [0.5, 1.5, 2.5, 3.5, 8.5].map(|pixels| {
        let place = Vec3::new(pixels, 0.5, 0.0) * PIXEL;
        let picture = lamp(Quality::Software, bloom(), 1e5, place, PIXEL).draw();
        assert!(red(&picture, place.x + 0.5) < 12);
        picture.pixels().map(|[red, ..]| (f32::from(red) / 255.0).powi(2)).sum::<f32>()
    });
    assert!(glows.iter().all(|glow| *glow > 5.0 && (glow / glows[0] - 1.0).abs() < 0.05), "{glows:?}");
}
