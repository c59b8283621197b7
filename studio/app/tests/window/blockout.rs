//! Drawing and editing brushes with the mouse.

use egui::{Event, Key, Modifiers, PointerButton};
use glam::{DVec3, Vec3, vec3};
use loam_scene::brush::Brush;

use crate::support::Window;

/// 4 m long, 2 m high and half a metre thick. Its front is at z = 0.
const WALL: &str = "local V = Math.Vector3
    world:CreateEntity('Wall'):CreateComponent('Brush'):SetShape('Box', { size = V(4, 2, 0.5), center = V(0, 1, -0.25) }) ";

impl Window {
    fn brush(&self, name: &str) -> Brush {
        self.world().placed_brush(self.key_of(name)).unwrap().1
    }

    fn pull(&mut self, from: Vec3, to: Vec3) {
        self.drag(self.on_screen(from), self.on_screen(to));
    }

    fn draw_brush(&mut self, action: &str, from: Vec3, to: Vec3, height: f32) {
        self.click(&[action]);
        self.pull(from, to);
        self.click_at(self.on_screen(to + Vec3::Y * height), &[PointerButton::Primary]);
    }

    #[track_caller]
    fn assert_brush(&self, name: &str, [min, max]: [[f64; 3]; 2], volume: f64) {
        let brush = self.brush(name);
        let fits = brush.bounds()[0].abs_diff_eq(min.into(), 1e-6) && brush.bounds()[1].abs_diff_eq(max.into(), 1e-6);
        assert!(fits && (brush.volume() - volume).abs() < 1e-6, "{:?} holds {}", brush.bounds(), brush.volume());
    }
}

fn with_wall(more: &str, mode: &str) -> Window {
    let mut window = Window::with(&[], &format!("{WALL}{more}"));
    window.click(&["Blockout", mode]);
    window
}

#[test]
fn shift_makes_a_square_base() {
    let mut window = Window::with(&[], "");
    window.click(&["Blockout"]);
    window.hold(Modifiers::SHIFT);
    window.pull(Vec3::ZERO, vec3(2.0, 0.0, -0.5));
    window.hold(Modifiers::NONE);
    window.click_at(window.on_screen(vec3(2.0, 1.0, -0.5)), &[PointerButton::Primary]);
    window.assert_brush("Box", [[0.0, 0.0, -2.0], [2.0, 1.0, 0.0]], 4.0);
}

#[test]
fn in_the_front_view_a_corner_takes_the_one_behind_it_along() {
    let mut window = Window::with(&[], WALL);
    window.click(&["Camera", "Front view"]);
    window.press(Modifiers::SHIFT, Key::B);
    window.pull(vec3(1.97, 1.97, 0.0), vec3(1.97, 2.97, 0.0));
    window.assert_brush("Wall", [[-2.0, 0.0, -0.5], [2.0, 3.0, 0.0]], 5.0);
}

#[test]
fn a_floor_a_wall_stairs_and_a_doorway_land_on_the_grid() {
    let mut window = Window::with(&[], "");
    window.click(&["Blockout"]);
    window.draw_brush("Draw a box", vec3(-2.1, 0.0, -1.9), vec3(2.1, 0.0, 1.9), -0.15);
    window.assert_brush("Box", [[-2.0, -0.5, -2.0], [2.0, 0.0, 2.0]], 8.0);
    window.draw_brush("Draw a box", vec3(-1.9, 0.0, -1.9), vec3(1.9, 0.0, -1.4), 2.4);
    window.assert_brush("Box 2", [[-2.0, 0.0, -2.0], [2.0, 2.5, -1.5]], 5.0);
    window.draw_brush("Draw stairs", vec3(-1.9, 0.0, 1.4), vec3(-1.1, 0.0, -0.6), 1.1);
    window.assert_brush("Stairs", [[-2.0, 0.0, -0.5], [-1.0, 1.0, 1.5]], 1.25);
    assert_eq!(window.brush("Stairs").depth(DVec3::new(-1.5, 0.0, -0.4), DVec3::Y), 1.0);
    window.click(&["Cut an opening"]);
    window.pull(vec3(0.4, 2.1, -1.5), vec3(1.6, -0.4, -1.5));
    window.assert_brush("Box 2", [[-2.0, 0.0, -2.0], [2.0, 2.5, -1.5]], 4.0);
    assert_eq!(window.steps(), ["Create Box", "Create Box", "Create Stairs", "Cut through Box 2"]);
    assert!(window.shows("Collides") && !window.shows("Solids"));
}

#[test]
fn escape_cancels_a_sketch_or_a_drag_and_keeps_the_tool() {
    let mut window = with_wall("", "Draw a ramp");
    window.pull(vec3(0.0, 0.0, 1.0), vec3(1.0, 0.0, 2.0));
    window.press(Modifiers::NONE, Key::Escape);
    window.click_at(window.on_screen(vec3(1.0, 1.0, 2.0)), &[PointerButton::Primary]);
    window.click(&["Reshape a brush"]);
    let to = window.on_screen(vec3(0.0, 1.0, 1.0));
    window.begin_drag(window.on_screen(Vec3::Y), to, PointerButton::Primary);
    assert_eq!(window.brush("Wall").bounds()[1].z, 1.0);
    window.press(Modifiers::NONE, Key::Escape);
    window.send(Event::PointerMoved(to + egui::vec2(-40.0, 20.0)));
    window.release(to);
    assert_eq!((window.brush("Wall").bounds()[1].z, window.tree(), window.steps().len()), (0.0, "Wall".to_owned(), 0));
    assert!(window.shows("Drag a face"));
}

#[test]
fn each_edit_is_one_step() {
    let (whole, corner) = ([[-2.0, 0.0, -0.5], [2.0, 2.0, 0.0]], vec3(2.0, 2.0, 0.0));
    let deeper = [whole[0], [2.0, 2.0, 1.0]];
    for (mode, from, to, bounds, volume, solids) in [
        ("Reshape a brush", Vec3::Y, vec3(0.0, 1.0, 1.1), deeper, 12.0, 1),
        ("Reshape a brush", vec3(0.3, 2.0, 0.0), vec3(0.8, 2.0, 1.0), deeper, 8.0, 1),
        ("Reshape a brush", corner, corner + Vec3::Z, deeper, 4.0 + 8.0 / 3.0, 1),
        ("Extrude a face", Vec3::Y, vec3(0.0, 1.0, 0.9), deeper, 12.0, 2),
        ("Clip a brush", vec3(1.0, 1.9, 0.0), vec3(2.0, 1.0, 0.0), whole, 3.75, 1),
        ("Cut an opening", vec3(-0.5, 1.5, 0.0), vec3(0.5, 0.5, 0.0), whole, 3.5, 4),
    ] {
        let mut window = with_wall("", mode);
        let before = window.entity("Wall");
        window.pull(from, to);
        window.assert_brush("Wall", bounds, volume);
        assert_eq!((window.steps().len(), window.brush("Wall").solids().len()), (1, solids), "{mode}");
        window.undo();
        assert_eq!(window.entity("Wall"), before);
    }
}

#[test]
fn a_face_cannot_be_pushed_through_its_brush() {
    let mut window = with_wall("", "Reshape a brush");
    window.pull(Vec3::Y, vec3(0.0, 1.0, -2.0));
    assert_eq!((window.brush("Wall").volume().round(), window.steps().len()), (4.0, 0));
}

#[test]
fn selected_brushes_are_subtracted_and_hollowed() {
    let door = "local door = world:CreateEntity('Door')
        door:CreateComponent('Brush')
        door.transform.position, door.transform.scale = V(0, 0.5, 0), V(1, 2, 3)";
    let mut window = with_wall(door, "Reshape a brush");
    window.click(&["Door", "Subtract brushes"]);
    assert_eq!((window.tree(), window.selected()), ("Wall".to_owned(), vec!["Wall".to_owned()]));
    window.assert_brush("Wall", [[-2.0, 0.0, -0.5], [2.0, 2.0, 0.0]], 3.25);
    window.undo();
    window.fill_in("Walls", "0.25");
    window.click(&["Hollow brushes"]);
    window.assert_brush("Door", [[-0.5, -0.5, -1.5], [0.5, 1.5, 1.5]], 6.0 - 0.5 * 1.5 * 2.5);
    assert_eq!(window.steps(), ["Hollow Door"]);
}

#[test]
fn a_material_is_chosen_for_a_face_or_dropped_on_one() {
    let mut window = with_wall("Editor.CreateMaterial('Stone')", "Paint a face");
    let painted = |window: &Window| {
        Vec::from_iter(window.brush("Wall").faces().filter(|it| it.material().is_some()).map(|it| it.normal()))
    };
    window.drag(window.find("Stone"), window.on_screen(vec3(0.0, 2.0, -0.25)));
    assert_eq!(painted(&window), [DVec3::Y]);
    window.undo();
    window.click(&["Face material"]);
    window.enter("sto");
    window.click_at(window.on_screen(Vec3::Y), &[PointerButton::Primary]);
    assert_eq!((painted(&window), window.steps()), (vec![DVec3::Z], vec!["Paint Wall"]));
}

#[test]
fn orthographic_views_draw_in_one_drag_and_move_faces_by_their_outlines() {
    let mut window = Window::with(&[], "");
    window.click(&["Blockout"]);
    window.press(Modifiers::ALT, Key::T);
    window.pull(vec3(-2.1, 0.0, -0.9), vec3(-0.1, 0.0, 0.9));
    window.assert_brush("Box", [[-2.0, 0.0, -1.0], [0.0, 3.0, 1.0]], 12.0);
    window.click(&["Reshape a brush"]);
    window.pull(Vec3::ZERO, Vec3::X * -0.9);
    window.assert_brush("Box", [[-2.0, 0.0, -1.0], [-1.0, 3.0, 1.0]], 6.0);
    window.press(Modifiers::ALT, Key::F);
    window.click(&["Draw a ramp"]);
    window.pull(vec3(0.1, 0.1, 0.0), vec3(2.1, 0.9, 0.0));
    window.assert_brush("Ramp", [[0.0; 3], [2.0, 1.0, 3.0]], 3.0);
    assert!((window.brush("Ramp").depth(DVec3::new(1.5, 0.0, 1.0), DVec3::Y) - 0.75).abs() < 1e-6);
}

#[test]
fn each_tool_says_what_to_do_within_the_picture() {
    use egui_kittest::kittest::Queryable;
    let mut window = Window::with(&[], WALL);
    window.click(&["Wall"]);
    let tools = [(Key::B, "Drag the base"), (Key::M, "click both ends"), (Key::P, "Click to start a path")];
    for (key, hint) in tools.into_iter().chain([(Key::T, "Drag on a terrain"), (Key::K, "Click Add")]) {
        window.tap(key);
        let picture = window.harness.get_by_label("3D view").rect();
        assert!(picture.contains_rect(window.harness.get_by_label_contains(hint).rect()), "{hint}");
    }
}

/// `Wall` and `Twin`, 6 m to its left, are instances of one type.
fn twins(more: &str) -> Window {
    let twin = "local twin = world:Spawn(Editor.CreateType('Types/Slab', world:Find('Wall')))
        twin:SetName('Twin') twin.transform.position = V(-6, 0, 0)";
    with_wall(&format!("{twin} {more}"), "Reshape a brush")
}

fn fronts(window: &Window) -> [f64; 2] {
    ["Wall", "Twin"].map(|name| window.brush(name).bounds()[1].z)
}

#[test]
fn a_shape_is_overridden_reverted_and_applied_and_follows_its_type_otherwise() {
    let mut window = twins("");
    window.pull(Vec3::Y, vec3(0.0, 1.0, 1.0));
    assert_eq!(fronts(&window), [1.0, 0.0]);
    window.click(&["Revert all"]);
    assert_eq!(fronts(&window), [0.0, 0.0]);
    window.undo();
    window.click(&["Apply all"]);
    assert_eq!(fronts(&window), [1.0, 1.0]);
    window.undo();
    window.click(&["Edit type in place"]);
    window.pull(Vec3::Y, vec3(0.0, 1.0, 2.0));
    window.click(&["Close the type"]);
    assert_eq!(fronts(&window), [1.0, 2.0]);
}

#[test]
fn an_instance_that_is_reshaped_during_play_collides_so_and_is_offered_by_its_size() {
    const PROBE: &str = "return { gap = 0, OnUpdate = function(self)
        local hit = self.world:Raycast(Math.Vector3(0, 1, 9), Math.Vector3(0, 0, -1), 20)
        self.gap = math.round(hit.distance * 10) / 10
    end }";
    let level =
        "Editor.CreateType('Types/Slab', world:Find('Wall')) world:CreateEntity('Rod'):CreateComponent('Probe')";
    let mut window = Window::with(&[("Probe", PROBE)], &format!("{WALL}{level}"));
    let gap = |window: &Window| window.live_entity("Rod")?.components[0].values.get("gap")?.as_number();
    window.click(&["Rod"]);
    window.tap(Key::F5);
    window.wait_until(|window| gap(window) == Some(9.0));
    window.press(Modifiers::SHIFT, Key::B);
    window.pull(Vec3::Y, vec3(0.0, 1.0, 1.0));
    window.click(&["Rod"]);
    window.wait_until(|window| gap(window) == Some(8.0));
    window.tap(Key::F8);
    assert!(window.shows("4 × 2 × 0.5 m, 6 faces") && window.shows("4 × 2 × 1.5 m, 6 faces"));
    window.click(&["Keep 1 change"]);
    window.assert_brush("Wall", [[-2.0, 0.0, -0.5], [2.0, 2.0, 1.0]], 12.0);
}

#[test]
fn a_brush_is_as_it_was_drawn_in_a_type_whose_root_is_stretched() {
    let level =
        "local slab = cube('Slab') slab.transform.scale = Math.Vector3(8, 1, 6) Editor.CreateType('Types/Slab', slab)";
    let mut window = Window::with(&[], level);
    window.click(&["Slab", "Edit type", "Blockout"]);
    window.draw_brush("Draw a box", vec3(0.0, 0.5, 0.0), vec3(2.0, 0.5, 1.0), 1.0);
    window.assert_brush("Box", [[0.0, 0.5, 0.0], [2.0, 1.5, 1.0]], 2.0);
}
