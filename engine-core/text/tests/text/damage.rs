use glam::Vec2;
use loam_scene::{Color, Key};
use loam_text::{Drawing, Paint, Style};

use crate::stage::{Stage, squares};

#[test]
fn the_built_in_font_stands_in_for_one_that_cannot_be_read_and_that_is_said_once() {
    let mut stage = Stage::default();
    let width = stage.width("Play");
    for (font, cause) in
        [(stage.add(b"not a font".to_vec()), "Its file is damaged"), (Key::generate(), "It was deleted")]
    {
        stage.style.font = Some(font);
        assert_eq!([stage.width("Play"), stage.width("Play")], [width; 2]);
        let expected = format!("The font Fonts/Title cannot be used, so another stands in. {cause}");
        assert_eq!(stage.typesetter.take_problems(), [expected]);
    }
}

#[test]
fn a_font_with_random_damage_gives_finite_glyphs() {
    let mut random = fastrand::Rng::with_seed(3);
    for round in 0..300 {
        let (mut file, faults) = match round % 10 {
            0 => (damascene_fonts_inter::INTER_VARIABLE.to_vec(), 3000),
            _ => (squares("Aafgi", 700), 4),
        };
        for _ in 0..faults {
            let at = random.usize(..file.len());
            file[at] = random.u8(..);
        }
        let mut stage = Stage::default();
        (stage.style.font, stage.style.weight) = (Some(stage.add(file)), 650);
        assert!(stage.lay_out("Ag fia", Some(30.0)).size().is_finite());
        for drawing in [Drawing::Pixels(1.0), Drawing::Outlines] {
            let marks =
                stage.marks("Ag fia", Paint { drawing, outline: Some((1.0, Color::BLACK)), ..Paint::default() });
            assert!(marks.concat().iter().all(|glyph| glyph.corner.is_finite() && glyph.stencil.size()[0] < 1000));
        }
    }
}

#[test]
fn numbers_that_make_no_sense_give_a_finite_measure() {
    for number in [f32::NAN, f32::INFINITY, -5.0, 0.0, 1e30] {
        let mut stage = Stage::default();
        stage.style = Style { size: number, line_spacing: number, letter_spacing: number, weight: 0, ..stage.style };
        assert!(stage.lay_out("a b", Some(number)).size().is_finite());
        let (outline, shadow) = (Some((number, Color::BLACK)), Some((Vec2::splat(number), Color::BLACK)));
        let paint = Paint { drawing: Drawing::Pixels(number), vertical: number, outline, shadow, ..Paint::default() };
        assert_eq!(stage.glyphs("a b", paint).len(), 2);
    }
}

#[test]
fn any_mix_of_directions_and_controls_is_laid_out() {
    let (mut stage, mut random) = (Stage::default(), fastrand::Rng::with_seed(5));
    let alphabet = Vec::from_iter(
        "a1 \t\n\0\u{1C}\u{85}\u{9F}(אب好\u{301}\u{200D}\u{202E}\u{202C}\u{2067}\u{2069}\u{FEFF}".chars(),
    );
    for _ in 0..500 {
        let text = String::from_iter((0..random.usize(..20)).map(|_| alphabet[random.usize(..alphabet.len())]));
        let layout = stage.lay_out(&text, Some(random.f32() * 60.0));
        assert!(
            layout.line_ranges().count() > 0 && layout.line_ranges().all(|bytes| text.get(bytes).is_some()),
            "{text:?}"
        );
    }
}
