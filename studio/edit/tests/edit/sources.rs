use std::fs;

use loam_edit::{ImportOptions, Outcome};
use loam_scene::Key;

use crate::files::grey;
use crate::studio::{Studio, assert_mentions};
use crate::watched::Watched;

fn store(studio: &mut Studio, name: &str, content: &[u8]) -> Key {
    let file = studio.write(name, content);
    studio.import_with(&[file], ImportOptions { sources: true, ..Default::default() })[0].asset.unwrap()
}

#[test]
fn storing_a_source_is_a_choice() {
    let mut studio = Studio::new();
    let file = studio.write("art/hut.blend", "BLENDER");
    assert_mentions(studio.import(&file).error.unwrap(), &["Export"]);
    studio.write("art/notes.txt", "notes");
    studio.write("art/tile.bmp", grey(1));
    let reports = studio.import_with(&[studio.file("art")], ImportOptions { sources: true, ..Default::default() });
    assert_eq!(
        Vec::from_iter(reports.iter().map(|report| report.outcome)),
        [Outcome::Imported, Outcome::Skipped, Outcome::Imported]
    );
    let hut = studio.asset("Sources/hut");
    assert_eq!(studio.file_to_open(hut).unwrap(), file);
}

#[test]
fn the_latest_save_is_written_out_again_when_the_file_is_gone() {
    let mut studio = Studio::new();
    let hut = store(&mut studio, "hut.blend", b"BLENDER 1");
    let mut watched = Watched::new(studio);
    let file = watched.studio.write("hut.blend", "BLENDER 2");
    watched.assert_reloaded_once();
    fs::remove_file(file).unwrap();

    let studio = &mut watched.studio;
    let other = studio.write("game sources/hut.blend", "someone else's");
    let written = studio.file_to_open(hut).unwrap();
    assert_eq!(
        (&written, studio.assets().source_file(hut)),
        (&studio.file("game sources/hut 2.blend"), Some(written.clone()))
    );
    assert_eq!([written, other].map(|file| fs::read_to_string(file).unwrap()), ["BLENDER 2", "someone else's"]);
}

#[test]
fn what_could_run_as_a_program_is_neither_opened_nor_written_out() {
    let mut studio = Studio::new();
    let files: [(&str, &[u8]); 8] = [
        ("a.sh", b"echo"),
        ("b.EXE", b"data"),
        ("c.blend.bat", b"echo"),
        ("d", b"data"),
        ("e.py", b"print()"),
        ("f.blend", b"#!/bin/sh"),
        ("g.psd", b"\x7fELF"),
        ("h.fbx", b"# Note\n[Desktop Entry]\nExec=true"),
    ];
    for (name, content) in files {
        let key = store(&mut studio, name, content);
        assert_mentions(studio.file_to_open(key).unwrap_err(), &["opens only"]);
        fs::remove_file(studio.file(name)).unwrap();
        assert_mentions(studio.file_to_open(key).unwrap_err(), &["opens only"]);
    }
    assert!(!studio.file("game sources").exists());
}

#[test]
#[cfg(unix)]
fn a_link_or_a_folder_in_the_files_place_is_not_opened() {
    let mut studio = Studio::new();
    let (hut, file) = (store(&mut studio, "hut.blend", b"BLENDER"), studio.file("hut.blend"));
    fs::remove_file(&file).unwrap();
    std::os::unix::fs::symlink(studio.write("tool.py", "print()"), &file).unwrap();
    assert_mentions(studio.file_to_open(hut).unwrap_err(), &["tool.py"]);
    fs::remove_file(&file).and(fs::create_dir(&file)).unwrap();
    assert_mentions(studio.file_to_open(hut).unwrap_err(), &["opens only"]);
}

#[test]
fn opening_a_project_takes_in_no_file_but_artwork() {
    let mut studio = Studio::new();
    let (_, hut) = (store(&mut studio, "diary.txt", b"old"), store(&mut studio, "hut.blend", b"old"));
    studio.write("diary.txt", "private");
    studio.write("hut.blend", "BLENDER");
    let mut watched = Watched::new(studio);
    watched.assert_reloaded_once();
    assert_eq!(watched.reports[0].asset, Some(hut));
}

#[test]
fn a_source_too_large_to_hold_goes_in_and_comes_out_whole() {
    let mut studio = Studio::new();
    let content = [&b"BLENDER"[..], &vec![7; 21 << 20], b"ENDB"].concat();
    let hut = store(&mut studio, "hut.blend", &content);
    let exported = |studio: &Studio| {
        loam_edit::Export::of(hut).write(studio.assets(), &studio.file("out.blend")).unwrap();
        fs::read(studio.file("out.blend")).unwrap()
    };
    assert!(exported(&studio) == content);
    studio.restart();
    assert!(exported(&studio) == content);
    assert_eq!(studio.problems(), [""; 0]);
}

#[test]
#[cfg(unix)]
fn a_source_is_not_written_out_through_a_link() {
    let mut studio = Studio::new();
    let hut = store(&mut studio, "hut.blend", b"BLENDER");
    fs::remove_file(studio.file("hut.blend")).and(fs::create_dir(studio.file("elsewhere"))).unwrap();
    std::os::unix::fs::symlink(studio.file("elsewhere"), studio.file("game sources")).unwrap();
    assert_mentions(studio.file_to_open(hut).unwrap_err(), &["game sources", "symbolic link"]);
    assert_eq!(studio.file("elsewhere").read_dir().unwrap().count(), 0);
}

#[test]
fn a_model_that_was_swapped_while_the_project_was_closed_takes_in_no_new_file_from_afar() {
    const NODES: &str = r#"{"mesh": 0}"#;
    let (mut studio, home) = (Studio::new(), Studio::new());
    let model = studio.write_model("hut.gltf", NODES);
    studio.import(&model);
    let photo = home.write("photo.bmp", grey(7));
    studio.write("hut.gltf", crate::files::gltf(NODES, Some(&photo.to_str().unwrap().replace('\\', "/"))));

    let mut watched = Watched::new(studio);
    watched.poll_until(|this| !this.reports.is_empty());
    assert_mentions(&watched.reports[0].warnings[0], &["photo.bmp", "Reimport"]);
    assert!(watched.studio.labels().is_empty());
}

#[test]
fn a_model_that_poses_as_a_source_is_written_out_but_not_read() {
    let mut studio = Studio::new();
    let hut = store(&mut studio, "hut.blend", b"{}");
    fs::remove_file(studio.file("hut.blend")).unwrap();
    studio.while_closed(|path| {
        let mut mud = loam_mud::Mud::open(path).unwrap();
        let mut transaction = mud.transaction().unwrap();
        let mut record = transaction.asset(hut).unwrap().unwrap();
        let extension = record.data.windows(6).position(|it| it == b"\x05blend").unwrap();
        record.data.splice(extension..extension + 6, *b"\x04gltf");
        transaction.put_asset(hut, Some(&record)).unwrap();
        transaction.commit().unwrap();
    });
    assert_eq!(studio.file_to_open(hut).unwrap(), studio.file("game sources/hut.gltf"));
    assert!(!studio.may_read_source(hut));
}
