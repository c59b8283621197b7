//! What each kind of asset becomes on its way through Git.

use loam_edit::team::Operation;
use loam_scene::{Library, Value};

use super::crew::{Hub, SYNC, pair};
use crate::any_sequence::furnished_studio;
use crate::files::{BOX_AND_LID, grey, silence};
use crate::studio::Studio;

#[test]
fn a_clone_equals_its_origin_with_lfs_and_without() {
    for lfs in [true, false] {
        let mut ann = furnished_studio();
        ann.import(&ann.write("tile.bmp", grey(9)));
        ann.import(&ann.write("hush.wav", silence(100)));
        ann.save_script("Broken", "return { speed = 1 }");
        let broken = ann.save_script("Broken", "return { speed =\r\n");
        ann.act("world:CreateEntity('T'):CreateComponent('Terrain'):Raise(V.Zero, 10, 3)");
        let model = ann.asset("Models/crate");
        ann.change(move |it| it.set_asset_field(model, &["scale"], Some(Value::Number(2.0)))).unwrap();
        let hub = Hub::empty();
        ann.operate(Operation::Sync { remote: Some(hub.remote()), message: None, lfs: Some(lfs) }).unwrap();
        let bob = hub.join();
        bob.assert_equals(&ann);
        assert_eq!((bob.problems(), bob.default_of(broken, "speed")), (ann.problems(), Value::Number(1.0)));
        assert_eq!((hub.path().join("lfs").exists(), bob.changed().len()), (lfs, 0));
        assert!(bob.assets().get(model).unwrap().source.is_none());
    }
}

#[test]
fn strokes_on_different_tiles_of_a_terrain_merge() {
    let (_hub, mut ann, mut bob) = pair();
    let terrain = "local terrain = world:Find('A'):GetComponent('Terrain')";
    ann.act("world:Find('A'):CreateComponent('Terrain', { cellsX = 512, cellsZ = 512 }):Raise(V(160, 0, 160), 5, 1)");
    ann.sync();
    bob.sync();
    ann.act(&format!("{terrain} terrain:Raise(V(32, 0, 32), 5, 2) terrain:Flatten(V(160, 0, 160), 20)"));
    bob.act(&format!("{terrain} terrain:Raise(V(-96, 0, 32), 5, 3) terrain.friction = 0"));
    let height = |studio: &mut Studio, x| studio.act(&format!("{terrain} print(terrain:GetHeight(V({x}, 0, 32)))"));
    let heights = [height(&mut ann, 32), height(&mut bob, -96)];
    ann.sync();
    bob.sync();
    ann.sync();
    ann.assert_equals(&bob);
    assert_eq!([height(&mut bob, 32), height(&mut ann, -96)], heights);
    assert!(!heights.contains(&"0".to_owned()));
    bob.assert_file_matches_memory();
}

#[test]
fn a_reimport_merges_with_import_settings_and_reaches_instances() {
    let mut ann = Studio::new();
    let model = ann.import(&ann.write_model("crate.gltf", BOX_AND_LID)).asset.unwrap();
    let hub = Hub::sharing(&mut ann);
    let mut bob = hub.join();
    ann.import(&ann.write_model("crate.gltf", r#"{"name": "Box", "mesh": 1, "translation": [1, 0, 0]}"#));
    bob.change(move |it| it.set_asset_field(model, &["scale"], Some(Value::Number(2.0)))).unwrap();
    bob.spawn(model);
    ann.sync();
    bob.sync();
    ann.sync();
    ann.assert_equals(&bob);
    assert_eq!((bob.outline().as_str(), bob.entity(bob.named("Box")).local().position.x), ("crate(Box)", 2.0));
}

#[test]
fn scripts_merge_by_line_and_their_fields_follow() {
    let script = |speed, height| format!("return {{\n  speed = {speed},\n  name = '',\n  height = {height},\n}}\n");
    let (_hub, mut ann, mut bob) = pair();
    let door = ann.save_script("Door", &script(1, 1));
    ann.sync();
    bob.sync();
    ann.save_script("Door", &script(2, 1));
    bob.save_script("Door", &script(1, 3));
    bob.move_to("Scripts/Door", "Parts/Gate").unwrap();
    ann.sync();
    bob.sync();
    assert_eq!(*bob.assets().script(door).unwrap().text, script(2, 3));
    assert_eq!((bob.default_of(door, "speed"), bob.assets().path(door).as_str()), (Value::Number(2.0), "Parts/Gate"));
}

#[test]
fn a_script_that_found_its_module_in_a_merge_keeps_it_through_a_rename() {
    let (hub, mut ann, mut bob) = pair();
    let door = ann.save_script("Door", "return { speed = require('Tuning').speed }");
    bob.save_script("Tuning", "return { speed = 4 }");
    bob.sync();
    ann.sync();
    assert_eq!(ann.default_of(door, "speed"), Value::Number(4.0));
    ann.move_to("Scripts/Tuning", "Scripts/Numbers").unwrap();
    ann.sync();
    assert_eq!(hub.join().default_of(door, "speed"), Value::Number(4.0));
}

#[test]
fn one_edit_in_a_large_world_changes_one_file_and_a_move_changes_none() {
    let (hub, mut ann, mut bob) = pair();
    ann.act("for i = 1, 5000 do world:CreateEntity('E' .. i) end");
    ann.sync();
    ann.place("E2500", 1);
    ann.sync();
    let changes = || hub.git(&["diff", "--numstat", "-M100%", "trunk~1", "trunk"]);
    assert_eq!(changes().lines().count(), 1, "{}", changes());
    ann.move_to("Worlds/Main", "Main").unwrap();
    ann.sync();
    assert!(changes().lines().all(|line| line.starts_with("0\t0\t")), "{}", changes());
    assert!(!bob.operate(SYNC).unwrap().is_blocked());
    bob.assert_equals(&ann);
}

#[test]
fn a_type_that_comes_to_extend_another_leaves_no_trace_in_its_instances() {
    let mut ann = Studio::new();
    let model = ann.import(&ann.write_model("crate.gltf", BOX_AND_LID)).asset.unwrap();
    let instance = ann.spawn(model);
    ann.add("Handle", Some(ann.named("Lid")));
    let outer = ann.make_type("Types/Outer", instance);
    let hub = Hub::sharing(&mut ann);
    let mut bob = hub.join();
    assert_eq!(bob.world().len(), 4);
    let root = ann.assets().world(outer).unwrap().root().unwrap();
    ann.change(move |it| it.create_type("Types/Inner", outer, root)).unwrap();
    ann.sync();
    bob.sync();
    bob.assert_file_matches_memory();
    bob.assert_equals(&ann);
}
