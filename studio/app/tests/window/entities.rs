use egui::{Event, Key, Modifiers, vec2};
use egui_kittest::kittest::Queryable;

use crate::support::Window;

fn three() -> Window {
    Window::with(&[], "cube('A', -2) cube('B', 0) cube('C', 2)")
}

#[test]
fn the_create_menu_adds_numbered_shapes_that_undo_takes_back() {
    let mut window = Window::with(&[], "");
    assert!(window.shows("This world is empty"));
    window.click(&["Create", "Sphere"]);
    window.press(Modifiers::COMMAND, Key::D);
    assert_eq!(window.tree(), "Sphere, Sphere 2");
    assert_eq!(window.field("Sphere 2", "shape"), "Sphere".into());
    window.undo();
    assert_eq!((window.tree(), window.selected()), ("Sphere".into(), vec!["Sphere".into()]));
    window.press(Modifiers::COMMAND | Modifiers::SHIFT, Key::Z);
    assert_eq!(window.selected(), ["Sphere 2"]);
}

#[test]
fn shift_selects_a_range_and_ctrl_toggles() {
    let mut window = three();
    window.click(&["A"]);
    window.hold(Modifiers::SHIFT);
    window.click(&["C"]);
    assert_eq!(window.selected(), ["A", "B", "C"]);
    window.hold(Modifiers::COMMAND);
    window.click(&["B"]);
    assert_eq!(window.selected(), ["A", "C"]);
}

#[test]
fn a_name_in_any_alphabet_can_be_typed_and_tool_keys_stay_out_of_it() {
    let mut window = three();
    window.click(&["B"]);
    window.press(Modifiers::NONE, Key::F2);
    window.press(Modifiers::NONE, Key::H);
    window.press(Modifiers::NONE, Key::Delete);
    window.enter("Πύλη \"门\" Дверь");
    assert_eq!(window.tree(), "A, Πύλη \"门\" Дверь, C");
    assert_eq!(window.steps().len(), 1);
}

#[test]
fn dragging_rows_reorders_and_reparents_keeping_the_pose() {
    let mut window = three();
    window.drag(window.find("C"), window.find("A") - vec2(0.0, 9.0));
    assert_eq!(window.tree(), "C, A, B");
    window.drag(window.find("C"), window.find("A"));
    assert_eq!(window.tree(), "A, A/C, B");
    assert_eq!(window.entity("C").local().position.x, 4.0);
}

#[test]
fn dragging_a_parent_into_its_child_is_refused_with_the_reason() {
    let mut window = Window::with(&[], "cube('Child', 1, cube('Parent'))");
    window.click(&["Expand Parent"]);
    window.drag(window.find("Parent"), window.find("Child"));
    assert_eq!(window.tree(), "Parent, Parent/Child");
    assert!(window.shows("cannot go inside itself"));
}

#[test]
fn group_duplicate_cut_paste_and_delete_are_each_one_step() {
    let mut window = three();
    window.click(&["B"]);
    window.press(Modifiers::COMMAND, Key::G);
    assert_eq!(window.tree(), "A, Group, Group/B, C");
    window.press(Modifiers::COMMAND, Key::D);
    assert_eq!(window.tree(), "A, Group, Group/B, Group 2, Group 2/B, C");
    window.send(Event::Cut);
    window.click(&["C"]);
    window.send(Event::Paste("Group 2".into()));
    assert_eq!(window.tree(), "A, Group, Group/B, C, Group 2, Group 2/B");
    window.select(&["A", "Group"]);
    window.press(Modifiers::NONE, Key::Delete);
    assert_eq!(window.steps(), ["Group B", "Duplicate Group", "Cut Group 2", "Paste", "Delete 2 entities"]);

    window.click(&["History tab", "Start of the history"]);
    assert_eq!(window.tree(), "A, B, C");
}

#[test]
fn rows_hide_and_lock_and_the_grid_deactivates_and_tags() {
    let mut window = three();
    window.click(&["B", "Hide B", "Lock B", "Active", "Add to Tags"]);
    window.enter("enemy");
    let entity = window.entity("B");
    assert!(entity.is_hidden() && entity.is_locked() && !entity.is_active());
    assert_eq!(Vec::from_iter(entity.tags()), ["enemy"]);

    window.fill_in("Search entities", "ENEM");
    assert!(window.harness.query_by_label("B").is_some() && window.harness.query_by_label("A").is_none());
}

#[test]
fn only_the_rows_on_screen_exist_and_a_match_is_revealed() {
    let mut window =
        Window::with(&[], "local root = cube('Root') for i = 1, 3000 do world:CreateEntity('row ' .. i, root) end");
    window.fill_in("Search entities", "row 2999");
    window.click(&["row 2999", "Clear search"]);
    assert!(window.harness.query_by_label("row 2998").is_some());
    assert!(window.harness.query_all_by_label_contains("row ").count() < 200);
    window.press(Modifiers::NONE, Key::ArrowDown);
    assert_eq!(window.selected(), ["Root/row 3000"]);
}

#[test]
fn shortcuts_that_arrive_in_one_frame_each_see_what_the_one_before_did() {
    let mut window = three();
    for key in [Key::A, Key::G, Key::D] {
        let event =
            |pressed| Event::Key { key, physical_key: None, pressed, repeat: false, modifiers: Modifiers::COMMAND };
        window.harness.input_mut().events.extend([true, false].map(event));
    }
    window.settle();
    assert_eq!(window.steps(), ["Group 3 entities", "Duplicate Group"]);
}

#[test]
fn a_new_spot_light_shines_on_the_ground_beneath_it() {
    let mut window = Window::with(&[], "");
    window.click(&["Create", "Spot light"]);
    assert!((window.entity("Spot light").local().rotation * glam::Vec3::NEG_Z).abs_diff_eq(glam::Vec3::NEG_Y, 1e-5));
}

#[test]
fn the_keys_alone_walk_fold_and_rename() {
    let mut window = Window::with(&[], "cube('Child', 1, cube('Parent')) for i = 1, 90 do cube(`Post {i}`) end");
    let mut after = |keys: &[Key]| {
        keys.iter().for_each(|key| window.tap(*key));
        window.selected().join(", ")
    };
    assert_eq!(after(&[Key::ArrowDown]), "Parent");
    assert_eq!(after(&[Key::ArrowRight, Key::ArrowRight]), "Parent/Child");
    assert_eq!(after(&[Key::ArrowLeft, Key::ArrowLeft, Key::ArrowDown]), "Post 1");
    assert_eq!(after(&[Key::End]), "Post 90");
    assert_ne!(after(&[Key::PageUp, Key::ArrowDown]), "Post 90");
    assert_eq!(after(&[Key::PageDown]), "Post 90");
    assert_eq!(after(&[Key::Home]), "Parent");
    window.tap(Key::F2);
    window.enter("Tower");
    window.tap(Key::ArrowDown);
    window.tap(Key::Delete);
    assert_eq!(window.steps(), ["Rename Parent to Tower", "Delete Post 1"]);
}

#[test]
fn shift_and_the_arrows_grow_a_range_and_shrink_it_again() {
    let mut window = three();
    window.click(&["B"]);
    let mut after = |key| {
        window.press(Modifiers::SHIFT, key);
        window.selected().concat()
    };
    assert_eq!([Key::ArrowDown, Key::ArrowUp, Key::ArrowUp, Key::End].map(&mut after), ["BC", "B", "AB", "BC"]);
}

#[test]
fn down_leads_from_the_search_field_to_what_it_found() {
    let mut window = Window::with(&[], "cube('Wall') cube('North gate') cube('Well') cube('South gate')");
    window.click(&["Wall", "Search entities"]);
    window.send(Event::Text("gate".to_owned()));
    window.tap(Key::ArrowDown);
    assert_eq!(window.selected(), ["North gate"]);
    window.tap(Key::ArrowDown);
    assert_eq!(window.selected(), ["South gate"]);
}

#[test]
fn shift_f10_opens_the_menu_with_the_keyboard_in_it() {
    let mut window = three();
    window.tap(Key::ArrowDown);
    window.press(Modifiers::SHIFT, Key::F10);
    window.tap(Key::Escape);
    assert!(!window.shows("Paste as child"));
    window.press(Modifiers::SHIFT, Key::F10);
    // Past Cut and Copy. There is nothing to paste.
    [Key::ArrowDown, Key::ArrowDown, Key::Enter].into_iter().for_each(|key| window.tap(key));
    assert_eq!((window.steps(), window.shows("Paste as child")), (vec!["Duplicate A"], false));
    window.tap(Key::ArrowDown);
    assert_eq!(window.selected(), ["B"]);
}
