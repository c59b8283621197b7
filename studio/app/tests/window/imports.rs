use egui::{DroppedFile, Key, Modifiers};
use loam_formats::encode_png;
use loam_scene::draw::{Image, Resource, ResourceId};
use loam_scene::{Library, Value};

use crate::assets::drop_files;
use crate::support::Window;

/// A triangle whose material names `paint.png`.
const SAIL: &str = r#"{ "asset": { "version": "2.0" }, "nodes": [{ "name": "Sail", "mesh": 0 }],
    "meshes": [{ "primitives": [{ "attributes": { "POSITION": 0 }, "material": 0 }] }],
    "materials": [{ "pbrMetallicRoughness": { "baseColorTexture": { "index": 0 } } }],
    "textures": [{ "source": 0 }], "images": [{ "uri": "paint.png" }],
    "accessors": [{ "bufferView": 0, "componentType": 5126, "count": 3, "type": "VEC3" }],
    "bufferViews": [{ "buffer": 0, "byteLength": 36 }],
    "buffers": [{ "byteLength": 36, "uri": "data:;base64,AAAAAAAAAAAAAAAAAACAPwAAAAAAAAAAAAAAAAAAgD8AAAAA" }] }"#;

fn write_image(window: &Window, name: &str) {
    std::fs::create_dir_all(window.path(name).parent().unwrap()).unwrap();
    std::fs::write(window.path(name), encode_png(&Image { width: 8, height: 8, pixels: vec![255; 256] })).unwrap();
}

fn drop_path(window: &mut Window, name: &str) {
    let file = DroppedFile { path: Some(window.path(name)), ..DroppedFile::default() };
    window.harness.input_mut().dropped_files.push(file);
    window.settle();
}

/// Of the texture of a model made from [`SAIL`].
fn image_width(window: &Window, model: &str) -> Option<u32> {
    let assets = window.project().assets();
    let image = assets.get(assets.require(&format!("Models/{model}/paint (texture)")).unwrap())?.blob?;
    let Resource::Texture(_, image) = assets.resource(ResourceId::Texture(image)).unwrap() else { panic!() };
    Some(image.width)
}

#[test]
fn the_report_offers_another_way_in_for_refused_files() {
    let mut window = Window::with(&[], "");
    write_image(&window, "paint.png");
    drop_files(&mut window, &[("boat.gltf", SAIL), ("hut.blend", "BLENDER"), ("wreck.gltf", "{")]);
    window.click(&["Show"]);
    assert!(window.shows("1 file imported, 2 files refused") && window.shows("File > Export"));
    window.click(&["Store as a source"]);

    write_image(&window, "v2/paint.png");
    drop_files(&mut window, &[("v2/boat.gltf", &SAIL.replace("Sail", "Jib"))]);
    window.click(&["Dismiss", "Replace"]);
    assert!(window.shows("Node renamed: Sail to Jib"));
    assert_eq!(window.steps(), ["Import boat.gltf", "Import hut.blend", "Reimport boat.gltf"]);
    window.click(&["Undo this"]);
    assert_eq!(window.steps().len(), 2);
}

#[test]
fn a_file_that_a_folder_import_skips_says_what_to_export_instead() {
    let mut window = Window::with(&[], "");
    write_image(&window, "kit/paint.png");
    std::fs::write(window.path("kit/hut.fbx"), "Kaydara").unwrap();
    let folder = egui::DroppedFile { path: Some(window.path("kit")), ..Default::default() };
    window.harness.input_mut().dropped_files.push(folder);
    window.settle();
    window.click(&["Imports tab"]);
    assert!(window.shows("export the model as glTF"));
    window.fill_in("Search the imports", "castle");
    assert!(window.shows("Nothing matches"));
}

#[test]
fn missing_textures_are_listed_and_relinked_from_a_folder() {
    let mut window = Window::with(&[], "");
    write_image(&window, "found/deep/PAINT.png");
    drop_files(&mut window, &[("boat.gltf", SAIL), ("raft.gltf", SAIL)]);
    window.click(&["Dismiss", "Problems (2) tab"]);
    assert!(window.shows("2 textures have no image") && window.shows("'paint.png' is missing"));
    window.click(&["Relink from a folder…"]);
    while !window.shows("found") {
        window.harness.step();
    }
    window.click(&["Search"]);
    assert_eq!(["boat", "raft"].map(|model| image_width(&window, model)), [Some(8); 2]);
    assert!(window.shows("No problems") && window.shows("Relinked 2 textures"));
}

#[test]
fn several_models_take_a_setting_as_one_step() {
    let mut window = Window::with(&[], "");
    write_image(&window, "paint.png");
    drop_files(&mut window, &[("boat.gltf", SAIL), ("raft.gltf", SAIL)]);
    window.select(&["boat", "raft"]);
    window.fill_in("Texture size", "2");
    window.click(&["Pivot", "Center"]);
    let assets = window.project().assets().clone();
    assert_eq!(["boat", "raft"].map(|model| image_width(&window, model)), [Some(2); 2]);
    assert_eq!(assets.values(assets.require("Models/raft").unwrap()).get("pivot"), Some(&Value::from("Center")));
    assert_eq!(window.steps()[1..], ["Set textureSize of 2 models", "Set pivot of 2 models"]);
    window.undo();
    window.undo();
    assert_eq!(["boat", "raft"].map(|model| image_width(&window, model)), [Some(8); 2]);
}

#[test]
#[cfg(unix)]
fn a_converter_is_set_up_in_the_preferences_and_is_there_next_time() {
    let mut window = Window::with(&[], "");
    window.press(Modifiers::COMMAND, Key::Comma);
    window.click(&["Page: Converters", "Add ImageMagick"]);
    window.fill_in("Command", "cp {input}");
    assert!(window.shows("needs {input} and {output}"));
    window.fill_in("Command", "cp {input} {output}");
    window.click(&["Done"]);

    let mut window = window.crash_and_reopen();
    write_image(&window, "wall.psd");
    drop_path(&mut window, "wall.psd");
    assert!(window.project().assets().find("Textures/wall").is_some());
}

#[test]
fn dropped_xml_files_go_in_one_after_another() {
    let mut window = Window::with(&[], "");
    for name in ["Quay", "Yard"] {
        drop_files(&mut window, &[(&format!("{name}.xml"), "<world><entity name='Gate'/></world>")]);
        assert!(window.shows("1 file imported"));
        assert!(window.project().assets().find(&format!("Worlds/{name}")).is_some());
    }
    assert_eq!(window.steps(), ["Import Quay.xml", "Import Yard.xml"]);
}

#[test]
fn an_undone_reimport_is_marked_in_its_report_and_on_its_asset() {
    let mut window = Window::with(&[], "");
    write_image(&window, "paint.png");
    drop_files(&mut window, &[("boat.gltf", SAIL)]);
    window.click(&["boat"]);
    // Another file, so that no reload races with the test.
    write_image(&window, "v2/paint.png");
    drop_files(&mut window, &[("v2/boat.gltf", &SAIL.replace("Sail", "Jib"))]);
    window.click(&["Show", "Replace"]);
    assert!(window.shows("Node renamed: Sail to Jib") && !window.shows("differs from its file"));
    window.undo();
    assert!(window.shows("Undone: Updated Models/boat") && !window.shows("Dismiss"));
    assert!(window.shows("differs from its file"));
    window.press(Modifiers::COMMAND, Key::Y);
    assert!(!window.shows("Undone") && !window.shows("differs from its file"));
}

#[test]
fn a_warning_that_many_files_share_is_said_once() {
    let mut window = Window::with(&[], "");
    drop_files(&mut window, &[("boat.gltf", SAIL), ("raft.gltf", SAIL), ("yawl.gltf", SAIL)]);
    assert!(window.shows("3 files imported\nboat.gltf and 2 others: materials[0]"));
}

#[test]
fn dropped_folders_keep_their_names_so_that_two_kits_do_not_collide() {
    let mut window = Window::with(&[], "");
    for folder in ["Κάστρο 'a'", "farm", "textures"] {
        write_image(&window, &format!("{folder}/wall.png"));
        drop_path(&mut window, folder);
    }
    for path in ["Textures/Κάστρο 'a'/wall", "Textures/farm/wall", "Textures/wall"] {
        assert!(window.project().assets().find(path).is_some(), "{path}");
    }
}
