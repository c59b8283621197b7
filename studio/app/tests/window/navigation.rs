use egui::PointerButton::{Middle, Primary, Secondary};
use egui::{Event, Key, Modifiers, MouseWheelUnit, Pos2, TouchPhase, vec2};
use glam::Vec3;

use crate::support::Window;

/// A point on the top of the cube, well away from the middle of the view.
const SPOT: Vec3 = Vec3::new(3.0, 0.5, 0.0);

pub(crate) fn turn_wheel(window: &mut Window, at: Pos2) {
    window.send(Event::PointerMoved(at));
    let (unit, phase) = (MouseWheelUnit::Line, TouchPhase::Move);
    window.harness.event(Event::MouseWheel { unit, delta: vec2(0.0, 3.0), phase, modifiers: Modifiers::NONE });
    window.harness.run_steps(30);
    window.settle();
}

#[test]
fn the_wheel_zooms_about_the_point_under_the_pointer() {
    for key in [Key::P, Key::T] {
        let mut window = Window::with(&[], "cube('A', 3)");
        window.press(Modifiers::ALT, key);
        let (at, beside) = (window.on_screen(SPOT), window.on_screen(SPOT + Vec3::X));
        turn_wheel(&mut window, at);
        assert!(window.on_screen(SPOT).distance(at) < 0.5);
        assert!(window.on_screen(SPOT + Vec3::X).distance(at) > 1.2 * beside.distance(at));
    }
}

#[test]
fn each_preset_has_its_buttons_and_they_hold_the_point_under_the_pointer() {
    let (none, alt, ctrl) = (Modifiers::NONE, Modifiers::ALT, Modifiers::CTRL);
    for (preset, bindings, described) in [
        ("3ds Max", [(none, Middle), (alt, Middle), (ctrl | alt, Middle)], "Wheel, Ctrl+Alt+middle"),
        ("Blender", [(Modifiers::SHIFT, Middle), (none, Middle), (ctrl, Middle)], "Shift+middle, Alt+Shift+left"),
        ("Unity", [(ctrl | alt, Primary), (alt, Primary), (alt, Secondary)], "Wheel, Alt+right"),
    ] {
        let mut window = Window::with(&[], "cube('A', 3)");
        window.click(&["Camera", &format!("{preset} navigation")]);
        // How far the point moved, and how much a metre's height there grew.
        let [panned, orbited, zoomed] = bindings.map(|(modifiers, button)| {
            let height = |window: &Window| window.on_screen(SPOT + Vec3::Y).distance(window.on_screen(SPOT));
            let (at, high, origin) = (window.on_screen(SPOT), height(&window), window.on_screen(Vec3::Z * 3.0));
            window.hold(modifiers);
            window.begin_drag(at, at + vec2(60.0, 0.0), button);
            window.button(at + vec2(60.0, 0.0), button, false);
            window.hold(none);
            window.settle();
            assert!(window.on_screen(Vec3::Z * 3.0).distance(origin) > 5.0, "{preset}");
            ((window.on_screen(SPOT) - at).round(), height(&window) / high)
        });
        assert_eq!([panned.0, orbited.0, zoomed.0], [vec2(60.0, 0.0), vec2(0.0, 0.0), vec2(0.0, 0.0)], "{preset}");
        assert!((orbited.1 - 1.0).abs() < 0.01 && zoomed.1 > 1.2, "{preset}: {orbited:?} {zoomed:?}");
        window.press(none, Key::F1);
        assert!(window.shows(described), "{preset}");
    }
}
