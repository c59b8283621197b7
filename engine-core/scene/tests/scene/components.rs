use std::sync::Arc;

use loam_scene::*;

use crate::stage::*;

fn with_door() -> (Stage, Key, Key) {
    let mut stage = Stage::new();
    let entity = stage.create("Gate", None);
    let door = stage.add_door(entity, Record::EMPTY);
    (stage, entity, door)
}

#[test]
fn a_field_is_stored_only_while_it_is_set() {
    let (mut stage, entity, door) = with_door();
    stage.edit(|editor| editor.set_field(entity, door, &["motor", "power"], Some(5.into())));
    assert_eq!(stage.entity(entity).values(door), Some(&one("motor", one("power", 5.0))));
    stage.edit(|editor| editor.set_field(entity, door, &["motor", "power"], Some(5.into())));
    assert!(stage.log.rows.is_empty() && stage.log.touched.is_empty());
    stage.edit(|editor| editor.set_field(entity, door, &["motor", "power"], None));
    assert_eq!(stage.entity(entity).values(door), Some(&Record::EMPTY));
}

#[test]
fn a_bad_assignment_names_the_class_and_the_field() {
    let (mut stage, entity, door) = with_door();
    let cases = [
        ("sped", 1.into(), "Door has no field 'sped'; did you mean 'speed'?"),
        ("speed", (-1).into(), "Door field 'speed' must be at least 0, not -1"),
        ("target", Value::Entity(Key::generate()), "Door field 'target' must refer to an entity of the same world"),
    ];
    for (name, value, reason) in cases {
        assert_eq!(stage.refusal(|editor| editor.set_field(entity, door, &[name], Some(value))), reason);
    }
}

#[test]
fn two_components_of_one_class_are_told_apart() {
    let (mut stage, entity, front) = with_door();
    let back = stage.add_door(entity, one("speed", 7));
    stage.edit(|editor| editor.set_label(entity, back, Some("back".into())));
    stage.edit(|editor| editor.set_enabled(entity, front, Some(false)));
    let summary = |component: &Component| (component.label.clone(), component.is_enabled());
    assert_eq!(
        Vec::from_iter(stage.entity(entity).components.iter().map(summary)),
        [(None, false), (Some("back".into()), true)]
    );
    stage.edit(|editor| editor.remove_component(entity, front));
    assert_eq!(stage.door_field(entity, "speed"), 7.0.into());
    assert_mentions(stage.refusal(|editor| editor.set_enabled(entity, front, None)), "was removed");
}

#[test]
fn a_recipe_adds_what_is_missing_even_in_a_circle() {
    let (mut stage, entity, _) = with_door();
    let lamp = stage.assets.add_class("Lamp", Vec::new(), &["Door", "Transform", "Unknown", "Bulb"]);
    stage.assets.add_class("Bulb", Vec::new(), &["Light", "Lamp"]);
    stage.edit(|editor| editor.add_component(entity, &lamp, &Record::EMPTY));
    let names = stage.entity(entity).components.iter().map(|component| stage.assets.class_name(&component.class));
    assert_eq!(Vec::from_iter(names), ["Door", "Lamp", "Bulb", "Light"]);
}

#[test]
fn a_component_that_cannot_be_added_says_why() {
    let (mut stage, entity, _) = with_door();
    let broken = stage.assets.add("Broken", AssetKind::Script);
    let error = ScriptError { script: Some(broken), name: "Broken".into(), line: Some(3), message: "no end".into() };
    stage.assets.scripts.insert(broken, Arc::new(Script { error: Some(error), ..Script::default() }));
    let mut refusal = |class: &ClassId, values| stage.refusal(|editor| editor.add_component(entity, class, &values));
    assert_eq!(
        refusal(&ClassId::Script(broken), Record::EMPTY),
        "'Broken' has not loaded as a class: Broken:3: no end"
    );
    assert_mentions(refusal(&builtin::TRANSFORM.id, Record::EMPTY), "has a Transform already");
    assert_mentions(refusal(&builtin::LIGHT.id, one("kind", "Neon")), "must be one of Point, Spot, Directional");
    assert_mentions(stage.refusal(|editor| editor.remove_component(entity, Entity::TRANSFORM)), "cannot do without");
}

#[test]
fn an_asset_counts_as_used_until_its_last_reference_goes() {
    let (mut stage, entity, _) = with_door();
    let stone = stage.assets.add("Stone", AssetKind::Material);
    let values = one("material", Value::Asset(stone));
    let meshes = [(); 2].map(|()| stage.edit(|editor| editor.add_component(entity, &builtin::MESH.id, &values)));
    for (mesh, is_still_used) in meshes.into_iter().zip([true, false]) {
        stage.edit(|editor| editor.remove_component(entity, mesh));
        assert_eq!(stage.world().uses_asset(stone), is_still_used);
    }
}
