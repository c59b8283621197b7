use loam_mud::{Blob, Change, Mud};

use crate::fixture::*;

#[test]
fn there_is_no_checkpoint_at_first() {
    let (_place, mut mud) = new_mud();
    step(&mut mud, |tx| tx.create_folders("A"));
    assert_eq!((mud.checkpoint_time().unwrap(), mud.changes_to_checkpoint().unwrap()), (None, vec![]));
}

#[test]
fn changes_lead_from_now_to_the_checkpoint_without_no_ops() {
    let (_place, mut mud) = new_mud();
    let put = |mud: &mut Mud, number, data| step(mud, |tx| tx.put_row(key(1), key(number), Some(&row(data, &[]))));
    step(&mut mud, |tx| tx.put_asset(key(1), Some(&asset(None, "World"))));
    put(&mut mud, 1, "saved");
    put(&mut mud, 2, "saved");
    mud.set_checkpoint(42).unwrap();
    for (number, data) in [(1, "changed"), (1, "changed again"), (2, "changed"), (2, "saved")] {
        put(&mut mud, number, data);
    }
    let (before, after) = (Some(row("changed again", &[])), Some(row("saved", &[])));
    assert_eq!(mud.changes_to_checkpoint().unwrap(), [Change::Row { asset: key(1), key: key(1), before, after }]);
    assert_eq!(mud.checkpoint_time().unwrap(), Some(42));
}

#[test]
fn the_checkpoint_outlives_a_dropped_redo_tail_trimming_and_a_restart() {
    let (place, mut mud) = new_mud();
    let blob = Blob::new(b"saved texture");
    step(&mut mud, |tx| add_with_blob(tx, key(1), &blob));
    mud.set_checkpoint(1).unwrap();
    let saved = contents(&mud);
    mud.undo().unwrap();
    step(&mut mud, |tx| tx.create_folders("Experiment"));
    edit(&mut mud, |tx| tx.forget_steps_before(u64::MAX));
    drop(mud);

    let mut mud = Mud::open(&place.path).unwrap();
    revert_to_checkpoint(&mut mud);
    assert_eq!(contents(&mud), saved);
    assert_eq!(mud.blob(blob.hash()).unwrap(), b"saved texture");
    mud.undo().unwrap();
    assert!(mud.find("Experiment").unwrap().is_some());
    assert_eq!(mud.check().unwrap(), []);
}

#[test]
fn a_new_checkpoint_lets_go_of_the_old_ones_blobs() {
    let (_place, mut mud) = new_mud();
    let blob = Blob::new(b"old");
    edit(&mut mud, |tx| add_with_blob(tx, key(1), &blob));
    mud.set_checkpoint(1).unwrap();
    edit(&mut mud, |tx| tx.delete(key(1)));
    assert!(mud.has_blob(blob.hash()).unwrap());
    mud.set_checkpoint(2).unwrap();
    assert_eq!((mud.has_blob(blob.hash()).unwrap(), mud.changes_to_checkpoint().unwrap()), (false, vec![]));
}
