use loam_edit::StepOrigin;
use loam_edit::team::Operation;
use loam_team::Progress;

use super::crew::{Hub, SYNC, pair};
use crate::studio::{Studio, assert_mentions};

#[test]
fn a_first_sync_takes_the_remotes_default_branch_and_makes_no_step() {
    let mut ann = Studio::new();
    ann.add("A", None);
    assert!(!ann.is_shared() && ann.status().branch.is_none());
    assert_eq!(ann.changed(), ["Project settings", "Worlds", "Worlds/Main"]);
    assert_mentions(ann.operate(SYNC).unwrap_err(), &["no remote yet"]);
    assert!(!ann.file("game.mud-git").exists());

    let hub = Hub::sharing(&mut ann);
    let status = ann.status();
    assert_eq!((status.branch.as_deref(), status.ahead, status.behind), (Some("trunk"), 0, 0));
    assert_eq!(status.head.unwrap().to_string(), hub.git(&["rev-parse", "trunk"]));
    assert!(ann.is_shared() && status.changes.delta.is_empty());
    assert_eq!(ann.labels(), ["Change"]);
    assert_eq!(ann.sync().summary, "Up to date");
}

#[test]
fn three_clones_get_each_others_edits_each_as_one_step() {
    let (hub, mut ann, mut bob) = pair();
    let mut cat = hub.join();
    assert!(bob.labels().is_empty() && bob.changed().is_empty());
    ann.place("A", 1);
    bob.place("B", 2);
    cat.act("world:CreateEntity('C', world:Find('A')) Editor.CreateWorld('Worlds/Cave')");
    assert_eq!(ann.sync().summary, "Sent 1 commit");
    assert_eq!(bob.sync().summary, "Sent 1 commit, and received changes to 1 asset");
    cat.sync();
    assert_eq!(ann.sync().summary, "Received changes to 2 assets");
    bob.sync();
    assert_eq!((ann.places(), ann.outline().as_str()), ([1, 2], "A(C), B"));
    let step = ann.history().next_undo().unwrap();
    assert_eq!((step.label.as_str(), step.origin, ann.labels().len()), ("Sync", StepOrigin::Team, 4));
    for other in [&bob, &cat, &hub.join()] {
        other.assert_equals(&ann);
        other.assert_file_matches_memory();
        assert!(other.changed().is_empty());
    }
}

#[test]
fn undoing_a_sync_never_reverts_a_teammates_work() {
    let (_hub, mut ann, mut bob) = pair();
    bob.place("B", 2);
    bob.sync();
    ann.place("A", 1);
    ann.sync();
    ann.undo().unwrap();
    ann.restart();
    assert_eq!((ann.places(), ann.changed().len(), ann.status().behind), ([1, 0], 0, 1));
    ann.redo().unwrap();
    assert_eq!((ann.places(), ann.changed().len(), ann.status().behind), ([1, 2], 0, 0));

    ann.undo().unwrap();
    ann.undo().unwrap();
    assert_eq!((ann.places(), ann.changed()), ([0, 0], vec!["Worlds/Main".to_owned()]));
    ann.sync();
    bob.sync();
    assert_eq!((ann.places(), bob.places()), ([0, 2], [0, 2]));
}

#[test]
fn reverting_to_a_checkpoint_before_a_sync_never_reverts_a_teammates_work() {
    let (_hub, mut ann, mut bob) = pair();
    ann.set_checkpoint().unwrap();
    bob.place("B", 2);
    bob.sync();
    ann.sync();
    ann.revert_to_checkpoint().unwrap();
    assert_eq!(ann.places(), [0, 0]);
    assert_eq!(ann.sync().summary, "Received changes to 1 asset");
    assert_eq!(ann.places(), [0, 2]);
}

#[test]
fn importing_settings_keeps_the_position() {
    let (_hub, mut ann, mut bob) = pair();
    ann.place("A", 1);
    ann.sync();
    bob.sync();
    let (head, file) = (bob.status().head, bob.write("game.xml", r#"<game><settings replace="true"/></game>"#));
    bob.import(&file);
    assert_eq!((bob.status().head, bob.changed()), (head, vec!["Project settings".to_owned()]));
}

#[test]
fn a_sync_that_only_sends_leaves_redo_alone() {
    let (_hub, mut ann, _bob) = pair();
    ann.place("A", 1);
    ann.place("A", 2);
    ann.undo().unwrap();
    ann.sync();
    ann.redo().unwrap();
    assert_eq!((ann.places(), ann.changed().len()), ([2, 0], 1));
    ann.undo().unwrap();
    assert!(ann.changed().is_empty());
}

#[test]
fn commits_made_offline_go_with_the_next_sync() {
    let mut ann = Studio::new();
    ann.add("A", None);
    ann.commit("Start");
    ann.add("B", None);
    assert_mentions(ann.commit("--amend").summary, &["Committed 1 asset"]);
    assert_eq!(ann.commit("Again").summary, "Nothing to commit");
    assert_eq!(ann.status().ahead, 2);
    let hub = Hub::sharing(&mut ann);
    ann.place("A", 1);
    ann.commit("Move");
    let entries = ann.team().log(None, 2, &Progress::default()).unwrap();
    assert_eq!(Vec::from_iter(entries.iter().map(|entry| entry.is_shared)), [false, true]);
    let (_, changes) = ann.team().changes_in("HEAD~1", &Progress::default()).unwrap();
    assert_eq!(changes.assets[0].entities[0].heading(), "Added B");
    ann.sync();
    assert_eq!(hub.join().log(None), ["Move", "--amend", "Start"]);
}

#[test]
fn the_same_edit_on_both_sides_makes_no_second_commit() {
    let (hub, mut ann, mut bob) = pair();
    ann.place("A", 1);
    bob.place("A", 1);
    ann.sync();
    assert_eq!(bob.sync().summary, "Up to date");
    assert_eq!((hub.git(&["rev-list", "--count", "trunk"]).as_str(), bob.labels().len()), ("2", 1));
}

#[test]
fn edits_made_during_a_sync_are_kept_and_left_uncommitted() {
    let (_hub, mut ann, mut bob) = pair();
    bob.place("B", 2);
    bob.sync();
    let prepared = ann.prepare(SYNC).unwrap();
    ann.act("world:Find('B').transform.scale = V(3, 3, 3)");
    ann.conclude(prepared).unwrap();
    assert_eq!((ann.places(), ann.act("print(world:Find('B').transform.scale.x)").as_str()), ([0, 2], "3"));
    assert_eq!(ann.changed(), ["Worlds/Main"]);
    ann.sync();
    bob.sync();
    bob.assert_equals(&ann);
}

#[test]
fn undoing_an_earlier_sync_during_a_sync_brings_nothing_in() {
    let (_hub, mut ann, mut bob) = pair();
    bob.place("B", 2);
    bob.sync();
    ann.sync();
    bob.place("A", 1);
    bob.sync();
    let prepared = ann.prepare(SYNC).unwrap();
    ann.undo().unwrap();
    let report = ann.conclude(prepared).unwrap();
    assert_mentions(&report.warnings[0], &["sync again"]);
    assert_eq!(report.summary, "Nothing came in");
    assert_eq!(ann.places(), [0, 0]);
    ann.sync();
    assert_eq!(ann.places(), [1, 2]);
}

#[test]
fn an_operation_that_began_before_another_ended_is_refused() {
    let (_hub, mut ann, _bob) = pair();
    ann.place("A", 1);
    let stale = ann.team();
    ann.commit("First");
    let prepared = stale.prepare(Operation::Commit { message: None }, &Progress::default()).unwrap();
    assert_mentions(ann.prepare(SYNC).err().unwrap(), &["another sync or commit"]);
    assert_mentions(ann.conclude(prepared).unwrap_err(), &["meanwhile"]);
    assert_eq!(ann.log(None)[0], "First");
}

#[test]
fn two_bakes_of_one_tile_merge_without_a_conflict() {
    let (_hub, mut ann, mut bob) = pair();
    ann.act(
        "world:CreateEntity('Floor'):CreateComponent('Collider', { size = V(60, 0.2, 60) })
        for _, name in { 'A', 'B' } do world:Find(name):CreateComponent('Collider') end
        Editor.BakeNavigation(world)",
    );
    ann.sync();
    bob.sync();
    assert_eq!(bob.problems(), [""; 0]);
    ann.act("world:Find('A').transform.position = V(4, 0, 4) Editor.BakeNavigation(world)");
    bob.act("world:Find('B').transform.position = V(-20, 0, 20) Editor.BakeNavigation(world)");
    ann.sync();
    bob.sync();
    ann.sync();
    ann.assert_equals(&bob);
    assert_mentions(ann.problems().concat(), &["is stale"]);
    assert_eq!(ann.act("print(Editor.BakeNavigation(world))"), "4", "the tiles that both changed");
}

#[test]
fn a_status_surveys_the_last_commit_again_only_once_that_is_another() {
    let (_hub, mut ann, _) = pair();
    let (outline, facts) = (ann.status().outline, ann.file("game.mud-git/loam/facts-1"));
    let changed = |ann: &Studio| ann.team().status_after(&outline, &Progress::default()).unwrap().changes.assets.len();
    ann.place("A", 1);
    std::fs::remove_file(&facts).unwrap();
    assert_eq!((changed(&ann), facts.exists()), (1, false));
    ann.commit("Move A");
    assert_eq!(changed(&ann), 0);
}
