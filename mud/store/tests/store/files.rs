use std::fs;

use loam_mud::{Blob, Error, Mud, Reader, StepInfo};
use rusqlite::config::DbConfig;

use crate::fixture::*;

/// Opens the file both ways, and checks that each is refused by name and changes nothing in the directory.
fn assert_refused_untouched(place: &Place, cause: &str) {
    // The `-shm` file is an index that SQLite rebuilds.
    let files = || -> Vec<_> {
        let read = |name: &String| fs::read(place.directory.path().join(name)).ok().filter(|_| !name.ends_with("-shm"));
        place.file_names().into_iter().map(|name| (read(&name), name)).collect()
    };
    let before = files();
    for error in [Mud::open(&place.path).unwrap_err(), Reader::open(&place.path).unwrap_err()] {
        let message = error.to_string();
        assert!(message.contains(cause) && message.contains(place.path.to_str().unwrap()), "{message}");
    }
    assert!(files() == before);
}

/// Commits `sql` to the log and leaves it there, as a crash would.
fn leave_in_log(place: &Place, sql: &str) {
    let connection = rusqlite::Connection::open(&place.path).unwrap();
    connection.set_db_config(DbConfig::SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, true).unwrap();
    connection.execute_batch(&format!("PRAGMA journal_mode = WAL; {sql}")).unwrap();
}

#[test]
fn a_missing_file_and_a_directory_are_refused() {
    let place = Place::new();
    assert_refused_untouched(&place, "does not exist");
    fs::create_dir(&place.path).unwrap();
    assert_refused_untouched(&place, "is a directory");
}

#[test]
fn files_that_are_not_databases_are_refused() {
    let place = Place::new();
    for (bytes, cause) in [(vec![], "empty file"), (vec![b'x'], "not an SQLite"), (noise(1, 9000), "not an SQLite")] {
        fs::write(&place.path, bytes).unwrap();
        assert_refused_untouched(&place, cause);
    }
}

#[test]
fn another_programs_database_is_refused_with_its_log_unmerged() {
    let place = Place::new();
    place.run_sql("CREATE TABLE contacts (name)");
    assert_refused_untouched(&place, "another program's");
    place.run_sql("PRAGMA journal_mode = WAL");
    assert_refused_untouched(&place, "another program's");
    leave_in_log(&place, "INSERT INTO contacts VALUES ('Ada')");
    assert_refused_untouched(&place, "another program's");
}

#[test]
fn a_newer_format_is_refused_even_if_only_the_log_says_so() {
    let (place, _) = new_mud();
    leave_in_log(&place, "PRAGMA user_version = 2");
    assert_refused_untouched(&place, "newer format 2");
    place.run_sql("PRAGMA user_version = 3");
    assert_refused_untouched(&place, "newer format 3");
}

#[test]
fn a_truncated_file_is_refused() {
    let (place, _) = new_mud();
    let bytes = fs::read(&place.path).unwrap();
    fs::write(&place.path, &bytes[..bytes.len() / 2]).unwrap();
    assert_refused_untouched(&place, "is damaged");
}

#[test]
fn a_new_file_has_the_documented_header() {
    let (place, _) = new_mud();
    let bytes = fs::read(&place.path).unwrap();
    let (journal_versions, user_version, application_id) = (&bytes[18..20], &bytes[60..64], &bytes[68..72]);
    assert_eq!((journal_versions, user_version, application_id), (&[2, 2][..], &[0, 0, 0, 1][..], &b"LMUD"[..]));
}

#[test]
fn create_makes_directories_and_never_overwrites() {
    let place = Place::new();
    let nested = place.directory.path().join("Проекты/my 'game'/世界.mud");
    Mud::create(&nested).unwrap().close().unwrap();
    assert_eq!(file_names(nested.parent().unwrap()), ["世界.mud"]);

    fs::write(&place.path, "precious").unwrap();
    assert!(matches!(Mud::create(&place.path), Err(Error::AlreadyExists { .. })));
    assert!(matches!(Mud::create(place.path.join("under a file.mud")), Err(Error::Io { .. })));
    assert_eq!(fs::read_to_string(&place.path).unwrap(), "precious");
}

#[test]
fn a_failed_create_leaves_nothing_behind() {
    let place = Place::new();
    fs::create_dir(place.path.with_extension("mud-wal")).unwrap();
    assert!(Mud::create(&place.path).is_err());
    assert_eq!(place.file_names(), ["game.mud-wal"]);
}

#[test]
fn a_new_file_ignores_the_log_of_a_deleted_namesake() {
    let (place, _) = new_mud();
    leave_in_log(&place, "INSERT INTO locals VALUES ('ghost', 0, x'00')");
    fs::remove_file(&place.path).unwrap();
    assert!(matches!(loam_mud::NewFile::begin(&place.path), Err(Error::LogInTheWay { .. })));
    assert_eq!(Mud::create(&place.path).unwrap().local("ghost").unwrap(), None);
    assert!(place.file_names().iter().any(|name| name.ends_with("-wal-old")));
}

#[cfg(unix)]
#[test]
fn paths_are_not_uris() {
    for name in ["file:a.mud?mode=memory", ":memory:", "100%41 #1?.mud"] {
        let place = Place::new();
        let path = place.directory.path().join(name);
        edit(&mut Mud::create(&path).unwrap(), |tx| tx.create_folders("Kept"));
        assert!(Reader::open(&path).unwrap().find("Kept").unwrap().is_some());
        assert_eq!(place.file_names(), [name]);
    }
    let (place, _) = new_mud();
    assert!(matches!(Reader::open(format!("file:{}", place.path.display())), Err(Error::NotFound { .. })));
}

#[test]
fn a_read_only_file_can_be_read_and_copied_but_not_written() {
    let (place, mut mud) = new_mud();
    edit(&mut mud, |tx| tx.create_folders("Kept"));
    drop(mud);
    let mut permissions = fs::metadata(&place.path).unwrap().permissions();
    permissions.set_readonly(true);
    fs::set_permissions(&place.path, permissions).unwrap();

    assert!(matches!(Mud::open(&place.path), Err(Error::ReadOnly { .. })));
    let mut reader = Reader::open(&place.path).unwrap();
    reader.hold_snapshot().unwrap();
    assert!(reader.find("Kept").unwrap().is_some());
    assert_eq!(place.file_names(), [FILE_NAME]);
    let copy = Place::new();
    reader.copy_to(&copy.path).unwrap();
    assert_eq!(contents(&Mud::open(&copy.path).unwrap()), contents(&reader));
}

#[test]
fn compact_gives_space_back_and_keeps_history() {
    let (place, mut mud) = new_mud();
    let kept = Blob::new(b"kept by history");
    edit(&mut mud, |tx| add_with_blob(tx, key(1), &Blob::new(&noise(1, 2_000_000))));
    edit(&mut mud, |tx| tx.delete(key(1)));
    step(&mut mud, |tx| add_with_blob(tx, key(2), &kept));
    step(&mut mud, |tx| tx.delete(key(2)));
    let (before, after) = mud.compact().unwrap();
    assert!(before > 2_000_000 && after < 200_000, "{before} to {after}");
    assert_eq!(fs::metadata(&place.path).unwrap().len(), after);
    drop(mud);
    let mut mud = Mud::open(&place.path).unwrap();
    mud.undo().unwrap();
    assert_eq!(mud.blob(mud.asset(key(2)).unwrap().unwrap().blobs[0]).unwrap(), b"kept by history");
    assert_eq!(mud.check().unwrap(), []);
}

#[test]
fn after_a_full_disk_nothing_is_lost_and_the_writes_can_be_tried_again() {
    let (_place, mut mud) = new_mud();
    step(&mut mud, |tx| tx.create_folders("Old"));
    let (before, history) = (contents(&mud), mud.history().unwrap());
    let blob = Blob::new(&noise(1, 300_000));
    mud.set_size_limit(Some(mud.file_size().unwrap())).unwrap();

    let mut tx = mud.transaction().unwrap();
    tx.create_folders("First half").unwrap();
    assert!(matches!(tx.put_blob(&blob), Err(Error::DiskFull { .. })));
    assert!(matches!(tx.create_folders("Second half"), Err(Error::TransactionFailed)));
    assert!(matches!(tx.commit(), Err(Error::TransactionFailed)));

    let mut tx = mud.transaction().unwrap();
    tx.create_folders("Fits").unwrap();
    let message = tx.commit_step(StepInfo { note: vec![0; 50_000], ..labelled("Does not") }).unwrap_err().to_string();
    assert!(message.contains(FILE_NAME) && message.contains("disk is full"), "{message}");
    assert_eq!((contents(&mud), mud.history().unwrap()), (before, history));

    mud.set_size_limit(None).unwrap();
    assert_eq!(step(&mut mud, |tx| add_with_blob(tx, key(1), &blob)).id, 2);
    assert_eq!(mud.check().unwrap(), []);
}
