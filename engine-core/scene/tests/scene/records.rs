use loam_scene::*;

use crate::stage::{entities, one};

#[test]
fn a_record_is_the_same_whatever_order_it_was_made_in() {
    let record = one("b", 2).with("c", 3).with("a", 0).with("a", 1);
    let collected: Record = [("c", 9.into()), ("a", 1.into()), ("b", 2.into()), ("c", 3.into())].into_iter().collect();
    assert_eq!(record, collected);
    assert_eq!(Vec::from_iter(record.iter().map(|(name, _)| name.as_str())), ["a", "b", "c"]);
    assert_eq!((record.get("b"), record.get("d")), (Some(&Value::Integer(2)), None));
}

#[test]
fn a_record_without_its_last_value_is_empty() {
    assert!(one("a", 1).without("a").is_empty());
    assert_eq!(one("a", 1).without("b"), one("a", 1));
}

#[test]
fn an_overlay_merges_records_and_replaces_lists() {
    let list = |numbers: &[i64]| Value::from_iter(numbers.iter().map(|number| Value::Integer(*number)));
    let base = one("nested", one("x", 1).with("y", 2)).with("list", list(&[1, 2])).with("kept", true);
    let overrides = one("nested", one("y", 3)).with("list", list(&[9]));
    let expected = one("nested", one("x", 1).with("y", 3)).with("list", list(&[9])).with("kept", true);
    assert_eq!(base.overlay(&overrides), expected);
}

#[test]
fn references_are_replaced_and_cleared_at_any_depth() {
    let [old, new, other] = [(); 3].map(|()| Key::generate());
    let holding = |single: Value, list: &[Key]| one("deep", one("single", single).with("list", entities(list)));
    let record = holding(Value::Entity(old), &[other, old]);
    let is_old = |leaf: &Value| leaf.as_entity() == Some(old);
    let replaced = record.replace_leaves(&|leaf| is_old(leaf).then_some(Value::Entity(new)));
    assert_eq!(replaced, Some(holding(Value::Entity(new), &[other, new])));
    assert_eq!(record.replace_leaves(&|_| None), None);
    assert_eq!(record.without_references(&is_old), holding(Value::Nil, &[other]));
}

#[test]
fn colours_survive_the_trip_through_linear_light() {
    assert!((Color::rgb(0.5, 0.5, 0.5).to_linear()[0] - 0.214).abs() < 1e-3);
    assert_eq!(Color::from_linear(Color::WHITE.to_linear()), Color::WHITE);
    for level in (0..=255_u8).map(|level| f32::from(level) / 255.0) {
        let Color([red, .., alpha]) = Color::from_linear(Color([level; 4]).to_linear());
        assert!((red - level).abs() < 1e-5 && alpha == level);
    }
}
