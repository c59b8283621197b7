use std::fs::{self, File};
use std::io::Write;
use std::path::PathBuf;
use std::time::Duration;

use glam::DVec3;
use loam_edit::commands::{self, Motion};
use loam_edit::{GestureId, StepOrigin};
use loam_scene::{Key, Library, Value};

use crate::files::{BOX_AND_LID, grey, silence, triangles};
use crate::studio::{Studio, assert_mentions};
use crate::watched::Watched;

const FIRST_HALF: &str = "local Door = { speed = 2 }\n";
const SECOND_HALF: &str = "return Door\n";

fn door() -> (Watched, Key, PathBuf) {
    let mut studio = Studio::new();
    let file = studio.write("code/Door.lua", "local Door = { speed = 1 }\nreturn Door\n");
    let script = studio.import(&file).asset.unwrap();
    (Watched::new(studio), script, file)
}

/// Checks that whatever `save` does to the file, the script reloads once, whole.
fn reloads_once(save: impl FnOnce(&mut Watched, PathBuf, String)) {
    let (mut watched, script, file) = door();
    save(&mut watched, file, format!("{FIRST_HALF}{SECOND_HALF}"));
    assert_eq!(watched.studio.default_of(script, "speed"), 1.0.into());
    watched.assert_reloaded_once();
    assert_eq!(watched.studio.default_of(script, "speed"), 2.0.into());
}

#[test]
fn a_save_in_place_reloads_once() {
    reloads_once(|_, file, text| fs::write(file, text).unwrap());
}

#[test]
fn a_save_by_rename_reloads_once() {
    reloads_once(|watched, file, text| fs::rename(watched.studio.write("code/.Door.tmp", text), file).unwrap());
}

#[test]
#[cfg(target_os = "linux")]
fn a_file_that_is_held_open_between_pieces_reloads_once() {
    reloads_once(|watched, file, _| {
        let mut file = File::create(file).unwrap();
        file.write_all(FIRST_HALF.as_bytes()).unwrap();
        watched.pass(1500);
        file.write_all(SECOND_HALF.as_bytes()).unwrap();
    });
}

#[test]
fn a_file_that_is_closed_between_pieces_reloads_once() {
    reloads_once(|watched, file, _| {
        for piece in ["", &FIRST_HALF[..16], &FIRST_HALF[16..]] {
            let mut open = File::options().write(true).truncate(piece.is_empty()).append(!piece.is_empty()).open(&file);
            open.as_mut().unwrap().write_all(piece.as_bytes()).unwrap();
            drop(open);
            watched.pass(200);
        }
        File::options().append(true).open(file).unwrap().write_all(SECOND_HALF.as_bytes()).unwrap();
    });
}

#[test]
fn a_file_that_is_deleted_and_written_a_second_later_reloads_once() {
    reloads_once(|watched, file, text| {
        fs::remove_file(&file).unwrap();
        watched.pass(1000);
        fs::write(file, text).unwrap();
    });
}

#[test]
fn a_file_whose_folder_is_deleted_and_made_again_reloads_once() {
    reloads_once(|watched, file, text| {
        fs::remove_dir_all(file.parent().unwrap()).unwrap();
        watched.pass(1000);
        watched.studio.write("code/Door.lua", text);
    });
}

#[test]
fn a_script_that_stays_broken_is_stored_with_its_error() {
    let (mut watched, script, file) = door();
    fs::write(file, "return {").unwrap();
    watched.pass(1000);
    assert_mentions(watched.reports[0].error.as_ref().unwrap(), &["Door.lua:1", "last good version"]);
    assert_eq!(watched.studio.default_of(script, "speed"), 1.0.into());
}

#[test]
fn a_model_waits_for_a_texture_that_is_deleted_and_written_later() {
    let mut studio = Studio::new();
    let file = studio.write_model("crate.gltf", BOX_AND_LID);
    studio.import(&file);
    let texture = studio.asset("Models/crate/wood (texture)");
    let (before, mut watched) = (studio.assets().get(texture).unwrap().blob, Watched::new(studio));
    fs::remove_file(watched.studio.file("wood.bmp")).unwrap();
    watched.pass(1000);
    watched.pass(1000);
    watched.studio.write("wood.bmp", grey(9));
    watched.assert_reloaded_once();
    assert_ne!(watched.studio.assets().get(texture).unwrap().blob, before);
}

#[test]
fn files_that_changed_while_the_project_was_closed_are_caught_up_with() {
    let mut studio = Studio::new();
    let file = studio.write_model("crate.gltf", BOX_AND_LID);
    studio.import(&file);
    studio.restart();
    studio.write("triangles.bin", [triangles(2.0), vec![0; 4]].concat());
    Watched::new(studio).assert_reloaded_once();
}

#[test]
fn an_undone_reload_stays_undone_and_leaves_the_file_alone() {
    let (mut watched, script, file) = door();
    fs::write(&file, "return { speed = 2 }").unwrap();
    watched.poll_until(|this| !this.reports.is_empty());
    assert_eq!(watched.studio.history().next_undo().unwrap().origin, StepOrigin::Reload);
    assert_eq!(watched.studio.undo().unwrap().unwrap(), "Reload Door.lua");
    assert_eq!(fs::read_to_string(&file).unwrap(), "return { speed = 2 }");

    watched.studio.restart();
    let mut watched = Watched::new(watched.studio);
    // Saving the same bytes again is no change either.
    fs::write(&file, "return { speed = 2 }").unwrap();
    watched.pass(10_000);
    assert_eq!((watched.reports, watched.studio.default_of(script, "speed")), (vec![], 1.0.into()));
}

#[test]
fn a_reload_waits_for_a_drag_to_end() {
    let (mut watched, script, file) = door();
    let entity = watched.studio.add("Crate", None);
    let drag =
        commands::transform(watched.studio.main, &watched.studio.world(), &[entity], Motion::Translate(DVec3::X));
    watched.studio.preview(GestureId::unique(), drag).unwrap();
    fs::rename(watched.studio.write("code/.Door.tmp", "return { speed = 2 }"), file).unwrap();
    watched.poll_until(|this| this.reload.next_poll().is_some());
    watched.now += Duration::from_secs(10);
    watched.poll();
    assert!(watched.studio.gesture().is_some() && watched.studio.assets().script(script).unwrap().text.contains("= 1"));

    watched.studio.commit_gesture();
    watched.poll_until(|this| !this.reports.is_empty());
    assert_eq!(watched.studio.labels()[1..], ["Move Crate", "Reload Door.lua"]);
}

#[test]
fn a_sound_reloads_with_its_new_length() {
    let mut studio = Studio::new();
    let file = studio.write("sounds/step.wav", silence(4000));
    let sound = studio.import(&file).asset.unwrap();
    let mut watched = Watched::new(studio);
    fs::write(file, silence(2000)).unwrap();
    watched.assert_reloaded_once();
    assert_eq!(watched.studio.assets().values(sound).get("seconds"), Some(&Value::Number(0.25)));
}

#[test]
fn models_that_share_a_changed_file_reload_as_one_step() {
    let mut studio = Studio::new();
    let files = ["a.gltf", "b.gltf"].map(|name| studio.write_model(name, BOX_AND_LID));
    studio.import_with(&files, Default::default());
    let mut watched = Watched::new(studio);
    fs::rename(watched.studio.write(".wood.tmp", grey(7)), watched.studio.file("wood.bmp")).unwrap();
    watched.poll_until(|this| !this.reports.is_empty());
    assert_eq!(watched.studio.labels(), ["Reload 2 files"]);
    assert!(watched.reports.iter().all(|report| report.changes == ["Texture changed: wood"]), "{:?}", watched.reports);
}
