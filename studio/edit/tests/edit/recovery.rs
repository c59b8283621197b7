use loam_edit::{Project, Recovery};
use loam_scene::{AssetKind, Key, Value};

use crate::files::grey;
use crate::saving::execute;
use crate::studio::{Studio, assert_mentions};

/// A lever with a child, a door that refers to the lever, and an instance of a type. There is no history to draw on.
fn furnished() -> Studio {
    let mut studio = Studio::new();
    studio.save_script("Door", "return { speed = 1, lever = Field.Entity(), paint = Field.Asset('Material') }");
    let (paint, lever) = (studio.create("Materials/Paint", AssetKind::Material), studio.add("Lever", None));
    studio.add("Handle", Some(lever));
    let door = studio.add("Door", None);
    studio.attach(door, "Door");
    studio.set(door, "speed", 7.0);
    studio.set(door, "lever", Value::Entity(lever));
    studio.set(door, "paint", Value::Asset(paint));
    let lamp = studio.add("Lamp", None);
    studio.add("Bulb", Some(lamp));
    studio.make_type("Types/Lamp", lamp);
    let file = studio.write("tile.bmp", grey(1));
    studio.import(&file);
    studio.forget_history();
    studio
}

/// The result has no errors.
#[track_caller]
fn recovered(mut studio: Studio, sql: &str) -> (Studio, Recovery) {
    let mut recovery = None;
    let mut saved = None;
    studio.while_closed(|damaged| {
        execute(damaged, sql);
        saved = Some(Studio::made_by(|out| {
            recovery = Some(Project::recover(damaged, out).unwrap());
            Project::open(out).unwrap()
        }));
    });
    let (saved, recovery) = (saved.unwrap(), recovery.unwrap());
    assert_eq!(recovery.errors, [], "{sql}");
    assert!(saved.problems().iter().all(|problem| problem.starts_with("warning")), "{:?}", saved.problems());
    (saved, recovery)
}

fn spoil_row(key: Key) -> String {
    format!("UPDATE asset_rows SET checksum = checksum + 1 WHERE key = {}", key.bits())
}

#[test]
fn a_lost_parent_gets_a_stand_in_that_keeps_its_children_and_references() {
    let studio = furnished();
    let (lever, door) = (studio.named("Lever"), studio.named("Door"));
    let (saved, recovery) = recovered(studio, &spoil_row(lever));
    assert_mentions(recovery.losses.join("\n"), &["1 entity is lost from", "'Worlds/Main'"]);
    assert_mentions(saved.outline(), &["Lost entity(Handle)", "Lamp(Bulb)"]);
    assert_eq!(saved.get(door, "lever"), Value::Entity(lever));
    assert!(saved.labels().is_empty());
    assert_mentions(saved.problems().join("\n"), &["Worlds/Main: 'Lost entity': stands in for an entity"]);
}

#[test]
fn references_to_what_left_no_trace_are_cleared() {
    let studio = furnished();
    let door = studio.named("Door");
    let [lever, handle] = ["Lever", "Handle"].map(|name| spoil_row(studio.named(name)));
    let (saved, recovery) = recovered(studio, &format!("{lever}; {handle}; DELETE FROM assets WHERE name = 'Paint'"));
    assert_mentions(recovery.losses.join("\n"), &["1 asset is lost", "2 entities are lost"]);
    assert_eq!(["speed", "lever", "paint"].map(|field| saved.get(door, field)), [7.0.into(), Value::Nil, Value::Nil]);
}

#[test]
fn a_type_that_lost_its_root_gets_another() {
    let studio = furnished();
    let root = studio.assets().world(studio.asset("Types/Lamp")).unwrap().children(None)[0];
    let sql = format!("{} AND asset = {}", spoil_row(root), studio.asset("Types/Lamp").bits());
    assert_mentions(recovered(studio, &sql).0.outline(), &["Lamp(Bulb)"]);
}

#[test]
fn with_every_record_lost_the_entities_and_their_values_stay() {
    let studio = furnished();
    let (door, outline, paths) = (studio.named("Door"), studio.outline(), studio.paths().join(" ").to_lowercase());
    let (mut saved, recovery) = recovered(studio, "UPDATE assets SET uses = x'01'");
    assert_mentions(recovery.losses.join("\n"), &["'scripts/door' is lost", "'worlds/main' has lost its settings"]);
    assert_eq!((saved.outline(), saved.paths().join(" ")), (outline, paths));
    assert_mentions(
        saved.problems().join("\n"),
        &["scripts/door: is an empty stand-in", "worlds/main: lost its settings"],
    );
    saved.save_script("Door", "return { speed = 1 }");
    assert!(!saved.problems().join("\n").contains("scripts/door: is an empty"));
    assert_eq!(saved.get(door, "speed"), 7.0.into());
}

#[test]
fn an_asset_that_lost_its_content_can_be_reimported() {
    let studio = furnished();
    let texture = studio.asset("Textures/tile");
    let content = studio.assets().get(texture).unwrap().blob;
    let (mut saved, recovery) = recovered(studio, "UPDATE blob_chunks SET stored = zeroblob(length)");
    assert_eq!(recovery.losses, ["'Textures/tile' has lost its imported content; reimport it"]);
    let file = saved.write("tile.bmp", grey(1));
    saved.link(vec![(texture, file)]);
    assert_eq!(saved.assets().get(texture).unwrap().blob, content);
    saved.assert_file_matches_memory();
}

#[test]
fn a_script_with_a_wrong_byte_keeps_its_text_and_is_pointed_out_until_it_is_edited() {
    for (byte, text) in [("38", "return { speed = 8 } -- 8"), ("ff", "return { speed = 8 } -- \u{fffd}")] {
        let mut studio = furnished();
        let key = studio.save_script("Pace", "return { speed = 8 } -- 7");
        studio.forget_history();
        let at = "instr(data, CAST('-- 7' AS BLOB)) + 3";
        let data = format!("unhex(hex(substr(data, 1, {at} - 1)) || '{byte}' || hex(substr(data, {at} + 1)))");
        let (mut saved, recovery) = recovered(studio, &format!("UPDATE assets SET data = {data} WHERE name = 'Pace'"));
        assert_mentions(&recovery.losses[0], &["'Scripts/Pace' was damaged", "look it over"]);
        assert_eq!(&*saved.assets().get(key).unwrap().script.as_ref().unwrap().text, text);
        assert_eq!(saved.default_of(key, "speed"), 8.0.into());
        assert_mentions(saved.problems().join("\n"), &["warning: Scripts/Pace: was recovered in spite of damage"]);
        saved.save_script("Pace", "return { speed = 8 }");
        assert_eq!(saved.problems(), [""; 0]);
    }
}

#[test]
fn records_that_only_fail_their_checksums_are_all_kept() {
    let studio = furnished();
    let before = studio.snapshot();
    let (saved, recovery) = recovered(studio, "UPDATE assets SET checksum = checksum + 1");
    saved.snapshot().assert_same(&before);
    assert_mentions(recovery.losses.join("\n"), &["'Materials/Paint' was damaged"]);
}

#[test]
fn an_asset_that_cannot_be_read_at_all_is_still_named_by_its_path() {
    let mut studio = furnished();
    studio.while_closed(|path| execute(path, "UPDATE assets SET data = x'ff' WHERE name = 'Paint'"));
    assert_mentions(studio.problems().join("\n"), &["Materials/Paint: the file is damaged"]);
    assert_mentions(studio.assets().require_sound().unwrap_err(), &["'Materials/Paint' is not as it was saved"]);
}
