//! A built game, run as the people who play it run it.

use std::process::Command;

use crate::support::{Desk, Outcome, assert_mentions};

const PLAYER: &str = env!("CARGO_BIN_EXE_loam-player-under-test");
const ONE_STEP: [&str; 3] = ["--headless", "--frames", "1"];
const COUNTS_RUNS: &str = "Save.Set('runs', Save.Get('runs', 0) + 1) print(Save.Get('runs'))";

/// A program on the desk, with the desk's environment.
pub(crate) fn built(desk: &Desk, program: &str) -> Command {
    let (mut command, loam) = (Command::new(desk.path(program)), desk.command(&[]));
    for (name, value) in loam.get_envs() {
        match value {
            Some(value) => command.env(name, value),
            None => command.env_remove(name),
        };
    }
    command.current_dir(desk.path(""));
    command
}

pub(crate) fn outcome(command: &mut Command) -> Outcome {
    let output = command.output().unwrap();
    let text = |bytes| String::from_utf8(bytes).unwrap();
    Outcome { code: output.status.code(), out: text(output.stdout), err: text(output.stderr) }
}

/// A game in `out`, whose entity `hero` has a class with this `OnStart`.
fn game_with(on_start: &str, lua: &str) -> Desk {
    let desk = Desk::new();
    let fields = "level = Field.Asset('World')";
    desk.write("Hero.lua", format!("local Hero = {{ {fields} }} function Hero:OnStart() {on_start} end return Hero"));
    desk.ok("import", &["Hero.lua"]);
    desk.lua(&format!("local hero = world:CreateEntity('hero'):CreateComponent('Hero') {lua}"));
    desk.ok("build", &["out"]);
    desk
}

fn one_step(desk: &Desk, program: &str) -> Outcome {
    outcome(built(desk, program).args(ONE_STEP))
}

#[test]
fn the_player_holds_no_editor_importer_or_sqlite() {
    let holds = |program: &str| {
        let text = String::from_utf8_lossy(&std::fs::read(program).unwrap()).into_owned();
        // Names of source files outlast stripping, in the messages of panics.
        ["SQLite format 3", "egui", "KHR_draco_mesh_compression", "library_visual_scenes", "studio/edit/src"]
            .map(|mark| text.contains(mark))
    };
    assert_eq!(holds(crate::support::LOAM), [true; 5]);
    assert_eq!(holds(PLAYER), [false; 5]);
}

#[test]
fn a_game_finds_its_pack_wherever_it_is_started_from_and_whatever_it_is_called() {
    let desk = game_with("print('here')", "");
    std::fs::remove_file(desk.path("p.mud")).unwrap();
    let rename = |from, to| std::fs::rename(desk.path(from), desk.path(to)).unwrap();
    let runs = |program| assert_eq!(one_step(&desk, program).out, "here\n", "{program}");
    // A pack in the working folder is not the game's.
    desk.write("game.pack", "something else");
    runs("out/game");
    rename("out", "игра 1.0");
    rename("игра 1.0/game", "игра 1.0/Quest v1.2");
    runs("игра 1.0/Quest v1.2");
    rename("игра 1.0/game.pack", "игра 1.0/data.pack");
    runs("игра 1.0/Quest v1.2");
    #[cfg(unix)]
    {
        std::os::unix::fs::symlink(desk.path("игра 1.0/Quest v1.2"), desk.path("shortcut")).unwrap();
        runs("shortcut");
    }
    rename("игра 1.0/data.pack", "elsewhere");
    let lost = one_step(&desk, "игра 1.0/Quest v1.2");
    assert_eq!(lost.code, Some(1));
    assert_mentions(&lost.err, &["error: ", "игра 1.0", "game.pack is missing"]);
}

#[test]
fn a_game_takes_the_options_of_play() {
    let cave = "local cave = Editor.CreateWorld('Worlds/Cave')
        cave:CreateEntity('bat'):CreateComponent('Hero') hero.level = cave.settings";
    let desk = game_with("print(self.entity:GetName()) Game.Quit()", cave);
    let run = |options: &[&str]| outcome(built(&desk, "out/game").args(options));
    assert_eq!(run(&["--headless", "--world", "worlds/cave"]).out, "bat\n");
    let unknown = run(&["--headless", "--world", "Worlds/Attic"]);
    assert_eq!((unknown.code, unknown.out.as_str()), (Some(1), ""));
    assert_mentions(&unknown.err, &["Attic"]);
    assert_eq!(run(&["--frames", "many"]).code, Some(2));
    #[cfg(target_os = "linux")]
    assert_mentions(&run(&[]).err, &["needs a display", "--headless"]);
}

#[test]
fn a_damaged_pack_is_named_and_nothing_runs() {
    let desk = game_with("print('ran')", "");
    let whole = std::fs::read(desk.path("out/game.pack")).unwrap();
    let flipped = |place: usize| Vec::from_iter(whole.iter().zip(0..).map(|(byte, at)| byte ^ u8::from(at == place)));
    for bytes in [Vec::new(), whole[..whole.len() / 2].to_vec(), flipped(0), flipped(whole.len() / 2)] {
        desk.write("out/game.pack", bytes);
        let played = one_step(&desk, "out/game");
        assert_eq!((played.code, played.out.as_str(), played.err.lines().count()), (Some(1), "", 1), "{played:?}");
        assert_mentions(&played.err, &["error: ", "game.pack"]);
    }
}

#[cfg(target_os = "linux")]
#[test]
fn saves_follow_the_game_and_not_its_title_and_the_editor_has_its_own() {
    let desk = game_with(COUNTS_RUNS, "Editor.GetSettings().title = '../Quest'");
    let shipped = || one_step(&desk, "out/game").out;
    assert_eq!([shipped(), shipped(), desk.ok("play", &ONE_STEP), desk.ok("play", &ONE_STEP)].concat(), "1\n2\n1\n2\n");

    desk.write("Saves.test.lua", "Test.Case('saves', function() Test.Start() assert(Save.Get('runs') == 1) end)");
    desk.ok("import", &["Saves.test.lua"]);
    desk.ok("test", &[]);
    desk.lua("Save.Set('runs', 50) Editor.GetSettings().title = 'Renamed'");
    desk.ok("build", &["out"]);
    assert_eq!([shipped(), desk.ok("play", &ONE_STEP)].concat(), "3\n3\n");
    assert_eq!(outcome(built(&desk, "out/game").args(ONE_STEP).args(["--saves", "other"])).out, "1\n");

    let twin = game_with(COUNTS_RUNS, "Editor.GetSettings().title = 'Renamed'");
    assert_eq!(outcome(built(&twin, "out/game").args(ONE_STEP).env("XDG_DATA_HOME", desk.path("data"))).out, "1\n");
    assert_eq!(shipped(), "4\n");
}

#[cfg(target_os = "linux")]
mod in_a_window {
    use std::io::{BufRead, BufReader};
    use std::os::unix::fs::PermissionsExt;
    use std::process::Stdio;
    use std::time::{Duration, Instant};

    use super::*;
    use crate::display::{Display, Process};

    #[test]
    fn the_window_has_the_games_title_and_its_keys_switch_full_screen() {
        let watches = "Time.Run(function()
            for _, wanted in { true, false } do
                print('waiting')
                Time.Wait(function() assert(not Input.IsDown('go')) return Game.IsFullScreen() == wanted end)
            end
            Game.Quit()
        end)";
        let settings = "Editor.GetSettings().title = 'Quest for Loam'
            Editor.GetSettings().actions = { { name = 'go', bindings = { { control = 'Enter' } } } }";
        let desk = game_with(watches, settings);
        let (display, mut command) = (Display::start(None), built(&desk, "out/game"));
        command.stdout(Stdio::piped());
        let mut game = display.open(command);
        display.xdotool(&["search", "--sync", "--name", "^Quest for Loam$", "windowfocus"]);
        let mut lines = BufReader::new(game.0.stdout.take().unwrap()).lines();
        for keys in ["F11", "alt+Return"] {
            assert_eq!(lines.next().unwrap().unwrap(), "waiting");
            display.xdotool(&["key", keys]);
        }
        assert!(game.0.wait().unwrap().success());
    }

    #[test]
    fn damage_met_in_mid_game_ends_it_with_a_message_that_a_person_can_see() {
        let opens = "print('begun') Time.Every(0.05, function()
            if Input.IsDown('use') then Game.Activate(self.level) end
        end)";
        // With so many to choose from, none is loaded ahead.
        let levels = "for index = 1, 9 do
            local level = Editor.CreateWorld(`Worlds/Level {index}`)
            level:CreateEntity(`Stone {index}`)
            hero.level = level.settings
            world:CreateEntity('door'):CreateComponent('Hero', { level = level.settings, enabled = false })
        end";
        let (desk, display) = (game_with(opens, levels), Display::start(None));
        desk.write("bin/zenity", "#!/bin/sh\nprintf '%s\\n' \"$@\" > dialog.txt\n");
        std::fs::set_permissions(desk.path("bin/zenity"), PermissionsExt::from_mode(0o755)).unwrap();
        let mut command = built(&desk, "out/game");
        command.env("PATH", desk.path("bin")).stdout(Stdio::piped()).stderr(Stdio::piped());
        let mut game: Process = display.open(command);
        assert_eq!(BufReader::new(game.0.stdout.as_mut().unwrap()).lines().next().unwrap().unwrap(), "begun");

        desk.write("out/game.pack", vec![0; std::fs::read(desk.path("out/game.pack")).unwrap().len()]);
        display.xdotool(&["keydown", "e"]);
        let said = std::io::read_to_string(game.0.stderr.take().unwrap()).unwrap();
        assert_eq!(game.0.wait().unwrap().code(), Some(1));
        assert_mentions(&said, &["game.pack", "damaged"]);
        let start = Instant::now();
        while !std::fs::read_to_string(desk.path("dialog.txt")).is_ok_and(|shown| shown.contains("damaged")) {
            assert!(start.elapsed() < Duration::from_secs(60), "no dialog was shown");
        }
    }
}
