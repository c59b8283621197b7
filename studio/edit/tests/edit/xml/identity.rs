//! Which asset of a project each of a file's becomes.

use loam_edit::{ImportOptions, Outcome};
use loam_scene::{AssetKind, Library};

use super::{QUAY, SAIL};
use crate::studio::{Studio, assert_mentions};

#[test]
fn the_same_file_again_keeps_every_key_wherever_its_assets_have_moved() {
    let mut studio = Studio::with_harbour();
    studio.move_to("Worlds/Quay", "Levels/First").unwrap();
    studio.move_to("Scripts/Sail", "Code/Canvas").unwrap();
    studio.restart();
    let (game, before, dawn) = (studio.file("harbour/game.xml"), studio.snapshot(), studio.named("Dawn"));
    assert_eq!((studio.take_in(&game).outcome, studio.labels().len()), (Outcome::Unchanged, 3));
    studio.snapshot().assert_same(&before);

    studio.write("harbour/levels/quay.xml", QUAY.replace("<object", "<entity name='Gull'/><object"));
    assert_eq!(studio.take_in(&game).outcome, Outcome::Updated);
    assert_eq!((studio.main, studio.named("Dawn")), (studio.asset("Levels/First"), dawn));
    assert!(studio.outline().starts_with("Gull, Dawn"));
}

#[test]
fn another_file_takes_a_path_only_when_told_to() {
    let mut studio = Studio::with_harbour();
    let (quay, other) = (studio.main, studio.write("quay.xml", "<world><entity name='Other'/></world>"));
    assert_mentions(studio.refusal(&other), &["'Worlds/Quay' already exists", "--replace"]);
    let into = ImportOptions { into: Some("Drafts".into()), ..ImportOptions::default() };
    assert_eq!(studio.import_with(std::slice::from_ref(&other), into)[0].asset, Some(studio.asset("Drafts/quay")));
    let replace = ImportOptions { into: Some("Worlds".into()), replace: true, ..ImportOptions::default() };
    assert_eq!(studio.import_with(&[other], replace)[0].asset, Some(quay));
    assert_eq!(studio.outline(), "Other");
}

#[test]
fn an_export_under_another_name_is_a_copy_that_shares_what_it_uses() {
    let mut studio = Studio::with_harbour();
    let (quay, count, outline) = (studio.main, studio.paths().len(), studio.outline());
    let (path, _) = studio.export(quay, "Spare.xml");
    studio.take_in(&path);
    assert_eq!(studio.main, studio.asset("Worlds/Spare"));
    assert_ne!(studio.main, quay);
    assert_eq!((studio.paths().len(), studio.outline()), (count + 1, outline));
    assert_eq!(studio.take_in(&path).outcome, Outcome::Unchanged);
    studio.assert_file_matches_memory();
}

#[test]
fn an_old_export_does_not_take_back_changes_to_what_it_uses() {
    let mut studio = Studio::with_harbour();
    let (path, _) = studio.export(studio.main, "Quay.xml");
    let newer = format!("-- Newer\n{SAIL}");
    let (script, boat) = (studio.save_script("Sail", &newer), studio.asset("Types/Boat"));
    studio.edit_in(boat, |editor| editor.create_entity("Anchor", loam_scene::Place::LastIn(None))).unwrap();
    let report = studio.take_in(&path);
    assert_eq!((report.outcome, report.warnings.len()), (Outcome::Unchanged, 2));
    assert_mentions(report.warnings.concat(), &["'Scripts/Sail' differs", "'Types/Boat' differs"]);
    assert!(studio.outline().contains("Anchor") && *studio.assets().script(script).unwrap().text == *newer);

    studio.import_with(&[path], ImportOptions { replace: true, ..ImportOptions::default() });
    assert!(!studio.outline().contains("Anchor") && *studio.assets().script(script).unwrap().text == *SAIL);
}

#[test]
fn a_newer_export_updates_what_the_older_one_brought() {
    let (mut source, mut target) = (Studio::with_harbour(), Studio::new());
    target.take_in(&source.export(source.main, "Quay.xml").0);
    source
        .edit_in(source.asset("Types/Boat"), |editor| editor.create_entity("Anchor", loam_scene::Place::LastIn(None)))
        .unwrap();
    let report = target.take_in(&source.export(source.main, "Quay.xml").0);
    assert_eq!(report.changes, ["Updated Types/Boat"]);
    assert_eq!(target.outline(), source.outline());
}

#[test]
fn a_key_that_belongs_to_something_else_is_not_taken() {
    let mut studio = Studio::new();
    let material = studio.create("Materials/Tar", AssetKind::Material);
    let text = format!(
        "<game><type name='Buoy' key='{material}'/><world name='W'><entity type='#{material}'/></world></game>"
    );
    studio.take_in_text("g.xml", &text);
    assert_eq!(studio.assets().kind(material), Some(AssetKind::Material));
    assert_eq!(studio.entity(studio.named("Buoy")).instance_of(), Some(studio.asset("Types/Buoy")));
}

#[test]
fn an_export_still_imports_with_its_keys_left_out() {
    let (source, mut target) = (Studio::with_harbour(), Studio::new());
    let (_, text) = source.export(source.main, "Quay.xml");
    let mut pieces = text.split(" key=\"");
    let keyless = pieces.next().unwrap().to_owned() + &String::from_iter(pieces.map(|piece| &piece[17..]));
    target.take_in(&source.write("Quay.xml", keyless));
    assert_eq!(target.outline(), source.outline());
    assert_eq!(target.field("Mast", "Light", "range"), 30.0.into());
    assert_eq!(target.problems(), [""; 0]);
}

#[test]
fn replacing_edits_that_were_made_in_the_project_is_warned_of() {
    let mut studio = Studio::with_harbour();
    let game = studio.file("harbour/game.xml");
    let take_in_with = |studio: &mut Studio, entity: &str| {
        studio.write("harbour/levels/quay.xml", QUAY.replace("<object", &format!("<entity name='{entity}'/><object")));
        studio.take_in(&game).warnings
    };
    assert_eq!(take_in_with(&mut studio, "Gull"), [""; 0]);
    studio.undo().unwrap();
    studio.restart();
    assert_eq!(take_in_with(&mut studio, "Tern"), [""; 0]);

    studio.add("Crate", None);
    let warnings = take_in_with(&mut studio, "Tern");
    assert_eq!(warnings.len(), 1);
    assert_mentions(&warnings[0], &["quay.xml:1", "replaces edits made to 'Quay'"]);
    studio.undo().unwrap();
    assert!(studio.outline().contains("Crate"));
}

#[test]
fn what_an_export_brought_along_stays_once_it_has_been_edited() {
    let (source, mut target) = (Studio::with_harbour(), Studio::new());
    let (path, _) = source.export(source.main, "Quay.xml");
    target.take_in(&path);
    let boat = target.asset("Types/Boat");
    target.edit_in(boat, |editor| editor.create_entity("Anchor", loam_scene::Place::LastIn(None))).unwrap();
    let report = target.take_in(&path);
    assert_eq!(report.outcome, Outcome::Unchanged);
    assert_mentions(report.warnings.concat(), &["'Types/Boat' differs"]);
}
