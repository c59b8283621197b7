use loam_edit::{FileReport, ImportBatch, ImportOptions, ImportProgress, Outcome};
use loam_scene::draw::{Resource, ResourceId};
use loam_scene::{AssetSource, Library, Value};

use crate::files::{BOX_AND_LID, gltf, grey, silence, triangles};
use crate::studio::{Studio, assert_mentions};

fn outcomes(reports: &[FileReport]) -> Vec<(&str, Outcome)> {
    let mut all = Vec::from_iter(reports.iter().map(|r| (r.file.file_name().unwrap().to_str().unwrap(), r.outcome)));
    all.sort_by_key(|(name, _)| *name);
    all
}

#[test]
fn each_kind_goes_to_its_folder_in_one_step() {
    let mut studio = Studio::new();
    let empty = studio.snapshot();
    let files = [
        studio.write_model("crate.v2.GLTF", BOX_AND_LID),
        studio.write("Door.lua", "\u{feff}return {\r\n}"),
        studio.write("Tidy.tool.lua", "Editor.Undo()"),
        studio.write("tile.bmp", grey(1)),
    ];
    let reports = studio.import_with(&files, ImportOptions::default());
    assert!(
        reports.iter().all(|r| (r.outcome, &r.error, r.warnings.len()) == (Outcome::Imported, &None, 0)),
        "{reports:?}"
    );
    let paths = Vec::from_iter(reports.iter().map(|report| studio.assets().path(report.asset.unwrap())));
    assert_eq!(paths, ["Models/crate.v2", "Scripts/Door", "Scripts/Tidy.tool", "Textures/tile"]);
    assert_eq!(studio.labels(), ["Import 4 files"]);
    studio.assert_file_matches_memory();
    studio.undo().unwrap();
    studio.snapshot().assert_same(&empty);
}

#[test]
fn a_model_is_a_read_only_type_with_its_parts_beneath_it() {
    let mut studio = Studio::new();
    let file = studio.write_model("crate.gltf", BOX_AND_LID);
    let model = studio.import(&file).asset.unwrap();
    studio.spawn(model);
    studio.restart();
    assert_eq!(studio.outline(), "crate(Box(Lid))");

    let mesh = studio.get(studio.named("Box"), "mesh").as_asset().unwrap();
    let Resource::Mesh(_, data, materials) = studio.assets().resource(ResourceId::Mesh(mesh)).unwrap() else {
        panic!()
    };
    let material = studio.asset("Models/crate/Wood (material)");
    assert_eq!((data.bounds().unwrap().max.x, materials.to_vec()), (2.0, vec![Some(material)]));
    assert_eq!(studio.assets().uses(material), [studio.asset("Models/crate/wood (texture)")]);

    assert_mentions(studio.edit_in(model, |_| Ok(())).unwrap_err(), &["imported model"]);
    assert_mentions(studio.delete("Models/crate/Wood (material)", true).unwrap_err(), &["part of"]);
    assert!(studio.change(move |t| t.move_asset(material, None, "Mine")).is_err());
}

#[test]
fn a_folder_keeps_its_subfolders_and_skips_what_cannot_be_imported() {
    let mut studio = Studio::new();
    studio.write_model("kit/props/crate.gltf", BOX_AND_LID);
    studio.write("kit/readme.txt", "hello");
    studio.write("kit/.git/hook.lua", "return {}");
    let folder = [studio.file("kit")];
    let reports =
        studio.import_with(&folder, ImportOptions { into: Some("Art/Kit".into()), ..ImportOptions::default() });
    let (imported, skipped) = (Outcome::Imported, Outcome::Skipped);
    assert_eq!(
        outcomes(&reports),
        [("crate.gltf", imported), ("readme.txt", skipped), ("triangles.bin", skipped), ("wood.bmp", imported)]
    );
    assert!(reports.iter().all(|report| report.error.is_none()));
    assert!(["Art/Kit/props/crate", "Art/Kit/props/wood"].iter().all(|path| studio.assets().find(path).is_some()));
}

#[test]
fn bad_files_are_refused_by_name_and_leave_the_project_unchanged() {
    let mut studio = Studio::new();
    let before = studio.snapshot();
    let model = gltf(BOX_AND_LID, None);
    studio.write("short/triangles.bin", &triangles(1.0)[..40]);
    std::fs::create_dir(studio.file("hollow")).unwrap();
    for (file, cause) in [
        (studio.write("truncated.gltf", &model[..200]), "truncated.gltf"),
        (studio.write("alone.gltf", &model), "triangles.bin"),
        (studio.write("short/crate.gltf", &model), "cut short"),
        (studio.write("text.png", "not an image"), "image"),
        (studio.write("scene.fbx", "Kaydara"), "export the model as glTF"),
        (studio.write("bell\u{7}.lua", "return {}"), "control character"),
        (studio.file("absent.lua"), "no such file"),
        (studio.file("hollow"), "holds no"),
    ] {
        let report = studio.import(&file);
        assert_eq!((report.outcome, report.asset), (Outcome::Refused, None));
        assert_mentions(report.error.unwrap(), &[file.file_name().unwrap().to_str().unwrap(), cause]);
    }
    studio.snapshot().assert_same(&before);
    assert_eq!(studio.labels(), [""; 0]);
}

#[test]
fn a_refused_file_leaves_nothing_behind_and_the_rest_go_on() {
    let mut studio = Studio::new();
    studio.write("kit/a/Door.lua", "return { speed = 1 }");
    studio.write("kit/b/Door.lua", "return { speed = 2 }");
    studio.write("kit/c/tile.bmp", grey(1));
    let folder = [studio.file("kit")];
    let reports = studio.import_with(&folder, ImportOptions::default());
    let refused = Vec::from_iter(reports.iter().filter(|report| report.outcome == Outcome::Refused));
    assert_eq!((reports.len(), refused.len()), (3, 1));
    assert_mentions(refused[0].error.as_ref().unwrap(), &["b/Door.lua", "unique"]);
    assert_eq!(
        studio.paths()[..6],
        ["Scripts", "Scripts/a", "Scripts/a/Door", "Textures", "Textures/c", "Textures/c/tile"]
    );
}

#[test]
fn another_file_takes_a_path_only_with_replace() {
    let mut studio = Studio::new();
    let [first, second] = [1, 2].map(|n| studio.write(&format!("{n}/Door.lua"), format!("return {{ speed = {n} }}")));
    let script = studio.import(&first).asset.unwrap();
    assert_mentions(studio.import(&second).error.unwrap(), &["Scripts/Door", "1/Door.lua", "--replace"]);
    assert_eq!(studio.default_of(script, "speed"), Value::Number(1.0));

    let reports = studio.import_with(&[second], ImportOptions { replace: true, ..ImportOptions::default() });
    assert_eq!((reports[0].outcome, reports[0].asset), (Outcome::Updated, Some(script)));
    assert_eq!(studio.default_of(script, "speed"), Value::Number(2.0));
    assert_eq!(studio.import(&first).outcome, Outcome::Refused);
}

#[test]
fn replace_never_changes_an_assets_kind_or_drops_a_file_of_the_same_import() {
    let mut studio = Studio::new();
    let files = [("1/tile.bmp", grey(1)), ("2/tile.bmp", grey(2)), ("tile.lua", b"return {}".to_vec())];
    let files = files.map(|(name, bytes)| studio.write(name, bytes));
    let reports =
        studio.import_with(&files, ImportOptions { replace: true, into: Some("Art".into()), ..Default::default() });
    assert_eq!(reports[0].outcome, Outcome::Imported);
    assert_mentions(reports[1].error.as_ref().unwrap(), &["2/tile.bmp", "just been imported"]);
    assert_mentions(reports[2].error.as_ref().unwrap(), &["is a Texture"]);
}

#[test]
fn a_warning_refuses_a_file_only_when_strict() {
    let mut studio = Studio::new();
    let file = [studio.write_model("crate.gltf", BOX_AND_LID)];
    std::fs::remove_file(studio.file("wood.bmp")).unwrap();
    let strict = studio.import_with(&file, ImportOptions { strict: true, ..ImportOptions::default() });
    assert_mentions(strict[0].error.as_ref().unwrap(), &["wood.bmp", "strict"]);
    assert_eq!(studio.labels(), [""; 0]);
    let report = studio.import(&file[0]);
    assert_eq!(report.outcome, Outcome::Imported);
    assert_mentions(&report.warnings[0], &["wood.bmp"]);
}

#[test]
fn a_broken_script_is_stored_with_its_error_and_its_last_good_version() {
    let mut studio = Studio::new();
    let file = studio.write("Door.lua", "return { speed = 1 }");
    let script = studio.import(&file).asset.unwrap();
    studio.write("Door.lua", "return {\n speed = = 2 }");
    for outcome in [Outcome::Updated, Outcome::Unchanged] {
        let report = studio.import(&file);
        assert_eq!(report.outcome, outcome);
        assert_mentions(report.error.unwrap(), &["Door.lua:2", "last good version"]);
    }
    assert_mentions(&studio.assets().script(script).unwrap().text, &["= = 2"]);
    assert_eq!(studio.default_of(script, "speed"), Value::Number(1.0));
}

#[test]
fn scripts_may_come_before_those_that_they_require() {
    let mut studio = Studio::new();
    let texts = [("A", "require('B').speed + require('C').speed"), ("B", "require('C').speed"), ("C", "2")];
    let files =
        texts.map(|(name, speed)| studio.write(&format!("{name}.lua"), format!("return {{ speed = {speed} }}")));
    let reports = studio.import_with(&files, ImportOptions::default());
    assert!(reports.iter().all(|report| report.error.is_none()), "{reports:?}");
    assert_eq!(studio.default_of(reports[0].asset.unwrap(), "speed"), Value::Number(4.0));
}

#[test]
fn reading_counts_its_files_and_can_be_cancelled() {
    let studio = Studio::new();
    let files = ["A.lua", "B.lua"].map(|name| studio.write(name, "return {}"));
    let progress = ImportProgress::default();
    assert!(ImportBatch::read(&files, ImportOptions::default(), &progress).is_some());
    assert_eq!(progress.files(), (2, 2));
    progress.cancel();
    assert!(ImportBatch::read(&files, ImportOptions::default(), &progress).is_none());
}

#[test]
fn a_sound_keeps_its_file_and_its_length() {
    let mut studio = Studio::new();
    let file = studio.write("step.WAV", silence(4000));
    let sound = studio.import(&file).asset.unwrap();
    assert_eq!(studio.import(&file).outcome, Outcome::Unchanged);
    studio.write("step.WAV", &silence(8000)[..3000]);
    assert_mentions(studio.import(&file).error.unwrap(), &["step.WAV", "cut short"]);
    studio.restart();
    assert_eq!(studio.assets().path(sound), "Sounds/step");
    assert_eq!(studio.assets().values(sound).get("seconds"), Some(&Value::Number(0.5)));
    assert_eq!(studio.assets().load_sound(sound), Ok(silence(4000)));
    assert_eq!(studio.problems(), [""; 0]);
}
