//! Small versions of the benchmark's shapes go through every command that reads a world.

use crate::support::Desk;

fn survives(shape: &str, size: usize, entities: usize) {
    let desk = Desk::new();
    desk.write("shapes.lua", include_str!("../benchmarks/shapes.lua"));
    desk.ok("run", &["shapes.lua", shape, &size.to_string()]);
    let outline = "local all = world:GetEntities() print(#all, all[#all]:GetName(), all[#all].transform.worldPosition)";
    let before = desk.lua(outline);
    assert!(before.starts_with(&format!("{entities}\t")), "{before}");

    desk.ok("play", &["--headless", "--frames", "1"]);
    desk.ok("check", &[]);
    desk.ok("export", &["Worlds/Main", "world.glb"]);
    desk.ok("export", &[".", "game.xml"]);
    let copy = Desk::new();
    copy.ok("import", &[desk.path("game.xml").to_str().unwrap()]);
    assert_eq!(copy.lua(outline), before);

    desk.lua("for _, it in world:GetEntities() do if it:IsValid() then it:Destroy() end end");
    assert_eq!(desk.lua("print(#world:GetEntities())"), "0");
    desk.ok("undo", &[]);
    assert_eq!(desk.lua(outline), before);
}

#[test]
fn many_siblings() {
    survives("siblings", 2500, 2500);
}

#[test]
fn a_deep_chain() {
    survives("chain", 2000, 2000);
}

#[test]
fn types_nested_to_the_limit() {
    // Making each of the 33 types leaves an instance of it.
    survives("types", 2, (1..=33).sum::<usize>() + 2 * 33);
}
