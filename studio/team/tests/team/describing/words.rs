use glam::Vec3;
use loam_scene::bulk::BULK;
use loam_scene::{AssetKind, ClassId, Color, Component, ContentHash, Key, OverrideState, Record, Value};
use loam_team::{Mark, describe, stand_in};

use super::project::{MODEL_ROOT, Project, light};

fn lines(project: &Project) -> Vec<String> {
    let mut lines = Vec::new();
    for asset in describe(project, &project.changes, 100).unwrap() {
        lines.push(asset.heading());
        lines.extend(asset.fields.iter().map(|field| format!("  {}", field.line(asset.mark))));
        for entity in &asset.entities {
            lines.push(format!("  {}", entity.heading()));
            lines.extend(entity.fields.iter().map(|field| format!("    {}", field.line(entity.mark))));
        }
    }
    lines
}

/// The lines for a field of a light that goes from one value to another.
fn change_of(before: Value, after: Value) -> Vec<String> {
    let mut project = Project::new();
    let lamp = project.entity(project.main, None, "Lamp");
    project.edit_row(project.main, lamp, |row| row.components = [light(Record::EMPTY.with("x", before))].into());
    project.commit();
    project.edit_row(project.main, lamp, |row| row.components[0].values = Record::EMPTY.with("x", after));
    lines(&project)[2..].iter().map(|line| line.trim().to_owned()).collect()
}

#[test]
fn entities_are_named_by_path_with_their_fields_before_and_after() {
    let mut project = Project::new();
    let (main, door) = (project.main, project.script("Door", "return {}"));
    let gate = project.entity(main, None, "Gate");
    let [lever, torch, moth] = ["Lever", "Torch", "Moth"].map(|name| project.entity(main, Some(gate), name));
    let behaviour = Component::new(ClassId::Script(door), Record::EMPTY.with("speed", 2.0));
    project.edit_row(main, gate, |row| row.components = [behaviour, light(Record::EMPTY)].into());
    project.commit();

    project.edit_row(main, gate, |row| {
        row.edit_components(|components| components.truncate(1));
        row.components[0].values = Record::EMPTY.with("speed", 5.5).with("lever", Value::Entity(lever));
    });
    project.edit_row(main, lever, |row| row.transform = Record::EMPTY.with("position", Vec3::new(3.0, 0.0, -0.5)));
    project.edit_row(main, moth, |row| row.parent = Some(lever));
    project.put_row(main, torch, None);
    let lamp = project.entity(main, None, "Lamp");
    project.edit_row(main, lamp, |row| row.components = [light(Record::EMPTY.with("range", 4.0))].into());
    let expected = [
        "Changed Worlds/Main: 1 entity added, 3 changed, 1 deleted",
        "  Changed Gate",
        "    Door.lever: default -> Gate/Lever",
        "    Door.speed: 2 -> 5.5",
        "    Light: removed",
        "  Changed Gate/Lever",
        "    Transform.position: default -> 3, 0, -0.5",
        "  Changed Gate/Lever/Moth",
        "    parent: Gate -> Gate/Lever",
        "  Deleted Gate/Torch",
        "  Added Lamp",
        "    Light",
        "    Light.range: 4",
    ];
    assert_eq!(lines(&project), expected);
}

#[test]
fn inherited_entities_have_the_names_that_their_types_give_them() {
    let mut project = Project::new();
    let (main, (room, floor)) = (project.main, project.type_named("Room"));
    let model = project.asset(None, "Knight", AssetKind::Model);
    let hips = project.entity(model, Some(MODEL_ROOT), "Hips");
    let [head, sword] = ["Head", "Sword"].map(|name| project.entity(model, Some(hips), name));
    let guard = project.instance(room, Some(floor), "Guard", model);
    let hall = project.instance(main, None, "Hall", room);
    project.commit();

    let head = project.overriding(main, hall, guard.derive(head), OverrideState::Present);
    project.edit_row(main, head, |row| row.properties = Record::EMPTY.with("hidden", true));
    project.overriding(main, hall, guard.derive(sword), OverrideState::Removed);
    let expected = [
        "Changed Worlds/Main: 1 entity changed, 1 deleted",
        "  Changed Hall/Guard/Hips/Head",
        "    hidden: default -> true",
        "  Deleted Hall/Guard/Hips/Sword",
        "    inherited entity: removed",
    ];
    assert_eq!(lines(&project), expected);
}

#[test]
fn assets_tell_their_moves_fields_and_lines() {
    let mut project = Project::new();
    let (script, stone) = (project.script("Door", "a\nb\nc\n"), project.asset(None, "Stone", AssetKind::Material));
    let old = project.asset(None, "Old", AssetKind::Sound);
    project.commit();

    project.write(script, "a\nB\nc\nd\n");
    project.edit_item(project.worlds, |item| item.name = "Levels".into());
    project.edit_item(stone, |item| item.values = Record::EMPTY.with("color", Value::Color(Color::rgb(1.0, 0.0, 0.2))));
    project.put_item(old, None);
    let expected = [
        "Changed Door: 2 lines added, 1 deleted",
        "Moved Worlds to Levels",
        "Deleted Old",
        "Changed Stone",
        "  color: default -> #ff0033",
    ];
    assert_eq!(lines(&project), expected);
    let text = describe(&project, &project.changes, 0).unwrap()[0].text.clone().unwrap();
    assert_eq!([&*text[0], &*text[1]], ["a\nb\nc\n", "a\nB\nc\nd\n"]);
}

#[test]
fn a_difference_shows_however_long_the_value_is() {
    let list = |last| Value::from_iter((0..9).chain([last]).map(Value::Integer));
    assert_eq!(change_of(list(1), list(2)), ["Light.x[10]: 1 -> 2"]);
    let text = |end| Value::from(format!("{}{end}", "-".repeat(200)).as_str());
    let lead = "-".repeat(20);
    assert_eq!(change_of(text("a"), text("b")), [format!("Light.x: \"…{lead}a\" -> \"…{lead}b\"")]);
    let record = |depth| Value::from(Record::EMPTY.with("same", 1.0).with("depth", depth));
    assert_eq!(change_of(record(1.0), record(2.0)), ["Light.x.depth: 1 -> 2"]);
    let pieces = |last: &[u8]| {
        let piece = |bytes| Value::Data(stand_in(ContentHash::of(bytes)));
        Value::from(Record::EMPTY.with(BULK, Record::EMPTY.with("0", piece(b"flat")).with("1", piece(last))))
    };
    assert_eq!(change_of(pieces(b"low"), pieces(b"high")), ["Light.x.data: 2 pieces -> 2 pieces, 1 changed"]);
}

#[test]
fn control_characters_are_spelt_out() {
    assert_eq!(change_of("a".into(), "\u{1b}[2J\n".into()), [r#"Light.x: "a" -> "\u{1b}[2J\n""#]);
}

#[test]
fn of_too_many_entities_the_changed_ones_are_listed_and_all_are_counted() {
    let mut project = Project::new();
    let first = Vec::from_iter((0..50).map(|_| project.entity(project.main, None, "Stone")));
    let last = project.entity(project.main, None, "Tree");
    project.commit();
    first.iter().for_each(|key| project.put_row(project.main, *key, None));
    project.edit_row(project.main, last, |row| row.properties = row.properties.with("name", "Oak"));
    let world = describe(&project, &project.changes, 3).unwrap().remove(0);
    assert_eq!((world.entity_counts, world.entities.len(), world.unlisted_entities()), ([0, 1, 50], 3, 48));
    assert_eq!((world.entities[0].path.as_str(), world.entities[0].mark), ("Oak", Mark::Changed));
}

#[test]
fn what_is_unsound_can_still_be_described() {
    let mut project = Project::new();
    let (main, (chest, root)) = (project.main, project.type_named("Chest"));
    project.instance(chest, Some(root), "Again", chest);
    let instance = project.instance(main, None, "Loop", chest);
    project.commit();
    project.edit_row(main, instance, |row| row.parent = Some(instance));
    let source = Key::generate();
    let orphan = project.overriding(main, instance, source, OverrideState::Removed);
    let lines = lines(&project);
    assert!(lines.iter().any(|line| line.starts_with("  Changed …/Loop/Loop")), "{lines:?}");
    assert!(lines.iter().any(|line| line.ends_with(&format!("Loop/entity {orphan}"))), "{lines:?}");
}
