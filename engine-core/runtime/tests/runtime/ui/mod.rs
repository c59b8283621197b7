//! The game's interface. Layout and input are tested as a project would test them, from Lua.

mod drawing;

use loam_scene::{AssetKind, Record};

use crate::project::Project;
use crate::testing::subject;

/// Makes an entity from a table of its components' fields.
const UI: &str = "local V = Math.Vector3
local function ui(name, parts, parent, inWorld)
    local entity = (inWorld or world):CreateEntity(name, parent)
    for _, class in { 'Canvas', 'Rect', 'Layout', 'Image', 'Button', 'Text' } do
        if parts[class] then entity:CreateComponent(class, parts[class]) end
    end
    return entity
end";

const MENU: &str = "local Menu = {}
function Menu:OnClick(button) print(self.entity:GetName() .. ' ' .. button:GetName()) end
return Menu";

const HERO: &str = "local Hero = { jumps = 0, shots = 0, walked = 0 }
function Hero:OnUpdate()
    if Input.WasPressed('jump') then self.jumps += 1 end
    if Input.WasPressed('fire') then self.shots += 1 end
    self.walked += Input.GetAxis('move').y
end
return Hero";

/// Each of two worlds hands over to the other at the same key.
const SWITCH: &str = "local Switch = { other = Field.Asset('World'), turns = 0 }
function Switch:OnUpdate()
    if Input.WasPressed('pause') then
        self.turns += 1
        Game.Activate(self.other)
        Game.Pause(self.world)
    end
end
return Switch";

fn project() -> Project {
    let project = Project::new();
    for (name, text) in [("Menu", MENU), ("Hero", HERO), ("Switch", SWITCH)] {
        project.class(name, text);
    }
    project.assets.add("Worlds/Menu", AssetKind::World);
    project.assets.put_values("Sounds/Tick", AssetKind::Sound, Record::EMPTY.with("seconds", 1.0));
    put_texture(&project, [60, 30]);
    project
}

fn put_texture(project: &Project, [width, height]: [i64; 2]) {
    let size = Record::EMPTY.with("width", width).with("height", height);
    let key = project.assets.put_values("Textures/Panel", AssetKind::Texture, size);
    project.state.borrow_mut().changed_assets.push(key);
}

#[track_caller]
fn cases_pass(text: &str) {
    let project = project();
    let head = "local function case(name, body) Test.Case(name, function() world = Test.Start() body() end) end";
    let (subject, script) = subject(&project, &format!("local world {} {head} {text}", UI.replace('\n', " ")));
    let cases = subject.cases(script).unwrap();
    let failures = cases.iter().flat_map(|case| {
        subject.run(script, Some(case), &mut drop).into_iter().map(move |error| format!("{case}: {error}\n"))
    });
    let failures = String::from_iter(failures);
    assert!(!cases.is_empty() && failures.is_empty(), "{failures}");
}

#[test]
fn elements_are_laid_out() {
    cases_pass(include_str!("layout.lua"));
}

#[test]
fn buttons_take_the_mouse() {
    cases_pass(include_str!("mouse.lua"));
}

#[test]
fn buttons_take_keys_and_gamepads() {
    cases_pass(include_str!("focus.lua"));
}
