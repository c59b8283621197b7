use loam_mud::{Blob, BlobStream, ContentHash, Error};

use crate::fixture::*;

const CHUNK_BYTES: usize = 4 << 20;

#[test]
fn blobs_of_every_shape_read_back_exactly() {
    let (_place, mut mud) = new_mud();
    let mixed = [vec![1; CHUNK_BYTES], noise(1, CHUNK_BYTES), vec![2; 999]].concat();
    for (number, bytes) in (1..).zip([vec![], vec![5], vec![3; CHUNK_BYTES], noise(2, 5000), mixed]) {
        let blob = Blob::new(&bytes);
        assert_eq!((blob.hash(), blob.len()), (ContentHash::of(&bytes), bytes.len()));
        assert!(blob.bytes().unwrap() == bytes);
        edit(&mut mud, |tx| add_with_blob(tx, key(number), &blob));
        assert!(mud.blob(blob.hash()).unwrap() == bytes);
    }
    assert_eq!(mud.check().unwrap(), []);
}

#[test]
fn a_blob_is_compressed_only_when_that_helps() {
    assert!(Blob::new(&[0; 100_000]).stored_len() < 100);
    assert_eq!(Blob::new(&noise(1, 100_000)).stored_len(), 100_000);
}

#[test]
fn identical_content_is_stored_once_and_goes_with_its_last_asset() {
    let (_place, mut mud) = new_mud();
    let blob = Blob::new(&noise(1, 500_000));
    edit(&mut mud, |tx| add_with_blob(tx, key(1), &blob));
    let size = mud.file_size().unwrap();
    edit(&mut mud, |tx| add_with_blob(tx, key(2), &blob));
    assert_eq!(mud.file_size().unwrap(), size);

    edit(&mut mud, |tx| tx.delete(key(1)));
    assert!(mud.has_blob(blob.hash()).unwrap());
    edit(&mut mud, |tx| tx.delete(key(2)));
    assert!(matches!(mud.blob(blob.hash()), Err(Error::MissingBlob(hash)) if hash == blob.hash()));
}

#[test]
fn a_blob_that_nothing_refers_to_is_not_kept() {
    let (_place, mut mud) = new_mud();
    let blob = Blob::new(b"stray");
    step(&mut mud, |tx| tx.put_blob(&blob));
    assert!(!mud.has_blob(blob.hash()).unwrap());
}

#[test]
fn an_asset_cannot_be_committed_without_its_blob() {
    let (_place, mut mud) = new_mud();
    let blob = Blob::new(b"late");
    let mut tx = mud.transaction().unwrap();
    tx.create(&asset_with_blob("Texture", &blob)).unwrap();
    assert!(matches!(tx.commit(), Err(Error::MissingBlob(_))));
    edit(&mut mud, |tx| tx.create(&asset_with_blob("Texture", &blob)).and_then(|_| tx.put_blob(&blob)));
    assert_eq!(mud.blob(blob.hash()).unwrap(), b"late");
}

#[test]
fn a_blob_named_only_between_two_puts_need_not_exist() {
    let (_place, mut mud) = new_mud();
    step(&mut mud, |tx| {
        let texture = tx.create(&asset_with_blob("Texture", &Blob::new(b"never stored")))?;
        tx.write(texture, b"", &[], &[])
    });
    assert!(mud.undo().unwrap().is_some() && mud.redo().unwrap().is_some());
    assert_eq!(mud.check().unwrap(), []);
}

#[test]
fn history_keeps_a_blob_until_its_steps_are_forgotten_or_dropped() {
    let (_place, mut mud) = new_mud();
    let (deleted, undone) = (Blob::new(b"deleted"), Blob::new(b"undone"));
    step(&mut mud, |tx| add_with_blob(tx, key(1), &deleted));
    step(&mut mud, |tx| tx.delete(key(1)));
    step(&mut mud, |tx| add_with_blob(tx, key(2), &undone));
    mud.undo().unwrap();
    edit(&mut mud, |tx| tx.forget_steps_before(2));
    assert!(mud.has_blob(deleted.hash()).unwrap() && mud.has_blob(undone.hash()).unwrap());

    step(&mut mud, |tx| tx.create_folders("New"));
    assert!(!mud.has_blob(undone.hash()).unwrap());
    edit(&mut mud, |tx| tx.forget_steps_before(3));
    assert!(!mud.has_blob(deleted.hash()).unwrap());
    assert_eq!(mud.check().unwrap(), []);
}

#[test]
fn a_new_step_can_reuse_a_blob_of_the_steps_that_it_drops() {
    let (_place, mut mud) = new_mud();
    let blob = Blob::new(b"imported twice");
    step(&mut mud, |tx| add_with_blob(tx, key(1), &blob));
    mud.undo().unwrap();
    step(&mut mud, |tx| add_with_blob(tx, key(2), &blob));
    assert_eq!(mud.blob(blob.hash()).unwrap(), b"imported twice");
}

#[test]
fn a_blob_too_large_to_hold_is_made_and_read_in_pieces_and_verified_at_the_end() {
    let (place, mut mud) = new_mud();
    let bytes = [vec![1; 4 * CHUNK_BYTES + 5], noise(1, CHUNK_BYTES), vec![2; 999]].concat();
    let blob = Blob::read(&bytes[..]).unwrap();
    assert_eq!((blob.hash(), blob.len()), (ContentHash::of(&bytes), bytes.len()));
    assert!(blob.bytes().unwrap() == bytes && Vec::from_iter(blob.pieces().map(Result::unwrap)).concat() == bytes);
    edit(&mut mud, |tx| add_with_blob(tx, key(1), &blob));
    let pieces = || {
        let mut stream = BlobStream::new(blob.hash());
        std::iter::from_fn(|| stream.next_piece(&mud).transpose()).collect::<Result<Vec<_>, _>>()
    };
    assert!(pieces().is_ok_and(|pieces| pieces.len() == 6 && pieces.concat() == bytes));
    place.run_sql("DELETE FROM blob_chunks WHERE position = 5");
    assert!(matches!(pieces(), Err(Error::Damaged { .. })));
}
