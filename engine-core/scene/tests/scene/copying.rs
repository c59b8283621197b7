use glam::Vec3;
use loam_scene::*;

use crate::instances::House;
use crate::stage::*;

#[test]
fn a_duplicate_points_at_its_own_child_and_keeps_outside_references() {
    let mut stage = Stage::new();
    let [parent, outside] = ["Parent", "Outside"].map(|name| stage.create(name, None));
    let child = stage.create("Child", Some(parent));
    stage.add_door(parent, one("stops", entities(&[child, outside])));
    let copy = stage.edit(|editor| editor.duplicate(&[child, parent]))[0];
    assert_eq!(stage.outline(), "Parent(Child) Parent(Child) Outside");
    assert_eq!(stage.door_field(copy, "stops"), entities(&[stage.world().children(Some(copy))[0], outside]));
    assert_eq!(stage.door_field(parent, "stops"), entities(&[child, outside]));
}

#[test]
fn pasted_siblings_refer_to_each_other_and_not_to_what_has_gone() {
    let mut stage = Stage::new();
    let [a, b, gone] = ["A", "B", "Gone"].map(|name| stage.create(name, None));
    stage.add_door(a, one("target", Value::Entity(b)));
    stage.add_door(b, one("target", Value::Entity(gone)).with("stops", entities(&[a])));
    let snippet = Snippet::of(stage.world(), &[b, a]);
    stage.edit(|editor| editor.destroy(gone));
    for _ in 0..2 {
        let copies = stage.edit(|editor| editor.paste(&snippet, ROOT));
        assert_eq!(stage.door_field(copies[0], "target"), Value::Entity(copies[1]));
        assert_eq!(stage.door_field(copies[1], "stops"), entities(&copies[..1]));
        assert_eq!(stage.door_field(copies[1], "target"), Value::Nil);
    }
    assert_eq!(stage.outline(), "A B A B A B");
}

#[test]
fn a_paste_keeps_the_world_pose_under_another_parent() {
    let mut stage = Stage::new();
    let [original, parent] = ["Original", "Parent"].map(|name| stage.create(name, None));
    stage.edit(|editor| editor.set_world_position(parent, Vec3::X));
    let snippet = Snippet::of(stage.world(), &[original]);
    let copy = stage.edit(|editor| editor.paste(&snippet, Place::LastIn(Some(parent))))[0];
    assert_eq!(stage.entity(copy).transform, one("position", Vec3::NEG_X));
}

#[test]
fn a_paste_that_needs_a_missing_asset_is_refused() {
    let (stage, house) = House::spawned();
    let snippet = Snippet::of(stage.world(), &[house.instance]);
    assert_mentions(
        Stage::new().refusal(|editor| editor.paste(&snippet, ROOT)),
        "'House' uses an asset that is not in",
    );
}

#[test]
fn a_duplicated_instance_keeps_its_overrides_additions_and_removals() {
    let (mut stage, house) = House::spawned();
    let gate = house.own(house.gate);
    let bell = stage.create("Bell", Some(gate));
    stage.edit(|editor| editor.set_field(gate, house.door, &["target"], Some(Value::Entity(bell))));
    stage.edit(|editor| editor.destroy(house.own(house.knob)));
    let copy = stage.edit(|editor| editor.duplicate(&[house.instance]))[0];
    assert_eq!(stage.outline(), "House(Gate(Bell) Roof) House(Gate(Bell) Roof)");
    let copied_bell = stage.world().children(Some(copy.derive(house.gate)))[0];
    assert_eq!(stage.door_field(copy.derive(house.gate), "target"), Value::Entity(copied_bell));
    assert_eq!(stage.entity(copy).instance_of(), Some(house.asset));
}

#[test]
fn a_duplicated_part_of_an_instance_is_free() {
    let (mut stage, house) = House::spawned();
    let copy = stage.edit(|editor| editor.duplicate(&[house.own(house.gate)]))[0];
    assert_eq!(stage.outline(), "House(Gate(Knob) Gate(Knob) Roof)");
    assert_eq!(stage.door_field(copy, "target"), Value::Entity(stage.world().children(Some(copy))[0]));
    stage.edit(|editor| editor.reparent(&[copy], ROOT));
    assert_eq!(stage.outline(), "House(Gate(Knob) Roof) Gate(Knob)");
}
