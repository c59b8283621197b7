use loam_edit::commands;
use loam_scene::{Key, Place, Value};

use crate::studio::{Studio, assert_mentions};

/// The type `Lamp(Bulb)`, whose bulb has a light, and the instance that it was made from.
fn lamp(studio: &mut Studio) -> (Key, Key) {
    let root = studio.add("Lamp", None);
    let bulb = studio.add("Bulb", Some(root));
    studio.attach(bulb, "Light");
    (studio.make_type("Types/Lamp", root), root)
}

fn nest(studio: &mut Studio, outer: Key, inner: Key, count: usize) -> loam_edit::Result<()> {
    studio.edit_in(outer, move |editor| {
        (0..count).try_for_each(|_| editor.spawn(inner, Place::LastIn(editor.world().root())).map(drop))
    })
}

#[test]
fn instances_follow_their_type_and_keep_their_overrides() {
    let mut studio = Studio::new();
    let (lamp, _) = lamp(&mut studio);
    studio.spawn(lamp);
    let bulb = studio.named("Bulb");
    studio.set(bulb, "range", 3.0);
    let source = studio.assets().world(lamp).unwrap().walk(None).last().unwrap();
    studio.edit_in(lamp, move |editor| editor.set_property(source, "name", "Flame")).unwrap();

    assert_eq!(studio.outline(), "Lamp(Flame), Lamp(Flame)");
    assert_eq!(studio.get(bulb, "range"), Value::Number(3.0));
    studio.restart();
    studio.undo().unwrap();
    assert_eq!(studio.outline(), "Lamp(Bulb), Lamp(Bulb)");
}

#[test]
fn a_child_cannot_be_dragged_out_of_its_instance() {
    let mut studio = Studio::new();
    lamp(&mut studio);
    let command = commands::reparent(studio.main, &studio.world(), &[studio.named("Bulb")], Place::LastIn(None));
    assert_mentions(studio.run(command).unwrap_err(), &["'Bulb'", "instance 'Lamp'"]);
}

#[test]
fn a_type_cannot_come_to_contain_itself() {
    let mut studio = Studio::new();
    let (lamp, _) = lamp(&mut studio);
    let room = studio.add("Room", None);
    let room = studio.make_type("Types/Room", room);
    nest(&mut studio, room, lamp, 2).unwrap();
    let before = studio.snapshot();
    for inner in [lamp, room] {
        assert_mentions(nest(&mut studio, lamp, inner, 3).unwrap_err(), &["Types/Lamp", "contain itself"]);
        studio.snapshot().assert_same(&before);
    }
    assert_mentions(nest(&mut studio, lamp, room, 1).unwrap_err(), &["hold 'Types/Room', which holds 'Types/Lamp'"]);
}

#[test]
fn types_cannot_be_nested_too_deep_by_extending_the_innermost() {
    let mut studio = Studio::new();
    let types = Vec::from_iter((0..34).map(|number| {
        let entity = studio.add("Link", None);
        studio.make_type(&format!("Types/{number}"), entity)
    }));
    types[..33].windows(2).for_each(|pair| nest(&mut studio, pair[0], pair[1], 1).unwrap());
    assert_mentions(nest(&mut studio, types[32], types[33], 1).unwrap_err(), &["32 deep"]);
    studio.assert_file_matches_memory();
}

#[test]
fn a_type_keeps_exactly_one_root() {
    let mut studio = Studio::new();
    let (lamp, _) = lamp(&mut studio);
    let root = studio.assets().world(lamp).unwrap().root().unwrap();
    assert_mentions(studio.edit_in(lamp, move |editor| editor.duplicate(&[root])).unwrap_err(), &["one root"]);
    assert_mentions(studio.edit_in(lamp, move |editor| editor.destroy(root)).unwrap_err(), &["one root"]);
    for place in [Place::LastIn(None), Place::Before(root)] {
        studio.edit_in(lamp, move |editor| editor.create_entity("Shade", place)).unwrap();
    }
    assert_eq!(studio.outline(), "Lamp(Bulb, Shade, Shade)");
}

#[test]
fn deleting_a_type_by_force_keeps_what_was_added_to_its_instances() {
    let mut studio = Studio::new();
    lamp(&mut studio);
    let bulb = studio.named("Bulb");
    studio.add("Moth", Some(bulb));
    studio.delete("Types/Lamp", true).unwrap();
    assert_eq!((studio.outline().as_str(), studio.problems()), ("Lamp(Moth)", vec![]));
    studio.restart();
    studio.undo().unwrap();
    assert_eq!(studio.outline(), "Lamp(Bulb(Moth))");
}
