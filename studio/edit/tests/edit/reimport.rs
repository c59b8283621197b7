use std::path::PathBuf;

use loam_edit::{Outcome, Project};
use loam_scene::{AssetKind, Color, Key, Library, Value};

use crate::files::{BOX_AND_LID, gltf, grey, triangles};
use crate::studio::{Studio, assert_mentions};

const RED: Value = Value::Color(Color::rgb(1.0, 0.0, 0.0));

/// Imports a model, places it, and paints the node named `Lid` red there.
fn painted(studio: &mut Studio, nodes: &str) -> (PathBuf, Key) {
    let file = studio.write_model("crate.gltf", nodes);
    let model = studio.import(&file).asset.unwrap();
    studio.spawn(model);
    let lid = studio.named("Lid");
    studio.set(lid, "color", RED);
    (file, lid)
}

fn reimport(studio: &mut Studio, nodes: &str) {
    let file = studio.write_model("crate.gltf", nodes);
    assert_eq!(studio.import(&file).outcome, Outcome::Updated);
}

#[test]
fn an_unchanged_file_makes_no_step_and_leaves_redo_alone() {
    let mut studio = Studio::new();
    let files = [
        studio.write_model("crate.gltf", BOX_AND_LID),
        studio.write("Door.lua", "return {}"),
        studio.write("tile.bmp", grey(1)),
    ];
    studio.import_with(&files, Default::default());
    studio.add("Undone", None);
    studio.undo().unwrap();
    studio.restart();
    assert_eq!(files.map(|file| studio.import(&file).outcome), [Outcome::Unchanged; 3]);
    studio.restart();
    studio.redo().unwrap();
    assert_eq!((studio.outline().as_str(), studio.labels().len()), ("Undone", 2));
}

#[test]
fn keys_and_an_overridden_material_survive_two_reimports() {
    let mut studio = Studio::new();
    let (file, lid) = painted(&mut studio, BOX_AND_LID);
    let gold = Value::Asset(studio.create("Gold", AssetKind::Material));
    studio.set(lid, "material", gold.clone());
    let (keys, before) = (studio.assets().descendants(None), studio.snapshot());
    for size in [2.0, 3.0] {
        studio.write("triangles.bin", triangles(size));
        assert_eq!(studio.import(&file).outcome, Outcome::Updated);
        studio.restart();
        assert_eq!((studio.get(lid, "material"), &studio.assets().descendants(None)), (gold.clone(), &keys));
    }
    studio.undo().and(studio.undo()).unwrap();
    studio.snapshot().assert_same(&before);
}

#[test]
fn a_renamed_and_reordered_node_is_known_by_its_mesh() {
    let mut studio = Studio::new();
    let (_, lid) = painted(&mut studio, BOX_AND_LID);
    reimport(&mut studio, r#"{"name": "Cover", "mesh": 0}, {"name": "Box", "mesh": 1}"#);
    assert_eq!(studio.outline(), "crate(Cover, Box)");
    assert_eq!((studio.named("Cover"), studio.get(lid, "color")), (lid, RED));
}

#[test]
fn a_node_that_is_renamed_and_reshaped_at_once_is_known_by_its_meshs_name() {
    let mut studio = Studio::new();
    let (file, lid) = painted(&mut studio, BOX_AND_LID);
    studio.write_model("crate.gltf", &BOX_AND_LID.replace("Lid", "Cover"));
    studio.write("triangles.bin", triangles(3.0));
    studio.import(&file);
    assert_eq!((studio.named("Cover"), studio.get(lid, "color")), (lid, RED));
}

#[test]
fn an_id_outranks_a_name() {
    let mut studio = Studio::new();
    let node = |name, id| format!(r#"{{"name": "{name}", "mesh": 0, "extras": {{"uuid": "{id}"}}}}"#);
    let (_, lid) = painted(&mut studio, &[node("Lid", "a"), node("Box", "b")].join(","));
    reimport(&mut studio, &[node("Lid", "b"), node("Box", "a")].join(","));
    assert_eq!((studio.named("Box"), studio.get(lid, "color")), (lid, RED));
}

#[test]
fn reordered_namesakes_keep_their_own_overrides() {
    let mut studio = Studio::new();
    let (_, lid) = painted(&mut studio, r#"{"name": "Lid", "mesh": 0}, {"name": "Lid", "mesh": 1}"#);
    reimport(&mut studio, r#"{"name": "Lid", "mesh": 1}, {"name": "Lid", "mesh": 0}"#);
    assert_eq!((studio.world().sibling_index(lid), studio.get(lid, "color")), (Some(1), RED));
}

#[test]
fn an_override_waits_for_its_node_to_return() {
    let mut studio = Studio::new();
    painted(&mut studio, BOX_AND_LID);
    reimport(&mut studio, r#"{"name": "Box", "mesh": 1}"#);
    assert_eq!(studio.outline(), "crate(Box)");
    assert_mentions(studio.problems().join("\n"), &["warning", "override whose target has gone"]);
    studio.restart();
    reimport(&mut studio, BOX_AND_LID);
    assert_eq!((studio.get(studio.named("Lid"), "color"), studio.problems()), (RED, vec![]));
}

#[test]
fn a_part_that_left_the_source_goes_unless_something_uses_it() {
    let mut studio = Studio::new();
    let (file, _) = painted(&mut studio, BOX_AND_LID);
    let (small, borrower) = (studio.asset("Models/crate/Small (mesh)"), studio.add("Borrower", None));
    studio.attach(borrower, "Mesh");
    studio.set(borrower, "mesh", Value::Asset(small));
    studio.write("crate.gltf", gltf(r#"{"name": "Box", "mesh": 1}"#, None));
    studio.import(&file);

    let parts = studio.assets().children(Some(studio.asset("Models/crate")));
    let names = Vec::from_iter(parts.iter().map(|part| studio.assets().info(*part).unwrap().name));
    assert_eq!(names, ["Large (mesh)", "Small (mesh)", "Wood (material)"]);
    assert_eq!(studio.assets().uses(parts[2]), []);
}

#[test]
fn a_moved_asset_is_still_its_files() {
    let mut studio = Studio::new();
    let file = studio.write("tile.bmp", grey(1));
    let texture = studio.import(&file).asset;
    studio.move_to("Textures/tile", "Art/Floor").unwrap();
    studio.write("tile.bmp", grey(2));
    let report = studio.import(&file);
    assert_eq!(
        (report.outcome, report.asset, studio.assets().find("Textures/tile")),
        (Outcome::Updated, texture, None)
    );
}

#[test]
fn a_source_beside_the_project_moves_with_it() {
    let mut studio = Studio::new();
    let file = studio.write("art/tile.bmp", grey(1));
    let texture = studio.import(&file).asset.unwrap();
    let moved = studio.write("moved/art/tile.bmp", grey(1));
    studio.save_copy(&studio.file("moved/game.mud")).unwrap();
    let assets = Project::open(&studio.file("moved/game.mud"))
        .map(|project| (project.assets().get(texture), project.assets().clone()));
    let (asset, assets) = assets.unwrap();
    assert_eq!(asset.unwrap().source.as_ref().unwrap().file(assets.directory()), moved);
}

#[test]
fn an_asset_can_be_pointed_at_another_file_of_its_kind() {
    let mut studio = Studio::new();
    let (_, lid) = painted(&mut studio, BOX_AND_LID);
    let (model, second) =
        (studio.asset("Models/crate"), studio.write_model("v2/chest.gltf", r#"{"name": "Lid", "mesh": 0}"#));
    let image = studio.file("wood.bmp");
    assert_mentions(
        studio.link(vec![(model, image.clone())])[0].error.as_ref().unwrap(),
        &["is a Model, not a Texture"],
    );
    let wood = studio.asset("Models/crate/wood (texture)");
    assert_mentions(studio.link(vec![(wood, image)])[0].error.as_ref().unwrap(), &["comes with its model"]);

    assert_eq!(studio.link(vec![(model, second.clone())])[0].outcome, Outcome::Updated);
    assert_eq!((studio.outline().as_str(), studio.get(lid, "color")), ("crate(Lid)", RED));
    assert_eq!(
        (studio.assets().source_file(model), studio.labels().pop()),
        (Some(second), Some("Reimport chest.gltf"))
    );
}

#[test]
fn undo_and_redo_cross_a_reimport_that_renames_a_node_inside_a_type() {
    let mut studio = Studio::new();
    studio.save_script("Hinge", "return { speed = 1 }");
    painted(&mut studio, BOX_AND_LID);
    let shelf = studio.make_type("Types/Shelf", studio.named("crate"));
    let lid = studio.named("Lid");
    let mut states = vec![studio.snapshot()];
    studio.attach(lid, "Hinge");
    states.push(studio.snapshot());
    reimport(&mut studio, r#"{"name": "Box", "mesh": 1}, {"name": "Крышка \"盖\"", "mesh": 0}"#);
    states.push(studio.snapshot());
    studio.set(lid, "color", Color::rgb(0.0, 0.0, 1.0));
    states.push(studio.snapshot());
    assert_eq!((studio.named("Крышка \"盖\""), studio.problems()), (lid, vec![]));
    let nodes = studio.assets().world(shelf).unwrap();
    let (_, in_type) = nodes.entities().find(|(_, node)| node.name().starts_with("Крышка")).unwrap();
    assert_eq!(in_type.components[0].values.get("color"), Some(&RED));
    drop(nodes);

    for state in states.iter().rev().skip(1) {
        studio.restart();
        studio.undo().unwrap();
        studio.snapshot().assert_same(state);
    }
    assert_eq!(studio.named("Lid"), lid);
    for state in &states[1..] {
        studio.restart();
        studio.redo().unwrap();
        studio.snapshot().assert_same(state);
    }
    assert_eq!(studio.entity(lid).components.len(), 2, "the script is still on the node");
}

#[test]
fn an_asset_differs_from_its_file_only_while_a_reimport_is_undone() {
    let mut studio = Studio::new();
    let files = [studio.write_model("crate.gltf", BOX_AND_LID), studio.write("tile.bmp", grey(1))];
    let keys = files.each_ref().map(|file| studio.import(file).asset.unwrap());
    let differences = |studio: &Studio| keys.map(|key| studio.differs_from_source(key));
    studio.write_model("crate.gltf", &BOX_AND_LID.replace("Lid", "Cover"));
    studio.write("tile.bmp", grey(2));
    studio.import_with(&files, Default::default());
    studio.set_on_asset(keys[0], "scale", 2.0);
    studio.set_on_asset(studio.asset("Models/crate/Wood (material)"), "roughness", 0.2);
    assert_eq!(differences(&studio), [false; 2]);

    (0..3).for_each(|_| drop(studio.undo().unwrap()));
    studio.add("Ends the redo branch", None);
    studio.restart();
    assert_eq!(differences(&studio), [true; 2]);
    studio.write("tile.bmp", grey(1));
    studio.import_with(&files, Default::default());
    assert_eq!(differences(&studio), [false; 2]);
}

#[test]
fn an_override_that_reaches_a_model_through_a_type_is_reported_as_orphaned_and_comes_back() {
    let mut studio = Studio::new();
    let file = studio.write_model("crate.gltf", BOX_AND_LID);
    let model = studio.import(&file).asset.unwrap();
    let instance = studio.spawn(model);
    studio.make_type("Types/Shelf", instance);
    studio.set(studio.named("Lid"), "color", RED);
    studio.write_model("crate.gltf", r#"{"name": "Box", "mesh": 1}"#);
    assert_mentions(studio.import(&file).warnings.join("\n"), &["Overrides orphaned", "Lid of ", "in Worlds/Main"]);
    reimport(&mut studio, BOX_AND_LID);
    assert_eq!((studio.get(studio.named("Lid"), "color"), studio.problems()), (RED, vec![]));
}
