use egui::Key;

use crate::support::Window;

/// Opens the dialog of this item of the File menu, in a folder with `notes.txt` and `other.mud`.
fn open(item: &str, listed: &str) -> Window {
    let mut window = Window::with(&[], "cube('Crate')");
    ["notes.txt", "other.mud"].into_iter().for_each(|name| std::fs::write(window.path(name), "").unwrap());
    window.click(&["Crate", "File", item]);
    window.wait_for(listed);
    window
}

#[test]
fn saving_a_project_lists_only_projects_and_one_escape_cancels() {
    let mut window = open("Save a copy…", "other.mud");
    assert!(!window.shows("notes.txt") && !window.shows("p.mud-wal"));
    window.tap(Key::Escape);
    assert!(!window.shows("other.mud") && !window.path("Copy.mud").exists());
}

#[test]
fn what_a_project_keeps_beside_itself_is_never_listed_and_keys_stay_in_the_dialog() {
    let mut window = open("Store source files…", "notes.txt");
    assert!(window.path("p.mud-wal").exists() && !window.shows("p.mud-"));
    window.tap(Key::Delete);
    assert_eq!(window.tree(), "Crate");
    [Key::Tab, Key::Escape].into_iter().for_each(|key| window.tap(key));
    assert!(!window.shows("notes.txt"));
}

#[test]
fn a_file_whose_path_is_typed_is_imported_and_a_folder_is_entered() {
    let mut window = Window::with(&[], "");
    std::fs::create_dir(window.path("kit")).unwrap();
    std::fs::write(window.path("kit/Door.lua"), "return {}").unwrap();
    window.click(&["File", "Import…"]);
    for (listed, typed) in [("kit", "kit"), ("Door.lua", "kit/Door.lua")] {
        window.wait_for(listed);
        window.click(&["Type a path"]);
        window.enter(&window.path(typed).to_string_lossy());
    }
    window.wait_until(|window| window.project().assets().find("Scripts/Door").is_some());
    assert!(!window.shows("Import files or folders"));
}
