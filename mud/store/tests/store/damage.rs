use std::fs;

use loam_mud::{AssetRecord, Blob, Error, Mud, Problem, Reader, TreeViolation};

use crate::fixture::*;

fn texture() -> Blob {
    Blob::new(&b"pixels ".repeat(1000))
}

/// Asset 1 has a blob. Asset 2 is under it, with rows that use it. There are three steps and a checkpoint.
fn sound_file() -> Place {
    let (place, mut mud) = new_mud();
    step(&mut mud, |tx| add_with_blob(tx, key(1), &texture()));
    step(&mut mud, |tx| tx.put_asset(key(2), Some(&AssetRecord::new(Some(key(1)), "World", "World"))));
    mud.set_checkpoint(1).unwrap();
    step(&mut mud, |tx| {
        tx.rename(key(1), "Texture")?;
        (1..=20).try_for_each(|n| tx.put_row(key(2), key(n), Some(&row("entity", &[key(1)]))))
    });
    assert_eq!(mud.check().unwrap(), []);
    place
}

fn damaged_by(sql: &str) -> (Place, Mud) {
    let place = sound_file();
    place.run_sql(sql);
    let mud = Mud::open(&place.path).unwrap();
    (place, mud)
}

#[test]
fn check_names_each_kind_of_damage() {
    use Problem::*;
    use TreeViolation::*;
    let hash = texture().hash();
    let miscounted = |stored| WrongDependencyCount { asset: key(2), used: key(1), stored, actual: 20 };
    let cases = [
        ("UPDATE assets SET parent = 9 WHERE key = 1", Tree(MissingParent { asset: key(1), parent: key(9) })),
        ("UPDATE assets SET parent = 2 WHERE key = 1", Tree(Cycle { asset: key(1) })),
        ("DELETE FROM assets WHERE key = 2", Tree(RowsWithoutAsset { asset: key(2) })),
        ("UPDATE assets SET folded_name = 'other' WHERE key = 2", BadName { asset: key(2) }),
        ("UPDATE dependencies SET count = 3", miscounted(3)),
        ("DELETE FROM dependencies", miscounted(0)),
        ("DELETE FROM blobs", MissingBlob(hash)),
        ("DELETE FROM blob_chunks", CorruptBlob(hash)),
        ("DELETE FROM blob_owners WHERE role = 0", WrongBlobOwners(hash)),
        ("UPDATE step_chunks SET stored = x'00' WHERE step = 2", UndecodableStep(2)),
        ("DELETE FROM steps WHERE id = 2", MissingStep(2)),
        ("DELETE FROM steps WHERE id = 3", MissingStep(3)),
    ];
    for (sql, problem) in cases {
        let mut problems = damaged_by(sql).1.check().unwrap();
        problems.retain(|problem| !matches!(problem, ChangedAsset { .. } | WrongTotal { .. }));
        assert_eq!(problems, [problem], "{sql}");
    }
    let (_place, mud) = damaged_by("UPDATE assets SET parent = NULL, name = 'A', folded_name = 'a'");
    assert!(mud.check().unwrap().contains(&Tree(NameTaken { name: "A".into(), taken_by: key(1) })));
}

#[test]
fn check_notices_any_changed_or_missing_content() {
    use Problem::*;
    let cases = [
        (
            "UPDATE asset_rows SET data = CAST('entitz' AS BLOB) WHERE key = 7",
            ChangedRow { asset: key(2), row: key(7) },
        ),
        ("UPDATE asset_rows SET key = 99 WHERE key = 7", ChangedRow { asset: key(2), row: key(99) }),
        ("UPDATE assets SET data = x'01' WHERE key = 2", ChangedAsset { asset: key(2) }),
        ("UPDATE assets SET parent = NULL WHERE key = 2", ChangedAsset { asset: key(2) }),
        ("INSERT INTO locals VALUES ('draft', 0, x'01')", ChangedLocal("draft".into())),
        (
            "DELETE FROM asset_rows WHERE key = 7; UPDATE dependencies SET count = 19",
            WrongTotal { what: "rows", stored: 20, actual: 19 },
        ),
    ];
    for (sql, problem) in cases {
        assert_eq!(damaged_by(sql).1.check().unwrap(), [problem], "{sql}");
    }
    let (_place, mud) = damaged_by("UPDATE checkpoint_rows SET key = 99 WHERE key = 7");
    assert!(matches!(mud.check().unwrap()[..], [Unreadable { part: "the checkpoint", .. }]));
}

#[test]
fn check_goes_on_after_a_part_that_it_cannot_read() {
    let (_place, mud) = damaged_by("UPDATE checkpoint_rows SET value = x'01ffffffff'; DELETE FROM blob_chunks");
    assert!(matches!(mud.changes_to_checkpoint(), Err(Error::Damaged { .. })));
    let problems = mud.check().unwrap();
    assert!(matches!(problems[..], [Problem::Unreadable { part: "the checkpoint", .. }, Problem::CorruptBlob(_)]));
}

#[test]
fn check_finds_a_column_that_only_opening_would_miss() {
    let (_place, mud) = damaged_by("ALTER TABLE steps RENAME COLUMN label TO lebel");
    assert_eq!(mud.check().unwrap(), [Problem::WrongTables]);
    assert!(mud.history().unwrap_err().to_string().ends_with("is damaged: its tables are not those of a project"));
}

#[test]
fn check_runs_sqlites_own_check() {
    let (_place, mud) = damaged_by(
        "PRAGMA writable_schema = ON;
         UPDATE sqlite_schema SET sql = replace(sql, '(kind)', '(name)') WHERE name = 'assets_by_kind'",
    );
    assert!(matches!(mud.check().unwrap()[..], [Problem::Integrity(_), ..]));
}

#[test]
fn a_damaged_blob_is_an_error_whatever_length_it_claims() {
    for sql in [
        "UPDATE blobs SET length = 9000000000000000000",
        "UPDATE blob_chunks SET length = 9000000000000000000",
        "UPDATE blob_chunks SET length = -1",
        "UPDATE blob_chunks SET stored = substr(stored, 1, 12)",
        "UPDATE blob_chunks SET stored = zeroblob(length)",
    ] {
        let (_place, mut mud) = damaged_by(sql);
        let message = mud.blob(texture().hash()).unwrap_err().to_string();
        assert!(message.contains("game.mud' is damaged"), "{message}");
        step(&mut mud, |tx| tx.delete(key(1)));
    }
}

#[test]
fn a_damaged_step_is_listed_but_not_applied() {
    for sql in [
        "UPDATE step_chunks SET length = 9000000000000000000",
        "UPDATE step_chunks SET stored = zeroblob(length)",
        "UPDATE steps SET chunk_count = 9000000000000000000",
    ] {
        let (_place, mut mud) = damaged_by(sql);
        let before = contents(&mud);
        assert!(matches!(mud.step(3), Err(Error::Damaged { .. })));
        assert!(mud.undo().unwrap_err().to_string().contains("step 3 of the history is unreadable"));
        assert_eq!((contents(&mud), mud.history().unwrap().cursor), (before, 3));
    }
}

#[test]
fn a_stored_cycle_hangs_nothing() {
    let (_place, mut mud) = damaged_by("UPDATE assets SET parent = 2 WHERE key = 1");
    assert!(matches!(mud.path(key(2)), Err(Error::Tree(TreeViolation::Cycle { .. }))));
    edit(&mut mud, |tx| tx.delete(key(1)));
    assert_eq!(mud.check().unwrap(), []);
}

#[test]
fn flipped_bits_never_give_a_wrong_blob_or_step() {
    let sound = sound_file();
    let changes = Reader::open(&sound.path).unwrap().step(3).unwrap().unwrap().changes;
    let bytes = fs::read(&sound.path).unwrap();
    let used: Vec<_> = (0..bytes.len()).filter(|&index| bytes[index] != 0).collect();
    let mut random = fastrand::Rng::with_seed(1);
    let mut noticed = 0;
    for _ in 0..200 {
        let (place, mut damaged) = (Place::new(), bytes.clone());
        damaged[used[random.usize(..used.len())]] ^= 1 << random.u8(..8);
        fs::write(&place.path, damaged).unwrap();
        let Ok(reader) = Reader::open(&place.path) else { continue };
        assert!(reader.blob(texture().hash()).ok().is_none_or(|read| read == texture().bytes().unwrap()));
        assert!(reader.step(3).ok().flatten().is_none_or(|step| step.changes == changes));
        let has_failed = reader.changes_to_checkpoint().is_err() | reader.children(None).is_err();
        let is_reported = reader.check().map_or(true, |problems| !problems.is_empty());
        assert!(is_reported || !has_failed);
        noticed += usize::from(is_reported);
    }
    assert!(noticed > 20, "{noticed}");
}
