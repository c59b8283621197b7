use egui::{Key, Modifiers, PointerButton};
use glam::{Vec3, vec3};

use crate::support::Window;
use crate::viewport::with_cube_selected;

#[test]
fn an_array_shows_as_its_options_change_and_is_one_step() {
    let mut window = with_cube_selected("cube('A')");
    window.click(&["Arrange", "Array…"]);
    assert_eq!(window.tree(), "A, A 2, A 3, A 4");
    window.fill_in("Copies", "12");
    window.fill_in("Step X", "1.5");
    window.assert_at("A 12", Vec3::X * 16.5);
    window.click(&["Circle"]);
    window.assert_at("A 7", Vec3::Z * -4.0);
    assert!(window.steps().is_empty());
    window.click(&["Apply"]);
    assert_eq!((window.steps(), window.selected().len()), (vec!["Make an array of A"], 12));
    window.undo();
    assert_eq!(window.tree(), "A");
}

#[test]
fn escape_cancel_and_undo_each_take_back_what_a_tool_shows() {
    let ways: [fn(&mut Window); 3] =
        [|window| window.press(Modifiers::NONE, Key::Escape), |window| window.click(&["Cancel"]), Window::undo];
    let mut window = with_cube_selected("cube('A')");
    for cancel in ways {
        window.click(&["Arrange", "Mirror…"]);
        assert_eq!(window.tree(), "A, A 2");
        cancel(&mut window);
        assert_eq!((window.tree(), window.steps().len(), window.shows("Apply")), ("A".into(), 0, false));
    }
}

#[test]
fn a_mirror_is_put_with_the_mouse_and_selecting_something_keeps_it() {
    let mut window = with_cube_selected("cube('A') cube('B', -4)");
    window.click(&["Snap", "Arrange", "Mirror…"]);
    window.click_at(window.on_screen(vec3(1.4, 0.0, 1.0)), &[PointerButton::Primary]);
    window.click(&["B"]);
    window.assert_at("A 2", Vec3::X * 3.0);
    assert_eq!((window.steps(), window.entity("A 2").local().scale), (vec!["Mirror A"], vec3(-1.0, 1.0, 1.0)));
}

#[test]
fn entities_are_aligned_distributed_varied_and_dropped() {
    let row = "cube('A') cube('B', 1).transform.position = Math.Vector3(1, 2, 0.5) cube('C', 6)";
    let mut window = Window::with(&[], row);
    window.select(&["A", "B", "C"]);
    window.click(&["Arrange", "Align or distribute…", "Apply", "Arrange", "Align or distribute…", "Distribute"]);
    window.press(Modifiers::NONE, Key::Enter);
    window.press(Modifiers::NONE, Key::End);
    window.assert_at("B", vec3(3.0, 0.5, 0.0));
    window.click(&["Arrange", "Random yaw and scale…", "Shuffle", "Apply"]);
    assert_ne!(window.entity("A").local().rotation, window.entity("B").local().rotation);
    assert_eq!(window.steps(), ["Align", "Distribute", "Drop", "Vary"].map(|verb| format!("{verb} 3 entities")));
}

#[test]
fn the_selection_is_replaced_with_the_asset_that_is_clicked() {
    let mut window = Window::with(&[], "cube('A', 2) cube('B', 4)");
    window.import_sails(&["boat"]);
    window.click(&["A", "boat", "Arrange", "Replace selection with asset"]);
    assert!(window.tree().starts_with("boat") && window.tree().ends_with(", B"), "{}", window.tree());
    window.assert_at("boat", Vec3::X * 2.0);
}
