#![cfg(unix)]

use std::fs;
use std::sync::Arc;

use egui_kittest::kittest::Queryable;
use loam_edit::{Command, ImportBatch, ImportOptions, ImportProgress, Project};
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
    let long_line = format!("return {{ a = 2 }} -- {} finish", "é".repeat(200));
    fs::write(directory.path().join("p scripts/Door.lua"), long_line).unwrap();
    let mut window = Window::on(directory, Some(project));
    window.click(&["Script", "Open scripts in…", "Mirror and open"]);
    assert_eq!(&*window.project().assets().script(door).unwrap().text, "return { a = 1 }");
    assert!(window.path("p scripts/.loam/stubs/api.lua").exists());

    window.click(&["Compare…"]);
    let [start, end] = ["a = 2", "finish"].map(|text| window.harness.get_by_label_contains(text).rect().top());
    assert!(start < end, "a long line is wrapped");
    window.click(&["Keep Loam's"]);
    assert!(!window.shows("differs"));
    window.click(&["Script", "Stop mirroring scripts"]);
    assert!(window.shows("no longer mirrored"));
}

#[test]
fn the_bar_counts_a_file_once_however_many_assets_link_to_it() {
    let (directory, elsewhere) = (Arc::new(TempDir::new().unwrap()), TempDir::new().unwrap());
    let mut project = Project::create(&directory.path().join("p.mud")).unwrap();
    let [file, target] = [&*directory, &elsewhere].map(|folder| folder.path().join("wall.obj"));
    fs::write(&file, "v 0 0 0").unwrap();
    for folder in ["Kit/North", "Kit/South"] {
        let options = ImportOptions { into: Some(folder.to_owned()), ..Default::default() };
        let batch = ImportBatch::read(std::slice::from_ref(&file), options, &ImportProgress::default()).unwrap();
        project.run(batch.into_command()).unwrap();
    }
    // A symbolic link that leads out of the project's directory is not the user's own.
    fs::rename(&file, &target).unwrap();
    std::os::unix::fs::symlink(&target, &file).unwrap();
    let mut window = Window::on(directory, Some(project));
    window.click(&["Kit"]);
    window.press(egui::Modifiers::COMMAND, egui::Key::R);
    assert!(window.shows("linked this project to 1 file on your computer"));
}
