use loam_mud::{Key, Mud};

use crate::fixture::*;

fn written(mud: &Mud, since: u64) -> Option<Vec<(Option<Key>, String)>> {
    let stamps = mud.written_since(since).unwrap()?.into_iter();
    let mut written = Vec::from_iter(stamps.map(|stamp| (stamp.row, String::from_utf8(stamp.start).unwrap())));
    written.sort();
    Some(written)
}

#[test]
fn nothing_is_known_of_revisions_before_stamping_began_or_yet_to_come() {
    let (_place, mut mud) = new_mud();
    step(&mut mud, |tx| tx.put_asset(key(1), Some(&asset(None, "World"))));
    assert_eq!((mud.revision().unwrap(), written(&mud, 1)), (1, None));
    mud.start_stamping().unwrap();
    assert_eq!([0, 1, 2].map(|since| written(&mud, since)), [None, Some(vec![]), None]);
}

#[test]
fn writes_deletions_and_undo_are_stamped_and_local_values_are_not() {
    let (place, mut mud) = new_mud();
    mud.start_stamping().unwrap();
    step(&mut mud, |tx| {
        tx.put_asset(key(1), Some(&asset(None, "World")))?;
        tx.put_row(key(1), key(2), Some(&row("longer than sixteen bytes", &[])))
    });
    step(&mut mud, |tx| tx.put_row(key(1), key(3), Some(&row("new", &[]))));
    edit(&mut mud, |tx| tx.put_local("camera", Some(b"here")));
    assert_eq!(mud.revision().unwrap(), 2);
    assert_eq!(written(&mud, 1).unwrap(), [(Some(key(3)), "new".to_owned())]);
    assert_eq!(written(&mud, 0).unwrap().len(), 3);

    step(&mut mud, |tx| tx.put_row(key(1), key(2), None));
    let deleted = [(Some(key(2)), "longer than sixt".to_owned())];
    assert_eq!(written(&mud, 2).unwrap(), deleted);
    mud.undo().unwrap();
    drop(mud);
    let mut mud = Mud::open(&place.path).unwrap();
    mud.start_stamping().unwrap();
    assert_eq!((written(&mud, 3).unwrap(), written(&mud, 4).unwrap()), (deleted.to_vec(), vec![]));
}
