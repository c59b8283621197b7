//! Measures the figures of `docs/performance.md`. Arguments are sizes of the field; the default is 100,000 and a million.
//! `import [FOLDER]` measures only importing, with that folder as the kit, and `design [PART]` only the designer's
//! tools, or one of `terrain`, `snapping`, `habits`, `types` and `arranging`.
//! `ui` measures only a game's interface.
//! `scripting` measures only the scripter's tools, and `particles` only particles and sprites.
//! `building` measures only `loam build`.
//! `shipping` measures only how soon a built game starts.
//! `effects` measures only a world's effects and compressed textures.
#![allow(clippy::unwrap_used)]

mod arranging;
mod building;
#[path = "../end_to_end/display.rs"]
mod display;
mod effects;
mod frames;
mod game;
mod habits;
mod importing;
mod language;
mod particles;
mod process;
mod scripting;
mod shipping;
mod snapping;
mod terrain;
mod types;
mod ui;

use std::path::Path;
use std::time::{Duration, Instant};

use glam::DVec3;
use loam_edit::Project;
use loam_edit::commands::{self, Motion};

#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() {
    let sizes = Vec::from_iter(std::env::args().skip(1).filter_map(|size| size.parse::<usize>().ok()));
    let directory = tempfile::tempdir_in(env!("CARGO_TARGET_TMPDIR")).unwrap();
    println!("| Work | Result |\n| --- | --- |");
    let words = Vec::from_iter(std::env::args().skip(1).filter(|word| word != "--bench"));
    if words.first().is_some_and(|word| word == "import") {
        return importing::measure(directory.path(), words.get(1).map(Into::into));
    }
    if words.first().is_some_and(|word| word == "design") {
        return designing(directory.path(), words.get(1));
    }
    if words.first().is_some_and(|word| word == "building") {
        return building::measure(directory.path());
    }
    if words.first().is_some_and(|word| word == "scripting") {
        language::measure(directory.path());
        return scripting::measure(directory.path());
    }
    if words.first().is_some_and(|word| word == "ui") {
        return ui::measure(directory.path());
    }
    if words.first().is_some_and(|word| word == "particles") {
        return particles::measure(directory.path());
    }
    if words.first().is_some_and(|word| word == "effects") {
        return effects::measure();
    }
    if words.first().is_some_and(|word| word == "shipping") {
        return shipping::measure(directory.path());
    }
    shipping::measure(directory.path());
    ui::measure(directory.path());
    effects::measure();
    designing(directory.path(), None);
    particles::measure(directory.path());
    language::measure(directory.path());
    scripting::measure(directory.path());
    game::measure(directory.path());
    importing::measure(directory.path(), None);
    building::measure(directory.path());
    process::measure_empty_project(directory.path());
    frames::measure_template(directory.path());
    for &cubes in if sizes.is_empty() { &[100_000, 1_000_000] } else { &sizes[..] } {
        let path = directory.path().join(format!("field-{cubes}.mud"));
        let script = concat!(env!("CARGO_MANIFEST_DIR"), "/benchmarks/field.lua");
        process::loam(&["new", path.to_str().unwrap()]);
        let built = timed(|| process::loam(&["run", path.to_str().unwrap(), script, &cubes.to_string()]));
        report(&format!("{cubes}: build the field with an edit script"), built);
        let played =
            median(5, || timed(|| process::loam(&["play", path.to_str().unwrap(), "--headless", "--frames", "1"])));
        report(&format!("{cubes}: the whole of `loam play --headless --frames 1`"), played);
        measure_xml(&path, cubes);
        measure_edit(&path, cubes);
        frames::measure(&path, cubes);
        process::measure_memory(&path, cubes);
    }
}

fn designing(directory: &Path, only: Option<&String>) {
    let parts: [(_, fn(&Path)); 5] = [
        ("terrain", terrain::measure),
        ("snapping", |_| snapping::measure()),
        ("habits", habits::measure),
        ("types", types::measure),
        ("arranging", arranging::measure),
    ];
    let wanted = Vec::from_iter(parts.iter().filter(|(name, _)| only.is_none_or(|only| only == name)));
    assert!(!wanted.is_empty(), "the parts are {:?}", parts.map(|(name, _)| name));
    wanted.into_iter().for_each(|(_, measure)| measure(directory));
}

fn measure_xml(path: &Path, cubes: usize) {
    let (xml, copy) = (path.with_extension("xml"), path.with_extension("copy.mud"));
    let [path, xml, copy] = [path, &xml, &copy].map(|path| path.to_str().unwrap());
    report(&format!("{cubes}: export the game as XML"), timed(|| process::loam(&["export", path, ".", xml])));
    process::loam(&["new", copy]);
    report(&format!("{cubes}: import that into a new project"), timed(|| process::loam(&["import", copy, xml])));
}

fn measure_edit(path: &Path, cubes: usize) {
    let mut project = Project::open(path).unwrap();
    let (key, assets) = (project.start_world().unwrap(), project.assets().clone());
    let cube = assets.world(key).unwrap().walk(None).nth(1).unwrap();
    let durable = median(51, || {
        timed(|| {
            let command =
                commands::transform(key, &assets.world(key).unwrap(), &[cube], Motion::Translate(DVec3::Y * 0.01));
            project.run(command).unwrap();
            project.flush().unwrap();
        })
    });
    report(&format!("{cubes}: one edit, durable"), durable);
}

fn timed(work: impl FnOnce()) -> Duration {
    let start = Instant::now();
    work();
    start.elapsed()
}

fn median(runs: usize, measure: impl FnMut() -> Duration) -> Duration {
    let mut times = Vec::from_iter(std::iter::repeat_with(measure).take(runs));
    times.sort();
    times[runs / 2]
}

fn report(work: &str, time: Duration) {
    println!("| {work} | {:.2} ms |", time.as_secs_f64() * 1e3);
}
