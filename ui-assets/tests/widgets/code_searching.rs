use egui::{Key, Modifiers};
use egui_kittest::kittest::Queryable;

use crate::support::{User, editor, text};

#[test]
fn find_counts_matches_goes_round_and_leaves_one_selected() {
    let mut harness = editor("Дверь\nx дверь\nДВЕРЬ");
    harness.chord(Modifiers::COMMAND, Key::F);
    harness.write("дверь");
    harness.get_by_label("1 of 3");
    assert!(harness.state().has_focus);
    harness.chord(Modifiers::SHIFT, Key::Enter);
    harness.get_by_label("3 of 3");
    harness.press(Key::Enter);
    harness.click("Next match");
    harness.get_by_label("2 of 3");
    harness.click("Match case");
    harness.get_by_label("1 of 1");
    harness.press(Key::Escape);
    assert!(harness.query_by_label("Text to find").is_none());
    harness.write("y");
    assert_eq!(text(&harness), "Дверь\nx y\nДВЕРЬ");
}

#[test]
fn escape_in_the_find_field_returns_to_the_text() {
    let mut harness = editor("a");
    harness.chord(Modifiers::COMMAND, Key::F);
    harness.write("zz");
    harness.get_by_label("No matches");
    harness.press(Key::Escape);
    harness.write("b");
    assert_eq!(text(&harness), "ba");
}

#[test]
fn replace_all_is_one_undo_step() {
    let mut harness = editor("a.b a.b\naxb\nA.B");
    harness.click("Find and replace");
    harness.write("a.b");
    harness.click("Replace with");
    harness.write("(a.b)\n");
    assert_eq!(text(&harness), "(a.b) a.b\naxb\nA.B");
    harness.click("Replace all");
    assert_eq!(text(&harness), "((a.b)) (a.b)\naxb\n(a.b)");
    harness.chord(Modifiers::COMMAND, Key::Z);
    assert_eq!(text(&harness), "(a.b) a.b\naxb\nA.B");
}

#[test]
fn go_to_line_shows_the_line_and_stops_at_the_last() {
    let mut harness = editor(&(1..=500).map(|line| format!("line{line}\n")).collect::<String>());
    for (typed, line) in [("300\n", 300), ("99999\n", 501)] {
        harness.chord(Modifiers::COMMAND, Key::G);
        harness.write(typed);
        assert_eq!(harness.state().editor.cursor_line(), line);
        assert!(harness.shows(&format!("line{}", line - 1)));
    }
    assert_eq!(harness.state().changes, 0);
}

#[test]
fn what_is_typed_in_the_frame_that_closes_a_bar_stays_out_of_the_text() {
    for (bar, key) in [(Key::G, Key::Enter), (Key::G, Key::Escape), (Key::F, Key::Escape)] {
        let mut harness = editor("a\nb\nc");
        harness.chord(Modifiers::COMMAND, bar);
        let closing =
            egui::Event::Key { key, physical_key: None, pressed: true, repeat: false, modifiers: Modifiers::NONE };
        harness.input_mut().events.extend([egui::Event::Text("2".into()), closing]);
        harness.run();
        harness.write("x");
        assert_eq!(text(&harness), if key == Key::Enter { "a\nxb\nc" } else { "xa\nb\nc" });
    }
}

#[test]
fn matches_follow_edits_to_the_text() {
    let mut harness = editor("ab\nab\n-\nab");
    harness.chord(Modifiers::COMMAND, Key::F);
    harness.write("ab");
    harness.state_mut().editor.go_to_line(2);
    harness.run();
    harness.write("ab\n\n");
    harness.press(Key::Backspace);
    harness.get_by_label("4 matches");
    harness.press(Key::Delete);
    harness.get_by_label("3 matches");
    harness.press(Key::F3);
    harness.write("x");
    assert_eq!(text(&harness), "ab\nab\nb\n-\nx");
}
