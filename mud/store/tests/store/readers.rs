use std::sync::Barrier;
use std::{fs, thread};

use loam_mud::{Blob, Error, Mud, Reader};

use crate::fixture::*;

#[test]
fn a_reader_sees_each_commit_and_nothing_uncommitted() {
    let (place, mut mud) = new_mud();
    let reader = Reader::open(&place.path).unwrap();
    let mut tx = mud.transaction().unwrap();
    let folder = tx.create_folders("A").unwrap();
    assert_eq!(reader.find("A").unwrap(), None);
    assert_eq!(Reader::open(&place.path).unwrap().find("A").unwrap(), None);
    tx.commit().unwrap();
    assert_eq!(thread::spawn(move || reader.find("A").unwrap()).join().unwrap(), folder);
}

#[test]
fn a_snapshot_stays_while_the_writer_goes_on() {
    let (place, mut mud) = new_mud();
    let blob = Blob::new(b"pixels");
    edit(&mut mud, |tx| add_with_blob(tx, key(1), &blob));
    let mut reader = Reader::open(&place.path).unwrap();
    reader.hold_snapshot().unwrap();
    let before = contents(&mud);
    edit(&mut mud, |tx| tx.delete(key(1)));
    assert!(!mud.merge_log().unwrap());
    mud.compact().unwrap();
    mud.close().unwrap();

    reader.hold_snapshot().unwrap();
    assert_eq!((contents(&reader), reader.blob(blob.hash()).unwrap()), (before.clone(), b"pixels".into()));
    let copy = Place::new();
    reader.copy_to(&copy.path).unwrap();
    assert_eq!(contents(&Reader::open(&copy.path).unwrap()), before);
    drop(reader);
    assert_eq!(place.file_names(), [FILE_NAME]);
    assert_eq!(contents(&Reader::open(&place.path).unwrap()), Contents::default());
}

#[test]
fn a_scan_sees_whole_commits_while_another_thread_writes() {
    let (place, mut mud) = new_mud();
    edit(&mut mud, |tx| tx.put_asset(key(1), Some(&asset(None, "World"))));
    let writer = thread::spawn(move || {
        for round in 0..40 {
            let row = row(&round.to_string(), &[]);
            step(&mut mud, |tx| (1..=200).try_for_each(|n| tx.put_row(key(1), key(n), Some(&row))));
            mud.merge_log().unwrap();
        }
    });
    let mut rows = Vec::new();
    while !writer.is_finished() || rows.is_empty() {
        let was_finished = writer.is_finished();
        rows = contents(&Reader::open(&place.path).unwrap()).rows.into_values().collect();
        assert!(rows.len() == 200 || (rows.is_empty() && !was_finished));
        assert!(rows.iter().all(|row| *row == rows[0]));
    }
    writer.join().unwrap();
}

#[test]
fn one_file_remains_when_connections_close_together() {
    let (place, _) = new_mud();
    for round in 0..20 {
        let mut mud = Mud::open(&place.path).unwrap();
        edit(&mut mud, |tx| tx.create_folders(&round.to_string()));
        let reader = Reader::open(&place.path).unwrap();
        let start = Barrier::new(2);
        thread::scope(|scope| {
            scope.spawn(|| drop((start.wait(), mud)));
            scope.spawn(|| drop((start.wait(), reader)));
        });
        assert_eq!(place.file_names(), [FILE_NAME]);
    }
}

#[test]
fn merging_the_log_puts_everything_in_the_main_file() {
    let (place, mut mud) = new_mud();
    let _idle = Reader::open(&place.path).unwrap();
    edit(&mut mud, |tx| add_with_blob(tx, key(1), &Blob::new(&noise(1, 100_000))));
    assert!(fs::metadata(&place.path).unwrap().len() < mud.file_size().unwrap());
    assert!(mud.merge_log().unwrap());
    assert_eq!(fs::metadata(&place.path).unwrap().len(), mud.file_size().unwrap());
}

#[test]
fn a_copy_of_a_live_file_is_complete_and_never_overwrites() {
    let (place, mut mud) = new_mud();
    step(&mut mud, |tx| add_with_blob(tx, key(1), &Blob::new(b"pixels")));
    let copy = place.directory.path().join("copies/copy.mud");
    mud.copy_to(&copy).unwrap();
    assert_eq!(file_names(copy.parent().unwrap()), ["copy.mud"]);
    for existing in [&copy, &place.path] {
        assert!(matches!(mud.copy_to(existing), Err(Error::AlreadyExists { .. })));
    }
    let copy = Mud::open(&copy).unwrap();
    assert_eq!((contents(&copy), copy.history().unwrap()), (contents(&mud), mud.history().unwrap()));
    assert_eq!(copy.check().unwrap(), []);
}

#[test]
fn a_copy_in_the_middle_of_a_transaction_is_refused_and_leaves_nothing() {
    let (_place, mut mud) = new_mud();
    let copy = Place::new();
    let mut tx = mud.transaction().unwrap();
    tx.create_folders("A").unwrap();
    assert!(tx.copy_to(&copy.path).unwrap_err().to_string().contains("middle of a transaction"));
    assert!(copy.file_names().is_empty());
    tx.commit().unwrap();
}
