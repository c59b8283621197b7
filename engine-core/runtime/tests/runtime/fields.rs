//! Stored values: overrides, changes to a class, and lists and records.

use loam_scene::{Record, Value};

use crate::project::Project;

const HERO: &str = "return {
    stats = { hp = 10, mp = 4, pos = { x = 1 } },
    steps = Field.List(Field.Integer(0, { max = 99 }), { default = { 3, 1, 2 } }),
    loot = Field.List({ name = 'coin', odds = 1 }),
    stops = Field.List(Field.Entity()),
}";

fn with_hero() -> Project {
    let project = Project::new();
    project.class("Hero", HERO);
    project.run("world:Spawn('Hero')");
    project
}

fn on_hero(text: &str) -> String {
    format!("local c = world:Find('Hero'):GetComponent('Hero') {text}")
}

fn stored(project: &Project, name: &str) -> Record {
    project.world().row(project.find(name)).unwrap().components[0].values.clone()
}

#[test]
fn untouched_instances_follow_a_new_default() {
    let project = Project::new();
    project.class("C", "return { a = 1 }");
    project.run("world:Spawn('C', { name = 'untouched' }) world:Spawn('C', { name = 'set' })");
    project.class("C", "return { a = 1, b = 2 }");
    project.run("world:Find('set'):GetComponent('C').b = 2");
    project.class("C", "return { a = 1, b = 7 }");
    let show = "for _, e in world:GetEntities() do print(e:GetComponent('C').b) end";
    assert_eq!(project.run(show), ["7", "2"]);
    project.run("world:Find('set'):GetComponent('C'):Reset('b')");
    assert_eq!(project.run(show), ["7", "7"]);
}

#[test]
fn an_assignment_is_an_override_even_when_it_equals_the_type() {
    let printed = Project::new().run(
        "local e = world:CreateEntity('lamp') e:CreateComponent('Light', { range = 5 })
        Editor.CreateType('Types/Lamp', e)
        local source, light = Editor.OpenType('Types/Lamp'):Find('lamp'):GetComponent('Light'), e:GetComponent('Light')
        light.range = 5 source.range = 9 print(light.range)
        light:Reset('range') print(light.range)",
    );
    assert_eq!(printed, ["5", "9"]);
}

#[test]
fn values_outlive_changes_to_their_class() {
    let project = Project::new();
    project.class("C", "return { mood = Field.Enum('a', { 'a', 'b' }), wait = 0, n = 0, half = 0, big = 0 }");
    project.run("world:Spawn('C', { mood = 'b', wait = 4, n = 3, half = 0.5, big = 50 })");
    let before = stored(&project, "C");
    let class = project.class(
        "C",
        "return { mood = Field.Enum('a', { 'new', 'a', 'b' }), delay = Field.Number(0, { was = 'wait' }), n = '',
            half = Field.Integer(8), big = Field.Number(1, { max = 9 }) }",
    );
    let printed =
        project.run("local c = world:Find('C'):GetComponent('C') print(c.mood, c.delay, c.n == '3', c.half, c.big)");
    assert_eq!(printed, ["b\t4\ttrue\t8\t50"]);
    assert_eq!(stored(&project, "C"), before);
    let flagged = class.fields.iter().filter(|field| field.read(&before).problem.is_some());
    assert_eq!(flagged.map(|field| field.name.as_str()).collect::<Vec<_>>(), ["half", "big"]);
}

#[test]
fn a_write_to_a_record_stores_just_that_member() {
    let project = with_hero();
    project.run(&on_hero(
        "local stats = c.stats c.stats.hp = 5 assert(stats.hp == 5) stats.pos.x += 1 assert(c.stats.pos.x == 2)",
    ));
    let stats = Record::EMPTY.with("hp", 5.0).with("pos", Record::EMPTY.with("x", 2.0));
    assert_eq!(stored(&project, "Hero"), Record::EMPTY.with("stats", stats));
    let printed = project.run(&on_hero("c:Reset('stats.pos') for k, v in pairs(c.stats) do print(k, v) end"));
    assert_eq!(printed, ["hp\t5", "mp\t4", "pos\t{x = 1}"]);
    project.run(&on_hero(
        "c.stats = { mp = 1 } assert(c.stats.hp == 10 and c.stats.mp == 1) c.stats = {} assert(c.stats.mp == 4)",
    ));
}

#[test]
fn a_list_takes_what_a_table_takes() {
    let project = with_hero();
    let script = "local function show() print(table.concat(list, ' '), #list, list[#list + 1], list[0]) end
        list[2] = 7 show()
        list[#list + 1] = 4 table.insert(list, 5) table.insert(list, 1, 6) show()
        print(table.remove(list), table.remove(list, 2), table.find(list, 2), unpack(list)) list[#list] = nil show()
        table.sort(list) show() table.sort(list, function(a, b) return a > b end) show()
        for i, v in ipairs(list) do print(i, v) end for i, v in pairs(list) do print(i, v) end
        for i, v in list do print(i, v) end for i, v in next, list do print(i, v) end
        local copy = table.clone(list) copy[1] = 0 print(type(copy), table.unpack(list, 2)) show()
        table.clear(list) show() print(next(list), (table.remove(list))) table.insert(list, 9)";
    let on_table = project.run(&format!("local list = {{ 3, 1, 2 }} {script}"));
    assert_eq!(project.run(&on_hero(&format!("local list = c.steps {script}"))), on_table);
    assert_eq!(stored(&project, "Hero").get("steps"), Some(&[Value::Integer(9)].into_iter().collect()));
}

#[test]
fn lists_of_records_and_entities_are_written_in_place() {
    with_hero().run(&on_hero(
        "c.stops[1] = c.entity assert(c.stops[1] == c.entity and c.stops == c.stops and c.stops ~= c.loot)
        c.loot = { { name = 'gem', odds = 3 }, {} }
        c.loot[2].odds = 2
        table.insert(c.loot, { name = 'key' })
        for _, item in ipairs(c.loot) do item.odds *= 10 end
        table.sort(c.loot, function(a, b) return a.odds < b.odds end)
        assert(tostring(c.loot[1]) == '{name = \"key\", odds = 10}' and c.loot[2].name == 'coin' and c.loot[3].odds == 30)
        assert(table.remove(c.loot, 1).name == 'key')",
    ));
}

#[test]
fn what_was_read_keeps_its_value_when_its_place_is_overwritten() {
    let project = with_hero();
    project.run(&on_hero(
        "c.loot = { { name = 'a' }, { name = 'b' } }
        c.loot[1], c.loot[2] = c.loot[2], c.loot[1]
        assert(c.loot[1].name == 'b' and c.loot[2].name == 'a')
        local other = world:Spawn('Hero', { steps = { 9 } }):GetComponent('Hero')
        c.steps, other.steps = other.steps, c.steps
        assert(#c.steps == 1 and #other.steps == 3)
        local first = c.loot[1] table.remove(c.loot, 1) assert(first.name == 'b')",
    ));
    project.refuses(&on_hero("local old = c.steps c.steps = {} old[1] = 2"), "read it again");
}

#[test]
fn wrong_writes_to_lists_and_records_are_refused() {
    let project = with_hero();
    for (text, expected) in [
        ("c.stats.hpp = 1", "Hero field 'stats' has no member 'hpp'; did you mean 'hp'?"),
        ("print(c.stats.hpp)", "did you mean 'hp'?"),
        ("c.stats = { hpp = 1 }", "did you mean 'hp'?"),
        ("c.stats.hp = 'x'", "'stats.hp' must be a number"),
        ("c.stats[1] = 1", "is a record"),
        ("table.insert(c.stats, 1)", "is a record"),
        ("c.steps.x = 1", "is a list"),
        ("c.steps[1] = 100", "item 1 must be at most 99"),
        ("c.steps[1] = nil", "not nil"),
        ("c.steps[9] = 1", "has 3 items"),
        ("table.insert(c.steps, 9, 1)", "has 3 items"),
        ("c.steps = { 1, nil, 3 }", "without gaps"),
        ("c.steps = { 1, x = 2 }", "without gaps"),
        ("local t = {} t[1] = t c.steps = t", "contains itself"),
        ("local t = {} for _ = 1, 1e5 do t = { t } end c.steps = t", "deep"),
        ("local t = { string.rep('a', 2^20) } for _ = 1, 14 do t = { t, t, t, t } end c.steps = t", "too large"),
    ] {
        project.refuses(&on_hero(text), expected);
    }
    assert_eq!(stored(&project, "Hero"), Record::EMPTY);
}
