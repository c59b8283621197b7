use std::sync::atomic::Ordering;

use loam_scene::{Key, Value};
use loam_text::{Gaps, Paint};

use crate::stage::{Stage, bounds, ink, installed, squares};

fn list(fonts: &[Key]) -> Value {
    Value::List(fonts.iter().map(|&font| Value::Asset(font)).collect())
}

#[test]
fn an_imported_font_is_read_once_and_again_when_it_changes() {
    let mut stage = Stage::sized(10.0);
    let font = stage.add(squares("ab", 1000));
    stage.style.font = Some(font);
    assert_eq!((stage.width("ab"), stage.width("bab")), (20.0, 30.0));
    assert_eq!(stage.shelf.reads.load(Ordering::Relaxed), 1);
    stage.replace(font, squares("ab", 500));
    assert_eq!(stage.width("ab"), 10.0);
    assert_eq!(ink(&stage.glyphs("a", Paint::default())[0]).round(), 25.0);
}

#[test]
fn fallbacks_are_tried_in_order_then_the_built_in_font() {
    let mut stage = Stage::sized(10.0);
    let built_in = stage.width("z");
    let [main, second, its_own, third] =
        [("a", 1000), ("ab", 2000), ("bc", 3000), ("bcd", 4000)].map(|(has, side)| stage.add(squares(has, side)));
    stage.set(main, "fallbacks", list(&[second, third]));
    stage.set(second, "fallbacks", list(&[its_own, main]));
    stage.style.font = Some(main);
    assert_eq!(["a", "b", "c", "d", "z"].map(|text| stage.width(text)), [10.0, 20.0, 30.0, 40.0, built_in]);
    assert_eq!(stage.width("abcd"), 100.0);
}

#[test]
fn a_text_never_borrows_from_the_font_of_another() {
    let mut stage = Stage::sized(10.0);
    let boxed = stage.width("\u{10FFF0}");
    stage.style.font = Some(stage.add(squares("\u{10FFF0}", 3000)));
    assert_eq!(stage.width("\u{10FFF0}"), 30.0);
    stage.style.font = None;
    assert_eq!(stage.width("\u{10FFF0}\u{10FFF0}"), boxed * 2.0);
}

#[test]
fn a_font_with_no_bold_or_italic_is_thickened_and_slanted() {
    let mut stage = Stage::sized(100.0);
    stage.style.font = Some(stage.add(squares("a", 500)));
    let mut glyph = |weight, italic| {
        (stage.style.weight, stage.style.italic) = (weight, italic);
        stage.glyphs("a", Paint::default())
    };
    assert!(ink(&glyph(700, false)[0]) > ink(&glyph(400, false)[0]) * 1.1);
    assert_eq!(bounds(&glyph(400, true)).size().x, 60.0);
}

#[test]
fn a_face_of_a_collection_of_cff_fonts_can_be_chosen() {
    let mut stage = Stage::sized(40.0);
    let font = stage.add(installed("NotoSansCJKjp-Regular"));
    stage.style.font = Some(font);
    assert_eq!(stage.typesetter.gaps(&stage.shelf, "直す", Some(font)), Gaps::default());
    let japanese = stage.glyphs("直", Paint::default()).remove(0);
    stage.set(font, "face", Value::Integer(3));
    let chinese = stage.glyphs("直", Paint::default()).remove(0);
    assert!(ink(&japanese) > 200.0 && ink(&chinese) > 200.0);
    assert_ne!(japanese.stencil.coverage(), chinese.stencil.coverage());
}

#[test]
fn the_system_s_font_for_chinese_characters_follows_the_language_of_the_text() {
    let mut stage = Stage::sized(40.0);
    let [chinese, japanese] = ["直到", "直す"].map(|text| stage.glyphs(text, Paint::default()).remove(0));
    assert_ne!(japanese.stencil.coverage(), chinese.stencil.coverage());
}

#[test]
fn gaps_tell_what_is_borrowed_from_what_is_missing() {
    let mut stage = Stage::default();
    let gaps = stage.typesetter.gaps(&stage.shelf, "Añ Ж\t好好\u{200D}\u{10FFF1}\n", None);
    assert_eq!(gaps, Gaps { borrowed: vec!['好'], missing: vec!['\u{10FFF1}'] });
    let font = stage.add(squares("好", 1000));
    assert_eq!(stage.typesetter.gaps(&stage.shelf, "A好", Some(font)), Gaps::default());
}
