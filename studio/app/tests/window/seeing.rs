use egui::{Event, Key, Modifiers, PointerButton, vec2};
use egui_kittest::kittest::Queryable;
use glam::Vec3;

use crate::support::Window;

const CAMERA: &str = "local eye = world:CreateEntity('Eye', cube('Rig', 2)) eye:CreateComponent('Camera')
    eye.transform.position = Math.Vector3(0, 1, 9) eye.transform.eulerAngles = Math.Vector3(0, 0, 10)";

/// Which way on the screen each axis points.
fn axes(window: &Window) -> [egui::Vec2; 3] {
    let towards = |axis| (window.on_screen(axis) - window.on_screen(Vec3::ZERO)).round().normalized();
    Vec3::AXES.map(towards)
}

fn point_at(window: &mut Window, label: &str) {
    window.send(Event::PointerMoved(window.find(label)));
}

#[test]
fn each_side_view_is_flat_and_picks_what_is_nearest() {
    let mut window = Window::with(
        &[],
        "for name, at in { Top = {0, 40, 0}, Bottom = {0, -40, 0}, Front = {0, 0, 40}, Back = {0, 0, -40},
            Right = {40, 0, 0}, Left = {-40, 0, 0} } do cube(name).transform.position = Math.Vector3(unpack(at)) end",
    );
    let (right, down, none) = (vec2(1.0, 0.0), vec2(0.0, 1.0), egui::Vec2::ZERO);
    for (side, expected) in [
        ("Top", [right, none, down]),
        ("Bottom", [right, none, -down]),
        ("Front", [right, -down, none]),
        ("Back", [-right, -down, none]),
        ("Right", [none, -down, -right]),
        ("Left", [none, -down, right]),
    ] {
        window.click(&["Camera", &format!("{side} view")]);
        assert_eq!(axes(&window), expected, "{side}");
        assert!(window.shows(&format!("View: {side}")));
        window.press(Modifiers::COMMAND | Modifiers::SHIFT, Key::A);
        window.click_at(window.on_screen(Vec3::ZERO), &[PointerButton::Primary]);
        assert_eq!(window.selected(), [side]);
    }
}

#[test]
fn the_axes_turn_the_view_and_perspective_comes_back_as_it_was() {
    let mut window = Window::with(&[], "cube('A')");
    let before = window.on_screen(Vec3::ONE);
    window.click(&["A", "Look from the top"]);
    assert!(window.shows("View: Top") && window.selected() == ["A"]);
    window.click(&["Look from the bottom"]);
    window.click(&["View: Bottom", "Perspective view"]);
    assert_eq!(window.on_screen(Vec3::ONE), before);
}

#[test]
fn in_a_split_the_gizmo_is_in_the_pane_under_the_pointer_and_a_drag_stays_there() {
    let mut window = Window::with(&[], "cube('A')");
    window.click(&["A", "Four views"]);
    point_at(&mut window, "3D view 1");
    let (from, to) = (window.on_screen(Vec3::ZERO) + vec2(0.0, 65.0), window.find("3D view 3"));
    let points_per_metre = window.on_screen(Vec3::Z).y - window.on_screen(Vec3::ZERO).y;
    window.drag(from, to);
    let position = window.entity("A").local().position;
    assert!(position.abs_diff_eq(Vec3::Z * (to.y - from.y) / points_per_metre, 0.01), "{position}");
    assert_eq!(window.steps(), ["Move A"]);
}

#[test]
fn in_a_side_view_the_ring_turns_with_the_pointer_and_new_things_land_in_the_middle() {
    for (side, axis) in [(Key::T, Vec3::Y), (Key::F, Vec3::Z), (Key::R, Vec3::X)] {
        let mut window = Window::with(&[], "cube('A')");
        window.click(&["A", "Rotate"]);
        window.press(Modifiers::ALT, side);
        let center = window.on_screen(Vec3::ZERO);
        let on_ring = |degrees: f32| center + 85.0 * egui::Vec2::angled(-degrees.to_radians());
        window.drag(on_ring(30.0), on_ring(70.0));
        let turned = window.entity("A").local().rotation;
        assert!(turned.abs_diff_eq(glam::Quat::from_axis_angle(axis, 40f32.to_radians()), 0.02), "{turned}");

        window.press(Modifiers::NONE, Key::Delete);
        window.click(&["Create", "Sphere"]);
        let position = window.entity("Sphere").local().position;
        assert!(position.length() < 1.1, "{position}");
    }
}

#[test]
fn each_pane_has_its_own_camera_and_reopening_restores_them_with_the_bookmarks() {
    let mut window = Window::with(&[], "cube('A')");
    let home = window.on_screen(Vec3::ONE);
    window.click(&["Camera bookmarks", "Bookmark this view"]);
    window.enter("Северные ворота");
    window.click(&["Camera bookmarks", "Four views"]);
    let places = |window: &mut Window| {
        [1, 2, 3, 4].map(|pane| {
            point_at(window, &format!("3D view {pane}"));
            window.on_screen(Vec3::ONE).round()
        })
    };
    let (mut expected, front) = (places(&mut window), window.find("3D view 2"));
    window.begin_drag(front, front + vec2(30.0, 20.0), PointerButton::Middle);
    window.button(front + vec2(30.0, 20.0), PointerButton::Middle, false);
    expected[1] += vec2(30.0, 20.0);
    assert_eq!(places(&mut window), expected);

    let mut window = window.crash_and_reopen();
    assert_eq!(places(&mut window), expected);
    window.click(&["Four views"]);
    assert!(window.shows("View: Front"));
    window.click(&["Camera bookmarks", "Северные ворота"]);
    assert_eq!((window.on_screen(Vec3::ONE), window.steps().len()), (home, 0));
}

#[test]
fn digits_set_and_recall_bookmarks() {
    let mut window = Window::with(&[], "cube('A', 3)");
    window.press(Modifiers::ALT, Key::T);
    let marked = window.on_screen(Vec3::ONE);
    window.press(Modifiers::COMMAND, Key::Num4);
    window.press(Modifiers::ALT, Key::P);
    window.press(Modifiers::NONE, Key::Num5);
    assert!(window.shows("no bookmark 5") && window.shows("View: Perspective"));
    window.press(Modifiers::NONE, Key::Num4);
    assert_eq!(window.on_screen(Vec3::ONE), marked);
    window.click(&["Camera bookmarks"]);
    point_at(&mut window, "View 4");
    window.click(&["Delete View 4"]);
    window.press(Modifiers::NONE, Key::Num4);
    assert!(window.shows("no bookmark 4"));
}

#[test]
fn navigating_moves_the_camera_that_is_looked_through_as_one_step() {
    let mut window = Window::with(&[], CAMERA);
    let (before, center) = (window.entity("Eye").local(), window.find("3D view"));
    window.press(Modifiers::NONE, Key::Num0);
    assert!(window.on_screen(Vec3::new(2.0, 1.0, 0.0)).distance(center) < 0.5 && window.steps().is_empty());

    let to = center + vec2(80.0, 0.0);
    window.begin_drag(center, to, PointerButton::Middle);
    window.press(Modifiers::NONE, Key::Escape);
    window.send(Event::PointerMoved(to + vec2(9.0, 0.0)));
    window.button(to, PointerButton::Middle, false);
    assert!(window.entity("Eye").local() == before && window.steps().is_empty());

    window.begin_drag(center, to, PointerButton::Middle);
    window.button(to, PointerButton::Middle, false);
    let panned = window.entity("Eye").local();
    assert!(panned.position.x < -0.3 && panned.rotation.abs_diff_eq(before.rotation, 1e-4), "{panned:?}");
    crate::navigation::turn_wheel(&mut window, center);
    assert!(window.entity("Eye").local().position.z < 8.5);
    assert_eq!(window.steps(), ["Move Eye"; 2]);
    window.click(&["Leave the camera"]);
    assert!(window.shows("View: Perspective"));
}

#[test]
fn a_camera_is_aligned_to_the_view() {
    let mut window = Window::with(&[], CAMERA);
    window.click(&["Select by type or component"]);
    window.enter("Camera");
    window.press(Modifiers::ALT, Key::R);
    window.press(Modifiers::COMMAND, Key::Num0);
    let matrix = window.world().world_matrix(Some(window.key_of("Eye")));
    assert!(matrix.transform_vector3(glam::DVec3::Z).abs_diff_eq(glam::DVec3::X, 1e-5));
    assert_eq!(window.steps(), ["Align Eye"]);
}

#[test]
fn no_control_of_the_viewport_covers_another_in_a_small_window() {
    for size in [vec2(1280.0, 720.0), vec2(800.0, 500.0)] {
        let mut window = Window::with(&[], "");
        window.harness.set_size(size);
        window.settle();
        let labels = ["3D view", "Move", "Scale", "Snap", "Snap step", "Select by type or component", "View mode"];
        let rects = labels.map(|label| window.harness.get_all_by_label(label).next().unwrap().rect());
        for (index, rect) in rects.iter().enumerate() {
            assert!(rect.right() <= rects[0].right(), "{} at {size}", labels[index]);
            assert!(rects[..index].iter().all(|other| !other.intersects(rect.shrink(0.5))), "{}", labels[index]);
        }
    }
}

#[test]
fn the_toolbar_keeps_to_one_line_while_a_game_with_a_hud_is_inspected_at_720p() {
    let mut window = Window::with(&[], "world:CreateEntity('Score'):CreateComponent('Text')");
    window.harness.set_size(vec2(1280.0, 720.0));
    window.settle();
    let picture = window.find("3D view");
    window.tap(egui::Key::F5);
    assert!(window.shows("Playing") && !window.shows("Screen interface"));
    assert_eq!(window.find("3D view"), picture);
}
