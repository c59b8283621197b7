use egui::{DroppedFile, Key, Modifiers};
use glam::Vec3;
use loam_scene::Library;

use crate::support::Window;

const TRIANGLE: &str = r#"{ "asset": { "version": "2.0" }, "scenes": [{ "nodes": [0] }], "nodes": [{ "name": "Sail", "mesh": 0 }],
    "meshes": [{ "primitives": [{ "attributes": { "POSITION": 0 } }] }],
    "accessors": [{ "bufferView": 0, "componentType": 5126, "count": 3, "type": "VEC3" }],
    "bufferViews": [{ "buffer": 0, "byteLength": 36 }],
    "buffers": [{ "byteLength": 36, "uri": "data:;base64,AAAAAAAAAAAAAAAAAACAPwAAAAAAAAAAAAAAAAAAgD8AAAAA" }] }"#;

pub(crate) fn drop_files(window: &mut Window, files: &[(&str, &str)]) {
    for (name, content) in files {
        std::fs::write(window.path(name), content).unwrap();
        let file = DroppedFile { path: Some(window.path(name)), ..DroppedFile::default() };
        window.harness.input_mut().dropped_files.push(file);
    }
    window.settle();
}

fn paths(window: &Window) -> Vec<String> {
    let assets = window.project().assets();
    assets.descendants(None).into_iter().map(|key| assets.path(key)).collect()
}

#[test]
fn a_dropped_model_is_imported_and_can_be_dragged_onto_the_ground() {
    let mut window = Window::with(&[], "");
    drop_files(&mut window, &[("boat.gltf", TRIANGLE), ("wreck.gltf", &TRIANGLE[..99])]);
    assert!(window.shows("wreck.gltf") && window.shows("1 file imported, 1 file refused"));
    window.drag(window.find("boat"), window.on_screen(Vec3::new(2.0, 0.0, 1.0)));
    assert_eq!(window.tree(), "boat, boat/Sail");
    assert!(window.entity("boat").local().position.abs_diff_eq(Vec3::new(2.0, 0.0, 1.0), 0.01));
    assert_eq!(window.steps(), ["Import boat.gltf", "Create boat"]);
}

#[test]
fn a_script_can_be_dropped_on_a_row_the_viewport_or_the_grid() {
    let mut window = Window::with(&[("Spin", "return { speed = 1 }")], "cube('A', -3) cube('B', 3)");
    window.drag(window.find("Spin"), window.find("A"));
    assert_eq!(window.entity("A").components.len(), 2);
    let asset = window.harness.ctx.content_rect().center_bottom();
    let row = |window: &Window| {
        use egui_kittest::kittest::Queryable;
        let places = window.harness.query_all_by_label("Spin").map(|node| node.rect().center());
        places.min_by(|a, b| a.distance(asset).total_cmp(&b.distance(asset))).unwrap()
    };
    window.drag(row(&window), window.on_screen(Vec3::X * 3.0));
    window.drag(row(&window), window.find("Add component"));
    assert_eq!(window.entity("B").components.len(), 3);
}

#[test]
fn assets_are_created_named_moved_and_deleted() {
    let mut window = Window::with(&[], "Editor.CreateMaterial('Brass')");
    window.click(&["Add an asset", "New folder"]);
    window.enter("Métaux");
    window.drag(window.find("Brass"), window.find("Métaux"));
    assert_eq!(paths(&window), ["Métaux", "Métaux/Brass", "Worlds", "Worlds/Main"]);
    window.press(Modifiers::NONE, Key::Delete);
    window.press(Modifiers::NONE, Key::Enter);
    assert_eq!(paths(&window), ["Worlds", "Worlds/Main"]);
}

#[test]
fn deleting_a_used_asset_asks_first_and_names_its_users() {
    let mut window = Window::with(&[], "cube('A'):GetComponent('Mesh').material = Editor.CreateMaterial('Brass')");
    window.click(&["Brass"]);
    window.press(Modifiers::NONE, Key::Delete);
    assert!(window.shows("•  Worlds/Main"));
    window.click(&["Cancel"]);
    assert!(window.steps().is_empty());
    window.click(&["Edit", "Delete", "Delete"]);
    assert_eq!(window.field("A", "material"), loam_scene::Value::Nil);
    window.undo();
    assert!(window.field("A", "material").as_asset().is_some());
}

#[test]
fn worlds_are_made_duplicated_and_opened_and_undo_shows_the_one_it_changes() {
    let mut window = Window::with(&[], "cube('A')");
    window.click(&["File", "Duplicate world"]);
    window.enter("Cave");
    window.click(&["Create", "Cone"]);
    assert_eq!(window.tree(), "A, Cone");
    window.click(&["Open world", "Worlds/Main"]);
    assert_eq!(window.tree(), "A");
    window.undo();
    assert_eq!(window.project().selection().world(), window.project().assets().find("Worlds/Cave"));
    window.click(&["File", "New world"]);
    assert_eq!(window.tree(), "");
}
