//! What happens while a sync runs. The remote's hook holds each push until the test lets it go.

use egui::{Key, Modifiers, PointerButton, vec2};
use loam_edit::Project;

use super::{Teammate, git, shared};
use crate::support::Window;

/// It also ends once the test's folder is gone.
const HOOK: &str = "#!/bin/sh\n[ -e ../hold ] && : > ../held\nwhile [ -e ../hold ]; do sleep 0.02; done\n";

/// The teammate has moved the barrel and the window the crate, and the window's sync is held in its push.
fn held() -> (Window, Teammate) {
    let mut window = shared();
    let mate = Teammate::of(&window);
    mate.moves("Barrel", 7.0);
    window.put_at("Crate", 2.0);
    window.give_the_remote_a_hook(HOOK);
    std::fs::write(window.path("hold"), "").unwrap();
    window.click_at_once(&["Sync"]);
    while !window.path("held").exists() {
        assert!(window.harness.state().is_busy(), "the sync ended without a push");
        std::thread::yield_now();
        window.harness.step();
    }
    (window, mate)
}

impl Window {
    fn give_the_remote_a_hook(&self, script: &str) {
        let (folder, hook) = (self.path("hooks"), self.path("hooks/pre-receive"));
        std::fs::create_dir(&folder).unwrap();
        // Another test's fork could inherit a file that this process writes, which then cannot be run.
        let mut writer = std::process::Command::new("sh");
        writer.args(["-c", r#"printf %s "$0" > "$1" && chmod +x "$1""#, script]).arg(hook);
        assert!(writer.status().unwrap().success());
        git(&self.path("remote.git"), &["config", "core.hooksPath", folder.to_str().unwrap()]);
    }

    /// Without waiting for the sync.
    fn click_at_once(&mut self, labels: &[&str]) {
        for label in labels {
            let place = self.find(label);
            [true, false].into_iter().for_each(|pressed| self.button(place, PointerButton::Primary, pressed));
            self.harness.run_steps(3);
        }
    }

    fn let_go(&mut self) {
        std::fs::remove_file(self.path("hold")).unwrap();
        self.settle();
    }
}

#[test]
fn an_edit_made_during_a_sync_is_kept_for_the_next() {
    let (mut window, _) = held();
    assert!(window.shows("Syncing"));
    window.click_at_once(&["Create", "Cone"]);
    window.let_go();
    assert_eq!((window.tree().as_str(), window.x_of("Barrel")), ("Crate, Barrel, Cone", 7.0));
    assert_eq!(window.steps().last(), Some(&"Sync"));
    window.click(&["Changes (1)"]);
    assert!(window.shows("Added Cone") && !window.shows("Changed Crate"));
}

#[test]
fn what_comes_in_waits_for_a_drag_to_end() {
    let (mut window, _) = held();
    let (from, to) = (window.find("Position Y"), window.find("Position Y") + vec2(60.0, 0.0));
    window.begin_drag(from, to, PointerButton::Primary);
    window.let_go();
    assert!(window.shows("waiting for the drag to end") && window.x_of("Barrel") == 4.0);
    window.release(to);
    assert!(window.x_of("Barrel") == 7.0 && window.entity("Crate").local().position.y > 0.0);
}

#[test]
fn what_comes_in_waits_for_the_game_to_stop() {
    let mut window = shared();
    Teammate::of(&window).moves("Barrel", 7.0);
    window.press(Modifiers::NONE, Key::F5);
    window.click(&["Sync"]);
    assert!(window.shows("waiting for the game to stop") && window.x_of("Barrel") == 4.0);
    window.press(Modifiers::NONE, Key::F8);
    assert_eq!(window.x_of("Barrel"), 7.0);
}

#[test]
fn a_cancelled_sync_changes_nothing() {
    let (mut window, _) = held();
    window.click(&["Cancel the sync"]);
    assert!(window.shows("Cancelled the sync") && window.shows("Changes (1)") && window.x_of("Barrel") == 4.0);
}

#[test]
fn closing_during_a_sync_asks_first_and_loses_nothing() {
    let (mut window, mate) = held();
    window.click_at_once(&["File", "Close project"]);
    assert!(window.shows("Git is still at work"));
    window.click(&["Leave"]);
    window.let_go();

    let (directory, path) = (window.directory.clone(), window.path("p.mud"));
    drop(window);
    let mut window = Window::on(directory, Some(Project::open(&path).unwrap()));
    window.click(&["Team tab", "Sync"]);
    assert_eq!([window.x_of("Crate"), window.x_of("Barrel"), mate.x_of("Crate")], [2.0, 7.0, 2.0]);
}

#[test]
fn a_refusal_that_names_lfs_is_shown_whole_and_offers_to_do_without() {
    let mut window = shared();
    window.give_the_remote_a_hook("#!/bin/sh\n[ ! -e ../full ] || { echo 'Your LFS quota is used up' >&2; exit 1; }\n");
    std::fs::write(window.path("full"), "").unwrap();
    window.put_at("Crate", 2.0);
    window.fill_in("Say what you changed", "Nudge");
    assert!(window.shows("Your LFS quota is used up"));
    std::fs::remove_file(window.path("full")).unwrap();
    window.click(&["Retry without LFS", "Branches"]);
    assert!(window.remote_titles().starts_with("Nudge") && window.shows("does without Git LFS"));
    window.click(&["Sync with LFS again"]);
    assert!(!window.shows("does without Git LFS"));
}
