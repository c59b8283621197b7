//! Export, import and export again give the same bytes, and the same rows.

use std::collections::BTreeMap;
use std::sync::Arc;

use loam_edit::{Asset, Outcome};
use loam_scene::bulk::{BULK, Data};
use loam_scene::{AssetKind, ClassId, Component, Key, Library, Place, Record, Value, builtin};
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};

use super::SAIL;
use crate::any_sequence::{any_move, furnished_studio, perform};
use crate::files::silence;
use crate::studio::{Studio, assert_mentions};

/// Gives the project that was empty.
#[track_caller]
fn assert_round_trip(studio: &mut Studio, asset: Key) -> Studio {
    let (main, name) = (studio.main, format!("out/{}.xml", studio.assets().info(asset).unwrap().name));
    let (path, text) = studio.export(asset, &name);
    let report = studio.take_in(&path);
    assert_eq!((report.outcome, report.changes), (Outcome::Unchanged, vec![]), "{text}");
    studio.main = main;

    let mut other = Studio::new();
    other.take_in(&path);
    assert_eq!(other.export(asset, "again.xml").1, text);
    for key in other.assets().descendants(None).into_iter().filter(|key| studio.assets().get(*key).is_some()) {
        let content = |studio: &Studio| {
            let asset = studio.assets().get(key).unwrap();
            let world = asset.kind.has_entities().then(|| studio.assets().world(key).unwrap());
            let entities = world.iter().flat_map(|world| world.entities().map(|(key, it)| (key, it.clone())));
            (asset.kind, asset.values.clone(), asset.blob, BTreeMap::from_iter(entities))
        };
        // Folders get new keys, so what refers to one is only compared as text.
        if !text.contains("asset=\"/") {
            assert_eq!(content(&other), content(studio));
        }
    }
    other.assert_file_matches_memory();
    other
}

#[test]
fn a_game_a_world_a_type_and_a_material_each_come_back_whole() {
    let mut studio = Studio::with_harbour();
    let (model, wood) = (studio.asset("Models/bollard"), studio.asset("Models/bollard/Wood (material)"));
    studio.change(move |it| it.set_asset_field(model, &["scale"], Some(2.0.into()))).unwrap();
    studio.change(move |it| it.set_asset_field(wood, &["metallic"], Some(0.5.into()))).unwrap();
    studio.create("Empty/Inner", AssetKind::Folder);
    for path in ["Worlds/Quay", "Types/Ferry", "Materials/Tar"] {
        let key = studio.asset(path);
        assert_eq!(assert_round_trip(&mut studio, key).problems(), [""; 0]);
    }
    let mut other = assert_round_trip(&mut studio, Asset::SETTINGS);
    assert_eq!((other.paths(), other.start_world()), (studio.paths(), studio.start_world()));

    let report = &other.link(vec![(model, studio.file("harbour/art/bollard.gltf"))])[0];
    assert_eq!((&report.changes, &report.error), (&vec![], &None), "the model knows its nodes and parts again");
    assert_eq!(other.assets().values(wood).get("metallic"), Some(&0.5.into()));
}

#[test]
fn what_a_project_keeps_but_would_not_accept_comes_back_too() {
    let mut studio = Studio::with_harbour();
    let (dawn, world) = (studio.named("Dawn"), studio.main);
    let tile = Record::EMPTY.with("h0,0", Value::Data(Data(Arc::new(vec![1, 2, 3]))));
    let odd = Record::EMPTY.with("range", "far").with("color", 3).with("a <b>", Value::Entity(Key::generate()));
    studio.edit(move |editor| {
        editor.attach(dawn, Component::new(builtin::LIGHT.id.clone(), odd.clone()))?;
        editor.attach(dawn, Component::new(ClassId::BuiltIn("FromTheFuture".into()), odd))?;
        editor.attach(dawn, Component::new(builtin::TERRAIN.id.clone(), Record::EMPTY.with(BULK, tile)))
    });
    let boat = studio.asset("Types/Boat");
    let mast = studio.assets().world(boat).unwrap().walk(None).nth(1).unwrap();
    studio.edit_in(boat, move |editor| editor.destroy(mast)).unwrap();
    studio.save_script("Sail", &SAIL.replace("speed = Field.Number(1,", "knots = Field.Number(1,"));
    studio.save_script("Light", "return {}");
    assert!(studio.entity(studio.named("Mast")).is_orphaned());
    assert_round_trip(&mut studio, world);
    assert_round_trip(&mut studio, Asset::SETTINGS);
}

#[test]
fn scripts_keep_their_text_their_last_good_version_and_old_names() {
    let mut studio = Studio::new();
    studio.import(&studio.write("bell.wav", silence(80)));
    studio.save_script("Tide", "return { height = 2, note = ']]> \u{1b} _x0041_ <&>' }");
    let user = studio.save_script("Moon", "-- Mond\r\nreturn { pull = require('Tide').height }");
    studio.move_to("Scripts/Tide", "Scripts/Flood").unwrap();
    let broken = studio.save_script("Reef", "return { depth = 4 }");
    studio.save_script("Reef", "return { depth = ");
    let (path, _) = studio.export(Asset::SETTINGS, "game.xml");
    let mut other = Studio::new();
    assert_mentions(other.take_in(&path).warnings.concat(), &["Reef:1"]);
    assert_eq!((other.default_of(user, "pull"), other.default_of(broken, "depth")), (2.0.into(), 4.0.into()));
    for key in studio.assets().of_kind(AssetKind::Script) {
        assert_eq!(other.assets().script(key), studio.assets().script(key));
    }
}

#[test]
fn scripts_that_name_each_other_load_in_any_order() {
    let mut studio = Studio::new();
    studio.save_script("Moon", "return {}");
    studio.save_script("Tide", "return { height = 2, moon = Inject('Moon') }");
    let moon = studio.save_script("Moon", "return { pull = require('Tide').height }");
    assert_eq!(assert_round_trip(&mut studio, Asset::SETTINGS).default_of(moon, "pull"), 2.0.into());
}

#[test]
fn a_small_edit_changes_one_line() {
    let mut studio = Studio::with_harbour();
    let new_lines = |studio: &mut Studio, edit: &dyn Fn(&mut Studio)| {
        let (_, before) = studio.export(Asset::SETTINGS, "game.xml");
        edit(studio);
        let (_, after) = studio.export(Asset::SETTINGS, "game.xml");
        let same = |(a, b): &(&str, &str)| a == b;
        let head = before.lines().zip(after.lines()).take_while(same).count();
        after.lines().count() - head - before.lines().rev().zip(after.lines().rev()).take_while(same).count()
    };
    assert_eq!(new_lines(&mut studio, &|studio| studio.move_to("Types/Boat", "Worlds/").unwrap()), 1);
    let bollard = studio.named("Bollard");
    assert_eq!(
        new_lines(&mut studio, &|studio| _ = studio.edit(move |it| it.create_entity("Gull", Place::Before(bollard)))),
        1
    );
    assert_eq!(new_lines(&mut studio, &|studio| studio.set(studio.named("Mast"), "range", 31.0)), 1);
}

proptest! {
    #![proptest_config(Config { cases: 24, rng_seed: RngSeed::Fixed(2), failure_persistence: None, max_shrink_iters: 0, ..Config::default() })]

    #[test]
    fn any_project_comes_back_whole(moves in prop::collection::vec(any_move(), 30..70), choice in 0..840_usize) {
        let mut studio = furnished_studio();
        for (action, choices) in moves {
            perform(&mut studio, action, choices).ok();
        }
        assert_round_trip(&mut studio, Asset::SETTINGS);
        let holders = [AssetKind::World, AssetKind::Type].map(|kind| studio.assets().of_kind(kind)).concat();
        if let Some(holder) = holders.get(choice % holders.len().max(1)) {
            assert_round_trip(&mut studio, *holder);
        }
    }
}

#[test]
fn text_fonts_and_curves_come_back() {
    let mut studio = Studio::new();
    studio.write("Title.ttf", damascene_fonts_inter::INTER_VARIABLE);
    let report = studio.take_in_text(
        "Menu.xml",
        "<world>
          <entity name='Sign'><component class='Text'><font value='Title.ttf'/><text>
            \u{3000}你好

              world
          </text></component></entity>
          <entity name='Smoke'><component class='Particles'>
            <sizeOverLife numbers='1 0'/>
            <colorOverLife><item><time value='0.5'/><color value='255 128 0'/></item></colorOverLife>
          </component></entity>
        </world>",
    );
    assert_mentions(report.warnings.concat(), &["'colorOverLife' is far brighter than white"]);
    let world = studio.main;
    let other = assert_round_trip(&mut studio, world);
    assert_eq!(other.field("Sign", "Text", "text"), "\u{3000}你好\n\n  world".into());
    assert_eq!(other.field("Sign", "Text", "font"), Value::Asset(other.asset("Fonts/Title")));
    let curve = other.field("Smoke", "Particles", "sizeOverLife");
    assert_eq!(curve.as_list().unwrap()[1].as_record().unwrap().get("time"), Some(&1.0.into()));
}

#[test]
fn an_override_of_a_component_that_was_replaced_stays_an_orphan() {
    let mut studio = Studio::new();
    let lamp = |label| format!("<type><component class='Light' label='{label}'/></type>");
    studio.take_in_text("Lamp.xml", &lamp("old"));
    let text = "<world><entity type='Lamp'><component class='Light'><range value='77'/></component></entity></world>";
    let world = studio.take_in_text("Street.xml", text).asset.unwrap();
    studio.take_in_text("Lamp.xml", &lamp("new"));
    assert_ne!(assert_round_trip(&mut studio, world).field("Lamp", "Light", "range"), 77.0.into());
}
