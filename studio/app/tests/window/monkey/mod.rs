//! A seeded monkey uses whatever the window offers, and then undoes it all.

mod hands;
#[path = "../../../../edit/tests/edit/snapshot.rs"]
#[expect(dead_code, reason = "the tests of loam-edit use the rest")]
mod snapshot;
mod whims;

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::hash::{DefaultHasher, Hash, Hasher};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use egui::{Key, Modifiers};
use loam_edit::Project;
use loam_scene::World;
use snapshot::Snapshot;
use tempfile::TempDir;
use whims::WHIMS;

use crate::controls::{self, Control};
use crate::support::Window;

const TEMPLATES: [&str; 5] = ["empty", "courtyard", "platformer", "lunar-cargo", "arena"];

/// Only the long run sets it, since other tests provoke panics in this process.
static HAS_PANICKED: AtomicBool = AtomicBool::new(false);

struct Monkey {
    window: Window,
    seed: u64,
    chance: fastrand::Rng,
    clock: f64,
    controls: Vec<Control>,
    tries: HashMap<String, u64>,
    unnamed: BTreeSet<String>,
    log: Vec<String>,
    /// For each kind of action, how many ran and how many of those made a step.
    tally: BTreeMap<&'static str, (usize, usize)>,
}

#[test]
fn short_run() {
    run(20, 200);
}

#[test]
#[ignore = "it takes minutes; './dev monkey' runs it"]
fn long_run() {
    let number = |name, usual| std::env::var(name).map_or(usual, |text| text.parse().expect(name));
    let report = std::panic::take_hook();
    std::panic::set_hook(Box::new(move |panic| {
        HAS_PANICKED.store(true, Ordering::Relaxed);
        report(panic);
    }));
    run(number("MONKEY_SEED", 1), number("MONKEY_ACTIONS", 2000));
}

#[test]
fn a_confined_editor_stays_in_its_project() {
    let mut window = Window::with(&[], "cube('A')");
    window.harness.state_mut().confine();
    for way_out in [["File", "Close project"], ["File", "Save a copy…"], ["File", "Build now"], ["Team", "Commit"]] {
        window.click(&["Edit", "Select all", "Edit", "Duplicate"]);
        window.undo();
        assert!(!window.shows("confined"));
        window.click(&way_out);
        assert!(window.shows("confined") && window.tree() == "A", "{way_out:?}");
    }
}

/// The seed also picks the template. A game runs in real time, so only even seeds, which stop it at once, repeat exactly.
fn run(seed: u64, actions: u64) {
    let mut monkey = Monkey::new(seed);
    let start = Snapshot::of(monkey.window.project());
    for _ in 0..actions {
        monkey.act();
        if seed.is_multiple_of(2) {
            monkey.stop_game();
        }
    }
    monkey.put_everything_down();
    let (end, steps) = (Snapshot::of(monkey.window.project()), monkey.window.steps().len());
    assert!(!monkey.window.project().check().unwrap().iter().any(loam_edit::Problem::is_damage));
    monkey.assert_project_is(&end);

    monkey.travel("Undo", 0);
    monkey.assert_project_is(&start);
    assert_eq!(monkey.window.project().check().unwrap(), []);
    monkey.travel("Redo", steps);
    monkey.assert_project_is(&end);

    let mut hasher = DefaultHasher::new();
    monkey.log.hash(&mut hasher);
    println!("Seed {seed}: {steps} steps undone and redone. The log's hash is {:016x}", hasher.finish());
    assert!(monkey.unnamed.is_empty(), "controls have no accessible name: {:#?}", monkey.unnamed);
}

impl Monkey {
    fn new(seed: u64) -> Self {
        let directory = Arc::new(TempDir::new().unwrap());
        let (path, template) = (directory.path().join("p.mud"), TEMPLATES[seed as usize % TEMPLATES.len()]);
        let mut loam = std::process::Command::new(env!("CARGO_BIN_EXE_loam"));
        loam.envs(["HOME", "XDG_CONFIG_HOME", "XDG_CACHE_HOME", "TMPDIR"].map(|name| (name, directory.path())));
        let made = loam.arg("new").arg(&path).args(["--template", template]).output().unwrap();
        assert!(made.status.success(), "{made:?}");
        let mut window = Window::on(directory, Some(Project::open(&path).unwrap()));
        window.harness.state_mut().confine();
        // Far past whatever the window's first frames have counted.
        let (chance, clock) = (fastrand::Rng::with_seed(seed), 100_000.0);
        let (controls, tries, unnamed, log, tally) = Default::default();
        let mut monkey = Self { window, seed, chance, clock, controls, tries, unnamed, log, tally };
        monkey.look();
        monkey
    }

    fn act(&mut self) {
        let newest = |window: &Window| window.project().history().steps().last().map(|it| (it.id, it.label.clone()));
        let before = newest(&self.window);
        let weighted = Vec::from_iter(WHIMS.iter().flat_map(|whim| std::iter::repeat_n(whim, whim.1)));
        let kind = loop {
            let (kind, _, whim) = self.chance.choice(&weighted).unwrap();
            self.log.push(format!("{} {kind}", self.log.len() + 1));
            if whim(self).is_some() {
                break kind;
            }
            self.log.pop();
        };
        self.window.hold(Modifiers::NONE);
        self.look();
        let step = newest(&self.window).filter(|step| before.as_ref() != Some(step));
        let (ran, stepped) = self.tally.entry(kind).or_default();
        (*ran, *stepped) = (*ran + 1, *stepped + usize::from(step.is_some()));
        step.into_iter().for_each(|(_, label)| self.note(format!("=> {label}")));
    }

    fn look(&mut self) {
        self.settle();
        assert!(!HAS_PANICKED.load(Ordering::Relaxed), "something has panicked");
        self.controls = controls::on_offer(&self.window);
        let mut before = "";
        for control in &self.controls {
            if control.has_name() {
                before = &control.name;
            } else if !control.is_scenery() {
                self.unnamed.insert(format!("{:?} {:?} after {before:?}", control.role, control.name));
            }
        }
    }

    fn note(&mut self, detail: impl AsRef<str>) {
        let line = self.log.last_mut().unwrap();
        line.extend([" ", detail.as_ref()]);
        // For a frame that never ends, and so never comes to print the log.
        if std::env::var_os("MONKEY_TRACE").is_some() {
            eprintln!("{line}");
        }
    }

    fn shown_world(&self) -> Option<Arc<World>> {
        let project = self.window.project();
        project.world_as_shown(project.selection().world()?).ok()
    }

    fn stop_game(&mut self) {
        if self.activate("Stop") {
            self.look();
        }
    }

    fn put_everything_down(&mut self) {
        self.log.push("then".to_owned());
        self.note("put everything down");
        for _ in 0..3 {
            self.press(Modifiers::NONE, Key::Escape);
            self.look();
            self.stop_game();
            self.activate("Discard all");
            self.look();
        }
    }

    fn travel(&mut self, button: &str, applied: usize) {
        self.note(format!("and {button} until {applied} steps are applied"));
        for _ in 0..2 * self.window.project().history().steps().len() + 10 {
            if self.window.steps().len() == applied {
                return self.look();
            }
            self.activate(button);
            self.settle();
        }
        panic!("{button} is stuck after {:?}", self.window.steps().last());
    }

    #[track_caller]
    fn assert_project_is(&self, expected: &Snapshot) {
        let project = self.window.project();
        project.flush().unwrap();
        Snapshot::of(project).assert_same(expected);
        Snapshot::of(&Project::open_read_only(project.path()).unwrap()).assert_same(expected);
    }
}

impl Drop for Monkey {
    fn drop(&mut self) {
        self.tally.iter().for_each(|(kind, (ran, stepped))| println!("{kind}: {ran} ran, {stepped} made a step"));
        if std::thread::panicking() {
            let last = &self.log[self.log.len().saturating_sub(40)..];
            println!("Seed {} failed. Its last actions:\n{}", self.seed, last.join("\n"));
        }
    }
}
