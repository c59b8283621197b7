//! Files that fail, panics, and safe mode.

use std::fs;

use egui::{Key, Modifiers};
use loam_edit::{Backups, Project, SaveState};

use crate::support::Window;

/// Accepts the name that the file dialog proposes.
fn save_as_proposed(window: &mut Window) {
    // The dialog reads its directory on another thread. The editor has made this folder there.
    while !window.shows("starting") {
        window.settle();
    }
    window.click(&["Save"]);
}

fn file_name(window: &Window) -> &str {
    window.project().path().file_name().unwrap().to_str().unwrap()
}

#[cfg(unix)]
#[test]
fn after_the_file_is_deleted_the_work_goes_on_in_a_copy() {
    let mut window = Window::with(&[], "cube('A')");
    window.project().flush().unwrap();
    fs::remove_file(window.path("p.mud")).unwrap();
    window.click(&["File", "Close project"]);
    assert!(window.shows("Leave and lose work?"), "even with no edit since");
    window.click(&["Cancel", "Create", "Cone", "Retry"]);
    assert!(window.project().flush().is_err());
    window.settle();
    assert!(window.shows("renamed, replaced or deleted") && window.shows("still not saved after 1 retry"));

    window.click(&["Save a copy…"]);
    save_as_proposed(&mut window);
    assert_eq!((file_name(&window), window.tree().as_str()), ("Copy.mud", "A, Cone"));
    window.undo();
    window.project().flush().unwrap();
    assert_eq!((window.tree().as_str(), window.project().save_state()), ("A", SaveState::Saved));
}

#[test]
fn a_read_only_project_is_offered_as_a_copy() {
    let mut window = Window::with(&[], "cube('A')");
    window.click(&["File", "Close project"]);
    let mut permissions = fs::metadata(window.path("p.mud")).unwrap().permissions();
    permissions.set_readonly(true);
    fs::set_permissions(window.path("p.mud"), permissions).unwrap();
    window.click(&["p"]);
    assert!(window.shows("read-only"));
    window.click(&["Open a copy…"]);
    save_as_proposed(&mut window);
    assert_eq!((file_name(&window), window.tree().as_str()), ("p copy.mud", "A"));
}

#[test]
fn a_project_that_will_not_open_is_recovered_or_restored() {
    let mut window = Window::with(&[], "cube('A')");
    window.click(&["File", "Backups and recovery…", "Back up now", "Close", "Create", "Cone", "File", "Close project"]);
    let mut bytes = fs::read(window.path("p.mud")).unwrap();
    bytes[..4096].fill(0);
    fs::write(window.path("p.mud"), bytes).unwrap();

    window.click(&["p", "Recover…"]);
    save_as_proposed(&mut window);
    assert!(window.shows("Nothing was lost"));
    window.click(&["Open it"]);
    assert_eq!((file_name(&window), window.tree().as_str()), ("p recovered.mud", "A, Cone"));

    window.click(&["File", "Close project", "p", "Restore backup 1"]);
    save_as_proposed(&mut window);
    assert_eq!((file_name(&window), window.tree().as_str()), ("p restored.mud", "A"));
    assert_eq!(Backups::of(window.path("p.mud")).list().len(), 1);
}

#[test]
fn damage_that_a_backup_finds_is_shown_and_can_be_recovered_from() {
    let mut window = Window::with(&[], "cube('A') Editor.CreateWorld('Worlds/Park'):CreateEntity('Statue')");
    window.click(&["File", "Close project"]);
    let mut bytes = fs::read(window.path("p.mud")).unwrap();
    let names = Vec::from_iter((0..bytes.len()).filter(|at| bytes[*at..].starts_with(b"Statue")));
    names.into_iter().for_each(|at| bytes[at] = b'Z');
    fs::write(window.path("p.mud"), bytes).unwrap();

    window.click(&["p", "File", "Backups and recovery…"]);
    // Background work may have read the damaged world already.
    if window.shows("Back up now") {
        window.click(&["Back up now"]);
    }
    assert!(window.shows("of 'Worlds/Park' is not as it was saved") && !window.shows("Back up now"));
    assert!(Backups::of(window.path("p.mud")).list().is_empty());
    window.click(&["Close", "Recover or restore…", "Recover…"]);
    save_as_proposed(&mut window);
    assert!(window.shows("1 entity is lost from"));
    window.click(&["Open it"]);
    assert_eq!(window.tree(), "A");
}

#[test]
fn a_retry_that_works_says_so_and_reloading_before_it_leaves_a_rescue_copy() {
    let mut window = Window::with(&[], "cube('A')");
    window.click(&["File", "Close project", "Safe mode", "p"]);
    let path = window.path("p.mud");
    let writable = fs::metadata(&path).unwrap().permissions();
    let mut read_only = writable.clone();
    read_only.set_readonly(true);
    window.project().flush().unwrap();
    fs::set_permissions(&path, read_only).unwrap();
    window.click(&["Create", "Cone"]);
    assert!(window.project().flush().is_err());
    window.settle();

    window.click(&["Leave safe mode"]);
    let rescue = window.path("rescued").read_dir().unwrap().next().unwrap().unwrap().path();
    let copy = Project::open(&rescue).unwrap();
    assert_eq!(copy.assets().world(copy.start_world().unwrap()).unwrap().len(), 2);
    assert!(window.shows("The edits that wait are also in") && file_name(&window) == "p.mud");

    fs::set_permissions(&path, writable).unwrap();
    window.click(&["Retry"]);
    assert!(window.shows("Every edit is saved again") && !window.shows("not saved"));
    assert_eq!(window.crash_and_reopen().tree(), "A, Cone");
}

#[test]
fn a_copy_of_a_sound_project_leaves_you_in_the_original() {
    let mut window = Window::with(&[], "cube('A')");
    window.click(&["Create", "Cone", "File", "Save a copy…"]);
    save_as_proposed(&mut window);
    assert!(window.shows("Saved a copy as") && file_name(&window) == "p.mud");
    let copy = Project::open(&window.path("Copy.mud")).unwrap();
    assert_eq!((copy.history().applied(), copy.check().unwrap()), (1, Vec::new()));
}

#[test]
fn safe_mode_runs_no_script_until_it_is_left() {
    let scripts = &[("Loud", "return { OnInit = function() print('It ran') end }")];
    let mut window = Window::with(scripts, "cube('A'):CreateComponent('Loud')");
    window.click(&["Console tab"]);
    assert!(window.shows("It ran"));
    window.click(&["File", "Close project", "Safe mode", "p", "A"]);
    window.press(Modifiers::COMMAND, Key::D);
    window.press(Modifiers::NONE, Key::F5);
    assert!(window.shows("off in safe mode") && !window.shows("Playing") && !window.shows("It ran"));

    window.click(&["Leave safe mode"]);
    assert!(window.shows("It ran") && !window.shows("Safe mode"));
    window.undo();
    assert_eq!(window.tree(), "A");
}

/// Only a debug build has faults on demand.
#[cfg(debug_assertions)]
mod panics {
    use super::*;

    /// An editor whose last step has made a fault.
    fn faulty(place: &str) -> Window {
        let mut window = Window::with(&[], "cube('A')");
        window.click(&["File", "Close project"]);
        let script = format!("Editor.CreateMaterial('!fault in {place}')");
        let (project, made) = Project::open(&window.path("p.mud")).unwrap().run_script("fault", &script, &[], |_| ());
        made.unwrap();
        Window::on(window.directory.clone(), Some(project))
    }

    #[test]
    fn a_panel_that_panics_says_so_and_can_be_reloaded() {
        let mut window = faulty("Entities");
        assert!(window.shows("This panel has stopped") && window.shows("(provoked)"));
        window.click(&["Create", "Cone"]);
        assert_eq!(window.tree(), "A, Cone");
        (0..2).for_each(|_| window.undo());
        window.click(&["Reload panel", "A"]);
        assert_eq!((window.selected(), window.shows("This panel has stopped")), (vec!["A".to_owned()], false));
    }

    #[test]
    fn a_job_that_panics_is_reported() {
        let mut window = faulty("a job");
        window.click(&["Console tab", "Create", "Cone"]);
        assert!(window.shows("A background job was stopped by a bug in Loam (provoked)"));
        assert_eq!(window.tree(), "A, Cone");
    }

    #[test]
    fn after_a_start_that_broke_down_safe_mode_is_offered_once() {
        let mut window = faulty("the editor");
        window.click(&["Reload"]);
        assert!(window.shows("The editor has stopped") && window.shows("Every edit is saved"));
        window.click(&["Close project"]);
        Project::open(&window.path("p.mud")).unwrap().undo().unwrap();

        window.click(&["p"]);
        assert!(window.shows("did not finish opening"));
        window.click(&["Open in safe mode"]);
        assert!(window.shows("Safe mode: scripts are off"));
        window.click(&["Leave safe mode", "File", "Close project", "p"]);
        assert_eq!((window.tree().as_str(), window.shows("Safe mode")), ("A", false));
    }
}

#[test]
fn enter_saves_a_copy_rather_than_losing_work() {
    let mut window = Window::with(&[], "cube('A')");
    fs::remove_file(window.path("p.mud")).unwrap();
    window.click(&["File", "Close project"]);
    window.tap(egui::Key::Enter);
    save_as_proposed(&mut window);
    assert_eq!((file_name(&window), window.tree().as_str()), ("Copy.mud", "A"));
}
