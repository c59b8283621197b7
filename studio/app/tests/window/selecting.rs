use egui::{Key, Modifiers, PointerButton};
use glam::Vec3;

use crate::support::Window;

fn click_on(window: &mut Window, point: Vec3) -> Vec<String> {
    window.click_at(window.on_screen(point), &[PointerButton::Primary]);
    window.selected()
}

#[test]
fn clicks_on_one_spot_go_through_what_overlaps_there_even_under_the_gizmo() {
    let mut window = Window::with(
        &[],
        "for z, name in { 'Far', 'Middle', 'Near' } do cube(name).transform.position = Math.Vector3(0, 0, z * 2) end",
    );
    window.press(Modifiers::ALT, Key::F);
    for expected in ["Near", "Middle", "Far", "Near"] {
        assert_eq!(click_on(&mut window, Vec3::ZERO), [expected]);
    }
    assert!(window.steps().is_empty());
}

#[test]
fn isolating_shows_only_the_selection_and_what_is_made_meanwhile_and_is_no_edit() {
    let mut window = Window::with(&[], "cube('Child', 3, cube('A')) cube('B', -3)");
    window.click(&["A"]);
    window.press(Modifiers::NONE, Key::Slash);
    assert!(click_on(&mut window, Vec3::X * -3.0).is_empty());
    assert_eq!(click_on(&mut window, Vec3::X * 3.0), ["A/Child"]);
    assert!(window.steps().is_empty());
    window.press(Modifiers::COMMAND, Key::D);
    window.press(Modifiers::COMMAND, Key::A);
    assert_eq!((window.selected().len(), window.world().len()), (3, 4));
    window.click(&["Show everything again"]);
    assert_eq!(click_on(&mut window, Vec3::X * -3.0), ["B"]);
    assert!(!window.shows("Show everything again"));
}

#[test]
fn entities_are_selected_by_type_and_by_component() {
    let mut window = Window::with(
        &[],
        "local post = cube('Post') world:CreateEntity('Bulb', post):CreateComponent('Light')
        world:Spawn(Editor.CreateType('Types/Post', post)):SetName('Other')
        cube('Box') cube('Crate') world:CreateEntity('Sun'):CreateComponent('Light')",
    );
    window.click(&["Other", "Edit", "Select all of the same type"]);
    assert_eq!(window.selected(), ["Other", "Post"]);
    window.click(&["Box"]);
    window.press(Modifiers::SHIFT, Key::G);
    assert_eq!(window.selected(), ["Box", "Crate"]);
    for (typed, expected) in [("light", &["Other/Bulb", "Post/Bulb", "Sun"][..]), ("post", &["Other", "Post"])] {
        window.click(&["Select by type or component"]);
        window.enter(typed);
        assert_eq!(window.selected(), expected);
    }
    window.click(&["Create", "Camera", "Box", "Select by type or component"]);
    window.enter("camera");
    assert_eq!(window.selected(), ["Camera"], "the list is made anew each time that it opens");
}

#[test]
fn playing_ends_an_isolation() {
    let mut window = Window::with(&[], "cube('A') cube('B', -3)");
    window.click(&["A", "Isolate selection"]);
    window.press(Modifiers::NONE, Key::F5);
    window.press(Modifiers::NONE, Key::F8);
    assert!(!window.shows("Show everything again"));
    assert_eq!(click_on(&mut window, Vec3::X * -3.0), ["B"]);
}

#[test]
fn icons_follow_a_game_that_is_seen_through_the_editors_camera() {
    const MOVER: &str = "return { OnUpdate = function(self)
        self.transform.position = Math.Vector3(3, 0, 0)
        if self.world:Find('Zone') then return end
        local zone = self.world:CreateEntity('Zone')
        zone.transform.position = Math.Vector3(-3, 0, 0)
        zone:CreateComponent('Collider', { trigger = true })
    end }";
    let lua = "local cart = world:CreateEntity('Cart') cart:CreateComponent('Mover')
        world:CreateEntity('Lamp', cart):CreateComponent('Light')";
    let mut window = Window::with(&[("Mover", MOVER)], lua);
    window.tap(Key::F5);
    window.wait_until(|window| window.shows("Zone") && window.live_entity("Cart").unwrap().local().position.x == 3.0);
    for (x, name) in [(3.0, "Lamp"), (-3.0, "Zone")] {
        window.click_at(window.on_screen(Vec3::X * x), &[PointerButton::Primary]);
        assert!(window.shows(&format!("Properties of {name}")), "{name}");
    }
}
