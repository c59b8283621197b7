//! The shapes that break editors: very many siblings, a very long chain, and types nested as deep as they may be.

use std::path::Path;
use std::time::Duration;

use egui::{Event, Key, Modifiers};
use loam_edit::{Project, commands};

use crate::frames::{Window, key_press};
use crate::process::loam;
use crate::{edits, field, median, report, timed};

const CHAIN: usize = 10_000;
const INSTANCES: usize = 1000;

pub(crate) fn measure(directory: &Path, siblings: usize) {
    for (shape, size, title) in [
        ("chain", CHAIN, format!("A chain {CHAIN} deep")),
        ("types", INSTANCES, format!("{INSTANCES} instances of types 32 deep")),
        ("siblings", siblings, format!("{siblings} siblings")),
    ] {
        let path = directory.join(format!("{shape}.mud"));
        let (project, script) = (path.to_str().unwrap(), concat!(env!("CARGO_MANIFEST_DIR"), "/benchmarks/shapes.lua"));
        loam(&["new", project]);
        report(&format!("{title}: build it"), timed(|| loam(&["run", project, script, shape, &size.to_string()])));
        field::measure_play(&path, &title, 1);
        for extension in ["xml", "glb"] {
            let file = path.with_extension(extension);
            let exporting = timed(|| loam(&["export", project, "Worlds/Main", file.to_str().unwrap()]));
            report(&format!("{title}: export as {extension}"), exporting);
            std::fs::remove_file(file).unwrap();
        }
        if shape == "types" {
            measure_innermost_type(&path, &title);
        }
        measure_window(&path, &title, shape, size);
    }
}

fn measure_window(path: &Path, title: &str, shape: &str, size: usize) {
    let mut window = Window::without_picture();
    report(&format!("{title}: open, without the picture"), window.reopen(path));
    window.unfold_tree();
    match shape {
        "chain" => edits::measure_one(&mut window, title, [size - 1, size - 3].map(|index| format!("e{index}"))),
        "siblings" => {
            edits::measure_one(&mut window, title, [50, 48].map(|index| format!("e{index}")));
            edits::measure_many(&mut window, title, size.min(10_000));
        }
        _ => {}
    }
    edits::measure_select_all(&mut window, title);
    let cost = |window: &mut Window, frames: Vec<Vec<Event>>| {
        frames.into_iter().chain([Vec::new()]).map(|events| window.frame(events)).sum::<Duration>()
    };
    let delete = |_: &mut Window| vec![key_press(Modifiers::NONE, Key::Delete)];
    edits::report_with_undo(&mut window, &format!("{title}: delete all"), 1, &cost, &delete);
}

fn measure_innermost_type(path: &Path, title: &str) {
    let mut project = Project::open(path).unwrap();
    let assets = project.assets().clone();
    assets.world(project.start_world().unwrap()).unwrap();
    let (key, mut values) = (assets.require("Types/t0").unwrap(), [false, true].into_iter().cycle());
    let root = assets.world(key).unwrap().root().unwrap();
    let editing = median(4, || {
        let command = commands::set_property("Set".into(), key, &[root], "active", values.next().unwrap().into());
        timed(|| project.run(command).unwrap())
    });
    report(&format!("{title}: change the innermost type"), editing);
}
