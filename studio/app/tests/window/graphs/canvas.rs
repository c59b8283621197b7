use egui::{Event, Key, Modifiers, PointerButton, vec2};
use glam::Vec2;

use super::with_chain;

#[test]
fn nodes_are_added_by_the_button_by_a_right_click_and_by_dropping_a_wire() {
    let mut window = with_chain(&[]);
    assert!(window.shows("This graph is empty"));
    window.click(&["Add the first node", "Move", "Add node", "Destroy"]);
    assert_eq!(window.wires(), ["> Move", "Move Done Destroy"]);

    window.drag(window.find("Wire Move"), window.blank_spot());
    window.enter("ask");
    assert_eq!(window.wires(), ["> Move", "Ask Up Destroy", "Move Done Ask"]);

    window.click_at(window.blank_spot() - vec2(260.0, 0.0), &[PointerButton::Secondary]);
    window.enter("delay");
    window.drag(window.find("Wire Down of Ask"), window.find("Delay node"));
    assert_eq!(window.steps()[2..], ["Add Move", "Add Destroy", "Add Ask", "Add Delay", "Wire Down of Ask to Delay"]);
    window.click(&["Unwire Move"]);
    assert_eq!(window.wires(), ["> Move", "Ask Down Delay", "Ask Up Destroy"]);
    assert!(window.shows("never runs"));
}

#[test]
fn a_loop_is_refused_as_it_is_drawn_unless_it_waits() {
    let mut window = with_chain(&["Move", "Push", "Delay"]);
    let (wires, to) = (window.wires(), window.find("Move node"));
    window.begin_drag(window.find("Wire Push"), to, PointerButton::Primary);
    assert!(window.shows("a loop with no delay and no bound"));
    window.release(to);
    assert_eq!((window.wires(), window.last_step()), (wires, "Add Delay"));

    window.drag(window.find("Wire Delay"), to);
    assert!(window.wires().contains(&"Delay Done Move".to_owned()));
}

#[test]
fn a_box_selects_and_a_drag_is_one_step_that_escape_cancels() {
    let mut window = with_chain(&["Move", "Push"]);
    let places = |window: &crate::support::Window| ["Move", "Push"].map(|label| window.node(label).at);
    let (before, grip) = (places(&window), window.find("Move node"));
    window.drag(window.find("Push node") + vec2(0.0, 120.0), grip);
    window.begin_drag(grip, grip + vec2(0.0, 60.0), PointerButton::Primary);
    window.press(Modifiers::NONE, Key::Escape);
    window.release(grip + vec2(0.0, 60.0));
    assert_eq!(places(&window), before);

    window.drag(grip, grip + vec2(0.0, 60.0));
    assert_eq!((places(&window), window.last_step()), (before.map(|at| at + Vec2::Y * 60.0), "Drag 2 nodes"));
    window.undo();
    assert_eq!((places(&window), window.last_step()), (before, "Add Push"));
}

#[test]
fn the_edit_keys_act_on_nodes_and_leave_the_world_and_the_asset_alone() {
    let mut window = with_chain(&["Move", "Push"]);
    window.click(&["Door"]);
    window.click_at(window.blank_spot(), &[PointerButton::Primary]);
    window.tap(Key::Delete);
    assert_eq!(window.last_step(), "Add Push");

    window.press(Modifiers::COMMAND, Key::A);
    window.press(Modifiers::COMMAND, Key::D);
    assert_eq!(window.wires(), ["> Move 1", "Move 1 Done Push 1", "Move 2 Done Push 2"]);
    window.tap(Key::Delete);
    window.click(&["Push node"]);
    window.send(Event::Cut);
    assert_eq!(window.wires(), ["> Move"]);
    window.send(Event::Paste(String::new()));
    assert_eq!((window.graph("Chain").nodes.len(), window.tree().as_str()), (2, "Door"));

    window.click(&["Viewport tab"]);
    window.tap(Key::Delete);
    assert_eq!(window.last_step(), "Delete Door");
}

#[test]
fn undo_brings_the_graph_forward_with_the_node_that_it_changed() {
    let mut window = with_chain(&["Delay", "Push"]);
    window.click(&["Delay node"]);
    window.fill_in("Seconds", "4");
    window.click(&["Viewport tab", "Door"]);
    window.undo();
    assert!(window.shows("Delay node") && window.shows("Properties of Delay"));
    assert!(window.node("Delay").message.unwrap().fields.is_empty());
}

#[test]
fn the_view_pans_and_zooms_about_the_pointer_and_frames_all_again() {
    let mut window = with_chain(&["Move", "Push"]);
    let (first, second, spot) = (window.find("Move node"), window.find("Push node"), window.blank_spot());
    window.send(Event::PointerMoved(first));
    window.send(Event::Zoom(0.5));
    assert!(window.find("Move node").distance(first) < 1.5);
    assert!(window.find("Push node").distance(first.lerp(second, 0.5)) < 1.5);
    window.begin_drag(spot, spot + vec2(50.0, 0.0), PointerButton::Middle);
    window.button(spot + vec2(50.0, 0.0), PointerButton::Middle, false);
    assert!(window.find("Move node").x > first.x + 30.0);
    window.click(&["Frame all nodes"]);
    assert_eq!((window.find("Move node"), window.last_step()), (first, "Add Push"));
}

#[test]
fn a_double_click_opens_a_script_or_a_nested_graph_and_tabs_come_back() {
    let mut window = with_chain(&["Ask"]);
    window.double_click("Ask node");
    assert!(window.shows("Ask.lua tab"));
    window.click(&["Create", "Message graph"]);
    window.enter("Outer");
    window.add_node("Chain");
    window.double_click("Chain node");
    assert!(window.shows("Ask node"));
    let window = window.crash_and_reopen();
    assert!(window.shows("Outer tab") && window.shows("Chain tab"));
}

#[test]
fn a_row_in_problems_leads_to_its_node() {
    let mut window = with_chain(&["PlaySound", "Push"]);
    window.click(&["Viewport tab", "Problems (1) tab", "PlaySound field 'sound' is required"]);
    assert!(window.shows("PlaySound node") && window.shows("Properties of PlaySound"));
}

#[test]
fn a_nodes_menu_wires_its_refusal_and_the_entry() {
    let mut window = with_chain(&["Move", "Push"]);
    window.click_at(window.find("Move node"), &[PointerButton::Secondary]);
    window.click(&["When a rule refuses it…"]);
    window.enter("Destroy");
    window.click_at(window.find("Push node"), &[PointerButton::Secondary]);
    window.click(&["Start here"]);
    assert_eq!(window.wires(), ["> Push", "Move Done Push", "Move Refused Destroy"]);
}

#[test]
fn a_script_that_is_dragged_from_assets_becomes_a_node() {
    let mut window = with_chain(&[]);
    window.click(&["Go up"]);
    window.drag(window.find("Ask"), window.blank_spot());
    assert_eq!(window.wires(), ["> Ask"]);
    assert!(window.shows("Properties of Ask") && window.shows("Depth property"));
}

#[test]
fn the_keyboard_alone_selects_moves_adds_and_wires() {
    let mut window = with_chain(&["Move", "Push"]);
    let before = window.node("Move").at;
    window.tap(Key::ArrowLeft);
    assert!(window.shows("Properties of Move"));
    window.press(Modifiers::SHIFT, Key::ArrowDown);
    assert_eq!(window.node("Move").at, before + Vec2::Y * 20.0);

    window.tap(Key::ArrowRight);
    window.tap(Key::Enter);
    window.enter("Delay");
    window.press(Modifiers::SHIFT, Key::Enter);
    window.enter("move");
    assert_eq!(window.wires(), ["> Move", "Delay Done Move", "Move Done Push", "Push Done Delay"]);
    window.press(Modifiers::SHIFT, Key::Enter);
    window.enter("unwire");
    assert_eq!((window.wires().len(), window.last_step()), (3, "Unwire Delay"));
}

#[test]
fn a_nodes_menu_wires_it_by_name() {
    let mut window = with_chain(&["Move", "Push", "Delay"]);
    window.click_at(window.find("Move node"), &[PointerButton::Secondary]);
    window.click(&["Wire to…", "Wire Move to Delay"]);
    assert!(window.wires().contains(&"Move Done Delay".to_owned()));
}
