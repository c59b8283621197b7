use std::io::{BufRead, BufReader};
use std::process::Stdio;

use serde_json::Value;

use crate::support::{Desk, assert_mentions};

#[test]
fn an_edit_script_gets_its_arguments_as_text() {
    let desk = Desk::new();
    desk.write("echo.lua", "print(...)");
    assert_eq!(desk.ok("run", &["echo.lua", "-h", "-3", "--flag", "два слова"]), "-h\t-3\t--flag\tдва слова\n");
    assert_eq!(desk.steps(), 0);
}

#[test]
fn an_error_rolls_back_only_the_step_that_it_is_in() {
    let desk = Desk::new();
    desk.write("e.lua", "local w = Editor.OpenWorld('Worlds/Main')\nw:CreateEntity('kept')\nEditor.Commit('First')\nw:CreateEntity('lost')\nerror('boom')");
    assert_mentions(&desk.fails("run", &["e.lua"]), &["e.lua:5", "boom"]);
    assert_eq!(desk.lua("print(world:Find('kept') ~= nil, world:Find('lost'))"), "true\tnil");
    assert_eq!(desk.ok("history", &[]).trim(), "1  First");
}

#[test]
fn handles_to_children_outlive_the_making_of_a_type() {
    let code = "local cart = world:CreateEntity('Cart')
        local wheel = world:CreateEntity('Wheel', cart)
        local mesh, transform = wheel:CreateComponent('Mesh'), wheel.transform
        Editor.CreateType('Types/Cart', cart)
        mesh.shape, transform.position = 'Cone', Math.Vector3(0.1, 0, 0)
        print(wheel == cart:Find('Wheel'), wheel:GetComponent('Mesh').shape, wheel.transform.position)";
    assert_eq!(Desk::new().lua(code), "true\tCone\t0.1, 0, 0");
}

#[test]
fn a_broken_script_keeps_its_last_good_version_and_every_value() {
    let desk = Desk::new();
    desk.write("Door.lua", "return { speed = 2, label = 'Gate' }");
    desk.ok("import", &["Door.lua"]);
    desk.lua("world:CreateEntity('d'):CreateComponent('Door', { speed = 7 })");
    let read = "local door = world:Find('d'):GetComponent('Door') print(door.speed, door.label)";

    desk.write("Door.lua", "return {\n  speed = = 2 }");
    assert_mentions(&desk.fails("import", &["Door.lua"]), &["Door.lua:2", "last good version"]);
    assert_eq!(desk.lua(read), "7\tGate");
    let check = desk.loam("check", &["--json"]);
    let problems: Value = serde_json::from_str(&check.out).unwrap();
    assert_eq!(
        (check.code, problems[0]["asset"].as_str(), problems[0]["line"].as_u64()),
        (Some(1), Some("Scripts/Door"), Some(2))
    );

    desk.write("Door.lua", "return { speed = 2, label = 'Hatch' }");
    desk.ok("import", &["Door.lua"]);
    assert_eq!(desk.lua(read), "7\tHatch");
    desk.ok("check", &[]);
}

#[test]
fn a_kill_loses_no_committed_step_and_leaves_no_part_of_another() {
    let desk = Desk::new();
    desk.write(
        "pairs.lua",
        "local w = Editor.OpenWorld('Worlds/Main')
         for i = 1, 100000 do w:CreateEntity('a') w:CreateEntity('b') Editor.Commit('Pair') print(i) end",
    );
    let mut child = desk.command(&["run", "p.mud", "pairs.lua"]).stdout(Stdio::piped()).spawn().unwrap();
    let mut lines = BufReader::new(child.stdout.take().unwrap()).lines().map(Result::unwrap);
    assert_eq!(lines.nth(24).unwrap(), "25");
    child.kill().unwrap();
    child.wait().unwrap();
    let acknowledged = 25 + lines.count();

    let steps = desk.steps();
    assert!((acknowledged..=acknowledged + 1).contains(&steps), "{steps} steps after {acknowledged} commits");
    assert_eq!(desk.lua("print(#world:GetEntities())"), (2 * steps).to_string());
    desk.ok("check", &[]);
    assert_eq!(desk.lua("while Editor.Undo() do end print(#world:GetEntities())"), "0");
}
