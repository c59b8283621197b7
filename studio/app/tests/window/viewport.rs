use egui::{Event, Key, Modifiers, PointerButton, Pos2, vec2};
use glam::Vec3;
use loam_scene::{Transform, euler_degrees};

use crate::support::Window;

const GIZMO_SIZE: f32 = 85.0;

pub(crate) fn with_cube_selected(lua: &str) -> Window {
    let mut window = Window::with(&[], lua);
    window.click_at(window.on_screen(Vec3::ZERO), &[PointerButton::Primary]);
    window
}

/// The point of the gizmo at the origin that lies this way from its centre, in gizmo radii.
pub(crate) fn handle(window: &Window, offset: Vec3) -> Pos2 {
    let up_on_screen = Vec3::new(-0.183, 0.946, -0.267);
    let points_per_metre = window.on_screen(up_on_screen * 0.1).distance(window.on_screen(Vec3::ZERO)) * 10.0;
    window.on_screen(offset * GIZMO_SIZE / points_per_metre)
}

pub(crate) fn begin_moving_along_x(window: &mut Window) -> Pos2 {
    let to = window.on_screen(Vec3::X * 3.3);
    window.begin_drag(handle(window, Vec3::X * 0.8), to, PointerButton::Primary);
    to
}

#[test]
fn a_click_selects_what_is_under_it_unless_that_is_locked() {
    let mut window =
        Window::with(&[], "cube('A', -3) cube('B', 3) world:CreateEntity('Lamp'):CreateComponent('Light')");
    for (x, expected) in [(-3.0, &["A"][..]), (0.0, &["Lamp"]), (-6.0, &[]), (3.0, &["B"])] {
        window.click_at(window.on_screen(Vec3::X * x), &[PointerButton::Primary]);
        assert_eq!(window.selected(), expected);
    }
    window.press(Modifiers::NONE, Key::L);
    window.click_at(window.on_screen(Vec3::X * 3.0), &[PointerButton::Primary]);
    assert!(window.selected().is_empty());
}

#[test]
fn a_click_selects_an_instance_and_a_double_click_its_part() {
    let mut window = with_cube_selected(
        "local root = world:CreateEntity('Cart') cube('Wheel', 0, root) Editor.CreateType('Types/Cart', root)",
    );
    assert_eq!(window.selected(), ["Cart"]);
    window.click_at(window.on_screen(Vec3::ZERO), &[PointerButton::Primary; 2]);
    assert_eq!(window.selected(), ["Cart/Wheel"]);
}

#[test]
fn a_box_selects_what_it_touches() {
    let mut window = Window::with(&[], "cube('A', -3) cube('B', 0) cube('C', 3)");
    window.drag(window.on_screen(Vec3::new(-4.5, 1.5, 0.0)), window.on_screen(Vec3::new(0.3, -1.0, 0.0)));
    assert_eq!(window.selected(), ["A", "B"]);
}

#[test]
fn dragging_the_x_arrow_moves_along_x_as_one_step() {
    let mut window = with_cube_selected("cube('A').transform.scale = Math.Vector3(-2, 1, 1)");
    let before = window.entity("A").local();
    let to = begin_moving_along_x(&mut window);
    assert!(window.entity("A").local().position.x > 1.0 && window.steps().is_empty());
    window.release(to);
    let after = window.entity("A").local();
    assert_eq!(after, Transform { position: Vec3::X * after.position.x, ..before });
    assert_eq!(window.steps(), ["Move A"]);
    window.undo();
    assert_eq!(window.entity("A").local(), before);
}

#[test]
fn ctrl_snaps_a_move() {
    let mut window = with_cube_selected("cube('A')");
    window.hold(Modifiers::COMMAND);
    let to = begin_moving_along_x(&mut window);
    window.release(to);
    let x = window.entity("A").local().position.x;
    assert!(x > 1.0 && x % 0.5 == 0.0, "{x}");
}

#[test]
fn escape_or_undo_cancels_a_drag_and_leaves_history_alone() {
    for (modifiers, key) in [(Modifiers::NONE, Key::Escape), (Modifiers::COMMAND, Key::Z)] {
        let mut window = with_cube_selected("cube('A')");
        window.fill_in("Name", "B");
        let to = begin_moving_along_x(&mut window);
        window.press(modifiers, key);
        window.send(Event::PointerMoved(to + vec2(20.0, 0.0)));
        window.release(to);
        assert_eq!(window.entity("B").local(), Transform::IDENTITY);
        assert_eq!((window.steps().len(), window.selected()), (1, vec!["B".to_owned()]));
    }
}

#[test]
fn local_space_follows_the_entitys_own_axes() {
    let mut window = with_cube_selected("cube('A').transform.eulerAngles = Math.Vector3(0, 0, 45)");
    window.press(Modifiers::NONE, Key::X);
    let own_x = Vec3::new(1.0, 1.0, 0.0).normalize();
    window.drag(handle(&window, own_x * 0.8), window.on_screen(own_x * 3.0));
    let position = window.entity("A").local().position;
    assert!(position.length() > 1.0 && position.normalize().abs_diff_eq(own_x, 1e-4), "{position}");
}

#[test]
fn the_rotate_ring_turns_the_child_of_a_mirrored_parent_with_the_pointer() {
    let mut window = with_cube_selected(
        "local p = world:CreateEntity('P') p.transform.scale = Math.Vector3(-1, 1, 1) cube('A', 0, p)",
    );
    window.press(Modifiers::NONE, Key::E);
    window.hold(Modifiers::COMMAND);
    let on_ring =
        |degrees: f32| handle(&window, Vec3::new(degrees.to_radians().sin(), 0.0, degrees.to_radians().cos()));
    window.drag(on_ring(25.0), on_ring(60.0));

    let local = window.entity("A").local();
    let forward = window.world().world_matrix(Some(window.key_of("A"))).transform_vector3(glam::DVec3::Z);
    assert!(forward.x > 0.3, "+Z should have turned towards +X, but is {forward}");
    assert_eq!(
        (euler_degrees(local.rotation) % 15.0, local.position, local.scale),
        (Vec3::ZERO, Vec3::ZERO, Vec3::ONE)
    );
}

#[test]
fn the_scale_handle_stretches_one_axis() {
    let mut window = with_cube_selected("cube('A')");
    window.press(Modifiers::NONE, Key::R);
    window.drag(handle(&window, Vec3::Y * 0.8), handle(&window, Vec3::Y * 1.6));
    let scale = window.entity("A").local().scale;
    assert!(scale.y > 1.8 && (scale.x, scale.z) == (1.0, 1.0), "{scale}");
}

#[test]
fn the_middle_button_pans_orbits_with_alt_and_zooms_with_ctrl_alt() {
    let pivot = Vec3::Y * 0.5;
    let moved = |modifiers| {
        let mut window = Window::with(&[], "");
        let (center, side) = (window.on_screen(pivot), window.on_screen(pivot + Vec3::X));
        window.hold(modifiers);
        window.begin_drag(center, center + vec2(60.0, -60.0), PointerButton::Middle);
        let (new_center, new_side) = (window.on_screen(pivot), window.on_screen(pivot + Vec3::X));
        ((new_center - center).round(), new_center.distance(new_side) / center.distance(side))
    };
    assert_eq!(moved(Modifiers::NONE).0, vec2(60.0, -60.0));
    let (orbited, zoomed) = (moved(Modifiers::ALT), moved(Modifiers::ALT | Modifiers::CTRL));
    assert!(orbited.0 == egui::Vec2::ZERO && (1.02..1.3).contains(&orbited.1), "{orbited:?}");
    assert!(zoomed.0 == egui::Vec2::ZERO && zoomed.1 > 1.6, "{zoomed:?}");
}

#[test]
fn flying_moves_the_camera_and_f_frames_the_selection() {
    let mut window = Window::with(&[], "cube('A', 4)");
    let (center, before) = (window.find("3D view"), window.on_screen(Vec3::X * 4.0));
    window.click(&["A"]);
    window.button(center, PointerButton::Secondary, true);
    window.harness.key_down(Key::A);
    window.harness.run_steps(5);
    window.harness.key_up(Key::A);
    window.press(Modifiers::NONE, Key::H);
    window.button(center, PointerButton::Secondary, false);
    assert!(window.on_screen(Vec3::X * 4.0).x > before.x + 20.0);
    assert!(window.steps().is_empty(), "tool keys are inert while flying");
    window.press(Modifiers::NONE, Key::F);
    assert!(window.on_screen(Vec3::X * 4.0).distance(center) < 1.0);
}

#[test]
fn the_viewports_keys_rest_while_a_graph_covers_it_and_its_menu_items_bring_it_back() {
    let mut window = Window::with(&[], "cube('Box').transform.position = Math.Vector3(0, 4, 0)");
    window.click(&["Create", "Message graph"]);
    window.enter("Chain");
    window.click(&["Box"]);
    let before = window.on_screen(Vec3::X);
    for (modifiers, key) in [(Modifiers::SHIFT, Key::Q), (Modifiers::ALT, Key::T), (Modifiers::NONE, Key::B)] {
        window.press(modifiers, key);
    }
    assert!(window.shows("Graph canvas"));
    window.click(&["Viewport tab"]);
    assert!(!window.shows("Drag the base") && window.on_screen(Vec3::X) == before);
    assert_eq!(window.entity("Box").local().rotation, glam::Quat::IDENTITY);
    window.click(&["Chain tab", "Brush", "Cut an opening"]);
    assert!(window.shows("Drag a rectangle on a wall"));
}
