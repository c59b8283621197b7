use std::sync::Arc;

use loam_text::{Drawing, MAX_CHARACTERS, Paint, Typesetter};

use crate::stage::{Stage, bounds, ink};

fn scalable() -> Paint {
    Paint { drawing: Drawing::Atlas, ..Paint::default() }
}

#[test]
fn pairs_are_kerned() {
    let mut stage = Stage::sized(100.0);
    assert!(stage.width("AV") < stage.width("A") + stage.width("V") - 3.0);
}

#[test]
fn a_ligature_is_one_glyph() {
    assert_eq!(Stage::default().glyphs("->", scalable()).len(), 1);
}

#[test]
fn a_mark_sits_on_its_letter_and_takes_no_room() {
    let mut stage = Stage::sized(100.0);
    assert_eq!(stage.width("q\u{301}"), stage.width("q"));
    let (plain, marked) = (bounds(&stage.glyphs("q", scalable())), bounds(&stage.glyphs("q\u{301}", scalable())));
    assert!(marked.min.y < plain.min.y - 10.0 && marked.max.x < plain.max.x + 5.0, "{plain:?} {marked:?}");
}

#[test]
fn hebrew_runs_from_the_right_and_starts_there() {
    let mut stage = Stage::default();
    let first = stage.glyphs("ש", scalable()).remove(0);
    let word = stage.glyphs("שלום", scalable());
    assert_eq!(word[3].stencil, first.stencil);
    assert!(bounds(&word).max.x > 395.0);
}

#[test]
fn arabic_letters_join() {
    let mut stage = Stage::default();
    let alone = stage.glyphs("ب", scalable()).remove(0).stencil;
    let word = stage.glyphs("ببب", scalable());
    assert!(word.len() == 3 && word.iter().all(|glyph| glyph.stencil != alone));
    assert_ne!(word[0].stencil, word[2].stencil);
}

#[test]
fn the_built_in_font_has_every_weight_and_an_italic() {
    let mut stage = Stage::sized(100.0);
    let inks = [200, 400, 550, 900].map(|weight| {
        stage.style.weight = weight;
        ink(&stage.glyphs("l", scalable())[0])
    });
    assert!(inks.is_sorted_by(|a, b| *a * 1.1 < *b), "{inks:?}");
    let upright = bounds(&stage.glyphs("l", scalable())).size().x;
    stage.style.italic = true;
    assert!(bounds(&stage.glyphs("l", scalable())).size().x > upright + 8.0);
}

#[test]
fn spacing_adds_to_the_measure() {
    let mut stage = Stage::sized(10.0);
    let plain = stage.lay_out("HHHH\nH", None).size();
    (stage.style.letter_spacing, stage.style.line_spacing) = (0.5, 2.0);
    let spaced = stage.lay_out("HHHH\nH", None).size();
    assert!((spaced.x - plain.x - 20.0).abs() < 1e-3 && (spaced.y - plain.y * 2.0).abs() < 1e-3);
}

#[test]
fn the_same_text_is_shaped_once() {
    let mut stage = Stage::default();
    let first = stage.lay_out("Score", None);
    stage.lay_out("Lives", None);
    assert!(Arc::ptr_eq(&first, &stage.lay_out("Score", None)));
    stage.style.size = 17.0;
    assert!(stage.width("Score") > first.size().x);
}

#[test]
fn text_past_the_limit_is_left_out() {
    let text = "é ".repeat(MAX_CHARACTERS);
    let end = Stage::default().lay_out(&text, None).line_ranges().last().unwrap().end;
    assert_eq!(text[..end].chars().count(), MAX_CHARACTERS);
}

#[test]
fn a_typesetter_can_move_to_a_game_s_thread() {
    assert!(std::thread::spawn(Typesetter::default).join().unwrap().take_problems().is_empty());
}
