use egui::{Key, Modifiers};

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
