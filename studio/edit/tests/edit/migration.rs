//! Changing a class that is in use.

use loam_scene::{Library, Value};

use crate::studio::{Studio, assert_mentions};

fn with_guard(class: &str, fields: &str) -> Studio {
    let mut studio = Studio::new();
    studio.save_script("Guard", class);
    run(&mut studio, &format!("world:CreateEntity('Ann'):CreateComponent('Guard', {fields})"));
    studio
}

fn try_run(studio: &mut Studio, lua: &str) -> loam_edit::Result<String> {
    let prelude = "local world = Editor.OpenWorld('Worlds/Main')
        local function guard(name) return world:Find(name):GetComponent('Guard') end ";
    studio.lua(&format!("{prelude}{lua}"), &[]).map(|lines| lines.join("; ").replace('\t', " "))
}

#[track_caller]
fn run(studio: &mut Studio, lua: &str) -> String {
    try_run(studio, lua).unwrap()
}

const LIST: &str = "for _, it in Editor.GetStranded() do print(it.class, it.field, it.count, it.likely) end";

#[test]
fn a_renamed_field_is_carried_over_in_worlds_types_overrides_and_subclasses_as_one_step() {
    let mut studio = with_guard("return { range = 2, speed = 2 }", "{ speed = 4 }");
    studio.save_script("Archer", "return { Extends = 'Guard' }");
    run(
        &mut studio,
        "local kind = Editor.CreateType('Types/Guard', world:Find('Ann'))
        world:Spawn(kind):SetName('Bob') guard('Bob').speed = 7
        Editor.CreateWorld('Worlds/Yard'):CreateEntity('Cy'):CreateComponent('Archer', { speed = 9 })",
    );
    studio.save_script("Guard", "return { range = 2, pace = 2 }");
    studio.restart();
    assert_eq!(run(&mut studio, LIST), "Guard speed 3 pace");
    assert!(!studio.assets().is_loaded(studio.asset("Worlds/Yard")));
    let before = studio.snapshot();
    assert_eq!(run(&mut studio, "print(Editor.Migrate('Guard', 'speed', { to = 'pace' }))"), "3");
    let read = "print(guard('Ann').pace, guard('Bob').pace, Editor.OpenWorld('Worlds/Yard'):Find('Cy'):GetComponent('Archer').pace)";
    assert_eq!((run(&mut studio, read).as_str(), studio.problems()), ("4 7 9", vec![]));
    studio.undo().unwrap();
    studio.snapshot().assert_same(&before);
}

#[test]
fn an_override_that_its_types_newer_name_hides_is_stranded() {
    let mut studio = with_guard("return { speed = 2 }", "{}");
    run(&mut studio, "Editor.CreateType('Types/Guard', world:Find('Ann')) guard('Ann').speed = 7");
    studio.save_script("Guard", "return { pace = Field.Number(2, { was = 'speed' }) }");
    assert_eq!(run(&mut studio, &format!("print(guard('Ann').pace) {LIST}")), "7");
    run(&mut studio, "Editor.OpenType('Types/Guard'):GetEntities()[1]:GetComponent('Guard').pace = 3");
    assert_mentions(studio.problems().join(""), &["former name 'speed'"]);
    assert_eq!(run(&mut studio, "Editor.Migrate('Guard', 'speed', { to = 'pace' }) print(guard('Ann').pace)"), "7");
}

#[test]
fn inserted_members_strand_nothing_and_lost_ones_are_mapped_within_lists_and_records() {
    let class =
        |members: &str| format!("return {{ stops = Field.List({{ mood = Field.Enum('calm', {{ {members} }}) }}) }}");
    let mut studio =
        with_guard(&class("'calm', 'angry', 'sad'"), "{ stops = { { mood = 'angry' }, { mood = 'sad' } } }");
    studio.save_script("Guard", &class("'bored', 'sad', 'calm', 'angry'"));
    assert_eq!(run(&mut studio, &format!("print(guard('Ann').stops[1].mood) {LIST}")), "angry");
    studio.save_script("Guard", &class("'calm', 'hostile'"));
    let migrate = "print(Editor.Migrate('Guard', 'stops.mood', { map = { angry = 'hostile' }, discard = true }))
        print(guard('Ann').stops[1].mood, guard('Ann').stops[2].mood)";
    assert_eq!((run(&mut studio, migrate).as_str(), studio.problems()), ("2; hostile calm", vec![]));
}

#[test]
fn a_retyped_value_is_read_if_lossless_and_otherwise_kept_until_it_is_converted() {
    let mut studio = with_guard("return { a = 1, b = 1, c = '', d = 1 }", "{ a = 3, b = 2.6, c = 'fast', d = 5 }");
    studio.save_script("Guard", "return { a = Field.Integer(), b = Field.Integer(), c = 0, d = Field.List(0) }");
    assert_eq!(run(&mut studio, LIST), "Guard b 1 b; Guard c 1 c; Guard d 1 d");
    let migrate = "for _, field in { 'a', 'b', 'c', 'd' } do print(Editor.Migrate('Guard', field)) end
        Editor.Migrate('Guard', 'c', { map = string.len })
        local it = guard('Ann') print(it.a, it.b, it.c, it.d[1])";
    assert_eq!(run(&mut studio, migrate), "0; 1; 0; 1; 3 3 4 5");
}

#[test]
fn a_broken_class_strands_nothing() {
    let mut studio = with_guard("return { speed = 2 }", "{ speed = 4 }");
    studio.save_script("Guard", "return { pace = 2 }");
    studio.save_script("Guard", "return { speed = = }");
    assert_eq!(run(&mut studio, LIST), "");
    let error = try_run(&mut studio, "Editor.Migrate('Guard', 'speed', { discard = true })").unwrap_err();
    assert_mentions(error, &["'Guard' has an error"]);
}

#[test]
fn a_custom_kind_holds_on_assignment_and_in_the_check_and_its_values_outlive_it() {
    let kinds =
        |body: &str| format!("return {{ Small = Field.Kind('Small', 0, {{ Validate = function(n) {body} end }}) }}");
    let mut studio = Studio::new();
    studio.save_script("Kinds", &kinds("return n < 10 or 'too large'"));
    studio.save_script(
        "Guard",
        "local Small = require('Kinds').Small return { size = Small(), all = Field.List(Small()) }",
    );
    run(&mut studio, "world:CreateEntity('Ann'):CreateComponent('Guard', { size = 7 })");
    for lua in ["guard('Ann').size = 10", "table.insert(guard('Ann').all, 10)", "world:Spawn('Guard', { size = 10 })"] {
        assert_mentions(try_run(&mut studio, lua).unwrap_err(), &["is not a valid Small: too large"]);
    }
    studio.save_script("Kinds", &kinds("return n < 5"));
    assert_mentions(studio.problems().join(""), &["'Ann': Guard field 'size' is not a valid Small"]);
    studio.save_script("Kinds", &kinds("while n > 0 do end"));
    assert_mentions(studio.problems().join(""), &["time limit"]);
    studio.delete("Scripts/Kinds", true).unwrap();
    assert_eq!(studio.get(studio.named("Ann"), "size"), Value::Number(7.0));
}

#[test]
fn a_draft_with_the_old_name_still_works_after_a_rewriting() {
    let mut studio = Studio::new();
    let (old, module) = ("return { n = require(\"Util\").n }", studio.save_script("Util", "return { n = 3 }"));
    let user = studio.save_script("Guard", old);
    assert_eq!(studio.change(move |it| it.move_and_rewrite(module, "Scripts/Tools")).unwrap(), [user]);
    assert_eq!(*studio.assets().script(user).unwrap().text, old.replace("Util", "Tools"));
    studio.save_script("Guard", old);
    assert_eq!(studio.problems(), [""; 0]);
}

#[test]
fn a_value_does_not_give_way_to_one_that_is_stranded_itself() {
    let mut studio = with_guard("return { speed = 2, pace = '' }", "{ speed = 4, pace = 'brisk' }");
    studio.save_script("Guard", "return { pace = 2 }");
    let migrate = "print(Editor.Migrate('Guard', 'speed', { to = 'pace' }))";
    assert_eq!(run(&mut studio, migrate), "0");
    run(&mut studio, "Editor.Migrate('Guard', 'pace', { discard = true })");
    assert_eq!(run(&mut studio, &format!("{migrate} print(guard('Ann').pace)")), "1; 4");
}
