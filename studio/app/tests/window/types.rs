//! Making, opening and extending types, and the overrides of their instances.

use egui::{Event, Key, Modifiers, PointerButton};
use glam::Vec3;
use loam_scene::{Library, Value};

use crate::support::Window;

const DOOR: &[(&str, &str)] = &[("Latch", "return { barred = false, speed = 1 }")];

/// Two instances of `Gate(Leaf)`, of which `A` is selected.
fn gates(then: &str) -> Window {
    let lua = "local a = world:CreateEntity('Gate') cube('Leaf', 0, a):CreateComponent('Latch')
        local b = world:Spawn(Editor.CreateType('Types/Gate', a))
        a:SetName('A') b:SetName('B')
        a.transform.position, b.transform.position = Math.Vector3(2, 0, 0), Math.Vector3(-2, 0, 0)";
    let mut window = Window::with(DOOR, &format!("{lua} {then}"));
    window.select(&["A"]);
    window
}

fn open_path(window: &Window) -> String {
    window.project().assets().path(window.project().selection().world().unwrap())
}

fn speeds(window: &Window) -> Vec<Option<Value>> {
    let world = window.world();
    let latches = world.walk(None).filter_map(|key| world.entity(key)?.components.get(1));
    latches.map(|latch| latch.values.get("speed").cloned()).collect()
}

#[test]
fn a_selection_becomes_a_type_that_can_be_named_extended_and_opened() {
    let mut window = Window::with(&[], "cube('Lever', -2) cube('Door', 2)");
    window.select(&["Lever", "Door"]);
    window.click(&["Type", "Make a type…"]);
    window.send(Event::Text("Gate".to_owned()));
    window.press(Modifiers::NONE, Key::Enter);
    assert_eq!((window.tree().as_str(), window.steps()), ("Gate, Gate/Lever, Gate/Door", vec!["Make the type Gate"]));
    assert_eq!(window.entity("Gate").local().position, Vec3::Y * -0.5);
    window.press(Modifiers::COMMAND, Key::D);
    assert_eq!(window.selected(), ["Gate 2"]);
    window.click(&["Type", "Extend with a new type…"]);
    window.enter("Heavy");
    window.double_click("Heavy");
    assert_eq!((open_path(&window), window.world().len()), ("Types/Heavy".to_owned(), 3));
    assert!(window.shows("Editing the type."));
    window.click(&["Close the type"]);
    assert_eq!(open_path(&window), "Worlds/Main");
}

#[test]
fn what_is_made_in_an_open_type_reaches_every_instance() {
    let mut window = gates("");
    window.click(&["Edit type"]);
    assert!(window.shows("Leaf"), "the root starts unfolded");
    window.click(&["Create", "Sphere"]);
    assert_eq!(window.tree(), "Gate, Gate/Leaf, Gate/Sphere");
    window.click(&["Close the type"]);
    assert_eq!(window.tree(), "A, A/Leaf, A/Sphere, B, B/Leaf, B/Sphere");
    assert_eq!(window.selected(), ["A"]);
    window.undo();
    assert_eq!((open_path(&window), window.tree()), ("Types/Gate".to_owned(), "Gate, Gate/Leaf".to_owned()));
    window.press(Modifiers::NONE, Key::F5);
    assert_eq!(open_path(&window), "Worlds/Main");
}

#[test]
fn in_place_the_view_stays_and_only_the_type_can_be_picked() {
    let mut window = gates("a.transform.eulerAngles = Math.Vector3(0, 90, 0)");
    window.click(&["Edit type in place"]);
    assert!(window.shows("Editing the type in place"));
    // B lies 4 m along the world's -X, which is the type's -Z.
    let (own, other) = (window.on_screen(Vec3::ZERO), window.on_screen(Vec3::Z * -4.0));
    window.click_at(other, &[PointerButton::Primary]);
    assert!(window.selected().is_empty());
    window.click_at(own, &[PointerButton::Primary]);
    assert_eq!(window.selected(), ["Gate/Leaf"]);
    window.fill_in("Speed", "4");
    window.click(&["Close the type"]);
    assert_eq!(speeds(&window), vec![Some(4.0.into()); 2]);
    // The bar and the tabs take some of the picture's height.
    assert!(
        window.on_screen(Vec3::X * 2.0).distance(own) < 50.0 && window.on_screen(Vec3::X * -2.0).distance(other) < 50.0
    );
}

#[test]
fn in_place_a_scaled_instance_fills_the_same_part_of_the_picture() {
    let mut window = gates("a.transform.scale = Math.Vector3(3, 3, 3)");
    let across = |window: &Window, from: Vec3, to: Vec3| window.on_screen(from).distance(window.on_screen(to));
    let before = across(&window, Vec3::new(0.5, 0.0, 0.0), Vec3::new(3.5, 0.0, 0.0));
    assert!(window.shows("World settings"));
    window.click(&["Edit type in place"]);
    let ratio = across(&window, Vec3::X * -0.5, Vec3::X * 0.5) / before;
    assert!((0.8..1.05).contains(&ratio), "{ratio}");
    window.click_at(window.on_screen(Vec3::X * -4.0 / 3.0), &[PointerButton::Primary]);
    assert!(window.shows("Nothing is selected") && !window.shows("World settings"));
}

#[test]
fn an_instance_that_is_scaled_flat_can_be_edited_in_place() {
    let mut window = gates("a.transform.scale = Math.Vector3(1, 0, 1)");
    let before = window.on_screen(Vec3::X * 2.0);
    window.click(&["Edit type in place"]);
    assert!(window.shows("Editing the type in place") && window.on_screen(Vec3::ZERO).distance(before) < 50.0);
}

#[test]
fn a_field_is_marked_and_applied_from_its_label() {
    let mut window = gates("");
    assert!(!window.shows("Differs from its type"));
    window.click_at(window.on_screen(Vec3::X * 2.0), &[PointerButton::Primary; 2]);
    window.fill_in("Speed", "3");
    assert!(window.shows("Differs from its type") && window.shows("Leaf: Latch.speed"));
    assert_eq!(speeds(&window), [Some(3.0.into()), None]);
    window.click_at(window.find("Speed property"), &[PointerButton::Secondary]);
    window.click(&["Apply to the type"]);
    assert_eq!(speeds(&window), vec![Some(3.0.into()); 2]);
    assert!(!window.shows("Differs from its type"));
    assert_eq!(window.steps(), ["Set speed of Leaf", "Apply speed of Leaf to the type"]);
}

#[test]
fn the_card_reverts_and_applies_one_override_or_all() {
    let mut window = gates("a:Find('Leaf'):Destroy() cube('Post', 0, a) a:CreateComponent('Light')");
    window.click(&["Revert Leaf: removed", "Apply Post: added"]);
    assert_eq!(window.world().len(), 6);
    window.click(&["Revert all"]);
    assert!(window.entity("A").components.is_empty() && !window.shows("Revert all"));
    window.click(&["Type", "Unpack"]);
    assert_eq!((window.entity("A").instance_of(), window.world().rows().count()), (None, 4));
}

#[test]
fn orphans_are_shown_and_removed() {
    let mut window =
        gates("a:Find('Leaf'):GetComponent('Latch').speed = 2 Editor.OpenType('Types/Gate'):Find('Leaf'):Destroy()");
    assert!(window.shows("Has orphaned overrides") && window.shows("Missing part: Latch.speed"));
    window.click(&["Remove orphans"]);
    assert!(!window.shows("Has orphaned overrides") && window.world().rows().count() == 2);
}

#[test]
fn applying_to_a_model_offers_to_extend_it() {
    let mut window = Window::with(&[], "");
    window.drop_file("Rock.obj", b"v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3");
    window.settle();
    window.click(&["Rock", "Add to the world"]);
    window.fill_in("Scale X", "2");
    window.click(&["Apply all"]);
    assert!(window.shows("An imported model is read-only"));
    window.click(&["Extend"]);
    let (assets, world) = (window.project().assets(), window.world());
    let [rock, model] = ["Types/Rock", "Models/Rock"].map(|path| assets.require(path).unwrap());
    let extension = assets.world(rock).unwrap();
    let root = extension.entity(extension.root().unwrap()).unwrap();
    assert_eq!((root.instance_of(), root.local().scale.x, world.instances_of(rock).count()), (Some(model), 2.0, 1));
}

#[test]
fn a_small_type_is_framed_when_it_is_first_opened() {
    let mut window = gates("");
    window.click(&["Edit type"]);
    assert!(window.on_screen(Vec3::Y * 0.5).distance(window.on_screen(Vec3::Y * -0.5)) > 120.0);
}

#[test]
fn a_field_that_is_applied_during_play_reaches_the_game_and_stays() {
    const SCRIPTS: &[(&str, &str)] = &[
        ("Latch", "return { speed = 1, seen = 0, OnUpdate = function(self) self.seen = self.speed end }"),
        ("Nest", "return { kind = Field.Asset('Type'), OnStart = function(self) self.world:Spawn(self.kind) end }"),
    ];
    let level = "local a = cube('Placed') a:CreateComponent('Latch')
        cube('Hive', 3):CreateComponent('Nest', { kind = Editor.CreateType('Types/Wasp', a) })";
    let mut window = Window::with(SCRIPTS, level);
    window.tap(Key::F5);
    window.wait_until(|window| window.live_entity("Wasp").is_some());
    window.click(&["Wasp"]);
    window.fill_in("Speed", "6");
    window.click_at(window.find("Speed property"), &[PointerButton::Secondary]);
    window.click(&["Apply to the type", "Placed"]);
    let seen = |window: &Window| window.live_entity("Placed")?.components[1].values.get("seen").cloned();
    window.wait_until(|window| seen(window) == Some(6.0.into()));

    window.tap(Key::F8);
    assert!(!window.shows("Keep the changes"));
    assert_eq!(window.steps(), ["Apply speed of Wasp to the type"]);
    assert_eq!(window.entity("Placed").components[1].values, loam_scene::Record::EMPTY.with("speed", 6.0));
    window.undo();
    assert_eq!(speeds(&window)[0], None);
}

#[test]
fn opening_a_type_in_play_offers_to_stop_and_loses_no_tuning() {
    let mut window = gates("");
    window.tap(Key::F5);
    window.wait_for("Playing");
    window.click(&["Edit type"]);
    assert!(window.shows("Stop the game to edit Gate?") && window.shows("Apply to the type"));
    window.click(&["Cancel"]);
    assert!(window.shows("Playing"));

    window.fill_in("Name", "Tuned");
    window.click(&["Edit type in place", "Stop and edit", "Keep 1 change"]);
    assert_eq!(open_path(&window), "Types/Gate");
    window.click(&["Close the type"]);
    assert_eq!(window.tree(), "Tuned, Tuned/Leaf, B, B/Leaf");
}
