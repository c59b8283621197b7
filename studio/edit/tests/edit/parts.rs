//! Overrides on a model's parts, and the keys that they hang on.

use glam::Vec3;
use loam_formats::Model;
use loam_scene::{AssetKind, Key, Library, Record, Value};

use crate::files::{BOX_AND_LID, gltf, triangles};
use crate::models::{clip, figure, material, mesh, node};
use crate::studio::{Studio, assert_mentions};

fn value(studio: &Studio, key: Key, field: &str) -> Option<Value> {
    studio.assets().values(key).get(field).cloned()
}

fn assets(keys: &[Key]) -> Value {
    keys.iter().copied().map(Value::Asset).collect()
}

#[test]
fn an_override_outlasts_reimports_while_other_fields_follow_the_file() {
    let mut studio = Studio::new();
    studio.store_model(figure());
    let (cloth, walk) = (studio.part("Cloth (material)"), studio.part("Walk (clip)"));
    studio.set_on_asset(cloth, "metallic", 1.0);
    studio.set_on_asset(walk, "finish", 1.5);
    for roughness in [0.2, 0.3] {
        let mut model = figure();
        model.materials[1].values = Record::EMPTY.with("roughness", roughness).with("metallic", roughness);
        model.clips[0].start = roughness as f32;
        studio.store_model(model);
        studio.restart();
        assert_eq!(studio.assets().values(cloth), Record::EMPTY.with("roughness", roughness).with("metallic", 1.0));
        assert_eq!(studio.assets().values(walk), Record::EMPTY.with("start", roughness).with("finish", 1.5));
    }
    studio.reset_on_asset(cloth, "metallic");
    assert_eq!(value(&studio, cloth, "metallic"), Some(0.3.into()));
    assert!(studio.assets().get(cloth).unwrap().overrides().is_empty());
    studio.assert_file_matches_memory();
}

#[test]
fn a_swapped_slot_follows_its_material_and_goes_back_when_the_new_one_is_deleted() {
    let mut studio = Studio::new();
    studio.store_model(figure());
    let [body, skin, cloth] = ["Body (mesh)", "Skin (material)", "Cloth (material)"].map(|name| studio.part(name));
    let gold = studio.create("Gold", AssetKind::Material);
    studio.set_on_asset(body, "materials", assets(&[skin, gold]));
    let too_few = studio.change(move |t| t.set_asset_field(body, &["materials"], Some(assets(&[gold]))));
    assert_mentions(too_few.unwrap_err(), &["as many materials", "2"]);

    let mut model = figure();
    model.meshes[0].materials.reverse();
    studio.store_model(model);
    assert_eq!((studio.mesh(body).1, studio.assets().used_by(gold)), (vec![Some(gold), Some(skin)], vec![body]));
    studio.delete("Gold", true).unwrap();
    assert_eq!((studio.mesh(body).1, studio.problems()), (vec![Some(cloth), Some(skin)], vec![]));
}

#[test]
fn renamed_and_reordered_parts_keep_their_keys() {
    let mut studio = Studio::new();
    studio.store_model(figure());
    let before =
        ["Body (mesh)", "Skin (material)", "Cloth (material)", "Atlas (texture)", "Walk (clip)", "Idle (clip)"];
    let keys = before.map(|name| studio.part(name));
    let mut model = figure();
    // The mesh changes too, and is known by its node.
    model.meshes[0] = mesh("Torso", 5.0, &[1, 0]);
    model.materials.reverse();
    model.clips.reverse();
    (model.materials[0].name, model.materials[1].name) = ("Wool".to_owned(), "Hide".to_owned());
    (model.textures[0].name, model.clips[1].name) = ("Sheet".to_owned(), "Stroll".to_owned());
    studio.store_model(model);
    let after =
        ["Torso (mesh)", "Hide (material)", "Wool (material)", "Sheet (texture)", "Stroll (clip)", "Idle (clip)"];
    assert_eq!(after.map(|name| studio.part(name)), keys);
    studio.assert_file_matches_memory();
}

#[test]
fn parts_that_are_merely_numbered_go_by_content() {
    let numbered = |first, second| Model {
        materials: vec![material("Material 0", first), material("Material 1", second)],
        ..figure()
    };
    let mut studio = Studio::new();
    studio.store_model(numbered(0.1, 0.2));
    let first = studio.part("Material 0 (material)");
    studio.store_model(numbered(0.2, 0.1));
    assert_eq!(studio.part("Material 1 (material)"), first);
    studio.assert_file_matches_memory();
}

#[test]
fn renamed_joints_keep_their_keys_and_what_was_added_to_them() {
    let mut studio = Studio::new();
    let model = studio.store_model(figure());
    studio.spawn(model);
    let keys = ["Hips", "Spine", "Lamp"].map(|name| studio.named(name));
    studio.attach(keys[1], "Sound");
    let mut renamed = figure();
    (renamed.nodes[0].name, renamed.nodes[1].name) = ("Pelvis".to_owned(), "Back".to_owned());
    renamed.nodes[1].transform.position = Vec3::X;
    renamed.nodes.push(node("Tail", Some(0), Vec3::Z, None));
    studio.store_model(renamed);
    assert_eq!(studio.outline(), "figure(Pelvis(Back(Lamp), Tail), Body)");
    assert_eq!(
        (["Pelvis", "Back", "Lamp"].map(|name| studio.named(name)), studio.entity(keys[1]).components.len()),
        (keys, 1)
    );
}

#[test]
fn the_animator_lists_imported_clips_in_the_files_order_and_then_cuts() {
    let mut studio = Studio::new();
    let model = studio.store_model(figure());
    let (instance, walk, idle) = (studio.spawn(model), studio.part("Walk (clip)"), studio.part("Idle (clip)"));
    let step = studio.change(move |t| t.add_cut_clip(walk, "A step", 0.5, 1.0)).unwrap();
    assert_eq!(studio.get(instance, "clips"), assets(&[walk, idle, step]));
    assert_mentions(studio.change(move |t| t.add_cut_clip(walk, "a STEP", 0.0, 1.0)).unwrap_err(), &["already exists"]);

    studio.store_model(Model { clips: vec![clip("Idle", 0.5), clip("Walk", 9.0)], ..figure() });
    studio.restart();
    assert_eq!(studio.get(instance, "clips"), assets(&[idle, walk, step]));
    assert_eq!(studio.assets().clip(step), studio.assets().clip(walk));

    // The cut keeps the keys that it plays, though they have left the file.
    studio.store_model(Model { clips: vec![clip("Idle", 0.5)], ..figure() });
    assert_eq!(studio.get(instance, "clips"), assets(&[idle, step]));
    assert!(studio.assets().clip(step).is_some());
    studio.change(move |t| t.move_asset(step, Some(model), "Stride")).unwrap();
    studio.delete("Models/figure/Stride", false).unwrap();
    assert_eq!((studio.get(instance, "clips"), studio.problems()), (assets(&[idle]), vec![]));
}

#[test]
fn a_part_with_overrides_waits_for_its_return() {
    let mut studio = Studio::new();
    studio.store_model(figure());
    let cloth = studio.part("Cloth (material)");
    studio.set_on_asset(cloth, "metallic", 1.0);
    let mut without = figure();
    without.materials.pop();
    without.meshes[0].materials[1] = None;
    studio.store_model(without);
    assert_mentions(studio.problems().join("\n"), &["warning", "Cloth (material)", "overrides"]);
    studio.store_model(figure());
    assert_eq!((studio.mesh(studio.part("Body (mesh)")).1[1], studio.problems()), (Some(cloth), vec![]));
    assert_eq!(value(&studio, cloth, "metallic"), Some(1.0.into()));
}

#[test]
fn after_a_texture_is_removed_and_nodes_are_shuffled_it_is_a_fresh_import_plus_the_overrides() {
    const SHUFFLED: &str = r#"{"name": "Cover", "mesh": 0}, {"name": "Chest", "mesh": 1, "children": [0]}"#;
    let override_both = |studio: &mut Studio, lid: &str| {
        studio.spawn(studio.asset("Models/crate"));
        studio.set(studio.named(lid), "size", Vec3::splat(3.0));
        studio.set_on_asset(studio.asset("Models/crate/Wood (material)"), "unlit", true);
    };
    let (mut old, mut fresh) = (Studio::new(), Studio::new());
    let file = old.write_model("crate.gltf", BOX_AND_LID);
    old.import(&file);
    override_both(&mut old, "Lid");
    let changes = [&mut old, &mut fresh].map(|studio| {
        studio.write("triangles.bin", triangles(1.0));
        let file = studio.write("crate.gltf", gltf(SHUFFLED, None));
        studio.import(&file).changes
    });
    override_both(&mut fresh, "Cover");

    let look = |studio: &Studio| {
        let wood = studio.assets().values(studio.asset("Models/crate/Wood (material)"));
        (studio.paths(), studio.outline(), wood, studio.get(studio.named("Cover"), "size"), studio.problems())
    };
    assert_eq!(look(&old), look(&fresh));
    let expected = ["Nodes renamed: Box to Chest, Lid to Cover", "Material changed: Wood", "Texture removed: wood"];
    assert_eq!(changes, [&expected[..], &[]]);
}

#[test]
fn a_reimport_tells_of_nodes_meshes_and_orphaned_overrides() {
    let mut studio = Studio::new();
    let file = studio.write_model("crate.gltf", BOX_AND_LID);
    let model = studio.import(&file).asset.unwrap();
    studio.spawn(model);
    studio.attach(studio.named("Lid"), "Light");
    studio.write_model("crate.gltf", r#"{"name": "Box", "mesh": 1, "scale": [2, 2, 2]}, {"name": "Handle"}"#);
    studio.write("triangles.bin", triangles(3.0));
    let expected =
        ["Node added: Handle", "Node removed: Lid", "Node changed: Box", "Mesh removed: Small", "Mesh changed: Large"];
    let strict = loam_edit::ImportOptions { strict: true, ..Default::default() };
    assert_eq!(studio.import_with(std::slice::from_ref(&file), strict)[0].outcome, loam_edit::Outcome::Refused);
    let report = studio.import(&file);
    assert_eq!(report.changes, expected);
    let orphans = "Overrides orphaned, and kept in case their targets return: Lid of crate in Worlds/Main";
    assert_eq!(report.warnings, [orphans]);
}
