//! The field: a world of cubes in groups of 100, at any size.

use std::path::{Path, PathBuf};

use glam::DVec3;
use loam_edit::Project;
use loam_edit::commands::{self, Motion};

use crate::frames::{self, Window};
use crate::process::{self, loam};
use crate::{edits, median, report, searching, timed};

const SECTIONS: [&str; 8] = ["play", "saving", "one", "search", "open", "frames", "many", "memory"];

/// With no `sections`, all of them.
pub(crate) fn measure(directory: &Path, cubes: usize, sections: &[String]) {
    assert!(sections.iter().all(|it| SECTIONS.contains(&it.as_str())), "the sections are {SECTIONS:?}");
    let wants = |section: &str| sections.is_empty() || sections.iter().any(|it| it == section);
    let (path, title) = (build(directory, cubes), cubes.to_string());
    if wants("play") {
        measure_play(&path, &title, 5);
    }
    if wants("saving") {
        measure_saving(&path, cubes);
    }
    if wants("one") || wants("search") {
        let mut window = Window::without_picture();
        window.open(&path);
        window.unfold_tree();
        if wants("one") {
            let middle = cubes / 200 * 100;
            edits::measure_one(&mut window, &title, [middle + 50, middle + 48].map(|index| format!("e{index}")));
        }
        if wants("search") {
            searching::measure(&mut window, cubes);
        }
    }
    if wants("open") || wants("frames") || wants("many") {
        let mut window = Window::new();
        let opening = median(if wants("open") { 3 } else { 1 }, || window.reopen(&path));
        report(&format!("{cubes}: open, up to the first frame"), opening);
        window.unfold_tree();
        if wants("frames") {
            frames::measure(&mut window, cubes);
        }
        if wants("many") {
            edits::measure_select_all(&mut window, &title);
            edits::measure_many(&mut window, &title, cubes.min(10_000));
        }
    }
    if wants("memory") {
        process::measure_memory(&path, cubes);
    }
    std::fs::remove_file(path).unwrap();
}

pub(crate) fn measure_play(path: &Path, title: &str, runs: usize) {
    let played = median(runs, || timed(|| loam(&["play", path.to_str().unwrap(), "--headless", "--frames", "1"])));
    report(&format!("{title}: the whole of `loam play --headless --frames 1`"), played);
}

pub(crate) fn measure_xml(directory: &Path, cubes: usize) {
    let path = build(directory, cubes);
    let (xml, copy) = (path.with_extension("xml"), path.with_extension("copy.mud"));
    let [project, xml, copy] = [&path, &xml, &copy].map(|path| path.to_str().unwrap());
    report(&format!("{cubes}: export the game as XML"), timed(|| loam(&["export", project, ".", xml])));
    loam(&["new", copy]);
    report(&format!("{cubes}: import that into a new project"), timed(|| loam(&["import", copy, xml])));
    std::fs::remove_file(project).unwrap();
}

fn build(directory: &Path, cubes: usize) -> PathBuf {
    let name = format!("field-{cubes}.mud");
    let (path, kept) =
        (directory.join(&name), std::env::var_os("LOAM_BENCH_FIELDS").map(|it| Path::new(&it).join(name)));
    if let Some(kept) = kept.as_ref().filter(|kept| kept.exists()) {
        std::fs::copy(kept, &path).unwrap();
        return path;
    }
    let (project, script) = (path.to_str().unwrap(), concat!(env!("CARGO_MANIFEST_DIR"), "/benchmarks/field.lua"));
    loam(&["new", project]);
    let built = timed(|| loam(&["run", project, script, &cubes.to_string()]));
    report(&format!("{cubes}: build the field with an edit script"), built);
    kept.inspect(|kept| _ = std::fs::copy(&path, kept).unwrap());
    path
}

fn measure_saving(path: &Path, cubes: usize) {
    let mut project = Project::open(path).unwrap();
    let (key, assets) = (project.start_world().unwrap(), project.assets().clone());
    let cube = assets.world(key).unwrap().walk(None).nth(100).unwrap();
    let raise = |project: &mut Project| {
        let command = commands::transform(key, &assets.world(key).unwrap(), &[cube], Motion::Translate(DVec3::Y));
        project.run(command).unwrap();
    };
    let moving = median(51, || {
        project.flush().unwrap();
        timed(|| raise(&mut project))
    });
    println!("| {cubes}: move one entity, with an undo step | {:.3} ms |", moving.as_secs_f64() * 1e3);
    project.flush().unwrap();
    let durable = median(51, || {
        timed(|| {
            raise(&mut project);
            project.flush().unwrap();
        })
    });
    report(&format!("{cubes}: one edit, durable"), durable);
}
