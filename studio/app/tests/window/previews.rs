use egui::{PointerButton, vec2};
use egui_kittest::kittest::{NodeT, Queryable};
use glam::Vec3;
use loam_scene::Value;

use crate::support::Window;

fn with_boat() -> Window {
    let mut window = Window::with(&[], "");
    window.import_sails(&["boat"]);
    window.click(&["boat"]);
    window
}

fn playhead(window: &Window) -> Option<f64> {
    window.harness.get_by_label("Timeline").accesskit_node().numeric_value()
}

#[test]
fn a_model_tells_its_dimensions_pivot_and_counts_and_a_texture_its_size() {
    let mut window = with_boat();
    for fact in ["2 × 1 × 0 m", "Bottom centre", "1 triangle, 3 vertices", "1 material, 1 clip, 1 morph"] {
        assert!(window.shows(fact), "{fact}");
    }
    window.click(&["Up axis", "Z"]);
    assert!(window.shows("2 × 0 × 1 m"));
    window.import_stain();
    window.click(&["stain"]);
    assert!(window.shows("4 × 2, with alpha"));
}

#[test]
fn a_clip_plays_pauses_and_takes_an_event_and_then_the_window_rests() {
    let mut window = with_boat();
    assert_eq!(playhead(&window), None);
    window.click(&["Timeline", "Add an event here"]);
    assert!(window.shows("Event event"));
    let events = window.asset_field("Models/boat/Slide (clip)", "events");
    assert_eq!(events.as_list().unwrap()[0].as_record().unwrap().get("time"), Some(&1.0.into()));

    window.click(&["Play clip", "Pause clip"]);
    let paused = playhead(&window);
    assert_ne!(paused, Some(1.0));
    window.settle();
    assert_eq!(playhead(&window), paused);
    window.harness.run();
}

#[test]
fn a_timeline_is_split_into_named_clips_one_after_another() {
    let mut window = with_boat();
    window.click(&["Split into clips"]);
    let finish = window.find("Range finish handle");
    window.drag(finish, egui::pos2(window.find("Timeline").x, finish.y));
    window.fill_in("Name of the clip", "Leave");
    window.click(&["Cut clip"]);
    window.fill_in("Range finish", "1.8");
    window.fill_in("Name of the clip", "Arrive");
    window.click(&["Cut clip"]);
    let range = |name| ["start", "finish"].map(|end| window.asset_field(&format!("Models/boat/{name}"), end));
    assert_eq!([range("Leave"), range("Arrive")], [[0.0, 1.0], [1.0, 1.8]].map(|range| range.map(Value::from)));
    assert!(window.shows("3 clips"));
    window.click(&["Clip to scrub"]);
    window.enter("arrive");
    assert_eq!(playhead(&window), Some(1.0));
}

#[test]
fn scrubbing_an_animator_poses_it_in_the_viewport_and_stores_nothing() {
    let mut window = with_boat();
    window.drag(window.find("boat"), window.on_screen(Vec3::ZERO));
    let middle = window.find("Timeline");
    window.drag(middle, middle + vec2(400.0, 0.0));
    assert_eq!((window.steps().len(), window.entity("Sail").local().position), (2, Vec3::ZERO));

    let at_the_end = window.on_screen(Vec3::new(4.0, 0.3, 0.0));
    window.click_at(at_the_end, &[PointerButton::Primary]);
    assert_eq!(window.selected(), ["boat"]);
    window.click(&["Stop posing"]);
    window.click_at(at_the_end, &[PointerButton::Primary]);
    assert_eq!(window.selected(), [""; 0]);
}

#[test]
fn morph_weights_are_named_sliders() {
    let mut window = with_boat();
    window.click(&["Add to the world", "Expand boat", "Sail"]);
    window.fill_in("Billow", "0.5");
    let targets = window.field("Sail", "targets");
    assert_eq!(targets.as_list().unwrap()[0].as_record().unwrap().get("weight"), Some(&0.5.into()));
}

#[test]
fn a_long_list_starts_folded() {
    let scripts = &[("Route", "return { stops = Field.List(Field.Number(0)) }")];
    let mut window = Window::with(scripts, "cube('A'):CreateComponent('Route', { stops = table.create(40, 1) })");
    window.click(&["A"]);
    assert!(window.shows("40 items") && !window.shows("Item 1"));
    window.click(&["Expand Stops"]);
    assert!(window.shows("Item 1"));
}
