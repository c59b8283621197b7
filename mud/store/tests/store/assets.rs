use loam_mud::{AssetRecord, Error, FOLDER_KIND, MAX_VALUE_BYTES, Mud, Row, TreeViolation, check_name, fold_name};

use crate::fixture::*;

#[test]
fn assets_are_created_written_renamed_and_moved_under_one_key() {
    let (place, mut mud) = new_mud();
    let props = edit(&mut mud, |tx| tx.create_folders("Models/Props")).unwrap();
    let door = edit(&mut mud, |tx| tx.create(&asset(Some(props), "Door")));
    let level = edit(&mut mud, |tx| tx.create(&asset(None, "Level")));
    edit(&mut mud, |tx| tx.write(level, b"walls", &[], &[door]));
    assert_eq!(mud.path(door).unwrap().unwrap(), "Models/Props/Door");

    edit(&mut mud, |tx| tx.rename(door, "Gate").and_then(|()| tx.move_to(door, Some(level))));
    drop(mud);
    let mud = Mud::open(&place.path).unwrap();
    assert_eq!(mud.find("Level/Gate").unwrap(), Some(door));
    assert_eq!(mud.find("Models/Props/Door").unwrap(), None);
    assert_eq!(mud.used_by(door).unwrap(), [level]);
    assert_eq!(mud.asset(level).unwrap().unwrap().data, b"walls");
    assert_eq!(mud.check().unwrap(), []);
}

#[test]
fn lists_are_in_a_fixed_order() {
    let (_place, mut mud) = new_mud();
    let records = [asset(None, "cherry"), AssetRecord::folder(None, "Banana"), asset(None, "apple")];
    let keys = edit(&mut mud, |tx| Ok(records.each_ref().map(|record| tx.create(record).unwrap())));
    let entries = |indices: &[usize]| indices.iter().map(|&i| (keys[i], records[i].clone())).collect::<Vec<_>>();
    assert_eq!(mud.children(None).unwrap(), entries(&[2, 1, 0]));
    assert_eq!(mud.assets_of_kind("Thing").unwrap(), entries(&[0, 2]));
    assert_eq!(mud.assets_of_kind(FOLDER_KIND).unwrap(), entries(&[1]));
}

#[test]
fn what_does_not_exist_reads_as_nothing_and_cannot_be_edited() {
    let (_place, mut mud) = new_mud();
    edit(&mut mud, |tx| tx.create_folders("Models"));
    assert_eq!((mud.asset(key(9)).unwrap(), mud.path(key(9)).unwrap(), mud.size(key(9)).unwrap()), (None, None, 0));
    assert_eq!(["", "/", "Absent/Models"].map(|path| mud.find(path).unwrap()), [None; 3]);
    let mut tx = mud.transaction().unwrap();
    let results =
        [tx.rename(key(9), "a"), tx.move_to(key(9), None), tx.write(key(9), b"", &[], &[]), tx.delete(key(9))];
    assert!(results.iter().all(|result| matches!(result, Err(Error::NoSuchAsset(_)))));
}

#[test]
fn names_are_compared_without_case_or_normalisation() {
    let (_place, mut mud) = new_mud();
    for (name, variant) in [("Door", "dOOR"), ("Caf\u{e9}", "CAFE\u{301}"), ("Οδός", "ΟΔΌΣ"), ("Straße", "STRAẞE")]
    {
        let key = edit(&mut mud, |tx| tx.create(&asset(None, name)));
        assert_eq!(mud.find(&format!("/{variant}/")).unwrap(), Some(key));
        let refused = mud.transaction().unwrap().create(&asset(None, variant));
        assert!(matches!(refused, Err(Error::Tree(TreeViolation::NameTaken { taken_by, .. })) if taken_by == key));
        edit(&mut mud, |tx| tx.rename(key, variant));
        assert_eq!(mud.path(key).unwrap().unwrap(), variant);
    }
    assert_eq!(fold_name("CAFE\u{301} Οδός Straße ДВЕРЬ"), "caf\u{e9} οδόσ strasse дверь");
}

#[test]
fn any_alphabet_and_punctuation_stays_text() {
    let (_place, mut mud) = new_mud();
    let longest = "门".repeat(255);
    for name in ["Robert'); DROP TABLE assets; --", "\"a\" 100%_", "Дверь 门 🚪", "a\\b:c", "...", "007", &longest]
    {
        let key = edit(&mut mud, |tx| tx.create(&AssetRecord::new(None, name, name)));
        assert_eq!(mud.find(name).unwrap(), Some(key));
        assert_eq!(mud.path(key).unwrap().unwrap(), name);
        assert_eq!(mud.assets_of_kind(name).unwrap().len(), 1);
    }
}

#[test]
fn bad_names_are_refused_with_the_reason() {
    let (_place, mut mud) = new_mud();
    let too_long = "x".repeat(256);
    let cases =
        [("", "empty"), ("a/b", "'/'"), ("a\nb", "control"), ("\0", "control"), (".", "paths"), ("..", "paths")];
    let mut tx = mud.transaction().unwrap();
    for (name, reason) in cases.into_iter().chain([(too_long.as_str(), "255")]) {
        let message = check_name(name).unwrap_err().to_string();
        assert!(message.contains(reason) && message.len() < 150 && !message.contains(char::is_control), "{message}");
        assert!(matches!(tx.put_asset(key(1), Some(&asset(None, name))), Err(Error::InvalidName { .. })));
    }
    assert!(matches!(tx.create_folders("Fine/../Other"), Err(Error::InvalidName { .. })));
    assert!(tx.is_empty());
}

#[test]
fn oversized_values_are_refused_and_the_transaction_goes_on() {
    let (_place, mut mud) = new_mud();
    let mut tx = mud.transaction().unwrap();
    let huge = || vec![0; MAX_VALUE_BYTES + 1];
    let results = [
        tx.put_asset(key(1), Some(&AssetRecord { data: huge(), ..asset(None, "Big") })),
        tx.put_row(key(1), key(1), Some(&Row { data: huge(), uses: vec![] })),
        tx.put_local("draft", Some(&huge())),
    ];
    assert!(results.iter().all(|result| matches!(result, Err(Error::TooLarge { .. }))));
    tx.create(&asset(None, "Small")).unwrap();
    tx.commit().unwrap();
}

#[test]
fn create_folders_reuses_folders_and_stops_at_other_assets() {
    let (_place, mut mud) = new_mud();
    let mut tx = mud.transaction().unwrap();
    let folder = tx.create_folders("A/B").unwrap();
    assert_eq!(tx.create_folders("a/b").unwrap(), folder);
    assert_eq!(tx.create_folders("").unwrap(), None);
    tx.create(&asset(folder, "Door")).unwrap();
    assert_eq!(tx.create_folders("A/B/Door/C").unwrap_err().to_string(), "'Door' is a Thing, not a folder");
}

#[test]
fn a_bad_move_is_refused_at_once_and_changes_nothing() {
    let (_place, mut mud) = new_mud();
    edit(&mut mud, |tx| tx.create_folders("A/B").and_then(|_| tx.create_folders("b")));
    let [outer, inner] = ["A", "A/B"].map(|path| mud.find(path).unwrap().unwrap());
    let mut tx = mud.transaction().unwrap();
    assert!(matches!(tx.move_to(outer, Some(inner)), Err(Error::Tree(TreeViolation::Cycle { .. }))));
    assert!(matches!(tx.move_to(outer, Some(outer)), Err(Error::Tree(TreeViolation::Cycle { .. }))));
    assert!(matches!(tx.move_to(outer, Some(key(9))), Err(Error::Tree(TreeViolation::MissingParent { .. }))));
    assert!(matches!(tx.move_to(inner, None), Err(Error::Tree(TreeViolation::NameTaken { .. }))));
    assert!(tx.is_empty());
    tx.commit().unwrap();
}

#[test]
fn puts_can_come_in_any_order() {
    let (_place, mut mud) = new_mud();
    edit(&mut mud, |tx| {
        tx.put_row(key(2), key(1), Some(&row("early", &[])))?;
        tx.put_asset(key(2), Some(&asset(Some(key(1)), "Child")))?;
        tx.put_asset(key(1), Some(&asset(None, "A")))?;
        tx.put_asset(key(3), Some(&asset(None, "B")))
    });
    edit(&mut mud, |tx| {
        tx.put_asset(key(1), Some(&asset(None, "B")))?;
        tx.put_asset(key(3), Some(&asset(None, "A")))
    });
    assert_eq!(mud.find("B/Child").unwrap(), Some(key(2)));
    assert_eq!(mud.check().unwrap(), []);
}

#[test]
fn a_commit_that_breaks_the_tree_is_refused_whole() {
    use TreeViolation::*;
    let (_place, mut mud) = new_mud();
    edit(&mut mud, |tx| {
        tx.put_asset(key(1), Some(&asset(None, "Parent")))?;
        tx.put_asset(key(2), Some(&asset(Some(key(1)), "Child")))?;
        tx.put_row(key(2), key(1), Some(&row("row", &[])))
    });
    let before = contents(&mud);
    let cases = [
        (3, Some(asset(Some(key(9)), "Lost")), MissingParent { asset: key(3), parent: key(9) }),
        (3, Some(asset(None, "PARENT")), NameTaken { name: "PARENT".into(), taken_by: key(1) }),
        (1, Some(asset(Some(key(2)), "Parent")), Cycle { asset: key(1) }),
        (1, None, MissingParent { asset: key(2), parent: key(1) }),
        (2, None, RowsWithoutAsset { asset: key(2) }),
    ];
    for (number, record, expected) in cases {
        let mut tx = mud.transaction().unwrap();
        tx.create(&asset(None, "Innocent")).unwrap();
        tx.put_asset(key(number), record.as_ref()).unwrap();
        assert!(matches!(tx.commit_step(labelled("Bad")), Err(Error::Tree(found)) if found == expected), "{expected}");
    }
    let mut tx = mud.transaction().unwrap();
    tx.put_row(key(9), key(1), Some(&row("lost", &[]))).unwrap();
    assert!(matches!(tx.commit(), Err(Error::Tree(RowsWithoutAsset { .. }))));
    assert_eq!(contents(&mud), before);
    assert_eq!(mud.history().unwrap().steps, []);
}

#[test]
fn a_very_deep_tree_is_deleted_with_its_rows_and_comes_back() {
    const DEPTH: u64 = 10_000;
    let (_place, mut mud) = new_mud();
    edit(&mut mud, |tx| {
        (1..=DEPTH).try_for_each(|n| tx.put_asset(key(n), Some(&asset((n > 1).then(|| key(n - 1)), "a"))))?;
        tx.put_row(key(DEPTH), key(1), Some(&row("deep", &[key(1)])))
    });
    step(&mut mud, |tx| tx.delete(key(1)));
    assert_eq!((mud.assets_of_kind("Thing").unwrap().len(), mud.row_count(key(DEPTH)).unwrap()), (0, 0));
    assert_eq!(mud.used_by(key(1)).unwrap(), []);
    mud.undo().unwrap();
    assert_eq!(mud.find(&mud.path(key(DEPTH)).unwrap().unwrap()).unwrap(), Some(key(DEPTH)));
    assert_eq!(mud.used_by(key(1)).unwrap(), [key(DEPTH)]);
}

#[test]
fn dropping_a_transaction_rolls_everything_back() {
    let (_place, mut mud) = new_mud();
    let blob = loam_mud::Blob::new(b"pixels");
    let mut tx = mud.transaction().unwrap();
    add_with_blob(&mut tx, key(1), &blob).unwrap();
    tx.put_row(key(1), key(1), Some(&row("row", &[key(2)]))).unwrap();
    tx.put_local("draft", Some(b"text")).unwrap();
    assert_eq!(contents(&tx).rows.len(), 1);
    drop(tx);
    assert_eq!(contents(&mud), Contents::default());
    assert_eq!((mud.has_blob(blob.hash()).unwrap(), mud.local("draft").unwrap()), (false, None));
    assert_eq!(mud.used_by(key(2)).unwrap(), []);
}
