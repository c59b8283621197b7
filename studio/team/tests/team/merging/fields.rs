use glam::Vec3;
use loam_scene::bulk::BULK;
use loam_scene::{ClassId, ContentHash, Entity, Key, Place, Record, SortKey, Value};
use loam_team::{Choices, ConflictKind, Side, stand_in};

use super::state::{GATE, KNOB, LEVER, LIGHT, MAIN, ROCK};
use super::{Fork, State, assert_same, fork, key};

fn place(state: &mut State, entity: Key, position: Vec3) -> &mut State {
    state.edit(MAIN, |editor| editor.set_field(entity, Entity::TRANSFORM, &["position"], Some(position.into())))
}

#[test]
fn different_fields_and_members_merge_and_the_same_change_is_made_once() {
    let member = |name| Record::EMPTY.with(name, true);
    let merged = fork(
        |it| it.set(MAIN, GATE, "range", 5.0).set(MAIN, GATE, "flags", member("a")).set(MAIN, GATE, "same", 1.0),
        |it| it.rename(MAIN, GATE, "Door").set(MAIN, GATE, "flags", member("b")).set(MAIN, GATE, "same", 1.0),
    )
    .clean();
    let expected = Record::EMPTY.with("range", 5.0).with("same", 1.0).with("flags", member("a").with("b", true));
    assert_eq!(merged.rows[&(MAIN, GATE)].values(LIGHT), Some(&expected));
    assert_eq!(merged.tree(MAIN)[0], "Door");
}

#[test]
fn a_vector_changed_twice_conflicts_and_the_rest_of_the_row_merges() {
    let fork =
        fork(|it| place(it, LEVER, Vec3::X * 3.0), |it| place(it, LEVER, Vec3::Y).set(MAIN, LEVER, "range", 2.0));
    let (conflict, [mine, theirs]) = fork.conflict(ConflictKind::Field);
    assert_eq!((conflict.path.as_str(), conflict.entity), ("Main", Some((LEVER, "Gate/Lever".into()))));
    assert_eq!(conflict.what, "Transform.position was changed on both sides");
    assert_eq!([conflict.mine.summary, conflict.theirs.summary], ["3, 0, 0", "0, 1, 0"]);
    assert_eq!(conflict.theirs.lineage, [LEVER, GATE].map(|key| (key, fork.theirs.rows[&(MAIN, key)].clone())));
    assert_same(&mine, fork.mine.clone().set(MAIN, LEVER, "range", 2.0));
    assert_same(&theirs, &fork.theirs);
}

#[test]
fn a_list_is_one_value() {
    let list = |number: f64| Value::from_iter([number.into()]);
    let fork = fork(|it| it.set(MAIN, GATE, "stops", list(1.0)), |it| it.set(MAIN, GATE, "stops", list(2.0)));
    assert_eq!(fork.conflict(ConflictKind::Field).0.what, "Light.stops was changed on both sides");
}

#[test]
fn long_lists_that_read_alike_say_where_they_differ() {
    let list = |last: f64| Value::from_iter([0.0; 30].into_iter().chain([last]).map(Value::from));
    let fork = fork(|it| it.set(MAIN, GATE, "stops", list(1.0)), |it| it.set(MAIN, GATE, "stops", list(2.0)));
    let conflict = fork.conflict(ConflictKind::Field).0;
    let expected = ["1", "2"].map(|value| vec![("stops[31]".to_owned(), value.to_owned())]);
    assert_eq!([conflict.mine.details, conflict.theirs.details], expected);
}

#[test]
fn references_to_namesakes_are_told_apart_by_key() {
    let mut base = State::sample();
    base.add(MAIN, key(1), None, "Crate").add(MAIN, key(2), None, "Crate");
    let [one, other] = [key(1), key(2)].map(Value::Entity);
    let fork = Fork::new(&base, |it| it.set(MAIN, GATE, "aim", one), |it| it.set(MAIN, GATE, "aim", other));
    let conflict = fork.conflict(ConflictKind::Field).0;
    let expected = [key(1), key(2)].map(|key| vec![("key".to_owned(), key.to_string())]);
    assert_eq!([conflict.mine.details, conflict.theirs.details], expected);
}

#[test]
fn an_open_conflict_keeps_mine_and_a_choice_is_for_its_own_values_only() {
    let mut fork = fork(|it| it.set(MAIN, GATE, "range", 1.0), |it| it.set(MAIN, GATE, "range", 2.0));
    let choices = Choices::from([(fork.conflict(ConflictKind::Field).0.id, Side::Theirs)]);
    fork.mine.set(MAIN, GATE, "other", 1.0);
    assert_eq!(fork.merge([&fork.mine, &fork.theirs], &choices).1[0].choice, Some(Side::Theirs));
    fork.mine.set(MAIN, GATE, "range", 3.0);
    let (merged, conflicts) = fork.merge([&fork.mine, &fork.theirs], &choices);
    assert_eq!((conflicts[0].choice, conflicts[0].id.len()), (None, 8));
    assert_same(&merged, &fork.mine);
}

#[test]
fn both_add_children_and_components_to_one_entity() {
    let class = |name: &str| ClassId::BuiltIn(name.into());
    let fork = fork(
        |it| it.add(MAIN, key(2), Some(ROCK), "Moss").attach(MAIN, ROCK, key(22), class("Mesh")),
        |it| it.add(MAIN, key(1), Some(ROCK), "Snail").attach(MAIN, ROCK, key(21), class("Sound")),
    );
    let merged = fork.clean();
    assert_eq!(merged.rows[&(MAIN, key(1))].order, merged.rows[&(MAIN, key(2))].order);
    assert_eq!(merged.tree(MAIN)[3..], ["Rock", "Rock/Snail", "Rock/Moss"]);
    assert_eq!(
        Vec::from_iter(merged.rows[&(MAIN, ROCK)].components.iter().map(|it| it.key)),
        [LIGHT, key(21), key(22)]
    );
}

#[test]
fn one_reparents_while_the_other_edits() {
    let merged = fork(|it| it.reparent(MAIN, LEVER, Some(ROCK)), |it| it.set(MAIN, LEVER, "range", 2.0)).clean();
    assert_eq!(merged.tree(MAIN), ["Gate", "Rock", "Rock/Lever", "Rock/Lever/Knob"]);
    assert_eq!(merged.field(MAIN, LEVER, "range"), Some(2.0.into()));
}

#[test]
fn two_parents_for_one_entity_are_one_conflict_that_includes_its_transform() {
    let mut base = State::sample();
    place(place(&mut base, ROCK, Vec3::X), GATE, Vec3::Y);
    let fork = Fork::new(&base, |it| it.reparent(MAIN, KNOB, Some(ROCK)), |it| it.reparent(MAIN, KNOB, None));
    let (conflict, [mine, theirs]) = fork.conflict(ConflictKind::Field);
    assert_eq!([conflict.mine.summary, conflict.theirs.summary], ["in Rock", "at the top level"]);
    assert_same(&mine, &fork.mine);
    assert_same(&theirs, &fork.theirs);
}

#[test]
fn two_reorderings_of_one_entity_conflict() {
    let fork = fork(
        |it| it.edit(MAIN, |editor| editor.reparent(&[ROCK], Place::Before(GATE))),
        |it| it.change_row(MAIN, ROCK, |row| row.order = SortKey::from_index(9)),
    );
    let (conflict, [mine, theirs]) = fork.conflict(ConflictKind::Field);
    assert_eq!(
        [conflict.what, conflict.mine.summary],
        ["order was changed on both sides", "earlier among its siblings"]
    );
    assert_eq!([&mine.tree(MAIN)[0], &theirs.tree(MAIN)[0]], ["Rock", "Gate"]);
}

#[test]
fn two_moves_that_make_a_cycle_conflict() {
    let fork = fork(|it| it.reparent(MAIN, ROCK, Some(KNOB)), |it| it.reparent(MAIN, GATE, Some(ROCK)));
    let (conflict, [mine, theirs]) = fork.conflict(ConflictKind::Cycle);
    assert_eq!([conflict.mine.summary, conflict.theirs.summary], ["Rock in Gate/Lever/Knob", "Gate in Rock"]);
    assert_same(&mine, &fork.mine);
    assert_same(&theirs, &fork.theirs);
}

#[test]
fn a_move_that_depends_on_one_taken_back_goes_with_it_and_is_named() {
    let fork = fork(
        |it| it.reparent(MAIN, ROCK, Some(KNOB)),
        |it| it.reparent(MAIN, KNOB, Some(ROCK)).reparent(MAIN, LEVER, Some(KNOB)),
    );
    let (conflict, [mine, theirs]) = fork.conflict(ConflictKind::Cycle);
    assert_same(&mine, &fork.mine);
    assert_same(&theirs, &fork.theirs);
    assert!(conflict.mine.details.contains(&("Lever".into(), "in Gate".into())), "{conflict:#?}");
}

#[test]
fn bulk_data_merges_by_piece() {
    let tiles = |tiles: &[(&'static str, u8)]| {
        Record::from_iter(tiles.iter().map(|(name, byte)| (*name, Value::Data(stand_in(ContentHash::of(&[*byte]))))))
    };
    let mut base = State::sample();
    base.set(MAIN, ROCK, BULK, tiles(&[("h0,0", 0), ("h0,1", 0), ("h1,0", 0)]));
    let fork = Fork::new(
        &base,
        |it| it.set(MAIN, ROCK, BULK, tiles(&[("h0,0", 1), ("h0,1", 1), ("h1,0", 0)])),
        |it| it.set(MAIN, ROCK, BULK, tiles(&[("h0,0", 2), ("h0,1", 0), ("p0,0", 2)])),
    );
    let (conflict, [_, theirs]) = fork.conflict(ConflictKind::Data);
    assert_eq!(conflict.what, "Light.data.h0,0 was changed on both sides");
    assert_eq!(theirs.field(MAIN, ROCK, BULK), Some(tiles(&[("h0,0", 2), ("h0,1", 1), ("p0,0", 2)]).into()));
}
