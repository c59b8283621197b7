use loam_scene::{Key, Value};
use loam_team::{ConflictKind, Side};

use super::state::{GATE, LIGHT, MAIN, ROCK};
use super::{Fork, State, assert_same, key};

const LAMP: Key = key(50);
const ARM: Key = key(51);
const BULB: Key = key(52);
const STREET: Key = key(53);
/// Instances: a lamp in the street, and a lamp and a street in the world.
const INNER: Key = key(60);
const PLACED: Key = key(61);
const OUTER: Key = key(62);

/// With the type `Lamp/Arm/Bulb`, and the type `Street` that holds one.
pub(super) fn base() -> State {
    let mut base = State::sample();
    base.create_type(LAMP, "Lamp").add(LAMP, ARM, Some(LAMP), "Arm").add(LAMP, BULB, Some(ARM), "Bulb");
    base.create_type(STREET, "Street").spawn(STREET, INNER, Some(STREET), LAMP);
    base.spawn(MAIN, PLACED, None, LAMP).spawn(MAIN, OUTER, None, STREET);
    base
}

/// Choosing a side gives just that side's version.
#[track_caller]
fn assert_either(fork: &Fork, kind: ConflictKind) -> String {
    let (conflict, [mine, theirs]) = fork.conflict(kind);
    assert_same(&mine, &fork.mine);
    assert_same(&theirs, &fork.theirs);
    conflict.entity.map_or(conflict.path.clone(), |(_, entity)| format!("{}: {entity}", conflict.path))
}

#[test]
fn overrides_of_different_fields_merge_where_the_base_has_none() {
    for entity in [PLACED, PLACED.derive(BULB), OUTER.derive(INNER.derive(BULB))] {
        let fork = Fork::new(&base(), |it| it.set(MAIN, entity, "range", 1.0), |it| it.set(MAIN, entity, "angle", 2.0));
        let merged = fork.clean();
        assert_eq!(
            ["range", "angle"].map(|name| merged.field(MAIN, entity, name)),
            [1.0, 2.0].map(|it| Some(it.into()))
        );
    }
}

#[test]
fn reverting_an_override_merges_with_a_new_one_and_conflicts_with_its_change() {
    let bulb = PLACED.derive(BULB);
    let mut base = base();
    base.set(MAIN, bulb, "range", 1.0);
    let mut fork = Fork::new(&base, |it| it, |it| it.set(MAIN, bulb, "angle", 2.0));
    fork.mine.rows.remove(&(MAIN, bulb));
    assert_same(&fork.clean(), fork.mine.clone().set(MAIN, bulb, "angle", 2.0));
    fork.theirs = base.set(MAIN, bulb, "range", 2.0).clone();
    assert_eq!(assert_either(&fork, ConflictKind::Field), "Main: Lamp/Arm/Bulb");
}

#[test]
fn a_child_added_to_an_inherited_entity_keeps_it_marked() {
    let mut base = base();
    base.add(MAIN, key(1), Some(PLACED.derive(ARM)), "Flag");
    let mut fork =
        Fork::new(&base, |it| it.destroy(MAIN, key(1)), |it| it.add(MAIN, key(2), Some(PLACED.derive(ARM)), "Bird"));
    fork.mine.rows.remove(&(MAIN, PLACED.derive(ARM)));
    assert_same(&fork.clean(), fork.theirs.clone().destroy(MAIN, key(1)));
}

#[test]
fn removing_what_is_inherited_conflicts_with_work_in_it() {
    let (arm, bulb) = (PLACED.derive(ARM), PLACED.derive(BULB));
    for removed in [PLACED, arm, bulb] {
        let overriding = Fork::new(&base(), |it| it.destroy(MAIN, removed), |it| it.set(MAIN, bulb, "range", 1.0));
        assert_either(&overriding, ConflictKind::DeleteAgainstEdit);
        let adding = Fork::new(&base(), |it| it.destroy(MAIN, removed), |it| it.add(MAIN, key(1), Some(bulb), "Moth"));
        assert_either(&adding, ConflictKind::DeleteAgainstEdit);
    }
    let removing = Fork::new(
        &base(),
        |it| it.edit(MAIN, |it| it.remove_component(bulb, LIGHT)),
        |it| it.set(MAIN, bulb, "range", 1.0),
    );
    assert_either(&removing, ConflictKind::DeleteAgainstEdit);
    let merged = Fork::new(&base(), |it| it.destroy(MAIN, PLACED), |it| it.destroy(MAIN, bulb)).clean();
    assert_same(&merged, base().destroy(MAIN, PLACED));
}

#[test]
fn a_new_reference_to_an_inherited_entity_conflicts_with_whatever_takes_it_away() {
    let nested = OUTER.derive(INNER.derive(BULB));
    let deletions =
        [(MAIN, OUTER), (MAIN, OUTER.derive(INNER)), (STREET, INNER), (STREET, INNER.derive(ARM)), (LAMP, ARM)];
    for (asset, entity) in deletions {
        let fork = Fork::new(
            &base(),
            |it| it.destroy(asset, entity),
            |it| it.set(MAIN, ROCK, "target", Value::Entity(nested)),
        );
        let (conflict, [mine, theirs]) = fork.conflict(ConflictKind::ReferenceToDeleted);
        assert_eq!((conflict.asset, conflict.entity.unwrap().0), (asset, entity));
        assert_same(&mine, fork.mine.clone().set(MAIN, ROCK, "target", Value::Nil));
        assert_same(&theirs, &fork.theirs);
    }
}

#[test]
fn a_new_override_conflicts_with_deleting_that_child_of_the_type() {
    for bulb in [PLACED.derive(BULB), OUTER.derive(INNER.derive(BULB))] {
        let fork = Fork::new(&base(), |it| it.destroy(LAMP, ARM), |it| it.set(MAIN, bulb, "range", 1.0));
        assert_eq!(assert_either(&fork, ConflictKind::ReferenceToDeleted), "Lamp: Lamp/Arm");
    }
    let mut base = base();
    base.set(MAIN, PLACED.derive(BULB), "range", 1.0);
    let merged = Fork::new(&base, |it| it.destroy(LAMP, ARM), |it| it.rename(MAIN, PLACED, "Light")).clean();
    assert!(merged.rows.contains_key(&(MAIN, PLACED.derive(BULB))), "an old override stays, as an orphan");
}

#[test]
fn a_deleted_type_conflicts_with_new_instances_and_overrides() {
    let fork = Fork::new(
        &base(),
        |it| it.delete(LAMP),
        |it| it.spawn(MAIN, key(1), None, LAMP).add(MAIN, key(2), Some(key(1).derive(ARM)), "Flag"),
    );
    let (conflict, [mine, theirs]) = fork.conflict(ConflictKind::ReferenceToDeleted);
    assert_eq!(conflict.path, "Lamp");
    assert_eq!(mine.tree(MAIN), fork.theirs.clone().delete(LAMP).tree(MAIN));
    assert_same(&theirs, &fork.theirs);
    for entity in [PLACED, PLACED.derive(BULB)] {
        let fork = Fork::new(&base(), |it| it.delete(LAMP), |it| it.set(MAIN, entity, "range", 1.0));
        assert_either(&fork, ConflictKind::ReferenceToDeleted);
    }
    let merged = Fork::new(&base(), |it| it.delete(LAMP), |it| it.rename(MAIN, PLACED, "Post")).clean();
    assert_same(&merged, base().delete(LAMP).rename(MAIN, PLACED, "Post"));
}

#[test]
fn unpacking_conflicts_with_a_new_override() {
    let bulb = PLACED.derive(BULB);
    let mut base = base();
    base.set(MAIN, ROCK, "target", Value::Entity(bulb)).add(MAIN, key(1), Some(bulb), "Moth");
    let fork = Fork::new(&base, |it| it.edit(MAIN, |it| it.unpack(PLACED)), |it| it.set(MAIN, bulb, "range", 1.0));
    let (conflict, [mine, theirs]) = fork.conflict(ConflictKind::DeleteAgainstEdit);
    assert_eq!(conflict.mine.summary, "unpacked");
    assert_same(&mine, &fork.mine);
    assert_same(&theirs, &fork.theirs);
}

#[test]
fn two_types_made_of_one_entity_conflict_and_references_into_the_losing_one_are_cleared() {
    let fork = super::fork(
        |it| it.make_type(MAIN, GATE, key(1)),
        |it| {
            it.make_type(MAIN, GATE, key(2)).add(key(2), key(3), Some(GATE), "Bell");
            it.set(MAIN, ROCK, "target", Value::Entity(GATE.derive(key(3))))
        },
    );
    let (_, results) = fork.conflict(ConflictKind::Field);
    assert_eq!(results.each_ref().map(|it| it.rows[&(MAIN, GATE)].instance_of()), [Some(key(1)), Some(key(2))]);
    assert_eq!(results[0].field(MAIN, ROCK, "target"), Some(Value::Nil));
}

#[test]
fn types_that_would_contain_each_other_conflict() {
    let (cart, held) = (key(1), key(2));
    let mut base = base();
    base.create_type(cart, "Cart");
    let fork = Fork::new(
        &base,
        |it| it.spawn(LAMP, held, Some(LAMP), cart),
        |it| it.spawn(cart, held, Some(cart), STREET).set(cart, cart, "target", Value::Entity(held.derive(INNER))),
    );
    let (conflict, [mine, theirs]) = fork.conflict(ConflictKind::Cycle);
    assert_eq!([conflict.mine.summary, conflict.theirs.summary], ["Lamp holds Cart", "Cart holds Street"]);
    let types = |state: &State| [LAMP, cart].map(|asset| state.rows[&(asset, held)].instance_of());
    assert_eq!([types(&mine), types(&theirs)], [[Some(cart), None], [None, Some(STREET)]]);
    assert_eq!(mine.field(cart, cart, "target"), Some(Value::Nil));
}

#[test]
fn a_type_that_both_gave_a_new_root_ends_with_one() {
    fn wrap(state: &mut State, root: Key) -> &mut State {
        state.add(LAMP, root, None, "Top").reparent(LAMP, LAMP, Some(root))
    }
    let fork = Fork::new(&base(), |it| wrap(it, key(1)), |it| wrap(it, key(2)));
    for (side, root) in [(Side::Mine, key(1)), (Side::Theirs, key(2))] {
        let (merged, conflicts) = fork.settle(|_| side);
        assert_eq!((merged.world(LAMP).root(), merged.world(LAMP).len(), conflicts.len()), (Some(root), 5, 2));
    }
}
