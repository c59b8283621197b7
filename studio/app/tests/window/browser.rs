use egui::{Key, Modifiers};
use egui_kittest::kittest::Queryable;

use crate::support::Window;

fn with_materials() -> Window {
    Window::with(&[], "for _, name in { 'Tile 10', 'Tile 2', 'brass', 'Old/Rust' } do Editor.CreateMaterial(name) end")
}

#[test]
fn assets_are_sorted_by_name_with_numbers_in_order_and_by_kind_and_size() {
    let scripts = &[("Zone", "return {} -- a script that is far larger than any material"), ("Axe", "return {}")];
    let mut window = Window::with(scripts, "Editor.CreateMaterial('Tile 10') Editor.CreateMaterial('Tile 2')");
    let names = ["Zone", "Tile 10", "Tile 2", "Axe"];
    assert_eq!(window.in_order(&names), ["Axe", "Tile 2", "Tile 10", "Zone"]);
    window.click(&["Show as a list", "Kind column"]);
    assert_eq!(window.in_order(&names), ["Tile 2", "Tile 10", "Axe", "Zone"]);
    window.click(&["Size column"]);
    assert_eq!(window.in_order(&names)[..2], ["Zone", "Axe"]);
    window.click(&["Size column"]);
    assert_eq!(window.crash_and_reopen().in_order(&names)[2..], ["Axe", "Zone"]);
}

#[test]
fn the_titles_stand_over_their_columns_with_a_scroll_bar_or_without() {
    let overhangs = [1, 60].map(|count| {
        let mut window = Window::with(&[], &format!("for n = 1, {count} do Editor.CreateMaterial('Tile ' .. n) end"));
        window.click(&["Show as a list"]);
        let right = |label| window.harness.get_by_label(label).rect().right();
        right("Tile 1") - right("Size column")
    });
    assert_eq!(overhangs, [loam_ui_assets::Tokens::SPACE_SMALL; 2]);
}

#[test]
fn search_covers_the_project_and_a_kind_brings_out_the_parts_of_models() {
    let mut window = with_materials();
    window.import_sails(&["boat"]);
    let names = ["boat", "Rust", "brass", "Cloth (material)", "Sheet (mesh)"];
    window.click(&["Filter by kind", "Material"]);
    assert_eq!(window.in_order(&names), ["Cloth (material)"]);
    window.click(&["Filter by kind", "All kinds"]);
    for (typed, found) in [("RUST", "Rust"), ("boat", "boat"), ("sheet", "Sheet (mesh)")] {
        window.fill_in("Search assets", typed);
        assert_eq!(window.in_order(&names), [found]);
    }
    window.fill_in("Search assets", "nothing like it");
    assert!(window.shows("Nothing matches"));
}

#[test]
fn the_keyboard_walks_selects_opens_renames_and_deletes() {
    let mut window = with_materials();
    window.click(&["brass"]);
    window.press(Modifiers::NONE, Key::ArrowRight);
    window.press(Modifiers::NONE, Key::F2);
    window.enter("Tile 3");
    window.hold(Modifiers::SHIFT);
    window.press(Modifiers::SHIFT, Key::ArrowRight);
    window.hold(Modifiers::NONE);
    window.press(Modifiers::NONE, Key::Delete);
    assert_eq!(window.steps(), ["Rename Tile 2 to Tile 3", "Delete 2 assets"]);

    window.click(&["brass"]);
    [Key::Home, Key::Enter, Key::ArrowDown].into_iter().for_each(|key| window.press(Modifiers::NONE, key));
    assert!(window.shows("Properties of Rust"));
    window.press(Modifiers::NONE, Key::Backspace);
    window.press(Modifiers::COMMAND, Key::A);
    assert!(window.shows("Properties of 3 assets"));
}

#[test]
fn a_model_opens_to_its_parts_and_a_new_asset_goes_beside_it() {
    let mut window = Window::with(&[], "");
    window.import_sails(&["boat"]);
    window.double_click("boat");
    let parts = ["Sheet (mesh)", "Cloth (material)", "Slide (clip)"];
    assert_eq!(window.in_order(&parts), parts);
    window.click(&["Add an asset", "New material"]);
    window.enter("Tar");
    window.asset("Models/Tar");
}

#[test]
fn only_the_assets_on_screen_have_widgets() {
    let mut window = Window::with(&[], "for number = 1, 2000 do Editor.CreateMaterial('Paint ' .. number) end");
    assert!(window.shows("Paint 1") && !window.shows("Paint 100"));
    window.click(&["Paint 1"]);
    window.press(Modifiers::NONE, Key::End);
    assert!(window.shows("Paint 1999") && !window.shows("Paint 100"));
}

#[test]
fn orphans_are_shown_spared_by_a_mark_and_removed_in_one_step() {
    let mut window = with_materials();
    window.click(&["Show orphans", "brass", "Always include"]);
    assert_eq!(window.in_order(&["brass", "Rust", "Main"]), ["Rust"]);
    window.click(&["Remove 3 orphans", "Remove"]);
    assert!(window.shows("No orphans"));
    assert_eq!(window.steps(), ["Always include brass", "Remove 3 orphans"]);
    window.undo();
    window.undo();
    assert!(window.shows("Remove 4 orphans"));
}

#[test]
fn used_by_counts_scripts_and_leads_to_the_users() {
    let scripts = &[("Maths", "return {}"), ("Door", "local maths = require('Maths') return {}")];
    let mut window = Window::with(scripts, "cube('Gate'):CreateComponent('Door') cube('Wall')");
    window.click(&["Maths"]);
    window.press(Modifiers::NONE, Key::Delete);
    assert!(window.shows("•  Door") && window.shows("script's text"));
    window.click(&["Cancel"]);
    let in_properties = |window: &Window| {
        let places = window.harness.query_all_by_label("Door").map(|node| node.rect().center());
        places.max_by(|a, b| a.x.total_cmp(&b.x)).unwrap()
    };
    window.click_at(in_properties(&window), &[egui::PointerButton::Primary]);
    assert!(window.shows("Properties of Door"));
    window.click(&["Select its users in Worlds/Main"]);
    assert_eq!(window.selected(), ["Gate"]);
}

#[test]
fn a_folder_of_thousands_is_listed_and_a_picker_searches_it_in_the_background() {
    let mut window =
        Window::with(&[], "cube('Crate') for n = 1, 2100 do Editor.CreateMaterial('Crowd/Tile ' .. n) end");
    window = window.crash_and_reopen();
    window.double_click("Crowd");
    assert_eq!(window.in_order(&["Tile 10", "Tile 2", "Tile 1"]), ["Tile 1", "Tile 2", "Tile 10"]);
    window.select(&["Crate"]);
    window.click(&["Material"]);
    window.enter("tile 2077");
    let wanted = window.project().assets().find("Crowd/Tile 2077").unwrap();
    assert_eq!(window.field("Crate", "material"), loam_scene::Value::Asset(wanted));
}

#[test]
fn a_folder_of_thousands_names_its_users_and_is_deleted_undone_and_redone_in_the_background() {
    let lua = "for n = 1, 2100 do Editor.CreateMaterial('Crowd/Tile ' .. n) end
        cube('Crate'):GetComponent('Mesh').material = Editor.Asset('Crowd/Tile 7')";
    let mut window = Window::with(&[], lua);
    let state = |window: &Window| {
        (window.project().assets().find("Crowd/Tile 2100").is_some(), window.field("Crate", "material").as_asset())
    };
    let before = state(&window);
    window.click(&["Crowd"]);
    window.press(Modifiers::NONE, Key::Delete);
    assert!(window.shows("•  Worlds/Main"));
    window.press(Modifiers::NONE, Key::Enter);
    assert_eq!((window.steps(), state(&window)), (vec!["Delete Crowd"], (false, None)));
    window.undo();
    assert_eq!(state(&window), before);
    window.press(Modifiers::COMMAND, Key::Y);
    assert_eq!(state(&window), (false, None));
}

#[test]
fn a_double_click_on_a_texture_or_a_mesh_changes_nothing() {
    let mut window = Window::with(&[], "");
    window.import_stain();
    window.double_click("stain");
    window.import_sails(&["boat"]);
    window.double_click("boat");
    window.double_click("Sheet (mesh)");
    assert!(window.shows("Properties of Sheet (mesh)"));
    assert_eq!(window.tree(), "");
}

#[test]
fn folders_are_sorted_by_the_size_of_what_they_hold() {
    let lua = "Editor.CreateMaterial('Few/A') for n = 1, 9 do Editor.CreateMaterial('Many/B' .. n).roughness = 0.1 end";
    let mut window = Window::with(&[], lua).crash_and_reopen();
    window.click(&["Show as a list"]);
    assert_eq!(window.in_order(&["Few", "Many"]), ["Few", "Many"]);
    window.click(&["Size column"]);
    assert_eq!(window.in_order(&["Few", "Many"]), ["Many", "Few"]);
}
