#![cfg(unix)]

use std::fs;
use std::sync::Arc;

use loam_edit::{Command, Project};
use loam_scene::Library;
use tempfile::TempDir;

use crate::support::Window;

#[test]
fn a_file_that_differs_is_compared_and_chosen_and_mirroring_stops() {
    let directory = Arc::new(TempDir::new().unwrap());
    let mut project = Project::create(&directory.path().join("p.mud")).unwrap();
    let door = project.run(Command::new("Add", |it| it.create_script(None, "Door", "return { a = 1 }"))).unwrap();
    fs::write(directory.path().join("preferences.ron"), "(script_editor: \"true\")").unwrap();
    fs::create_dir(directory.path().join("p scripts")).unwrap();
    fs::write(directory.path().join("p scripts/Door.lua"), "return { a = 2 }").unwrap();
    let mut window = Window::on(directory, Some(project));
    window.click(&["Script", "Open scripts in…", "Mirror and open"]);
    assert_eq!(&*window.project().assets().script(door).unwrap().text, "return { a = 1 }");
    assert!(window.path("p scripts/.loam/stubs/api.lua").exists());

    window.click(&["Compare…", "Keep Loam's"]);
    assert!(!window.shows("differs"));
    window.click(&["Script", "Stop mirroring scripts"]);
    assert!(window.shows("no longer mirrored"));
}
