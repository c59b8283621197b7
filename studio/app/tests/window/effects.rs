use egui::{Event, Key, Modifiers, PointerButton, vec2};
use glam::Vec3;
use loam_scene::{Color, Curve, Gradient, Value};

use crate::support::Window;

const EASED: &[(&str, &str)] =
    &[("Eased", "return { ease = Field.Curve({ 0, 0.5, 1 }, { min = 0 }), tint = Field.Gradient() }")];

fn keys(window: &Window, entity: &str) -> Vec<(f64, f64)> {
    Curve::from_value(&window.field(entity, "ease")).keys().iter().map(|key| (key.time, key.value)).collect()
}

fn is_animating(window: &mut Window) -> bool {
    window.harness.try_run().is_err()
}

#[test]
fn a_curve_is_edited_with_one_step_for_each_gesture() {
    let mut window = Window::with(EASED, "world:CreateEntity('A'):CreateComponent('Eased')");
    window.click(&["A", "Edit Ease"]);
    let (origin, end) = (window.find("Ease key 1"), window.find("Ease key 3"));
    let at = |time: f32, value: f32| origin + (end - origin) * vec2(time, value);
    window.drag(origin, at(0.75, 1.25));
    assert_eq!(keys(&window, "A"), [(0.5, 0.5), (0.75, 1.25), (1.0, 1.0)]);
    window.fill_in("Value", "0.25");
    window.begin_drag(at(0.5, 0.5), at(0.1, -1.0), PointerButton::Primary);
    assert_eq!(keys(&window, "A")[0], (0.1, 0.0));
    window.press(Modifiers::NONE, Key::Escape);
    window.release(at(0.1, -1.0));
    window.click_at(at(0.2, 0.9), &[PointerButton::Primary; 2]);
    window.click_at(at(1.0, 1.0), &[PointerButton::Secondary]);
    assert_eq!(keys(&window, "A"), [(0.2, 0.9), (0.5, 0.5), (0.75, 0.25)]);
    assert_eq!(window.steps(), ["Set ease of A"; 4]);
}

#[test]
fn a_gradient_takes_a_new_key_and_its_colour() {
    let mut window = Window::with(EASED, "world:CreateEntity('A'):CreateComponent('Eased')");
    window.click(&["A", "Edit Tint", "Add a key to Tint"]);
    window.fill_in("Color", "#FF0000");
    window.click(&["Tint key 1", "Remove the key from Tint", "Presets for Tint", "Reverse"]);
    let gradient = Gradient::from_value(&window.field("A", "tint"));
    assert_eq!(
        [0.0, 0.5, 1.0].map(|time| gradient.at(time)),
        [Color::WHITE, Color::rgb(1.0, 0.0, 0.0), Color::rgb(1.0, 0.0, 0.0)]
    );
}

#[test]
fn curves_that_differ_are_left_alone_until_they_are_made_alike() {
    let level = "world:CreateEntity('A'):CreateComponent('Eased') world:CreateEntity('B'):CreateComponent('Eased', { ease = { 2 } })";
    let mut window = Window::with(EASED, level);
    window.select(&["A", "B"]);
    window.click(&["Edit Ease"]);
    assert!(!window.shows("Ease key 1"));
    window.click(&["Make alike"]);
    assert_eq!(keys(&window, "A"), [(0.0, 2.0)]);
    window.click(&["Presets for Ease", "Fall"]);
    assert_eq!([keys(&window, "A"), keys(&window, "B")], [[(0.0, 1.0), (1.0, 0.0)]; 2]);
}

#[test]
fn the_editor_goes_on_drawing_only_while_a_selected_emitter_plays() {
    let mut window = Window::with(&[], "cube('Crate', 3)");
    window.click(&["Create", "Particles", "Confetti"]);
    assert!(window.shows("150 particles") && is_animating(&mut window));
    window.click(&["Pause preview"]);
    assert!(!is_animating(&mut window));
    window.click(&["Restart preview", "Crate"]);
    assert!(!is_animating(&mut window));
    window.click_at(window.on_screen(window.entity("Confetti").local().position), &[PointerButton::Primary]);
    assert_eq!((window.selected(), window.steps()), (vec!["Confetti".to_owned()], vec!["Create Confetti"]));
}

#[test]
fn an_emitter_rests_while_a_script_covers_the_viewport() {
    let level = "local a = world:CreateEntity('A') a:CreateComponent('Eased') a:CreateComponent('Particles')";
    let mut window = Window::with(EASED, level);
    window.click(&["A", "More for Eased", "Edit script"]);
    assert!(!is_animating(&mut window));
    window.click(&["Viewport tab"]);
    assert!(is_animating(&mut window));
}

#[test]
fn every_preset_holds_only_values_that_fit() {
    let mut window = Window::with(&[], "");
    for name in ["Fire", "Smoke", "Sparks", "Explosion", "Confetti", "Snow"] {
        window.click(&["Create", "Particles", name]);
        let (class, entity) = (&loam_scene::builtin::PARTICLES, window.entity(name));
        let values = &entity.components[0].values;
        assert_eq!(class.stranded(values).count(), 0, "{name}");
        assert_eq!(class.fields.iter().find_map(|field| field.read(values).problem), None, "{name}");
        window.undo();
    }
}

#[test]
fn a_dropped_texture_becomes_a_sprite_or_the_picture_of_one() {
    let level = "cube('Crate', -3) local flag = world:CreateEntity('Flag') flag:CreateComponent('Sprite')
        flag.transform.position = Math.Vector3(3, 0.5, 0)";
    let mut window = Window::with(&[], level);
    window.import_stain();
    let (tile, stain) = (window.find("stain"), Value::Asset(window.asset("Textures/stain")));
    let flag = window.on_screen(Vec3::new(3.0, 0.5, 0.0));
    window.begin_drag(tile, window.on_screen(Vec3::ZERO), PointerButton::Primary);
    window.send(Event::PointerMoved(flag));
    window.release(flag);
    assert_eq!(window.field("Flag", "texture"), stain);

    window.begin_drag(tile, window.on_screen(Vec3::NEG_X * 3.0), PointerButton::Primary);
    window.send(Event::PointerMoved(window.on_screen(Vec3::ZERO)));
    window.release(window.on_screen(Vec3::ZERO));
    assert_eq!([window.field("stain", "texture"), window.field("Crate", "material")], [stain, Value::Nil]);
    assert_eq!(window.steps()[1..], ["Show stain", "Create stain"]);
    window.click_at(flag, &[PointerButton::Primary]);
    assert_eq!(window.selected(), ["Flag"]);
}

#[test]
fn an_emitter_comes_to_rest_until_it_is_changed_or_asked_to_play_on() {
    let mut window = Window::with(&[], "cube('Hero'):CreateComponent('Particles')");
    let goes_on = |window: &mut Window| {
        window.harness.run_steps(160);
        is_animating(window)
    };
    window.click(&["Hero"]);
    assert!(is_animating(&mut window) && !goes_on(&mut window));
    window.fill_in("Position X", "2");
    assert!(!is_animating(&mut window));
    window.fill_in("Rate", "7");
    assert!(is_animating(&mut window) && !goes_on(&mut window));
    window.click(&["Play preview"]);
    assert!(goes_on(&mut window));
}
