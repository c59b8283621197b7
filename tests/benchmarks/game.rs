//! The running game.

use std::path::Path;

use loam_edit::{Command, Project};
use loam_runtime::debug::{Breakpoints, Debugger, Resume, Signal, Stopped};
use loam_runtime::{Game, GameOptions, Services};
use loam_scene::Library;

use crate::{median, report, timed};

const MOVER: &str = include_str!("Mover.lua");

pub(crate) fn measure(directory: &Path) {
    let project = measure_movers(directory);
    let mut game = start_debugged(&project);
    report("The same with a debugger and no breakpoint, as in the editor", median(601, || timed(|| game.step())));

    let (_project, mut game) = start(&directory.join("meshes.mud"), &movers(10_000, "it:CreateComponent('Mesh')"));
    let drawn = median(201, || timed(|| step_and_draw(&mut game)));
    report("The same with a mesh on each, and its draw changes", drawn);

    let (mut project, mut game) = start(&directory.join("reload.mud"), &movers(1000, ""));
    let (key, mut version) = (project.assets().find_script("Mover").unwrap(), 0);
    let reload = median(21, || {
        version += 1;
        let text = MOVER.replace("* dt", &format!("* dt * {version}"));
        let time = timed(|| {
            project.run(Command::new("Edit", move |transaction| transaction.save_script(key, &text))).unwrap();
            game.reload(&[key]);
        });
        step_and_draw(&mut game);
        time
    });
    report("Saving a script and reloading it into 1,000 live instances", reload);

    measure_crowd(&directory.join("crowd.mud"));

    let (_project, mut game) = start(&directory.join("churn.mud"), "world:Spawn('Churn')");
    let [early, late] = [5_000, 25_000].map(|steps| {
        (0..steps).for_each(|_| step_and_draw(&mut game));
        resident_megabytes()
    });
    println!("| Memory after 100,000 and after 600,000 spawns and destroys | {early:.1} MB, {late:.1} MB |");
}

pub(crate) fn measure_movers(directory: &Path) -> Project {
    let (project, mut game) = start(&directory.join("movers.mud"), &movers(10_000, ""));
    report("One step of 10,000 scripted movers", median(601, || timed(|| game.step())));
    project
}

fn movers(count: u32, extra: &str) -> String {
    format!("for i = 1, {count} do local it = world:Spawn('Mover') {extra} end")
}

fn measure_crowd(path: &Path) {
    const CROWD: &str = "local world = Editor.CreateWorld('Worlds/Crowd')
        for i = 1, 100 do
            local animator = world:Spawn(Editor.Asset('Models/Sprout')):GetComponent('Animator')
            animator.clip, animator.startTime = Editor.Asset('Models/Sprout/Run (clip)'), i / 200
        end";
    crate::process::loam(&["new", path.to_str().unwrap(), "--template", "platformer"]);
    let (project, built) = Project::open(path).unwrap().run_script("crowd", CROWD, &[], |_| ());
    built.unwrap();
    let (assets, world) = (project.assets().clone(), project.assets().require("Worlds/Crowd").unwrap());
    let entities = assets.world(world).unwrap();
    let work = format!("One step of 100 running figures, {} entities in all, and their draw changes", entities.len());
    let mut game = Game::start(assets, world, entities, GameOptions::default()).unwrap();
    report(&work, median(201, || timed(|| step_and_draw(&mut game))));
}

pub(crate) fn start(path: &Path, level: &str) -> (Project, Game) {
    let mut project = Project::create(path).unwrap();
    let scripts = Command::new("Add scripts", |transaction| {
        transaction.create_script(None, "Mover", MOVER)?;
        transaction.create_script(None, "Ticker", include_str!("Ticker.lua"))?;
        transaction.create_script(None, "Health", include_str!("Health.lua"))?;
        transaction.create_script(None, "Damage", include_str!("Damage.lua"))?;
        transaction.create_script(None, "Sender", include_str!("Sender.lua"))?;
        transaction.create_script(None, "Churn", include_str!("Churn.lua"))
    });
    project.run(scripts).unwrap();
    let (project, built) =
        project.run_script("level", &format!("local world = Editor.OpenWorld('Worlds/Main') {level}"), &[], |_| ());
    built.unwrap();
    let (assets, world) = (project.assets().clone(), project.start_world().unwrap());
    let mut game = Game::start(assets.clone(), world, assets.world(world).unwrap(), GameOptions::default()).unwrap();
    game.step();
    assert_eq!(game.take_output(), []);
    (project, game)
}

fn start_debugged(project: &Project) -> Game {
    struct Idle;

    impl Debugger for Idle {
        fn stopped(&self, _: &mut Stopped<'_>) -> Resume {
            unreachable!("there is no breakpoint")
        }

        fn take_signal(&self) -> Option<Signal> {
            None
        }
    }

    let (assets, world) = (project.assets().clone(), project.start_world().unwrap());
    let (entities, breakpoints) = (assets.world(world).unwrap(), Breakpoints { on_error: true, ..Default::default() });
    let services = Services { debugger: Some((Box::new(Idle), breakpoints)), ..Services::default() };
    Game::start_with(assets, world, entities, GameOptions::default(), services).unwrap()
}

pub(crate) fn step_and_draw(game: &mut Game) {
    game.step();
    game.draw(&mut |change| _ = std::hint::black_box(change));
    assert_eq!(game.take_output(), []);
}

fn resident_megabytes() -> f64 {
    let pages = std::fs::read_to_string("/proc/self/statm").unwrap();
    pages.split_whitespace().nth(1).unwrap().parse::<f64>().unwrap() * 4096.0 / 1e6
}
