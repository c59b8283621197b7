use egui::{Color32, Pos2, Shape};
use glam::Vec3;
use loam_ui_assets::Tokens;

use crate::support::Window;

const SETUP: &str =
    "cube('Wall', -2):CreateComponent('Collider') cube('Zone', 2):CreateComponent('Collider', { trigger = true })";

/// The ends of the lines of this colour in the last frame.
fn ends(window: &Window, color: Color32) -> Vec<Pos2> {
    let ends = window.harness.output().shapes.iter().filter_map(|clipped| match clipped.shape {
        Shape::LineSegment { points, stroke } if stroke.color == color => Some(points),
        _ => None,
    });
    ends.flatten().collect()
}

fn is_outlined_at(window: &Window, color: Color32, corner: Vec3) -> bool {
    ends(window, color).iter().any(|end| end.distance(window.on_screen(corner)) < 0.5)
}

#[test]
fn the_selected_collider_is_outlined_and_follows_edits() {
    let (mut window, solid) = (Window::with(&[], SETUP), Tokens::DARK.success);
    assert_eq!(ends(&window, solid), []);
    window.click(&["Wall"]);
    assert!(is_outlined_at(&window, solid, Vec3::new(-1.5, 0.5, 0.5)));
    window.fill_in("Position Y", "1");
    assert!(is_outlined_at(&window, solid, Vec3::new(-1.5, 1.5, 0.5)));
    window.fill_in("Scale X", "2");
    assert!(is_outlined_at(&window, solid, Vec3::new(-1.0, 1.5, 0.5)));
    window.click(&["Zone"]);
    assert!(is_outlined_at(&window, Tokens::DARK.warning, Vec3::new(2.5, 0.5, 0.5)));
    assert_eq!(ends(&window, solid), []);
}

#[test]
fn nearby_colliders_are_shown_on_request() {
    let (mut window, faint) = (Window::with(&[], SETUP), Tokens::DARK.success.gamma_multiply(0.55));
    window.click(&["Nearby colliders"]);
    assert!(is_outlined_at(&window, faint, Vec3::new(-1.5, 0.5, 0.5)));
    window.click(&["Nearby colliders"]);
    assert_eq!(ends(&window, faint), []);
}

#[test]
fn the_create_menu_makes_physical_things() {
    let mut window = Window::with(&[], "");
    window.click(&["Create", "Rigid body", "Create", "Trigger zone"]);
    assert_eq!((window.entity("Body").components.len(), window.field("Body", "kind")), (3, "Dynamic".into()));
    assert_eq!((window.field("Trigger", "trigger"), window.steps().len()), (true.into(), 2));
}

#[test]
fn a_collider_is_outlined_around_the_mesh_that_a_script_makes() {
    const SAIL: &str = "C = {} function C:OnInit() local V = Math.Vector3
        self.entity:GetComponent('Mesh'):SetGeometry({ positions = { V(), V(2, 0, 0), V(0, 2, 1) } }) end";
    let setup = "local mast = cube('Mast') mast:CreateComponent('Collider') mast:CreateComponent('Sail')";
    let mut window = Window::with(&[("Sail", SAIL)], setup);
    window.click(&["Mast"]);
    assert!(is_outlined_at(&window, Tokens::DARK.success, Vec3::new(0.0, 2.0, 1.0)));
}
