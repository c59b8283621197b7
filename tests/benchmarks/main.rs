//! Measures the figures of `docs/performance.md`: all of them, the field at the sizes given, or one of [`PARTS`].
//! `import FOLDER` takes that folder as the kit, `design PART` measures one of the designer's tools, and `xml` and
//! `shapes` take a size. Words after the sizes choose among the field's sections.
//!
//! With `--cpu`, a time is the processor time of the measuring thread, which a busy machine disturbs less but which leaves
//! out other threads and processes. With `LOAM_BENCH_FIELDS=FOLDER`, fields are built once and kept there.
#![allow(clippy::unwrap_used)]

mod arranging;
mod assets;
mod building;
mod bulk;
#[path = "../end_to_end/display.rs"]
mod display;
mod edits;
mod effects;
mod field;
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
mod searching;
mod server;
mod shapes;
mod shipping;
mod snapping;
mod team;
mod terrain;
mod types;
mod ui;

use std::path::Path;
use std::sync::LazyLock;
use std::time::{Duration, Instant};

use rustix::time::{ClockId, clock_gettime};

#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

/// A name, and what measures it given a folder to work in and the argument after the name.
type Part = (&'static str, fn(&Path, Option<&String>));

const PARTS: [Part; 20] = [
    ("shapes", |directory, size| shapes::measure(directory, size.map_or(1_000_000, |it| it.parse().unwrap()))),
    ("xml", |directory, size| field::measure_xml(directory, size.map_or(100_000, |it| it.parse().unwrap()))),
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
    let words = Vec::from_iter(std::env::args().skip(1).filter(|word| !["--bench", "--cpu"].contains(&word.as_str())));
    let directory = tempfile::tempdir_in(env!("CARGO_TARGET_TMPDIR")).unwrap();
    let directory = directory.path();
    println!("| Work | Result |\n| --- | --- |");
    if words.is_empty() {
        PARTS.iter().for_each(|(_, measure)| measure(directory, None));
        [1000, 100_000, 1_000_000].into_iter().for_each(|cubes| field::measure(directory, cubes, &[]));
    } else if let Some((_, measure)) = PARTS.iter().find(|(name, _)| *name == words[0]) {
        measure(directory, words.get(1));
    } else {
        let sizes = Vec::from_iter(words.iter().map_while(|word| word.parse().ok()));
        assert!(!sizes.is_empty(), "{} is no size, nor one of {:?}", words[0], PARTS.map(|(name, _)| name));
        let sections = &words[sizes.len()..];
        if sections.is_empty() {
            game::measure_movers(directory);
        }
        sizes.into_iter().for_each(|cubes| field::measure(directory, cubes, sections));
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

fn timed(work: impl FnOnce()) -> Duration {
    static COUNTS_CPU: LazyLock<bool> = LazyLock::new(|| std::env::args().any(|word| word == "--cpu"));
    let cpu = || Duration::try_from(clock_gettime(ClockId::ThreadCPUTime)).unwrap();
    let (start, cpu_at_start) = (Instant::now(), COUNTS_CPU.then(cpu));
    work();
    cpu_at_start.map_or_else(|| start.elapsed(), |start| cpu() - start)
}

fn median(runs: usize, measure: impl FnMut() -> Duration) -> Duration {
    let mut times = Vec::from_iter(std::iter::repeat_with(measure).take(runs));
    times.sort();
    times[runs / 2]
}

fn report(work: &str, time: Duration) {
    println!("| {work} | {:.2} ms |", time.as_secs_f64() * 1e3);
}
