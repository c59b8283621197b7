//! `kill -9` at random moments. The seed fixes the work and the delays; where a delay lands is up to the machine, so
//! what is asserted holds wherever that is.

use std::fs;
use std::io::{BufRead, BufReader};
use std::process::Stdio;
use std::time::{Duration, Instant};

use loam_edit::Project;
use loam_pack::KeySlot;
use loam_scene::{AssetSource, ContentHash, World};

use super::noise;
use crate::building::{BUILD, packed};
use crate::display::Process;
use crate::support::Desk;

pub(super) const STEPS: &str = include_str!("steps.lua");
const ENTITIES: usize = 100;
const TEXTURES: u64 = 4;
const WORK: [&str; 4] = ["edits", "import", "compact", "build"];

#[derive(Clone, Copy, Default)]
struct Tally {
    kills: usize,
    /// With the project open for writing, or a build's files begun.
    mid_work: usize,
    /// With something in the log or the journal, or a part of a pack written.
    mid_write: usize,
    /// Work that ended before its kill, which is checked too.
    finished: usize,
    /// The delays are drawn from this, which follows how long the work takes.
    span: Duration,
}

struct Soak {
    desk: Desk,
    random: fastrand::Rng,
    tallies: [Tally; 4],
    /// What the project and the last build are known to hold.
    step: u64,
    textures: Vec<ContentHash>,
    built_step: u64,
}

#[test]
fn a_kill_leaves_every_acknowledged_step_no_part_of_another_and_the_last_build() {
    let tallies = Soak::new(1).run(12);
    assert_eq!(tallies[0].mid_work, 3);
}

#[test]
#[ignore = "it takes minutes; './dev soak' runs it"]
fn soak() {
    let setting = |name, usual| std::env::var(name).map_or(usual, |text| text.parse().expect(name));
    let (kills, seed, start) = (setting("SOAK_KILLS", 1000), setting("SOAK_SEED", 1), Instant::now());
    let tallies = Soak::new(seed as u64).run(kills);
    println!("\n{:<8} {:>6} {:>9} {:>10} {:>15}", "Work", "Kills", "Mid-work", "Mid-write", "Finished first");
    for (name, Tally { kills, mid_work, mid_write, finished, .. }) in WORK.iter().zip(tallies) {
        println!("{name:<8} {kills:>6} {mid_work:>9} {mid_write:>10} {finished:>15}");
    }
    println!("{kills} kills with seed {seed} in {:.0?}: no step was lost or torn, and no build", start.elapsed());
}

/// A project that `steps.lua` can run on.
pub(super) fn stepping_desk() -> Desk {
    let desk = Desk::new();
    desk.write("steps.lua", STEPS);
    desk.lua(&format!(
        "for _ = 2, {ENTITIES} do world:CreateEntity('Crate'):CreateComponent('Mesh') end world:CreateEntity('Guest 0')
         Editor.GetSettings().historyMegabytes = 1"
    ));
    desk
}

/// The step that a world is at, which must be all of one.
#[track_caller]
pub(super) fn step_of(world: &World) -> u64 {
    let places = Vec::from_iter(world.entities().map(|(_, entity)| entity.local().position.x as u64));
    assert_eq!(places, vec![places[0]; ENTITIES]);
    assert!(world.entities().any(|(_, entity)| entity.name() == format!("Guest {}", places[0])));
    places[0]
}

/// The last number that `steps.lua` printed after this word.
pub(super) fn last_after(word: &str, lines: &[String]) -> u64 {
    lines.iter().rev().find_map(|line| line.strip_prefix(word)?.trim().parse().ok()).unwrap()
}

impl Soak {
    fn new(seed: u64) -> Self {
        let tallies = [Tally { span: Duration::from_millis(20), ..Tally::default() }; 4];
        let (desk, random) = (stepping_desk(), fastrand::Rng::with_seed(seed));
        let mut soak = Self { desk, random, tallies, step: 0, textures: Vec::new(), built_step: 0 };
        soak.textures = soak.write_textures();
        soak.desk.ok("import", &["art"]);
        soak.desk.ok("include", &["Textures"]);
        soak.write_player();
        soak.desk.ok("build", &BUILD);
        soak
    }

    fn run(mut self, kills: usize) -> [Tally; 4] {
        for work in (0..WORK.len()).cycle().take(kills) {
            let before = self.tallies[work].kills;
            while self.tallies[work].kills == before {
                [Self::edit, Self::import, Self::compact, Self::build][work](&mut self, work);
            }
        }
        self.desk.ok("check", &[]);
        self.tallies
    }

    fn edit(&mut self, work: usize) {
        let mut process = self.start(&["run", "p.mud", "steps.lua", "1e6"], Stdio::piped());
        let mut output = BufReader::new(process.0.stdout.take().unwrap()).lines().map(Result::unwrap);
        let mut lines = Vec::from_iter(output.by_ref().take(2));
        assert!(self.kill(work, process, "p.mud-lock"));
        lines.extend(output);
        let (project, step, textures) = self.reopen();
        assert!([last_after("done", &lines), last_after("begin", &lines)].contains(&step), "{step} after {lines:?}");
        let history = project.history();
        let is_next =
            |step: Option<&loam_edit::Step>, number| step.is_some_and(|it| it.label == format!("Step {number}"));
        assert!(is_next(history.next_undo(), step) || is_next(history.next_redo(), step + 1));
        assert_eq!(textures, self.textures);
        self.step = step;
    }

    fn import(&mut self, work: usize) {
        let new = self.write_textures();
        let process = self.start(&["import", "p.mud", "art"], Stdio::null());
        let was_killed = self.kill(work, process, "p.mud-lock");
        let (_, step, textures) = self.reopen();
        assert!(step == self.step && (textures == new || (was_killed && textures == self.textures)));
        self.textures = textures;
    }

    fn compact(&mut self, work: usize) {
        let process = self.start(&["compact", "p.mud"], Stdio::null());
        self.kill(work, process, "p.mud-lock");
        let (_, step, textures) = self.reopen();
        assert_eq!((step, &textures), (self.step, &self.textures));
    }

    fn build(&mut self, work: usize) {
        const BEGUN: &str = "out/.loam-build/lock";
        let project = Project::open(&self.desk.path("p.mud")).unwrap();
        project.run_script("steps.lua", STEPS, &["1".to_owned()], |_| ()).1.unwrap();
        self.step += 1;
        self.write_player();
        fs::remove_file(self.desk.path(BEGUN)).ok();
        let process = self.start(&[&["build", "p.mud"], &BUILD[..]].concat(), Stdio::null());
        let was_killed = self.kill(work, process, BEGUN);

        let pack = packed(&self.desk);
        let (project, step, textures) = self.reopen();
        assert_eq!((step, &textures), (self.step, &self.textures));
        let built = step_of(&pack.load_world(project.start_world().unwrap()).unwrap());
        assert!(built == step || (was_killed && (self.built_step..step).contains(&built)), "{built} at {step}");
        assert!(fs::read(self.desk.path("out/game")).unwrap().ends_with(b"the end"));
        self.built_step = built;
    }

    /// A quarter of the work is done with the journal of a network share.
    fn start(&mut self, arguments: &[&str], output: Stdio) -> Process {
        let mut command = self.desk.command(arguments);
        command.envs((self.random.u8(..4) == 0).then_some(("LOAM_JOURNAL", "rollback")));
        Process(command.stdout(output).spawn().unwrap())
    }

    /// Kills it some time after `sign` has appeared. Tells whether it was still there to be killed.
    fn kill(&mut self, work: usize, mut process: Process, sign: &str) -> bool {
        let (tally, sign) = (&mut self.tallies[work], self.desk.path(sign));
        while !sign.exists() && process.0.try_wait().unwrap().is_none() {
            std::thread::yield_now();
        }
        std::thread::sleep(tally.span.mul_f64(self.random.f64()));
        process.0.kill().unwrap();
        let status = process.0.wait().unwrap();
        assert!(matches!(status.code(), None | Some(0)), "{} ended with {status}", WORK[work]);
        let is_mid_work = sign.exists();
        let traces = match WORK[work] {
            "build" => ["out/.loam-build/pack.part", "out/.loam-build/game.pack"],
            _ => ["p.mud-wal", "p.mud-journal"],
        };
        let has_traces = traces.iter().any(|name| self.desk.path(name).metadata().is_ok_and(|file| file.len() > 0));
        *if status.success() { &mut tally.finished } else { &mut tally.kills } += 1;
        tally.mid_work += usize::from(is_mid_work);
        tally.mid_write += usize::from(is_mid_work && has_traces);
        // Edits never end, so theirs stays.
        if WORK[work] != "edits" {
            tally.span = tally.span.mul_f64(if is_mid_work { 1.05 } else { 0.6 });
        }
        !status.success()
    }

    /// The project must be free of problems. Also gives its step and its textures.
    fn reopen(&self) -> (Project, u64, Vec<ContentHash>) {
        let project = Project::open(&self.desk.path("p.mud")).unwrap();
        assert_eq!(project.check().unwrap(), []);
        let assets = project.assets().clone();
        let textures = assets.children(assets.find("Textures"));
        let textures = textures.into_iter().map(|key| assets.get(key).unwrap().blob.unwrap()).collect();
        let step = step_of(&assets.world(project.start_world().unwrap()).unwrap());
        (project, step, textures)
    }

    fn write_textures(&mut self) -> Vec<ContentHash> {
        let write = |index| {
            let file = noise(self.random.u64(..), 64);
            self.desk.write(&format!("art/{index}.png"), &file);
            ContentHash::of(&file)
        };
        (0..TEXTURES).map(write).collect()
    }

    /// A small stand-in, which differs each time so that the build replaces it.
    fn write_player(&self) {
        let filling = vec![0; 100_000 + self.step as usize];
        self.desk.write("player", [&filling[..], KeySlot::own().bytes(), b"the end"].concat());
    }
}
