#![cfg(target_os = "linux")]

use std::time::{Duration, Instant};

use crate::display::Display;
use crate::support::Desk;

/// Reads the history, beside the editor, until it shows `expected`.
#[track_caller]
pub(crate) fn await_history(desk: &Desk, expected: &str) {
    let start = Instant::now();
    while !desk.ok("history", &[]).contains(expected) {
        assert!(start.elapsed() < Duration::from_secs(120), "no {expected:?} in {}", desk.ok("history", &[]));
    }
}

#[test]
fn the_real_window_reloads_a_script_and_survives_a_kill() {
    let (desk, display) = (Desk::new(), Display::start(None));
    desk.write("Door.lua", "return { speed = 2 }");
    desk.ok("import", &["Door.lua"]);
    desk.lua("world:CreateEntity('d'):CreateComponent('Door')");

    let editor = display.open(desk.command(&["p.mud"]));
    desk.write("Door.lua", "return { speed = 9 }");
    await_history(&desk, "Reload Door.lua");
    display.xdotool(&["key", "ctrl+a", "ctrl+d"]);
    await_history(&desk, "Duplicate d");
    drop(editor);
    assert_eq!(desk.lua("print(world:Find('d 2'):GetComponent('Door').speed)"), "9");

    let _editor = display.open(desk.command(&["p.mud"]));
    display.xdotool(&["key", "ctrl+z"]);
    await_history(&desk, "Duplicate d  (undone)");
}
