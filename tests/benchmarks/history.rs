//! A history of 50,000 steps, each of which moves one entity. `history STEPS` takes another length.

use std::path::Path;

use egui::{Key as Button, Modifiers};
use glam::DVec3;
use loam_edit::commands::{self, Blueprint, Motion};
use loam_edit::{Asset, Command, Project};
use loam_scene::{Place, Value};

use crate::frames::Window;
use crate::process::loam;
use crate::{median, timed};

pub(crate) fn measure(directory: &Path, length: Option<&String>) {
    let (path, steps) = (directory.join("history.mud"), length.map_or(50_000, |length| length.parse().unwrap()));
    let report = |work: &str, time| crate::report(&format!("{steps} steps: {work}"), time);
    let mut project = Project::create(&path).unwrap();
    let world = project.start_world().unwrap();
    project.run(commands::create(world, "Crate", Blueprint::Empty, Place::LastIn(None), None)).unwrap();
    project.forget_history();
    (0..steps).for_each(|_| lift(&mut project));
    project.close().unwrap();

    report("open and close the project", median(5, || timed(|| drop(Project::open(&path).unwrap()))));
    report("the whole of `loam history`", median(3, || timed(|| loam(&["history", path.to_str().unwrap()]))));
    let mut window = Window::new();
    window.open(&path);
    window.search_palette(">History");
    window.press(Modifiers::NONE, Button::Enter);
    window.time_until_idle();
    report("a frame with the History panel", median(21, || window.frame([])));
    report("a frame with an undo", median(21, || window.press(Modifiers::COMMAND, Button::Z)));
    assert_eq!(window.studio.project().unwrap().history().applied(), steps - 21);
    drop(window);

    let mut project = Project::open(&path).unwrap();
    report("one undo, durable", median(21, || timed(|| project.undo().and_then(|_| project.flush()).unwrap())));
    for (way, travel) in [("start", Project::undo as fn(&mut Project) -> _), ("end", Project::redo)] {
        report(&format!("a jump to the {way}"), timed(|| while travel(&mut project).unwrap().is_some() {}));
        report("from then until it is durable", timed(|| project.flush().unwrap()));
    }
    let durable_edit = |project: &mut Project| {
        timed(|| {
            lift(project);
            project.flush().unwrap();
        })
    };
    report("one edit, durable", median(21, || durable_edit(&mut project)));
    let limit = Command::new("Limit", |transaction| {
        transaction.set_asset_field(Asset::SETTINGS, &["historyMegabytes"], Some(Value::Integer(1)))
    });
    report("trim to a megabyte, durable", timed(|| project.run(limit).and_then(|()| project.flush()).unwrap()));
    assert!(project.history().steps().len() < steps);
    report("one edit that also trims, durable", median(21, || durable_edit(&mut project)));
}

fn lift(project: &mut Project) {
    let key = project.start_world().unwrap();
    let world = project.assets().world(key).unwrap();
    let command = commands::transform(key, &world, world.children(None), Motion::Translate(DVec3::Y * 0.25));
    drop(world);
    project.run(command).unwrap();
}
