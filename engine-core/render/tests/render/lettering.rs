use std::sync::Arc;

use glam::{Affine2, Affine3A, Quat, Vec2, Vec3};
use loam_render::{Quality, Target};
use loam_scene::draw::{FlatMesh, Glyph, Graphic, Mark, Rect, Stencil, Surface};
use loam_scene::{AssetInfo, Color, Key, Library, Name, Record, Script, World};
use loam_text::{Align, Drawing, Paint, Style, Typesetter};

use crate::graphics::{SCREEN, in_the_dark, pixel, plane, rect, show};
use crate::stage::{GPU, Picture, QUALITIES};

struct NoAssets;

fn written(typesetter: &mut Typesetter, text: &str, size: f32, area: Rect, paint: Paint) -> Graphic {
    let layout = typesetter.lay_out(&NoAssets, text, &Style { size, ..Style::default() }, Some(area.size().x));
    Graphic::new(SCREEN, area, typesetter.marks(&layout, area, &paint))
}

/// About the origin.
fn centred(text: &str, size: f32, drawing: Drawing, color: Color) -> Graphic {
    let paint = Paint { color, align: Align::Center, vertical: 0.5, drawing, ..Paint::default() };
    written(&mut Typesetter::default(), text, size, rect(-1e3, -1e3, 1e3, 1e3), paint)
}

fn glyphs(graphic: &Graphic) -> &[Glyph] {
    if let Mark::Glyphs(_, glyphs) = &graphic.marks[0] { glyphs } else { panic!() }
}

/// In pixels.
fn ink(picture: &Picture) -> f32 {
    picture.pixels().map(|pixel| f32::from(pixel[0]) / 255.0).sum()
}

fn greys(picture: &Picture) -> usize {
    picture.pixels().filter(|pixel| (8..248).contains(&pixel[0])).count()
}

#[test]
fn text_on_the_screen_is_its_stencil_pixel_for_pixel() {
    let mut stage = in_the_dark(Quality::Software);
    let graphic = written(&mut Typesetter::default(), "g", 14.0, rect(20.0, 20.0, 90.0, 90.0), Paint::default());
    let Glyph { corner, stencil, .. } = glyphs(&graphic)[0].clone();
    show(&mut stage, 0, Graphic { matrix: Affine2::from_translation(Vec2::new(0.3, -0.2)), ..graphic });
    let (picture, width) = (stage.draw(), stencil.size()[0] as usize);
    for (index, &coverage) in stencil.coverage().iter().enumerate() {
        let shown = pixel(&picture, corner.x as usize + index % width, corner.y as usize + index / width);
        assert!(shown[0].abs_diff(coverage) <= 1);
    }
}

#[test]
fn unchanged_text_sends_nothing_and_a_new_glyph_only_itself() {
    let (mut stage, mut typesetter) = (in_the_dark(Quality::Software), Typesetter::default());
    let mut write = |text| {
        show(&mut stage, 0, written(&mut typesetter, text, 14.0, rect(0.0, 0.0, 128.0, 128.0), Paint::default()));
        let stats = stage.draw().stats;
        (stats.uploaded_pieces, stats.uploaded_texels, stats.draw_calls)
    };
    assert!(write("Score 1").1 > 0);
    assert_eq!(write("Score 1"), (0, 0, 1));
    assert_eq!(write("Score 2"), (6, 8 * 16, 1));
    assert_eq!(write("Score 1"), (6, 0, 1));
}

#[test]
fn a_full_atlas_never_shows_the_wrong_glyph() {
    let mut stage = in_the_dark(Quality::Software);
    stage.target = Target::new(&GPU.device, 800, 800);
    let shade = |round: usize, place: usize| ((round * 67 + place * 3) % 250 + 5) as u8;
    let mut stencils = Vec::new();
    for (round, count) in [4, 8, 64, 64, 64, 64, 64, 10].into_iter().enumerate() {
        stencils.truncate(1);
        let make = |place| Arc::new(Stencil::new([100; 2], vec![shade(round, place); 100 * 100], None));
        stencils.extend((stencils.len()..count).map(make));
        let corner = |place: usize| Vec2::new((place % 8) as f32, (place / 8) as f32) * 100.0;
        for (place, stencil) in stencils.iter().cloned().enumerate() {
            let marks = [Mark::Glyphs(Color::WHITE, vec![Glyph { corner: corner(place), scale: 1.0, stencil }])];
            show(&mut stage, place as u32, Graphic::new(Surface::Screen(Vec2::splat(800.0)), Rect::UNIT, marks));
        }
        let picture = stage.draw();
        for (place, stencil) in stencils.iter().enumerate() {
            let shown = picture.image.pixels[(corner(place).dot(Vec2::new(1.0, 800.0)) as usize + 99) * 4];
            assert_eq!(shown, stencil.coverage()[0], "round {round}, place {place}");
        }
    }
}

#[test]
fn meshes_that_are_no_longer_shown_make_way_for_new_ones() {
    let mut stage = in_the_dark(Quality::Software);
    for side in [2.0, 4.0, 6.0, 8.0] {
        let mut points = vec![Vec2::ZERO; 200_000];
        (points[1], points[2]) = (Vec2::X * side, Vec2::Y * side);
        let stencil = Arc::new(Stencil::new([8; 2], Vec::new(), Some(FlatMesh { points, triangles: vec![[0, 1, 2]] })));
        let marks = [Mark::Glyphs(Color::WHITE, vec![Glyph { corner: Vec2::splat(9.0), scale: 10.0, stencil }])];
        show(&mut stage, 0, Graphic::new(SCREEN, Rect::UNIT, marks));
        assert!((ink(&stage.draw()) / (side * side * 50.0) - 1.0).abs() < 0.05);
    }
}

#[test]
fn an_outline_mesh_has_edges_one_pixel_wide_where_the_atlas_blurs() {
    for quality in QUALITIES {
        let mut stage = in_the_dark(quality);
        let surface =
            Surface::World(plane(Affine3A::from_quat(Quat::from_rotation_y(0.7) * Quat::from_rotation_z(0.2))));
        let [mesh, atlas] = [Drawing::Outlines, Drawing::Atlas].map(|drawing| {
            show(&mut stage, 0, Graphic { surface, ..centred("l", 20.0, drawing, Color::WHITE) });
            stage.draw()
        });
        // Two edges cross the picture.
        assert!((150..330).contains(&greys(&mesh)) && greys(&atlas) > 900, "{} {}", greys(&mesh), greys(&atlas));
        assert!((ink(&mesh) / ink(&atlas) - 1.0).abs() < 0.03);
    }
}

#[test]
fn outline_text_keeps_its_weight_at_every_distance() {
    let mut stage = in_the_dark(Quality::Software);
    let surface = Surface::World(plane(Affine3A::from_rotation_z(0.1)));
    show(&mut stage, 0, Graphic { surface, ..centred("Rag", 2.0, Drawing::Outlines, Color::WHITE) });
    let inks = [4.0, 4.5, 4.7, 8.0, 16.0, 32.0, 64.0].map(|distance: f32| {
        stage.camera.position = Vec3::Z * distance;
        ink(&stage.draw()) * distance * distance
    });
    assert!(inks.iter().all(|ink| (ink / inks[0] - 1.0).abs() < 0.08), "{inks:?}");
}

#[test]
fn see_through_outline_text_shows_no_seams() {
    let mut stage = in_the_dark(Quality::Software);
    let graphic = centred("&", 150.0, Drawing::Outlines, Color([1.0, 1.0, 1.0, 0.5]));
    show(&mut stage, 0, Graphic { matrix: Affine2::from_translation(Vec2::splat(64.0)), ..graphic });
    let picture = stage.draw();
    assert!(ink(&picture) > 1000.0);
    assert_eq!(picture.pixels().filter(|pixel| pixel[0] > 140).count(), 0);
}

impl Library for NoAssets {
    fn info(&self, _: Key) -> Option<AssetInfo> {
        None
    }

    fn path(&self, _: Key) -> String {
        String::new()
    }

    fn values(&self, _: Key) -> Record {
        Record::default()
    }

    fn type_world(&self, _: Key) -> Option<Arc<World>> {
        None
    }

    fn script(&self, _: Key) -> Option<Arc<Script>> {
        None
    }

    fn script_names(&self) -> Arc<[(Name, Key)]> {
        Arc::default()
    }
}
