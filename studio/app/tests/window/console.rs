//! The console's prompt and lines, debug shapes and the profiler.

use egui::{Event, Key, Modifiers};
use egui_kittest::kittest::Queryable;
use loam_scene::Value;

use crate::support::Window;

const GUARD: &str = "local Guard = { speed = 2 }
local function look(target) return target.name end
function Guard:OnUpdate()
    print('left') print('right')
    if self.speed == 9 then look(nil) end
    Debug.DrawLabel(Math.Vector3(0, 0, 0), 'on duty')
end
return Guard";

fn with_guards(count: usize) -> Window {
    let level = format!("for i = 1, {count} do cube('G' .. i):CreateComponent('Guard') end");
    let mut window = Window::with(&[("Guard", GUARD)], &level);
    window.click(&["G1", "Console tab"]);
    window
}

impl Window {
    fn prompt(&self) -> String {
        self.harness.get_by_label("Prompt").value().unwrap()
    }

    fn count_of(&self, label: &str) -> usize {
        self.harness.query_all_by_label(label).count()
    }

    fn play_and_pause(&mut self) {
        self.press(Modifiers::NONE, Key::F5);
        // The whole label, since the axes have one that ends in this word.
        self.wait_until(|window| window.count_of("right") > 0);
        self.press(Modifiers::NONE, Key::F7);
    }
}

#[test]
fn an_entry_is_one_undoable_step_unless_it_changes_nothing_or_fails() {
    let mut window = with_guards(1);
    window.fill_in("Prompt", "local twice = self.speed * 2");
    window.enter("entity:SetName('Lost') error('no')");
    window.enter("twice + 100");
    assert!(window.shows("104") && window.shows("<prompt>:1: no") && window.steps().is_empty());
    window.enter("self.speed = twice");
    assert_eq!(
        (window.field("G1", "speed"), window.steps()),
        (Value::Number(4.0), vec!["Console: self.speed = twice"])
    );
    window.press(Modifiers::NONE, Key::Escape);
    window.undo();
    assert_eq!(window.field("G1", "speed"), Value::Number(2.0));
}

#[test]
fn the_history_has_entries_of_several_lines_and_outlasts_the_editor() {
    let mut window = with_guards(1);
    window.fill_in("Prompt", "1");
    window.send(Event::Text("a = 6".to_owned()));
    window.press(Modifiers::SHIFT, Key::Enter);
    window.send(Event::Text("a * 7".to_owned()));
    window.press(Modifiers::NONE, Key::Enter);
    assert_eq!(window.count_of("42"), 1);
    let mut window = window.crash_and_reopen();
    window.click(&["Console tab", "Prompt"]);
    window.send(Event::Text("5".to_owned()));
    let texts = [Key::ArrowUp, Key::ArrowUp, Key::ArrowUp, Key::ArrowDown, Key::ArrowDown].map(|key| {
        window.press(Modifiers::NONE, key);
        window.prompt()
    });
    assert_eq!(texts, ["a = 6\na * 7", "1", "1", "a = 6\na * 7", "5"]);
}

#[test]
fn tab_completes_and_escape_closes_only_the_list() {
    let mut window = with_guards(1);
    window.click(&["Prompt"]);
    window.send(Event::Text("'é' .. entity:GetNa".to_owned()));
    window.wait_for("Complete GetName");
    window.press(Modifiers::NONE, Key::Tab);
    window.send(Event::Text("() .. Math.".to_owned()));
    window.wait_for("Complete Vector3");
    window.press(Modifiers::NONE, Key::Escape);
    window.send(Event::Text("Pi ".to_owned()));
    assert_eq!((window.prompt().as_str(), window.shows("Complete ")), ("'é' .. entity:GetName() .. Math.Pi ", false));
    window.send(Event::Text(".. self.sp".to_owned()));
    window.wait_for("Complete speed");
}

#[test]
fn an_endless_printing_entry_is_cancelled_and_does_not_push_out_an_error() {
    let mut window = with_guards(1);
    window.fill_in("Prompt", "error('keep me')");
    let endless = "entity:Destroy() for i = 1, 12000 do print('line', i) end while true do end";
    window.send(Event::Text(endless.to_owned()));
    window.harness.key_press(Key::Enter);
    window.wait_for("line\t12000");
    window.click(&["Cancel"]);
    assert!(window.tree() == "G1" && window.steps().is_empty());
    for (number, count) in [(9999, 1), (6000, 0)] {
        window.fill_in("Search the console", &number.to_string());
        assert_eq!(window.count_of(&format!("line\t{number}")), count);
    }
    window.fill_in("Search the console", "keep me");
    assert_eq!(window.count_of("<prompt>:1: keep me"), 1);
}

#[test]
fn a_paused_game_answers_and_its_repeats_collapse_and_link() {
    let mut window = with_guards(50);
    window.play_and_pause();
    assert_eq!([window.count_of("left"), window.count_of("right"), window.count_of("50 entities")], [1, 1, 2]);
    window.fill_in("Prompt", "for _, guard in world:GetEntities() do guard:GetComponent('Guard').speed = 9 end");
    window.enter("self.speed + 100");
    window.wait_for("109");
    window.press(Modifiers::NONE, Key::F6);
    let error = "Guard:2: attempt to index nil with 'name'";
    window.wait_until(|window| window.count_of(error) == 1);
    window.click(&["Dismiss", &format!("Expand {error}"), "50 entities"]);
    assert_eq!(window.selected().len(), 50);
    window.click(&["Guard:5 in OnUpdate"]);
    assert!(window.shows("Guard.lua tab") && window.steps().is_empty());
}

#[test]
fn a_long_message_can_be_read_whole() {
    let mut window = with_guards(1);
    window.fill_in("Prompt", "print('first\\n' .. ('word '):rep(60) .. 'fin' .. 'ish')");
    let row = window.harness.get_by_label_contains("Expand first").rect().center();
    window.click_at(row, &[egui::PointerButton::Primary]);
    assert!(window.count_of("first") == 1 && window.shows("word finish"));
}

#[test]
fn debug_labels_show_until_they_are_switched_off() {
    let mut window = with_guards(1);
    window.play_and_pause();
    window.wait_for("on duty");
    window.click(&["Debug shapes"]);
    assert!(!window.shows("on duty"));
}

#[test]
fn the_profiler_records_only_while_shown_and_stays_after_stop() {
    let mut window = with_guards(3);
    window.play_and_pause();
    window.click(&["Window", "Profiler"]);
    assert!(window.shows("Nothing recorded"));
    window.click(&["Step", "Step"]);
    window.wait_for("2 frames · mean");
    window.click(&["Console tab", "Step", "Stop", "Profiler tab"]);
    assert!(window.shows("2 frames · mean"));
    window.click(&["Worst frame"]);
    assert!(window.shows("Sort by Time, ms"));
    window.click(&["All frames", "Sort by Calls"]);
    let row =
        window.harness.query_all_by_label("Guard").find(|node| node.rect().top() > window.find("Sort by Calls").y);
    window.click_at(row.unwrap().rect().center(), &[egui::PointerButton::Primary]);
    assert!(window.shows("Guard.lua tab"));
}

#[test]
fn keys_during_a_composition_neither_run_the_entry_nor_fire_a_shortcut() {
    let mut window = with_guards(1);
    window.click(&["Prompt"]);
    window.send(Event::Text("entity:SetName('".to_owned()));
    for event in [egui::ImeEvent::Enabled, egui::ImeEvent::Preedit("men".to_owned())] {
        window.send(Event::Ime(event));
    }
    for key in [Key::Backspace, Key::Enter, Key::Escape, Key::F5] {
        window.tap(key);
    }
    window.send(Event::Ime(egui::ImeEvent::Commit("门".to_owned())));
    window.send(Event::Text("')".to_owned()));
    window.tap(Key::Enter);
    assert_eq!((window.tree().as_str(), window.steps().len()), ("门", 1));
}
