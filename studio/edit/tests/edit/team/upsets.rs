//! Syncs that fail or are cut short, and repositories that are lost or wrong.

use std::fs;

use loam_edit::team::{Operation, Team};
use loam_team::Progress;

use super::crew::{Hub, SYNC, pair};
use crate::files::grey;
use crate::studio::{Studio, assert_mentions};

#[test]
fn a_sync_that_fails_or_is_cancelled_stores_nothing() {
    let (hub, mut ann, _bob) = pair();
    ann.place("A", 1);
    let (before, head) = (ann.snapshot(), ann.status().head);
    let gone = Hub::empty().remote();
    assert!(ann.operate(Operation::Sync { remote: Some(gone), message: None, lfs: None }).is_err());
    let progress = Progress::default();
    progress.cancel();
    assert_mentions(ann.team().prepare(SYNC, &progress).err().unwrap(), &["cancelled"]);
    ann.snapshot().assert_same(&before);
    assert_eq!((ann.status().head, ann.status().remote), (head, Some(hub.remote().to_string())));
}

#[test]
fn work_that_a_killed_sync_had_pushed_does_not_conflict_with_itself() {
    let (_hub, mut ann, mut bob) = pair();
    bob.place("B", 5);
    bob.sync();
    ann.act("world:Find('A').transform.position = V(1, 0, 0) world:CreateEntity('Mistake')");
    drop(ann.prepare(SYNC).unwrap());
    assert_eq!(ann.places(), [1, 0]);
    ann.act("world:Find('A').transform.position = V(2, 0, 0) world:Find('Mistake'):Destroy()");
    ann.sync();
    bob.sync();
    assert_eq!((bob.places(), bob.outline().as_str()), ([2, 5], "A, B"));
}

#[test]
fn a_project_without_its_repository_syncs_and_loses_no_edit() {
    let (_hub, mut ann, mut bob) = pair();
    bob.place("B", 2);
    bob.sync();
    ann.place("A", 1);
    ann.commit("Never synced");
    fs::remove_dir_all(ann.file("game.mud-git")).unwrap();
    assert!(ann.changed().is_empty());
    ann.add("C", None);
    assert_mentions(ann.team().status(&Progress::default()).unwrap_err(), &["game.mud-git", "sync to fetch"]);
    assert_mentions(&ann.sync().warnings[0], &["lacks the last commits"]);
    bob.sync();
    assert_eq!((bob.places(), bob.outline().as_str()), ([1, 2], "A, B, C"));
}

#[test]
fn a_copy_of_the_file_alone_is_another_clone() {
    let (_hub, mut ann, _bob) = pair();
    let mut cat = Studio::made_by(|path| {
        ann.save_copy(path).unwrap();
        loam_edit::Project::open(path).unwrap()
    });
    ann.place("A", 1);
    ann.sync();
    cat.place("B", 2);
    assert_eq!(cat.sync().warnings, [""; 0]);
    assert_eq!(cat.places(), [1, 2]);
}

#[test]
fn another_projects_remote_is_refused_and_left_alone() {
    let (hub, _ann, _bob) = pair();
    let (mut stranger, before) = (Studio::new(), hub.git(&["for-each-ref"]));
    assert_mentions(stranger.sync_to(&hub).unwrap_err(), &["another project"]);
    stranger.operate(Operation::Switch { branch: "mine".to_owned() }).unwrap();
    assert_mentions(stranger.sync_to(&hub).unwrap_err(), &["another project"]);
    assert_eq!((hub.git(&["for-each-ref"]), stranger.status().remote), (before, None));
}

#[test]
fn a_project_moves_to_a_new_remote_with_its_history() {
    let (_hub, mut ann, _bob) = pair();
    ann.place("A", 1);
    ann.commit("Move");
    let cat = Hub::sharing(&mut ann).join();
    assert_eq!((cat.places(), cat.log(None).len()), ([1, 0], 2));
}

#[test]
fn commits_that_used_lfs_can_go_to_a_remote_without_it() {
    let mut ann = Studio::new();
    ann.commit("Start");
    ann.import(&ann.write("tile.bmp", grey(1)));
    ann.commit("Add a tile");
    let hub = Hub::sharing(&mut ann);
    assert!(!hub.path().join("lfs").exists() && !ann.status().uses_lfs);
    assert_mentions(hub.git(&["log", "--format=%B", "trunk"]), &["Start", "Add a tile"]);
    hub.join().assert_equals(&ann);
}

#[test]
fn a_clone_never_overwrites_and_a_failed_one_leaves_nothing() {
    let (hub, ann, _bob) = pair();
    let clone =
        |hub: &Hub, branch, name| Team::clone_project(&hub.remote(), branch, &ann.file(name), &Progress::default());
    assert_mentions(clone(&hub, None, "game.mud").unwrap_err(), &["already exists"]);
    assert_mentions(clone(&Hub::empty(), None, "a/b/c.mud").unwrap_err(), &["is empty"]);
    assert_mentions(clone(&hub, Some("trank"), "a/b/c.mud").unwrap_err(), &["no branch 'trank'", "trunk"]);
    assert!(!ann.file("a").exists());
    clone(&hub, Some("trunk"), "a/b/c.mud").unwrap();
    let mut names = Vec::from_iter(fs::read_dir(ann.file("a/b")).unwrap().map(|entry| entry.unwrap().file_name()));
    names.sort();
    assert_eq!(names, ["c.mud", "c.mud-git"]);
}

#[test]
fn work_that_a_killed_sync_had_pushed_is_known_after_other_operations() {
    let commit = Operation::Commit { message: None };
    let discard = Operation::Restore { asset: "Worlds/Main".to_owned(), revision: None };
    for operation in [commit, discard] {
        let (_hub, mut ann, _bob) = pair();
        ann.add("Mistake", None);
        drop(ann.prepare(SYNC).unwrap());
        ann.undo().unwrap();
        ann.operate(operation).unwrap();
        ann.sync();
        assert_eq!(ann.outline(), "A, B");
    }
}

#[test]
fn work_that_a_killed_sync_had_pushed_is_known_after_a_refused_push() {
    let (hub, mut ann, _bob) = pair();
    ann.add("Mistake", None);
    drop(ann.prepare(SYNC).unwrap());
    ann.undo().unwrap();
    hub.git(&["config", "receive.hideRefs", "refs/heads"]);
    assert!(ann.operate(SYNC).is_err());
    hub.git(&["config", "--unset", "receive.hideRefs"]);
    ann.sync();
    assert_eq!(ann.outline(), "A, B");
}

#[test]
fn a_remote_that_was_forced_back_loses_nothing_that_a_clone_has() {
    let (hub, mut ann, mut bob) = pair();
    ann.place("A", 1);
    ann.sync();
    hub.git(&["update-ref", "refs/heads/trunk", "trunk~1"]);
    bob.place("B", 2);
    bob.sync();
    ann.sync();
    bob.sync();
    assert_eq!((ann.places(), bob.places()), ([1, 2], [1, 2]));
}

#[test]
fn commits_that_were_sent_with_lfs_can_move_to_a_remote_without_it() {
    let (mut ann, old) = (Studio::new(), Hub::empty());
    ann.import(&ann.write("tile.bmp", grey(1)));
    ann.operate(Operation::Sync { remote: Some(old.remote()), message: None, lfs: Some(true) }).unwrap();
    let hub = Hub::sharing(&mut ann);
    assert!(!hub.path().join("lfs").exists());
    hub.join().assert_equals(&ann);
}

#[test]
fn a_recovered_project_shows_and_restores_what_was_lost_before_any_sync() {
    let (_hub, _ann, mut bob) = pair();
    let (lost, mut saved) = (bob.named("B"), None);
    bob.while_closed(|damaged| {
        crate::saving::execute(damaged, &format!("UPDATE asset_rows SET checksum = 0 WHERE key = {}", lost.bits()));
        saved = Some(Studio::made_by(|out| {
            loam_edit::Project::recover(damaged, out).unwrap();
            loam_edit::Project::open(out).unwrap()
        }));
    });
    let mut saved = saved.unwrap();
    assert_eq!((saved.outline(), saved.changed()), ("A".to_owned(), vec!["Worlds/Main".to_owned()]));
    saved.operate(Operation::Restore { asset: "Worlds/Main".to_owned(), revision: None }).unwrap();
    assert_eq!((saved.outline().as_str(), saved.sync().summary.as_str()), ("A, B", "Up to date"));
}
