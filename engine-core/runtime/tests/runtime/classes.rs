//! Finding a script's fields, names and errors.

use glam::Vec3;
use loam_runtime::{check_syntax, mentions};
use loam_scene::*;

use crate::project::{DOOR, Project};

fn names(fields: &[Field]) -> Vec<&str> {
    fields.iter().map(|field| field.name.as_str()).collect()
}

fn tips(fields: &[Field]) -> Vec<(&str, &str)> {
    fields.iter().map(|field| (field.name.as_str(), field.tip.as_str())).collect()
}

#[track_caller]
fn assert_error(text: &str, line: u32, expected: &str) {
    let error = Project::new().save("Broken", text).error.clone().expect(text);
    assert!(error.message.contains(expected), "{text} gave {error}");
    assert_eq!((error.name.as_str(), error.line), ("Broken", Some(line)), "{error}");
}

#[test]
fn every_kind_of_field_is_found_in_the_order_written() {
    let project = Project::new();
    let class = project.class("Door", DOOR);
    let members = vec!["calm".into(), "angry".into()];
    let expected = vec![
        Field::number("speed", 2.0).tip("Metres a second"),
        Field::string("label", "Gate"),
        Field::bool("locked", false).tip("Keeps it shut, whoever asks"),
        Field::vector("travel", Vec3::new(0.0, 3.0, 0.0)),
        Field::color("tint", Color::rgb(1.0, 0.8, 0.6)),
        Field::rotation("facing", rotation_from_degrees(Vec3::new(0.0, 90.0, 0.0))),
        Field::integer("hits", 3).within(1.0, 9.0).tip("Blows to break it"),
        Field { former_names: vec!["wait".into()], ..Field::number("delay", 0.5).at_least(0.0) },
        Field { max_length: Some(8), ..Field::string("code", "") },
        Field::new("mood", FieldKind::Enum(members), "calm"),
        Field { required: true, ..Field::asset("creak", AssetKind::Sound) },
        Field::entity("lever"),
        Field::list("stops", Field::entity("")),
    ];
    assert_eq!(class.fields, expected);
    let injection = |name: &str, class: &str, optional, from: Option<&str>| Injection {
        name: name.into(),
        class: class.into(),
        optional,
        label: None,
        from: from.map(Name::new),
    };
    let injections = [
        injection("body", "RigidBody", false, None),
        injection("health", "Health", true, None),
        injection("switch", "Switch", false, Some("lever")),
    ];
    assert_eq!(class.injections, injections);
    assert_eq!(class.recipe, ["Mesh", "Collider"]);
    assert_eq!(class.methods, ["OnInit", "OnUpdate", "Open"]);
    assert_eq!(class.doc, "Opens when its lever is pulled.");
    assert_eq!(class.id, ClassId::Script(project.key("Door")));
    assert_eq!(project.save("Door", DOOR).warnings, []);
}

#[test]
fn constraints_go_on_every_kind_that_they_fit() {
    let class = Project::new().class(
        "Kinds",
        "return {
            on = Field.Bool(true, { was = { 'a', 'b' }, tip = 'Told' }), -- Written
            size = Field.Vector3(Math.Vector3(1, 2, 3), { min = 0.1, max = 5 }),
            tint = Field.Color(Math.Color.Black, { was = 'colour' }),
            turn = Field.Quaternion(),
            count = Field.Integer(nil, { min = 2 }),
            words = Field.List('x', { default = { 'a' }, maxLength = 3, required = true }),
            anything = Field.Asset({ required = true }),
            stats = Field.Record({ hp = Field.Integer(5, { max = 9 }) }, { was = 'numbers' }),
        }",
    );
    let former = |names: &[&str], field| Field { former_names: names.iter().map(Name::new).collect(), ..field };
    let words = Field::list("words", Field::string("", "x"));
    let expected = [
        former(&["a", "b"], Field::bool("on", true).tip("Told")),
        Field::vector("size", Vec3::new(1.0, 2.0, 3.0)).within(0.1, 5.0),
        former(&["colour"], Field::color("tint", Color::BLACK)),
        Field::rotation("turn", glam::Quat::IDENTITY),
        Field::integer("count", 2).at_least(2.0),
        Field { default: ["a".into()].into_iter().collect(), max_length: Some(3), required: true, ..words },
        Field { required: true, ..Field::new("anything", FieldKind::Asset(None), Value::Nil) },
        former(&["numbers"], Field::record("stats", vec![Field { max: Some(9.0), ..Field::integer("hp", 5) }])),
    ];
    assert_eq!(class.fields, expected);
}

#[test]
fn tables_are_records_and_arrays_are_lists_with_order_and_tips_at_every_depth() {
    let class = Project::new().class(
        "Hero",
        "local other = { zeal = 1, stats = 2 } -- Not the class
        local Hero = {
            stats = { -- Numbers
                zeal = 1, -- Keenness
                --[[ Hit
                     points ]]
                hp = 10,
                _secret = 3,
            },
            OnStart = function(self) local a, b = if self then 1 else 2, 3; alpha = 1; if a then b = 2 end end,
            _title = `{if true then 'Sir' else 'Dame'} Hero`,
            ['two words'] = { 1, 2.5 }, -- Steps
            loot = Field.List({
                weight = 1, -- Odds
                item = Field.Asset(),
            }), -- Drops

            -- Far above

            alpha = 1,
        }
        -- Added later
        Hero.late = true
        Hero.stats.armour = 2 -- Plate
        return Hero",
    );
    let expected =
        [("stats", "Numbers"), ("two words", "Steps"), ("loot", "Drops"), ("alpha", ""), ("late", "Added later")];
    assert_eq!(tips(&class.fields), expected);
    assert_eq!(tips(class.fields[0].members()), [("zeal", "Keenness"), ("hp", "Hit points"), ("armour", "Plate")]);
    assert_eq!(class.fields[1].kind, FieldKind::List(Box::new(Field::number("", 1.0))));
    assert_eq!(class.fields[1].default, [1.0.into(), 2.5.into()].into_iter().collect());
    let FieldKind::List(item) = &class.fields[2].kind else { panic!("{:?}", class.fields[2]) };
    assert_eq!(tips(item.members()), [("weight", "Odds"), ("item", "")]);
}

#[test]
fn order_is_found_however_the_table_is_built() {
    for text in [
        "return { z = 1, a = 2, m = 3 }",
        "local C = {} C.z = 1 C['a'] = 2 do C.m = 3 end return C",
        "local C: any = setmetatable({ z = 1, a = 2, m = 3 }, {}) return C",
        "local function make() return { z = 1, a = 2, m = 3 } end return make()",
        "local defaults = { z = 1, a = 2, m = 3 } local C = defaults return C",
        "local C = { z = 1, a = 2, m = 3 } C.__index = C return C",
    ] {
        assert_eq!(names(&Project::new().class("C", text).fields), ["z", "a", "m"], "{text}");
    }
}

#[test]
fn a_class_in_a_global_works_and_does_not_leak() {
    let project = Project::new();
    assert_eq!(names(&project.class("Box", "Box = { b = 1, a = 2 } return Box").fields), ["b", "a"]);
    assert_eq!(names(&project.class("Bare", "Other = {} Bare = { b = 1 } function Bare:F() end").fields), ["b"]);
    assert_eq!(names(&project.class("Renamed", "Old = { c = 1 }").fields), ["c"]);
    assert_eq!(project.run("print(require('Box').b, require('Bare').b, Box, Bare, _G.Box)"), ["1\t1\tnil\tnil\tnil"]);
    assert_error("local Broken = {}\n", 1, "return Broken");
}

#[test]
fn a_module_may_hold_what_a_class_may_not() {
    let project = Project::new();
    let text =
        "local M = { fine = 1, mixed = { 1, 'a' }, sparse = { [5] = 1 }, empty = {}, far = math.huge, [1] = 'x' }
        M.huge = table.create(200000, 1)
        M.loop = {} M.loop.again = M.loop
        M.handlers = { go = print }
        M.deep = {} local t = M.deep for _ = 1, 100 do t.next = {} t = t.next end
        M.wide = { 1 } for _ = 1, 14 do M.wide = { M.wide, M.wide, M.wide, M.wide } end
        return M";
    assert_eq!(names(&project.class("M", text).fields), ["fine"]);
    let warnings: Vec<_> = project.save("M", text).warnings.iter().map(ToString::to_string).collect();
    assert_eq!(warnings.len(), 10, "{warnings:#?}");
    assert!(warnings.contains(&"M:3: 'loop' is not a field, because it contains itself".to_owned()), "{warnings:#?}");
    project.class("Double", "return function(n) return n * 2 end");
    project.class("Many", "local M = {} for i = 1, 5000 do M['k' .. i] = i end return M");
    assert_eq!(project.run("print(require('Double')(#require('M').huge), require('Many').k7)"), ["400000\t7"]);
}

#[test]
fn mistakes_are_named_with_their_line() {
    for name in ["entity", "transform", "world", "enabled"] {
        assert_error(&format!("return {{\n a = 1,\n {name} = 2 }}"), 3, &format!("'{name}' is reserved"));
    }
    assert_error("local C = {}\nC.OnFire = true\nreturn C", 2, "reserved");
    assert_error("return {\n a = Field.Integer(1.5) }", 2, "whole number");
    assert_error("return {\n a = Field.Integer(0, { min = 1 }) }", 2, "at least 1");
    assert_error("return { a = Field.Number(1, { min = 2, max = 0 }) }", 1, "min must not");
    assert_error("return { a = Field.Number(0/0) }", 1, "finite");
    assert_error("return { a = Field.Number(1, { mxa = 2 }) }", 1, "did you mean 'max'");
    assert_error("return { a = Field.Number(1, { min = 'low' }) }", 1, "'min' must be a number");
    assert_error("return { a = Field.Intger(1) }", 1, "did you mean 'Integer'");
    assert_error("return { a = Field.Enum('clam', { 'calm' }) }", 1, "did you mean 'calm'");
    assert_error("return { a = Field.Enum('a', { 'a', 'a' }) }", 1, "twice");
    assert_error("return { a = Field.Asset('Sond') }", 1, "did you mean 'Sound'");
    assert_error("local f = Field.Number() for _ = 1, 99 do f = Field.List(f) end", 1, "deep");
    assert_error("return { lever = Field.Entity(),\n a = Inject('S', { from = 'levr' }) }", 2, "did you mean 'lever'");
    assert_error("return {\n Recipe = 'Mesh' }", 2, "list of class names");
    assert_error("\n\nerror('boom')", 3, "boom");
    assert_error("\nerror({ message = 'table' })", 2, "table");
    assert_error("\nlocal x = nil + 1", 2, "arithmetic");
    assert_error("\nlocal x = = 1", 2, "Expected");
    assert_error("\nEditor.Undo()", 2, "nil");
    assert_eq!(Project::new().save("Net", "return { Online = true }").error, None);
}

#[test]
fn a_broken_script_keeps_its_last_good_version_and_bindings() {
    let project = Project::new();
    project.class("Util", "return { n = 7 }");
    let good = project.save("Door", "return { speed = require('Util').n, Get = function() return 'old' end }");
    project.run("world:CreateEntity('e'):CreateComponent('Door', { speed = 3 })");
    project.save("Door", "return { speed = ");
    let broken = project.save("Door", "error('still')");
    assert_eq!((&*broken.text, &broken.loaded, &broken.bindings), ("error('still')", &good.loaded, &good.bindings));
    assert_eq!(broken.error.as_ref().unwrap().script, Some(project.key("Door")));
    assert_eq!(project.run("local d = world:Find('e'):GetComponent('Door') print(d.speed, d:Get())"), ["3\told"]);
    project.save("Never", "return +");
    project.refuses("world:CreateEntity('e'):CreateComponent('Never')", "has not loaded");
}

#[test]
fn tools_and_tests_are_compiled_but_never_run() {
    let project = Project::new();
    project.class("Door", DOOR);
    for name in ["Fill.tool", "Fill.test"] {
        let script = project.save(name, "error('ran') world:FindAll('Door')");
        assert_eq!((&script.error, &script.bindings), (&None, &vec![("Door".into(), project.key("Door"))]));
        assert_eq!(project.save(name, "\nend").error.as_ref().unwrap().line, Some(2));
    }
}

#[test]
fn literal_names_are_bound_and_computed_ones_warned_of() {
    let project = Project::new();
    let classes = ["A", "B", "C", "D", "E", "F", "G", "Unused"];
    classes.iter().for_each(|name| drop(project.class(name, "return {}")));
    let script = project.save(
        "User",
        "local User = { a = Inject('A'), c = require 'C', note = 'Unused' } -- require('Unused')
        User.Recipe = { 'Mesh', \"B\" }
        function User:Spawn(what) self.world:Spawn(what) self.entity:Send(what, self.onSpawn) end
        function User:Go(name)
            self.entity:CreateComponent('D', { x = 1 }):GetComponent([[E]])
            self.world:Spawn('F') self.entity:Send(self.world:Find('Unused', 1), 'G', {})
            self.entity:GetComponent(name)
            require('Un' .. 'used')
        end
        return User",
    );
    let mut bound = script.bindings.clone();
    bound.sort();
    assert_eq!(bound, classes[..7].iter().map(|name| (Name::new(name), project.key(name))).collect::<Vec<_>>());
    let computed = script.warnings.iter().filter(|warning| warning.message.contains("computed"));
    assert_eq!(computed.map(|warning| warning.line).collect::<Vec<_>>(), [Some(7), Some(8)]);
}

#[test]
fn a_renamed_script_answers_to_its_old_name() {
    let project = Project::new();
    project.class("Health", "return { points = 5 }");
    let text = "local H = require('Health')
        local User = { start = H.points, health = Inject('Health'), Recipe = { 'Health' } }
        function User:Sum() return self.health.points + self.entity:GetComponent('Health').points end
        return User";
    project.class("User", text);
    project.rename("Health", "Life");
    project.class("Health", "return { points = 100 }");
    assert_eq!(project.class("User", text).fields[0].default, 5.0.into());
    assert_eq!(project.run("print(world:CreateEntity():CreateComponent('User'):Sum())"), ["10"]);
    project.delete("Scripts/Life");
    assert_eq!(project.class("User", text).fields[0].default, 100.0.into());
}

#[test]
fn files_read_the_same_however_they_were_saved() {
    let project = Project::new();
    let plain = project.class("Door", DOOR);
    for text in
        [format!("\u{feff}{DOOR}"), DOOR.replace('\n', "\r\n"), DOOR.replace('\n', "\r"), format!("#!/bin/lua\n{DOOR}")]
    {
        assert_eq!(project.class("Door", &text), plain);
    }
    assert_error("\u{feff}#!/usr/bin/lua\r\n\r\nerror('x')", 3, "x");
    let class = project.class("Дверь: \"1\"", "return { ['скорость'] = 1, -- 速度\n }");
    assert_eq!(tips(&class.fields), [("скорость", "速度")]);
    let error = project.save("a:1: b", "\nerror('x')").error.clone().unwrap();
    assert_eq!((error.line, error.message.as_str()), (Some(2), "x"));
}

#[test]
fn syntax_of_later_luas_is_explained() {
    assert_error("for i = 1, 2 do\n goto next\n ::next::\n end", 2, "continue");
    assert_error("local a = 1\n::top::\nprint(a)\ngoto top", 2, "continue");
    for expression in ["a & 1", "a | 1", "a ~ 1", "~a", "a << 1", "a >> 1"] {
        assert_error(&format!("local a = 1\nlocal b = {expression}\n"), 2, "bit32");
    }
    assert!(!check_syntax("S", "local s = 'a & b' +").unwrap().message.contains("bit32"));
    assert_eq!(check_syntax("S", "error('not run') for i = 1, 2 do continue end"), None);
    assert_eq!(check_syntax("S", "return {}\n\0 junk").unwrap().line, Some(2));
}

#[test]
fn code_after_the_return_is_explained() {
    assert_error("local C = {}\nreturn C\n\n-- More\nfunction C:OnStart() end", 5, "move this above it");
}

#[test]
fn deep_nesting_overflows_no_stack() {
    let project = Project::new();
    for depth in [150, 450, 950, 100_000] {
        for (open, close) in
            [("{a=", "}"), ("(", ")"), ("function() return ", " end"), ("1+", ""), ("'a'..", ""), ("-", "")]
        {
            let text = format!("return {{ x = {}1{} }}", format!("{open} ").repeat(depth), close.repeat(depth));
            let script = project.save("Deep", &text);
            assert!(depth > 150 || script.error.is_none(), "{open}: {:?}", script.error);
            assert!(depth < 100_000 || script.error.is_some(), "{open}");
        }
    }
}

#[test]
fn mentions_matches_whole_words() {
    assert!(mentions("require('Door')", "Door") && mentions("Door", "Door") && mentions("x 'My door'", "My door"));
    assert!(!mentions("require('Doorway') TrapDoor", "Door") && !mentions("text", ""));
}
