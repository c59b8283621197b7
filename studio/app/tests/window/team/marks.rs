use egui::{Key, Modifiers};
use egui_kittest::kittest::{NodeT, Queryable};
use loam_edit::team::Operation;

use super::pair::Pair;
use crate::support::Window;

const MARKS: [(&str, &str); 5] = [
    (": Added since the last commit", "added"),
    (": Changed since the last commit", "changed"),
    (": In conflict. Choose a side in the Team panel", "conflict"),
    (": Something inside has changed since the last commit", "holds changes"),
    (": Something inside is in conflict", "holds a conflict"),
];

/// The marks on the rows and tiles of these names.
fn marks(window: &Window, names: &[&str]) -> String {
    let of = |name: &&str| {
        let is_shown = |text: &str| window.harness.query_all_by_label(&format!("{name}{text}")).next().is_some();
        MARKS.iter().find(|(text, _)| is_shown(text)).map(|(_, mark)| format!("{name} {mark}"))
    };
    Vec::from_iter(names.iter().filter_map(of)).join(", ")
}

#[test]
fn the_tree_marks_what_is_not_committed_and_a_folded_parent_speaks_for_its_children() {
    let pair = Pair::with(|me| me.edit("cube('Lever', 1, cube('Gate')) cube('Still') cube('Cup', 0, cube('Shelf'))"));
    let mut window = pair.mine.edit("place('Lever', 2) cube('New') world:Find('Cup'):Destroy()").open();
    let all = ["Gate", "Lever", "Still", "Shelf", "New"];
    assert_eq!(marks(&window, &all), "Gate holds changes, Shelf holds changes, New added");
    window.click(&["Expand Gate", "Still"]);
    window.fill_in("Position X", "4");
    assert_eq!(marks(&window, &all), "Lever changed, Still changed, Shelf holds changes, New added");
    window.undo();
    window.undo();
    assert_eq!(marks(&window, &all), "");
}

#[test]
fn a_first_override_is_a_change_and_not_an_addition() {
    let pair =
        Pair::with(|me| me.edit("local lamp = cube('Lamp') cube('Bulb', 0, lamp) Editor.CreateType('Post', lamp)"));
    let mut window = pair.mine.edit("place('Bulb', 2)").open();
    window.click(&["Expand Lamp"]);
    assert_eq!(marks(&window, &["Lamp", "Bulb"]), "Bulb changed");
}

#[test]
fn assets_and_their_folders_are_marked_until_a_commit() {
    let pair =
        Pair::with(|me| me.write("Door", "return {}").write("Key", "return {}").paint("Moss", 2).paint("Bark", 4));
    let me = pair.mine.write("Door", "return { speed = 1 }").write("Fan", "return {}").delete("Textures/Moss");
    let all = ["Scripts", "Textures", "Worlds", "Door", "Key", "Fan"];
    let mut window = me.open();
    window.double_click("Scripts");
    assert_eq!(marks(&window, &all), "Scripts holds changes, Textures holds changes, Door changed, Fan added");

    let mut them = pair.theirs.write("Door", "return { speed = 2 }");
    them.operate(Operation::Commit { message: None });
    let mut window = them.open();
    window.double_click("Scripts");
    assert!(window.shows("Door") && marks(&window, &all).is_empty());
}

#[test]
fn a_conflict_outranks_a_change_on_its_row_and_on_what_holds_it() {
    let pair = Pair::with(|me| me.edit("cube('Lever', 1, cube('Gate'))"));
    let mut window = pair.in_conflict(|me| me.edit("place('Lever', 2)"), |them| them.edit("place('Lever', 3)"));
    window.click(&["Gate"]);
    window.fill_in("Position Y", "1");
    window.click(&["Assets tab"]);
    let all = ["Gate", "Lever", "Worlds", "Main"];
    assert_eq!(marks(&window, &all), "Gate holds a conflict, Worlds holds a conflict");
    window.click(&["Expand Gate"]);
    window.double_click("Worlds");
    assert_eq!(marks(&window, &all), "Gate changed, Lever conflict, Worlds holds a conflict, Main conflict");
}

#[test]
fn only_the_rows_in_view_get_a_mark() {
    let mut window = Pair::with(|me| me).mine.edit("for i = 1, 3000 do world:CreateEntity(`Seed {i}`) end").open();
    let marked = |window: &Window| {
        let marks = window.harness.query_all_by_label_contains(MARKS[0].0);
        Vec::from_iter(marks.filter_map(|node| node.accesskit_node().label()))
    };
    assert!((10..60).contains(&marked(&window).len()));
    window.click(&["Seed 1"]);
    window.press(Modifiers::NONE, Key::End);
    assert!(marked(&window).len() < 60 && marks(&window, &["Seed 3000"]) == "Seed 3000 added");
}
