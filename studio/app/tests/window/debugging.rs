//! The debugger, from a click in a script's margin to the game playing on.

use egui::{Event, Key, Modifiers, PointerButton, pos2};
use egui_kittest::kittest::Queryable;

use crate::support::Window;

const GUARD: &str = "local Guard = { speed = 2, _route = { 'gate', 'well' } }
local function pace(speed)
    return speed * 3
end

function Guard:OnUpdate()
    local step = pace(self.speed)
    self._walked = step
end
return Guard";

/// With the script open, and a guard that stands still among others.
fn with_guards() -> Window {
    let level =
        "for i = 1, 5 do cube('Guard ' .. i, i):CreateComponent('Guard', { speed = if i == 4 then 0 else 2 }) end";
    let mut window = Window::with(&[("Guard", GUARD)], level);
    window.double_click("Guard");
    window
}

impl Window {
    pub(crate) fn go_to_line(&mut self, line: usize) {
        self.press(Modifiers::COMMAND, Key::Home);
        (1..line).for_each(|_| self.tap(Key::ArrowDown));
    }

    #[track_caller]
    fn step_to(&mut self, key: Key, variable: &str) {
        self.tap(key);
        self.wait_for(variable);
    }
}

#[test]
fn a_whole_session_finds_the_guard_that_stalls() {
    let mut window = with_guards();
    window.go_to_line(5);
    window.tap(Key::F9);
    window.click(&["Window", "Debugger"]);
    window.click_at(window.find("Guard:7"), &[PointerButton::Secondary]);
    window.enter("self.speed == 0");
    window.tap(Key::F5);
    window.wait_for("self = Guard of Entity 'Guard 4'");

    window.click(&["Select Guard 4", "Expand self"]);
    assert_eq!(window.selected(), ["Guard 4"]);
    window.wait_for("_route = {\"gate\", \"well\"}");
    window.fill_in("Add a watch", "self.speed + 1");
    window.wait_for("self.speed + 1 = 1");

    window.step_to(Key::F11, "self.speed + 1 = attempt to index nil");
    window.click(&["OnUpdate"]);
    window.wait_for("self.speed + 1 = 1");
    window.press(Modifiers::SHIFT, Key::F11);
    window.wait_for("step = 0");
    window.step_to(Key::F10, "_walked = 0");

    window.click(&["Play", "Remove all breakpoints"]);
    window.tap(Key::F5);
    window.wait_for("Running");
    window.press(Modifiers::SHIFT, Key::F9);
    window.wait_for("Call stack");
    window.tap(Key::F8);
    assert!(window.shows("Not playing") && !window.shows("Call stack"));
    assert_eq!(window.steps(), [""; 0], "debugging makes no step");
}

#[test]
fn while_stopped_the_prompt_completes_from_the_call_and_a_save_says_that_it_waits() {
    let mut window = with_guards();
    window.go_to_line(8);
    window.tap(Key::F9);
    window.tap(Key::F5);
    window.wait_for("step = 6");
    window.click(&["Console tab", "Prompt"]);
    window.write("ste");
    window.wait_for("Complete step");
    window.write("p + self._ro");
    window.wait_for("Complete _route");

    window.click(&["Code"]);
    window.go_to_line(1);
    window.send(Event::Paste("?".to_owned()));
    window.press(Modifiers::COMMAND, Key::S);
    assert!(window.shows("Dismiss") && window.shows("Saved Guard, with an error"));
    window.tap(Key::Backspace);
    window.press(Modifiers::COMMAND, Key::S);
    assert!(window.shows("Takes effect when the game continues"));
    assert!(!window.shows("Dismiss"), "the alert goes with the text that it was about");
}

#[test]
fn breakpoints_follow_their_lines_and_are_there_after_a_crash() {
    let mut window = with_guards();
    let margin = window.harness.get_by_label("Breakpoint margin").rect();
    window.click_at(pos2(margin.center().x, margin.top() + 10.0), &[PointerButton::Primary]);
    window.go_to_line(8);
    window.tap(Key::F9);
    window.go_to_line(2);
    window.send(Event::Paste("-- Two\n-- more\n".to_owned()));
    window.press(Modifiers::COMMAND, Key::S);
    let mut window = window.crash_and_reopen();
    window.click(&["Window", "Debugger"]);
    assert!(window.shows("Guard:1") && window.shows("Guard:10") && !window.shows("Guard:8"));
}

#[test]
fn an_error_stops_the_game_and_the_mended_script_takes_over_on_continuing() {
    const FAULTY: &str =
        "local Faulty = {}\nfunction Faulty:OnUpdate()\n    print(self._fuel.left)\nend\nreturn Faulty";
    let mut window = Window::with(&[("Faulty", FAULTY)], "cube('Cart'):CreateComponent('Faulty')");
    window.click(&["Play", "Break on error"]);
    window.tap(Key::F5);
    window.wait_for("attempt to index nil with 'left'");
    window.send(Event::Text("w".to_owned()));
    assert!(window.shows("Faulty.lua tab"), "a key meant for the game is not typed into the script");

    let margin = window.harness.get_by_label("Breakpoint margin").rect();
    window.click_at(margin.center() + egui::vec2(200.0, 0.0), &[PointerButton::Primary]);
    window.press(Modifiers::COMMAND, Key::A);
    window.send(Event::Paste(FAULTY.replace("self._fuel.left", "'mend' .. 'ed'")));
    window.press(Modifiers::COMMAND, Key::S);
    window.click(&["Continue", "Console tab"]);
    window.wait_for("mended");
}

#[test]
fn the_name_under_the_pointer_shows_its_value() {
    let mut window = Window::with(
        &[("Slow", "local seconds = tonumber('42')\nreturn { OnStart = print }")],
        "cube('A'):CreateComponent('Slow')",
    );
    window.double_click("Slow");
    window.go_to_line(2);
    window.tap(Key::F9);
    window.tap(Key::F5);
    window.wait_for("seconds = 42");
    window.click(&["Console tab"]);
    assert!(!window.shows("seconds = 42"));
    let margin = window.harness.get_by_label("Breakpoint margin").rect();
    window.send(Event::PointerMoved(margin.left_top() + egui::vec2(125.0, 10.0)));
    window.wait_for("seconds = 42");
}
