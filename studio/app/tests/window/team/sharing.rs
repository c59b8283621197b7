use egui::{Event, Key, Modifiers};

use super::{DOOR, Teammate, git, make_remote, shared};
use crate::support::Window;

#[test]
fn changes_are_listed_by_field_and_go_to_the_remote_with_their_message() {
    let mut window = shared();
    window.put_at("Crate", 3.0);
    assert!(window.shows("Changes (1)") && window.shows("Transform.position: 1, 0, 0 -> 3, 0, 0"));
    window.click(&["Barrel", "Changed Crate"]);
    assert_eq!(window.selected(), ["Crate"]);

    window.fill_in("Say what you changed", "--Move the crate");
    assert!(window.remote_titles().starts_with("--Move the crate\n"));
    assert!(window.shows("Everything is committed") && window.steps().len() == 1);
    assert_eq!(Teammate::of(&window).x_of("Crate"), 3.0);

    window.put_at("Crate", 5.0);
    window.click(&["Sync"]);
    assert_eq!(window.remote_titles().matches("Move the crate").count(), 1, "a message is used once");
}

#[test]
fn a_commit_stays_here_until_the_next_sync() {
    let mut window = shared();
    window.put_at("Crate", 3.0);
    window.click(&["Commit"]);
    assert!(window.shows("main, 1 to send") && window.remote_titles().lines().count() == 1);
    window.press(Modifiers::COMMAND, Key::U);
    assert!(!window.shows("1 to send") && window.remote_titles().lines().count() == 2);
}

#[test]
fn what_comes_in_is_one_step_whose_undo_is_asked_about_and_reverts_nobodys_work() {
    let mut window = shared();
    let mate = Teammate::of(&window);
    mate.moves("Barrel", 7.0);
    mate.sends("world:CreateEntity('Lamp')");
    window.click(&["Sync"]);
    assert_eq!((window.tree().as_str(), window.steps()), ("Crate, Barrel, Lamp", vec!["Sync"]));
    assert!(window.shows("Received (1)") && window.shows("Added Lamp") && window.shows("4, 0, 0 -> 7, 0, 0"));

    window.undo();
    assert!(window.shows("That step came through Git") && window.x_of("Barrel") == 7.0);
    window.press(Modifiers::NONE, Key::Enter);
    assert!(window.x_of("Barrel") == 4.0 && !window.shows("Received (1)") && window.shows("2 to receive"));
    window.click(&["Sync", "History tab"]);
    assert_eq!([window.x_of("Barrel"), mate.x_of("Barrel")], [7.0; 2]);
    assert!(window.shows("This step came through Git"));
}

#[test]
fn discarding_takes_back_one_asset_and_can_be_undone() {
    let mut window = shared();
    window.put_at("Crate", 3.0);
    window.click(&["Discard changes Worlds/Main", "Discard"]);
    assert!(window.x_of("Crate") == 1.0 && window.shows("Everything is committed"));
    window.undo();
    assert!(window.x_of("Crate") == 3.0 && window.shows("Changes (1)"));
}

#[test]
fn a_script_is_compared_by_line_once_it_is_saved() {
    let mut window = with_draft();
    assert!(window.shows("1 script has unsaved text") && window.shows("Everything is committed"));
    window.click(&["Save all scripts"]);
    assert!(window.shows("2 - Door.speed = 1") && window.shows("2 + Door.speed = 2"));
    window.click(&["Viewport tab", "2 + Door.speed = 2", "Say what you changed"]);
    assert!(window.shows("Line 2"));
}

#[test]
fn a_change_at_the_end_of_a_long_line_is_in_view() {
    let mut window = shared();
    Teammate::of(&window).changes_door(|transaction, door| {
        transaction.save_script(door, &DOOR.replace('1', &format!("1 -- {}ω", "é".repeat(150))))
    });
    window.click(&["Sync"]);
    assert!(window.shows("2 + Door.speed = 1 -- é") && window.shows("ω") && !window.shows(&"é".repeat(100)));
}

#[test]
fn a_draft_outlives_a_teammates_change_to_its_script_and_even_its_deletion() {
    let mut window = with_draft();
    let (mate, door) = (Teammate::of(&window), window.project().assets().require("Door").unwrap());
    let draft = |window: &Window| window.project().draft(door).unwrap().1.to_string();
    mate.changes_door(|transaction, door| transaction.save_script(door, &DOOR.replace('1', "9")));
    window.click(&["Sync"]);
    assert!(window.door_text().contains("= 9") && draft(&window).contains("= 2"));
    assert!(window.shows("changed in the project since you began typing"));

    mate.changes_door(|transaction, door| transaction.delete_assets(&[door], true));
    window.click(&["Sync"]);
    assert!(window.shows("Door was deleted while you had unsaved text"));
    window.undo();
    window.press(Modifiers::NONE, Key::Enter);
    assert!(window.door_text().contains("= 9") && draft(&window).contains("= 2"));
}

#[test]
fn a_failure_is_shown_and_a_retry_goes_on_from_it() {
    let mut window = Window::with(&[], "cube('Crate')");
    window.click(&["Team tab"]);
    window.fill_in("Repository URL or folder", "--upload-pack=touch");
    assert!(window.shows("Syncing failed") && !window.shows("Retry"));
    window.fill_in("Repository URL or folder", "remote.git");
    assert!(window.shows("Syncing failed") && !window.project().is_shared());

    make_remote(&window.path("remote.git"));
    window.click(&["Retry"]);
    assert!(!window.shows("Syncing failed") && window.remote_titles().lines().count() == 1);
}

#[test]
fn a_history_without_a_remote_can_be_shared_later() {
    let mut window = Window::with(&[], "cube('Crate')");
    window.click(&["Team tab", "Keep a history without a remote"]);
    window.put_at("Crate", 3.0);
    window.fill_in("Say what you changed", "Offline");
    make_remote(&window.path("remote.git"));
    window.click(&["Sync"]);
    window.fill_in("Repository URL or folder", "remote.git");
    assert!(window.remote_titles().starts_with("Offline\n"));

    make_remote(&window.path("other.git"));
    window.fill_in("Repository URL or folder", "other.git");
    assert_eq!(git(&window.path("other.git"), &["rev-list", "--count", "main"]), "2");
}

#[test]
fn an_idle_editor_with_changes_asks_for_no_frames() {
    let mut window = shared();
    window.put_at("Crate", 3.0);
    for page in ["Commits", "Branches", "Changes (1)"] {
        window.click(&[page]);
        window.send(Event::PointerGone);
        window.project().flush().unwrap();
        window.settle();
        window.harness.run();
        let delay = window.harness.output().viewport_output[&egui::ViewportId::ROOT].repaint_delay;
        assert_eq!(delay, std::time::Duration::MAX, "{page}");
    }
}

fn with_draft() -> Window {
    let mut window = shared();
    window.click(&["Assets tab"]);
    window.double_click("Door");
    window.press(Modifiers::COMMAND, Key::A);
    window.send(Event::Paste(DOOR.replace('1', "2")));
    window.click(&["Team tab"]);
    window
}

#[test]
fn a_remote_that_someone_else_chose_waits_on_the_branches_page() {
    let window = shared();
    let mut sharing = window.project().local("team").unwrap().to_vec();
    // The seal follows the address and two flags.
    let seal = sharing.windows(10).position(|it| it == b"remote.git").unwrap() + 12;
    sharing[seal] ^= 1;
    window.project().save_copy(&window.path("theirs.mud")).unwrap();
    let mut theirs = loam_edit::Project::open(&window.path("theirs.mud")).unwrap();
    theirs.set_local("team", Some(&sharing));
    theirs.flush().unwrap();

    let mut window = Window::on(window.directory.clone(), Some(theirs));
    window.click(&["Team tab", "Branches"]);
    assert!(window.shows("This remote came with the project") && window.shows("remote not trusted yet"));
    window.click(&["Sync with this remote"]);
    assert!(window.shows("Git uses your own login"));
}
