use std::process::Stdio;
use std::time::{Duration, Instant};

use loam_edit::{Backups, Project};

use crate::display::Display;
use crate::support::{Desk, assert_mentions};

#[test]
fn safe_mode_reloads_no_script_and_an_edit_brings_a_backup() {
    let (desk, display) = (Desk::new(), Display::start(None));
    desk.write("Door.lua", "return { speed = 2 }");
    desk.ok("import", &["Door.lua"]);
    desk.lua("world:CreateEntity('d'):CreateComponent('Door')");
    desk.write("Door.lua", "return { speed = 9 }");

    let _editor = display.open(desk.command(&["--safe-mode", "p.mud"]));
    let (backups, start) = (Backups::of(desk.path("p.mud")), Instant::now());
    assert!(backups.list().is_empty());
    desk.lua("world:CreateEntity('e') Editor.Commit('In the window')");
    while backups.list().is_empty() {
        assert!(start.elapsed() < Duration::from_secs(240));
        desk.ok("history", &[]);
    }
    let backup = Project::open_read_only(&backups.list()[0].path).unwrap();
    assert_eq!(backup.history().next_undo().unwrap().label, "In the window");
    assert!(!desk.ok("history", &[]).contains("Reload"));
}

/// Only a debug build loses its device on demand.
#[cfg(debug_assertions)]
#[test]
fn a_lost_graphics_device_ends_the_editor_with_every_edit_saved() {
    const FAULT: &str = "!fault in the graphics device";
    let (desk, display) = (Desk::new(), Display::start(None));
    desk.lua(&format!("world:CreateEntity('d') Editor.Commit('First') Editor.CreateMaterial('{FAULT}')"));
    desk.ok("undo", &[]);
    let mut command = desk.command(&["p.mud"]);
    // With no programs to find, it opens no dialog of the desktop's.
    command.env("PATH", "").stderr(Stdio::piped());
    let mut editor = display.open(command);
    // The loss comes in the frame after this edit, which may not be written yet.
    let start = Instant::now();
    while editor.0.try_wait().unwrap().is_none() {
        assert!(start.elapsed() < Duration::from_secs(240));
        display.xdotool(&["key", "ctrl+y"]);
    }

    let errors = std::io::read_to_string(editor.0.stderr.take().unwrap()).unwrap();
    assert_eq!(editor.0.wait().unwrap().code(), Some(1), "{errors}");
    assert_mentions(&errors, &["the graphics device was lost", "Every edit is saved in 'p.mud'"]);
    assert!(!errors.contains("panicked"), "{errors}");
    assert!(!desk.path("p.mud-lock").exists());
    assert_eq!(desk.paths(), [FAULT, "Worlds/Main"]);
}
