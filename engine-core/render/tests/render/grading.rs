use std::sync::Arc;

use glam::Vec3;
use loam_render::Quality;
use loam_scene::draw::{Grading, Instance, Panorama, Resource, ResourceId};
use loam_scene::{Color, Key, Shape};

use crate::effects::grading;
use crate::stage::{Picture, QUALITIES, Stage, is_near, shape, unlit};

fn graded(stage: &mut Stage, [red, green, blue]: [u8; 3], grading: Grading) -> Picture {
    let [red, green, blue] = [red, green, blue].map(|part| f32::from(part) / 255.0);
    let material = stage.material(unlit(Color::rgb(red, green, blue).to_linear()));
    stage.put(0, Instance { material, ..shape(Shape::Cube, Vec3::ZERO, Vec3::new(9.0, 9.0, 1.0)) });
    stage.environment(|environment| environment.effects.grading = Some(grading));
    stage.draw()
}

#[test]
fn each_control_does_what_it_says() {
    let plain = grading();
    let cases = [
        ([200, 100, 50], plain, [200, 100, 50]),
        ([200, 100, 50], Grading { saturation: 0.0, ..plain }, [118; 3]),
        ([200, 117, 80], Grading { contrast: 1.5, ..plain }, [241, 117, 61]),
        ([128; 3], Grading { temperature: 1.0, ..plain }, [150, 125, 88]),
        ([128; 3], Grading { tint: -1.0, ..plain }, [107, 136, 107]),
        ([0, 0, 255], Grading { lift: Vec3::new(0.2, 0.0, 0.2), ..plain }, [51, 0, 255]),
        ([0, 64, 255], Grading { gamma: 2.0, ..plain }, [0, 128, 255]),
        ([255, 255, 100], Grading { gain: Vec3::new(1.0, 0.5, 0.5), ..plain }, [255, 128, 50]),
        ([255; 3], Grading { gain: Vec3::ZERO, lift: Vec3::ONE, ..plain }, [0; 3]),
    ];
    for quality in QUALITIES {
        let mut stage = Stage::new(quality);
        for (color, grading, expected) in cases {
            let seen = graded(&mut stage, color, grading).at(0.0, 0.0, 0.0);
            assert!(is_near(seen, expected), "{seen:?}, not {expected:?}, by {grading:?}");
        }
        let vignetted = graded(&mut stage, [200; 3], Grading { vignette: 1.0, ..plain });
        assert!(is_near(vignetted.at(0.0, 0.0, 0.0), [200; 3]) && vignetted.pixels().next().unwrap()[0] < 30);
    }
}

#[test]
fn a_stretched_gradient_skips_no_shades() {
    let mut stage = Stage::new(Quality::Software);
    stage.environment(|environment| {
        (environment.sky_top, environment.sky_horizon) = (Vec3::splat(0.17), Vec3::splat(0.2));
        environment.effects.grading = Some(Grading { contrast: 2.0, gain: Vec3::splat(1.5), ..grading() });
    });
    let mut shades = Vec::from_iter(stage.draw().pixels().take(128 * 60).map(|[red, ..]| red));
    shades.sort_unstable();
    shades.dedup();
    assert!(shades.len() > 15 && shades.windows(2).all(|pair| pair[1] == pair[0] + 1), "{shades:?}");
}

#[test]
fn a_colour_table_may_be_a_strip_or_a_grid_and_any_other_picture_is_ignored() {
    let (mut stage, key) = (Stage::new(Quality::Software), Key::generate());
    let with_table = Grading { look_up: Some(key), ..grading() };
    assert!(is_near(graded(&mut stage, [200, 100, 50], with_table).at(0.0, 0.0, 0.0), [200, 100, 50]));
    assert_eq!(stage.scene.take_wanted(), [ResourceId::Sky(key)]);
    for (size, expected) in [([256, 16], [100, 50, 200]), ([100, 30], [200, 100, 50]), ([64, 64], [100, 50, 200])] {
        let rotated = |x: u32, y: u32| {
            let [red, green, blue] = [x % 16, y % 16, x / 16 + y / 16 * (size[0] / 16)].map(|step| step as f32 / 15.0);
            Vec3::from_slice(&Color::rgb(green, blue, red).to_linear())
        };
        stage.scene.provide(Resource::Sky(key, Arc::new(Panorama::new(size, rotated))));
        let seen = stage.draw().at(0.0, 0.0, 0.0);
        assert!(is_near(seen, expected), "{seen:?} from {size:?}");
    }
    let half = graded(&mut stage, [200, 100, 50], Grading { look_up_strength: 0.5, ..with_table });
    assert!(is_near(half.at(0.0, 0.0, 0.0), [150, 75, 125]));
}
