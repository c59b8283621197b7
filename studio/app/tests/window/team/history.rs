use egui::PointerButton;

use super::{DOOR, Teammate, shared};

#[test]
fn a_commit_shows_its_changes_and_an_asset_can_be_restored_from_it() {
    let mut window = shared();
    for (x, message) in [(2.0, "Nudge"), (3.0, "Shove")] {
        window.put_at("Crate", x);
        window.fill_in("Say what you changed", message);
    }
    window.click(&["Commits"]);
    assert!(window.shows("2, 0, 0 -> 3, 0, 0"));
    window.click(&["Nudge"]);
    assert!(window.shows("1, 0, 0 -> 2, 0, 0") && !window.shows("2, 0, 0 -> 3, 0, 0"));
    window.click(&["Restore Worlds/Main", "Restore"]);
    assert!(window.x_of("Crate") == 2.0 && window.shows("Changes (1)"));
}

#[test]
fn an_assets_menu_leads_to_its_own_commits() {
    let mut window = shared();
    Teammate::of(&window).changes_door(|transaction, door| transaction.save_script(door, &DOOR.replace('1', "9")));
    window.put_at("Crate", 2.0);
    window.fill_in("Say what you changed", "Nudge");
    window.click(&["Assets tab"]);
    window.click_at(window.find("Door"), &[PointerButton::Secondary]);
    window.click(&["Show history"]);
    assert!(window.shows("By the teammate") && window.shows("2 + Door.speed = 9") && !window.shows("Nudge"));
    window.click(&["Show every commit"]);
    assert!(window.shows("Nudge"));
}

#[test]
fn a_deleted_asset_comes_back_from_the_commit_that_deleted_it() {
    let mut window = shared();
    Teammate::of(&window).changes_door(|transaction, door| transaction.delete_assets(&[door], true));
    window.click(&["Sync", "Commits", "Restore Door", "Restore"]);
    assert_eq!(window.door_text(), DOOR);
}

#[test]
fn a_branch_is_started_left_merged_and_deleted() {
    let mut window = shared();
    window.click(&["Branches"]);
    window.fill_in("Name of a new branch", "try");
    window.put_at("Crate", 3.0);
    window.click(&["Switch to main"]);
    assert!(window.shows("are not committed") && window.x_of("Crate") == 3.0);
    window.click(&["Commit", "Switch to main"]);
    assert_eq!(window.x_of("Crate"), 1.0);

    window.click(&["Delete try", "Delete"]);
    assert!(window.shows("Delete anyway"));
    window.click(&["Dismiss", "Merge try into main"]);
    assert_eq!(window.x_of("Crate"), 3.0);
    window.click(&["Branches", "Delete try", "Delete"]);
    assert!(window.shows("Deleted the branch try") && !window.shows("Switch to try"));
}
