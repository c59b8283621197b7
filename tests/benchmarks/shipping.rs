//! How soon a built game starts.

use std::os::unix::fs::FileExt;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::sync::Arc;
use std::time::{Duration, Instant};

use loam_player::PackedAssets;
use loam_runtime::{Game, GameOptions};
use loam_scene::AssetSource;

use crate::display::{Display, Process};
use crate::process::loam;
use crate::{median, report, timed};

const CUBES: usize = 100_000;

pub(crate) fn measure(directory: &Path) {
    measure_first_frame(&build(directory, "shipped-platformer", "platformer", &[]));
    let field = [concat!(env!("CARGO_MANIFEST_DIR"), "/benchmarks/field.lua"), &CUBES.to_string()];
    measure_field(&build(directory, "shipped-field", "empty", &field));
}

/// Gives the game's folder.
fn build(directory: &Path, name: &str, template: &str, script: &[&str]) -> PathBuf {
    let (folder, project) = (directory.join(name), directory.join(name).with_extension("mud"));
    let project = project.to_str().unwrap();
    loam(&["new", project, "--template", template]);
    if !script.is_empty() {
        loam(&[&["run", project], script].concat());
    }
    loam(&["build", project, folder.to_str().unwrap()]);
    folder
}

fn game(folder: &Path) -> Command {
    let mut command = Command::new(folder.join("game"));
    command.arg("--saves").arg(folder.join("saves")).env_remove("WAYLAND_DISPLAY").stdout(Stdio::null());
    command
}

/// From starting the process until the X server's screen shows the picture.
fn measure_first_frame(folder: &Path) {
    let display = Display::start(Some(folder));
    let screen = std::fs::File::open(folder.join("Xvfb_screen0")).unwrap();
    let pixels_start = screen.metadata().unwrap().len() - 1440 * 900 * 4;
    // A row near the window's lower edge, which is copied last.
    let await_picture = |is_wanted: bool| loop {
        let mut row = [0; 1280 * 4];
        screen.read_exact_at(&mut row, pixels_start + 700 * 1440 * 4).unwrap();
        if row.as_chunks::<4>().0.iter().any(|pixel| pixel[..3] != [0; 3]) == is_wanted {
            return;
        }
        std::thread::sleep(Duration::from_millis(2));
    };
    let cache = folder.join("shader-cache");
    for (name, is_first_run) in [("first run", true), ("later runs", false)] {
        let start = median(7, || {
            await_picture(false);
            if is_first_run {
                std::fs::remove_dir_all(&cache).ok();
            }
            let mut command = game(folder);
            command.env("DISPLAY", &display.name).env("MESA_SHADER_CACHE_DIR", &cache);
            let started = Instant::now();
            let _game = Process(command.spawn().unwrap());
            await_picture(true);
            started.elapsed()
        });
        report(&format!("The player: start to the platformer's first frame, {name}"), start);
    }
}

fn measure_field(folder: &Path) {
    let open = || Arc::new(PackedAssets::open(&folder.join("game.pack")).unwrap());
    let whole = || assert!(game(folder).args(["--headless", "--frames", "1"]).status().unwrap().success());
    report(&format!("{CUBES}: the whole of the player's `--headless --frames 1`"), median(11, || timed(whole)));
    let loading = median(11, || {
        let started = Instant::now();
        let pack = open();
        let world = pack.load_world(pack.start_world()).unwrap();
        let time = started.elapsed();
        assert_eq!(world.len(), CUBES + CUBES / 100);
        time
    });
    report(&format!("{CUBES}: open the pack and load the world"), loading);
    let starting = median(11, || {
        let pack = open();
        let (key, world) = (pack.start_world(), pack.load_world(pack.start_world()).unwrap());
        let started = Instant::now();
        let _game = Game::start(pack, key, world, GameOptions::default()).unwrap();
        started.elapsed()
    });
    report(&format!("{CUBES}: start the game in the loaded world"), starting);
}
