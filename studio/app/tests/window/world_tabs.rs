use egui::{Key, Modifiers};
use glam::Vec3;

use crate::palette::choose;
use crate::support::Window;

fn two_worlds() -> Window {
    let mut window = Window::with(&[], "cube('Crate', 40) Editor.CreateWorld('Worlds/Cave'):CreateEntity('Bat')");
    choose(&mut window, "@crate");
    choose(&mut window, "#cave");
    window.click(&["Bat"]);
    window
}

#[test]
fn each_tab_keeps_its_camera_and_selection_also_after_a_restart() {
    let mut window = two_worlds().crash_and_reopen();
    assert_eq!(window.selected(), ["Bat"]);
    window.click(&["Worlds/Main tab"]);
    assert_eq!(window.selected(), ["Crate"]);
    assert!(window.on_screen(Vec3::X * 40.0).distance(window.find("3D view")) < 30.0);
    window.press(Modifiers::COMMAND, Key::PageDown);
    assert_eq!(window.selected(), ["Bat"]);
}

#[test]
fn closing_goes_to_a_neighbour_and_undo_opens_the_world_that_it_changes() {
    let mut window = two_worlds();
    window.press(Modifiers::NONE, Key::Delete);
    window.click(&["Close Worlds/Cave"]);
    assert_eq!(window.selected(), ["Crate"]);
    assert!(!window.shows("Worlds/Cave tab"));
    window.undo();
    assert_eq!(window.selected(), ["Bat"]);
    assert!(window.shows("Worlds/Main tab"));
}

#[test]
fn the_tab_of_a_world_that_is_undone_goes() {
    let mut window = two_worlds();
    window.press(Modifiers::COMMAND, Key::N);
    window.press(Modifiers::NONE, Key::Escape);
    assert!(window.shows("Worlds/New world tab"));
    window.undo();
    assert!(!window.shows("Worlds/New world tab"));
    assert_eq!(window.selected(), ["Bat"]);
}

#[test]
fn a_type_that_was_in_front_is_so_again_after_a_restart() {
    let mut window = Window::with(&[], "Editor.CreateType('Lamp', cube('Post'))");
    let lamp = window.project().assets().find("Lamp");
    window.double_click("Lamp");
    let window = window.crash_and_reopen();
    assert_eq!(window.project().selection().world(), lamp);
    assert!(window.shows("Lamp tab") && window.shows("Worlds/Main tab"));
}
