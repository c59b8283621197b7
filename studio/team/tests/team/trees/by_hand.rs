//! Commits that people make with a text editor and Git.

use loam_scene::{AssetKind, ContentHash, Record};
use loam_team::{Tree, Version};

use super::fixture::*;

fn utf16(text: &str) -> Vec<u8> {
    format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect()
}

/// After Loam has made a commit of its own, the files are those that it would have written.
fn assert_is_tidied(bench: &Bench, tree: &Tree) {
    let next = change(tree, |project| project.item(TAR).always_include = true);
    assert_eq!(bench.files(&next), bench.files(&bench.first(&Project::of(&next))));
}

#[test]
fn a_changed_value_is_the_only_change() {
    let bench = Bench::new();
    let tree = bench.first(&Project::with_lamps(3));
    let mut expected = Project::with_lamps(3);
    expected.rows.get_mut(&lamp_key(0)).unwrap().components[0].values = Record::EMPTY.with("range", 7.25);
    for number in ["7.25", "7,25", " +7.250 "] {
        let edited = bench.edited(&tree, &[bench.replace(&tree, MAIN_FILE, "2.5", number)]);
        assert_eq!(delta(&tree, &edited), Project::with_lamps(3).delta_to(&expected));
    }
}

#[test]
fn encodings_and_layout_change_nothing() {
    let bench = Bench::new();
    let tree = bench.first(&Project::with_lamps(260));
    let forms: [fn(&str) -> Vec<u8>; 4] = [
        |text| text.replace('\n', "\r\n").into(),
        |text| format!("\u{feff}{text}").into(),
        |text| utf16(&text.replace('\n', "\r\n")),
        |text| if text.starts_with('<') { text.replace('\n', "").replace('"', "'").into() } else { text.into() },
    ];
    let texts =
        Vec::from_iter(bench.paths(&tree, "").into_iter().filter(|it| it.ends_with(".xml") || it.ends_with(".lua")));
    for form in forms {
        let edits = Vec::from_iter(texts.iter().map(|path| bench.put(path, form(&bench.text(&tree, path)))));
        let edited = bench.edited(&tree, &edits);
        assert!(delta(&tree, &edited).is_empty());
        let moved = change(&edited, |project| project.item(DOOR).name = "Gate".into());
        assert_eq!(bench.files(&moved)["assets/Gate.lua"], bench.files(&edited)["assets/Door.lua"]);
    }
}

#[test]
fn moved_files_keep_their_keys() {
    let bench = Bench::new();
    let (mut expected, tree) = (Project::with_lamps(300), bench.first(&Project::with_lamps(300)));
    let mut edits = bench.moves(&tree, "assets/Worlds/Main.", "assets/100% new.");
    edits.extend(bench.moves(&tree, "assets/Door.", "assets/Worlds/Gate."));
    let edited = bench.edited(&tree, &edits);
    (expected.item(MAIN).parent, expected.item(MAIN).name) = (None, "100% new".into());
    (expected.item(DOOR).parent, expected.item(DOOR).name) = (Some(key(WORLDS)), "Gate".into());
    assert_eq!(delta(&tree, &edited), Project::with_lamps(300).delta_to(&expected));
    assert_is_tidied(&bench, &edited);
}

#[test]
fn new_files_and_folders_get_keys_that_last() {
    let bench = Bench::new();
    let tree = bench.first(&Project::with_lamps(1));
    let edits = [
        bench.put("assets/AI/Guards/Patrol.LUA", utf16("return {}\r\n")),
        bench.put("assets/AI/Red.material.xml", "<material><color r='1' g='0' b='0'/></material>"),
    ];
    let edited = bench.edited(&tree, &edits);
    let project = Project::of(&edited);
    let patrol = project.named("Patrol");
    let specified = ContentHash::of(format!("{}/Patrol/Script/0", project.named("Guards")).as_bytes()).to_string();
    assert_eq!(patrol.to_string(), format!("03{}", &specified[..14]));
    assert_eq!(edited.path(patrol), "AI/Guards/Patrol");
    assert_eq!(project.items[&patrol], script(Some(project.named("Guards")), "Patrol", "return {}\n"));
    assert_eq!(project.items[&project.named("Red")].kind, AssetKind::Material);
    assert_is_tidied(&bench, &edited);

    let renamed = change(&edited, |project| project.items.get_mut(&patrol).unwrap().name = "March".into());
    let again = Project::of(&bench.edited(&renamed, &edits[..1]));
    assert_eq!(again.named("March"), patrol);
    assert_ne!(again.named("Patrol"), patrol);
}

#[test]
fn an_entity_with_no_key_gets_one_that_lasts() {
    for count in [2, 600] {
        let bench = Bench::new();
        let tree = bench.first(&Project::with_lamps(count));
        let file = bench.paths(&tree, "assets/Worlds/Main.world").pop().unwrap();
        let new = "<entity name='Buoy'><component class='Light'/><entity name='Bell'/></entity><entity ";
        let edited = bench.edited(&tree, &[bench.replace(&tree, &file, "<entity ", new)]);
        let added = delta(&tree, &edited).rows.remove(&key(MAIN)).unwrap();
        let named = |name: &str| added.iter().find(|(_, it)| it.after.as_ref().unwrap().name() == name).unwrap();
        assert_eq!((added.len(), named("Bell").1.after.as_ref().unwrap().parent), (2, Some(*named("Buoy").0)));
        let next = change(&edited, |project| _ = project.rows.remove(&lamp_key(0)));
        assert_is_tidied(&bench, &next);
    }
}

#[test]
fn an_entity_is_found_in_whatever_file_it_was_left() {
    let bench = Bench::new();
    let tree = bench.first(&Project::with_lamps(600));
    let shards = bench.paths(&tree, "assets/Worlds/Main.world/");
    let text = bench.text(&tree, &shards[1]);
    let start = text.find("<entity name=\"Lamp 300\"").unwrap();
    let entity = &text[start..text.find("<entity name=\"Lamp 301\"").unwrap()];
    let targets = [
        bench.replace(&tree, &shards[0], "<entity ", &format!("{entity}<entity ")),
        bench.replace(&tree, MAIN_FILE, "/>", &format!(">{entity}</world>")),
        bench.put("assets/Worlds/Main.world/more.xml", format!("<entities>{entity}</entities>")),
        bench.put("assets/Worlds/Main.world/0-ffffff.xml", format!("<entities>{entity}</entities>")),
    ];
    for target in targets {
        let edited = bench.edited(&tree, &[bench.replace(&tree, &shards[1], entity, ""), target]);
        assert_eq!(Project::of(&edited), Project::with_lamps(600));
        assert!(delta(&tree, &edited).is_empty());
        assert_is_tidied(&bench, &edited);
    }
}

#[test]
fn a_deleted_file_deletes_what_it_held() {
    let bench = Bench::new();
    let tree = bench.first(&Project::with_lamps(300));
    let last_shard = bench.paths(&tree, "assets/Worlds/Main.world/").pop().unwrap();
    let edited = bench.edited(&tree, &[remove("assets/Door.lua"), remove(&last_shard)]);
    let mut expected = Project::with_lamps(256);
    expected.items.remove(&key(DOOR));
    assert_eq!(delta(&tree, &edited), Project::with_lamps(300).delta_to(&expected));
    assert_is_tidied(&bench, &edited);
}
