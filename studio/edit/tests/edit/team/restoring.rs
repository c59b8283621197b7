use loam_edit::team::{Operation, Report};
use loam_edit::{Result, StepOrigin};
use loam_scene::AssetKind;

use super::crew::pair;
use crate::any_sequence::furnished_studio;
use crate::files::BOX_AND_LID;
use crate::snapshot::Snapshot;
use crate::studio::{Studio, assert_mentions};

fn restore(studio: &mut Studio, asset: &str, revision: Option<&str>) -> Result<Report> {
    studio.operate(Operation::Restore { asset: asset.to_owned(), revision: revision.map(str::to_owned) })
}

#[test]
fn an_older_revision_comes_back_as_an_edit_in_the_assets_present_place() {
    let (_hub, mut ann, _bob) = pair();
    ann.place("A", 1);
    ann.move_to("Worlds/Main", "Levels/First").unwrap();
    ann.commit("Move");
    ann.save_script("Door", "return {}");
    ann.commit("Add a door");
    assert_eq!(ann.log(Some("Levels/First")).len(), 2);
    for path in ["Levels/First", "worlds/main"] {
        assert_mentions(restore(&mut ann, path, Some("trunk~2")).unwrap().summary, &["Restored Levels/First"]);
        assert_eq!((ann.places(), ann.changed()), ([0, 0], vec!["Levels/First".to_owned()]));
        assert_eq!(ann.history().next_undo().unwrap().origin, StepOrigin::User);
        ann.undo().unwrap();
    }
    assert_mentions(restore(&mut ann, "Scripts/Door", Some("HEAD~1")).unwrap_err(), &["has no asset 'Scripts/Door'"]);
    assert_mentions(restore(&mut ann, "Scripts/Door", Some("--all")).unwrap_err(), &["no revision"]);
    assert_mentions(restore(&mut ann, "Scripts/Door", None).unwrap().summary, &["already"]);
    assert!(ann.history().next_redo().is_some());
}

#[test]
fn a_deleted_asset_comes_back_with_what_it_needs() {
    let mut ann = furnished_studio();
    ann.commit("Furnish");
    let before = Snapshot::shared(&ann);
    for path in ["Types", "Models", "Scripts"] {
        ann.delete(path, true).unwrap();
    }
    ann.commit("Clear out");
    assert_eq!(ann.log(Some("Types/Crate")), ["Clear out", "Furnish"]);
    restore(&mut ann, "Worlds/Main", Some("HEAD~1")).unwrap();
    Snapshot::shared(&ann).assert_same(&before);
    ann.assert_file_matches_memory();
}

#[test]
fn a_deleted_asset_goes_beside_whatever_has_taken_its_path() {
    let mut ann = Studio::new();
    let old = ann.create("Props/Wood", AssetKind::Material);
    ann.commit("Add wood");
    ann.delete("Props", false).unwrap();
    ann.create("Props/Wood", AssetKind::Material);
    restore(&mut ann, "Props/Wood", Some("HEAD")).unwrap();
    assert_eq!(ann.asset("Props/Wood 2"), old);
}

#[test]
fn discarding_takes_back_edits_moves_reimports_and_new_assets() {
    let mut ann = Studio::new();
    ann.import(&ann.write_model("crate.gltf", r#"{"name": "Box", "mesh": 1}"#));
    ann.commit("Start");
    ann.import(&ann.write_model("crate.gltf", BOX_AND_LID));
    ann.move_to("Models/crate", "Models/box").unwrap();
    let entity = ann.add("A", None);
    ann.make_type("Types/A", entity);
    assert_mentions(restore(&mut ann, "Types", None).unwrap_err(), &["is used by 'Worlds/Main'"]);
    for path in ["Models/box", "Worlds/Main", "Types"] {
        restore(&mut ann, path, None).unwrap();
    }
    assert_eq!(ann.changed(), [""; 0]);
}

#[test]
fn a_restore_is_refused_if_the_project_was_edited_meanwhile() {
    let (_hub, mut ann, _bob) = pair();
    ann.place("A", 1);
    let prepared = ann.prepare(Operation::Restore { asset: "Worlds/Main".to_owned(), revision: None }).unwrap();
    ann.place("B", 2);
    assert_mentions(ann.conclude(prepared).unwrap_err(), &["edited meanwhile"]);
    assert_eq!(ann.places(), [1, 2]);
}
