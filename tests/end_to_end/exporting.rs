use glam::Vec3;
use serde_json::{Value, json};

use crate::rendering::{red_pixels, render_with};
use crate::support::{Desk, assert_mentions};

impl Desk {
    pub(crate) fn export_glb(&self, asset: &str) -> Value {
        self.ok("export", &[asset, "out/Уровень 1.GLB"]);
        let file = std::fs::read(self.path("out/Уровень 1.GLB")).unwrap();
        let word = |at: usize| u32::from_le_bytes(file[at..at + 4].try_into().unwrap()) as usize;
        assert_eq!((&file[..4], word(8), word(12) % 4), (&b"glTF"[..], file.len(), 0));
        serde_json::from_slice(&file[20..20 + word(12)]).unwrap()
    }

    pub(crate) fn export_triangles(&self, asset: &str, options: &[&str]) -> Vec<[Vec3; 3]> {
        self.ok("export", &[&[asset, "out.obj"], options].concat());
        let text = std::fs::read_to_string(self.path("out.obj")).unwrap();
        let lines = |kind: &'static str| {
            text.lines().filter_map(move |line| Some(Vec::from_iter(line.strip_prefix(kind)?.split(' '))))
        };
        let points = Vec::from_iter(lines("v ").map(|words| Vec3::from([0, 1, 2].map(|i| words[i].parse().unwrap()))));
        let corner = |word: &str| points[word.split('/').next().unwrap().parse::<usize>().unwrap() - 1];
        lines("f ").map(|words| [0, 1, 2].map(|i| corner(words[i]))).collect()
    }
}

fn node<'a>(file: &'a Value, name: &str) -> &'a Value {
    file["nodes"].as_array().unwrap().iter().find(|node| node["name"] == name).unwrap()
}

/// Positive only if the faces look outwards.
pub(crate) fn volume(triangles: &[[Vec3; 3]]) -> f32 {
    triangles.iter().map(|[a, b, c]| a.dot(b.cross(*c)) / 6.0).sum()
}

fn highest(triangles: &[[Vec3; 3]]) -> Vec3 {
    triangles.as_flattened().iter().copied().reduce(Vec3::max).unwrap()
}

const LEVEL: &str = "
    local group = world:CreateEntity('Group')
    group.transform.scale = Math.Vector3(-2, 1, 1)
    local box = world:CreateEntity('Box', group)
    box.transform.position = Math.Vector3(-5, 0, 0)
    box:CreateComponent('Mesh', { size = Math.Vector3(1, 3, 1), color = Math.Color(1, 0, 0, 0.5) })
    local asleep = world:CreateEntity('Asleep')
    asleep:SetActive(false)
    world:CreateEntity('Beneath', asleep):CreateComponent('Mesh')
    world:CreateEntity('Lamp'):CreateComponent('Light', { kind = 'Spot', angle = 60, intensity = 2, range = 7 })
    world:CreateEntity('Eye'):CreateComponent('Camera', { fieldOfView = 90 })";

#[test]
fn an_obj_holds_what_is_active_in_world_space_facing_outwards() {
    let desk = Desk::new();
    desk.lua(LEVEL);
    let steps = desk.steps();
    let triangles = desk.export_triangles("Worlds/Main", &[]);
    assert_eq!((triangles.len(), highest(&triangles)), (12, Vec3::new(11.0, 1.5, 0.5)));
    assert!((volume(&triangles) - 6.0).abs() < 1e-4);
    assert_mentions(&std::fs::read_to_string(desk.path("out.mtl")).unwrap(), &["newmtl Default", "d 0.5"]);
    assert_eq!(desk.steps(), steps);
}

#[test]
fn a_glb_comes_back_with_the_same_shape_lights_and_camera() {
    let desk = Desk::new();
    desk.lua(LEVEL);
    let file = desk.export_glb("Worlds/Main");
    assert_eq!(node(&file, "Asleep")["extras"]["active"], false);
    assert_eq!(file["materials"][0]["alphaMode"], "BLEND");
    assert_eq!(file["extensionsUsed"], json!(["KHR_lights_punctual"]));

    desk.ok("import", &["out/Уровень 1.GLB", "--strict"]);
    let triangles = desk.export_triangles("Models/Уровень 1", &[]);
    assert_eq!((triangles.len(), highest(&triangles)), (12, Vec3::new(11.0, 1.5, 0.5)));
    assert!((volume(&triangles) - 6.0).abs() < 1e-4);
    let read_back = "
        world = Editor.CreateWorld('Worlds/Copy')
        world:Spawn(Editor.Asset('Models/Уровень 1'))
        local lamp, sun = world:Find('Lamp'):GetComponent('Light'), world:Find('Sun'):GetComponent('Light')
        print(lamp.kind, lamp.angle, lamp.intensity, lamp.range, sun.kind, world:Find('Eye'):GetComponent('Camera').fieldOfView)";
    assert_eq!(desk.lua(read_back), "Spot\t60\t2\t7\tDirectional\t90");
}

#[test]
fn components_become_extras_and_what_scripts_make_is_exported() {
    let desk = Desk::new();
    desk.write(
        "Door.lua",
        "local Door = { speed = 2, label = 'a \"gate\"', lever = Field.Entity(), model = Field.Asset('Model'), travel = Math.Vector3(0, 0.1, 0) }
        function Door:OnInit() self.world:CreateEntity('Leaf', self.entity):CreateComponent('Mesh') end
        return Door",
    );
    desk.write_model("panel");
    desk.ok("import", &["Door.lua", "panel.gltf"]);
    desk.lua(
        "local lever = world:CreateEntity('Lever')
        world:CreateEntity('Gate'):CreateComponent('Door', { speed = 4, lever = lever, model = Editor.Asset('Models/panel') })
        for _ = 1, 3 do world:Spawn(Editor.Asset('Models/panel')) end",
    );
    let file = desk.export_glb("Worlds/Main");
    let fields = json!({
        "speed": 4.0, "label": "a \"gate\"", "lever": { "node": 0, "name": "Lever" },
        "model": { "asset": "Models/panel" }, "travel": [0.0, 0.1, 0.0],
    });
    assert_eq!(node(&file, "Gate")["extras"]["components"], json!([{ "class": "Door", "fields": fields }]));
    assert!(node(&file, "Leaf")["mesh"].is_number());
    assert_eq!(file["meshes"].as_array().unwrap().len(), 2, "the panels share a mesh");
    assert_eq!(file, desk.export_glb("Worlds/Main"));
}

#[test]
fn a_mesh_and_a_material_that_a_script_makes_are_exported() {
    let desk = Desk::new();
    desk.write(
        "Sail.lua",
        "local Sail = { Recipe = { 'Mesh' }, mesh = Inject('Mesh') }
        function Sail:OnInit()
            local V = Math.Vector3
            self.mesh:SetGeometry({ positions = { V(0, 0, 0), V(2, 0, 0), V(0, 3, 0) }, triangles = { 1, 2, 3 } })
            self.mesh:SetMaterial({ roughness = 0.25 })
        end
        return Sail",
    );
    desk.ok("import", &["Sail.lua"]);
    desk.lua("world:Spawn('Sail')");
    assert_eq!(desk.export_triangles("Worlds/Main", &[]), [[Vec3::ZERO, Vec3::X * 2.0, Vec3::Y * 3.0]]);
    assert_eq!(desk.export_glb("Worlds/Main")["materials"][0]["pbrMetallicRoughness"]["roughnessFactor"], 0.25);
}

#[test]
fn an_empty_world_has_no_empty_lists() {
    let file = Desk::new().export_glb("Worlds/Main");
    assert!(file.as_object().unwrap().values().all(|member| *member != json!([])) && file.get("buffers").is_none());
}

#[test]
fn a_clip_poses_an_obj_and_travels_in_a_glb() {
    let desk = Desk::new();
    desk.write_model("lift");
    let mut model: Value = serde_json::from_slice(&std::fs::read(desk.path("lift.gltf")).unwrap()).unwrap();
    desk.write("keys.bin", [1f32, 3., 0., 0., 0., 0., 10., 0.].map(f32::to_le_bytes).concat());
    let mut add = |list: &str, entry| model[list].as_array_mut().unwrap().push(entry);
    add("buffers", json!({ "uri": "keys.bin", "byteLength": 32 }));
    add("bufferViews", json!({ "buffer": 1, "byteLength": 32 }));
    add("accessors", json!({ "bufferView": 1, "componentType": 5126, "count": 2, "type": "SCALAR" }));
    add("accessors", json!({ "bufferView": 1, "byteOffset": 8, "componentType": 5126, "count": 2, "type": "VEC3" }));
    let clip = |name, interpolation| {
        let channel = json!({ "sampler": 0, "target": { "node": 0, "path": "translation" } });
        json!({ "name": name, "channels": [channel], "samplers": [{ "input": 1, "output": 2, "interpolation": interpolation }] })
    };
    model["animations"] = json!([clip("Snap", "STEP"), clip("Rise", "LINEAR")]);
    desk.write("lift.gltf", model.to_string());
    desk.ok("import", &["lift.gltf"]);
    desk.export_glb("Models/lift");
    desk.ok("import", &["out/Уровень 1.GLB"]);
    // The pose that an animator starts in is not the rest pose.
    desk.lua(
        "local animator = world:Spawn(Editor.Asset('Models/lift')):GetComponent('Animator')
        animator.clip, animator.startTime = animator.clips[2], 1",
    );

    for asset in ["Models/lift", "Models/Уровень 1", "Worlds/Main"] {
        let top = |options: &[&str]| highest(&desk.export_triangles(asset, options)).y;
        assert_eq!(
            [top(&[]), top(&["--clip", "0", "--time", "2"]), top(&["--clip", "1", "--time", "2,5"])],
            [1.0, 1.0, 8.5]
        );
    }
    desk.lua(
        "local eye = world:CreateEntity('eye')
        eye.transform.position = Math.Vector3(0, 8, 3) eye:CreateComponent('Camera')",
    );
    let seen = |time| red_pixels(&render_with(&desk, "Worlds/Main", &["--clip", "1", "--time", time]));
    assert!(seen("1") == 0 && seen("2.5") > 100, "a picture is posed alike");

    // On a panel that rests 5 m up, another file's clip plays as it does in a game.
    model["nodes"][0]["translation"] = json!([0, 5, 0]);
    model["animations"] = json!([clip("Snap", "STEP")]);
    desk.write("high.gltf", model.to_string());
    desk.ok("import", &["high.gltf"]);
    desk.lua(
        "local high = Editor.CreateWorld('Worlds/High'):Spawn(Editor.Asset('Models/high'))
        high:GetComponent('Animator').clip = Editor.Asset('Models/lift/Rise (clip)')",
    );
    assert_eq!(highest(&desk.export_triangles("Worlds/High", &["--clip", "1", "--time", "2"])).y, 11.0);

    assert_mentions(&desk.fails("export", &["Models/lift", "out.obj", "--clip", "2"]), &["no clip 2", "0 to 1"]);
    assert_eq!(desk.loam("export", &["Models/lift", "out.obj", "--clip", "0", "--time", "nan"]).code, Some(2));
}

#[test]
fn other_assets_go_out_as_their_own_files_and_a_failure_leaves_nothing() {
    let desk = Desk::new();
    let image = loam_formats::encode_png(&loam_scene::draw::Image { width: 1, height: 1, pixels: vec![1, 2, 3, 4] });
    desk.write("dot.png", &image);
    desk.write("Door.lua", "return { speed = 2 }");
    desk.ok("import", &["dot.png", "Door.lua"]);
    desk.ok("export", &["Textures/dot", "out/dot.png"]);
    desk.ok("export", &["Scripts/Door", "out/Door.lua"]);
    assert_eq!(std::fs::read(desk.path("out/dot.png")).unwrap(), image);
    assert_eq!(std::fs::read_to_string(desk.path("out/Door.lua")).unwrap(), "return { speed = 2 }");

    assert_mentions(&desk.fails("export", &["Worlds/Main", "out/a.fbx"]), &["Worlds/Main", ".glb or .obj"]);
    assert_mentions(&desk.fails("export", &["Scripts/Door", "p.mud"]), &["must end in .lua"]);
    assert_mentions(&desk.fails("export", &["Scripts", "out/a.glb"]), &["is a folder"]);
    assert_mentions(&desk.fails("export", &["Worlds/Main", "out/a.obj", "--clip", "0"]), &["has no clips"]);
    std::fs::create_dir(desk.path("out/taken.obj")).unwrap();
    assert_mentions(&desk.fails("export", &["Worlds/Main", "out/taken.obj"]), &["taken.obj", "cannot be written"]);
    assert_eq!(std::fs::read_dir(desk.path("out")).unwrap().count(), 3);
}
