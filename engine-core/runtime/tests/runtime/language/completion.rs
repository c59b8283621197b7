use std::collections::BTreeSet;

use loam_runtime::language::{Completion, CompletionKind, Place, complete};
use loam_scene::ScriptRole;

use super::{Fixture, in_method, typing, typing_in};
use crate::project::Project;

fn items(fixture: &Fixture) -> Vec<Completion> {
    complete(&fixture.text, fixture.place, &fixture.around).items
}

/// `expected` lists labels that are offered, and with a `!` those that are not. If it is empty, nothing is.
#[track_caller]
fn check(marked: &str, expected: &str) {
    let labels = Vec::from_iter(items(&typing(marked)).into_iter().map(|item| item.label));
    assert!(!expected.is_empty() || labels.is_empty(), "{marked}\ngave {labels:?}");
    for word in expected.split_whitespace() {
        let is_offered = labels.iter().any(|label| label == word.trim_start_matches('!'));
        assert_eq!(is_offered, !word.starts_with('!'), "{word} in\n{marked}\ngave {labels:?}");
    }
}

#[track_caller]
fn check_method(body: &str, expected: &str) {
    check(&in_method(body), expected);
}

#[test]
fn the_api_is_followed_through_results_and_locals() {
    check("Input.$", "IsDown GetAxis !Now");
    check("Math.Vector3.$", "Up Zero !Length");
    check("local V = Math.Vector3\nlocal v = V(1, 2, 3) * 2\nv:$", "Length Cross !x");
    check_method("self.entity:GetParent().transform.$", "position forward !LookAt");
    check_method("local hit = self.world:Raycast(a, b, 1)\nif hit then hit.normal.$", "x y z");
    check_method("for _, child in ipairs(other:GetChildren()) do child:$ end", "GetName");
    check_method("(self.transform.rotation * Math.Vector3.Up):$", "Dot !Slerp");
    check_method("Math.Lerp(Math.Color.White, b, 0.5).$", "r g b");
    check_method("self.world.settings.sun.$", "elevation");
    check("local function up() return Math.Vector3.Up end\nup():$", "Dot");
    check("local function f(e: Entity?) e:$", "Destroy");
    check("local name = 'a'\nname:$", "upper split");
}

#[test]
fn headings_and_buttons_are_not_offered_as_values() {
    let class = "local Door = { look = Field.Heading('Look'), width = Field.Number(1), slam = Field.Button('Slam') }";
    check(&format!("{class}\nfunction Door:Slam() print(self.$) end\nreturn Door"), "width !look !slam");
}

#[test]
fn self_has_its_own_members_and_those_it_inherits() {
    check_method("self._count = 0\nself.$", "width speed body _home _count entity enabled !GetSpeed !Extends");
    check_method("self:$", "GetSpeed Reset !speed");
    check_method("self.body:$", "AddForce IsValid");
    check_method("self.body.$", "mass velocity");
    check_method("self.health:$", "Heal");
    check_method("self.stats.$", "armour luck");
    check_method("self.stops[1]:$", "GetName");
    check_method("self._home:$", "Distance");
    check("Box = { size = 1 }\nfunction Box:OnInit() self.$ end", "size entity");
    check("return { size = 1, OnInit = function(self) self.$ end }", "size entity");
    let stack = "local S = {}\nS.__index = S\nfunction S.new() return setmetatable({ items = {} }, S) end\n";
    check(&format!("{stack}function S:Push() self.$ end\nreturn S"), "items !entity");
    check(&format!("{stack}function S:Push() end\nS.new():$"), "Push !new");
}

#[test]
fn other_scripts_give_their_members() {
    check_method("other:GetComponent('Health').$", "points");
    check_method("other:CreateComponent('Light').$", "intensity");
    check("local function hurt(target) target:GetComponent(\"Enemy\"):$ end", "GetSpeed");
    check("local Util = require 'Util'\nUtil.$", "double LIMIT !entity");
}

#[test]
fn only_names_in_scope_are_offered() {
    check(
        "local apple\ndo local apricot end\nlocal function f(apex) ap$ end\nlocal april",
        "apple apex !apricot !april",
    );
    check("for index, item in list do end\nlocal inner = i$", "ipairs if !index !item !inner");
    check("repeat local done until do$", "done");
    check("print(`é {ma$}`)", "math Math");
    check("$", "local Input print !Editor !loadstring !self");
    check("local ap$", "");
    check("local function f(ap$", "");
    assert!(items(&typing_in("Tidy.tool", "Ed$")).iter().any(|item| item.label == "Editor"));
}

#[test]
fn callbacks_follow_a_class_and_a_colon() {
    check_method("end\nfunction Door:$\nfunction Door:OnExit()", "OnUpdate GetSpeed !OnEnter !OnExit !width");
    let first = |marked| items(&typing(marked)).remove(0);
    let update = first("local Door = {}\nfunction Door:OnU$\nreturn Door");
    assert_eq!((update.insert.as_str(), update.kind), ("OnUpdate(dt)", CompletionKind::Callback));
    assert_eq!(first("local Door = {}\nfunction Door:OnU$(dt) end\nreturn Door").insert, "OnUpdate");
}

#[test]
fn strings_offer_what_their_place_takes() {
    check("return { a = Inject('$') }", "Health RigidBody");
    check("local U = require(\"$", "Util !Mesh !Door");
    check("local Door = {}\nDoor.Recipe = { 'Mesh', 'Co$' }", "Collider !Mesh");
    check("return { Extends = 'E$' }", "Enemy");
    check("return { a = Field.Asset('$') }", "Sound Model");
    check("Input.IsDown('$')", "jump move");
    check_method("self.entity:Send(other, '$')", "Health Move !Enemy !Mesh !Delay");
    check_method("self.entity:Send(other, 'Move', { $ })", "by seconds !after");
    check_method("self.world:Spawn('$')", "Enemy");
    check_method("self.mood = '$'", "calm angry");
    check_method("if ready and self.body.kind ~= \"$", "Dynamic Static");
    check_method("other:CreateComponent('Light', { kind = '$' })", "Spot");
    check_method("Time.Tween(self.transform, '$'", "position !forward");
    check("local Door = { Extends = 'Enemy', mood = 'angry' }\nfunction Door:F() self.mood = '$' end", "calm");
    check("print('ma$')", "");
    check("print(`ma$`)", "");
}

#[test]
fn a_table_offers_the_keys_that_it_lacks() {
    check_method(
        "other:CreateComponent('Enemy', { speed = 1, $ })",
        "mood enabled !speed !body !_home !GetSpeed !print",
    );
    check_method("other:CreateComponent('Enemy', { stats = { l$", "luck !local");
    check_method("other:CreateComponent('Enemy', { speed = ma$ })", "math");
    check("return { a = Inject('Mesh', { $ }) }", "optional from");
    check("return { a = Field.Number(1, { $ }) }", "min max slider step was tip !required");
    check("return { a = Field.List(0, { $ }) }", "default maxLength required tip !min");
    check("return { a = Field.Record({ b = 1 }, { $ }) }", "was tip !min");
    assert_eq!(items(&typing(&in_method("other:CreateComponent('Light', { inte$ })")))[0].insert, "intensity = ");
}

#[test]
fn broken_text_is_read_as_far_as_it_goes() {
    check_method("self.$\nlocal x = 1", "width");
    check_method("self.$\ncount = 1", "width !count");
    check_method("if self.body.mass > 1 and (self.wi$", "width");
    check_method("print('open\nx = = ) }\nself.$", "width");
    check("\u{feff}local a = { index = 1 }\r\na.in$\r\n", "index");
    check("local function f(thing) thing.weight = 1; thing.$ end", "weight");
    for comment in ["-- Input.$", "--[[ a\nInput.$ ]]", "print(1) --[[ pri$", "local x = 1.$"] {
        check(comment, "");
    }
}

#[test]
fn the_closest_comes_first_and_replaces_what_was_typed() {
    let fixture = typing("local mast = 1 print('é', ma$ + 1)");
    let found = complete(&fixture.text, fixture.place, &fixture.around);
    assert_eq!(&fixture.text[found.replaces], "ma");
    assert_eq!(Vec::from_iter(found.items.iter().take(3).map(|item| item.label.as_str())), ["mast", "math", "Math"]);
    let found = items(&typing(&in_method("other:gcomp$"))).remove(0);
    assert_eq!((found.label.as_str(), found.kind), ("GetComponent", CompletionKind::Method));
    assert!(found.detail.starts_with("(class: ") && found.doc.starts_with("Its first component"), "{found:?}");
}

#[test]
fn the_prompt_has_an_entity_and_a_world() {
    let fixture = typing("");
    let around = fixture.around.for_prompt(ScriptRole::Tool).with_self(Some(fixture.project.key("Enemy")));
    for (text, first) in
        [("world:FindT", "FindTagged"), ("entity.tr", "transform"), ("self.sp", "speed"), ("Editor.Un", "Unpack")]
    {
        assert_eq!(complete(text, Place { line: 0, column: text.len() }, &around).items[0].label, first);
    }
}

#[test]
fn the_globals_and_libraries_are_those_of_the_sandbox() {
    let list = "for name, value in _G do print(name) if type(value) == 'table' and name ~= '_G' then
        for member in value do print(name .. '.' .. member) end end end";
    let real = BTreeSet::from_iter(Project::new().run(list));
    let around = typing_in("List.tool", "").around;
    let at_end = |text: &str| complete(text, Place { line: 0, column: text.len() }, &around).items;
    let mut offered = BTreeSet::new();
    for Completion { label, .. } in at_end("").into_iter().filter(|item| item.kind != CompletionKind::Keyword) {
        offered.extend(at_end(&format!("{label}.")).iter().map(|member| format!("{label}.{}", member.label)));
        offered.insert(label);
    }
    assert_eq!(Vec::from_iter(real.symmetric_difference(&offered)), Vec::<&String>::new());
}
