//! The knobs of lights and cameras.

use egui::{Event, Key, Modifiers, PointerButton, vec2};
use glam::{Vec2, Vec3};

use crate::support::Window;

/// Disabled, since the editor would start out looking through an enabled camera.
fn with_selected(component: &str, values: &str) -> Window {
    let mut window = Window::with(
        &[],
        &format!("world:CreateEntity('A'):CreateComponent('{component}', {{ {values} }}).enabled = false"),
    );
    window.select(&["A"]);
    window
}

#[test]
fn each_knob_sets_its_field_as_one_step() {
    let rim = |degrees: f32| {
        let Vec2 { x: depth, y: radius } = Vec2::from_angle(degrees.to_radians() / 2.0) * 4.0;
        Vec3::new(0.0, radius, -depth)
    };
    let top = |half_height| Vec3::new(0.0, half_height, -2.0);
    for (component, values, from, to, field, expected) in [
        ("Light", "range = 3", Vec3::X * 3.0, Vec3::X * 4.5, "range", 4.5),
        ("Light", "kind = 'Spot', range = 4", Vec3::Z * -4.0, Vec3::Z * -6.0, "range", 6.0),
        ("Light", "kind = 'Spot', range = 4", rim(45.0), rim(80.0), "angle", 80.0),
        ("Camera", "fieldOfView = 90", top(2.0), top(1.1547), "fieldOfView", 60.0),
        ("Camera", "projection = 'Orthographic', size = 4", top(2.0), top(1.25), "size", 2.5),
    ] {
        let mut window = with_selected(component, values);
        let (before, to) = (window.entity("A"), window.on_screen(to));
        window.begin_drag(window.on_screen(from), to, PointerButton::Primary);
        let value = window.field("A", field).as_number().unwrap();
        assert!((value / expected - 1.0).abs() < 0.01 && window.steps().is_empty(), "{field} is {value}");
        window.release(to);
        assert_eq!((window.steps(), window.selected()), (vec![&*format!("Set {field} of A")], vec!["A".to_owned()]));
        window.undo();
        assert_eq!(window.entity("A"), before);
    }
}

#[test]
fn ctrl_snaps_a_knob_and_escape_cancels_it() {
    let mut window = with_selected("Light", "range = 3");
    window.hold(Modifiers::COMMAND);
    let to = window.on_screen(Vec3::X * 4.4);
    window.begin_drag(window.on_screen(Vec3::X * 3.0), to, PointerButton::Primary);
    assert_eq!(window.field("A", "range").as_number(), Some(4.5));
    window.press(Modifiers::NONE, Key::Escape);
    window.send(Event::PointerMoved(to + vec2(30.0, 0.0)));
    window.release(to);
    assert_eq!((window.field("A", "range").as_number(), window.steps().len()), (Some(3.0), 0));
}
