use loam_edit::{Asset, Error};
use loam_scene::{AssetKind, Key, Library, Value};

use crate::files::grey;
use crate::studio::{Studio, assert_mentions};

/// An entity with the material `Materials/Stone`, which has the texture `Textures/tile`.
fn wall(studio: &mut Studio) -> Key {
    let file = studio.write("tile.bmp", grey(1));
    let texture = Value::Asset(studio.import(&file).asset.unwrap());
    let material = studio.create("Materials/Stone", AssetKind::Material);
    studio.change(move |transaction| transaction.set_asset_field(material, &["texture"], Some(texture))).unwrap();
    let wall = studio.add("Wall", None);
    studio.attach(wall, "Mesh");
    studio.set(wall, "material", Value::Asset(material));
    wall
}

#[test]
fn references_hold_when_assets_are_renamed_and_moved() {
    let mut studio = Studio::new();
    let wall = wall(&mut studio);
    studio.save_script("Door", "return { speed = 1 }");
    let gate = studio.add("Gate", None);
    studio.attach(gate, "Door");
    studio.set(gate, "speed", 4.0);
    for (from, to) in
        [("Materials/Stone", "Art/Rock"), ("Textures", "Art"), ("Scripts/Door", "Code/Hatch"), ("Worlds", "Maps")]
    {
        studio.move_to(from, to).unwrap();
    }
    studio.restart();

    let material = studio.asset("Art/Rock");
    assert_eq!((studio.get(wall, "material"), studio.get(gate, "speed")), (Value::Asset(material), 4.0.into()));
    assert_eq!(studio.assets().uses(material), [studio.asset("Art/Textures/tile")]);
    assert_eq!((studio.start_world(), studio.problems()), (Some(studio.asset("Maps/Main")), vec![]));
}

#[test]
fn a_used_asset_is_deleted_only_by_force_and_undo_brings_everything_back() {
    let mut studio = Studio::new();
    let wall = wall(&mut studio);
    let before = studio.snapshot();
    let refusal = studio.delete("Materials", false).unwrap_err();
    assert!(matches!(&refusal, Error::InUse { users, .. } if users == &["Worlds/Main"]), "{refusal}");

    studio.delete("Textures", true).unwrap();
    studio.delete("Materials", true).unwrap();
    assert_eq!((studio.get(wall, "material"), studio.problems()), (Value::Nil, vec![]));
    studio.while_closed(|path| assert!(loam_edit::Project::compact(path).unwrap().1 > 0));
    studio.undo().unwrap();
    studio.undo().unwrap();
    studio.snapshot().assert_same(&before);
}

#[test]
fn a_refused_name_or_place_changes_nothing() {
    let mut studio = Studio::new();
    studio.create("Worlds/Other", AssetKind::World);
    let before = studio.snapshot();
    for (from, to, reason) in [
        ("Worlds/Other", "Worlds/MAIN", "already exists"),
        ("Worlds/Other", "New/Folder/..", "cannot be a name"),
        ("Worlds/Other", "New/Line\n", "control character"),
        ("Worlds/Other", "Worlds/Main/Inside", "not a Folder"),
        ("Worlds", "Worlds/Deeper/Worlds", "inside itself"),
        ("Project settings", "Elsewhere", "cannot be moved"),
    ] {
        assert_mentions(studio.move_to(from, to).unwrap_err(), &[reason]);
        studio.snapshot().assert_same(&before);
    }
    assert_mentions(studio.assets().require("Worlds/Mian").unwrap_err(), &["Worlds/Main"]);
}

#[test]
fn a_missing_asset_is_likened_to_a_slip_or_else_to_a_longer_name() {
    let mut studio = Studio::new();
    let folder = "Folder/".repeat(12);
    for name in ["chest", "wall.gltf", "wall_arched.gltf", "key", "keg_decorated"] {
        studio.create(format!("{folder}{name}").leak(), AssetKind::Material);
    }
    for (wrong, right) in [("wall", "wall.gltf"), ("arched", "wall_arched.gltf"), ("keg", "key"), ("Chets", "chest")] {
        let error = studio.assets().require(&format!("{folder}{wrong}")).unwrap_err();
        assert_mentions(error, &[&format!("did you mean '{folder}{right}'?")]);
    }
}

#[test]
fn any_alphabet_spaces_and_quotes_work_in_names_and_paths() {
    let mut studio = Studio::new();
    let file = studio.write("Ελληνικά 'files'/Дверь \"门\".lua", "return { ['скорость'] = 2, label = 'λ' }");
    let script = studio.import(&file).asset.unwrap();
    let entity = studio.add("Ворота'); DROP TABLE assets; --", None);
    studio.attach(entity, "Дверь \"门\"");
    studio.set(entity, "скорость", 3.0);
    studio.move_to("Worlds/Main", "世界 1/Κόσμος 'α'").unwrap();
    studio.restart();

    assert_eq!(studio.assets().path(script), "Scripts/Дверь \"门\"");
    assert_eq!(studio.assets().find("世界 1/ΚΌΣΜΟΣ 'Α'"), Some(studio.main));
    let read = "local path, name = ...; print(Editor.OpenWorld(path):Find(name) ~= nil)";
    assert_eq!(studio.lua(read, &["世界 1/Κόσμος 'α'", "Ворота'); DROP TABLE assets; --"]).unwrap(), ["true"]);
    assert_eq!(studio.get(entity, "скорость"), 3.0.into());

    let copy = studio.file("копия 'один' 100%?/游戏.mud");
    studio.save_copy(&copy).unwrap();
    crate::snapshot::Snapshot::of(&loam_edit::Project::open(&copy).unwrap()).assert_same(&studio.snapshot());
}

#[test]
fn a_duplicated_world_is_edited_apart_from_the_original() {
    let mut studio = Studio::new();
    let (entity, main) = (studio.add("Crate", None), studio.main);
    let copy = studio.change(move |transaction| transaction.duplicate_asset(main)).unwrap();
    studio.edit_in(copy, move |editor| editor.set_property(entity, "name", "Box")).unwrap();
    assert_eq!((studio.assets().path(copy), studio.outline()), ("Worlds/Main 2".into(), "Crate".into()));
    studio.assert_file_matches_memory();
}

#[test]
fn a_setting_out_of_range_is_refused() {
    let mut studio = Studio::new();
    let refusal = studio.change(|t| t.set_asset_field(Asset::SETTINGS, &["historyMegabytes"], Some(Value::Integer(0))));
    assert_mentions(refusal.unwrap_err(), &["historyMegabytes", "at least 1"]);
}

#[test]
fn another_thread_never_reads_a_world_as_the_file_has_it_while_an_edit_is_under_way() {
    let mut studio = Studio::new();
    let (assets, main) = (studio.assets().clone(), studio.main);
    let reader = studio.edit(move |editor| {
        editor.create_entity("Crate", loam_scene::Place::LastIn(None))?;
        assert_mentions(assets.world(main).unwrap_err(), &["being edited"]);
        Ok(std::thread::spawn(move || assets.world(main).unwrap().len()))
    });
    assert_eq!(reader.join().unwrap(), 1);
}
