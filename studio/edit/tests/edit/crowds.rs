//! Folders too large to keep in memory, and the indexes in memory that correct the file's.

use std::collections::BTreeSet;

use loam_scene::{AssetKind, Key, Library, Value};

use crate::files::grey;
use crate::studio::{Studio, assert_mentions};

const CROWD: usize = 2100;

fn crowded() -> (Studio, Key) {
    let mut studio = Studio::new();
    let folder = studio.create("Crowd", AssetKind::Folder);
    let fill = move |transaction: &mut loam_edit::Transaction<'_>| {
        (0..CROWD)
            .try_for_each(|at| transaction.create(Some(folder), &format!("M{at:04}"), AssetKind::Material).map(drop))
    };
    studio.change(fill).unwrap();
    studio.restart();
    (studio, folder)
}

#[track_caller]
fn assert_index_has_every_path(studio: &Studio) {
    let indexed = Vec::from_iter(studio.assets().index().entries().map(|it| it.path(&mut String::new()).to_owned()));
    assert_eq!(indexed.len(), studio.paths().len());
    assert_eq!(BTreeSet::from_iter(indexed), BTreeSet::from_iter(studio.paths()));
}

#[test]
fn a_large_folder_follows_edits_before_and_after_they_are_saved() {
    let (mut studio, folder) = crowded();
    let (first, second) = (studio.asset("crowd/m0000"), studio.asset("Crowd/M0001"));
    assert_index_has_every_path(&studio);
    assert_mentions(studio.move_to("Crowd/M0000", "Crowd/m2000").unwrap_err(), &["already exists"]);
    studio.move_to("Crowd/M0000", "Crowd/Last").unwrap();
    studio.move_to("Crowd/M0001", "Crowd/M0000").unwrap();
    studio.move_to("Crowd/M0002", "Worlds").unwrap();
    studio.delete("Crowd/M1500", false).unwrap();
    let new = studio.create("Crowd/M1024a", AssetKind::Material);
    studio.move_to("Crowd", "Worlds").unwrap();
    for stage in [|_: &mut Studio| (), |studio: &mut Studio| studio.flush().unwrap(), Studio::restart] {
        stage(&mut studio);
        let assets = studio.assets();
        let found = ["last", "M0000", "M0001", "M0002", "M1500", "M1024A"].map(|name| assets.child(Some(folder), name));
        assert_eq!(found, [Some(first), Some(second), None, None, None, Some(new)]);
        let names = Vec::from_iter(assets.children(Some(folder)).into_iter().map(|key| assets.info(key).unwrap().name));
        assert!(names.len() == CROWD - 1 && names.is_sorted_by(|a, b| a < b));
        assert!(assets.are_more_than(&[folder], CROWD - 1) && !assets.are_more_than(&[folder], CROWD));
        assert!(assets.has_more_than(10) && assets.has_more_than(CROWD + 2) && !assets.has_more_than(CROWD + 3));
        assert_index_has_every_path(&studio);
    }
    (0..6).for_each(|_| drop(studio.undo().unwrap()));
    assert_eq!((studio.asset("Crowd/M0000"), studio.assets().children(Some(folder)).len()), (first, CROWD));
    assert_index_has_every_path(&studio);
}

#[test]
fn users_and_source_links_follow_edits_and_undo() {
    let (mut studio, _) = crowded();
    let file = studio.write("tile.bmp", grey(1));
    let texture = studio.import(&file).asset.unwrap();
    let [stored, changed] = ["Crowd/M0001", "Crowd/M0002"].map(|path| studio.asset(path));
    studio.set_on_asset(stored, "texture", Value::Asset(texture));
    studio.restart();
    assert_eq!(studio.assets().imported_from(&file), [texture]);
    studio.set_on_asset(changed, "texture", Value::Asset(texture));
    assert_eq!(BTreeSet::from_iter(studio.assets().used_by(texture)), [stored, changed].into());
    studio.reset_on_asset(stored, "texture");
    assert_eq!(studio.assets().used_by(texture), [changed]);
    (0..2).for_each(|_| drop(studio.undo().unwrap()));
    assert_eq!(studio.assets().used_by(texture), [stored]);
    (0..2).for_each(|_| drop(studio.undo().unwrap()));
    assert_eq!((studio.assets().used_by(texture), studio.assets().imported_from(&file)), (vec![], vec![]));
}
