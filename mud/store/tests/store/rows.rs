use loam_mud::{AssetRecord, Blob, Error, Problem};

use crate::fixture::*;

#[test]
fn rows_are_scanned_in_key_order_within_their_asset() {
    let (_place, mut mud) = new_mud();
    edit(&mut mud, |tx| {
        tx.put_asset(key(1), Some(&asset(None, "World")))?;
        tx.put_asset(key(2), Some(&asset(None, "Other")))?;
        tx.put_row(key(2), key(5), Some(&row("other", &[])))?;
        tx.put_row(key(1), key(i64::MAX as u64), Some(&row("last", &[])))?;
        tx.put_row(key(1), key(5), Some(&row("", &[])))
    });
    let mut seen = Vec::new();
    let visit = |key, data: &[u8]| {
        seen.push((key, data.to_vec()));
        Ok::<_, Error>(())
    };
    mud.for_each_row(key(1), visit).unwrap();
    assert_eq!(seen, [(key(5), vec![]), (key(i64::MAX as u64), b"last".to_vec())]);
    assert_eq!(mud.row_count(key(1)).unwrap(), 2);
    assert_eq!(mud.row(key(2), key(5)).unwrap(), Some(row("other", &[])));
    assert_eq!(mud.row(key(2), key(6)).unwrap(), None);

    let stopped = mud.for_each_row(key(1), |key, _| Err(Error::NoSuchAsset(key)));
    assert!(matches!(stopped, Err(Error::NoSuchAsset(first)) if first == key(5)));
    edit(&mut mud, |tx| tx.delete(key(1)));
}

#[test]
fn a_dependency_lasts_until_its_last_use_goes() {
    let (_place, mut mud) = new_mud();
    let (world, mesh) = (key(1), key(2));
    edit(&mut mud, |tx| {
        tx.put_asset(world, Some(&AssetRecord { uses: vec![mesh], ..asset(None, "World") }))?;
        tx.put_row(world, key(1), Some(&row("a", &[mesh, mesh])))?;
        tx.put_row(world, key(2), Some(&row("b", &[mesh])))
    });
    edit(&mut mud, |tx| tx.put_row(world, key(1), None));
    edit(&mut mud, |tx| tx.write(world, b"", &[], &[]));
    assert_eq!((mud.uses(world).unwrap(), mud.used_by(mesh).unwrap()), (vec![mesh], vec![world]));
    assert_eq!(mud.check().unwrap(), [Problem::DanglingUse { asset: world, used: mesh }]);
    edit(&mut mud, |tx| tx.put_row(world, key(2), Some(&row("b", &[]))));
    assert_eq!((mud.uses(world).unwrap(), mud.used_by(mesh).unwrap()), (vec![], vec![]));
    assert_eq!(mud.check().unwrap(), []);
}

#[test]
fn a_transaction_sees_its_own_dependencies() {
    let (_place, mut mud) = new_mud();
    edit(&mut mud, |tx| {
        (1..=3).try_for_each(|n| tx.put_asset(key(n), Some(&asset(None, &n.to_string()))))?;
        tx.put_row(key(1), key(1), Some(&row("", &[key(2)])))
    });
    let mut tx = mud.transaction().unwrap();
    tx.put_row(key(1), key(1), Some(&row("", &[key(3)]))).unwrap();
    assert_eq!(tx.uses(key(1)).unwrap(), [key(3)]);
    assert_eq!((tx.used_by(key(2)).unwrap(), tx.used_by(key(3)).unwrap()), (vec![], vec![key(1)]));
    assert_eq!(tx.check().unwrap(), []);
}

#[test]
fn more_dependencies_than_one_batch_holds_are_all_counted() {
    let (_place, mut mud) = new_mud();
    let many: Vec<_> = (2..70_000).map(key).collect();
    edit(&mut mud, |tx| {
        tx.put_asset(key(1), Some(&asset(None, "World")))?;
        tx.put_row(key(1), key(1), Some(&row("", &many)))?;
        tx.put_row(key(1), key(2), Some(&row("", &many[..2])))
    });
    assert_eq!(mud.uses(key(1)).unwrap(), many);
    edit(&mut mud, |tx| tx.put_row(key(1), key(1), None));
    assert_eq!(mud.uses(key(1)).unwrap(), many[..2]);
}

#[test]
fn size_adds_data_rows_and_uncompressed_blobs() {
    let (_place, mut mud) = new_mud();
    let blob = Blob::new(&[7; 10_000]);
    edit(&mut mud, |tx| {
        add_with_blob(tx, key(1), &blob)?;
        tx.write(key(1), &[0; 200], &[blob.hash(), blob.hash()], &[])?;
        (1..=3).try_for_each(|n| tx.put_row(key(1), key(n), Some(&row("four", &[]))))
    });
    assert_eq!(mud.size(key(1)).unwrap(), 10_212);
}

#[test]
fn one_edit_in_a_large_world_writes_a_few_pages() {
    let (place, mut mud) = new_mud();
    step(&mut mud, |tx| {
        tx.put_asset(key(1), Some(&asset(None, "World")))?;
        (1..20_000).try_for_each(|n| tx.put_row(key(1), key(n), Some(&row("position 1 2 3", &[key(2)]))))
    });
    mud.set_checkpoint(0).unwrap();
    drop(mud);
    let mut mud = loam_mud::Mud::open(&place.path).unwrap();
    step(&mut mud, |tx| tx.put_row(key(1), key(777), Some(&row("position 4 5 6", &[key(2)]))));
    let pages = std::fs::metadata(place.path.with_extension("mud-wal")).unwrap().len() / 4096;
    assert!((1..=8).contains(&pages), "{pages} pages");
}
