use egui::{PointerButton, vec2};
use glam::Vec3;

use crate::support::Window;

#[test]
fn a_switch_is_wired_to_a_door_with_the_mouse_alone_and_opens_it_in_play() {
    let mut window = Window::with(&[], "cube('Door', 2)");
    window.click(&["Create", "Switch", "Pick Target in the viewport"]);
    window.click_at(window.on_screen(Vec3::X * 2.0), &[PointerButton::Primary]);
    window.click(&["Message", "New graph", "Add the first node", "Move"]);
    window.drag(window.find("By Y"), window.find("By Y") + vec2(100.0, 0.0));
    window.click(&["Add node", "Delay"]);
    window.drag(window.find("Seconds"), window.find("Seconds") + vec2(80.0, 0.0));
    // Round and round, so that the game is at the Delay however long the test takes.
    window.click(&["Add node", "Enable"]);
    window.drag(window.find("Wire Enable"), window.find("Delay node"));
    window.click(&["Move beneath the viewport, or back"]);
    let graph = window.graph("Switch graph");
    let by = graph.nodes[graph.entry.as_ref().unwrap()].message.as_ref().unwrap().fields.get("by").unwrap().clone();
    assert!(by.as_vector().unwrap().y > 1.0, "{by}");

    let switch = window.on_screen(window.entity("Switch").local().position);
    window.click(&["Play or resume"]);
    assert!(window.shows("Delay node") && !window.shows(", running"));
    window.click_at(switch, &[PointerButton::Primary]);
    window.wait_for("Delay node, running");
    window.click(&["Door"]);
    let raised = Vec3::X * 2.0 + by.as_vector().unwrap();
    window.wait_until(|window| window.live_entity("Door").unwrap().local().position == raised);
    window.wait_until(|window| !window.shows("Move node, running"));
    window.click(&["Stop"]);
    assert!(window.shows("Delay node") && !window.shows(", running"));
}
