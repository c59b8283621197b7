use std::fs;
use std::io::{BufRead, BufReader};
use std::os::unix::fs::PermissionsExt;
use std::process::{Command, Stdio};

use loam_edit::Project;

use super::kills::{last_after, step_of, stepping_desk};
use super::noise;
use crate::display::Process;
use crate::support::{Desk, LOAM, Outcome, assert_mentions};

/// A limit on the size of files stands in for a full disk, which takes the right to mount one.
#[test]
fn a_write_that_does_not_fit_is_reported_and_the_old_data_stays() {
    let desk = Desk::new();
    desk.lua("world:CreateEntity('Old')");
    desk.write("large.png", noise(1, 600));
    let usual = desk.command(&[]);
    let mut limited = Command::new("sh");
    limited.args(["-c", "ulimit -f 800; exec \"$0\" import p.mud large.png", LOAM]).current_dir(desk.path(""));
    limited.envs(usual.get_envs().filter_map(|(name, value)| Some((name, value?))));
    let outcome = Outcome::from(limited.output().unwrap());
    assert_eq!(outcome.code, Some(1), "{outcome:?}");
    assert_mentions(&outcome.err, &["not saved", "cannot write to 'p.mud'"]);
    assert_eq!((desk.paths(), desk.steps()), (vec!["Worlds/Main".to_owned()], 1));
    desk.ok("check", &[]);
    desk.ok("import", &["large.png"]);
}

#[test]
fn a_read_only_project_can_be_read_and_backed_up_but_not_changed() {
    let desk = Desk::new();
    fs::set_permissions(desk.path("p.mud"), fs::Permissions::from_mode(0o444)).unwrap();
    assert_mentions(&desk.fails("mv", &["Worlds/Main", "Other"]), &["p.mud", "read-only"]);
    assert_eq!(desk.paths(), ["Worlds/Main"]);
    desk.ok("backup", &[]);
}

#[test]
fn a_project_that_is_renamed_under_a_command_stops_it_and_has_every_acknowledged_step() {
    let desk = stepping_desk();
    let mut command = desk.command(&["run", "p.mud", "steps.lua", "1e6"]);
    let mut process = Process(command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap());
    let mut output = BufReader::new(process.0.stdout.take().unwrap()).lines().map(Result::unwrap);
    let mut lines = Vec::from_iter(output.by_ref().take(2));
    fs::rename(desk.path("p.mud"), desk.path("renamed.mud")).unwrap();
    lines.extend(output);
    let errors = std::io::read_to_string(process.0.stderr.take().unwrap()).unwrap();
    assert_mentions(&errors, &["'p.mud' was renamed"]);
    assert_eq!(process.0.wait().unwrap().code(), Some(1));

    assert!(!desk.path("p.mud-wal").exists());
    let renamed = Project::open(&desk.path("renamed.mud")).unwrap();
    let step = step_of(&renamed.assets().world(renamed.start_world().unwrap()).unwrap());
    assert!(
        (last_after("done", &lines)..=last_after("begin", &lines)).contains(&step),
        "{step} after {:?}",
        lines.last()
    );
}

#[test]
fn on_a_share_a_running_game_holds_up_no_edit() {
    const JOURNAL_MODE: usize = 18;
    let desk = stepping_desk();
    desk.write("Talk.lua", "return { OnUpdate = function() print('playing') end }");
    desk.ok("import", &["Talk.lua"]);
    desk.lua("world:Find('Crate'):CreateComponent('Talk')");
    let on_share = |arguments: &[&str]| {
        let mut command = desk.command(arguments);
        command.env("LOAM_JOURNAL", "rollback").stdout(Stdio::piped());
        command
    };
    let mut game = Process(on_share(&["play", "p.mud", "--headless"]).spawn().unwrap());
    let mut said = BufReader::new(game.0.stdout.take().unwrap()).lines().map(Result::unwrap);
    assert_eq!(said.next().unwrap(), "playing");
    for arguments in [&["run", "p.mud", "steps.lua", "3"][..], &["compact", "p.mud"], &["check", "p.mud"]] {
        let outcome = Outcome::from(on_share(arguments).output().unwrap());
        assert_eq!(outcome.code, Some(0), "{outcome:?}");
    }
    assert!(game.0.try_wait().unwrap().is_none() && !desk.path("p.mud-wal").exists());
    assert_eq!(fs::read(desk.path("p.mud")).unwrap()[JOURNAL_MODE], 1);
    assert_eq!(desk.lua("print(world:Find('Crate').transform.position.x)"), "3");
    assert_eq!(fs::read(desk.path("p.mud")).unwrap()[JOURNAL_MODE], 2);
}

#[test]
fn a_mistyped_journal_is_refused() {
    let desk = Desk::new();
    for arguments in [&["ls", "p.mud"][..], &["mv", "p.mud", "Worlds/Main", "Level"], &["new", "q.mud"]] {
        let outcome = Outcome::from(desk.command(arguments).env("LOAM_JOURNAL", "rolback").output().unwrap());
        assert_eq!(outcome.code, Some(1), "{outcome:?}");
        assert_mentions(&outcome.err, &["LOAM_JOURNAL is 'rolback'", "'rollback'"]);
    }
    assert!(!desk.path("q.mud").exists());
}

#[test]
fn damage_that_was_read_is_neither_stored_anew_nor_sent() {
    let desk = stepping_desk();
    desk.write("Pace.lua", "return { speed = 2.4871 }");
    desk.ok("import", &["Pace.lua"]);
    let mut bytes = fs::read(desk.path("p.mud")).unwrap();
    let places = Vec::from_iter(bytes.windows(6).enumerate().filter(|(_, it)| it == b"2.4871").map(|(at, _)| at));
    places.into_iter().for_each(|at| bytes[at] = b'3');
    fs::write(desk.path("p.mud"), bytes).unwrap();
    for arguments in
        [&["mv", "p.mud", "Scripts/Pace", "Scripts/Gait"][..], &["commit", "p.mud", "-m", "All"], &["check", "p.mud"]]
    {
        let outcome = Outcome::from(desk.command(arguments).output().unwrap());
        assert_eq!(outcome.code, Some(1), "{outcome:?}");
        assert_mentions(&format!("{outcome:?}"), &["Scripts/Pace", "not as it was saved"]);
    }
}
