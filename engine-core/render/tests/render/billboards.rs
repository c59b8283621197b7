use glam::{Affine3A, Vec2, Vec3};
use loam_render::Quality;
use loam_scene::draw::{
    AlphaMode, Blend, Cloud, Coat, DrawChange, DrawId, Environment, Facing, Form, Instance, Material, Speck, Sprite,
};
use loam_scene::{Bounds, Key, Record, Shape};

use crate::stage::{BLUE, GREEN, QUALITIES, RED, Stage, cube, is_near, looking, orthographic, plain, shape, unlit};

fn dark(quality: Quality) -> Stage {
    let mut stage = Stage::new(quality);
    stage.environment(|it| it.sky_intensity = 0.0);
    stage
}

fn sprite(place: [f32; 3], color: [f32; 4]) -> Sprite {
    let matrix = Affine3A::from_translation(place.into());
    Sprite { color, ..Sprite::from_values(&Record::EMPTY, matrix, Some(Key::generate())) }
}

fn textured(stage: &mut Stage, width: u32, texels: &[[u8; 4]]) -> Sprite {
    let (texture, plain_sprite) = (stage.texture(width, texels), sprite([0.0; 3], [1.0; 4]));
    let material = stage.material(Material { texture, ..plain() });
    Sprite { coat: Coat { material, ..plain_sprite.coat }, height: 2.0, ..plain_sprite }
}

fn put(stage: &mut Stage, id: u32, sprite: &Sprite) {
    stage.scene.apply(DrawChange::Sprite(DrawId(id), Box::new(sprite.clone())));
}

fn speck(position: Vec3, color: [f32; 4]) -> Speck {
    Speck { position, size: 1.0, streak: Vec3::ZERO, angle: 0.0, color, frame: 0, lot: 0.0 }
}

fn put_cloud(stage: &mut Stage, form: Form, blend: Blend, specks: Vec<Speck>) {
    let coat = Coat { form, blend, ..sprite([0.0; 3], RED).coat };
    let cloud = Cloud { coat, origin: Vec3::ZERO, bounds: Bounds { min: -Vec3::ONE, max: Vec3::ONE }, specks };
    stage.scene.apply(DrawChange::Cloud(DrawId(100), Box::new(cloud)));
}

#[test]
fn a_frame_shows_nothing_of_its_neighbours_from_near_or_far() {
    for quality in QUALITIES {
        let mut stage = dark(quality);
        let texel =
            |index: u32| if (index % 60 / 20, index / 60 / 20) == (1, 1) { [0, 255, 0, 255] } else { [255, 0, 0, 255] };
        let sheet = textured(&mut stage, 60, &Vec::from_iter((0..3600).map(texel)));
        for height in [4.0, 0.3, 0.1] {
            put(&mut stage, 0, &Sprite { coat: Coat { sheet: [3, 3], ..sheet.coat }, frame: 4, height, ..sheet });
            let picture = stage.draw();
            assert!(picture.at(0.0, 0.0, 0.0)[1] > 200 && picture.pixels().all(|[red, ..]| red == 0), "{height}");
        }
    }
}

#[test]
fn a_sprite_keeps_its_proportions_flips_about_its_pivot_and_can_be_pixelated() {
    let mut stage = dark(Quality::Full);
    let smooth = Sprite { height: 1.0, ..textured(&mut stage, 2, &[[255, 0, 0, 255], [0, 0, 255, 255]]) };
    put(&mut stage, 0, &smooth);
    assert!(stage.draw().at(-0.1, 0.0, 0.0)[2] > 100);
    let coat = Coat { is_pixelated: true, ..smooth.coat };
    put(&mut stage, 0, &Sprite { coat, pivot: Vec2::ZERO, flip: Vec2::new(-1.0, 1.0), ..smooth });
    let picture = stage.draw();
    let seen = [(-0.9, 0.5), (-1.1, 0.5), (-1.9, 0.9), (0.1, 0.5), (-0.5, -0.1)].map(|(x, y)| picture.at(x, y, 0.0));
    assert_eq!(seen, [[255, 0, 0], [0, 0, 255], [0, 0, 255], [0; 3], [0; 3]]);
}

#[test]
fn clear_pixels_lend_no_colour_and_let_clicks_through() {
    let mut stage = dark(Quality::Software);
    let half = textured(&mut stage, 2, &[[0, 255, 0, 255], [255, 0, 0, 0], [0, 255, 0, 255], [255, 0, 0, 0]]);
    put(&mut stage, 0, &half);
    assert!(stage.draw().pixels().all(|[red, ..]| red == 0));
    let wall = shape(Shape::Cube, Vec3::NEG_Z, Vec3::new(4.0, 4.0, 1.0));
    stage.put(1, wall.clone());
    let picked = [-0.2, 0.2].map(|x| stage.camera.ray(Vec2::new(x, 0.0), 1.0));
    assert_eq!(picked.map(|ray| stage.scene.pick_seen(&stage.camera, ray, |_| true)), [half.entity, wall.entity]);
}

#[test]
fn a_billboard_turns_fully_or_about_its_upright() {
    let mut stage = dark(Quality::Full);
    let is_seen_from = |stage: &mut Stage, facing, eye: Vec3| {
        stage.camera = looking(eye, Vec3::ZERO);
        put(stage, 0, &Sprite { facing, ..sprite([0.0; 3], RED) });
        let is_drawn = stage.draw().pixels().filter(|pixel| pixel[0] > 200).count() > 400;
        let ray = stage.camera.ray(Vec2::splat(0.1), 1.0);
        assert_eq!(stage.scene.pick_seen(&stage.camera, ray, |_| true).is_some(), is_drawn);
        is_drawn
    };
    let seen = [Facing::Flat, Facing::Upright, Facing::Camera]
        .map(|facing| [Vec3::NEG_Z, Vec3::X, Vec3::Y].map(|way| is_seen_from(&mut stage, facing, way * 4.0)));
    assert_eq!(seen, [[true, false, false], [true, true, false], [true; 3]]);
}

#[test]
fn sprites_sort_among_see_through_meshes_unless_they_have_an_order() {
    for quality in QUALITIES {
        let mut stage = dark(quality);
        let material = stage.material(Material { alpha: AlphaMode::Blend, ..unlit([0.0, 0.0, 1.0, 0.5]) });
        for (id, z) in [(0, 1.0), (1, -1.0)] {
            stage.put(id, Instance { material, ..shape(Shape::Cube, Vec3::Z * z, Vec3::new(1.0, 1.0, 0.01)) });
        }
        let between = sprite([0.0; 3], RED);
        let seen = [0, 1, -1].map(|order| {
            put(&mut stage, 2, &Sprite { coat: Coat { order, ..between.coat }, ..between });
            stage.draw().at(0.0, 0.0, 0.0)
        });
        assert!(
            is_near(seen[0], [127, 0, 127]) && seen[1] == [255, 0, 0] && is_near(seen[2], [64, 0, 191]),
            "{seen:?}"
        );
    }
}

#[test]
fn a_cut_out_hides_what_is_behind_it_and_a_wall_hides_particles() {
    let mut stage = dark(Quality::Full);
    let solid = sprite([-0.6, 0.0, 0.5], [1.0, 0.0, 0.0, 0.6]);
    put(&mut stage, 0, &Sprite { coat: Coat { blend: Blend::Cutout, ..solid.coat }, ..solid });
    let material = stage.material(unlit(BLUE));
    stage.put(1, Instance { material, ..cube(1.0, 0.0, 1.0) });
    put_cloud(&mut stage, Form::Square, Blend::Additive, vec![Speck { size: 3.0, ..speck(Vec3::ZERO, GREEN) }]);
    let picture = stage.draw();
    assert_eq!([-0.6, 0.2, 1.2].map(|x| picture.at(x, 0.0, 0.0)), [[255, 0, 0], [0, 255, 0], [0, 0, 255]]);
}

#[test]
fn particles_blend_from_back_to_front_or_add_up() {
    let mut stage = dark(Quality::Software);
    let seen = [Blend::Over, Blend::Additive].map(|blend| {
        put_cloud(&mut stage, Form::Square, blend, vec![speck(Vec3::Z, RED), speck(Vec3::NEG_Z, GREEN)]);
        stage.draw().at(0.0, 0.0, 0.0)
    });
    assert_eq!(seen, [[255, 0, 0], [255, 255, 0]]);
}

#[test]
fn a_dot_is_soft_and_round_and_stretches_along_its_streak() {
    let mut stage = dark(Quality::Software);
    let levels = [Vec3::ZERO, Vec3::X * 3.0].map(|streak| {
        put_cloud(&mut stage, Form::Dot, Blend::Over, vec![Speck { streak, ..speck(Vec3::ZERO, RED) }]);
        let picture = stage.draw();
        [(0.0, 0.0), (0.0, 0.3), (0.45, 0.45), (1.0, 0.0)].map(|(x, y)| picture.at(x, y, 0.0)[0].div_ceil(254))
    });
    assert_eq!(levels, [[2, 1, 0, 0], [2, 1, 1, 1]]);
}

#[test]
fn a_bright_colour_keeps_its_hue_and_blooms() {
    let mut stage = dark(Quality::Software);
    put(&mut stage, 0, &sprite([0.0; 3], [8.0, 4.0, 0.0, 1.0]));
    let plain = stage.draw();
    assert!(is_near(plain.at(0.0, 0.0, 0.0), [255, 188, 0]) && plain.at(0.65, 0.0, 0.0) == [0; 3]);
    let bloom = Record::EMPTY.with("bloom", Record::EMPTY.with("enabled", true));
    let environment = Environment { sky_intensity: 0.0, ..Environment::from_values(&bloom) };
    stage.scene.apply(DrawChange::Environment(environment));
    assert!(stage.draw().at(0.65, 0.0, 0.0)[0] > 20);
}

#[test]
fn fog_fades_added_light_to_nothing() {
    let mut stage = dark(Quality::Software);
    put_cloud(&mut stage, Form::Square, Blend::Additive, vec![speck(Vec3::ZERO, RED)]);
    let fog = Record::EMPTY.with("fog", Record::EMPTY.with("enabled", true).with("density", 1.0).with("start", 0.0));
    stage.scene.apply(DrawChange::Environment(Environment::from_values(&fog)));
    let fogged = stage.draw().at(0.0, 0.0, 0.0);
    stage.scene.apply(DrawChange::Remove(DrawId(100)));
    let behind = stage.draw().at(0.0, 0.0, 0.0);
    assert!((0..3).all(|part| fogged[part].abs_diff(behind[part]) < 12), "{fogged:?} and {behind:?}");
}

#[test]
fn sprites_of_one_texture_are_one_draw_call_and_those_out_of_view_none() {
    let mut stage = dark(Quality::Software);
    let coin = textured(&mut stage, 1, &[[255; 4]]);
    for id in 0..600 {
        let place = Vec3::new(if id < 500 { 0.0 } else { 900.0 }, 0.0, id as f32 * -0.1);
        put(&mut stage, id, &Sprite { matrix: Affine3A::from_translation(place), ..coin });
    }
    let stats = stage.draw().stats;
    assert_eq!((stats.draw_calls, stats.triangles), (1, 1000));
}

#[test]
fn particles_that_would_cover_the_picture_thousands_of_times_are_thinned() {
    let mut stage = dark(Quality::Software);
    let huge = |index| Speck { size: 1e6, lot: index as f32 / 1e4, ..speck(Vec3::ZERO, RED) };
    put_cloud(&mut stage, Form::Square, Blend::Over, (0..10_000).map(huge).collect());
    let picture = stage.draw();
    assert!(picture.stats.triangles <= 200 && picture.at(0.0, 0.0, 0.0) == [255, 0, 0]);
}

#[test]
fn particles_beside_the_view_thin_none_of_those_in_it() {
    let mut stage = dark(Quality::Software);
    for camera in [stage.camera, orthographic(stage.camera, 4.0)] {
        stage.camera = camera;
        let beside = (0..5000).map(|_| speck(Vec3::new(20.0, 0.0, 3.0), BLUE));
        let at_the_edge = Speck { streak: Vec3::X * 4.0, lot: 0.9, ..speck(Vec3::X * 4.0, GREEN) };
        let seen = [Speck { lot: 0.9, ..speck(Vec3::ZERO, RED) }, at_the_edge];
        put_cloud(&mut stage, Form::Square, Blend::Over, beside.chain(seen).collect());
        let picture = stage.draw();
        assert_eq!([0.0, 1.9].map(|x| picture.at(x, 0.0, 0.0)), [[255, 0, 0], [0, 255, 0]]);
        assert_eq!(picture.stats.triangles, 4);
    }
}

#[test]
fn a_sprite_is_outlined_framed_and_caught_by_a_box() {
    let mut stage = dark(Quality::Software);
    let (flat, camera) = (sprite([1.0, 0.0, 0.0], BLUE), stage.camera);
    put(&mut stage, 3, &flat);
    stage.scene.set_outlined(&[DrawId(3)]);
    assert!(stage.draw().at(1.54, 0.0, 0.0)[0] > 200);
    let bounds = Bounds { min: Vec3::new(0.5, -0.5, 0.0), max: Vec3::new(1.5, 0.5, 0.0) };
    assert_eq!([stage.scene.bounds(), stage.scene.bounds_of(&[DrawId(3)])], [Some(bounds); 2]);
    let caught = [0.1, 0.3].map(|right| stage.scene.pick_box(&camera, 1.0, Vec2::NEG_ONE, Vec2::new(right, 1.0)));
    assert_eq!(caught, [vec![], Vec::from_iter(flat.entity)]);
}
