//! A terrain in a game, in a picture and in an export.

use crate::rendering::{red_pixels, render_with};
use crate::support::Desk;

const HILLS: &str = "
    local V = Math.Vector3
    local ground = world:CreateEntity('Ground')
    ground.transform.position, ground.transform.scale = V(3, 1, -2), V(-1.5, 2, 1)
    local terrain = ground:CreateComponent('Terrain', { cellsX = 75, cellsZ = 40 })
    terrain:SetHeights(function(x, z) return math.sin(x / 5) * math.cos(z / 4) * 0.6 + 0.05 * (x * z % 2) end)
";

#[test]
fn it_is_solid_where_it_is_drawn_and_follows_a_script_that_digs() {
    let desk = Desk::new();
    desk.write(
        "Probe.lua",
        "local Probe, V = { walker = Inject('Character') }, Math.Vector3
         function Probe:OnStart()
             local world, ball = self.world, self.world:Find('Ball').transform
             local terrain = world:Find('Ground'):GetComponent('Terrain')
             local function worstMiss()
                 local random, worst = Math.Random(1), 0
                 for _ = 1, 200 do
                     local from = V(random:Number(-40, 40), 50, random:Number(-20, 0))
                     worst = math.max(worst, math.abs(world:Raycast(from, -V.Up, 99).point.y - terrain:GetHeight(from)))
                 end
                 return worst
             end
             local function above(place) return place.y - terrain:GetHeight(place) end
             Time.After(3, function()
                 print(worstMiss() < 0.001, math.abs(above(ball.position) - 0.5) < 0.1)
                 print(self.walker.grounded, math.abs(above(self.transform.position)) < 0.1, self.transform.position.x > 8)
                 local spot = V(-30, terrain:GetHeight(V(-30, 0, 0)), 0)
                 print(#world:OverlapSphere(spot + V.Up * 0.2, 0.5) == 1, #world:OverlapSphere(spot + V.Up, 0.5) == 0)
                 terrain:Lower(V(0, 0, -10), 9, 3)
                 print(above(V(0, 0, -10)) > 0.5, worstMiss() < 0.001)
             end)
         end
         function Probe:OnUpdate() self.walker:Move(V(4, 0, 0)) end
         return Probe",
    );
    desk.ok("import", &["Probe.lua"]);
    desk.lua(&format!(
        "{HILLS} local ball, walker = world:CreateEntity('Ball'), world:CreateEntity('Walker')
         ball.transform.position, walker.transform.position = V(-20, 4, 10), V(0, 3, 8)
         ball:CreateComponent('Collider', {{ shape = 'Sphere' }}) ball:CreateComponent('RigidBody')
         walker:CreateComponent('Character') walker:CreateComponent('Probe')"
    ));
    let printed = desk.ok("play", &["--headless", "--frames", "190"]);
    assert_eq!(Vec::from_iter(printed.split_whitespace()), ["true"; 9]);
}

#[test]
fn a_painted_layer_shows_its_colour_or_its_texture() {
    let desk = Desk::new();
    let red = loam_scene::draw::Image { width: 1, height: 1, pixels: vec![255, 0, 0, 255] };
    desk.write("red.png", loam_formats::encode_png(&red));
    desk.ok("import", &["red.png"]);
    let after = |change: &str| {
        desk.lua(&format!("local terrain = world:Find('Ground'):GetComponent('Terrain') {change}"));
        red_pixels(&render_with(&desk, "Worlds/Main", &[]))
    };
    desk.lua(HILLS);
    assert_eq!(
        after("terrain.layer2.color = Math.Color(1, 0, 0) terrain.layer4.texture = Editor.Asset('Textures/red')"),
        0
    );
    let half = after("terrain:PaintAll(2, function(x) return x end)");
    let whole = after("terrain:PaintAll(4, function() return 1 end)");
    assert!(half > 50 && whole > half * 5 / 4, "{half} and {whole}");
}

#[test]
fn it_is_exported_whole_with_a_material_for_each_layer_that_shows() {
    let desk = Desk::new();
    desk.lua(&format!("{HILLS} terrain:Flatten(V(0, 9, 0), 4) terrain:Paint(V(20, 0, 0), 5, 2)"));
    let triangles = desk.export_triangles("Worlds/Main", &[]);
    let top = triangles.as_flattened().iter().map(|corner| corner.y).fold(0.0, f32::max);
    assert_eq!((triangles.len(), top), (75 * 40 * 2, 9.0));
    assert!(triangles.iter().all(|[a, b, c]| (b - a).cross(c - a).y > 0.0));
    assert_eq!(desk.export_glb("Worlds/Main")["materials"].as_array().unwrap().len(), 3);
}
