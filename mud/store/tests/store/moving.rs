//! What other programs do to a file while it is open.

use std::fs::{self, File, Permissions};
use std::os::unix::fs::PermissionsExt;
use std::process::Command;
use std::time::UNIX_EPOCH;

use loam_mud::{Error, Mud, Reader};

use crate::fixture::*;

/// Its last commit is only in the log.
fn in_use() -> (Place, Mud) {
    let (place, mut mud) = new_mud();
    step(&mut mud, |tx| tx.create_folders("Kept"));
    (place, mud)
}

#[test]
fn a_renamed_file_gets_its_log_and_takes_writes_again_once_it_is_back() {
    let (place, mut mud) = in_use();
    let renamed = place.path.with_file_name("renamed.mud");
    fs::rename(&place.path, &renamed).unwrap();
    assert!(mud.whereabouts().has_moved());
    assert!(matches!(mud.transaction(), Err(Error::Moved { .. })));
    fs::rename(&renamed, &place.path).unwrap();
    step(&mut mud, |tx| tx.create_folders("Later"));

    let expected = contents(&mud);
    fs::rename(&place.path, &renamed).unwrap();
    drop(mud);
    assert_eq!(place.file_names(), ["renamed.mud"]);
    assert_eq!(contents(&Reader::open(&renamed).unwrap()), expected);
}

#[test]
fn a_file_that_was_deleted_or_has_lost_its_log_refuses_writes_but_can_be_copied() {
    for extension in ["mud", "mud-wal"] {
        let ((place, mut mud), copy) = (in_use(), Place::new());
        fs::remove_file(place.path.with_extension(extension)).unwrap();
        assert!(matches!(mud.undo(), Err(Error::Moved { .. })));
        assert!(matches!(mud.compact(), Err(Error::Moved { .. })));
        mud.copy_to(&copy.path).unwrap();
        assert!(Reader::open(&copy.path).unwrap().find("Kept").unwrap().is_some());
    }
}

#[test]
fn a_file_that_took_the_place_of_an_open_one_is_left_as_it_is() {
    for program in ["mv", "cp"] {
        let ((place, mut mud), other) = (in_use(), Place::new());
        mud.copy_to(&other.path).unwrap();
        let bytes = fs::read(&other.path).unwrap();
        step(&mut mud, |tx| tx.create_folders("Merged"));
        mud.merge_log().unwrap();
        step(&mut mud, |tx| tx.create_folders("Logged"));
        // A clock that ticks slowly could give the copy the same time.
        File::open(&other.path).unwrap().set_modified(UNIX_EPOCH).unwrap();
        let keep_time = (program == "cp").then_some("-p");
        assert!(Command::new(program).args(keep_time).args([&other.path, &place.path]).status().unwrap().success());

        assert!(matches!(mud.transaction(), Err(Error::Moved { .. })), "{program}");
        drop(mud);
        assert_eq!(place.file_names(), [FILE_NAME]);
        assert!(fs::read(&place.path).unwrap() == bytes, "{program}");
    }
}

#[test]
fn a_file_that_is_only_touched_goes_on_and_one_made_read_only_waits() {
    let (place, mut mud) = in_use();
    assert!(Command::new("touch").args(["-t", "200101010000"]).arg(&place.path).status().unwrap().success());
    step(&mut mud, |tx| tx.create_folders("Touched"));
    fs::set_permissions(&place.path, Permissions::from_mode(0o444)).unwrap();
    assert!(matches!(mud.transaction(), Err(Error::ReadOnly { .. })));
    fs::set_permissions(&place.path, Permissions::from_mode(0o644)).unwrap();
    assert_eq!(step(&mut mud, |tx| tx.create_folders("Writable")).id, 3);
}

#[test]
fn steps_that_a_reader_keeps_from_a_renamed_file_are_rescued() {
    let (place, mut mud) = new_mud();
    let mut reader = Reader::open(&place.path).unwrap();
    reader.hold_snapshot().unwrap();
    edit(&mut mud, |tx| tx.create_folders("Late"));
    fs::rename(&place.path, place.path.with_file_name("renamed.mud")).unwrap();
    let Err(Error::MovedWhileRead { rescue, .. }) = mud.transaction().map(drop) else { panic!("it was not noticed") };
    drop(mud);
    assert!(Reader::open(rescue).unwrap().find("Late").unwrap().is_some());
}
