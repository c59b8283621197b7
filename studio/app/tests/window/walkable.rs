//! Baking the navigation mesh.

use crate::support::Window;

const LEVEL: &str = "cube('Floor'):CreateComponent('Collider', { size = Math.Vector3(20, 0.2, 20) })
    cube('Wall', 4):CreateComponent('Collider')";
const STALE: &str = "Navigation is stale: bake";

fn baked(level: &str) -> Window {
    let mut window = Window::with(&[], level);
    window.click(&["Tools", "Bake navigation"]);
    window
}

#[test]
fn a_bake_is_one_step_and_goes_stale_when_the_ground_moves() {
    let mut window = baked(LEVEL);
    assert_eq!((window.steps(), window.entity("Walkable area").pieces().len()), (vec!["Bake navigation"], 4));
    assert!(window.shows("Baked 4 tiles of the navigation mesh") && !window.shows(STALE));
    window.click(&["Tools", "Bake navigation"]);
    assert!(window.shows("The navigation mesh is up to date") && window.steps().len() == 1);

    window.click(&["Wall"]);
    window.fill_in("Position Z", "5");
    assert!(window.shows(STALE));
    window.undo();
    assert!(!window.shows(STALE));
    window.fill_in("Position Z", "-5");
    window.click(&[STALE]);
    assert!(window.shows("Baked 2 tiles of the navigation mesh") && !window.shows(STALE));
    window.undo();
    assert!(window.shows(STALE));
}

#[test]
fn the_grid_offers_a_bake_when_a_setting_changes() {
    let mut window = baked(LEVEL);
    window.click(&["Walkable area"]);
    assert!(window.shows("The mesh is up to date."));
    let before = window.entity("Walkable area").pieces();
    window.fill_in("Agent radius", "1");
    window.click(&["Bake"]);
    assert!(window.shows("The mesh is up to date.") && window.entity("Walkable area").pieces() != before);
}

#[test]
fn the_toggle_offers_a_first_bake() {
    let mut window = Window::with(&[], LEVEL);
    window.click(&["View", "Navigation mesh", "No navigation mesh: bake"]);
    assert_eq!(window.steps(), ["Bake navigation"]);
}

#[test]
fn a_vast_world_is_refused_with_the_remedy() {
    let window = baked("cube('Floor'):CreateComponent('Collider', { size = Math.Vector3(9000, 1, 9000) })");
    assert!(window.shows("Give a NavMesh a range") && window.steps().is_empty());
}
