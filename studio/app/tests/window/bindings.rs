use egui::{Event, Key, Modifiers, PointerButton};
use loam_scene::builtin::PROJECT_SETTINGS;
use loam_scene::{AssetSource, Value};

use crate::support::Window;

fn settings() -> Window {
    let mut window = Window::with(&[], "cube('Crate')");
    window.click(&["File", "Project settings"]);
    window
}

/// Each action's name, followed by its controls.
fn actions(window: &Window) -> Vec<String> {
    let member = |value: &Value, name| value.as_record().unwrap().get(name).unwrap().clone();
    let describe = |action: &Value| {
        let bindings = member(action, "bindings");
        let controls = bindings.as_list().unwrap().iter().map(|binding| member(binding, "control"));
        let words = Vec::from_iter([member(action, "name")].into_iter().chain(controls));
        Vec::from_iter(words.iter().filter_map(Value::as_str)).join(" ")
    };
    let actions = PROJECT_SETTINGS.value(&window.project().assets().settings(), "actions");
    actions.as_list().unwrap().iter().map(describe).collect()
}

#[test]
fn a_control_is_bound_by_pressing_it_and_no_shortcut_fires() {
    let mut window = settings();
    window.click(&["Expand jump", "Item 1"]);
    window.press(Modifiers::NONE, Key::F1);
    assert_eq!(actions(&window)[2], "jump F1 PadSouth");
    assert!(!window.shows("Controls and shortcuts") && !window.shows("Escape cancels"));

    window.click(&["Item 2"]);
    window.click_at(window.find("Crate"), &[PointerButton::Primary]);
    assert_eq!((actions(&window)[2].as_str(), window.selected().len()), ("jump F1 MouseLeft", 0));

    window.click(&["Item 1"]);
    window.hold(Modifiers::SHIFT);
    window.settle();
    window.hold(Modifiers::NONE);
    window.settle();
    assert_eq!((actions(&window)[2].as_str(), window.steps().len()), ("jump LeftShift MouseLeft", 3));
}

#[test]
fn a_key_is_bound_by_its_place_and_escape_cancels() {
    let mut window = settings();
    window.click(&["Expand jump", "Item 1"]);
    assert!(window.shows("Escape cancels"));
    window.press(Modifiers::NONE, Key::Escape);
    assert!(window.steps().is_empty() && !window.shows("Escape cancels"));
    window.click(&["Item 1"]);
    for pressed in [true, false] {
        window.send(Event::Key {
            key: Key::Z,
            physical_key: Some(Key::W),
            pressed,
            repeat: false,
            modifiers: Modifiers::NONE,
        });
    }
    assert_eq!(actions(&window)[2], "jump W PadSouth");
}

#[test]
fn a_control_can_be_chosen_from_a_list() {
    let mut window = settings();
    window.click(&["Expand jump", "Choose Item 2 from a list"]);
    window.enter("left trig");
    assert_eq!(actions(&window)[2], "jump Space PadLeftTrigger");
}

#[test]
fn actions_go_by_their_names_start_folded_and_stay_open_when_moved() {
    let mut window = settings();
    assert!(window.shows("Space, PadSouth") && !window.shows("Item 1"));
    window.click(&["Expand move"]);
    assert!(window.shows("Expand Bindings") && !window.shows("Item 1"));
    window.click(&["Move move down", "Move jump up"]);
    assert_eq!(actions(&window)[..2], ["look PadRightX PadRightY", "jump Space PadSouth"]);
    assert!(window.shows("Collapse move") && window.shows("Expand look"));
    assert!(window.shows("Expand Bindings"), "what was folded within it stays folded");
    window.click(&["Add to Actions"]);
    window.enter("dash");
    assert_eq!(actions(&window).last().unwrap(), "dash");
}
