//! Bulk data.

use std::collections::{BTreeMap, BTreeSet};

use loam_scene::ContentHash;
use loam_team::{Draft, Error, Progress, Result, Tree, stand_in};

use super::fixture::*;

fn read(tree: &Tree, hashes: &[ContentHash]) -> Result<BTreeMap<ContentHash, Vec<u8>>> {
    let mut found = BTreeMap::new();
    let visit = &mut |hash, bytes| {
        assert!(found.insert(hash, bytes).is_none());
        Ok(())
    };
    tree.read_data(&BTreeSet::from_iter(hashes.iter().copied()), None, &Progress::default(), visit).map(|()| found)
}

#[test]
fn data_stays_for_as_long_as_anything_refers_to_it() {
    let (bench, mut project) = (Bench::new(), Project::with_lamps(300));
    let pieces =
        [7, 8].map(|number| ((lamp(5).components[0].key, format!("h{number}").into()), stand_in(hash(number))));
    project.rows.insert(lamp_key(5), lamp(5).with_pieces(&pieces.into()));
    let both = bench.first(&project);
    assert_eq!(read(&both, &[hash(7), hash(8)]).unwrap(), [(hash(7), bulk(7)), (hash(8), bulk(8))].into());
    let in_row = change(&both, |project| project.item(TAR).data = None);
    assert_eq!(bench.paths(&in_row, "data").len(), 2);
    let none = change(&in_row, |project| _ = project.rows.remove(&lamp_key(5)));
    assert!(bench.paths(&none, "data").is_empty());
    fails(read(&none, &[hash(7)]), &[&hash(7).to_string(), "missing"]);
}

#[test]
fn new_data_goes_through_lfs_and_old_data_stays_as_it_is() {
    let (bench, mut project) = (Bench::new(), Project::with_lamps(0));
    let plain = bench.first(&project);
    project.item(MAIN).data = Some(hash(9));
    let change = Project::with_lamps(0).delta_to(&project);
    let tree = plain.commit(&Draft { uses_lfs: true, ..draft(&change) }, &Progress::default()).unwrap();
    let large = bench.paths(&tree, "lfs/");
    assert_eq!((large.len(), bench.paths(&tree, "data/")), (1, bench.paths(&plain, "data/")));
    assert!(bench.text(&tree, &large[0]).starts_with("version https://git-lfs"));
    assert_eq!(read(&tree, &[hash(7), hash(9)]).unwrap(), [(hash(7), bulk(7)), (hash(9), bulk(9))].into());

    let merged = Draft { merged: Some((&tree, &plain)), data: &|_| Err(Error::Cancelled), ..draft(&change) };
    assert_eq!(bench.files(&plain.commit(&merged, &Progress::default()).unwrap()), bench.files(&tree));
}

#[test]
fn only_its_hash_tells_whether_plain_data_is_a_pointer() {
    let (bench, mut project) = (Bench::new(), Project::with_lamps(0));
    let (tree, pointer) = (bench.first(&project), bench.repository.store_large(&bulk(7)).unwrap());
    let migrated = bench.edited(&tree, &[bench.put(&bench.paths(&tree, "data/")[0], &pointer)]);
    assert_eq!(read(&migrated, &[hash(7)]).unwrap()[&hash(7)], bulk(7));

    let own_hash = ContentHash::of(&pointer);
    project.item(TAR).data = Some(own_hash);
    let change = Project::with_lamps(0).delta_to(&project);
    let tree = tree.commit(&Draft { data: &|_| Ok(pointer.clone()), ..draft(&change) }, &Progress::default()).unwrap();
    assert_eq!(read(&tree, &[own_hash]).unwrap()[&own_hash], pointer);
}

#[test]
fn missing_and_wrong_data_are_named() {
    let (bench, project) = (Bench::new(), Project::with_lamps(0));
    let tree = bench.first(&project);
    let path = &bench.paths(&tree, "data/")[0];
    let without = bench.commit_by_hand(&tree, &[remove(path)]);
    fails(bench.read(&without), &[without.short(), "assets/Tar.texture.xml:2:", path, "missing"]);
    let wrong = bench.edited(&tree, &[bench.put(path, "painted over")]);
    fails(read(&wrong, &[hash(7)]), &[wrong.id().unwrap().short(), path, "hash"]);

    let all = Project::default().delta_to(&project);
    let damaged = Draft { data: &|_| Ok(vec![1]), ..draft(&all) };
    fails(Tree::empty(&bench.repository).commit(&damaged, &Progress::default()), &[&hash(7).to_string(), "damaged"]);
}
