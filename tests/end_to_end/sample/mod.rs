//! The sample project of each released format, which every later version must read. See `docs/formats.md`.

mod description;

use std::path::{Path, PathBuf};
use std::process::Command;

use loam_edit::Project;
use loam_scene::AssetKind;

use crate::support::{Desk, assert_mentions};

/// The folders in `tests/sample`, oldest first.
const FORMATS: [&str; 1] = ["format-1"];

fn stored(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("sample").join(name)
}

fn copy_of(format: &str) -> Desk {
    let desk = Desk::bare();
    desk.write("p.mud", std::fs::read(stored(format).join("sample.mud")).unwrap());
    desk
}

#[track_caller]
fn assert_holds_the_sample(desk: &Desk, format: &str) {
    let found = description::of(&Project::open_read_only(&desk.path("p.mud")).unwrap());
    let expected = std::fs::read_to_string(stored(&format!("{format}.txt"))).unwrap_or_default();
    if found != expected {
        let file = Path::new(env!("CARGO_TARGET_TMPDIR")).join(format!("{format}.txt"));
        std::fs::write(&file, &found).unwrap();
        let first = found.lines().zip(expected.lines()).find(|(found, expected)| found != expected);
        panic!("this is not what {format}.txt describes; all of it is in {}\n{first:#?}", file.display());
    }
    desk.ok("check", &[]);
    assert_eq!(desk.ok("play", &["--headless", "--frames", "5"]), "Gate\t2\tangry\t1\n");
}

#[test]
fn the_newest_sample_has_every_kind_of_asset() {
    let desk = copy_of(FORMATS[FORMATS.len() - 1]);
    let project = Project::open(&desk.path("p.mud")).unwrap();
    for kind in AssetKind::ALL {
        assert!(!project.assets().of_kind(*kind).is_empty(), "the sample has no {kind}");
    }
}

#[test]
fn its_project_file_opens_and_its_history_still_goes_both_ways() {
    for format in FORMATS {
        let desk = copy_of(format);
        assert_mentions(&desk.ok("redo", &[]), &["Sounds/bell"]);
        assert!(desk.paths().contains(&"Sounds/bell".to_owned()));
        desk.ok("undo", &[]);
        assert_holds_the_sample(&desk, format);

        let earlier = desk.steps() - 1;
        (0..earlier).for_each(|_| drop(desk.ok("undo", &[])));
        assert_eq!(desk.paths(), ["Worlds/Main"]);
        (0..earlier).for_each(|_| drop(desk.ok("redo", &[])));
        assert_holds_the_sample(&desk, format);
    }
}

#[test]
fn its_xml_imports() {
    for format in FORMATS {
        let desk = Desk::new();
        desk.ok("import", &[stored(format).join("xml/sample.xml").to_str().unwrap()]);
        assert_holds_the_sample(&desk, format);
    }
}

#[test]
fn its_repository_clones() {
    for format in FORMATS {
        let (desk, mut git) = (Desk::bare(), Command::new("git"));
        desk.isolate_git(&mut git);
        git.args(["clone", "--bare"]).arg(stored(format).join("sample.bundle")).arg(desk.path("remote.git"));
        assert!(git.output().unwrap().status.success());
        let cloned = desk.raw(&["clone", "remote.git", "p.mud"]);
        assert_eq!(cloned.code, Some(0), "{cloned:?}");
        assert_holds_the_sample(&desk, format);
    }
}
