use egui::{Key, Modifiers, PointerButton, vec2};
use egui_kittest::kittest::{NodeT, Queryable};
use glam::Vec3;
use loam_scene::{Color, Library, Value, rotation_from_degrees};

use crate::support::Window;

const DOOR: &[(&str, &str)] = &[(
    "Door",
    "return {
        speed = 2,
        hits = Field.Integer(3, { min = 1, max = 9 }),
        code = Field.String('', { maxLength = 4 }),
        mood = Field.Enum('calm', { 'calm', 'angry' }),
        jammed = false,
        tint = Math.Color(1, 1, 1),
        finish = Field.Asset('Material'),
        lever = Field.Entity(),
        stops = Field.List(Field.Number(1)),
        stats = { armour = 1, weight = 5 },
    }",
)];

fn doors() -> Window {
    let lua = "for i, name in { 'A', 'B' } do
                   local door = world:CreateEntity(name)
                   door.transform.position = Math.Vector3(i, 0, 0)
                   door:CreateComponent('Door')
               end
               Editor.CreateMaterial('Brass')";
    let mut window = Window::with(DOOR, lua);
    window.click(&["A"]);
    window
}

#[test]
fn every_kind_of_field_has_an_editor() {
    let mut window = doors();
    window.fill_in("Speed", "3*1,5");
    window.fill_in("Hits", "40");
    window.fill_in("Code", "ключ");
    window.fill_in("Tint", "#f00");
    window.fill_in("Armour", "+=2");
    window.click(&["Jammed", "Mood", "angry", "Finish"]);
    window.enter("bra");
    window.drag(window.find("B"), window.find("Lever"));
    window.click(&["Add to Stops", "Add to Stops"]);
    window.fill_in("Item 2", "7");
    window.click(&["Remove Item 1"]);

    let fields = ["speed", "hits", "code", "tint", "jammed", "mood", "finish", "lever", "stops"]
        .map(|name| window.field("A", name));
    let brass = Value::Asset(window.project().assets().find("Brass").unwrap());
    let expected = [
        4.5.into(),
        9.into(),
        "ключ".into(),
        Color::rgb(1.0, 0.0, 0.0).into(),
        true.into(),
        "angry".into(),
        brass,
        Value::Entity(window.key_of("B")),
        Value::from_iter([7.0.into()]),
    ];
    assert_eq!(fields, expected);
    assert_eq!(window.entity("A").components[0].values.get("stats").unwrap().to_string(), "{armour = 3}");
}

#[test]
fn a_value_that_breaks_a_constraint_is_refused_with_the_reason() {
    let mut window = doors();
    window.fill_in("Code", "too long");
    assert!(window.shows("at most 4 characters") && window.steps().is_empty());
}

#[test]
fn a_value_that_was_set_can_be_reset() {
    let mut window = doors();
    assert!(!window.shows("Reset Speed"));
    window.fill_in("Speed", "5");
    window.click(&["Reset Speed"]);
    assert!(window.entity("A").components[0].values.is_empty());
}

#[test]
fn typing_y_for_two_entities_leaves_each_its_x() {
    let mut window = doors();
    window.select(&["A", "B"]);
    assert_eq!(window.harness.get_by_label("Position X").accesskit_node().numeric_value(), None);
    assert_eq!(window.harness.get_by_label("Position Y").accesskit_node().numeric_value(), Some(0.0));
    window.fill_in("Position Y", "4");
    window.fill_in("Position X", "*=10");
    assert_eq!(
        ["A", "B"].map(|name| window.entity(name).local().position),
        [Vec3::new(10.0, 4.0, 0.0), Vec3::new(20.0, 4.0, 0.0)]
    );
}

#[test]
fn a_scrub_shows_at_once_and_is_one_step_for_all_entities() {
    let mut window = doors();
    window.select(&["A", "B"]);
    let (from, to) = (window.find("Speed"), window.find("Speed") + vec2(60.0, 0.0));
    window.begin_drag(from, to, PointerButton::Primary);
    assert!(window.field("A", "speed").as_number() > Some(2.0) && window.steps().is_empty());
    window.release(to);
    assert_eq!(window.steps(), ["Set speed of 2 entities"]);
    assert_eq!(window.field("A", "speed"), window.field("B", "speed"));

    let kept = window.field("A", "speed");
    window.begin_drag(from, to, PointerButton::Primary);
    window.press(Modifiers::NONE, Key::Escape);
    window.release(to);
    assert_eq!((window.field("A", "speed"), window.steps().len()), (kept, 1));
}

#[test]
fn typed_angles_stay_as_typed() {
    let mut window = doors();
    window.fill_in("Rotation X", "100");
    window.fill_in("Rotation Y", "20");
    assert_eq!(window.entity("A").local().rotation, rotation_from_degrees(Vec3::new(100.0, 20.0, 0.0)));
    assert_eq!(window.harness.get_by_label("Rotation X").accesskit_node().numeric_value(), Some(100.0));
}

#[test]
fn components_are_added_by_search_disabled_copied_and_removed() {
    let mut window = Window::with(&[], "world:CreateEntity('A') world:CreateEntity('B')");
    window.click(&["A", "Add component"]);
    window.enter("lig");
    window.fill_in("Range", "3");
    window.click(&["Enable Light", "More for Light", "Copy component"]);
    assert!(!window.entity("A").components[0].is_enabled());

    window.click(&["B", "Add component", "Paste Light"]);
    assert_eq!(window.field("B", "range"), 3.0.into());
    window.fill_in("Range", "8");
    window.click(&["More for Light", "Paste values"]);
    assert_eq!(window.field("B", "range"), 3.0.into());
    window.click(&["Remove Light"]);
    assert!(window.entity("B").components.is_empty());
}

#[test]
fn world_and_project_settings_use_the_same_grid() {
    let mut window = Window::with(&[], "");
    window.click(&["File", "World settings"]);
    window.fill_in("Elevation", "10");
    window.click(&["File", "Project settings"]);
    window.fill_in("Title", "Quest");
    let assets = window.project().assets();
    assert_eq!(Value::from(assets.values(assets.find("Worlds/Main").unwrap())).to_string(), "{sun = {elevation = 10}}");
    assert_eq!(assets.values(loam_edit::Asset::SETTINGS).get("title"), Some(&"Quest".into()));
}

#[test]
fn a_cut_and_paste_keeps_the_references_to_what_moved() {
    let mut window = doors();
    window.drag(window.find("B"), window.find("Lever"));
    window.click(&["B"]);
    window.send(egui::Event::Cut);
    assert_eq!(window.field("A", "lever"), Value::Nil);
    window.send(egui::Event::Paste("B".to_owned()));
    assert_eq!(window.field("A", "lever"), Value::Entity(window.key_of("B")));
}

#[test]
fn a_name_that_no_component_has_makes_a_script_on_the_selection() {
    let mut window = Window::with(&[], "world:CreateEntity('A')");
    window.click(&["A", "Add component"]);
    for taken_or_odd in ["Light", "a/b"] {
        window.press(Modifiers::COMMAND, Key::A);
        window.send(egui::Event::Text(taken_or_odd.to_owned()));
        assert!(!window.shows("New script"), "{taken_or_odd}");
    }
    window.enter("Player");
    let script = window.project().assets().find("Scripts/Player").unwrap();
    assert_eq!(window.entity("A").components[0].class, loam_scene::ClassId::Script(script));
    assert!(window.shows("Player.lua tab") && window.shows("Properties of A"));
    assert_eq!(window.steps(), ["New script Player"]);
}

#[test]
fn a_picker_opens_on_what_its_field_holds() {
    let mut window = doors();
    window.drag(window.find("B"), window.find("Lever"));
    window.click(&["Lever"]);
    window.press(Modifiers::NONE, Key::Enter);
    assert_eq!(window.field("A", "lever"), Value::Entity(window.key_of("B")));
    window.click(&["Lever"]);
    window.press(Modifiers::NONE, Key::ArrowUp);
    window.press(Modifiers::NONE, Key::Enter);
    assert_eq!(window.field("A", "lever"), Value::Entity(window.key_of("A")));
}

#[test]
fn a_reference_is_as_tall_as_any_other_field() {
    let window = doors();
    let height = |label| window.harness.get_by_label(label).rect().height();
    assert_eq!([height("Finish"), height("Lever")], [height("Speed"); 2]);
}

#[test]
fn a_built_in_angle_is_typed_with_or_without_its_degree_sign() {
    let mut window = Window::with(&[], "world:CreateEntity('A'):CreateComponent('Camera')");
    window.click(&["A"]);
    for (typed, angle) in [("75°", 75.0), ("50", 50.0)] {
        window.fill_in("Field of view", typed);
        assert_eq!(window.field("A", "fieldOfView"), Value::from(angle));
    }
}
