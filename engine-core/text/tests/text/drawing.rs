use glam::Vec2;
use loam_scene::Color;
use loam_scene::draw::Glyph;
use loam_text::{Align, Drawing, Paint};

use crate::stage::{Stage, bounds, ink, squares};

fn drawn(drawing: Drawing) -> Paint {
    Paint { drawing, ..Paint::default() }
}

fn mesh_area(glyph: &Glyph) -> f32 {
    let mesh = glyph.stencil.mesh().unwrap();
    let corners = mesh.triangles.iter().map(|triangle| triangle.map(|corner| mesh.points[corner as usize]));
    corners.map(|[a, b, c]| (b - a).perp_dot(c - a) / 2.0).sum::<f32>().abs() * glyph.scale.powi(2)
}

#[test]
fn text_is_aligned_within_its_rectangle() {
    let mut stage = Stage::sized(20.0);
    stage.style.font = Some(stage.add(squares("a", 500)));
    let mut corner =
        |align, vertical| bounds(&stage.glyphs("aa", Paint { align, vertical, ..drawn(Drawing::Atlas) })).min;
    assert_eq!(corner(Align::Start, 0.0), Vec2::new(0.0, 6.0));
    assert_eq!(corner(Align::Center, 0.5), Vec2::new(190.0, 96.0));
    assert_eq!(corner(Align::Right, 1.0), Vec2::new(380.0, 186.0));
}

#[test]
fn on_a_screen_each_texel_is_a_pixel() {
    for glyph in Stage::sized(13.0).glyphs("Crisp, small text", drawn(Drawing::Pixels(1.5))) {
        let corner = glyph.corner * 1.5;
        assert!((glyph.scale * 1.5 - 1.0).abs() < 1e-5 && corner.abs_diff_eq(corner.round(), 1e-3));
        assert!(glyph.stencil.mesh().is_none());
    }
}

#[test]
fn huge_text_is_drawn_as_outlines() {
    let glyph = Stage::sized(5000.0).glyphs("a", Paint::default()).remove(0);
    assert!(glyph.stencil.mesh().is_some() && glyph.stencil.size()[0] < 64);
}

#[test]
fn texts_of_any_size_share_their_outlines() {
    let mut stage = Stage::sized(0.2);
    let small = stage.glyphs("e", drawn(Drawing::Outlines)).remove(0);
    stage.style.size = 300.0;
    assert_eq!(stage.glyphs("eel", drawn(Drawing::Outlines))[1].stencil, small.stencil);
}

#[test]
fn a_mesh_covers_what_the_atlas_does_with_and_without_an_outline() {
    let paint = Paint { outline: Some((4.0, Color::BLACK)), ..drawn(Drawing::Outlines) };
    for glyph in Stage::sized(48.0).marks("Rag&8%e@ 鬱の", paint).concat() {
        assert!((mesh_area(&glyph) / ink(&glyph) - 1.0).abs() < 0.04, "{} {}", mesh_area(&glyph), ink(&glyph));
    }
}

#[test]
fn an_outline_is_an_even_band_with_round_corners_and_the_shadow_follows_it() {
    let mut stage = Stage::sized(48.0);
    stage.style.font = Some(stage.add(squares("a", 500)));
    let (outline, shadow) = (Some((6.0, Color::BLACK)), Some((Vec2::new(2.0, 3.0), Color::BLACK)));
    let layers = stage.marks("a", Paint { outline, shadow, ..drawn(Drawing::Outlines) });
    let expected = 24.0 * 24.0 + 4.0 * 24.0 * 6.0 + std::f32::consts::PI * 36.0;
    assert!((mesh_area(&layers[1][0]) - expected).abs() < 1.0);
    assert!((mesh_area(&layers[2][0]) - 24.0 * 24.0).abs() < 0.1);
    assert!(layers[0][0].corner.abs_diff_eq(layers[1][0].corner + Vec2::new(2.0, 3.0), 1e-4));
}

#[test]
fn a_wide_outline_closes_a_hole() {
    let paint = Paint { outline: Some((20.0, Color::BLACK)), ..drawn(Drawing::Outlines) };
    let stencil = Stage::sized(48.0).marks("o", paint).remove(0).remove(0).stencil;
    let [width, height] = stencil.size().map(|side| side as usize);
    assert!(stencil.coverage()[height / 2 * width..][2..width - 2].iter().all(|&part| part == 255));
}
