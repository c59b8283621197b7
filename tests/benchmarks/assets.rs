//! A project of very many assets. `assets COUNT` measures only that size.
//!
//! Half lie directly in `Crowd`, and the rest in `Library`, in folders of 500. They are textures, and materials that
//! each use one. One asset in 2,000 is a script.

use std::path::Path;

use egui::{Event, Key as Button, Modifiers};
use loam_edit::{Command, ImportBatch, ImportProgress, Project, Transaction};
use loam_scene::draw::Image;
use loam_scene::{AssetKind, Key, Value};

use crate::frames::Window;
use crate::process::{loam, peak_memory_once_idle};
use crate::{median, timed};

const PACK: usize = 500;
/// How many materials use the texture whose users are asked for.
const USERS: usize = 100;

pub(crate) fn measure(directory: &Path, size: Option<&String>) {
    for count in size.map_or(vec![1_000, 1_000_000], |size| vec![size.parse().unwrap()]) {
        let path = directory.join(format!("assets-{count}.mud"));
        build(&path, count);
        measure_project(&path, count);
        measure_commands(path.to_str().unwrap(), count);
        measure_window(&path, count);
        let display = crate::display::Display::start(None);
        let memory = peak_memory_once_idle(&display.open(crate::process::editor(&path)));
        println!("| {count} assets: peak memory of the editor | {memory} MB |");
    }
}

fn build(path: &Path, count: usize) {
    let (mut project, image) = (Project::create(path).unwrap(), path.with_file_name("tile.png"));
    std::fs::write(&image, loam_formats::encode_png(&Image { width: 1, height: 1, pixels: vec![200; 4] })).unwrap();
    let import = ImportBatch::read(&[image], Default::default(), &ImportProgress::default()).unwrap();
    let tile = project.run(import.into_command()).unwrap()[0].asset.unwrap();
    for (step, pairs) in Vec::from_iter(0..count / 2).chunks(10_000).map(<[_]>::to_vec).enumerate() {
        let add = move |transaction: &mut Transaction<'_>| {
            pairs.into_iter().try_for_each(|pair| add_pair(transaction, tile, pair, count))
        };
        project.run(Command::new(format!("Add {step}"), add)).unwrap();
    }
    project.forget_history();
    project.close().unwrap();
}

fn add_pair(transaction: &mut Transaction<'_>, tile: Key, pair: usize, count: usize) -> loam_edit::Result<()> {
    let in_library = pair.checked_sub(count / 4).map(|place| format!("Library/Pack {}", 2 * place / PACK));
    let folder = transaction.folders(in_library.as_deref().unwrap_or("Crowd"))?;
    let texture = transaction.duplicate_asset(tile)?;
    transaction.move_asset(texture, folder, &format!("Texture {pair}"))?;
    let material = transaction.create(folder, &format!("Material {pair}"), AssetKind::Material)?;
    if pair % 1000 == 999 {
        let scripts = transaction.folders("Scripts")?;
        transaction.create_script(scripts, &format!("Class{pair}"), include_str!("Mover.lua"))?;
    }
    transaction.set_asset_field(material, &["texture"], Some(Value::Asset(if pair < USERS { tile } else { texture })))
}

/// Each on a project that has just been opened.
fn measure_project(path: &Path, count: usize) {
    let report = |work: &str, time| crate::report(&format!("{count} assets: {work}"), time);
    let afresh = |work: &dyn Fn(&mut Project)| {
        median(5, || {
            let mut project = Project::open(path).unwrap();
            timed(|| work(&mut project))
        })
    };
    let mut opened = None;
    let opening = median(5, || {
        opened = None;
        timed(|| opened = Some(Project::open(path).unwrap()))
    });
    drop(opened);
    report("open the project", opening);
    let list = |project: &Project, folder| project.assets().list(project.assets().find(folder)).len();
    report("list a folder of 500", afresh(&|project| assert_eq!(list(project, "Library/Pack 0"), PACK)));
    report("list the folder that holds half", afresh(&|project| assert_eq!(list(project, "Crowd"), count / 2)));
    let users = |project: &Project| project.assets().used_by(project.assets().find("Textures/tile").unwrap()).len();
    report("used-by, with 100 users", afresh(&|project| assert_eq!(users(project), USERS)));
    report("move the folder that holds half, durable", afresh(&|project| move_to_and_fro(project, "Crowd")));
    report("move an asset out of it or back, durable", {
        let mut project = Project::open(path).unwrap();
        let material = project.assets().find("Worlds/Crowd/Material 0").unwrap();
        let mut places = ["Library", "Worlds/Crowd"].into_iter().cycle();
        median(6, || timed(|| move_to(&mut project, material, places.next().unwrap())))
    });
}

fn move_to_and_fro(project: &mut Project, name: &str) {
    let (at_top, inside) = (project.assets().find(name), project.assets().find(&format!("Worlds/{name}")));
    move_to(project, at_top.or(inside).unwrap(), if at_top.is_some() { "Worlds" } else { "/" });
}

fn move_to(project: &mut Project, key: Key, to: &'static str) {
    project.run(Command::new("Move", move |transaction| transaction.move_to_path(key, to))).unwrap();
    project.flush().unwrap();
}

fn measure_commands(project: &str, count: usize) {
    let report = |work: &str, time| crate::report(&format!("{count} assets: the whole of {work}"), time);
    report("`loam ls` on a folder of 500", median(5, || timed(|| loam(&["ls", project, "Library/Pack 0"]))));
    report("`loam deps`", median(5, || timed(|| loam(&["deps", project, "Textures/tile"]))));
    let mut moves = [["Worlds/Crowd", "Crowd"], ["Crowd", "Worlds"]].into_iter().cycle();
    let moving = median(5, || {
        let [from, to] = moves.next().unwrap();
        timed(|| loam(&["mv", project, from, to]))
    });
    report("`loam mv` on the folder that holds half", moving);
    report("`loam play` for a frame", median(3, || timed(|| loam(&["play", project, "--headless", "--frames", "1"]))));
}

fn measure_window(path: &Path, count: usize) {
    let report = |work: &str, time| crate::report(&format!("{count} assets, in the window: {work}"), time);
    let mut window = Window::new();
    // The first frame of all compiles shaders.
    window.open(path);
    window.frame([]);
    let opening = median(5, || {
        window.close();
        timed(|| window.open(path))
    });
    report("open, until nothing is awaited", opening);
    let exists = |window: &Window, path| window.studio.project().unwrap().assets().find(path).is_some();
    let mut keys = [(Button::Z, false), (Button::Y, true)].into_iter().cycle();
    let moving = median(6, || {
        let (key, is_at_top) = keys.next().unwrap();
        let time = window.press(Modifiers::COMMAND, key);
        assert_eq!(exists(&window, "Crowd"), is_at_top);
        time.max(window.time_until_idle().1)
    });
    report("the longest frame as undo moves the folder that holds half", moving);

    let (first, while_searching) = window.search_palette("#Material 7");
    window.press(Modifiers::NONE, Button::Escape);
    report("the first search of the palette", first);
    report("a later search", window.search_palette("#Material 123").0);
    let choosing = window.press(Modifiers::NONE, Button::Enter);
    let (listing, while_listing) = window.time_until_idle();
    report("show an asset in the folder that holds half", choosing + listing);
    report("the longest frame of those", while_searching.max(choosing).max(while_listing));
    report("a frame with that folder on show", median(21, || window.frame([])));

    window.press(Modifiers::NONE, Button::F2);
    window.time_until_idle();
    window.frame([Event::Text("Material 123 renamed".into())]);
    let renaming = window.press(Modifiers::NONE, Button::Enter);
    assert!(exists(&window, "Crowd/Material 123 renamed"));
    report("the longest frame of renaming it", renaming.max(window.time_until_idle().1));
}
