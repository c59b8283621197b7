use std::time::{Duration, Instant};

use egui::{Event, Key, Modifiers, PointerButton, vec2};
use egui_kittest::kittest::Queryable;
use glam::Vec3;
use loam_scene::Library;

use crate::assets::drop_files;
use crate::support::Window;

const BLOCK: &[(&str, &str)] = &[(
    "Block",
    "local Block = { extent = Math.Vector3(1, 1, 1) }
     function Block:OnInit() self.entity:CreateComponent('Mesh', { size = self.extent }) end
     return Block",
)];

fn editing(text: &str) -> Window {
    let mut window = Window::with(BLOCK, "world:CreateEntity('A'):CreateComponent('Block')");
    window.double_click("Block");
    window.press(Modifiers::COMMAND, Key::A);
    window.send(Event::Paste(text.to_owned()));
    window
}

fn saved_text(window: &Window) -> String {
    let assets = window.project().assets();
    assets.script(assets.find_script("Block").unwrap()).unwrap().text.to_string()
}

#[test]
fn dragging_a_field_reshapes_the_preview() {
    let mut window = Window::with(BLOCK, "world:CreateEntity('A'):CreateComponent('Block')");
    let beyond_its_end = window.on_screen(Vec3::X * -2.0);
    window.click_at(beyond_its_end, &[PointerButton::Primary]);
    assert!(window.selected().is_empty());
    window.click(&["A"]);
    window.drag(window.find("Extent X"), window.find("Extent X") + vec2(200.0, 0.0));
    window.press(Modifiers::COMMAND | Modifiers::SHIFT, Key::A);
    window.click_at(beyond_its_end, &[PointerButton::Primary]);
    assert_eq!(window.selected(), ["A"]);
    assert_eq!(window.entity("A").components.len(), 1, "what OnInit makes is never stored");
}

#[test]
fn saving_reloads_the_class_into_the_grid() {
    let mut window = editing("return { height = 3 }");
    window.press(Modifiers::COMMAND, Key::S);
    window.click(&["A"]);
    assert!(window.shows("Height property"));
    assert_eq!(window.steps(), ["Edit Block"]);
    assert_eq!(window.project().checkpoint_time(), None);
}

#[test]
fn undo_in_a_script_is_the_texts_own() {
    let mut window = editing("return { height = 3 }");
    window.press(Modifiers::COMMAND, Key::S);
    window.undo();
    assert_eq!(window.steps(), ["Edit Block"]);
    window.click(&["Save"]);
    assert_eq!(saved_text(&window), BLOCK[0].1);
}

#[test]
fn a_syntax_error_is_shown_and_the_old_fields_stay() {
    let mut window = editing("return {\n height = = 3 }");
    window.press(Modifiers::COMMAND, Key::S);
    window.click(&["A"]);
    assert!(window.shows("Block:2") && window.shows("last good version") && window.shows("Extent property"));
}

#[test]
fn tab_leads_from_find_to_replace() {
    let mut window = editing("return { old = 1 }");
    window.press(Modifiers::NONE, Key::End);
    window.press(Modifiers::COMMAND, Key::H);
    window.send(Event::Text("old".to_owned()));
    window.press(Modifiers::NONE, Key::Tab);
    window.send(Event::Text("new".to_owned()));
    window.click(&["Replace all", "Save"]);
    assert_eq!(saved_text(&window), "return { new = 1 }");
}

#[test]
fn a_file_that_replaces_an_edit_made_here_says_so() {
    let mut window = Window::with(&[], "");
    drop_files(&mut window, &[("Block.lua", "return { a = 1 }")]);
    drop_files(&mut window, &[("Block.lua", "return { a = 2 }")]);
    assert!(!window.shows("replaces changes"));
    window.double_click("Block");
    window.send(Event::Paste("-- mine\n".to_owned()));
    window.click(&["Save"]);
    drop_files(&mut window, &[("Block.lua", "return { a = 3 }")]);
    assert!(window.shows("replaces changes"));
}

#[test]
fn a_half_typed_script_survives_a_crash() {
    let mut window = editing("return { half = ").crash_and_reopen();
    assert_eq!(saved_text(&window), BLOCK[0].1);
    window.click(&["Block.lua • tab", "Save"]);
    assert_eq!(saved_text(&window), "return { half = ");
    assert!(window.crash_and_reopen().harness.query_by_label("Block.lua tab").is_some());
}

#[test]
fn a_change_on_disk_reloads_spares_a_draft_and_is_undone_only_after_asking() {
    let mut window = Window::with(&[], "");
    drop_files(&mut window, &[("Block.lua", "return { a = 1 }")]);
    window.double_click("Block");
    window.send(Event::Text("-- mine".to_owned()));
    std::fs::write(window.path("Block.lua"), "return { b = 2 }").unwrap();
    let start = Instant::now();
    while window.steps().len() < 2 {
        assert!(start.elapsed() < Duration::from_secs(60), "the change was never noticed");
        window.settle();
    }
    window.settle();
    assert!(window.shows("has changed in the project") && window.shows("Block.lua • tab"));
    window.click(&["Script", "Save all scripts"]);
    assert!(window.shows("Nothing was saved: Scripts/Block") && saved_text(&window) == "return { b = 2 }");

    window.click(&["Dismiss", "Take the new version", "Undo"]);
    assert!(window.shows("Undo “Reload Block.lua”?") && saved_text(&window) == "return { b = 2 }");
    window.press(Modifiers::NONE, Key::Enter);
    assert_eq!(saved_text(&window), "return { a = 1 }");
    assert_eq!(std::fs::read_to_string(window.path("Block.lua")).unwrap(), "return { b = 2 }");
}

#[test]
fn a_click_on_a_scripts_tab_gives_it_the_keyboard() {
    let mut window = editing("return {}");
    window.click(&["Viewport tab", "A"]);
    // As from a trackpad, the press and the release come in one frame.
    let (pos, button, modifiers) = (window.find("Block.lua • tab"), PointerButton::Primary, Modifiers::NONE);
    window.send(Event::PointerMoved(pos));
    let tap = [true, false].map(|pressed| Event::PointerButton { pos, button, pressed, modifiers });
    window.harness.input_mut().events.extend(tap);
    window.settle();
    window.tap(Key::Delete);
    window.send(Event::Text(" -- More".to_owned()));
    window.press(Modifiers::COMMAND, Key::S);
    assert_eq!((window.tree().as_str(), saved_text(&window).as_str()), ("A", "return {} -- More"));
}

#[test]
fn a_script_keeps_the_keyboard_after_its_own_buttons() {
    let mut window = editing("return {}");
    for button in ["Save", "Discard"] {
        window.click(&["A", button]);
        window.tap(Key::Delete);
        window.send(Event::Text(" ".to_owned()));
        assert!(window.tree() == "A" && window.shows("Block.lua • tab"), "{button}");
    }
}
