use egui::{Event, Key, Modifiers, PointerButton, vec2};
use glam::{Vec3, vec3};
use loam_scene::euler_degrees;

use crate::support::Window;
use crate::viewport::{begin_moving_along_x, handle, with_cube_selected};

impl Window {
    #[track_caller]
    pub(crate) fn assert_at(&self, name: &str, expected: Vec3) {
        let at = self.world().world_matrix(Some(self.key_of(name))).translation.as_vec3();
        assert!(at.abs_diff_eq(expected, 1e-4), "{name} is at {at}, not {expected}");
    }

    fn yaw(&self, name: &str) -> f32 {
        euler_degrees(self.entity(name).local().rotation).y
    }

    fn type_while_dragging(&mut self, text: &str) {
        self.send(Event::Text(text.to_owned()));
    }
}

fn begin_turning(window: &mut Window) -> egui::Pos2 {
    window.press(Modifiers::NONE, Key::E);
    let [from, to] = [25_f32, 60.0].map(|it| handle(window, vec3(it.to_radians().sin(), 0.0, it.to_radians().cos())));
    window.begin_drag(from, to, PointerButton::Primary);
    to
}

#[test]
fn a_snapped_move_lands_on_the_grid_and_leaves_the_other_axes() {
    let mut window = with_cube_selected("cube('A').transform.position = Math.Vector3(0.03, 0.02, 0)");
    window.hold(Modifiers::COMMAND);
    let to = begin_moving_along_x(&mut window);
    // Ctrl comes up in the same frame as the button.
    window.hold(Modifiers::NONE);
    let (button, modifiers) = (PointerButton::Primary, Modifiers::NONE);
    window.send(Event::PointerButton { pos: to, button, pressed: false, modifiers });
    let position = window.entity("A").local().position;
    assert!(position.x > 1.0 && position.x % 0.5 == 0.0 && position.y == 0.02, "{position}");
}

#[test]
fn a_snapped_turn_lands_on_a_multiple_of_the_step() {
    let mut window = with_cube_selected("cube('A').transform.eulerAngles = Math.Vector3(0, 7, 0)");
    window.click(&["Snap"]);
    let to = begin_turning(&mut window);
    window.release(to);
    assert!(window.yaw("A") > 20.0 && window.yaw("A") % 15.0 == 0.0, "{}", window.yaw("A"));
}

#[test]
fn a_typed_amount_overrules_the_pointer_and_no_shortcut_fires() {
    let mut window = with_cube_selected("cube('A')");
    let to = begin_moving_along_x(&mut window);
    window.type_while_dragging("-1,5*39");
    window.press(Modifiers::NONE, Key::Backspace);
    window.press(Modifiers::NONE, Key::H);
    window.release(to);
    window.assert_at("A", Vec3::X * -4.5);
    assert_eq!(window.steps(), ["Move A"]);

    window.undo();
    let to = begin_turning(&mut window);
    window.type_while_dragging("22");
    window.release(to);
    assert_eq!(window.yaw("A"), 22.0);
}

#[test]
fn shift_drags_a_copy_and_repeat_makes_more() {
    let mut window = with_cube_selected("cube('Pillar')");
    window.hold(Modifiers::SHIFT);
    let to = begin_moving_along_x(&mut window);
    window.hold(Modifiers::NONE);
    window.type_while_dragging("2");
    window.release(to);
    (0..2).for_each(|_| window.press(Modifiers::SHIFT, Key::R));
    assert_eq!(window.tree(), "Pillar, Pillar 2, Pillar 3, Pillar 4");
    window.assert_at("Pillar", Vec3::ZERO);
    window.assert_at("Pillar 4", Vec3::X * 6.0);
    assert_eq!((window.steps().len(), window.selected()), (3, vec!["Pillar 4".to_owned()]));
}

#[test]
fn repeat_does_a_duplicate_with_all_that_moved_it_since() {
    let mut window = with_cube_selected("cube('Pillar') cube('Far', -4)");
    window.press(Modifiers::COMMAND, Key::D);
    for (amount, is_kept) in [("7", false), ("2", true)] {
        let to = begin_moving_along_x(&mut window);
        window.type_while_dragging(amount);
        window.release(to);
        (!is_kept).then(|| window.undo());
    }
    window.press(Modifiers::SHIFT, Key::Q);
    (0..2).for_each(|_| window.press(Modifiers::SHIFT, Key::R));
    for (name, x) in [("Pillar", 0.0), ("Pillar 2", 2.0), ("Pillar 3", 4.0), ("Pillar 4", 6.0)] {
        window.assert_at(name, Vec3::X * x);
    }
    assert!((window.yaw("Pillar 4") + 90.0).abs() < 0.01, "{}", window.yaw("Pillar 4"));

    window.select(&["Far"]);
    window.press(Modifiers::SHIFT, Key::R);
    window.assert_at("Far 2", Vec3::X * -2.0);
    // A move of something else is repeated without a copy.
    window.select(&["Pillar"]);
    window.press(Modifiers::SHIFT, Key::E);
    window.press(Modifiers::SHIFT, Key::R);
    assert_eq!(window.steps().last(), Some(&"Rotate Pillar"));
}

#[test]
fn grouping_and_turning_keep_on_the_grid_what_was_on_it() {
    let mut window = Window::with(&[], "cube('A') cube('B', 1.5) cube('C', 3.1) cube('D', 3.3)");
    window.select(&["A", "B"]);
    window.press(Modifiers::SHIFT, Key::Q);
    window.assert_at("A", vec3(1.0, 0.0, 1.0));
    window.press(Modifiers::SHIFT, Key::E);
    window.assert_at("A", Vec3::ZERO);
    window.press(Modifiers::COMMAND, Key::G);
    window.assert_at("Group", Vec3::X);
    window.click(&["Arrange", "Move onto the grid"]);
    window.assert_at("B", Vec3::X * 1.5);

    window.select(&["C", "D"]);
    window.press(Modifiers::COMMAND, Key::G);
    window.assert_at("Group 2", Vec3::X * 3.2);
}

#[test]
fn escape_takes_back_a_dragged_copy() {
    let mut window = with_cube_selected("cube('A')");
    window.hold(Modifiers::SHIFT);
    let to = begin_moving_along_x(&mut window);
    assert_eq!(window.tree(), "A, A 2");
    window.press(Modifiers::NONE, Key::Escape);
    window.release(to);
    assert_eq!((window.tree(), window.selected(), window.steps().len()), ("A".into(), vec!["A".to_owned()], 0));
}

#[test]
fn holding_v_lands_a_vertex_on_anothers() {
    let mut window = with_cube_selected("cube('A') cube('B').transform.position = Math.Vector3(3.21, 0.37, 0)");
    window.harness.key_down(Key::V);
    let [from, to] = [Vec3::splat(0.5), vec3(2.71, 0.87, 0.5)].map(|point| window.on_screen(point) + vec2(4.0, 3.0));
    window.begin_drag(from, to, PointerButton::Primary);
    window.harness.key_up(Key::V);
    window.release(to);
    window.assert_at("A", vec3(2.21, 0.37, 0.0));
    assert_eq!(window.steps(), ["Move A"]);
}

#[test]
fn the_selection_rests_on_a_surface_and_can_tilt_to_it() {
    let slope = "local s = cube('Slope', 4) s.transform.eulerAngles = Math.Vector3(0, 0, 20) \
                 s.transform.scale = Math.Vector3(3, 1, 3)";
    let mut window = with_cube_selected(&format!("cube('A') {slope}"));
    window.click(&["Snapping and pivot", "Snap to surfaces", "Snapping and pivot", "Tilt to surfaces"]);
    let normal = vec3(-20_f32.to_radians().sin(), 20_f32.to_radians().cos(), 0.0);
    window.drag(window.on_screen(Vec3::ZERO), window.on_screen(Vec3::X * 4.0 + normal * 0.5));
    let local = window.entity("A").local();
    assert!(local.position.abs_diff_eq(Vec3::X * 4.0 + normal, 0.01), "{}", local.position);
    assert!((local.rotation * Vec3::Y).abs_diff_eq(normal, 1e-4));
}

#[test]
fn a_quarter_turn_goes_about_the_chosen_pivot() {
    let cases = [("centre", [1.0, 1.0]), ("active entity", [2.0, 2.0])].map(|(name, at)| (format!("the {name}"), at));
    for (pivot, [x, z]) in cases.into_iter().chain([("each entity".to_owned(), [0.0, 0.0])]) {
        let mut window = Window::with(&[], "cube('A') cube('B', 2)");
        window.select(&["A", "B"]);
        window.click(&["Arrange", &format!("Pivot at {pivot}")]);
        window.press(Modifiers::SHIFT, Key::Q);
        window.assert_at("A", vec3(x, 0.0, z));
        assert_eq!((window.yaw("A"), window.yaw("B")), (90.0, 90.0));
    }
}

#[test]
fn a_dragged_model_shows_before_it_is_dropped_and_turns_by_quarters() {
    let mut window = Window::with(&[], "");
    window.import_sails(&["boat"]);
    let (tile, spot, steps) = (window.find("boat"), window.on_screen(vec3(2.0, 0.0, 1.0)), window.steps().len());
    window.begin_drag(tile, spot, PointerButton::Primary);
    assert_eq!((window.world().children(None).len(), window.steps().len()), (1, steps));
    window.send(Event::PointerMoved(tile));
    assert_eq!(window.tree(), "");
    window.send(Event::PointerMoved(spot));
    window.press(Modifiers::NONE, Key::Q);
    window.release(spot);
    window.assert_at("boat", vec3(2.0, 0.0, 1.0));
    assert_eq!((window.yaw("boat"), window.steps().len()), (90.0, steps + 1));
}

#[test]
fn a_drag_in_the_top_view_snaps_along_both_axes() {
    let mut window = with_cube_selected("cube('A').transform.position = Math.Vector3(0.03, 0.02, 0.04)");
    window.click(&["Snap", "Camera", "Top view"]);
    let middle = window.on_screen(vec3(0.03, 0.02, 0.04));
    let way = (window.on_screen(vec3(1.03, 0.02, 1.04)) - middle).normalized();
    window.drag(middle + way * 60.0, middle + way * 160.0 + vec2(30.0, 0.0));
    let position = window.entity("A").local().position;
    assert!(position.min_element() == 0.02 && position.with_y(0.0) % 0.5 == Vec3::ZERO, "{position}");
}

#[test]
fn the_ruler_snaps_to_vertices_and_to_the_grid() {
    let mut window = Window::with(&[], "cube('A') cube('B', 3.2)");
    window.click(&["Ruler", "Snap to vertices"]);
    let near = |window: &Window, point| window.on_screen(point) + vec2(3.0, 2.0);
    window.drag(near(&window, Vec3::splat(0.5)), near(&window, vec3(3.7, -0.5, 0.5)));
    assert!(["Length 3.353 m", "X 3.2 m", "Y 1 m", "Z 0 m"].iter().all(|text| window.shows(text)));
    window.click(&["Snap to vertices", "Snap"]);
    for end in [vec3(-4.0, 0.0, -1.0), vec3(-1.0, 0.0, 3.0)] {
        window.click_at(near(&window, end), &[PointerButton::Primary]);
    }
    assert!(window.shows("Length 5 m") && window.steps().is_empty());
}

#[test]
fn the_ruler_leaves_out_the_depth_that_a_side_view_hides() {
    let mut window = Window::with(&[], "cube('A').transform.position = Math.Vector3(0, 0, 5)");
    window.click(&["Snap", "Camera", "Front view", "Ruler"]);
    window.drag(window.on_screen(Vec3::ZERO), window.on_screen(vec3(2.0, 1.5, 0.0)));
    assert!(window.shows("Length 2.5 m"));
}

#[test]
fn what_is_created_while_facing_a_wall_stands_in_front_of_it() {
    let level = "cube('Wall').transform.scale = Math.Vector3(6, 6, 1)
        world:Find('Wall').transform.position = Math.Vector3(0, 3, 0)";
    let mut window = Window::with(&[], level);
    window.click(&["Wall", "Frame selection", "Create", "Sphere"]);
    let position = window.entity("Sphere").local().position;
    assert!(position.y == 0.5 && (position.z - 1.5).abs() < 1e-3, "{position}");
}

#[test]
fn an_instance_is_not_named_after_a_file_format() {
    let mut window = Window::with(&[], "");
    window.drop_file("wall.gltf.obj", b"v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3");
    window.settle();
    window.click(&["wall.gltf", "Add to the world"]);
    window.press(Modifiers::COMMAND, Key::D);
    assert_eq!(window.selected(), ["wall 2"]);
}

#[test]
fn what_has_its_origin_in_its_middle_is_dropped_onto_the_ground_and_not_into_it() {
    let mut window = Window::with(&[], "local box = cube('Box') Editor.CreateType('Types/Crate', box) box:Destroy()");
    window.double_click("Types");
    window.drag(window.find("Crate"), window.on_screen(Vec3::X * 2.0));
    assert!(window.entity("Crate").local().position.abs_diff_eq(vec3(2.0, 0.5, 0.0), 0.01));
}
