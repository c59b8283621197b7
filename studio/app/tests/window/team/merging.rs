use super::{Teammate, shared};
use crate::support::Window;

const CRATE: &str = "Crate: Transform.position was changed on both sides";
const BARREL: &str = "Barrel: Transform.position was changed on both sides";

/// Both have moved both entities, and the window has tried to sync from another tab.
fn in_conflict() -> (Window, Teammate) {
    let mut window = shared();
    let mate = Teammate::of(&window);
    mate.moves("Crate", 10.0);
    mate.moves("Barrel", 11.0);
    window.put_at("Crate", 2.0);
    window.put_at("Barrel", 3.0);
    window.click(&["Assets tab", "Team", "Sync"]);
    (window, mate)
}

#[test]
fn conflicts_come_forward_outlast_a_restart_and_are_settled_all_at_once() {
    for (button, answer, expected) in
        [("Keep all mine", "Keep mine", [2.0, 3.0]), ("Take all theirs", "Take theirs", [10.0, 11.0])]
    {
        let (window, mate) = in_conflict();
        assert!(window.shows("Team (2) tab") && window.shows(CRATE) && window.shows(BARREL));
        let mut window = window.crash_and_reopen();
        window.click(&["Team (2) tab", CRATE]);
        assert_eq!((window.selected(), window.x_of("Crate")), (vec!["Crate".to_owned()], 2.0));

        window.click(&[button, answer, "Sync"]);
        assert!(!window.shows("Conflicts"));
        assert_eq!(["Crate", "Barrel"].map(|name| window.x_of(name)), expected);
        assert_eq!(["Crate", "Barrel"].map(|name| mate.x_of(name)), expected);
    }
}

#[test]
fn abandoning_leaves_the_project_and_the_remote_as_they_were() {
    let (mut window, mate) = in_conflict();
    window.click(&["Abandon the merge", "Abandon"]);
    assert!(!window.shows("Conflicts") && window.shows("Changes (1)"));
    assert_eq!([window.x_of("Crate"), mate.x_of("Crate")], [2.0, 10.0]);
}

#[test]
fn a_merge_whose_conflicts_were_edited_away_can_be_finished() {
    let (mut window, _) = in_conflict();
    window.put_at("Crate", 10.0);
    assert!(window.shows("Conflicts (1)"));
    window.put_at("Barrel", 4.0);
    window.click(&["Finish the merge"]);
    assert_eq!(["Crate", "Barrel"].map(|name| window.x_of(name)), [10.0, 11.0]);
}
