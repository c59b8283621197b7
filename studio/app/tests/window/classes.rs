use egui::{Event, Key, Modifiers};
use loam_scene::Library;

use crate::support::Window;

const GUARD: &str = include_str!("classes/Guard.lua");
const SCRIPTS: &[(&str, &str)] = &[("Kinds", include_str!("classes/Kinds.lua")), ("Guard", GUARD)];

fn with_guard() -> Window {
    let mut window = Window::with(SCRIPTS, "cube('Ann'):CreateComponent('Guard', { speed = 4, mood = 'angry' })");
    window.click(&["Ann"]);
    window
}

fn save_guard(window: &mut Window, text: String) {
    window.click(&["More for Guard", "Edit script"]);
    window.press(Modifiers::COMMAND, Key::A);
    window.send(Event::Paste(text));
    window.press(Modifiers::COMMAND, Key::S);
}

#[test]
fn a_slider_a_button_and_a_custom_kind_each_make_one_step_and_a_heading_folds() {
    let mut window = with_guard();
    window.click(&["Speed slider", "Hurry"]);
    assert_eq!(window.field("Ann", "speed"), 6.0.into());
    window.fill_in("Rest", "2m5s");
    window.fill_in("Rest", "99m0s");
    assert!(window.shows("Rest is not a valid Duration: an hour is the most"));
    assert_eq!(window.field("Ann", "rest"), 125.0.into());
    assert_eq!(window.steps(), ["Set speed of Ann", "Hurry on Ann", "Set rest of Ann"]);
    window.click(&["Collapse Patrol"]);
    assert!(!window.shows("Rest property") && window.shows("Speed property"));
}

#[test]
fn the_grid_offers_to_migrate_a_renamed_field_and_a_lost_member() {
    let mut window = with_guard();
    save_guard(&mut window, GUARD.replace("speed", "pace").replace("angry", "hostile"));
    window.click(&["Migrate speed"]);
    assert!(window.shows("Nothing is lost"));
    window.click(&["Migrate 1 value", "Migrate mood"]);
    assert!(window.shows("1 stays stranded"));
    window.click(&["What angry becomes", "hostile", "Migrate 1 value"]);
    assert_eq!((window.field("Ann", "pace"), window.field("Ann", "mood")), (4.0.into(), "hostile".into()));
    assert_eq!(window.steps(), ["Edit Guard", "Migrate speed of Guard", "Migrate mood of Guard"]);
    assert!(window.shows("Problems tab") && !window.shows("Stranded values"));
}

#[test]
fn renaming_a_script_offers_to_rewrite_its_name_in_the_same_step() {
    let mut window = Window::with(SCRIPTS, "");
    window.click(&["Kinds"]);
    window.press(Modifiers::NONE, Key::F2);
    window.enter("Units");
    window.click(&["Rename and rewrite 1 script"]);
    let assets = window.project().assets();
    let guard = assets.script(assets.find_script("Guard").unwrap()).unwrap();
    assert!(guard.text.starts_with("local Kinds = require(\"Units\")") && guard.error.is_none());
    assert_eq!(window.steps(), ["Rename Kinds to Units"]);
}
