use glam::Vec3;
use loam_scene::*;

use crate::stage::*;

/// The type `House(Gate(Knob) Roof)`, by its own keys, and one instance. The gate's door refers to the other parts.
pub(crate) struct House {
    pub(crate) asset: Key,
    pub(crate) root: Key,
    pub(crate) gate: Key,
    pub(crate) knob: Key,
    pub(crate) roof: Key,
    pub(crate) door: Key,
    pub(crate) instance: Key,
}

impl House {
    pub(crate) fn spawned() -> (Stage, Self) {
        let mut stage = Stage::new();
        let root = stage.create("House", None);
        let [gate, roof] = ["Gate", "Roof"].map(|name| stage.create(name, Some(root)));
        let knob = stage.create("Knob", Some(gate));
        let door = stage.add_door(gate, one("target", Value::Entity(knob)).with("stops", entities(&[root, roof])));
        let asset = stage.move_into_type(root);
        let instance = stage.spawn(asset);
        (stage, Self { asset, root, gate, knob, roof, door, instance })
    }

    /// The instance's copy of one of the type's children.
    pub(crate) fn own(&self, source: Key) -> Key {
        self.instance.derive(source)
    }

    fn set_in_type(&self, stage: &mut Stage, path: &[&str], number: f64) {
        stage.edit_in(self.asset, |editor| editor.set_field(self.gate, self.door, path, Some(number.into()))).unwrap();
    }

    fn set_in_instance(&self, stage: &mut Stage, path: &[&str], number: Option<f64>) {
        stage.edit(|editor| editor.set_field(self.own(self.gate), self.door, path, number.map(Value::Number)));
    }

    fn speed(&self, stage: &Stage) -> f64 {
        stage.door_field(self.own(self.gate), "speed").as_number().unwrap()
    }
}

#[test]
fn a_part_added_to_a_type_stays_out_where_its_parent_moved_under_something_removed() {
    let (mut stage, house) = House::spawned();
    let whole = stage.spawn(house.asset);
    stage.edit(|editor| editor.destroy(house.own(house.roof)));
    let bell = stage.edit_in(house.asset, |editor| {
        editor.reparent(&[house.gate], Place::LastIn(Some(house.roof))).unwrap();
        editor.create_entity("Bell", Place::Before(house.knob)).unwrap()
    });
    assert!(stage.world().entity(house.own(bell)).is_none());
    assert_eq!(stage.world().children(Some(whole.derive(house.gate))), [bell, house.knob].map(|it| whole.derive(it)));
}

#[test]
fn an_instance_is_one_row_and_its_references_stay_inside_it() {
    let (mut stage, house) = House::spawned();
    let second = stage.spawn(house.asset);
    assert_eq!(stage.outline(), "House(Gate(Knob) Roof) House(Gate(Knob) Roof)");
    assert_eq!((stage.world().len(), stage.world().rows().count()), (8, 2));
    assert_eq!(stage.door_field(second.derive(house.gate), "stops"), entities(&[second, second.derive(house.roof)]));
}

#[test]
fn only_a_type_or_model_can_be_spawned() {
    let mut stage = Stage::new();
    let level = stage.level;
    assert_mentions(stage.refusal(|editor| editor.spawn(level, ROOT)), "'Level' is a World");
    assert_mentions(stage.refusal(|editor| editor.spawn(Key::generate(), ROOT)), "deleted");
}

#[test]
fn an_override_stays_when_the_child_is_renamed_and_moved_in_the_type() {
    let (mut stage, house) = House::spawned();
    house.set_in_instance(&mut stage, &["speed"], Some(9.0));
    stage.edit_in(house.asset, |editor| editor.set_property(house.gate, "name", "Hatch")).unwrap();
    stage.edit_in(house.asset, |editor| editor.reparent(&[house.gate], Place::LastIn(Some(house.roof)))).unwrap();
    assert_eq!((stage.outline().as_str(), house.speed(&stage)), ("House(Roof(Hatch(Knob)))", 9.0));
}

#[test]
fn an_override_outlasts_the_type_passing_through_its_value() {
    let (mut stage, house) = House::spawned();
    house.set_in_instance(&mut stage, &["speed"], Some(9.0));
    house.set_in_type(&mut stage, &["speed"], 9.0);
    house.set_in_type(&mut stage, &["speed"], 1.0);
    assert_eq!(house.speed(&stage), 9.0);
    house.set_in_instance(&mut stage, &["speed"], None);
    assert_eq!((house.speed(&stage), stage.world().rows().count()), (1.0, 1));
}

#[test]
fn a_value_equal_to_the_inherited_one_is_still_an_override() {
    let (mut stage, house) = House::spawned();
    house.set_in_type(&mut stage, &["speed"], 5.0);
    house.set_in_instance(&mut stage, &["speed"], Some(5.0));
    house.set_in_type(&mut stage, &["speed"], 1.0);
    assert_eq!(house.speed(&stage), 5.0);
}

#[test]
fn what_is_not_overridden_follows_the_type() {
    let (mut stage, house) = House::spawned();
    house.set_in_instance(&mut stage, &["motor", "power"], Some(9.0));
    house.set_in_type(&mut stage, &["motor", "noise"], 3.0);
    assert_eq!(stage.door_field(house.own(house.gate), "motor"), one("power", 9.0).with("noise", 3.0).into());

    let (moved, grown) = (Transform { position: Vec3::X, ..Transform::IDENTITY }, Vec3::splat(2.0));
    stage.edit(|editor| editor.set_transform(house.instance, moved));
    stage.edit_in(house.asset, |editor| editor.set_values(house.root, Entity::TRANSFORM, one("scale", grown))).unwrap();
    assert_eq!(stage.entity(house.instance).local(), Transform { scale: grown, ..moved });
}

#[test]
fn a_types_child_cannot_leave_its_instance() {
    let (mut stage, house) = House::spawned();
    let gate = house.own(house.gate);
    assert_mentions(stage.refusal(|editor| editor.reparent(&[gate], ROOT)), "'Gate' is part of the instance 'House'");
    assert_mentions(stage.refusal(|editor| editor.group(&[house.own(house.knob)], "Group")), "part of the instance");
    assert_mentions(stage.refusal(|editor| editor.reparent(&[house.instance], Place::After(gate))), "inside itself");
}

#[test]
fn a_removed_child_stays_away_with_all_that_the_type_puts_in_it() {
    let (mut stage, house) = House::spawned();
    stage.edit(|editor| editor.destroy(house.own(house.gate)));
    stage.edit_in(house.asset, |editor| editor.create_entity("Hinge", Place::After(house.knob))).unwrap();
    assert_eq!((stage.outline().as_str(), stage.world().len()), ("House(Roof)", 2));
    stage.edit_in(stage.level, |editor| editor.put(house.own(house.gate), None));
    assert_eq!(stage.outline(), "House(Gate(Knob Hinge) Roof)");
}

#[test]
fn deleting_a_row_that_is_not_there_leaves_an_inherited_child_alone() {
    let (stage, house) = House::spawned();
    let mut world = stage.world().clone();
    assert_eq!(world.put(house.own(house.gate), None, &stage.assets, &mut Vec::new()), None);
    assert_same(&world, stage.world());
}

#[test]
fn an_inherited_list_that_holds_a_removed_child_can_still_be_edited() {
    let (mut stage, house) = House::spawned();
    let (gate, roof) = (house.own(house.gate), house.own(house.roof));
    stage.edit(|editor| editor.destroy(roof));
    stage.edit(|editor| editor.set_field(gate, house.door, &["stops"], Some(entities(&[roof, gate]))));
    assert_eq!(stage.door_field(gate, "stops"), entities(&[roof, gate]));
}

#[test]
fn an_instance_may_do_without_a_component() {
    let (mut stage, house) = House::spawned();
    stage.edit(|editor| editor.remove_component(house.own(house.gate), house.door));
    house.set_in_type(&mut stage, &["speed"], 1.0);
    let second = stage.spawn(house.asset);
    assert_eq!([house.instance, second].map(|key| stage.entity(key.derive(house.gate)).components.len()), [0, 1]);
}

#[test]
fn an_override_waits_for_its_target_to_return() {
    let (mut stage, house) = House::spawned();
    house.set_in_instance(&mut stage, &["speed"], Some(9.0));
    let whole = stage.assets.type_world(house.asset);
    stage.edit_in(house.asset, |editor| editor.remove_component(house.gate, house.door)).unwrap();
    assert!(stage.entity(house.own(house.gate)).components.is_empty());
    stage.edit_in(house.asset, |editor| editor.destroy(house.gate)).unwrap();
    assert_eq!(stage.outline(), "House(Roof)");
    assert!(stage.world().override_rows(house.instance).eq([house.own(house.gate)]));
    stage.publish(house.asset, whole);
    assert_eq!(house.speed(&stage), 9.0);
}

#[test]
fn additions_outlive_their_parents_source_and_reattach() {
    let (mut stage, house) = House::spawned();
    stage.create("Tassel", Some(house.own(house.knob)));
    let whole = stage.assets.type_world(house.asset);
    stage.edit_in(house.asset, |editor| editor.destroy(house.gate)).unwrap();
    assert_eq!(stage.outline(), "House(Knob(Tassel) Roof)");
    assert!(stage.entity(house.own(house.knob)).is_orphaned());
    stage.publish(house.asset, whole);
    assert_eq!(stage.outline(), "House(Gate(Knob(Tassel)) Roof)");
    assert!(!stage.entity(house.own(house.knob)).is_orphaned());
}

#[test]
fn an_instance_of_a_missing_type_shows_only_what_is_its_own() {
    let (mut stage, house) = House::spawned();
    let add_light = |editor: &mut WorldEditor| editor.add_component(house.root, &builtin::LIGHT.id, &Record::EMPTY);
    let [removed, dimmed] = [(); 2].map(|()| stage.edit_in(house.asset, add_light).unwrap());
    stage.edit(|editor| editor.remove_component(house.instance, removed));
    stage.edit(|editor| editor.set_field(house.instance, dimmed, &["intensity"], Some(0.5.into())));
    let own = stage.add_door(house.instance, Record::EMPTY);
    let (before, whole) = (stage.world().clone(), stage.assets.type_world(house.asset));
    stage.publish(house.asset, None);
    assert_eq!(stage.outline(), "House");
    assert!(stage.entity(house.instance).components.iter().map(|component| component.key).eq([own]));
    stage.publish(house.asset, whole);
    assert_same(stage.world(), &before);
}

#[test]
fn destroying_an_instance_leaves_no_row_behind() {
    let (mut stage, house) = House::spawned();
    stage.create("Tassel", Some(house.own(house.knob)));
    stage.edit(|editor| editor.destroy(house.own(house.roof)));
    stage.edit(|editor| editor.destroy(house.instance));
    assert_same(stage.world(), &World::default());
}

#[test]
fn overrides_layer_through_nested_types() {
    let (mut stage, house) = House::spawned();
    house.set_in_instance(&mut stage, &["speed"], Some(5.0));
    let street = stage.edit(|editor| editor.group(&[house.instance], "Street"));
    let street = stage.move_into_type(street);
    let [plain, fast] = [(); 2].map(|()| stage.spawn(street));
    let gate_in = |street: Key| street.derive(house.own(house.gate));
    stage.edit(|editor| editor.set_field(gate_in(fast), house.door, &["speed"], Some(9.into())));
    stage.edit_in(house.asset, |editor| editor.destroy(house.roof)).unwrap();

    assert_eq!(stage.outline(), "Street(House(Gate(Knob))) Street(House(Gate(Knob)))");
    assert_eq!([plain, fast].map(|street| stage.door_field(gate_in(street), "speed")), [5.0.into(), 9.0.into()]);
    assert_eq!(stage.door_field(gate_in(fast), "target"), Value::Entity(fast.derive(house.own(house.knob))));
}

#[test]
fn a_type_may_extend_another() {
    let (mut stage, house) = House::spawned();
    stage.create("Porch", Some(house.instance));
    stage.edit(|editor| editor.destroy(house.own(house.knob)));
    let villa = stage.move_into_type(house.instance);
    let instance = stage.spawn(villa);
    house.set_in_type(&mut stage, &["speed"], 7.0);

    let gate = instance.derive(house.own(house.gate));
    assert_eq!((stage.outline().as_str(), stage.door_field(gate, "speed")), ("House(Gate Roof Porch)", 7.0.into()));
    assert_eq!(stage.door_field(gate, "stops").as_list().unwrap()[0], Value::Entity(instance));
}
