use egui::{Color32, Key, Modifiers, Pos2, Shape, vec2};
use egui_kittest::Harness;
use egui_kittest::kittest::Queryable;
use loam_ui_assets::Tokens;
use loam_ui_assets::code_editor::Marker;

use crate::support::{Script, User, editor, text};

fn color_of(harness: &Harness<'_, Script>, word: &str) -> Color32 {
    let galley = harness.painted().into_iter().find(|galley| galley.text().contains(word)).unwrap();
    let at = galley.text().find(word).unwrap();
    galley.job.sections.iter().find(|section| section.byte_range.contains(&at)).unwrap().format.color
}

/// Where a word is drawn: just inside its first letter.
fn place_of(harness: &Harness<'_, Script>, word: &str) -> Pos2 {
    let place = |shape: &Shape| {
        let Shape::Text(text) = shape else { return None };
        Some(text.pos + vec2(text.galley.rows[0].glyphs[text.galley.text().find(word)?].pos.x + 1.0, 7.0))
    };
    harness.output().shapes.iter().find_map(|clipped| place(&clipped.shape)).unwrap()
}

#[test]
fn code_is_coloured_by_kind() {
    let harness = editor("local s = 'a\\'b' .. [==[ ]] inside ]==] .. run(1e-5) -- note");
    let colors = &Tokens::DARK.syntax;
    for (word, color) in [
        ("local", colors.keyword),
        ("b'", colors.string),
        ("inside", colors.string),
        ("run", colors.function),
        ("-5", colors.constant),
        ("note", colors.comment),
    ] {
        assert_eq!(color_of(&harness, word), color, "{word}");
    }
}

#[test]
fn a_long_file_paints_only_what_is_visible_and_a_comment_reaches_its_end() {
    let mut harness = editor(&("x = 1\n".repeat(20_000) + "return"));
    harness.chord(Modifiers::COMMAND, Key::End);
    assert_eq!(color_of(&harness, "return"), Tokens::DARK.syntax.keyword);
    harness.chord(Modifiers::COMMAND, Key::Home);
    harness.write("--[[");
    harness.chord(Modifiers::COMMAND, Key::End);
    assert_eq!(color_of(&harness, "return"), Tokens::DARK.syntax.comment);
    assert!(harness.painted().len() < 60);
}

#[test]
fn a_long_line_scrolls_sideways() {
    let mut harness = editor(&("x".repeat(200_000) + " tail"));
    harness.press(Key::End);
    assert!(harness.get_by_label("Code").rect().contains(place_of(&harness, "tail")));
    assert!(harness.painted().iter().all(|galley| galley.text().len() < 100));
}

#[test]
fn clicks_select_a_place_a_word_and_a_line() {
    let first = "\talpha alpha alpha alpha alpha alpha alpha alpha alpha";
    for (clicks, expected) in [(1, format!("{first} |beta\nz")), (2, format!("{first} |\nz")), (3, "|z".to_owned())] {
        let mut harness = editor(&format!("{first} beta\nz"));
        let place = place_of(&harness, "beta");
        (0..clicks).for_each(|_| harness.click_at(place));
        harness.write("|");
        assert_eq!(text(&harness), expected);
    }
}

#[test]
fn dragging_selects_across_lines() {
    let mut harness = editor("one two\nthree four");
    let (from, to) = (place_of(&harness, "two"), place_of(&harness, "four"));
    harness.hover_at(from);
    harness.drag_at(from);
    harness.hover_at(to);
    harness.drop_at(to);
    harness.press(Key::Delete);
    assert_eq!(text(&harness), "one four");
}

#[test]
fn an_error_is_shown_beside_its_line() {
    let mut harness = editor("first\nsecond");
    harness.state_mut().markers = vec![Marker::error(9, "Expected 'end'")];
    harness.run();
    harness.get_by_label("Error on line 2: Expected 'end'");
    let offset = place_of(&harness, "Expected") - place_of(&harness, "second");
    assert!(offset.x > 0.0 && offset.y.abs() < 3.0);
}

#[test]
fn an_idle_editor_asks_for_no_frames() {
    let mut harness = editor("x");
    harness.write("y");
    harness.run_steps(3);
    assert!(harness.state().has_focus);
    assert_eq!(harness.output().viewport_output[&egui::ViewportId::ROOT].repaint_delay, std::time::Duration::MAX);
}
