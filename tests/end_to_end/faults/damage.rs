use std::fs;

use loam_edit::Project;

use super::noise;
use crate::support::{Desk, assert_mentions};

const PAGE: usize = 4096;

fn change(desk: &Desk, how: impl FnOnce(&mut Vec<u8>)) {
    let mut bytes = fs::read(desk.path("p.mud")).unwrap();
    how(&mut bytes);
    desk.write("p.mud", bytes);
}

fn spoil(bytes: &mut [u8], text: &[u8]) {
    let places = Vec::from_iter((0..bytes.len()).filter(|at| bytes[*at..].starts_with(text)));
    assert!(!places.is_empty());
    places.into_iter().for_each(|at| bytes[at] ^= 1);
}

/// Gives what `recover` said. The result checks clean, and the damaged file is as it was.
#[track_caller]
fn recover(desk: &Desk) -> String {
    let damaged = fs::read(desk.path("p.mud")).unwrap();
    fs::remove_file(desk.path("out.mud")).ok();
    let said = desk.ok("recover", &["out.mud"]);
    assert!(fs::read(desk.path("p.mud")).unwrap() == damaged);
    let checked = desk.raw(&["check", "out.mud"]);
    assert_eq!(checked.code, Some(0), "{said}{checked:?}");
    said
}

#[test]
fn check_names_a_changed_position_and_a_changed_image_and_recover_says_what_is_lost() {
    let desk = Desk::new();
    desk.write("stone.png", noise(1, 16));
    desk.ok("import", &["stone.png"]);
    desk.lua(
        "world:CreateEntity('Kept') world:CreateEntity('Statue').transform.position = Math.Vector3(1234.567, 0, 0)",
    );
    Project::open(&desk.path("p.mud")).unwrap().forget_history();
    desk.ok("compact", &[]);
    let backup = desk.ok("backup", &[]);
    change(&desk, |bytes| {
        spoil(bytes, &1234.567f32.to_le_bytes());
        spoil(bytes, b"IHDR");
    });

    let checked = desk.loam("check", &[]);
    assert_eq!(checked.code, Some(1));
    assert_mentions(
        &checked.out,
        &["Worlds/Main: 'Statue': the file is damaged", "Textures/stone: the file is damaged"],
    );
    assert_mentions(&checked.err, &["loam recover"]);
    assert_mentions(&desk.fails("backup", &[]), &["'p.mud' is damaged: a part of 'Worlds/Main'"]);
    assert_eq!(desk.raw(&["check", backup.trim_end()]).code, Some(0));
    assert_mentions(&recover(&desk), &["1 entity is lost from 'Worlds/Main'", "'Textures/stone' has lost"]);
    assert_mentions(&desk.fails("recover", &["out.mud"]), &["already exists"]);
    assert_mentions(&desk.fails("recover", &["p.mud"]), &["already exists"]);
}

#[test]
fn a_template_is_recovered_without_its_header_its_end_or_any_tenth_of_its_pages() {
    let desk = Desk::with_template("courtyard");
    let (sound, listing) = (fs::read(desk.path("p.mud")).unwrap(), desk.ok("ls", &[]));
    change(&desk, |bytes| bytes[..PAGE].fill(0));
    assert_mentions(&desk.fails("check", &[]), &["not a MUD project", "loam recover"]);
    let listed: serde_json::Value = serde_json::from_str(&desk.loam("check", &["--json"]).out).unwrap();
    assert_mentions(&format!("{} {}", listed[0]["severity"], listed[0]["message"]), &["error", "not a MUD project"]);
    assert_mentions(&recover(&desk), &["Nothing was lost"]);
    assert_eq!(desk.raw(&["ls", "out.mud"]).out, listing);

    desk.write("p.mud", &sound[..sound.len() - PAGE - 100]);
    assert_mentions(&desk.fails("check", &[]), &["shorter than its header says"]);
    recover(&desk);

    for first in 1..=10 {
        desk.write("p.mud", &sound);
        change(&desk, |bytes| bytes.chunks_mut(PAGE).skip(first).step_by(10).for_each(|page| page.fill(0xaa)));
        let checked = desk.loam("check", &["--json"]);
        assert_mentions(&checked.err, &["loam recover"]);
        assert!(checked.code == Some(1) && !checked.out.contains("malformed") && !checked.out.contains("SQLite"));
        recover(&desk);
    }
}

#[test]
fn nothing_is_made_of_a_file_that_holds_no_project() {
    let desk = Desk::bare();
    desk.write("p.mud", noise(1, 64));
    assert_mentions(&desk.fails("recover", &["out.mud"]), &["nothing of a project can be read in 'p.mud'"]);
    assert_eq!(fs::read_dir(desk.path("")).unwrap().count(), 1);
}
