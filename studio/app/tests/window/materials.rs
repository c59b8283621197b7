use egui::{Key, Modifiers, PointerButton, vec2};
use glam::Vec3;
use loam_scene::{Color, Value};

use crate::support::Window;

const LEFT: Vec3 = Vec3::new(-3.0, 0.0, 0.0);

fn slot(window: &Window, model: &str) -> Value {
    window.asset_field(&format!("Models/{model}/Sheet (mesh)"), "materials").as_list().unwrap()[0].clone()
}

#[test]
fn a_dragged_material_shows_on_the_surface_under_it_and_stays_where_it_is_dropped() {
    let mut window = Window::with(&[], "cube('A', -3) cube('B', 3) Editor.CreateMaterial('Brass')");
    let brass = Value::Asset(window.asset("Brass"));
    window.begin_drag(window.find("Brass"), window.on_screen(LEFT), PointerButton::Primary);
    assert_eq!(window.field("A", "material"), brass);
    window.send(egui::Event::PointerMoved(window.on_screen(-LEFT)));
    window.release(window.on_screen(-LEFT));
    assert_eq!([window.field("A", "material"), window.field("B", "material")], [Value::Nil, brass]);
    assert_eq!(window.steps(), ["Paint with Brass"]);
}

#[test]
fn a_texture_on_a_surface_makes_a_material_unless_it_is_taken_away_again() {
    let mut window = Window::with(&[], "cube('A', -3)");
    window.import_stain();
    let (from, to) = (window.find("stain"), window.on_screen(LEFT));
    window.begin_drag(from, to, PointerButton::Primary);
    window.send(egui::Event::PointerMoved(from));
    window.release(from);
    window.begin_drag(from, to, PointerButton::Primary);
    window.press(Modifiers::NONE, Key::Escape);
    window.release(to);
    assert_eq!((window.project().assets().find("Materials"), window.steps().len()), (None, 1));

    window.drag(from, to);
    assert_eq!(window.field("A", "material"), Value::Asset(window.asset("Materials/stain")));
    assert_eq!(window.asset_field("Materials/stain", "texture"), Value::Asset(window.asset("Textures/stain")));
    assert_eq!(window.steps()[1..], ["Paint with stain"]);
}

#[test]
fn a_material_takes_a_dropped_texture_and_a_picked_colour() {
    let mut window = Window::with(&[], "Editor.CreateMaterial('Textures/Paint')");
    window.import_stain();
    window.click(&["Paint"]);
    window.drag(window.find("stain"), window.find("Normal map"));
    assert_eq!(window.asset_field("Textures/Paint", "normalMap"), Value::Asset(window.asset("Textures/stain")));

    window.click(&["Pick Color"]);
    let middle = window.find("Saturation and brightness");
    window.drag(middle, middle + vec2(130.0, -80.0));
    assert_eq!(window.asset_field("Textures/Paint", "color"), Color::rgb(1.0, 0.0, 0.0).into());
    window.fill_in("Blue", "255");
    assert_eq!(window.asset_field("Textures/Paint", "color"), Color::rgb(1.0, 0.0, 1.0).into());
    assert_eq!(window.steps().len(), 4);
}

#[test]
fn namesakes_are_replaced_within_the_selected_models_in_one_step() {
    let mut window = Window::with(&[], "Editor.CreateMaterial('Models/Silk')");
    window.import_sails(&["boat", "raft", "ship"]);
    let (silk, before) = (Value::Asset(window.asset("Models/Silk")), slot(&window, "boat"));
    window.select(&["boat", "raft"]);
    assert!(window.shows("Cloth × 2"));
    window.drag(window.find("Silk"), window.find("Replace Cloth"));
    assert_eq!(["boat", "raft", "ship"].map(|model| slot(&window, model) == silk), [true, true, false]);
    assert_eq!(window.steps()[1..], ["Replace 2 materials with Silk"]);
    window.undo();
    assert_eq!(slot(&window, "boat"), before);
}

#[test]
fn one_material_of_a_kit_is_edited_shared_and_replaced_everywhere() {
    let mut window = Window::with(&[], "Editor.CreateMaterial('Silk')");
    window.import_sails(&["boat", "raft", "ship"]);
    window.double_click("boat");
    window.click(&["Cloth (material)"]);
    window.fill_in("Roughness", "0.25");
    assert_eq!(window.asset_field("Models/boat/Cloth (material)", "roughness"), 0.25.into());
    assert!(window.shows("Reset Roughness") && !window.shows("Reset Double sided"));

    window.click(&["Replace 2 namesakes"]);
    assert_eq!(slot(&window, "ship"), slot(&window, "boat"));
    window.click(&["Replace everywhere"]);
    window.enter("silk");
    assert_eq!(slot(&window, "raft"), Value::Asset(window.asset("Silk")));
}

#[test]
fn an_hdr_dropped_even_on_a_surface_becomes_the_sky_and_so_does_any_texture_from_its_menu() {
    let mut window = Window::with(&[], "cube('A', -3)");
    let sky = |window: &Window| window.asset_field("Worlds/Main", "sky").as_record()?.get("image")?.as_asset();
    window.drop_file("dusk.hdr", &[&b"#?RADIANCE\nFORMAT=32-bit_rle_rgbe\n\n-Y 1 +X 2\n"[..], &[128; 8]].concat());
    window.settle();
    window.drag(window.find("dusk"), window.on_screen(LEFT));
    assert_eq!((sky(&window), window.field("A", "material")), (Some(window.asset("Textures/dusk")), Value::Nil));
    assert_eq!(window.steps()[1..], ["Use dusk as the sky"]);

    window.import_stain();
    window.click_at(window.find("stain"), &[PointerButton::Secondary]);
    window.click(&["Use as the sky"]);
    assert_eq!(sky(&window), Some(window.asset("Textures/stain")));
}
