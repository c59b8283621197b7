use loam_mud::{Blob, Change, Error, History, Mud, Row, Step, StepInfo};

use crate::fixture::*;

fn ids_and_cursor(mud: &Mud) -> (Vec<u64>, u64) {
    let History { steps, cursor } = mud.history().unwrap();
    (steps.iter().map(|step| step.id).collect(), cursor)
}

#[test]
fn a_step_keeps_its_details_and_changes_through_a_restart() {
    let (place, mut mud) = new_mud();
    let (record, first, second) = (asset(None, "World"), row("first", &[key(7)]), row("second", &[]));
    let mut tx = mud.transaction().unwrap();
    tx.put_row(key(1), key(2), Some(&first)).unwrap();
    tx.put_asset(key(1), Some(&record)).unwrap();
    tx.put_row(key(1), key(2), Some(&second)).unwrap();
    let info = StepInfo { label: "Add 'мир'".into(), time: 1_800_000_000, origin: 200, note: vec![0, 1, 2] };
    let summary = tx.commit_step(info).unwrap();
    assert_eq!(
        (summary.id, summary.label.as_str(), summary.time, summary.origin),
        (1, "Add 'мир'", 1_800_000_000, 200)
    );
    drop(mud);

    let mut mud = Mud::open(&place.path).unwrap();
    assert_eq!(mud.history().unwrap(), History { steps: vec![summary.clone()], cursor: 1 });
    let changes = vec![
        Change::Row { asset: key(1), key: key(2), before: None, after: Some(first.clone()) },
        Change::Asset { key: key(1), before: None, after: Some(record) },
        Change::Row { asset: key(1), key: key(2), before: Some(first), after: Some(second.clone()) },
    ];
    assert_eq!(mud.step(1).unwrap(), Some(Step { note: vec![0, 1, 2], changes }));
    assert_eq!([0, 2, u64::MAX].map(|id| mud.step(id).unwrap()), [None, None, None]);

    assert_eq!(mud.undo().unwrap(), Some(summary.clone()));
    assert_eq!((contents(&mud), mud.undo().unwrap()), (Contents::default(), None));
    drop(mud);
    let mut mud = Mud::open(&place.path).unwrap();
    assert_eq!((mud.redo().unwrap(), mud.redo().unwrap()), (Some(summary), None));
    assert_eq!(mud.row(key(1), key(2)).unwrap(), Some(second));
}

#[test]
fn a_new_step_follows_the_cursor_and_drops_the_redo_tail() {
    let (_place, mut mud) = new_mud();
    assert_eq!(["A", "B", "C"].map(|name| step(&mut mud, |tx| tx.create_folders(name)).id), [1, 2, 3]);
    mud.undo().unwrap();
    mud.undo().unwrap();
    edit(&mut mud, |tx| tx.create_folders("Outside history"));
    assert_eq!(ids_and_cursor(&mud), (vec![1, 2, 3], 1));
    assert_eq!(step(&mut mud, |tx| tx.create_folders("D")).id, 2);
    assert_eq!(ids_and_cursor(&mud), (vec![1, 2], 2));
    assert_eq!(mud.redo().unwrap(), None);
}

#[test]
fn puts_that_change_nothing_are_not_recorded_but_still_make_a_step() {
    let (_place, mut mud) = new_mud();
    edit(&mut mud, |tx| tx.put_asset(key(1), Some(&asset(None, "A"))));
    let mut tx = mud.transaction().unwrap();
    tx.rename(key(1), "A").unwrap();
    tx.put_row(key(1), key(1), None).unwrap();
    assert!(tx.is_empty());
    assert_eq!(tx.commit_step(labelled("Nothing")).unwrap().id, 1);
    assert_eq!(mud.step(1).unwrap().unwrap().changes, []);
    assert_eq!(mud.undo().unwrap().unwrap().id, 1);

    let mut tx = mud.transaction().unwrap();
    tx.rename(key(1), "a").unwrap();
    assert!(!tx.is_empty());
}

#[test]
fn forgetting_keeps_ids_going_and_spares_the_redo_tail() {
    let (_place, mut mud) = new_mud();
    for name in ["A", "B", "C"] {
        step(&mut mud, |tx| tx.create_folders(name));
    }
    step(&mut mud, |tx| tx.create_folders("D").and_then(|_| tx.forget_steps_before(2)));
    assert_eq!(ids_and_cursor(&mud), (vec![2, 3, 4], 4));
    mud.undo().unwrap();
    edit(&mut mud, |tx| tx.forget_steps_before(u64::MAX));
    assert_eq!((ids_and_cursor(&mud), mud.undo().unwrap()), ((vec![4], 3), None));
    assert_eq!(step(&mut mud, |tx| tx.create_folders("E")).id, 4);
    assert_eq!(mud.check().unwrap(), []);
}

#[test]
fn a_steps_size_counts_the_blobs_that_it_lets_go_of() {
    let (_place, mut mud) = new_mud();
    let blob = Blob::new(&noise(1, 100_000));
    let added = step(&mut mud, |tx| add_with_blob(tx, key(1), &blob).and_then(|()| tx.rename(key(1), "A")));
    let renamed = step(&mut mud, |tx| tx.rename(key(1), "B"));
    let deleted = step(&mut mud, |tx| tx.delete(key(1)));
    assert_eq!([added, renamed, deleted].map(|step| step.bytes / 1000), [0, 0, 100]);
}

#[test]
fn a_step_of_many_chunks_is_undone_in_reverse_order() {
    let (_place, mut mud) = new_mud();
    edit(&mut mud, |tx| tx.put_asset(key(1), Some(&asset(None, "World"))));
    let before = contents(&mud);
    let summary = step(&mut mud, |tx| {
        (0..5000_u64).try_for_each(|n| {
            tx.put_row(key(1), key(1 + n % 100), Some(&Row { data: n.to_le_bytes().repeat(40), uses: vec![key(1)] }))
        })
    });
    let after = contents(&mud);
    let uncompressed = 5000 * 2 * 320;
    assert!(summary.bytes < uncompressed / 4, "{} bytes", summary.bytes);
    assert_eq!(mud.step(1).unwrap().unwrap().changes.len(), 5000);
    mud.undo().unwrap();
    assert_eq!(contents(&mud), before);
    mud.redo().unwrap();
    assert_eq!(contents(&mud), after);
}

#[test]
fn an_undo_that_would_break_the_tree_changes_nothing() {
    let (_place, mut mud) = new_mud();
    step(&mut mud, |tx| tx.create_folders("A"));
    edit(&mut mud, |tx| tx.create_folders("A/Outside history"));
    assert!(matches!(mud.undo(), Err(Error::Tree(_))));
    assert_eq!((contents(&mud).assets.len(), ids_and_cursor(&mud)), (2, (vec![1], 1)));
}

#[test]
fn local_values_are_outside_history_and_the_checkpoint() {
    let (place, mut mud) = new_mud();
    mud.set_checkpoint(0).unwrap();
    step(&mut mud, |tx| tx.put_local("view", Some(b"")).and_then(|()| tx.put_local("draft/'é'", Some(b"half"))));
    mud.undo().unwrap();
    assert_eq!(mud.changes_to_checkpoint().unwrap(), []);
    drop(mud);
    let mut mud = Mud::open(&place.path).unwrap();
    assert_eq!(mud.local_names().unwrap(), ["draft/'é'", "view"]);
    assert_eq!((mud.local("draft/'é'").unwrap().unwrap(), mud.local("view").unwrap()), (b"half".into(), Some(vec![])));
    edit(&mut mud, |tx| tx.put_local("view", None));
    assert_eq!(mud.local("view").unwrap(), None);
}

#[test]
fn travelling_crosses_many_steps_in_one_commit_and_stops_at_either_end() {
    let (_place, mut mud) = new_mud();
    let mut states = vec![contents(&mud)];
    for path in ["A", "A/B", "C", "A/B/D"] {
        step(&mut mud, |tx| tx.create_folders(path));
        states.push(contents(&mud));
    }
    edit(&mut mud, |tx| tx.forget_steps_before(2));
    for (wanted, reached) in [(2, 2), (99, 4), (0, 1), (3, 3)] {
        let revision = mud.revision().unwrap();
        mud.travel_to(wanted).unwrap();
        assert_eq!((mud.history().unwrap().cursor, mud.revision().unwrap()), (reached, revision + 1));
        assert_eq!(contents(&mud), states[reached as usize]);
    }
    assert_eq!(mud.check().unwrap(), []);
}
