use egui::{Event, Key, Modifiers, PointerButton};
use glam::{Vec3, vec3};
use loam_scene::{Spline, Value};

use crate::support::Window;

/// On the ground, as X and Z in the world.
fn points(window: &Window) -> Vec<[f32; 2]> {
    let path = window.entity("Path");
    let places = Spline::points_of(&path.components[0].values).into_iter().map(|point| point + path.local().position);
    places.map(|place| [place.x, place.z]).collect()
}

#[test]
fn a_path_is_drawn_and_edited_with_one_step_for_each_gesture() {
    let mut window = Window::with(&[], "");
    window.click(&["Snap", "Draw a path"]);
    let at = |window: &Window, x, z| window.on_screen(vec3(x, 0.0, z));
    for (x, z) in [(-2.0, 0.0), (2.0, 0.0)] {
        // As a tap on a trackpad, or any click in a slow frame.
        let (pos, button, modifiers) = (at(&window, x, z), PointerButton::Primary, Modifiers::NONE);
        window.send(Event::PointerMoved(pos));
        let tap = [true, false].map(|pressed| Event::PointerButton { pos, button, pressed, modifiers });
        window.harness.input_mut().events.extend(tap);
        window.settle();
    }
    window.drag(window.on_screen(Vec3::ZERO), at(&window, 0.0, 2.0));
    window.drag(at(&window, 2.0, 0.0), at(&window, 3.0, -1.0));
    assert_eq!(points(&window), [[-2.0, 0.0], [0.0, 2.0], [3.0, -1.0]]);

    window.begin_drag(at(&window, 0.0, 2.0), at(&window, 1.0, 3.0), PointerButton::Primary);
    window.press(Modifiers::NONE, Key::Escape);
    window.release(at(&window, 1.0, 3.0));
    window.press(Modifiers::NONE, Key::Delete);
    window.click(&["Closed path"]);
    assert_eq!(points(&window), [[-2.0, 0.0], [3.0, -1.0]]);
    assert_eq!(window.field("Path", "closed"), Value::Bool(true));
    let verbs = ["Create", "Add a point to", "Add a point to", "Move a point of", "Delete a point of", "Close"];
    assert_eq!(window.steps(), verbs.map(|verb| format!("{verb} Path")));
}
