//! A navigation mesh through an edit script, a check, XML and a build.

use crate::support::{Desk, assert_mentions};

const LEVEL: &str = "local V = Math.Vector3
    world:CreateEntity('Ground'):CreateComponent('Terrain', { cellsX = 24, cellsZ = 24 })
    world:CreateEntity('Wall'):CreateComponent('Collider', { shape = 'Box', size = V(1, 4, 12) })
    local guard = world:Spawn('Guard', { position = V(-4, 0, 0) })";

const GUARD: &str = "local Guard = { agent = Inject('NavAgent') }
    Guard.Recipe = { 'NavAgent', 'Character' }
    function Guard:OnStart() self.agent:GoTo(Math.Vector3(4, 0, 0)) end
    function Guard:OnArrive() print('arrived at', math.round(self.transform.position.x)) end
    return Guard";

fn desk() -> Desk {
    let desk = Desk::new();
    desk.write("Guard.lua", GUARD);
    desk.ok("import", &["Guard.lua"]);
    desk.lua(LEVEL);
    desk
}

fn warnings(desk: &Desk) -> String {
    desk.ok("check", &["--json"])
}

#[track_caller]
fn assert_guard_arrives(desk: &Desk) {
    assert_eq!(desk.ok("play", &["--headless", "--frames", "600"]).trim(), "arrived at\t4");
}

#[test]
fn a_game_navigates_whether_its_mesh_is_missing_baked_or_stale() {
    let desk = desk();
    assert_mentions(&warnings(&desk), &["no NavMesh", "Editor.BakeNavigation"]);
    assert_guard_arrives(&desk);

    assert_eq!(desk.lua("print(Editor.BakeNavigation(world), Editor.BakeNavigation(world))").trim(), "16\t0");
    assert!(!warnings(&desk).contains("NavMesh"));
    assert_guard_arrives(&desk);

    desk.lua("world:Find('Wall').transform.position = Math.Vector3(0, 0, 3) world:Find('Wall'):GetComponent('Collider').size = Math.Vector3(1, 4, 20)");
    assert_mentions(&warnings(&desk), &["Walkable area", "is stale"]);
    assert_guard_arrives(&desk);
    desk.ok("undo", &[]);
    assert!(!warnings(&desk).contains("NavMesh"));
}

#[test]
fn a_baked_mesh_is_still_current_after_xml_and_in_a_pack() {
    let (desk, copy) = (desk(), Desk::new());
    desk.lua("Editor.BakeNavigation(world)");
    desk.ok("export", &[".", "game.xml"]);
    copy.ok("import", &[desk.path("game.xml").to_str().unwrap(), "--replace"]);
    assert_eq!(copy.lua("print(Editor.BakeNavigation(world))").trim(), "0");

    desk.write("player", "a stand-in");
    desk.ok("build", &crate::building::BUILD);
    let game = crate::building::packed(&desk);
    let world = loam_scene::AssetSource::load_world(&game, game.start_world()).unwrap();
    assert_eq!(loam_navigation::Survey::of(&world, &game).unwrap().stale_tiles(), 0);
}
