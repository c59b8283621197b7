use loam_edit::team::Operation;
use loam_team::{ConflictKind, Progress, Side};

use super::crew::{Hub, SYNC, pair};
use crate::files::grey;
use crate::studio::{Studio, assert_mentions};

/// Ann has A and B at 1, and Bob has synced them at 2.
fn in_conflict() -> (Hub, Studio, Studio) {
    let (hub, mut ann, mut bob) = pair();
    for (studio, x) in [(&mut ann, 1), (&mut bob, 2)] {
        studio.place("A", x);
        studio.place("B", x);
    }
    bob.add("Bob's", None);
    bob.sync();
    let report = ann.operate(Operation::Sync { remote: None, message: Some("Line up".to_owned()), lfs: None }).unwrap();
    assert!(report.is_blocked() && report.conflicts.len() == 2);
    (hub, ann, bob)
}

#[test]
fn a_conflict_changes_nothing_until_the_last_choice() {
    let (hub, mut ann, mut bob) = in_conflict();
    let tip = hub.git(&["rev-parse", "trunk"]);
    ann.restart();
    assert_eq!(ann.status().merging.as_deref(), Some("the remote's trunk"));
    assert_mentions(ann.resolve(Side::Mine, &["Z"]).unwrap_err(), &["no conflict is called 'Z'"]);
    assert!(ann.resolve(Side::Theirs, &["a"]).unwrap().is_blocked());
    assert!(ann.operate(SYNC).unwrap().is_blocked());
    assert_eq!((ann.places(), ann.outline().as_str()), ([1, 1], "A, B"));

    let open = ann.status().conflicts.into_iter().find(|conflict| conflict.choice.is_none()).unwrap();
    assert_mentions(ann.resolve(Side::Mine, &[&open.id]).unwrap().summary, &["Settled 2 conflicts"]);
    assert_eq!((ann.places(), ann.outline().as_str()), ([2, 1], "A, B, Bob's"));
    assert_eq!((hub.git(&["rev-parse", "trunk"]), ann.status().merging), (tip, None));
    assert_mentions(ann.resolve(Side::Mine, &[]).unwrap_err(), &["no conflicts"]);
    ann.sync();
    bob.sync();
    bob.assert_equals(&ann);
    assert!(bob.log(None).contains(&"Line up".to_owned()));
}

#[test]
fn undoing_the_merge_brings_the_conflicts_back() {
    let (_hub, mut ann, mut bob) = in_conflict();
    ann.resolve(Side::Theirs, &[]).unwrap();
    ann.undo().unwrap();
    assert_eq!((ann.places(), ann.status().conflicts.len()), ([1, 1], 2));
    ann.resolve(Side::Mine, &["Worlds/Main"]).unwrap();
    ann.sync();
    bob.sync();
    assert_eq!((bob.places(), bob.outline().as_str()), ([1, 1], "A, B, Bob's"));
}

#[test]
fn a_conflict_that_is_settled_in_two_ways_comes_up_again() {
    let (_hub, mut ann, _bob) = in_conflict();
    ann.resolve(Side::Theirs, &[]).unwrap();
    ann.place("A", 7);
    ann.undo().unwrap();
    ann.sync();
    ann.undo().unwrap();
    ann.resolve(Side::Mine, &[]).unwrap();
    assert_eq!(ann.operate(SYNC).unwrap().conflicts.len(), 2);
}

#[test]
fn a_choice_does_not_apply_to_a_value_that_has_changed_since() {
    let (_hub, mut ann, mut bob) = in_conflict();
    ann.resolve(Side::Mine, &["A"]).unwrap();
    bob.place("A", 3);
    bob.sync();
    assert!(ann.operate(SYNC).unwrap().conflicts.iter().all(|conflict| conflict.choice.is_none()));
}

#[test]
fn editing_to_agree_settles_a_conflict_and_abandoning_forgets_it() {
    let (_hub, mut ann, _bob) = in_conflict();
    ann.operate(Operation::AbandonMerge).unwrap();
    assert_eq!((ann.status().merging, ann.places()), (None, [1, 1]));
    assert!(ann.operate(SYNC).unwrap().is_blocked());
    ann.place("A", 2);
    assert_eq!(ann.status().conflicts.len(), 1);
    ann.place("B", 2);
    ann.sync();
    assert_eq!(ann.outline(), "A, B, Bob's");
}

#[test]
fn an_edit_made_during_a_sync_can_conflict_with_what_it_brings() {
    let (_hub, mut ann, mut bob) = pair();
    bob.place("B", 2);
    bob.sync();
    ann.place("A", 1);
    let prepared = ann.prepare(SYNC).unwrap();
    ann.place("B", 3);
    assert!(ann.conclude(prepared).unwrap().is_blocked());
    assert_eq!((ann.places(), ann.status().conflicts.len()), ([1, 3], 1));
    ann.resolve(Side::Mine, &[]).unwrap();
    ann.sync();
    bob.sync();
    assert_eq!(bob.places(), [1, 3]);
}

#[test]
fn both_sides_of_disputed_data_can_be_read() {
    let mut ann = Studio::new();
    ann.import(&ann.write("tile.bmp", grey(0)));
    let hub = Hub::sharing(&mut ann);
    let mut bob = hub.join();
    ann.import(&ann.write("tile.bmp", grey(1)));
    bob.link(vec![(bob.asset("Textures/tile"), bob.write("tile.bmp", grey(2)))]);
    bob.sync();
    let [conflict] = ann.operate(SYNC).unwrap().conflicts.try_into().unwrap();
    assert_eq!((conflict.kind, conflict.path.as_str()), (ConflictKind::Data, "Textures/tile"));
    let read = |hash: Option<_>| ann.team().disputed_data(hash.unwrap(), &Progress::default()).unwrap();
    assert_eq!([read(conflict.mine.data), read(conflict.theirs.data)], [grey(1), grey(2)]);
    ann.resolve(Side::Theirs, &["tile"]).unwrap();
    ann.assert_equals(&bob);
    assert!(ann.assets().get(ann.asset("Textures/tile")).unwrap().source.is_some());
}
