//! The code keeps to the table of crates in `docs/architecture.md`, and its modules import each other in no circle.

mod circles;
mod paths;

use std::path::{Path, PathBuf};
use std::process::Command;

use serde_json::Value;

/// What each phrase under "Must not know" rules out: crates by their names, and parts of crates by their paths.
const MEANINGS: &[(&str, &[&str])] = &[
    ("sqlite", &["rusqlite", "loam-mud"]),
    ("sql", &["rusqlite"]),
    ("paths", &["loam-mud"]),
    ("what an asset means", &["loam-scene"]),
    ("what a packet means", &["loam-scene", "loam-pack"]),
    ("files", &["std::fs", "loam-mud"]),
    ("lua", &["mlua", "full_moon", "loam-runtime"]),
    ("gpu", &["wgpu", "eframe", "loam-render", "loam-player"]),
    ("ui", &["egui", "eframe", "winit", "loam-ui-assets"]),
    ("egui", &["egui", "eframe", "loam-ui-assets"]),
    ("windows", &["winit", "eframe"]),
    ("sound devices", &["kira", "cpal", "alsa"]),
    ("undo", &["loam-mud", "loam-edit"]),
    ("importers", &["loam-formats"]),
    ("the project", &["loam-mud", "loam-edit"]),
    ("the project file", &["rusqlite", "loam_mud::Mud", "loam_mud::Reader", "loam_mud::Transaction"]),
    // The compiler sees to that.
    ("private items", &[]),
];

/// The one circle that `docs/architecture.md` allows, and gives the reason for.
const KNOT: (&str, &[&str]) = ("loam-runtime", &["api", "debug", "game", "vm"]);

/// A row of the table.
struct Crate {
    folder: PathBuf,
    name: String,
    must_not_know: Vec<String>,
}

fn workspace() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR")).parent().unwrap()
}

fn table() -> Vec<Crate> {
    let page = std::fs::read_to_string(workspace().join("docs/architecture.md")).unwrap();
    let rows = page.lines().skip_while(|line| !line.starts_with("| Folder | Crate |")).skip(2);
    let read = |row: &str| {
        let cells = Vec::from_iter(row.split('|').map(|cell| cell.trim().trim_matches('`')));
        let must_not_know = cells[4].split(", ").map(str::to_lowercase).collect();
        Crate { folder: workspace().join(cells[1]), name: cells[2].to_owned(), must_not_know }
    };
    rows.take_while(|line| line.starts_with('|')).map(read).collect()
}

/// Each crate of the workspace, as Cargo describes it.
fn packages() -> Vec<Value> {
    let arguments = ["metadata", "--no-deps", "--offline", "--format-version=1"];
    let output = Command::new(env!("CARGO")).args(arguments).current_dir(workspace()).output().unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    serde_json::from_slice::<Value>(&output.stdout).unwrap()["packages"].as_array().unwrap().clone()
}

/// Without those that only its tests use.
fn dependencies<'a>(packages: &'a [Value], name: &str) -> Vec<&'a str> {
    let package = packages.iter().find(|package| package["name"] == name).unwrap();
    let all = package["dependencies"].as_array().unwrap().iter();
    all.filter(|it| it["kind"] != "dev").map(|it| it["name"].as_str().unwrap()).collect()
}

#[test]
fn each_crate_is_in_the_table_and_depends_only_on_those_above_it() {
    let (table, packages) = (table(), packages());
    assert_eq!(table.len(), packages.len(), "docs/architecture.md needs one row for each crate");
    for (index, row) in table.iter().enumerate() {
        let used = dependencies(&packages, &row.name);
        let below = table[index..].iter().map(|it| it.name.as_str()).find(|name| used.contains(name));
        assert_eq!(below, None, "{} depends on a crate below it", row.name);
    }
}

#[test]
fn no_crate_uses_what_it_must_not_know() {
    let (packages, mut faults) = (packages(), Vec::new());
    for row in table().iter().filter(|row| row.folder.join("src").is_dir()) {
        let (used, sources) = (dependencies(&packages, &row.name), paths::sources(&row.folder.join("src")));
        for phrase in &row.must_not_know {
            let meaning = MEANINGS.iter().find(|(known, _)| known == phrase);
            for banned in meaning.unwrap_or_else(|| panic!("say in MEANINGS what '{phrase}' rules out")).1 {
                let prefix = Vec::from_iter(banned.split("::").map(str::to_owned));
                let mut mentions = sources.iter().flat_map(|source| &source.mentions);
                if used.contains(banned) || (prefix.len() > 1 && mentions.any(|it| it.path.starts_with(&prefix))) {
                    faults.push(format!("{} uses {banned}, but must not know {phrase}", row.name));
                }
            }
        }
    }
    assert!(faults.is_empty(), "{faults:#?}");
}

#[test]
fn no_modules_import_each_other_in_a_circle() {
    for row in table().iter().filter(|row| row.folder.join("src").is_dir()) {
        let (sources, knot) = (paths::sources(&row.folder.join("src")), if row.name == KNOT.0 { KNOT.1 } else { &[] });
        let circle = circles::find(&sources, knot);
        assert!(circle.is_empty(), "{} has a circle: {circle:#?}", row.name);
        for module in knot {
            let others = Vec::from_iter(knot.iter().copied().filter(|other| other != module));
            assert!(!circles::find(&sources, &others).is_empty(), "{module} is free now, so take it out of KNOT");
        }
    }
}

#[test]
fn a_circle_is_found_however_its_paths_are_written() {
    let circle_with = |low: &str| {
        let src = tempfile::tempdir().unwrap();
        std::fs::create_dir(src.path().join("low")).unwrap();
        for (file, text) in [
            ("lib.rs", "mod high; mod low; mod middle; pub use high::{Tower, Spire as Top};"),
            ("high.rs", "use crate::middle::Floor;"),
            ("middle.rs", "use super::low::Cellar;"),
            ("low/mod.rs", low),
        ] {
            std::fs::write(src.path().join(file), text).unwrap();
        }
        circles::find(&paths::sources(src.path()), &[]).len()
    };
    for low in [
        "use crate::high::Tower;",
        "use crate::{low::Cellar, Tower};",
        "use crate::Top;",
        "use super::high::*;",
        "mod inner { use super::super::Tower; }",
        "fn f() { println!(\"{}\", crate::Tower::<u8>::new()); }",
    ] {
        assert_eq!(circle_with(low), 3, "{low}");
    }
    for low in
        ["/// See [`crate::Tower`].\nstruct Cellar;", "mod inner { use super::Tower; }", "use other::high::Tower;"]
    {
        assert_eq!(circle_with(low), 0, "{low}");
    }
}
