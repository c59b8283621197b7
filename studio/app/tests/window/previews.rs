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

#[test]
fn a_tried_clip_is_kept_for_the_game_and_the_scrubber_follows_the_animators_clip() {
    const KEEP: &str = "Play this clip in the game";
    let mut window = with_boat();
    window.click(&["Split into clips"]);
    window.fill_in("Range start", "1.5");
    window.fill_in("Name of the clip", "Arrive");
    window.click(&["Cut clip", "Add to the world", "Timeline", KEEP]);
    assert_eq!(window.field("boat", "clip"), Value::Asset(window.asset("Models/boat/Slide (clip)")));
    assert!(!window.shows(KEEP));

    window.fill_in("Clip", "arrive");
    window.click(&["Timeline"]);
    assert_eq!(playhead(&window), Some(1.75));
}

#[test]
fn a_clip_dropped_on_a_model_or_on_a_row_plays_there() {
    let mut window = Window::with(&[], "cube('A', -5)");
    window.import_sails(&["boat"]);
    let tile = window.find("boat");
    window.drag(tile, window.on_screen(Vec3::ZERO));
    window.click_at(tile, &[PointerButton::Primary; 2]);
    let clip = Value::Asset(window.asset("Models/boat/Slide (clip)"));
    window.drag(window.find("Slide (clip)"), window.on_screen(Vec3::new(0.0, 0.3, 0.0)));
    assert_eq!((window.field("boat", "clip"), window.steps().len()), (clip.clone(), 3));
    window.undo();
    window.drag(window.find("Slide (clip)"), window.find("A"));
    assert_eq!((window.field("A", "clip"), window.field("boat", "clip")), (clip, Value::Nil));
}
