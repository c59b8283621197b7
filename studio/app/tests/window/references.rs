//! The reference pages that are written by hand, against what the product has.

use std::collections::BTreeSet;

use egui::Key;
use egui_kittest::kittest::NodeT;
use loam_scene::{ClassId, builtin};

use crate::support::Window;

fn page(name: &str) -> String {
    std::fs::read_to_string(format!("../../docs/{name}.md")).unwrap()
}

/// The cells of each row of the page's tables, but for their headings.
fn rows(page: &str) -> Vec<Vec<&str>> {
    let tables = page.split("\n\n").filter(|block| block.starts_with('|'));
    tables.flat_map(|table| table.lines().skip(2)).map(|row| row.split('|').skip(1).map(str::trim).collect()).collect()
}

/// "Ctrl+1 to Ctrl+3" stands for three.
fn spelt_out(keys: &str) -> Vec<String> {
    let Some((first, last)) = keys.split_once(" to ") else { return vec![keys.to_owned()] };
    let digit = |keys: &str| keys.chars().last().unwrap();
    (digit(first)..=digit(last)).map(|digit| format!("{}{digit}", &first[..first.len() - 1])).collect()
}

#[test]
fn the_page_of_shortcuts_has_the_default_keys_and_no_others() {
    let mut window = Window::with(&[], "");
    window.tap(Key::F1);
    let labels = window.harness.root().children_recursive();
    let labels = Vec::from_iter(labels.filter_map(|node| Some((node.accesskit_node().value()?, node.rect().left()))));
    let column = labels.iter().find(|(text, _)| text == "F1").unwrap().1;
    let cells = labels.iter().filter(|(_, left)| *left == column);
    let bound = BTreeSet::from_iter(cells.flat_map(|(text, _)| text.split(" or ")).map(str::to_owned));

    let page = page("shortcuts");
    // These belong to a drag or to flying, and to no action.
    let is_action = |cell: &&str| !["held", "drag", "Escape"].iter().any(|word| cell.contains(word));
    let cells = rows(&page).into_iter().map(|row| row[0]).filter(is_action);
    let keys = cells.flat_map(|cell| cell.split([',', ';'])).flat_map(|keys| keys.split(" or "));
    let written = BTreeSet::from_iter(keys.map(str::trim).flat_map(spelt_out));
    let differing = Vec::from_iter(bound.symmetric_difference(&written));
    assert!(differing.is_empty(), "docs/shortcuts.md and the editor differ in {differing:?}");
}

#[test]
fn the_page_of_components_has_each_built_in_with_links_to_its_fields_and_methods() {
    let (page, api) = (page("components"), page("lua-api"));
    let expected = BTreeSet::from_iter(builtin::addable_components().map(|class| {
        let ClassId::BuiltIn(name) = &class.id else { panic!("a script is listed as built in") };
        let anchor = name.to_lowercase();
        // The methods come first, so they have the plain anchor.
        match api.contains(&format!("\n## {name}\n")) {
            true => [format!("[`{name}`](lua-api.md#{anchor}-1)"), format!("[Methods](lua-api.md#{anchor})")],
            false => [format!("[`{name}`](lua-api.md#{anchor})"), String::new()],
        }
    }));
    let written = BTreeSet::from_iter(rows(&page).into_iter().map(|row| [row[0], row[2]].map(str::to_owned)));
    let differing = Vec::from_iter(expected.symmetric_difference(&written));
    assert!(differing.is_empty(), "docs/components.md and the built-in components differ in {differing:?}");
}
