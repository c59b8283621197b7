use egui::{Key, Modifiers, PointerButton};
use glam::Vec3;

use super::pair::Pair;
use crate::support::Window;

#[track_caller]
fn assert_stands_at(window: &Window, label: &str, x: f32) {
    let (shown, expected) = (window.find(label), window.on_screen(Vec3::X * x));
    assert!(shown.distance(expected) < 1.0, "{label}: {shown} is not {expected}");
}

#[test]
fn what_was_moved_or_deleted_leaves_a_ghost_that_cannot_be_picked() {
    let pair = Pair::with(|me| {
        me.edit(
            "cube('Crate', 2, cube('Cart', 1)) cube('Lid', 0, cube('Barrel', -3)) cube('Renamed', 5) cube('Post', -6)
            world:CreateEntity('Spawn')",
        )
    });
    let edit = "place('Crate', 6) world:Find('Barrel'):Destroy() place('Spawn', -5) world:Find('Renamed'):SetName('R')";
    let mut window = pair.mine.edit(edit).open();
    window.press(Modifiers::NONE, Key::F);
    assert!(window.shows("Since the last commit: 2 moved 1 deleted") && !window.shows("Lid was"));
    assert_stands_at(&window, "Crate was moved from here", 3.0);
    assert_stands_at(&window, "Barrel was deleted from here", -3.0);
    assert_stands_at(&window, "Spawn was moved from here", 0.0);
    window.click(&["R"]);
    window.click_at(window.on_screen(Vec3::X * -3.0), &[PointerButton::Primary]);
    assert_eq!(window.selected(), [""; 0]);
    window.undo();
    assert!(!window.shows("from here") && !window.shows("Since the last commit"));
}

#[test]
fn a_part_of_an_instance_leaves_a_ghost_where_its_type_had_it() {
    let pair =
        Pair::with(|me| me.edit("local lamp = cube('Lamp', 1) cube('Bulb', 2, lamp) Editor.CreateType('Post', lamp)"));
    let mut window = pair.mine.edit("place('Bulb', 4)").open();
    window.press(Modifiers::NONE, Key::F);
    assert_stands_at(&window, "Bulb was moved from here", 3.0);
}

#[test]
fn ghosts_stay_out_of_a_game_and_can_be_hidden() {
    let mut window = Pair::with(|me| me.edit("cube('Crate')")).mine.edit("place('Crate', 2)").open();
    window.press(Modifiers::NONE, Key::F5);
    window.press(Modifiers::NONE, Key::F4);
    assert!(!window.shows("moved"));
    window.press(Modifiers::NONE, Key::F8);
    assert!(window.shows("Crate was moved"));
    window.click(&["Hide the ghosts"]);
    assert!(!window.shows("moved"));
}

#[test]
fn of_too_many_ghosts_the_selected_entity_s_is_among_those_shown() {
    let pair = Pair::with(|me| me.edit("for i = 1, 700 do cube(`Crate {i}`, i / 700) end"));
    let edit = "for _, crate in world:GetEntities() do crate.transform.position += Math.Vector3(0, 1, 0) end";
    let mut window = pair.mine.edit(edit).open();
    assert!(window.shows("700 moved (500 shown)"));
    let left_out = (1..=700).find(|number| !window.shows(&format!("Crate {number} was moved"))).unwrap();
    window.fill_in("Search entities", &format!("Crate {left_out}"));
    window.click(&[&format!("Crate {left_out}")]);
    assert!(window.shows(&format!("Crate {left_out} was moved")));
}

#[test]
fn both_sides_of_a_conflict_stand_in_their_world_and_a_button_goes_there() {
    let pair =
        Pair::with(|me| me.edit("Editor.CreateWorld('Worlds/Cave'):CreateEntity('Bat'):CreateComponent('Mesh')"));
    let mut window = pair.in_conflict(
        |me| me.edit("Editor.OpenWorld('Worlds/Cave'):Find('Bat').transform.position = Math.Vector3(200, 0, 0)"),
        |them| them.edit("Editor.OpenWorld('Worlds/Cave'):Find('Bat').transform.position = Math.Vector3(230, 0, 0)"),
    );
    assert!(!window.shows(", in the viewport"));
    window.click(&["Show in the viewport"]);
    assert_eq!(window.selected(), ["Bat"]);
    let viewport = egui_kittest::kittest::Queryable::get_by_label(&window.harness, "3D view").rect();
    for (label, x) in [("Mine, in the viewport", 200.0), ("Theirs, in the viewport", 230.0)] {
        let place = window.on_screen(Vec3::X * x);
        assert!(viewport.contains(place) && window.find(label).distance(place) < 50.0, "{label}");
    }
    assert!(window.on_screen(Vec3::X * 200.0).distance(window.on_screen(Vec3::X * 230.0)) > 200.0);
}

#[test]
fn a_side_that_deleted_the_entity_says_so_beside_the_other() {
    let pair = Pair::with(|me| me.edit("cube('Crate')"));
    let window = pair.in_conflict(|me| me.edit("world:Find('Crate'):Destroy()"), |them| them.edit("place('Crate', 1)"));
    assert!(window.shows("Mine: deleted, in the viewport") && window.shows("Theirs, in the viewport"));
}

#[test]
fn an_open_commit_shows_its_own_ghosts_in_place_of_the_uncommitted_ones() {
    let mut me = Pair::with(|me| me.edit("cube('Crate', 1) cube('Lamp', -1)")).mine.edit("place('Crate', 2)");
    me.operate(loam_edit::team::Operation::Commit { message: Some("Shove".to_owned()) });
    let mut window = me.edit("place('Crate', 3) place('Lamp', -2)").open();
    assert_stands_at(&window, "Crate was moved from here", 2.0);
    window.click(&["Team", "Commit history", "Shove"]);
    assert_stands_at(&window, "Crate was moved from here", 1.0);
    assert!(window.shows("In commit") && !window.shows("Lamp was moved"));
}

#[test]
fn the_sides_differ_in_place_only_by_what_is_in_dispute() {
    let pair = Pair::with(|me| me.edit("cube('Crate', 0, cube('Cart')) cube('Lamp') cube('Cup') cube('Shelf', 3)"));
    let mut window = pair.in_conflict(
        |me| {
            me.edit(
                "place('Cart', 9) place('Crate', 1) place('Lamp', -4) world:Find('Lamp'):SetName('Light')
                world:Find('Cup'):SetParent(world:Find('Cart')) place('Cup', 0)",
            )
        },
        |them| {
            them.edit(
                "place('Crate', 5) world:Find('Lamp'):SetName('Torch')
                world:Find('Cup'):SetParent(world:Find('Shelf')) place('Cup', 0)",
            )
        },
    );
    for (conflict, x) in [("Cart/Crate: Transform.position", 14.0), ("Light: name", -4.0), ("Cart/Cup: parent", 3.0)] {
        window.click(&[&format!("{conflict} was changed on both sides")]);
        let offset = window.find("Theirs, in the viewport").x - window.on_screen(Vec3::X * x).x;
        assert!(offset.abs() < 40.0, "{conflict}: {offset}");
    }
}
