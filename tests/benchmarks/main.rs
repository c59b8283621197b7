//! Measures the figures of `docs/performance.md`: all of them, the field at the sizes given, or one of [`PARTS`].
//! `import FOLDER` takes that folder as the kit, and `design PART` measures one of the designer's tools.
#![allow(clippy::unwrap_used)]

mod arranging;
mod assets;
mod building;
mod bulk;
#[path = "../end_to_end/display.rs"]
mod display;
mod effects;
mod frames;
mod game;
mod habits;
mod history;
mod idle;
mod importing;
mod language;
mod messages;
mod navigation;
mod particles;
mod process;
mod scripting;
mod server;
mod shipping;
mod snapping;
mod team;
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

/// A name, and what measures it given a folder to work in and the argument after the name.
type Part = (&'static str, fn(&Path, Option<&String>));

const PARTS: [Part; 18] = [
    ("server", |directory, _| server::measure(directory)),
    ("team", |directory, _| team::measure(directory)),
    ("shipping", |directory, _| shipping::measure(directory)),
    ("building", |directory, _| building::measure(directory)),
    ("ui", |directory, _| ui::measure(directory)),
    ("effects", |_, _| effects::measure()),
    ("particles", |directory, _| particles::measure(directory)),
    ("navigation", |directory, _| navigation::measure(directory)),
    ("design", designing),
    ("scripting", |directory, _| {
        language::measure(directory);
        scripting::measure(directory);
    }),
    ("game", |directory, _| game::measure(directory)),
    ("messages", |directory, _| messages::measure(directory)),
    ("import", |directory, kit| importing::measure(directory, kit.map(Into::into))),
    ("assets", assets::measure),
    ("history", history::measure),
    ("bulk", bulk::measure),
    ("idle", |directory, _| idle::measure(directory)),
    ("small", |directory, _| {
        process::measure_empty_project(directory);
        frames::measure_template(directory);
    }),
];

fn main() {
    let words = Vec::from_iter(std::env::args().skip(1).filter(|word| word != "--bench"));
    let directory = tempfile::tempdir_in(env!("CARGO_TARGET_TMPDIR")).unwrap();
    let directory = directory.path();
    println!("| Work | Result |\n| --- | --- |");
    if words.is_empty() {
        PARTS.iter().for_each(|(_, measure)| measure(directory, None));
        [100_000, 1_000_000].into_iter().for_each(|cubes| measure_field(directory, cubes));
    } else if let Some((_, measure)) = PARTS.iter().find(|(name, _)| *name == words[0]) {
        measure(directory, words.get(1));
    } else {
        let names = PARTS.map(|(name, _)| name);
        let size = |word: &String| word.parse().unwrap_or_else(|_| panic!("{word} is no size, nor one of {names:?}"));
        words.iter().map(size).for_each(|cubes| measure_field(directory, cubes));
    }
}

fn measure_field(directory: &Path, cubes: usize) {
    let path = directory.join(format!("field-{cubes}.mud"));
    let project = path.to_str().unwrap();
    let script = concat!(env!("CARGO_MANIFEST_DIR"), "/benchmarks/field.lua");
    process::loam(&["new", project]);
    let built = timed(|| process::loam(&["run", project, script, &cubes.to_string()]));
    report(&format!("{cubes}: build the field with an edit script"), built);
    let played = median(5, || timed(|| process::loam(&["play", project, "--headless", "--frames", "1"])));
    report(&format!("{cubes}: the whole of `loam play --headless --frames 1`"), played);
    measure_xml(&path, cubes);
    measure_edit(&path, cubes);
    frames::measure(&path, cubes);
    process::measure_memory(&path, cubes);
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
