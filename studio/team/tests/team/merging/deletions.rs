use loam_scene::{AssetKind, Value};
use loam_team::{ConflictKind, Side};

use super::state::{GATE, KNOB, LEVER, LIGHT, MAIN, ROCK};
use super::{Fork, State, assert_same, fork, key};

#[test]
fn deletions_that_touch_nothing_of_the_others_merge() {
    let merged = fork(|it| it.destroy(MAIN, GATE), |it| it.destroy(MAIN, LEVER).rename(MAIN, ROCK, "Stone")).clean();
    assert_eq!(merged.tree(MAIN), ["Stone"]);
}

#[test]
fn a_removed_component_conflicts_with_its_edit_only() {
    let remove: fn(&mut State) -> &mut State = |it| it.edit(MAIN, |editor| editor.remove_component(GATE, LIGHT));
    assert!(fork(remove, |it| it.rename(MAIN, GATE, "Door")).clean().rows[&(MAIN, GATE)].components.is_empty());
    let fork = fork(remove, |it| it.set(MAIN, GATE, "range", 2.0));
    let (conflict, [mine, theirs]) = fork.conflict(ConflictKind::DeleteAgainstEdit);
    assert_eq!(
        (conflict.mine.summary.as_str(), conflict.theirs.details),
        ("removed", vec![("Light.range".into(), "2".into())])
    );
    assert_same(&mine, &fork.mine);
    assert_same(&theirs, &fork.theirs);
}

#[test]
fn a_deleted_subtree_is_one_conflict_with_all_that_was_edited_added_or_moved_into_it() {
    let fork = fork(
        |it| it.destroy(MAIN, GATE),
        |it| {
            it.set(MAIN, KNOB, "range", 2.0).add(MAIN, key(1), Some(LEVER), "Rope").add(
                MAIN,
                key(2),
                Some(key(1)),
                "Hook",
            );
            it.reparent(MAIN, ROCK, Some(key(2)))
        },
    );
    let (conflict, [mine, theirs]) = fork.conflict(ConflictKind::DeleteAgainstEdit);
    assert_eq!(conflict.entity, Some((GATE, "Gate".into())));
    assert_eq!([conflict.mine.summary, conflict.theirs.summary], ["deleted", "kept, with 4 changes"]);
    assert!(conflict.theirs.details.contains(&("Gate/Lever/Knob".into(), "Light.range: default -> 2".into())));
    assert_eq!([conflict.mine.lineage.len(), conflict.theirs.lineage.len()], [0, 1]);
    assert_same(&mine, &fork.mine);
    assert_same(&theirs, &fork.theirs);
}

#[test]
fn what_was_moved_out_of_a_subtree_that_both_deleted_can_be_kept_alone() {
    let fork = fork(|it| it.destroy(MAIN, GATE), |it| it.reparent(MAIN, KNOB, Some(ROCK)).destroy(MAIN, GATE));
    let (_, [mine, theirs]) = fork.conflict(ConflictKind::DeleteAgainstEdit);
    assert_eq!([mine.tree(MAIN), theirs.tree(MAIN)], [&["Rock"][..], &["Rock", "Rock/Knob"]]);
}

#[test]
fn an_entity_whose_old_and_new_parents_are_both_gone_moves_up() {
    let fork = fork(|it| it.destroy(MAIN, ROCK), |it| it.reparent(MAIN, KNOB, Some(ROCK)).destroy(MAIN, LEVER));
    assert_eq!(fork.conflict(ConflictKind::DeleteAgainstEdit).1[0].tree(MAIN), ["Gate", "Gate/Knob"]);
}

#[test]
fn a_new_reference_to_a_deleted_entity_conflicts() {
    let fork = fork(|it| it.destroy(MAIN, LEVER), |it| it.set(MAIN, ROCK, "target", Value::Entity(KNOB)));
    let (conflict, [mine, theirs]) = fork.conflict(ConflictKind::ReferenceToDeleted);
    assert_eq!(conflict.theirs.details, [("Rock".into(), "Light.target: default -> Gate/Lever/Knob".into())]);
    assert_same(&mine, fork.mine.clone().set(MAIN, ROCK, "target", Value::Nil));
    assert_same(&theirs, &fork.theirs);
}

#[test]
fn the_clearing_of_references_is_no_edit_to_dispute() {
    let list = |keys: &[_]| Value::from_iter(keys.iter().copied().map(Value::Entity));
    let mut base = State::sample();
    base.set(MAIN, ROCK, "target", Value::Entity(KNOB)).set(MAIN, ROCK, "stops", list(&[KNOB]));
    let merged = Fork::new(
        &base,
        |it| it.destroy(MAIN, KNOB),
        |it| it.set(MAIN, ROCK, "target", Value::Entity(GATE)).set(MAIN, ROCK, "stops", list(&[KNOB, GATE])),
    )
    .clean();
    assert_eq!(
        ["target", "stops"].map(|name| merged.field(MAIN, ROCK, name).unwrap()),
        [Value::Entity(GATE), list(&[GATE])]
    );
    let merged = Fork::new(&base, |it| it.destroy(MAIN, KNOB), |it| it.destroy(MAIN, ROCK)).clean();
    assert_eq!(merged.tree(MAIN), ["Gate", "Gate/Lever"]);
}

#[test]
fn keeping_an_entity_restores_what_it_uses_and_the_references_to_it() {
    let (wood, bark) = (key(1), key(2));
    let mut base = State::sample();
    base.create(wood, None, "Wood", AssetKind::Material).create(bark, None, "Bark", AssetKind::Texture);
    base.set_value(wood, "texture", Value::Asset(bark)).set(MAIN, KNOB, "look", Value::Asset(wood));
    base.set(MAIN, ROCK, "target", Value::Entity(KNOB));
    let fork =
        Fork::new(&base, |it| it.destroy(MAIN, KNOB).delete(bark).delete(wood), |it| it.rename(MAIN, KNOB, "Grip"));
    let (conflict, [mine, theirs]) = fork.conflict(ConflictKind::DeleteAgainstEdit);
    assert_eq!(conflict.theirs.details.last(), Some(&("also restores".into(), "Wood".into())));
    assert_same(&mine, &fork.mine);
    assert_same(&theirs, &fork.theirs);

    let fork = Fork { theirs: fork.theirs.clone().set_value(wood, "metallic", 1.0).clone(), ..fork };
    let (merged, conflicts) = fork.settle(|it| if it.asset == wood { Side::Mine } else { Side::Theirs });
    assert_eq!((conflicts.len(), merged.paths(), merged.field(MAIN, KNOB, "look")), (2, vec![], Some(Value::Nil)));
}

#[test]
fn a_deleted_world_conflicts_with_an_edit_in_it() {
    let fork = fork(|it| it.delete(MAIN), |it| it.rename(MAIN, ROCK, "Stone").destroy(MAIN, KNOB));
    let (conflict, [mine, theirs]) = fork.conflict(ConflictKind::DeleteAgainstEdit);
    assert_eq!((conflict.path.as_str(), conflict.entity), ("Main", None));
    assert_same(&mine, &fork.mine);
    assert_same(&theirs, &fork.theirs);
}
