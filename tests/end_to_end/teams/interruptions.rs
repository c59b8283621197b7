//! Syncs that are overtaken, refused, killed or cancelled.

use std::process::{Child, Command, Stdio};
use std::time::Duration;

use super::{converge, team};
use crate::support::{Desk, Outcome, assert_mentions};

/// Shell code that says that it has been reached, and then waits for as long as the desk has a file `hold`.
pub(super) fn hold(desk: &Desk) -> String {
    let [held, hold] = ["held", "hold"].map(|name| desk.path(name).display().to_string());
    format!(": > '{held}'; while [ -e '{hold}' ]; do sleep 0.02; done")
}

/// Starts a command, and gives it once it has reached a [`hold`], unless it succeeds without.
pub(super) fn start_held(desk: &Desk, command: &mut Command) -> Option<Child> {
    std::fs::remove_file(desk.path("held")).ok();
    desk.write("hold", "");
    let mut process = command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    while !desk.path("held").exists() {
        if process.try_wait().unwrap().is_some() {
            let outcome = Outcome::from(process.wait_with_output().unwrap());
            assert_eq!(outcome.code, Some(0), "{outcome:?}");
            return None;
        }
        std::thread::park_timeout(Duration::from_millis(2));
    }
    Some(process)
}

fn kill(mut process: Child) {
    process.kill().unwrap();
    process.wait().unwrap();
}

#[test]
fn a_sync_that_is_overtaken_merges_again() {
    let (remote, desks) = team();
    let [ana, ben, cem] = &desks;
    let log = remote.0.path("pushes").display().to_string();
    // The remote's own hook holds the first push while another goes through.
    let hook = format!("echo >> '{log}'; [ -e '{}' ] || {{ {}; }}", ana.path("held").display(), hold(ana));
    remote.0.write_program("remote.git/hooks/pre-receive", &hook);
    ana.set_speed(5);
    ben.lua("world:CreateEntity('Well')");
    let (steps, overtaken) = (ana.steps(), start_held(ana, &mut ana.command(&["sync", "p.mud"])).unwrap());
    ben.sync();
    std::fs::remove_file(ana.path("hold")).unwrap();
    let outcome = Outcome::from(overtaken.wait_with_output().unwrap());
    assert_eq!(outcome.code, Some(0), "{outcome:?}");
    assert_eq!((std::fs::read(&log).unwrap().len(), ana.steps()), (3, steps + 1));
    cem.sync();
    assert_eq!((cem.speed(), cem.names().as_str()), (5, "Gate Lever Lamp Well"));
    converge(&desks);
}

#[test]
fn a_push_that_the_remote_refuses_leaves_the_project_as_it_was() {
    let (remote, desks) = team();
    let [ana, ben, _] = &desks;
    ben.lua("world:CreateEntity('Well')");
    ben.sync();
    ana.set_speed(5);
    let hook = remote.0.write_program("remote.git/hooks/pre-receive", "echo 'The branch is frozen' >&2; exit 1");
    let before = (ana.content(), ana.steps(), ana.titles(&[]));
    assert_mentions(&ana.fails("sync", &[]), &["refused", "The branch is frozen"]);
    assert_eq!((ana.content(), ana.steps(), ana.titles(&[])), before);
    std::fs::remove_file(hook).unwrap();
    converge(&desks);
    assert_eq!(ben.speed(), 5);
}

#[test]
fn a_sync_that_is_killed_before_any_run_of_git_leaves_the_project_as_it_was() {
    let (remote, desks) = team();
    let [ana, ben, cem] = &desks;
    ben.lua("world:CreateEntity('Well')");
    ben.sync();
    ana.lua("world:CreateEntity('Knob', world:Find('Lever'))");
    let (before, path) = ((ana.content(), ana.steps()), std::env::var("PATH").unwrap());
    let counted = format!(
        "run=1; until mkdir \"$RUNS/$run\" 2>/dev/null; do run=$((run + 1)); [ -d \"$RUNS\" ] || exit 1; done
        [ $run != $FATAL_RUN ] || {{ {}; exit 1; }}
        PATH='{path}' exec git \"$@\"",
        hold(ana)
    );
    ana.write_program("bin/git", &counted);
    let mut kills = 0;
    loop {
        let (mut sync, runs) = (ana.command(&["sync", "p.mud"]), ana.path(&format!("runs-{kills}")));
        std::fs::create_dir(&runs).unwrap();
        sync.env("PATH", format!("{}:{path}", ana.path("bin").display()));
        let Some(process) = start_held(ana, sync.env("RUNS", runs).env("FATAL_RUN", (kills + 1).to_string())) else {
            break;
        };
        kill(process);
        std::fs::remove_file(ana.path("hold")).unwrap();
        kills += 1;
        assert_eq!((ana.content(), ana.steps()), before, "after {kills} kills");
    }
    assert!(kills > 4, "{kills}");
    converge(&desks);
    assert_eq!(cem.names(), "Gate Lever Knob Lamp Well");
    remote.git(&["fsck", "--strict"]);
}

#[test]
fn a_sync_that_is_killed_once_its_push_has_landed_loses_and_doubles_nothing() {
    let (remote, desks) = team();
    let [ana, ben, cem] = &desks;
    ben.lua("world:CreateEntity('Well')");
    ben.sync();
    ana.lua("world:CreateEntity('Knob', world:Find('Lever'))");
    ana.set_speed(5);
    let hook = remote.0.write_program("remote.git/hooks/post-receive", &hold(ana));
    let before = (ana.content(), ana.steps());
    kill(start_held(ana, &mut ana.command(&["sync", "p.mud"])).unwrap());
    [hook, ana.path("hold")].into_iter().for_each(|file| std::fs::remove_file(file).unwrap());
    assert_eq!((ana.content(), ana.steps()), before);
    cem.sync();
    assert_eq!(cem.speed(), 5);
    converge(&desks);
    assert_eq!((ana.speed(), ana.names().as_str()), (5, "Gate Lever Knob Lamp Well"));
}

#[test]
fn ctrl_c_cancels_a_sync_or_a_clone_and_leaves_nothing() {
    let (_remote, [ana, ..]) = team();
    ana.set_speed(5);
    ana.fake_ssh(&hold(&ana));
    let before = (ana.content(), ana.status());
    for args in [&["sync", "p.mud", "--remote", "stalled:game.git"][..], &["clone", "stalled:game.git", "q.mud"]] {
        let process = start_held(&ana, &mut ana.command(args)).unwrap();
        let signal = format!("kill -INT {}", process.id());
        assert!(Command::new("sh").args(["-c", &signal]).status().unwrap().success());
        let outcome = Outcome::from(process.wait_with_output().unwrap());
        assert_eq!((outcome.code, outcome.err.as_str()), (Some(1), "error: cancelled; nothing was changed\n"));
    }
    let names = ana.path("").read_dir().unwrap().map(|entry| entry.unwrap().file_name().into_string().unwrap());
    assert_eq!(Vec::from_iter(names.filter(|name| name.contains("q.mud"))), [""; 0]);
    assert_eq!((ana.content(), ana.status()), before);
    ana.sync();
}
