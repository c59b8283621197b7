use glam::{Quat, Vec3};
use loam_scene::*;

use crate::stage::*;

fn accept(field: &Field, value: impl Into<Value>) -> Result<Value, String> {
    field.accept(value.into(), &Assets::default())
}

fn read(field: Field, stored: impl Into<Value>) -> Reading {
    field.read(&one("x", stored))
}

fn clean(value: impl Into<Value>) -> Reading {
    Reading { value: value.into(), problem: None }
}

#[test]
fn a_new_value_that_does_not_fit_is_refused_with_the_reason() {
    let short = |field| Field { max_length: Some(2), ..field };
    let numbers = Field::list("x", Field::number("", 0.0));
    let cases: [(Field, Value, &str); 12] = [
        (Field::number("x", 0.0), "fast".into(), "must be a number, not a string"),
        (Field::number("x", 0.0), f64::NAN.into(), "must be finite"),
        (Field::vector("x", Vec3::ZERO), Vec3::INFINITY.into(), "must be finite"),
        (Field::integer("x", 0), 1.5.into(), "must be a whole number, not 1.5"),
        (Field::integer("x", 1).within(1.0, 9.0), 10.into(), "must be at most 9, not 10"),
        (Field::vector("x", Vec3::ONE).at_least(0.0), Vec3::NEG_Y.into(), "must be at least 0"),
        (short(Field::string("x", "")), "дом".into(), "at most 2 characters, not 3"),
        (Field::choice("x", &["calm", "angry"]), "angy".into(), "did you mean 'angry'?"),
        (Field { required: true, ..Field::entity("x") }, Value::Nil, "is required"),
        (Field::rotation("x", Quat::IDENTITY), Quat::from_array([0.0; 4]).into(), "zero quaternion"),
        (numbers, Value::from_iter([1.0.into(), true.into()]), "item 2 must be a number"),
        (Field::record("x", vec![Field::bool("open", false)]), one("opne", true).into(), "did you mean 'open'?"),
    ];
    for (field, value, reason) in cases {
        assert_mentions(accept(&field, value).unwrap_err(), reason);
    }
}

#[test]
fn a_new_value_is_stored_in_the_fields_own_kind() {
    assert_eq!(accept(&Field::number("x", 0.0), 3), Ok(Value::Number(3.0)));
    assert_eq!(accept(&Field::integer("x", 0), 3.0), Ok(Value::Integer(3)));
    assert_eq!(accept(&Field::vector("x", Vec3::ONE).within(0.0, 0.1), Vec3::splat(0.1)), Ok(Vec3::splat(0.1).into()));
    for length in [2.0, 1e30] {
        let long = Quat::from_xyzw(0.0, 0.0, 0.0, length);
        assert_eq!(accept(&Field::rotation("x", Quat::IDENTITY), long), Ok(Quat::IDENTITY.into()));
    }
}

#[test]
fn an_asset_field_takes_only_its_kind() {
    let mut assets = Assets::default();
    let (model, texture) = (assets.add("Crate", AssetKind::Model), assets.add("Wood", AssetKind::Texture));
    let accept = |key| Field::asset("x", AssetKind::Type).accept(Value::Asset(key), &assets);
    assert_eq!(accept(model), Ok(Value::Asset(model)));
    assert_mentions(accept(texture).unwrap_err(), "takes a Type, but 'Wood' is a Texture");
    assert_mentions(accept(Key::generate()).unwrap_err(), "deleted");
}

#[test]
fn untouched_fields_follow_a_changed_default() {
    let class =
        |default| Class::built_in("Door", "", vec![Field::bool("open", false), Field::number("speed", default)]);
    let assign = |name, value| class(2.0).assign(&Record::EMPTY, &[name], Some(value), &Assets::default()).unwrap();
    assert_eq!(class(5.0).value(&assign("open", true.into()), "speed"), 5.0.into());
    assert_eq!(class(5.0).value(&assign("speed", 2.0.into()), "speed"), 2.0.into());
}

#[test]
fn inserting_an_enum_member_leaves_the_choice_alone() {
    let stored = accept(&Field::choice("x", &["calm", "angry"]), "angry").unwrap();
    assert_eq!(read(Field::choice("x", &["calm", "wary", "angry"]), stored.clone()), clean("angry"));
    assert_mentions(read(Field::choice("x", &["calm"]), stored).problem.unwrap(), "must be one of calm");
}

#[test]
fn a_changed_kind_converts_what_it_can_without_loss() {
    assert_eq!(read(Field::number("x", 0.0), 3), clean(3.0));
    assert_eq!(read(Field::integer("x", 0), 3.0), clean(3));
    assert_eq!(read(Field::string("x", ""), 2.5), clean("2.5"));
    assert_eq!(read(Field::number("x", 0.0), "2.5"), clean(2.5));
    assert_eq!(read(Field::bool("x", false), "true"), clean(true));
    let list = |item: Value| Value::from_iter([item]);
    assert_eq!(read(Field::list("x", Field::string("", "")), list(7.into())), clean(list("7".into())));
}

#[test]
fn a_changed_kind_flags_what_it_cannot_convert_and_uses_the_default() {
    for stored in [Value::from(2.5), "007".into(), "many".into(), Vec3::ONE.into(), 1e300.into()] {
        let reading = read(Field::integer("x", 4), stored);
        assert_eq!(reading.value, 4.into());
        assert_mentions(reading.problem.unwrap(), "is now a whole number, but holds");
    }
}

#[test]
fn a_stored_value_that_breaks_a_new_constraint_is_kept_and_flagged() {
    let reading = read(Field::record("x", vec![Field::number("power", 1.0).within(0.0, 5.0)]), one("power", 9.0));
    assert_eq!(reading.value, one("power", 9.0).into());
    assert_mentions(reading.problem.unwrap(), "member 'power' must be at most 5");
}

#[test]
fn a_renamed_field_takes_over_its_former_value() {
    let class =
        Class::built_in("Door", "", vec![Field { former_names: vec!["wait".into()], ..Field::number("delay", 0.0) }]);
    let stored = one("wait", 3.0);
    assert_eq!((class.value(&stored, "delay"), class.stranded(&stored).count()), (3.0.into(), 0));
    let assign = |value| class.assign(&stored, &["delay"], value, &Assets::default()).unwrap();
    assert_eq!((assign(Some(4.0.into())), assign(None)), (one("delay", 4.0), Record::EMPTY));
}

#[test]
fn values_of_unknown_fields_are_kept_until_reset() {
    let (class, assets) = (Class::built_in("Door", "", vec![Field::bool("open", false)]), Assets::default());
    let values = class.assign(&one("gone", 1), &["open"], Some(true.into()), &assets).unwrap();
    assert_eq!(Vec::from_iter(class.stranded(&values)), [(&"gone".into(), &1.into())]);
    assert_eq!(class.assign(&values, &["gone"], None, &assets), Ok(one("open", true)));
}

#[test]
fn nested_fields_are_stored_sparsely_and_read_in_full() {
    let (class, assets) = (&builtin::WORLD_SETTINGS, Assets::default());
    let values = class.assign(&Record::EMPTY, &["sun", "elevation"], Some(10.into()), &assets).unwrap();
    assert_eq!(values, one("sun", one("elevation", 10.0)));
    assert_eq!(class.value(&values, "sun").as_record().unwrap().get("shadows"), Some(&true.into()));
    assert_eq!(class.assign(&values, &["sun", "elevation"], None, &assets), Ok(Record::EMPTY));
    let refusal = class.assign(&values, &["sun", "elevation"], Some(91.into()), &assets).unwrap_err();
    assert_eq!(refusal, "field 'sun.elevation' must be at most 90, not 91");
}

#[test]
fn every_built_in_default_fits_its_field() {
    let of_assets = AssetKind::ALL.iter().filter_map(|kind| builtin::asset_class(*kind));
    let classes = builtin::addable_components().chain(of_assets).chain([&*builtin::PROPERTIES, &*builtin::TRANSFORM]);
    let of_messages = builtin::messages().flat_map(|class| &class.fields).filter(|field| !field.required);
    for field in classes.flat_map(|class| &class.fields).chain(of_messages) {
        assert_eq!(accept(field, field.default.clone()).as_ref(), Ok(&field.default), "{}", field.name);
    }
}

#[test]
fn a_script_hides_a_built_in_of_its_name() {
    let mut assets = Assets::default();
    assert_eq!(assets.find_class("Light"), Some(builtin::LIGHT.id.clone()));
    let script = assets.add_class("Light", Vec::new(), &[]);
    assert_eq!(assets.find_class("Light"), Some(script));
}
