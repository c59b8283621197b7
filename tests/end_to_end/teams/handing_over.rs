//! The commands while an editor has the project.

use std::time::{Duration, Instant};

use super::interruptions::{hold, start_held};
use super::{converge, team};
use crate::display::{Display, Process};
use crate::support::{Outcome, assert_mentions};

#[test]
fn what_a_sync_brings_is_one_step_in_the_open_editor() {
    let ((remote, desks), display) = (team(), Display::start(None));
    let [ana, ben, cem] = &desks;
    ana.set_speed(5);
    ana.put_script("Bell", "return {}");
    ana.sync();
    let mut editor = ben.command(&[ben.path("p.mud").to_str().unwrap()]);
    editor.current_dir(ana.path(""));
    let _editor = display.open(editor);

    ben.set_speed(7);
    assert_mentions(&ben.ok("status", &[]), &["Changed Gate"]);
    assert_mentions(&ben.ok("diff", &[]), &["Door.speed: default -> 7"]);
    assert_eq!((ben.titles(&[]).len(), ben.ok("branch", &[]).as_str()), (1, "* main\n"));
    std::os::unix::fs::symlink(remote.url(), ben.path("link.git")).unwrap();
    let stopped = ben.loam("sync", &["--remote", "link.git"]);
    assert!(
        stopped.code == Some(1) && stopped.out.contains("theirs: 5") && stopped.err.contains("Gate"),
        "{stopped:?}"
    );

    let (before, steps) = (ben.content(), ben.steps());
    assert_mentions(&ben.ok("resolve", &["--theirs"]), &["Added Scripts/Bell"]);
    assert_eq!((ben.steps(), ben.speed()), (steps + 1, 5));
    ben.ok("undo", &[]);
    assert_eq!(ben.content(), before);
    ben.ok("redo", &[]);
    converge(&desks);

    // The editor is free while the push takes its time, and what is done meanwhile is kept.
    ana.lua("world:CreateEntity('Well')");
    ana.sync();
    ben.set_speed(9);
    remote.0.write_program("remote.git/hooks/pre-receive", &hold(ben));
    let slow = start_held(ben, &mut ben.command(&["sync", "p.mud"])).unwrap();
    ben.lua("world:CreateEntity('Knob', world:Find('Lever'))");
    std::fs::remove_file(ben.path("hold")).unwrap();
    let outcome = Outcome::from(slow.wait_with_output().unwrap());
    assert_eq!(outcome.code, Some(0), "{outcome:?}");
    converge(&desks);
    assert_eq!((cem.speed(), cem.names().as_str()), (9, "Gate Lever Knob Lamp Well"));
}

#[test]
fn a_caller_that_goes_away_cancels_its_sync() {
    let ((_remote, [ana, ..]), display) = (team(), Display::start(None));
    ana.set_speed(5);
    ana.fake_ssh(&hold(&ana));
    let _editor = display.open(ana.command(&["p.mud"]));
    let before = ana.status();
    drop(Process(start_held(&ana, &mut ana.command(&["sync", "p.mud", "--remote", "stalled:game.git"])).unwrap()));
    // A stalled sync would keep every other one out for two minutes.
    let start = Instant::now();
    while ana.loam("branch", &["absent", "--delete"]).err.contains("another") {
        assert!(start.elapsed() < Duration::from_secs(100), "the sync goes on");
    }
    assert_eq!(ana.status(), before);
    ana.sync();
}
