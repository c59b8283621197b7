//! The terrain tool.

use egui::{Event, Key, Modifiers, PointerButton};
use glam::Vec3;
use loam_scene::draw::Image;
use loam_scene::terrain::Terrain;

use crate::support::Window;

const FROM: Vec3 = Vec3::new(-2.0, 0.0, 0.0);
const TO: Vec3 = Vec3::new(2.0, 0.0, 0.0);
const MIDDLE: [usize; 2] = [64, 64];

fn with_terrain() -> Window {
    let mut window = Window::with(&[], "");
    window.click(&["Create", "Terrain"]);
    window
}

fn terrain(window: &Window) -> Terrain {
    let world = window.world();
    Terrain::from_values(&world.entity(world.children(None)[0]).unwrap().components[0].values)
}

fn stroke(window: &mut Window, mode: &str) -> f32 {
    window.click(&[mode]);
    window.drag(window.on_screen(FROM), window.on_screen(TO));
    terrain(window).height(MIDDLE)
}

#[test]
fn each_stroke_is_one_step() {
    let mut window = with_terrain();
    let raised = stroke(&mut window, "Raise");
    let smoothed = stroke(&mut window, "Smooth");
    let lowered = stroke(&mut window, "Lower");
    assert!(raised > 0.1 && smoothed < raised && lowered < smoothed - 0.1, "{raised} {smoothed} {lowered}");
    assert_eq!(stroke(&mut window, "Paint layer 4"), lowered);
    assert!(terrain(&window).shares(MIDDLE, Vec3::Y)[3] > 128);
    assert_eq!(terrain(&window).height([0, 0]), 0.0);
    assert_eq!(window.steps(), ["Create", "Raise", "Smooth", "Lower", "Paint"].map(|verb| format!("{verb} Terrain")));
    (0..3).for_each(|_| window.undo());
    assert_eq!(terrain(&window).height(MIDDLE), raised);
}

#[test]
fn a_stroke_shows_at_once_and_escape_cancels_it() {
    let mut window = with_terrain();
    let (before, to) = (window.entity("Terrain"), window.on_screen(TO));
    window.begin_drag(window.on_screen(FROM), to, PointerButton::Primary);
    assert!(terrain(&window).height(MIDDLE) > 0.0);
    window.press(Modifiers::NONE, Key::Escape);
    window.send(Event::PointerMoved(window.on_screen(FROM)));
    window.release(to);
    assert_eq!((window.entity("Terrain"), window.steps().len()), (before, 1));
    assert!(window.shows("Flatten"), "the tool stays in hand");
}

#[test]
fn a_texture_becomes_a_terrain_from_its_menu() {
    let mut window = Window::with(&[], "");
    let pixels = [0, 51, 255, 0, 0, 0].into_iter().flat_map(|grey| [grey, grey, grey, 255]).collect();
    window.drop_file("Terrain.png", &loam_formats::encode_png(&Image { width: 3, height: 2, pixels }));
    window.settle();
    window.click_at(window.find("Terrain"), &[PointerButton::Secondary]);
    window.click(&["Make a terrain of it"]);
    assert_eq!((terrain(&window).cells(), terrain(&window).height([1, 0])), ([2, 1], 0.2));
    assert_eq!(window.selected(), ["Terrain"]);
}

#[test]
fn a_changed_heightmap_is_applied_from_the_card_under_the_sculpting_or_in_its_place() {
    let mut window = Window::with(&[], "");
    let drop_grey = |window: &mut Window, grey: u8| {
        let pixels = [grey, grey, grey, 255].repeat(129 * 129);
        window.drop_file("Terrain.png", &loam_formats::encode_png(&Image { width: 129, height: 129, pixels }));
        window.settle();
    };
    drop_grey(&mut window, 0);
    window.click_at(window.find("Terrain"), &[PointerButton::Secondary]);
    window.click(&["Make a terrain of it"]);
    window.settle();
    window.click(&["Sculpt terrain"]);
    window.fill_in("Name", "Land");
    let raised = stroke(&mut window, "Raise");
    assert!(raised > 0.1 && !window.shows("Apply under sculpting"));
    drop_grey(&mut window, 255);
    window.select(&["Land"]);
    for (choice, height) in [("Apply under sculpting", 16.0 + raised), ("Replace all", 16.0)] {
        window.click(&[choice]);
        window.settle();
        assert!((terrain(&window).height(MIDDLE) - height).abs() < 1e-4 && !window.shows(choice));
        window.undo();
    }
}

#[test]
fn an_instances_ground_and_shape_go_back_to_the_types() {
    for (class, edit, row) in
        [("Terrain", "Raise(Math.Vector3.Zero, 5, 1)", "Ground"), ("Brush", "Hollow(0.1)", "Shape")]
    {
        let mut window = Window::with(
            &[],
            &format!(
                "local part = world:CreateEntity('Thing'):CreateComponent('{class}')
                Editor.CreateType('Types/Kind', part.entity)
                part:{edit}"
            ),
        );
        window.select(&["Thing"]);
        assert!(class == "Brush" || window.shows("Thing: Terrain ground") && !window.shows("#bulk"));
        assert!(!window.entity("Thing").components[0].values.is_empty());
        window.click(&[&format!("Reset {row}")]);
        assert!(window.entity("Thing").components[0].values.is_empty() && !window.shows("Differs from the type"));
    }
}
