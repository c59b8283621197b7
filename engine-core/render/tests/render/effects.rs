//! What holds for all effects, and a plain setting for the tests of each.

use glam::Vec3;
use loam_render::{Quality, Target, ViewMode};
use loam_scene::draw::{Bloom, DrawId, Effects, Fog, Grading, Instance, Occlusion};
use loam_scene::{Record, Shape};

use crate::stage::{GPU, QUALITIES, Stage, cube, floor, is_near, looking, shape, unlit};

pub(crate) fn all() -> Effects {
    let on = || Record::EMPTY.with("enabled", true);
    let groups = ["fog", "bloom", "ambientOcclusion", "grading"];
    Effects::from_values(&groups.into_iter().fold(Record::EMPTY, |settings, group| settings.with(group, on())))
}

pub(crate) fn fog() -> Fog {
    Fog { density: 0.02, ..all().fog.unwrap() }
}

pub(crate) fn bloom() -> Bloom {
    Bloom { intensity: 0.5, ..all().bloom.unwrap() }
}

pub(crate) fn occlusion() -> Occlusion {
    all().occlusion.unwrap()
}

pub(crate) fn grading() -> Grading {
    all().grading.unwrap()
}

/// Nobody could miss these.
fn strong() -> Effects {
    Effects {
        fog: Some(Fog { density: 0.2, color: Some(Vec3::X), ..fog() }),
        bloom: Some(Bloom { threshold: 0.0, intensity: 2.0, ..bloom() }),
        occlusion: Some(occlusion()),
        grading: Some(Grading { saturation: 0.0, gain: Vec3::splat(0.5), ..grading() }),
    }
}

fn yard(quality: Quality) -> Stage {
    let mut stage = Stage::new(quality);
    stage.camera = looking(Vec3::new(2.0, 2.0, 4.0), Vec3::ZERO);
    stage.put(0, floor());
    stage.put(1, cube(0.0, 0.5, 0.0));
    stage
}

#[test]
fn they_are_off_by_default_and_the_option_and_other_views_turn_them_off() {
    assert_eq!(Effects::from_values(&Record::EMPTY), Effects::default());
    for (view, effects) in [(ViewMode::Shaded, false), (ViewMode::Unlit, true), (ViewMode::Normals, true)] {
        let mut stage = yard(Quality::Software);
        (stage.options.view, stage.options.effects) = (view, effects);
        let plain = stage.draw();
        stage.environment(|environment| *environment.effects = strong());
        assert_eq!(stage.draw().image, plain.image, "{view:?}");
        (stage.options.view, stage.options.effects) = (ViewMode::Shaded, true);
        assert!(stage.draw().differences(&plain) > 10_000);
    }
}

#[test]
fn effects_that_do_nothing_leave_edges_and_see_through_surfaces_as_they_were() {
    for quality in QUALITIES {
        let mut stage = yard(quality);
        stage.put(2, Instance { tint: [0.0, 1.0, 0.0, 0.5], ..cube(1.0, 0.5, 1.0) });
        stage.put(3, Instance { tint: [40.0, 40.0, 40.0, 1.0], ..cube(-1.5, 0.5, 0.0) });
        stage.options.grid = true;
        let plain = stage.draw();
        stage.environment(|environment| {
            *environment.effects = Effects {
                fog: Some(Fog { density: 0.0, ..fog() }),
                bloom: Some(Bloom { intensity: 0.0, ..bloom() }),
                occlusion: Some(Occlusion { strength: 0.0, ..occlusion() }),
                grading: Some(grading()),
            }
        });
        stage.options.grid = false;
        let with_effects = stage.draw();
        stage.options.effects = false;
        assert!(with_effects.differences(&stage.draw()) < 20, "{quality:?}");
        assert!(plain.differences(&with_effects) > 20, "the grid shows beyond the floor");
    }
}

#[test]
fn the_grid_and_the_outline_keep_their_colours_and_the_grid_stays_behind_things() {
    for quality in QUALITIES {
        let mut stage = Stage::new(quality);
        (stage.camera, stage.options.grid) = (looking(Vec3::Y * 6.0, Vec3::ZERO), true);
        let material = stage.material(unlit([1.0; 4]));
        stage.put(0, Instance { material, ..cube(1.5, 1.0, 0.0) });
        stage.scene.set_outlined(&[DrawId(0)]);
        stage.environment(|environment| *environment.effects = strong());
        let picture = stage.draw();
        let [red, green, _] = picture.at(-2.0, 0.0, 0.01);
        assert!(red > 170 && green < 110, "the X axis is red, not {red}, {green}");
        assert!(picture.pixels().filter(|pixel| is_near(*pixel, [255, 158, 41])).count() > 40);
        let [red, green, _] = picture.at(1.5, 1.5, 0.01);
        assert!(red.abs_diff(green) < 3, "the cube is grey, and hides the axis");
    }
}

#[test]
fn any_size_and_any_numbers_give_a_picture() {
    for quality in QUALITIES {
        let mut stage = yard(quality);
        stage.put(2, shape(Shape::Sphere, Vec3::X, Vec3::ONE));
        for ([width, height], number) in [([1, 1], 1.0), ([3, 517], f32::NAN), ([301, 2], -1.0), ([65, 33], 1e30)] {
            stage.target = Target::new(&GPU.device, width, height);
            stage.environment(|environment| {
                *environment.effects = Effects {
                    fog: Some(Fog { density: number, height: number, falloff: number, sky_cover: number, ..fog() }),
                    bloom: Some(Bloom { intensity: number, threshold: number, spread: number }),
                    occlusion: Some(Occlusion { radius: number, strength: number }),
                    grading: Some(Grading { gamma: number, temperature: number, lift: Vec3::splat(0.5), ..grading() }),
                }
            });
            let picture = stage.draw();
            assert!(picture.pixels().all(|pixel| pixel.iter().all(|part| *part > 120)), "{number} at {width}");
        }
    }
}

#[test]
fn a_rehearsal_leaves_the_first_frame_as_it_would_have_been() {
    let adapters = pollster::block_on(wgpu::Instance::default().enumerate_adapters(wgpu::Backends::all()));
    let adapter = loam_render::choose_adapter(&adapters, None).unwrap();
    let [plain, rehearsed] = [false, true].map(|rehearses| {
        let mut stage = yard(Quality::Software);
        stage.environment(|environment| *environment.effects = all());
        let Stage { scene, camera, options, .. } = &mut stage;
        let _rehearsal = rehearses.then(|| loam_render::Renderer::rehearse(&adapter, scene, [128; 2], camera, options));
        stage.draw()
    });
    assert_eq!((plain.image, plain.stats), (rehearsed.image, rehearsed.stats));
}
