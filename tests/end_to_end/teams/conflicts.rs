use serde_json::{Value, json};

use super::{DOOR, converge, team};
use crate::support::{Desk, assert_mentions};

/// Has two people make these edits, and the second one sync into a conflict of this kind, which must mention `words`.
/// Does all that once for each side, and gives what `look` sees in the third clone: if mine is kept, and if theirs is.
#[track_caller]
fn settled<T>(
    kind: &str,
    [theirs, mine]: [&dyn Fn(&Desk); 2],
    words: &[&str],
    look: impl Fn(&[Desk; 3]) -> T,
) -> [T; 2] {
    ["--mine", "--theirs"].map(|side| {
        let (remote, desks) = team();
        theirs(&desks[0]);
        desks[0].sync();
        let me = &desks[1];
        mine(me);
        let before = (me.content(), me.steps(), remote.tip());
        let stopped = me.loam("sync", &[]);
        assert_eq!(stopped.code, Some(1), "{stopped:?}");
        assert_mentions(&stopped.out, words);
        assert_mentions(&stopped.err, &[words[0], "loam resolve p.mud --mine", "--theirs"]);
        assert_eq!(me.status()["conflicts"][0]["kind"], kind);
        assert_eq!((me.content(), me.steps(), remote.tip()), before);
        assert_mentions(&me.ok("resolve", &[side]), &["sync"]);
        assert_eq!(remote.tip(), before.2);
        converge(&desks);
        look(&desks)
    })
}

fn lua(code: &'static str) -> impl Fn(&Desk) {
    move |desk| _ = desk.lua(code)
}

#[test]
fn the_same_field_changed_twice() {
    let words = ["Worlds/Main, Gate", "Door.speed", "mine:   7", "theirs: 5"];
    let speeds = settled("field", [&|it| it.set_speed(5), &|it| it.set_speed(7)], &words, |desks| desks[2].speed());
    assert_eq!(speeds, [7, 5]);
}

#[test]
fn the_same_line_changed_twice() {
    let write = |speed| move |desk: &Desk| desk.put_script("Door", &DOOR.replace("speed = 2", speed));
    let words = ["Scripts/Door", "2 |     speed = 7,", "2 |     speed = 5,"];
    assert_eq!(settled("lines", [&write("speed = 5"), &write("speed = 7")], &words, |desks| desks[2].speed()), [7, 5]);
}

#[test]
fn delete_against_edit() {
    let edits: [&dyn Fn(&Desk); 2] =
        [&lua("world:Find('Gate'):Destroy()"), &lua("world:Find('Lever'):SetName('Handle')")];
    let names = settled("deleteAgainstEdit", edits, &["Gate", "deleted"], |desks| desks[2].names());
    assert_eq!(names, ["Gate Handle Lamp", "Lamp"]);
}

#[test]
fn two_moves_that_make_a_cycle() {
    let theirs = lua("world:Find('Gate'):SetParent(world:Find('Lamp'))");
    let mine = lua("world:Find('Lamp'):SetParent(world:Find('Lever'))");
    let names = settled("cycle", [&theirs, &mine], &["Worlds/Main", "Gate", "Lamp"], |desks| desks[2].names());
    assert_eq!(names, ["Gate Lever Lamp", "Lamp Gate Lever"]);
}

#[test]
fn a_new_reference_to_something_deleted() {
    let theirs = lua("world:Find('Lamp'):Destroy()");
    let mine = lua("world:Find('Gate'):GetComponent('Door').lever = world:Find('Lamp')");
    let look = |desks: &[Desk; 3]| {
        desks[2].lua("print(world:Find('Lamp') ~= nil, world:Find('Gate'):GetComponent('Door').lever ~= nil)")
    };
    let seen = settled("referenceToDeleted", [&theirs, &mine], &["Worlds/Main", "Lamp", "Gate"], look);
    assert_eq!(seen, ["true\ttrue", "false\tfalse"]);
}

#[test]
fn two_assets_at_paths_that_differ_only_in_case() {
    let theirs = lua("Editor.CreateWorld('Worlds/Cave'):CreateEntity('Theirs')");
    let mine = lua("Editor.CreateWorld('Worlds/cave'):CreateEntity('Mine')");
    let look = |desks: &[Desk; 3]| desks[2].lua("print(Editor.OpenWorld('Worlds/Cave'):GetEntities()[1]:GetName())");
    assert_eq!(settled("samePath", [&theirs, &mine], &["Worlds/", "ave"], look), ["Mine", "Theirs"]);
}

#[test]
fn bulk_data_changed_twice() {
    for (side, author) in [("--mine", 1), ("--theirs", 0)] {
        let (_remote, desks) = team();
        desks[0].put_texture("Stone", 90);
        converge(&desks);
        desks[0].put_texture("Stone", 10);
        desks[0].sync();
        desks[1].put_texture("Stone", 250);
        assert_mentions(&desks[1].fails("sync", &[]), &["Textures/Stone"]);
        assert_eq!(desks[1].status()["conflicts"][0]["kind"], "data");
        desks[1].ok("resolve", &[side, "Textures/Stone"]);
        converge(&desks);
        assert!(desks[2].has_texture_of("Stone", &desks[author]), "{side}");
    }
}

#[test]
fn conflicts_wait_while_work_goes_on_and_are_chosen_one_by_one() {
    let (_remote, desks) = team();
    let [ana, ben, cem] = &desks;
    for (desk, value) in [(ana, 5), (ben, 7)] {
        desk.set_speed(value);
        desk.lua(&format!(
            "world:Find('Lamp'):GetComponent('Light').range = {value} world:Find('Lever'):SetName('L{value}')"
        ));
    }
    ana.lua("world:CreateEntity('Well')");
    ana.sync();
    assert_mentions(&ben.fails("sync", &[]), &["3 conflicts"]);
    ben.lua("world:CreateEntity('Bucket', world:Find('Lamp'))");
    assert_mentions(&ben.fails("sync", &[]), &["3 conflicts"]);
    assert_mentions(&ben.fails("resolve", &["--mine", "Nobody"]), &["Nobody"]);

    let left = ben.ok("resolve", &["--theirs", "Lamp"]);
    assert!(left.contains("2 conflicts") && left.contains("Door.speed") && !left.contains("Light.range"), "{left}");
    assert_mentions(&ben.ok("status", &[]), &["2 conflicts open", "theirs: 5  (chosen)"]);
    let status = ben.status();
    let is_of_gate = |conflict: &&Value| conflict["entity"] == "Gate";
    let gate = status["conflicts"].as_array().unwrap().iter().find(is_of_gate).unwrap();
    assert_eq!([&gate["mine"], &gate["theirs"], &gate["choice"]], [&json!("7"), &json!("5"), &Value::Null]);
    ben.ok("resolve", &["--mine", gate["id"].as_str().unwrap()]);
    assert_eq!(ben.names(), "Gate L7 Lamp Bucket");

    let steps = ben.steps();
    ben.ok("resolve", &["--theirs"]);
    assert_eq!(ben.steps(), steps + 1);
    assert_mentions(&ben.fails("resolve", &["--theirs"]), &["no conflicts"]);
    converge(&desks);
    assert_eq!((cem.speed(), cem.names().as_str()), (7, "Gate L5 Lamp Bucket Well"));
    assert_eq!(cem.lua("print(world:Find('Lamp'):GetComponent('Light').range)"), "5");
}

#[test]
fn a_merge_of_a_branch_conflicts_too_and_can_be_given_up() {
    let (_remote, [ana, ..]) = team();
    ana.ok("branch", &["fast"]);
    ana.set_speed(9);
    ana.ok("commit", &[]);
    ana.ok("branch", &["main"]);
    ana.set_speed(1);
    assert_mentions(&ana.fails("branch", &["fast", "--merge"]), &["Gate", "loam resolve"]);
    ana.ok("resolve", &["--abandon"]);
    let status = ana.status();
    assert_eq!((&status["merging"], &status["conflicts"], ana.speed()), (&Value::Null, &json!([]), 1));
    ana.sync();
}

#[test]
fn sculpting_and_shaping_twice_say_where_and_by_how_much() {
    let (_remote, desks) = team();
    desks[0].lua(
        "world:Find('Lamp'):CreateComponent('Terrain')
        world:Find('Gate'):CreateComponent('Brush'):SetShape('Box', { size = Math.Vector3(4, 3, 1) })",
    );
    converge(&desks);
    for (desk, metres) in desks.iter().zip([1, 2]) {
        desk.lua(&format!(
            "world:Find('Lamp'):GetComponent('Terrain'):Raise(Math.Vector3(10, 0, 10), 3, {metres})
            world:Find('Gate'):GetComponent('Brush'):MoveFace(Math.Vector3(0, 1, 0), {metres})"
        ));
    }
    desks[0].sync();
    let listed = desks[1].raw(&["sync", "p.mud"]).out;
    assert_mentions(
        &listed,
        &["Terrain.height around X 10, Z 10 was changed", "up to 2 m", "4 by 4 by 1 m", "4 by 5 by 1 m"],
    );
}
