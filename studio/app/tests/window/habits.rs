use egui::{Key, Modifiers};

use crate::controls::on_offer;
use crate::support::Window;

const NO_CONFLICT: &str = "No two actions share a key";

fn open_shortcuts(window: &mut Window, search: &str) {
    window.press(Modifiers::COMMAND, Key::Comma);
    window.click(&["Page: Shortcuts"]);
    window.fill_in("Search actions and keys", search);
}

#[test]
fn no_two_shortcuts_collide_in_any_preset() {
    let mut window = Window::with(&[], "");
    open_shortcuts(&mut window, "conflict");
    for preset in ["Loam", "3ds Max", "Blender", "Unity"] {
        window.click(&["Page: General", &format!("Keys: {preset}"), "Page: Shortcuts"]);
        assert!(window.shows(NO_CONFLICT) && !window.shows("Also "), "in the preset {preset}");
    }
}

#[test]
fn a_rebound_key_works_shows_its_conflict_and_is_kept() {
    let mut window = Window::with(&[], "cube('Crate')");
    window.click(&["Crate"]);
    open_shortcuts(&mut window, "edit group");
    window.click(&["Shortcut of Group: Ctrl+G"]);
    window.press(Modifiers::NONE, Key::Escape);
    window.click(&["Shortcut of Group: Ctrl+G"]);
    window.press(Modifiers::NONE, Key::H);
    assert!(window.shows("Also Hide or show") && !window.shows(NO_CONFLICT));
    window.click(&["Done"]);

    let mut window = window.crash_and_reopen();
    window.press(Modifiers::COMMAND, Key::G);
    assert!(window.steps().is_empty());
    window.press(Modifiers::NONE, Key::H);
    assert_eq!(window.steps(), ["Group Crate"]);

    open_shortcuts(&mut window, "edit group");
    window.click(&["Reset the shortcut of Group"]);
    assert!(window.shows("Shortcut of Group: Ctrl+G") && window.shows(NO_CONFLICT));
}

#[test]
fn a_preset_takes_keys_from_other_actions() {
    let mut window = Window::with(&[], "cube('Crate')");
    window.press(Modifiers::COMMAND, Key::Comma);
    window.click(&["Keys: Blender", "Done", "Crate"]);
    window.press(Modifiers::SHIFT, Key::D);
    window.press(Modifiers::NONE, Key::X);
    assert_eq!(window.steps(), ["Duplicate Crate", "Delete Crate 2"]);
}

#[test]
fn the_theme_and_the_size_of_the_interface_are_remembered() {
    let mut window = Window::with(&[], "");
    window.press(Modifiers::COMMAND, Key::Comma);
    window.click(&["Theme: Light", "Done"]);
    window.press(Modifiers::COMMAND | Modifiers::SHIFT, Key::Plus);
    window.press(Modifiers::COMMAND, Key::Equals);
    let mut window = window.crash_and_reopen();
    assert_eq!((window.harness.ctx.theme(), window.harness.ctx.zoom_factor()), (egui::Theme::Light, 1.25));
    window.press(Modifiers::COMMAND, Key::Minus);
    assert_eq!(window.harness.ctx.zoom_factor(), 1.1);
}

#[test]
fn preferences_can_be_left_in_a_720p_window_at_the_largest_interface_size() {
    let mut window = Window::with(&[], "");
    window.harness.set_size(egui::vec2(1280.0, 720.0) / 2.0);
    window.press(Modifiers::COMMAND, Key::Comma);
    for page in ["Page: Shortcuts", "Page: Converters", "Page: General"] {
        window.click(&[page]);
        assert!(on_offer(&window).iter().any(|control| control.name == "Done"), "{page}");
    }
}

/// The window of the same project, started on this preferences file.
fn with_preferences(window: Window, text: &str) -> Window {
    let (directory, project) = (window.directory.clone(), window.path("p.mud"));
    drop(window);
    std::fs::write(directory.path().join("preferences.ron"), text).unwrap();
    Window::on(directory, Some(loam_edit::Project::open(&project).unwrap()))
}

#[test]
fn a_stored_layout_names_its_panels_and_loses_only_those_that_are_unknown() {
    let window = Window::with(&[], "").crash_and_reopen();
    let stored = std::fs::read_to_string(window.path("preferences.ron")).unwrap();
    let bottom = "tabs:[Assets,Console,Problems,History,Imports,Team]";
    assert!(stored.contains(bottom), "{stored}");
    let window = with_preferences(window, &stored.replace(bottom, "tabs:[Profiler,Weather,Script(7),Assets]"));
    let shown = ["Profiler tab", "Assets tab", "Weather tab", "Console tab"].map(|tab| window.shows(tab));
    assert_eq!(shown, [true, true, false, false]);
}

#[test]
fn actions_keep_the_ids_that_preferences_hold() {
    let mut ids = Vec::from_iter(loam_studio::action_ids());
    let pinned = Vec::from_iter(include_str!("action_ids.txt").lines());
    let lost = Vec::from_iter(pinned.iter().filter(|id| !ids.contains(id)));
    assert!(lost.is_empty(), "users would lose their keys for {lost:?}; see `Action::id`");
    let new = Vec::from_iter(ids.iter().filter(|id| !pinned.contains(id)));
    assert!(new.is_empty(), "add {new:?} to action_ids.txt");
    ids.sort_unstable();
    assert_eq!(ids.windows(2).find(|pair| pair[0] == pair[1]), None);
}

#[test]
fn keys_are_read_and_written_as_text() {
    let window = Window::with(&[], "cube('Crate')");
    let mut window = with_preferences(window, r#"(keymap: (own: {"Group": ["shift + ctrl + j"], "Later": ["F9"]}))"#);
    window.click(&["Crate"]);
    window.press(Modifiers::COMMAND | Modifiers::SHIFT, Key::J);
    assert_eq!(window.steps(), ["Group Crate"]);
    let stored = std::fs::read_to_string(window.path("preferences.ron")).unwrap();
    assert!(stored.contains(r#"{"Group":["Ctrl+Shift+J"],"Later":["F9"]}"#), "{stored}");
}

#[test]
fn preferences_that_cannot_be_read_are_kept_and_the_user_is_told() {
    const FAULTY: &str = r#"(keymap: (own: {"Group": ["Ctrl+Banana"]}))"#;
    let window = with_preferences(Window::with(&[], ""), FAULTY);
    assert!(window.shows("preferences.ron:1:") && window.shows("'Ctrl+Banana' is not a shortcut"));
    assert_eq!(std::fs::read_to_string(window.path("preferences.unreadable.ron")).unwrap(), FAULTY);
}

#[test]
fn a_tool_takes_a_key_and_keeps_it_through_a_rename() {
    let mut window = Window::with(&[("Sow.tool", "Editor.GetOpenWorld():CreateEntity('Seed')")], "");
    open_shortcuts(&mut window, "sow");
    window.click(&["Shortcut of Sow: "]);
    window.press(Modifiers::NONE, Key::H);
    assert!(window.shows("Also Hide or show"));
    window.click(&["Done", "Sow.tool"]);
    window.press(Modifiers::NONE, Key::F2);
    window.enter("Plant.tool");
    let mut window = window.crash_and_reopen();
    window.press(Modifiers::NONE, Key::H);
    assert_eq!((window.tree().as_str(), window.steps().last()), ("Seed", Some(&"Plant")));
}

#[test]
fn a_sign_works_where_the_layout_needs_shift_to_type_it() {
    let mut window = Window::with(&[], "cube('Crate')");
    window.press(Modifiers::COMMAND, Key::Comma);
    window.click(&["Keys: Blender", "Done", "Crate"]);
    let before = window.on_screen(glam::Vec3::X);
    window.press(Modifiers::SHIFT, Key::Period);
    assert_ne!(window.on_screen(glam::Vec3::X), before);
    window.press(Modifiers::SHIFT, Key::X);
    assert!(window.steps().is_empty());
}

#[test]
fn the_status_bar_forgets_an_undo_at_the_next_edit() {
    let mut window = Window::with(&[], "cube('Crate')");
    window.click(&["Crate"]);
    window.press(Modifiers::COMMAND, Key::D);
    window.undo();
    assert!(window.shows("Undid"));
    window.press(Modifiers::COMMAND, Key::D);
    assert!(!window.shows("Undid"));
}
