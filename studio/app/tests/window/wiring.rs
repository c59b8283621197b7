//! Picking references and dragging handles in the viewport.

use egui::{Key, Modifiers, PointerButton};
use glam::Vec3;
use loam_scene::Value;

use crate::support::Window;

const SCRIPTS: &[(&str, &str)] = &[
    ("Switch", "return { door = Field.Entity() }"),
    ("Lift", "return { stops = Field.List(Field.Vector3(nil, { handle = true })) }"),
    ("Ferry", "return { far = Field.Vector3(Math.Vector3(2, 0, 0), { handle = 'offset', max = 3 }) }"),
];

#[test]
fn a_reference_is_picked_in_the_viewport_or_the_tree_and_escape_cancels() {
    let mut window = Window::with(SCRIPTS, "cube('Lever', -2):CreateComponent('Switch') cube('Gate', 2) cube('Well')");
    window.select(&["Lever"]);
    window.click(&["Pick Door in the viewport"]);
    window.click_at(window.on_screen(Vec3::X * 2.0), &[PointerButton::Primary]);
    assert_eq!(window.field("Lever", "door"), Value::Entity(window.key_of("Gate")));
    window.click(&["Pick Door in the viewport", "Well"]);
    assert_eq!(window.field("Lever", "door"), Value::Entity(window.key_of("Well")));
    assert_eq!((window.steps(), window.selected()), (vec!["Set door of Lever"; 2], vec!["Lever".to_owned()]));

    window.click(&["Pick Door in the viewport"]);
    window.press(Modifiers::NONE, Key::Escape);
    window.click_at(window.on_screen(Vec3::X * 2.0), &[PointerButton::Primary]);
    assert_eq!((window.steps().len(), window.selected()), (2, vec!["Gate".to_owned()]));
}

#[test]
fn a_handle_in_a_list_is_dragged_in_the_space_of_its_entity() {
    let mut window = Window::with(
        SCRIPTS,
        "local a = world:CreateEntity('A') a.transform.scale = Math.Vector3(2, 2, 2)
        a:CreateComponent('Lift', { stops = { Math.Vector3(-1, 0, 0), Math.Vector3(1, 0, 0) } })",
    );
    window.select(&["A"]);
    window.drag(window.on_screen(Vec3::X * 2.0), window.on_screen(Vec3::new(3.0, 0.0, 1.0)));
    window.hold(Modifiers::SHIFT);
    window.drag(window.on_screen(Vec3::X * -2.0), window.on_screen(Vec3::new(-2.0, 2.0, 0.0)));
    let expected = [Vec3::new(-1.0, 1.0, 0.0), Vec3::new(1.5, 0.0, 0.5)].map(Value::Vector);
    assert_eq!(window.field("A", "stops").as_list().unwrap(), expected);
    assert_eq!(window.steps(), ["Set stops of A"; 2]);
}

#[test]
fn a_handle_snaps_keeps_to_its_range_and_cancels() {
    let mut window = Window::with(SCRIPTS, "world:CreateEntity('A'):CreateComponent('Ferry')");
    window.select(&["A"]);
    window.hold(Modifiers::COMMAND);
    let to = window.on_screen(Vec3::new(4.0, 0.0, -1.4));
    window.begin_drag(window.on_screen(Vec3::X * 2.0), to, PointerButton::Primary);
    assert_eq!(window.field("A", "far"), Vec3::new(3.0, 0.0, -1.5).into());
    window.press(Modifiers::NONE, Key::Escape);
    window.release(to);
    assert_eq!((window.field("A", "far"), window.steps().len()), ((Vec3::X * 2.0).into(), 0));
}

#[test]
fn arrows_lead_to_references_but_not_to_a_skins_joints() {
    let mut window = Window::with(
        SCRIPTS,
        "local gate = cube('Gate', 2)
        cube('Lever', -2):CreateComponent('Switch', { door = gate })
        cube('Figure'):CreateComponent('Skin', { joints = { gate } })",
    );
    let arrows = ["Lever", "Figure"].map(|name| {
        window.select(&[name]);
        let is_arrowhead = |shape: &egui::Shape| matches!(shape, egui::Shape::Path(path) if path.fill == loam_ui_assets::Tokens::DARK.warning);
        window.harness.output().shapes.iter().filter(|clipped| is_arrowhead(&clipped.shape)).count()
    });
    assert_eq!(arrows, [1, 0]);
}
