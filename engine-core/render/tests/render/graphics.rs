use glam::{Affine2, Affine3A, Quat, Vec2, Vec3};
use loam_render::Quality;
use loam_scene::draw::{
    AlphaMode, DrawChange, DrawId, Effects, Fog, Graphic, Instance, Mark, Material, Picture, Plane, Quad, Rect,
    ResourceId, Surface, Turning,
};
use loam_scene::{Color, ContentHash, Key};

use crate::stage::{self, BLUE, GREEN, QUALITIES, RED, Stage, cube, is_near, looking, unlit};

pub(crate) const SCREEN: Surface = Surface::Screen(Vec2::splat(128.0));

pub(crate) fn rect(left: f32, top: f32, right: f32, bottom: f32) -> Rect {
    Rect { min: Vec2::new(left, top), max: Vec2::new(right, bottom) }
}

pub(crate) fn show(stage: &mut Stage, id: u32, graphic: Graphic) {
    stage.scene.apply(DrawChange::Graphic(DrawId(id), Box::new(graphic)));
}

pub(crate) fn pixel(picture: &stage::Picture, x: usize, y: usize) -> [u8; 3] {
    picture.pixels().nth(y * picture.image.width as usize + x).unwrap()
}

pub(crate) fn in_the_dark(quality: Quality) -> Stage {
    let mut stage = Stage::new(quality);
    stage.environment(|environment| environment.sky_intensity = 0.0);
    stage
}

pub(crate) fn plane(matrix: Affine3A) -> Plane {
    Plane { matrix, turning: Turning::Fixed, on_top: false }
}

fn on_screen(quad: Quad) -> Graphic {
    Graphic::new(SCREEN, quad.rect, [Mark::Quad(quad)])
}

fn block(rect: Rect, color: [f32; 4]) -> Graphic {
    on_screen(Quad::plain(rect, Color(color)))
}

fn pictured(rect: Rect, picture: Picture) -> Graphic {
    on_screen(Quad { picture: Some(picture), ..Quad::plain(rect, Color::WHITE) })
}

fn sign(plane: Plane, color: [f32; 4]) -> Graphic {
    Graphic {
        entity: Some(Key::generate()),
        surface: Surface::World(plane),
        ..block(rect(-1.0, -1.0, 1.0, 1.0), color)
    }
}

fn at_depth(z: f32) -> Plane {
    plane(Affine3A::from_translation(Vec3::Z * z))
}

#[test]
fn the_screen_shows_exact_colours_with_sharp_edges_whatever_the_exposure() {
    for quality in QUALITIES {
        let mut stage = Stage::new(quality);
        stage.environment(|environment| environment.exposure = 3.0);
        stage.put(9, cube(0.0, 0.0, 0.0));
        let bare = stage.draw();
        show(&mut stage, 0, block(rect(10.3, 20.0, 70.2, 60.0), [0.2, 0.4, 0.8, 1.0]));
        let picture = stage.draw();
        assert_eq!([pixel(&picture, 10, 20), pixel(&picture, 69, 59)], [[51, 102, 204]; 2]);
        assert_eq!(picture.differences(&bare), 60 * 40);
    }
}

#[test]
fn an_overlay_takes_the_screen_at_its_own_size_and_is_clear_elsewhere() {
    let mut stage = Stage::new(Quality::Software);
    let bare = stage.draw();
    show(&mut stage, 0, block(rect(10.0, 20.0, 70.0, 60.0), RED));
    let [picture, overlay] = stage.draw_layers();
    assert_eq!(picture.differences(&bare), 0);
    assert_eq!([pixel(&overlay, 20, 40), pixel(&overlay, 139, 119)], [[255, 0, 0]; 2]);
    assert_eq!(overlay.image.pixels.chunks(4).filter(|pixel| pixel[3] > 0).count(), 120 * 80);
}

#[test]
fn a_greater_order_covers_a_lesser_one_and_a_tint_fades_it() {
    let mut stage = in_the_dark(Quality::Software);
    let tint = Color([1.0, 1.0, 1.0, 0.25]);
    show(&mut stage, 0, Graphic { order: 2, tint, ..block(rect(0.0, 0.0, 64.0, 64.0), RED) });
    show(&mut stage, 1, Graphic { order: 1, ..block(rect(0.0, 0.0, 128.0, 128.0), BLUE) });
    let picture = stage.draw();
    assert!(is_near(pixel(&picture, 5, 5), [64, 0, 191]));
    assert_eq!(picture.stats.draw_calls, 1);
}

#[test]
fn corners_are_round_and_the_border_lies_inside() {
    let mut stage = in_the_dark(Quality::Software);
    let quad = Quad::plain(rect(10.0, 10.0, 110.0, 110.0), Color(RED));
    show(&mut stage, 0, on_screen(Quad { corner_radius: 30.0, border_width: 4.0, border_color: Color(GREEN), ..quad }));
    let picture = stage.draw();
    let across = [9, 10, 13, 14].map(|x| pixel(&picture, x, 60));
    assert_eq!(across, [[0; 3], [0, 255, 0], [0, 255, 0], [255, 0, 0]]);
    assert_eq!([15, 20, 25].map(|at| pixel(&picture, at, at)), [[0; 3], [0, 255, 0], [255, 0, 0]]);
    assert!(picture.pixels().filter(|pixel| pixel[0] == 0 && (30..220).contains(&pixel[1])).count() > 60);
}

#[test]
fn a_clip_holds_a_turned_graphic() {
    let mut stage = in_the_dark(Quality::Software);
    let (bare, matrix) = (stage.draw(), Affine2::from_angle_translation(0.6, Vec2::splat(64.0)));
    let clip = Some(rect(50.0, 40.0, 70.0, 80.0));
    show(&mut stage, 0, Graphic { matrix, clip, ..block(rect(-60.0, -60.0, 60.0, 60.0), RED) });
    assert_eq!(stage.draw().differences(&bare), 20 * 40);
}

#[test]
fn the_screen_can_fill_part_of_the_picture_or_be_hidden() {
    let mut stage = in_the_dark(Quality::Software);
    let bare = stage.draw();
    show(&mut stage, 0, block(rect(64.0, -500.0, 500.0, 64.0), RED));
    stage.options.screen = Some([0.25, 0.25, 0.75, 0.75]);
    let picture = stage.draw();
    assert_eq!((picture.differences(&bare), pixel(&picture, 64, 32)), (32 * 32, [255, 0, 0]));
    for screen in [None, Some([f32::NAN; 4]), Some([2.0, 2.0, 3.0, 3.0]), Some([1.0, 1.0, 0.0, 0.0])] {
        stage.options.screen = screen;
        assert_eq!(stage.draw().differences(&bare), 0);
    }
}

#[test]
fn a_picture_is_asked_for_shown_when_it_comes_and_let_go() {
    let mut stage = in_the_dark(Quality::Software);
    let texels = [[255, 0, 0, 255], [0, 0, 255, 255]];
    let (bare, hash) = (stage.draw(), ContentHash::of(&texels.concat()));
    let picture = Picture { pixelated: true, keep_aspect: true, ..Picture::new(hash) };
    show(&mut stage, 0, pictured(rect(0.0, 0.0, 100.0, 100.0), picture));
    assert_eq!((stage.scene.take_wanted(), stage.draw().differences(&bare)), (vec![ResourceId::Texture(hash)], 0));
    stage.texture(2, &texels);
    let picture = stage.draw();
    assert_eq!([pixel(&picture, 49, 25), pixel(&picture, 50, 74)], [[255, 0, 0], [0, 0, 255]]);
    assert_eq!(picture.differences(&bare), 100 * 50);
    stage.scene.apply(DrawChange::Remove(DrawId(0)));
    assert_eq!(stage.draw().differences(&bare), 0);
    assert!(!stage.scene.knows(ResourceId::Texture(hash)));
}

#[test]
fn clear_texels_lend_no_colour_to_a_picture_s_edge() {
    let mut stage = in_the_dark(Quality::Software);
    let hash = stage.texture(2, &[[255, 0, 0, 255], [0, 255, 0, 0]]).unwrap();
    show(&mut stage, 0, pictured(rect(0.0, 0.0, 128.0, 128.0), Picture::new(hash)));
    assert!(is_near(pixel(&stage.draw(), 64, 64), [126, 0, 0]));
}

#[test]
fn slices_keep_their_size_and_shrink_only_when_they_do_not_fit() {
    let mut stage = in_the_dark(Quality::Software);
    let row = [[255, 0, 0, 255], [0, 255, 0, 255], [0, 0, 255, 255]];
    let texture = stage.texture(3, &row).unwrap();
    let picture = Picture { slices: [1.0, 0.0, 1.0, 0.0], slice_scale: 10.0, pixelated: true, ..Picture::new(texture) };
    show(&mut stage, 0, pictured(rect(0.0, 0.0, 120.0, 10.0), picture.clone()));
    show(&mut stage, 1, pictured(rect(0.0, 20.0, 8.0, 30.0), picture));
    let picture = stage.draw();
    let [red, green, blue] = row.map(|texel| [texel[0], texel[1], texel[2]]);
    assert_eq!([9, 10, 109, 110].map(|x| pixel(&picture, x, 5)), [red, green, green, blue]);
    assert_eq!([1, 6].map(|x| pixel(&picture, x, 25)), [red, blue]);
}

#[test]
fn in_the_world_a_graphic_is_hidden_by_what_is_nearer_unless_it_is_on_top() {
    for quality in QUALITIES {
        let mut stage = in_the_dark(quality);
        let material = stage.material(unlit(BLUE));
        stage.put(0, Instance { material, ..cube(0.0, 0.0, 0.0) });
        for (plane, middle) in
            [(at_depth(0.0), 0), (at_depth(0.5), 255), (Plane { on_top: true, ..at_depth(-0.4) }, 255)]
        {
            show(&mut stage, 1, sign(plane, RED));
            let picture = stage.draw();
            assert_eq!(picture.at(0.0, 0.0, 0.0)[0] / 128, middle / 128);
            assert!(is_near(picture.at(0.8, 0.0, 0.0), [255, 0, 0]));
        }
    }
}

#[test]
fn among_effects_fog_hides_a_graphic_in_the_world_but_not_one_on_top_or_on_the_screen() {
    for quality in QUALITIES {
        let mut stage = Stage::new(quality);
        let fog = Some(Fog { density: 5.0, start: 0.0, color: Some(Vec3::Z), ..crate::effects::fog() });
        stage.environment(|environment| *environment.effects = Effects { fog, ..crate::effects::all() });
        show(&mut stage, 0, block(rect(0.0, 0.0, 9.0, 9.0), [0.2, 0.4, 0.8, 1.0]));
        for on_top in [false, true] {
            show(&mut stage, 1, sign(Plane { on_top, ..at_depth(0.0) }, RED));
            let picture = stage.draw();
            let [red, _, blue] = picture.at(0.0, 0.0, 0.0);
            assert_eq!((red > 200, blue > 200, pixel(&picture, 4, 4)), (on_top, !on_top, [51, 102, 204]));
        }
    }
}

#[test]
fn graphics_are_sorted_among_see_through_meshes() {
    let mut stage = in_the_dark(Quality::Software);
    let material = stage.material(Material { alpha: AlphaMode::Blend, ..unlit([0.0, 0.0, 1.0, 0.5]) });
    stage.put(0, Instance { material, ..cube(0.0, 0.0, -2.0) });
    stage.put(1, Instance { material, ..cube(0.0, 0.0, 1.0) });
    show(&mut stage, 2, sign(at_depth(0.0), RED));
    show(&mut stage, 3, Graphic { order: 5, ..sign(at_depth(-0.5), GREEN) });
    let [red, green, blue] = stage.draw().at(0.0, 0.0, 0.0);
    assert!((115..145).contains(&red) && green < 20 && (105..140).contains(&blue), "{red} {green} {blue}");
}

#[test]
fn many_planes_take_one_draw_call_and_are_not_sent_again_while_the_camera_rests() {
    let mut stage = in_the_dark(Quality::Software);
    (0..100).for_each(|id| show(&mut stage, id, sign(at_depth(-(id as f32)), RED)));
    show(&mut stage, 100, sign(at_depth(50.0), RED));
    let [first, second] = [(); 2].map(|()| stage.draw().stats);
    assert_eq!((first.draw_calls, first.uploaded_pieces, second.uploaded_pieces), (1, 100, 0));
}

#[test]
fn a_plane_can_turn_to_the_camera() {
    let mut stage = in_the_dark(Quality::Software);
    stage.camera = looking(Vec3::X * 4.0, Vec3::ZERO);
    for turning in [Turning::Freely, Turning::AboutY] {
        let surface = Surface::World(Plane { turning, ..at_depth(0.0) });
        show(&mut stage, 0, Graphic { surface, ..block(rect(0.0, -1.0, 1.0, 0.0), RED) });
        let picture = stage.draw();
        assert_eq!([picture.at(0.0, 0.5, -0.5)[0] / 128, picture.at(0.0, 0.5, 0.5)[0] / 128], [1, 0]);
    }
}

#[test]
fn a_graphic_in_the_world_is_picked_framed_and_outlined_like_a_mesh() {
    let mut stage = in_the_dark(Quality::Software);
    let slanted = plane(Affine3A::from_rotation_translation(Quat::from_rotation_y(0.3), Vec3::ZERO));
    let (panel, wall) = (sign(slanted, RED), cube(0.0, -0.8, 1.0));
    let button = Graphic { order: 1, area: rect(0.0, -1.0, 1.0, 0.0), marks: [].into(), ..sign(slanted, RED) };
    let entities = [button.entity, panel.entity, wall.entity];
    show(&mut stage, 0, button);
    show(&mut stage, 1, panel);
    stage.put(2, wall);
    let pick = |x, y| stage.scene.pick(stage.camera.ray(Vec2::new(x, y), 1.0)).map(|hit| hit.entity);
    assert_eq!([pick(0.2, 0.2), pick(-0.2, 0.2), pick(0.0, -0.3)], entities);
    assert_eq!(pick(0.9, 0.9), None);
    let boxed = stage.scene.pick_box(&stage.camera, 1.0, Vec2::new(-0.9, 0.1), Vec2::new(-0.2, 0.9));
    assert_eq!(boxed, [entities[1].unwrap()]);
    assert!((stage.scene.bounds_of(&[DrawId(1)]).unwrap().size().y - 2.0).abs() < 1e-5);
    let plain = stage.draw();
    stage.scene.set_outlined(&[DrawId(1)]);
    assert!((200..900).contains(&stage.draw().differences(&plain)));
}

#[test]
fn a_graphic_goes_when_its_id_is_reused_or_its_numbers_are_not_finite() {
    let mut stage = in_the_dark(Quality::Software);
    let (bare, whole) = (stage.draw(), block(rect(0.0, 0.0, 128.0, 128.0), RED));
    let broken = Graphic { matrix: Affine2::from_translation(Vec2::NAN), ..whole.clone() };
    let changes =
        [DrawChange::Instance(DrawId(0), cube(0.0, 0.0, 99.0)), DrawChange::Graphic(DrawId(0), broken.into())];
    for change in changes.into_iter().chain([DrawChange::Clear]) {
        show(&mut stage, 0, whole.clone());
        let revision = stage.scene.revision();
        show(&mut stage, 0, whole.clone());
        assert_eq!((stage.scene.revision(), stage.draw().differences(&bare)), (revision, 128 * 128));
        stage.scene.apply(change);
        assert!(stage.scene.revision() != revision && stage.draw().differences(&bare) == 0);
    }
}

#[test]
fn a_picture_too_large_for_the_device_keeps_its_parts_in_place() {
    let mut stage = in_the_dark(Quality::Software);
    let quarters = [[255, 0, 0], [0, 255, 0], [0, 0, 255], [255; 3]];
    let texels = Vec::from_iter(quarters.iter().flat_map(|&[red, green, blue]| [[red, green, blue, 255]; 4096]));
    let texture = stage.texture(16_384, &texels).unwrap();
    show(&mut stage, 0, pictured(rect(0.0, 0.0, 128.0, 128.0), Picture::new(texture)));
    let picture = stage.draw();
    assert_eq!([16, 48, 80, 112].map(|x| pixel(&picture, x, 64)), quarters);
}
