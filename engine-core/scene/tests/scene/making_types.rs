use glam::Vec3;
use loam_scene::*;

use crate::instances::House;
use crate::stage::*;

#[test]
fn an_entity_that_becomes_an_instance_keeps_its_pose_and_references() {
    let mut stage = Stage::new();
    let [root, lever] = ["Gate", "Lever"].map(|name| stage.create(name, None));
    let leaf = stage.create("Leaf", Some(root));
    let pose = Transform { position: Vec3::X, scale: Vec3::splat(2.0), ..Transform::IDENTITY };
    stage.edit(|editor| editor.set_transform(root, pose));
    stage.add_door(leaf, one("target", Value::Entity(root)).with("stops", entities(&[lever, leaf])));
    stage.add_door(lever, one("target", Value::Entity(leaf)));

    let asset = stage.add_type("Gate", stage.world().rows_as_type(root).unwrap());
    stage.edit(|editor| editor.replace_with_instance(root, asset));
    assert_eq!((stage.outline().as_str(), stage.entity(root).local()), ("Gate(Leaf) Lever", pose));
    assert_eq!(stage.door_field(lever, "target"), Value::Entity(root.derive(leaf)));
    assert_eq!(stage.door_field(root.derive(leaf), "stops"), entities(&[lever, root.derive(leaf)]));

    let second = stage.spawn(asset);
    assert_eq!(stage.entity(second).local(), Transform { position: Vec3::ZERO, ..pose });
    assert_eq!(stage.door_field(second.derive(leaf), "stops"), entities(&[second.derive(leaf)]));
}

#[test]
fn part_of_an_instance_cannot_become_a_type() {
    let (stage, house) = House::spawned();
    assert_mentions(stage.world().rows_as_type(house.own(house.gate)).unwrap_err(), "duplicate it first");
}

#[test]
fn forgetting_a_type_keeps_what_was_added_to_its_instances() {
    let (mut stage, house) = House::spawned();
    let tassel = stage.create("Tassel", Some(house.own(house.knob)));
    stage.add_door(tassel, one("target", Value::Entity(house.own(house.roof))));
    stage.edit(|editor| editor.set_world_position(house.own(house.gate), Vec3::X));
    stage.edit(|editor| editor.forget_assets(&[house.asset].into_iter().collect()));
    assert_eq!((stage.outline().as_str(), stage.world().rows().count()), ("House(Tassel)", 2));
    assert_eq!((stage.entity(tassel).local().position, stage.door_field(tassel, "target")), (Vec3::X, Value::Nil));
    assert!(!stage.world().uses_asset(house.asset));
}

#[test]
fn forgetting_assets_removes_their_components_and_clears_their_fields() {
    let mut stage = Stage::new();
    let (entity, stone) = (stage.create("Wall", None), stage.assets.add("Stone", AssetKind::Material));
    stage.add_door(entity, Record::EMPTY);
    stage.edit(|editor| editor.add_component(entity, &builtin::MESH.id, &one("material", Value::Asset(stone))));
    let assets = stage.world().used_assets().collect();
    stage.edit(|editor| editor.forget_assets(&assets));
    assert!(stage.entity(entity).components.iter().map(|kept| &kept.values).eq([&one("material", Value::Nil)]));
    assert_eq!(stage.world().used_assets().count(), 0);
}

#[test]
fn unpacking_keeps_the_order_of_children_that_a_type_and_its_instance_put_in_one_place() {
    let mut stage = Stage::new();
    let root = stage.create("Gate", None);
    stage.create("Leaf", Some(root));
    let asset = stage.add_type("Gate", stage.world().rows_as_type(root).unwrap());
    stage.edit(|editor| editor.replace_with_instance(root, asset));
    // An inherited child's key is a hash, so each tie falls either way.
    for index in 0..40 {
        stage.create(&format!("Added{index}"), Some(root));
    }
    for index in 0..40 {
        stage
            .edit_in(asset, |editor| editor.create_entity(&format!("Part{index}"), Place::LastIn(Some(root))))
            .unwrap();
    }
    let before = stage.outline();
    stage.edit(|editor| editor.unpack(root));
    assert_eq!((stage.outline(), stage.world().rows().count()), (before, 82));
}
