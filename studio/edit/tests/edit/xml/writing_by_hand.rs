use glam::Vec3;
use loam_edit::{Asset, ImportOptions, Outcome};
use loam_scene::{Color, Library, Value, rotation_from_degrees};

use super::{QUAY, SAIL};
use crate::files::grey;
use crate::studio::{Studio, assert_mentions};

#[test]
fn a_game_comes_in_with_all_that_it_names_as_one_step() {
    let mut studio = Studio::new();
    let before = studio.snapshot();
    let report = studio.take_in(&studio.write_harbour());
    assert_eq!((report.outcome, studio.labels()), (Outcome::Imported, vec!["Import game.xml"]));
    for path in ["Types/Ferry", "Types/Boat", "Materials/Tar", "Scripts/Sail", "Textures/planks", "Models/bollard"] {
        assert!(report.changes.contains(&format!("Imported {path}")), "{path} is not in {:?}", report.changes);
    }
    assert_eq!(studio.start_world(), Some(studio.asset("Worlds/Quay")));
    assert_eq!(studio.assets().values(Asset::SETTINGS).get("title"), Some(&"Harbour".into()));
    let tar = studio.assets().values(studio.asset("Materials/Tar"));
    assert_eq!(tar.get("color"), Some(&Color::rgb(1.0, 0.0, 0.0).into()));
    assert_eq!(tar.get("texture"), Some(&Value::Asset(studio.asset("Textures/planks"))));
    assert_eq!(studio.assets().values(studio.main).get("gravity"), Some(&Vec3::new(0.0, -3.0, 0.0).into()));
    assert_eq!(studio.problems(), [""; 0]);
    studio.assert_file_matches_memory();
    studio.undo().unwrap();
    studio.snapshot().assert_same(&before);
}

#[test]
fn instances_override_add_and_remove_at_any_depth() {
    let studio = Studio::with_harbour();
    assert_eq!(studio.outline(), "Dawn(Mast(Flag, Lantern), Cargo), Bollard(Lid)");
    let dawn = studio.entity(studio.named("Dawn"));
    assert_eq!(dawn.components.len(), 2);
    assert_eq!(Vec::from_iter(dawn.tags()), ["boat", "early"]);
    assert_eq!(dawn.local().position, Vec3::new(4.0, 1.0, 0.0));
    assert_eq!(dawn.local().rotation, rotation_from_degrees(Vec3::Y * 90.0));
    assert_eq!(studio.field("Dawn", "Mesh", "shape"), "Sphere".into());
    assert_eq!(studio.field("Dawn", "Mesh", "material"), Value::Asset(studio.asset("Materials/Tar")));
    assert_eq!(studio.field("Dawn", "Sail", "speed"), 3.0.into());
    assert_eq!(studio.field("Dawn", "Sail", "course"), Vec3::NEG_Z.into());
    assert_eq!(studio.field("Dawn", "Sail", "home"), Value::Entity(studio.named("Bollard")));
    let stops = ["Flag", "Lid"].map(|name| Value::Entity(studio.named(name)));
    assert_eq!(studio.field("Dawn", "Sail", "stops"), Value::from_iter(stops));
    assert_eq!(studio.field("Mast", "Light", "range"), 30.0.into());
    assert!(studio.entity(studio.named("Flag")).is_hidden());
    assert!(studio.entity(studio.named("Lid")).components.is_empty());
}

#[test]
fn labels_tell_two_components_of_a_class_apart() {
    let mut studio = Studio::new();
    let lamp = r#"<type name="Lamp"><component class="Light" label="a"/><component class="Light" label="b"/></type>"#;
    let uses = r#"<component class="Light" label="b" enabled="no"/><component class="Light" label="c"/>"#;
    studio.take_in_text(
        "g.xml",
        &format!(r#"<game>{lamp}<world name="W"><entity type="Lamp">{uses}</entity></world></game>"#),
    );
    let lamp = studio.entity(studio.named("Lamp"));
    let lights = lamp.components.iter().map(|light| (light.label.as_deref().unwrap(), light.is_enabled()));
    assert_eq!(Vec::from_iter(lights), [("a", true), ("b", false), ("c", true)]);
}

#[test]
fn a_recipe_is_followed_and_a_missing_dependency_is_left_to_the_check() {
    let mut studio = Studio::new();
    studio.write("Sail.lua", SAIL);
    studio.write("Glow.lua", "return { Recipe = { 'Light' } }");
    studio.take_in_text(
        "w.xml",
        r#"<world><entity name="Raft"><component class="Sail.lua"/><component class="Glow.lua"/></entity></world>"#,
    );
    assert_eq!(studio.field("Raft", "Light", "range"), 10.0.into());
    assert_mentions(
        studio.problems().concat(),
        &["Incomplete composition of 'Raft': missing 'Mesh', needed by 'Sail'"],
    );
}

#[test]
fn lua_may_name_files_and_entities() {
    let mut studio = Studio::new();
    studio.write("Sail.lua", SAIL);
    studio.write("cloth.bmp", grey(9));
    let table = "{ canvas = 'cloth.bmp', stops = { 'Buoy' }, crew = 2 + 2 }";
    studio.take_in_text("w.xml", &format!(r#"<world><entity name="Raft"><behavior class="Sail.lua">{table}</behavior></entity><entity name="Buoy"/></world>"#));
    assert_eq!(studio.field("Raft", "Sail", "canvas"), Value::Asset(studio.asset("Textures/cloth")));
    assert_eq!(studio.field("Raft", "Sail", "stops"), Value::from_iter([Value::Entity(studio.named("Buoy"))]));
    assert_eq!(studio.field("Raft", "Sail", "crew"), 4.into());
}

#[test]
fn a_name_means_the_nearest_entity() {
    let mut studio = Studio::new();
    studio.write("Sail.lua", SAIL);
    let raft = |name| {
        format!(
            r#"<entity name="{name}"><component class="Sail.lua"><home value="Peg"/></component><entity name="Peg"/></entity>"#
        )
    };
    studio.take_in_text("w.xml", &format!("<world>{}{}</world>", raft("A"), raft("B")));
    let peg = studio.world().children(Some(studio.named("B")))[0];
    assert_eq!(studio.field("B", "Sail", "home"), Value::Entity(peg));
}

#[test]
fn untidy_files_read_like_clean_ones() {
    let mut studio = Studio::with_harbour();
    let utf16 = |text: &str| Vec::from_iter(format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes));
    let declared = "\n<?xml version='1.0'?>\n<!DOCTYPE gamestate>\n<!-- <world> -->\n";
    let variants = [
        format!("\u{feff}{}", QUAY.replace('\n', "\r\n")).into_bytes(),
        utf16(QUAY),
        format!("{declared}{QUAY}").into_bytes(),
        QUAY.replace("../art/bollard.gltf", r"..\ART\Bollard.GLTF").into_bytes(),
        QUAY.replace("component", "Component")
            .replace("<range value", "<RANGE Value")
            .replace("\"Light\"", "\"light\"")
            .into_bytes(),
        QUAY.replace("x=\"4\"", "x=\" 4,0 \"").replace("\"true\"", "\"YES\"").replace("-3", "\u{2212}3").into_bytes(),
        QUAY.replace("<position x=\"4\"/>", "<position>4, 1, 0</position>")
            .replace("y=\"90\"", "value=\"0 90 0\"")
            .into_bytes(),
    ];
    for (number, variant) in variants.into_iter().enumerate() {
        let report = studio.import(&studio.write("harbour/levels/quay.xml", variant));
        assert_eq!((report.error, report.outcome), (None, Outcome::Unchanged), "variant {number}");
    }
}

#[test]
fn a_folder_takes_included_files_once_and_skips_other_xml() {
    let mut studio = Studio::new();
    studio.write_harbour();
    studio.write("harbour/atlas.xml", "<?xml version='1.0'?><!-- <game> --><TextureAtlas/>");
    let reports = studio.import_with(&[studio.file("harbour")], ImportOptions::default());
    assert!(reports.iter().all(|report| report.error.is_none()), "{reports:?}");
    let xml = reports.iter().filter(|report| report.file.extension().unwrap() == "xml");
    let outcomes =
        Vec::from_iter(xml.map(|report| (report.file.file_name().unwrap().to_str().unwrap(), report.outcome)));
    assert_eq!(outcomes, [("atlas.xml", Outcome::Skipped), ("game.xml", Outcome::Imported)]);
    assert_eq!(studio.paths().iter().filter(|path| path.ends_with("/bollard") || path.ends_with("/Sail")).count(), 2);
}

#[test]
fn entities_nest_to_any_depth() {
    const DEPTH: usize = 10_000;
    let mut studio = Studio::new();
    studio
        .take_in_text("deep.xml", &format!("<world>{}{}</world>", "<entity>".repeat(DEPTH), "</entity>".repeat(DEPTH)));
    let (path, text) = studio.export(studio.main, "out/deep.xml");
    assert!(text.len() < 300 * DEPTH);
    let mut other = Studio::new();
    other.take_in(&path);
    let world = other.world();
    assert_eq!(world.lineage(world.walk(None).last().unwrap()).count(), DEPTH);
    assert!(other.export(other.main, "deep.xml").1 == text);
}
