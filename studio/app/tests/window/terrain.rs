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
    Terrain::from_values(&window.entity("Terrain").components[0].values)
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
