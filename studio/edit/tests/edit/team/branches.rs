use loam_edit::team::{Operation, Report};
use loam_edit::{Asset, Result};
use loam_team::Side;

use super::crew::{Hub, SYNC, pair};
use crate::studio::{Studio, assert_mentions};

fn switch(studio: &mut Studio, branch: &str) -> Result<Report> {
    studio.operate(Operation::Switch { branch: branch.to_owned() })
}

fn merge(studio: &mut Studio, branch: &str) -> Result<Report> {
    studio.operate(Operation::MergeBranch { branch: branch.to_owned() })
}

fn delete(studio: &mut Studio, branch: &str, force: bool) -> Result<Report> {
    studio.operate(Operation::DeleteBranch { branch: branch.to_owned(), force })
}

#[test]
fn a_new_branch_takes_uncommitted_changes_along_and_switching_is_a_step() {
    let (_hub, mut ann, _bob) = pair();
    ann.place("A", 1);
    switch(&mut ann, "idea").unwrap();
    assert_mentions(switch(&mut ann, "trunk").unwrap_err(), &["not committed"]);
    ann.commit("Try it");
    switch(&mut ann, "trunk").unwrap();
    assert_eq!((ann.places(), ann.changed().len(), ann.log(None).len()), ([0, 0], 0, 1));
    ann.undo().unwrap();
    assert_eq!((ann.places(), ann.changed().len(), ann.status().branch.unwrap().as_str()), ([1, 0], 0, "idea"));
}

#[test]
fn a_teammate_finds_a_synced_branch_and_merges_it() {
    let (_hub, mut ann, mut bob) = pair();
    switch(&mut ann, "idea").unwrap();
    ann.place("A", 1);
    assert_eq!(ann.sync().summary, "Sent 1 commit");
    assert_eq!(bob.sync().summary, "Up to date");
    let listed =
        bob.team().branches().unwrap().into_iter().map(|it| (it.name, it.is_current, it.is_local, it.is_on_remote));
    assert_eq!(Vec::from_iter(listed), [("idea".into(), false, false, true), ("trunk".into(), true, true, true)]);
    switch(&mut bob, "idea").unwrap();
    assert_eq!(bob.places(), [1, 0]);
    switch(&mut bob, "trunk").unwrap();
    bob.place("B", 2);
    ann.place("A", 3);
    ann.sync();
    assert_eq!(merge(&mut bob, "idea").unwrap().summary, "Merged the branch idea into trunk");
    assert_mentions(merge(&mut bob, "idea").unwrap().summary, &["already"]);
    bob.sync();
    switch(&mut ann, "trunk").unwrap();
    ann.sync();
    assert_eq!(ann.places(), [3, 2]);
}

#[test]
fn a_merge_of_branches_that_conflicts_must_be_finished_first() {
    let (_hub, mut ann, _bob) = pair();
    switch(&mut ann, "idea").unwrap();
    ann.place("A", 1);
    ann.commit("Try it");
    switch(&mut ann, "trunk").unwrap();
    ann.place("A", 2);
    assert!(merge(&mut ann, "idea").unwrap().is_blocked());
    assert_mentions(ann.operate(SYNC).unwrap_err(), &["branch idea", "not finished"]);
    assert_mentions(switch(&mut ann, "idea").unwrap_err(), &["not finished"]);
    ann.resolve(Side::Theirs, &[]).unwrap();
    assert_eq!(ann.places(), [1, 0]);
    delete(&mut ann, "idea", false).unwrap();
    assert_eq!(ann.sync().summary, "Sent 2 commits");
}

#[test]
fn names_and_deletions_that_would_lose_something_are_refused() {
    let (_hub, mut ann, _bob) = pair();
    for name in ["Trunk", "trunk/idea", "-f", "a..b", ""] {
        assert!(switch(&mut ann, name).is_err(), "{name}");
    }
    switch(&mut ann, "idea").unwrap();
    ann.place("A", 1);
    ann.commit("Try it");
    assert_mentions(delete(&mut ann, "idea", true).unwrap_err(), &["switch to another"]);
    switch(&mut ann, "trunk").unwrap();
    assert_mentions(merge(&mut ann, "idae").unwrap_err(), &["no branch 'idae'", "idea"]);
    assert_mentions(delete(&mut ann, "idea", false).unwrap_err(), &["nowhere else"]);
    delete(&mut ann, "idea", true).unwrap();
    assert_eq!(ann.team().branches().unwrap().len(), 1);
}

#[test]
fn branches_work_while_the_remote_is_out_of_reach() {
    let (hub, mut ann, _bob) = pair();
    drop(hub);
    assert_mentions(&switch(&mut ann, "idea").unwrap().warnings[0], &["as last heard"]);
    ann.place("A", 1);
    ann.commit("Try it");
    switch(&mut ann, "trunk").unwrap();
    merge(&mut ann, "idea").unwrap();
    assert_eq!((ann.places(), ann.status().ahead), ([1, 0], 1));
}

#[test]
fn a_project_whose_id_was_edited_is_still_the_same_project() {
    let (hub, mut ann, _bob) = pair();
    switch(&mut ann, "sequel").unwrap();
    ann.change(|it| it.set_asset_field(Asset::SETTINGS, &["id"], Some("sequel".into()))).unwrap();
    ann.commit("Give it saves of its own");
    switch(&mut ann, "trunk").unwrap();
    switch(&mut ann, "sequel").unwrap();
    let moved = Hub::empty();
    moved.git(&["fetch", "--quiet", hub.path().to_str().unwrap(), "trunk:trunk"]);
    assert_eq!(ann.sync_to(&moved).unwrap().summary, "Sent 1 commit");
}

#[test]
fn an_operation_between_undo_and_redo_costs_no_branch_its_commits() {
    let (_hub, mut ann, mut bob) = pair();
    switch(&mut bob, "idea").unwrap();
    bob.place("B", 2);
    bob.sync();
    merge(&mut ann, "idea").unwrap();
    ann.place("A", 1);
    ann.commit("Never synced");
    switch(&mut ann, "idea").unwrap();
    (0..3).for_each(|_| drop(ann.undo().unwrap()));
    assert_eq!(ann.sync().summary, "Up to date");
    (0..3).for_each(|_| drop(ann.redo().unwrap()));
    switch(&mut ann, "trunk").unwrap();
    assert_eq!(ann.places(), [1, 2]);
}

#[test]
fn an_edit_that_conflicts_with_a_merge_under_way_leaves_that_merge_waiting() {
    let (_hub, mut ann, _bob) = pair();
    switch(&mut ann, "idea").unwrap();
    ann.place("A", 1);
    ann.commit("Try it");
    switch(&mut ann, "trunk").unwrap();
    let prepared = ann.prepare(Operation::MergeBranch { branch: "idea".to_owned() }).unwrap();
    ann.place("A", 2);
    assert!(ann.conclude(prepared).unwrap().is_blocked());
    assert_eq!(ann.status().merging.as_deref(), Some("the branch idea"));
    assert_mentions(ann.operate(SYNC).unwrap_err(), &["not finished"]);
}
