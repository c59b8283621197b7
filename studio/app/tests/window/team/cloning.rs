use std::net::TcpListener;

use egui::{Event, PointerButton};

use super::pair::Pair;
use crate::support::Window;

/// In the editor of a project beside the remote, with the dialog open.
fn cloning() -> Window {
    let mut window = Pair::with(|me| me.edit("cube('Crate')")).mine.edit("cube('Unshared')").open();
    window.click(&["File", "Clone from Git…"]);
    window
}

fn files(window: &Window) -> Vec<String> {
    let names = std::fs::read_dir(window.directory.path()).unwrap().map(|entry| entry.unwrap().file_name());
    let mut names = Vec::from_iter(names.map(|name| name.into_string().unwrap()).filter(|name| !name.starts_with('p')));
    names.sort();
    names
}

#[test]
fn a_clone_is_named_after_its_remote_and_opens() {
    let mut window = cloning();
    window.enter("game.git");
    assert_eq!((window.project().path(), window.tree().as_str()), (&*window.path("game.mud"), "Crate"));
    assert!(!window.shows("Remote URL"));
}

#[test]
fn the_start_page_clones_to_where_it_is_told() {
    let mut window = cloning();
    window.click(&["Cancel", "File", "Close project", "Clone from Git"]);
    window.send(Event::Text(window.path("game.git").display().to_string()));
    window.fill_in("Save as", &window.path("Второй").display().to_string());
    assert_eq!((window.project().path(), window.tree().as_str()), (&*window.path("Второй.mud"), "Crate"));
}

#[test]
fn a_failed_clone_says_why_leaves_nothing_and_can_be_put_right() {
    let mut window = cloning();
    let before = files(&window);
    window.enter("nowhere.git");
    assert!(window.shows("nowhere.git") && files(&window) == before);
    window.click(&["Remote URL"]);
    window.press(egui::Modifiers::COMMAND, egui::Key::A);
    window.send(Event::Text("game.git".to_owned()));
    window.fill_in("Save as", "p.mud");
    assert!(window.shows("already exists") && window.tree() == "Crate, Unshared");
    window.fill_in("Save as", "other.mud");
    assert_eq!(window.tree(), "Crate");
}

#[test]
fn a_clone_that_hangs_can_be_cancelled() {
    let (mut window, silent) = (cloning(), TcpListener::bind("127.0.0.1:0").unwrap());
    let before = files(&window);
    window.send(Event::Text(format!("git://{}/game.git", silent.local_addr().unwrap())));
    let clone = window.find("Clone");
    [true, false].into_iter().for_each(|pressed| window.button(clone, PointerButton::Primary, pressed));
    silent.set_nonblocking(true).unwrap();
    let _connection = loop {
        window.harness.step();
        assert!(window.harness.state().is_busy());
        if let Ok(connection) = silent.accept() {
            break connection;
        }
    };
    window.harness.run_steps(2);
    window.click(&["Cancel"]);
    assert!(window.shows("Remote URL") && !window.shows("Copy") && files(&window) == before);
}
