use egui::{PointerButton, vec2};
use glam::Vec3;
use loam_scene::Value;

use crate::support::Window;

/// No key is pressed, and the project has no script.
fn wire_lever_to_door() -> Window {
    let mut window = Window::with(&[], "cube('Door', 2)");
    window.click(&["Create", "Switch", "Pick Target in the viewport"]);
    window.click_at(window.on_screen(Vec3::X * 2.0), &[PointerButton::Primary]);
    window.click(&["Message", "New graph", "Add the first node", "Move"]);
    window.drag(window.find("By Y"), window.find("By Y") + vec2(100.0, 0.0));
    window
}

#[test]
fn a_lever_is_wired_to_a_door_with_the_mouse_alone() {
    let mut window = wire_lever_to_door();
    window.click(&["Viewport tab"]);
    assert!(window.shows("Properties of Switch"));
    assert_eq!(window.entity("Switch").components[0].values.get("target"), Some(&Value::Entity(window.key_of("Door"))));
    assert!(window.shows("Open Switch graph"));
    assert_eq!(window.steps()[2..], ["New graph", "Add Move", "Set by of Move"]);
}
