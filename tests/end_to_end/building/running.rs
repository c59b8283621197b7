//! Builds with the real player.

use std::fs;
use std::io::{BufRead, BufReader};
use std::process::Stdio;

use super::add_script;
use crate::display::Process;
use crate::player::{built, outcome};
use crate::support::{Desk, assert_mentions};

#[test]
fn an_encrypted_game_runs_through_a_rebuild_and_after_one_that_was_killed_between_its_files() {
    let desk = Desk::new();
    let says =
        |word: &str| add_script(&desk, "Say", &format!("return {{ OnUpdate = function() print('{word}') end }}"));
    let run = || outcome(built(&desk, "out/game").args(["--headless", "--frames", "1"]));
    says("first");
    desk.lua("world:CreateEntity('x'):CreateComponent('Say') Editor.GetSettings().encrypt = true");
    assert_eq!(desk.loam("build", &["out"]).err, "");
    let first_pack = fs::read(desk.path("out/game.pack")).unwrap();
    let mut game = Process(built(&desk, "out/game").arg("--headless").stdout(Stdio::piped()).spawn().unwrap());
    let mut lines = BufReader::new(game.0.stdout.take().unwrap()).lines().map(Result::unwrap);
    assert_eq!(lines.next().unwrap(), "first");

    says("second");
    desk.lua("Editor.GetSettings().secret = ''");
    desk.ok("build", &["out"]);
    assert_eq!(run().out, "second\n");
    // More than a pipe holds, so the first game has gone on since.
    assert_eq!(lines.take(20_000).filter(|line| line == "first").count(), 20_000);

    let second_pack = fs::read(desk.path("out/game.pack")).unwrap();
    desk.write("out/game.pack", first_pack);
    assert_mentions(&run().err, &["game.pack", "does not have its key"]);
    desk.write("out/.loam-build/game.pack", second_pack);
    assert_eq!(run().out, "second\n");
}
