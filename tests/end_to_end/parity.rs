//! One game in the editor, in `loam play` and in the player.

use std::path::Path;
use std::time::{Duration, Instant};

use egui_kittest::Harness;
use egui_kittest::kittest::Queryable;
use loam_edit::Project;
use loam_studio::Studio;

use crate::player::{built, outcome};
use crate::support::{Desk, assert_mentions};

fn trial() -> Desk {
    let desk = Desk::new();
    std::fs::remove_file(desk.path("p.mud")).unwrap();
    desk.ok("new", &["--template", "platformer"]);
    desk.write("Ping.lua", include_str!("parity/Ping.lua"));
    desk.write("Guest.lua", include_str!("parity/Guest.lua"));
    desk.write("Referee.lua", include_str!("parity/Referee.lua"));
    desk.write("build.lua", include_str!("parity/build.lua"));
    desk.ok("import", &["Ping.lua", "Referee.lua", "Guest.lua"]);
    desk.ok("run", &["build.lua"]);
    desk.ok("build", &["out"]);
    desk
}

/// The file of the one game whose saves lie in this folder or just beneath it.
fn saved(folder: &Path) -> Option<String> {
    let beneath =
        || folder.read_dir().ok()?.flatten().find_map(|game| std::fs::read(game.path().join("save.dat")).ok());
    std::fs::read(folder.join("save.dat")).ok().or_else(beneath).map(|bytes| String::from_utf8_lossy(&bytes).into())
}

/// Presses F5 in the editor, and gives what the game saved by its end.
fn play_in_editor(desk: &Desk) -> String {
    let mut harness = Harness::builder().with_size([1440.0, 900.0]).build_eframe(|context| {
        let mut studio = Studio::new(&context.egui_ctx, Some(desk.path("editor/preferences.ron")), None);
        studio.open(&context.egui_ctx, Project::open(&desk.path("p.mud")).unwrap());
        studio
    });
    let start = Instant::now();
    let run_until = |harness: &mut Harness<'_, Studio>, is_done: &dyn Fn(&Harness<'_, Studio>) -> bool| loop {
        harness.step();
        assert!(start.elapsed() < Duration::from_secs(300), "it never happened");
        if is_done(harness) {
            break;
        }
    };
    let is_playing = |harness: &Harness<'_, Studio>| harness.state().project().unwrap().mirrors().shown().is_some();
    let saves = desk.path("editor/editor-saves");
    run_until(&mut harness, &|harness| !harness.state().is_busy());
    harness.key_press(egui::Key::F5);
    run_until(&mut harness, &|harness| saved(&saves).is_some() && !is_playing(harness));
    let transcript = saved(&saves).unwrap();

    for label in ["Play", "Clear the game's saves", "Clear"] {
        harness.query_all_by_label(label).next_back().unwrap().click();
        harness.run_steps(3);
    }
    assert_eq!(saved(&saves), None);
    transcript
}

#[test]
fn a_game_does_the_same_in_the_editor_in_loam_play_and_in_the_player() {
    let desk = trial();
    let options = |saves| ["--headless", "--frames", "200", "--saves", saves];
    let played = desk.loam("play", &options("played"));
    assert_mentions(
        &played.out,
        &["Привет, 世界", "Thing 11,Thing 9", "ping again", "hits Ground", "Stranger", ": end"],
    );
    assert_mentions(&played.err, &["error: Guest:", "the guest trips (on 'Shelf/Thing 4')"]);
    assert_eq!((played.code, played.err.lines().count()), (Some(1), 1), "{}", played.err);

    let shipped = outcome(built(&desk, "out/game").args(options("shipped")));
    assert_eq!((&shipped.out, &shipped.err, shipped.code), (&played.out, &played.err, played.code));
    let expected = saved(&desk.path("played")).unwrap();
    assert_eq!(saved(&desk.path("shipped")).unwrap(), expected);
    assert_eq!(play_in_editor(&desk), expected);

    #[cfg(target_os = "linux")]
    {
        let display = crate::display::Display::start(None);
        let windowed = outcome(built(&desk, "out/game").env("DISPLAY", &display.name));
        assert_eq!((&windowed.out, windowed.code), (&played.out, played.code));
        assert!(windowed.err.contains(&played.err), "{}", windowed.err);
    }
}
