//! The tree, the searches, the grid and the gizmo, in worlds that they do not go through within a frame.

use egui::{Event, Key, Modifiers, vec2};
use egui_kittest::kittest::{NodeT, Queryable};
use glam::Vec3;

use crate::support::Window;

/// The rows that the tree shows, from the top.
fn rows(window: &Window) -> String {
    let world = window.world();
    let row_of = |name: &str| Some(window.harness.query_all_by_label(name).find(|it| it.rect().left() < 200.0)?.rect());
    let mut shown = Vec::from_iter(world.entities().filter_map(|(_, it)| Some((row_of(it.name())?.top(), it.name()))));
    shown.sort_by(|a, b| a.0.total_cmp(&b.0));
    Vec::from_iter(shown.into_iter().map(|(_, name)| name)).join(" ")
}

/// Goes down the tree with the arrow key, which finds each row by its number.
#[track_caller]
fn assert_rows(window: &mut Window, expected: &str) {
    assert_eq!(rows(window), expected);
    let names = Vec::from_iter(expected.split(' '));
    window.click(&names[..1]);
    for name in &names[1..] {
        window.harness.key_press(Key::ArrowDown);
        window.harness.step();
        assert_eq!(window.project().selection().entities(), [window.key_of(name)]);
    }
}

#[test]
fn the_unfolded_tree_follows_edits_at_every_depth() {
    let mut window = Window::with(
        &[],
        "local a = cube('A') cube('A1', 0, a) cube('A21', 0, cube('A2', 0, a)) cube('A3', 0, a)
        cube('B') local c = cube('C') cube('C11', 0, cube('C1', 0, c)) cube('C2', 0, c) cube('D')",
    );
    window.press(Modifiers::COMMAND, Key::A);
    window.press(Modifiers::NONE, Key::ArrowRight);
    assert_rows(&mut window, "A A1 A2 A21 A3 B C C1 C11 C2 D");
    window.click(&["A21"]);
    window.press(Modifiers::NONE, Key::Delete);
    assert_rows(&mut window, "A A1 A2 A3 B C C1 C11 C2 D");
    window.drag(window.find("B"), window.find("C1"));
    assert_rows(&mut window, "A A1 A2 A3 C C1 C11 B C2 D");
    window.drag(window.find("C1"), window.find("A1") - vec2(0.0, 9.0));
    assert_rows(&mut window, "A C1 C11 B A1 A2 A3 C C2 D");
    (0..3).for_each(|_| window.undo());
    window.click(&["Collapse C1"]);
    assert_rows(&mut window, "A A1 A2 A21 A3 B C C1 C2 D");
    window.press(Modifiers::COMMAND, Key::A);
    window.press(Modifiers::NONE, Key::ArrowLeft);
    assert_rows(&mut window, "A B C D");
}

#[test]
fn the_end_of_a_deep_chain_is_found_renamed_and_brought_back() {
    let mut window =
        Window::with(&[], "local last for i = 1, 3000 do last = world:CreateEntity('Link ' .. i, last) end");
    crate::palette::choose(&mut window, "@link 3000");
    assert!(window.shows("Link 2999") && !window.shows("Link 1500"));
    window.press(Modifiers::NONE, Key::F2);
    window.enter("Anchor");
    window.press(Modifiers::COMMAND, Key::A);
    window.press(Modifiers::NONE, Key::Delete);
    assert!(window.world().is_empty());
    window.undo();
    assert_eq!(window.world().lineage(window.key_of("Anchor")).count(), 3000);
}

#[test]
fn a_large_world_is_searched_and_a_large_selection_gets_its_grid_and_gizmo() {
    let mut window = Window::with(
        &[],
        "local group = world:CreateEntity('Group')
        for i = 1, 12500 do world:CreateEntity('Post ' .. i, group) end
        world:Find('Post 7').transform.position = Math.Vector3(1, 0, 0)
        world:CreateEntity('Lantern', group):CreateComponent('Light')",
    )
    .crash_and_reopen();
    for (typed, found) in [("12499 post 99", "Post 12499"), ("11111", "Post 11111"), ("light", "Lantern")] {
        window.fill_in("Search entities", typed);
        assert!(window.shows(found) && !window.shows("Post 12498"));
    }
    window.fill_in("Search entities", "gate");
    assert!(window.shows("Nothing matches"));
    window.click(&["Clear search"]);
    for (typed, found) in [("@p12500", "Post 12500"), ("@post 9", "Post 9"), ("@t", "Post 1")] {
        window.press(Modifiers::COMMAND | Modifiers::SHIFT, Key::P);
        window.send(Event::Text(typed.to_owned()));
        assert!(window.harness.query_all_by_label(found).next().is_some(), "{typed}");
        window.press(Modifiers::NONE, Key::Escape);
    }

    window.press(Modifiers::COMMAND, Key::A);
    let shared = |label| window.harness.get_by_label(label).accesskit_node().numeric_value();
    assert_eq!((shared("Position X"), shared("Position Y")), (None, Some(0.0)));
    let pivot = window.on_screen(Vec3::ZERO);
    window.drag(pivot, pivot + vec2(40.0, 0.0));
    assert_eq!(window.steps().last(), Some(&"Move Group"));
}

#[test]
fn a_reference_is_found_in_a_large_world() {
    let mut window = Window::with(
        &[("Lock", "return { opener = Field.Entity() }")],
        "world:CreateEntity('Door'):CreateComponent('Lock')
        for i = 1, 12500 do world:CreateEntity('Post ' .. i) end",
    );
    window.click(&["Door"]);
    for name in ["Post 12500", "Post 12499"] {
        window.fill_in("Opener", name);
        assert_eq!(window.field("Door", "opener").as_entity(), Some(window.key_of(name)));
    }
}
