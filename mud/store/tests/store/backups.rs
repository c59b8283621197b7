use std::fs;
use std::sync::atomic::AtomicBool;

use loam_mud::{Backup, Backups, Blob, Error, Reader, Result};

use crate::fixture::*;

const START: i64 = 1_800_000_000;

fn back_up(place: &Place, now: i64, most: usize) -> Result<Backup> {
    Backups::of(&place.path).copy(now, &AtomicBool::new(false))?.keep(most)
}

fn names(place: &Place) -> Vec<String> {
    file_names(&place.path.with_extension("mud-backups"))
}

#[test]
fn a_backup_is_one_whole_file_of_what_was_committed() {
    let (place, mut mud) = new_mud();
    step(&mut mud, |tx| add_with_blob(tx, key(1), &Blob::new(b"pixels")));
    let committed = contents(&mud);
    let mut tx = mud.transaction().unwrap();
    tx.create_folders("Not yet").unwrap();
    let backup = back_up(&place, START, 3).unwrap();
    assert_eq!(names(&place), ["2027-01-15 08.00.00 UTC.mud"]);
    assert_eq!(contents(&Reader::open(&backup.path).unwrap()), committed);
    assert_eq!(Backups::of(&place.path).list(), [backup]);
    assert_eq!(back_up(&place, START - 100, 3).unwrap().time, START + 1, "the clock went back");
}

#[test]
fn old_backups_thin_out_and_other_files_stay() {
    const HOUR: i64 = 3600;
    let (place, _mud) = new_mud();
    back_up(&place, START, 4).unwrap();
    let folder = place.path.with_extension("mud-backups");
    fs::write(folder.join("2027-01-15 08.00.00 UTC.mud.txt"), "notes").unwrap();
    fs::create_dir(folder.join(".new-mud-killed")).unwrap();
    (1..=24).for_each(|hour| drop(back_up(&place, START + hour * HOUR, 4).unwrap()));
    let ages = Vec::from_iter(Backups::of(&place.path).list().iter().map(|it| 24 - (it.time - START) / HOUR));
    assert!(matches!(ages[..], [0, 1..=6, 3..=20, 24]), "{ages:?}");
    assert_eq!(names(&place).len(), 5);
    back_up(&place, START + 30 * 24 * HOUR + 1, 4).unwrap();
    assert!(Backups::of(&place.path).list().iter().all(|backup| backup.time > START));
}

#[test]
fn a_damaged_project_replaces_no_backup() {
    let (place, mut mud) = new_mud();
    step(&mut mud, |tx| {
        tx.put_asset(key(1), Some(&asset(None, "World")))?;
        tx.put_row(key(1), key(2), Some(&row("position", &[key(404)])))
    });
    drop(mud);
    let good = back_up(&place, START, 1).unwrap();
    place.run_sql("UPDATE asset_rows SET data = CAST('pasition' AS BLOB)");
    let Err(Error::Damaged { path, detail }) = back_up(&place, START + 9, 1) else { panic!() };
    assert_eq!((&path, detail.as_str()), (&place.path, "a part of 'World' is not as it was saved"));
    assert_eq!((Backups::of(&place.path).list(), names(&place).len()), (vec![good], 1));
}

#[test]
fn a_cancelled_backup_leaves_nothing() {
    let (place, mut mud) = new_mud();
    edit(&mut mud, |tx| add_with_blob(tx, key(1), &Blob::uncompressed(&vec![1; 5 << 20])));
    assert!(Backups::of(&place.path).copy(START, &AtomicBool::new(true)).is_err());
    assert_eq!(names(&place), [""; 0]);
}

#[cfg(unix)]
#[test]
fn a_link_in_the_folders_place_is_not_followed() {
    let ((place, _mud), elsewhere) = (new_mud(), Place::new());
    std::os::unix::fs::symlink(elsewhere.directory.path(), place.path.with_extension("mud-backups")).unwrap();
    assert!(back_up(&place, START, 1).unwrap_err().to_string().contains("is a link"));
    assert!(elsewhere.file_names().is_empty());
}
