//! Brackets, whole lines, and advice that comes late.

use egui::{Key, Modifiers};
use egui_kittest::kittest::Queryable;
use loam_ui_assets::code_editor::{Advice, Suggestion, SuggestionKind};

use crate::support::{User, editor, text};

fn advice(word_start: usize, labels: &[&str]) -> Advice {
    let suggestion = |label: &&str| Suggestion {
        label: (*label).to_owned(),
        insert: (*label).to_owned(),
        kind: SuggestionKind::Field,
        detail: String::new(),
        doc: String::new(),
    };
    Advice { word_start, suggestions: labels.iter().map(suggestion).collect(), call_tip: None }
}

#[test]
fn a_brackets_partner_is_found_past_strings_comments_and_other_pairs() {
    let mut harness = editor("(a, ')' -- )\n (b) --[[ )\n) ]] ) ()");
    harness.chord(Modifiers::COMMAND | Modifiers::SHIFT, Key::Backslash);
    assert_eq!((harness.state().editor.cursor_line(), harness.state().editor.cursor_column()), (3, 5));
    harness.chord(Modifiers::COMMAND | Modifiers::SHIFT, Key::Backslash);
    assert_eq!((harness.state().editor.cursor_line(), harness.state().editor.cursor_column()), (1, 0));
}

#[test]
fn lines_are_moved_copied_and_indented() {
    let mut harness = editor("a\nb\nc");
    harness.chord(Modifiers::ALT, Key::ArrowUp);
    (0..3).for_each(|_| harness.chord(Modifiers::ALT, Key::ArrowDown));
    assert_eq!(text(&harness), "b\nc\na");
    harness.chord(Modifiers::ALT | Modifiers::SHIFT, Key::ArrowDown);
    harness.chord(Modifiers::COMMAND, Key::CloseBracket);
    assert_eq!(text(&harness), "b\nc\na\n    a");
}

#[test]
fn late_advice_is_narrowed_to_what_is_typed_and_dropped_if_it_is_about_another_word() {
    let mut harness = editor("");
    harness.write("a.");
    let asked = harness.state().editor.inquiry().unwrap();
    harness.write("sp");
    harness.state_mut().editor.advise(&asked, advice(2, &["mood", "stop", "speed"]));
    harness.run();
    assert!(harness.query_by_label("Complete stop").is_some() && harness.query_by_label("Complete mood").is_none());
    harness.press(Key::Tab);
    assert_eq!(text(&harness), "a.speed");

    harness.write(" = s");
    harness.state_mut().editor.advise(&asked, advice(2, &["speed"]));
    harness.run();
    assert!(harness.query_by_label_contains("Complete").is_none());
}

#[test]
fn a_signature_too_long_for_its_row_is_spelt_out_while_it_is_selected() {
    let mut harness = editor("");
    harness.write("a.");
    let (asked, mut advice) = (harness.state().editor.inquiry().unwrap(), advice(2, &["Short", "Long"]));
    let long = format!("({}last: number)", "next: number, ".repeat(8));
    (advice.suggestions[0].detail, advice.suggestions[1].detail) = ("(only: number)".to_owned(), long.clone());
    harness.state_mut().editor.advise(&asked, advice);
    harness.run();
    assert!(harness.query_by_label_contains(": number").is_none());
    harness.press(Key::ArrowDown);
    assert!(harness.query_by_label(&format!("Long{long}")).is_some());
}
