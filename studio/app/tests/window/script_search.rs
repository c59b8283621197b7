use egui::{Event, Key, Modifiers};

use crate::script_editing::{SCRIPTS, in_guard};
use crate::support::Window;

fn search(window: &mut Window, text: &str, replacement: &str) {
    window.press(Modifiers::COMMAND | Modifiers::SHIFT, Key::H);
    window.send(Event::Text(text.to_owned()));
    window.tap(Key::Tab);
    window.send(Event::Text(replacement.to_owned()));
}

#[test]
fn case_and_whole_words_narrow_a_search_and_a_result_is_a_link() {
    let mut window = Window::with(&[("A", "-- Speed speed speedy größe\r\nreturn { speed = 1 }")], "");
    window.press(Modifiers::COMMAND | Modifiers::SHIFT, Key::F);
    window.write("speed");
    assert!(window.shows("4 matches in 1 script"));
    window.click(&["Whole word"]);
    assert!(window.shows("3 matches"));
    window.click(&["Match case"]);
    assert!(window.shows("2 matches"));
    window.click(&["2: return { speed = 1 }"]);
    window.send(Event::Paste("pace".to_owned()));
    assert_eq!(window.code_line(), "return { pace = 1 }");
    assert!(window.shows("1 match in 1 script"), "the list follows the draft");
}

#[test]
fn replacing_is_one_step_that_a_draft_follows_without_being_saved() {
    let mut window = in_guard();
    window.write("Route.Next( ");
    search(&mut window, "Next", "After");
    assert!(window.shows("3: function Route.After(list, index)"), "a preview");
    assert_eq!(window.script_text("Route"), SCRIPTS[0].1);

    window.click(&["Replace 3 matches"]);
    assert_eq!(window.steps(), ["Replace 3 matches in 2 scripts"]);
    for (name, text) in SCRIPTS {
        assert_eq!(window.script_text(name), text.replace("Next", "After"));
    }
    assert_eq!(window.code_line(), "Route.After( ");
    assert!(window.shows("Guard.lua • tab") && !window.shows("has changed in the project"));

    window.click(&["Undo"]);
    SCRIPTS.iter().for_each(|(name, text)| assert_eq!(window.script_text(name), *text));
    assert!(window.code_line() == "Route.Next( " && !window.shows("has changed in the project"));
    window.click(&["Redo"]);
    assert_eq!(window.code_line(), "Route.After( ");
}

#[test]
fn a_draft_whose_tab_was_closed_is_searched_after_a_restart_and_saved_with_the_rest() {
    let mut window = in_guard();
    window.write("-- needle");
    window.click_at(window.find("Guard.lua • tab"), &[egui::PointerButton::Middle]);
    let mut window = window.crash_and_reopen();
    assert!(!window.shows("Guard.lua"));
    search(&mut window, "needle", "pin");
    window.click(&["Replace 1 match"]);
    assert!(window.steps().is_empty());
    window.click(&["Script", "Save all scripts"]);
    assert!(window.script_text("Guard").contains("-- pin\n"));
}

#[test]
fn a_script_can_be_left_out() {
    let mut window = Window::with(SCRIPTS, "");
    search(&mut window, "Next", "After");
    window.send(Event::PointerMoved(window.find("Route")));
    window.click(&["Leave out Route", "Replace 1 match"]);
    assert!(window.script_text("Guard").contains("After") && window.script_text("Route") == SCRIPTS[0].1);
}

#[test]
fn groups_count_only_in_a_regular_expression_and_a_bad_one_is_explained() {
    for (is_regex, text, replacement, expected) in [
        (true, r"(\w+) = (\d)", "$1_x = $2$2 --[[$$ $a]]", "return { a_x = 11 --[[$ $a]] }\r\n-- a.c (abc)\r\n"),
        (true, r"\)$|z*", "]", "return { a = 1 }\r\n-- a.c (abc]\r\n"),
        (false, "a.c (", "$1 \\n", "return { a = 1 }\r\n-- $1 \\nabc)\r\n"),
    ] {
        let mut window = Window::with(&[("A", "return { a = 1 }\r\n-- a.c (abc)\r\n")], "");
        search(&mut window, text, replacement);
        window.click(if is_regex { &["Regular expression"] } else { &[] });
        window.click(&["Replace 1 match"]);
        assert_eq!(window.script_text("A"), expected);
        if !is_regex {
            window.click(&["Regular expression"]);
            assert!(window.shows("unclosed group"));
        }
    }
}

#[test]
fn enter_steps_through_the_results_and_never_types_over_one() {
    let mut window = Window::with(SCRIPTS, "");
    window.press(Modifiers::COMMAND | Modifiers::SHIFT, Key::F);
    window.write("Next");
    for expected in ["self._at", "function Route.Next", "self._at"] {
        window.tap(Key::Enter);
        assert!(window.code_line().contains(expected) && !window.shows("•"), "{expected}");
    }
}
