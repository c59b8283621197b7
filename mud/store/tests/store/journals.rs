//! Places where SQLite refuses a write-ahead log. A directory in the way of the log's index makes one.

use std::sync::atomic::AtomicBool;
use std::{fs, thread};

use loam_mud::{Backups, Mud, Reader};

use crate::fixture::*;

const LOG: u8 = 2;
const JOURNAL: u8 = 1;

/// The file must be closed.
fn mode(place: &Place) -> u8 {
    fs::read(&place.path).unwrap()[18]
}

/// A copy of a file that is in use, with its last commit only in the log.
fn moved_to_a_share() -> (Place, Contents) {
    let ((place, mut mud), share) = (new_mud(), Place::new());
    step(&mut mud, |tx| tx.put_asset(key(1), Some(&asset(None, "World"))));
    let expected = contents(&mud);
    for extension in ["mud", "mud-wal"] {
        fs::copy(place.path.with_extension(extension), share.path.with_extension(extension)).unwrap();
    }
    fs::create_dir(share.path.with_extension("mud-shm")).unwrap();
    (share, expected)
}

#[test]
fn a_file_that_was_last_used_with_a_log_goes_over_to_a_journal_and_back() {
    let (share, expected) = moved_to_a_share();
    assert_eq!((mode(&share), contents(&Reader::open(&share.path).unwrap())), (LOG, expected));

    let (share, expected) = moved_to_a_share();
    for round in ["first", "second"] {
        let mut mud = Mud::open(&share.path).unwrap();
        assert_eq!(contents(&mud), expected, "{round}");
        step(&mut mud, |tx| tx.create_folders(round));
        mud.compact().unwrap();
        mud.undo().unwrap();
        mud.close().unwrap();
        assert_eq!((mode(&share), share.file_names()), (JOURNAL, vec![FILE_NAME.into(), "game.mud-shm".into()]));
    }
    fs::remove_dir(share.path.with_extension("mud-shm")).unwrap();
    assert_eq!(Mud::open(&share.path).unwrap().check().unwrap(), []);
    assert_eq!(mode(&share), LOG);
}

#[test]
fn with_a_journal_a_snapshot_stays_and_holds_up_no_commit() {
    let (share, before) = moved_to_a_share();
    let mut mud = Mud::open(&share.path).unwrap();
    let [mut first, mut second, live] = [(); 3].map(|()| Reader::open(&share.path).unwrap());
    Reader::hold_snapshots(&mut [&mut first, &mut second]).unwrap();
    step(&mut mud, |tx| tx.delete(key(1)));
    assert_eq!([contents(&first), contents(&second)], [before.clone(), before]);
    assert_eq!(contents(&live), Contents::default());
    let backup = Backups::of(&share.path).copy(0, &AtomicBool::new(false)).unwrap().keep(1).unwrap();
    assert_eq!(Reader::open(backup.path).unwrap().history().unwrap().cursor, 2);
}

#[test]
fn with_a_journal_readers_see_whole_commits_while_another_thread_writes() {
    let (share, _) = moved_to_a_share();
    let mut mud = Mud::open(&share.path).unwrap();
    let writer = thread::spawn(move || {
        for round in 0..10 {
            let row = row(&round.to_string(), &[]);
            step(&mut mud, |tx| (1..=200).try_for_each(|n| tx.put_row(key(1), key(n), Some(&row))));
        }
    });
    loop {
        let (was_finished, mut reader) = (writer.is_finished(), Reader::open(&share.path).unwrap());
        reader.hold_snapshot().unwrap();
        let rows = Vec::from_iter(contents(&reader).rows.into_values());
        assert!(matches!(rows.len(), 0 | 200) && rows.iter().all(|row| *row == rows[0]));
        if was_finished {
            assert_eq!(rows[0].data, b"9");
            break;
        }
    }
    writer.join().unwrap();
}
