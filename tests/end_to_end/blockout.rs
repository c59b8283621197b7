//! Brushes from scripts: in an export, a picture and a game.

use crate::exporting::volume;
use crate::rendering::{red_pixels, render_with};
use crate::support::{Desk, assert_mentions};

const BRUSH: &str = "local V = Math.Vector3
    local function brush(name, shape, options)
        local made = world:CreateEntity(name):CreateComponent('Brush')
        if shape then made:SetShape(shape, options) end
        return made
    end ";

fn desk_with(lua: &str) -> Desk {
    let desk = Desk::new();
    desk.lua(&format!("{BRUSH}{lua}"));
    desk
}

#[test]
fn every_edit_can_be_scripted_and_a_refused_one_changes_nothing() {
    let printed = Desk::new().lua(&format!(
        "{BRUSH}
        local b, other = brush('b'), brush('other')
        local function show() print(math.round(b:GetVolume() * 1000) / 1000) end
        local function refused(...) print((select(2, pcall(...)))) end
        show()
        b:MoveFace(V(1, 0, 0), 1) show()
        b:Extrude(V(0, 1, 0), 1) show()
        b:Clip(V(0, 0.5, 0), V(0, 1, 0)) show()
        b:MoveEdge(V(-0.5, 0.5, 0.5), V(1.5, 0.5, 0.5), V(0, -1, 0)) show()
        b:MoveVertex(V(1.5, 0.5, -0.5), V(0, -1, 0)) show()
        b:SetShape('Box', {{ size = V(4, 4, 4) }})
        b:Hollow(1) show()
        b:Cut(V(0, 0, 1.5), V(1, 2, 1)) show()
        other.transform.position = V(2, 0, 0)
        b:Subtract(other) show()
        refused(other.MoveFace, other, 1, -1)
        refused(other.SetShape, other, 'Stair')
        refused(other.Subtract, other, other)
        refused(other.Subtract, other, other.entity:CreateComponent('Light'))
        refused(function() other.solids = {{ {{ points = {{ 0, 0, 0 }} }} }} end)
        print(other:GetVolume(), #other:GetFaces(), #other:GetVertices())"
    ));
    assert!(printed.starts_with("1\n2\n4\n2\n1\n0.667\n56\n54\n53.5\n"), "{printed}");
    assert_mentions(
        &printed,
        &["is flat", "'Stairs'", "Nothing would be left", "not a Light", "item 1 must", "\t6\t8"],
    );
}

#[test]
fn brushes_are_exported_with_their_materials_and_the_grid() {
    let desk = desk_with(
        "local wall = brush('wall', 'Box', { size = V(4, 3, 0.5) })
         wall:Cut(V(0, -0.5, 0), V(1, 2, 1))
         wall:SetFaceMaterial(V(0, 1, 0), Editor.CreateMaterial('Stone'))
         brush('mirrored').transform.scale = V(-2, 1, 1)",
    );
    assert!((volume(&desk.export_triangles("Worlds/Main", &[])) - 7.0).abs() < 1e-4);
    let file = desk.export_glb("Worlds/Main");
    let names = Vec::from_iter(file["materials"].as_array().unwrap().iter().map(|it| it["name"].as_str().unwrap()));
    assert_eq!((names, file["images"].as_array().unwrap().len()), (vec!["Metre grid", "Stone"], 1));
    desk.ok("rm", &["Stone", "--force"]);
    desk.ok("check", &[]);
    assert_eq!(desk.export_glb("Worlds/Main")["materials"].as_array().unwrap().len(), 1);
}

#[test]
fn a_brush_that_a_script_makes_is_drawn() {
    let desk = Desk::new();
    desk.write(
        "Gate.lua",
        "local Gate = {}
         function Gate:OnInit() self.entity:CreateComponent('Brush', { color = Math.Color(1, 0, 0) }):SetShape('Arch') end
         return Gate",
    );
    desk.ok("import", &["Gate.lua"]);
    desk.lua("world:CreateEntity('gate'):CreateComponent('Gate')");
    assert!(red_pixels(&render_with(&desk, "Worlds/Main", &[])) > 200);
}

#[test]
fn brushes_collide_with_no_collider() {
    let desk = desk_with(
        "brush('floor', 'Box', { size = V(20, 1, 20), center = V(0, -0.5, 0) })
         brush('wall', 'Box', { size = V(6, 3, 0.5), center = V(0, 1.5, -5) }):Cut(V(0, 1, -5), V(1, 2, 1))
         brush('stairs', 'Stairs', { size = V(2, 1, 2), center = V(5, 0.5, 0) })
         brush('ramp', 'Ramp', { size = V(2, 1, 2), center = V(-5, 0.5, 0) })
         brush('ghost').collides = false
         local body = world:CreateEntity('body')
         body:CreateComponent('RigidBody')
         brush('crate').entity:SetParent(body)
         body.transform.position = V(0, 3, 5)
         local zone = brush('zone')
         zone.transform.position = V(8, 1, 8)
         zone.entity:CreateComponent('Collider', { trigger = true })",
    );
    desk.write(
        "Probe.lua",
        "local Probe, V = {}, Math.Vector3
         function Probe:OnStart()
             local function height(x, z) return self.world:Raycast(V(x, 9, z), V(0, -1, 0), 20).point.y end
             local function blocked(x) return self.world:Raycast(V(x, 1, -3), V(0, 0, -1), 5) ~= nil end
             Time.After(2, function()
                 local rest = self.world:Find('body').transform.position.y
                 print(string.format('%.2f %.2f %.2f %.1f', height(5, 0.75), height(5, -0.75), height(-5, 0), rest))
                 print(blocked(0), blocked(1), height(0, 0) < 0.01, height(8, 8) < 0.01)
             end)
         end
         return Probe",
    );
    desk.ok("import", &["Probe.lua"]);
    desk.lua("world:CreateEntity('probe'):CreateComponent('Probe')");
    assert_eq!(desk.ok("play", &["--headless", "--frames", "130"]), "0.25 1.00 0.50 0.5\nfalse\ttrue\ttrue\ttrue\n");
}

#[test]
fn a_character_climbs_stairs_and_walks_through_a_doorway() {
    let desk = desk_with(
        "brush('floor', 'Box', { size = V(20, 1, 20), center = V(0, -0.5, 0) })
         brush('stairs', 'Stairs', { size = V(2, 1.5, 3), center = V(0, 0.75, -2.5) })
         brush('landing', 'Box', { size = V(4, 1.5, 4), center = V(0, 0.75, -6) })
         brush('gate', 'Box', { size = V(4, 3, 0.5), center = V(0, 3, -5.25) }):Cut(V(0, 2.5, -5), V(1, 2, 2))
         brush('end', 'Box', { size = V(4, 3, 0.5), center = V(0, 3, -7.75) })",
    );
    desk.write(
        "Walker.lua",
        "local Walker = { body = Inject('Character') }
         Walker.Recipe = { 'Character' }
         function Walker:OnUpdate() self.body:Move(Math.Vector3(0, 0, -3)) end
         function Walker:OnDestroy() print(string.format('%.1f %.1f', self.transform.position.y, self.transform.position.z)) end
         return Walker",
    );
    desk.ok("import", &["Walker.lua"]);
    desk.lua("world:CreateEntity('walker'):CreateComponent('Walker')");
    assert_eq!(desk.ok("play", &["--headless", "--frames", "300"]), "1.5 -7.1\n");
}
