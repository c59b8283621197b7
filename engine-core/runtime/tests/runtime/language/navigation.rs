use loam_runtime::language::{Location, definition, name_ranges, uses};
use loam_scene::Library;

use super::{ENEMY, Fixture, in_method, place_of, surroundings, typing};

/// Such as `Door:3:4`, counting lines from 1 and columns from 0.
fn spell(fixture: &Fixture, found: Location) -> String {
    let name = fixture.project.assets.info(found.script.unwrap()).unwrap().name;
    format!("{name}:{}:{}", found.line + 1, found.columns.start)
}

fn defined(marked: &str) -> String {
    let fixture = typing(marked);
    definition(&fixture.text, fixture.place, &fixture.around).map(|found| spell(&fixture, found)).unwrap_or_default()
}

fn used(fixture: &Fixture) -> String {
    let found = uses(&fixture.text, fixture.place, &fixture.around);
    Vec::from_iter(found.into_iter().map(|found| spell(fixture, found))).join(" ")
}

#[test]
fn a_definition_is_found_in_any_script() {
    assert_eq!(defined("local a = 1\nlocal function f(a)\nreturn a$ end"), "Door:2:17");
    assert_eq!(defined("local a = 1\nlocal a = a$ + 1"), "Door:1:6");
    for (body, expected) in [
        ("print(self.wid$th)", "Door:1:34"),
        ("self:GetSp$eed()", "Enemy:17:15"),
        ("print(self._ho$me)", "Enemy:12:9"),
        ("self.health:He$al(1)", "Health:2:16"),
        ("local U = require('Util') U.dou$ble(1)", "Util:3:14"),
        ("other:GetComponent('Ene$my')", "Enemy:2:6"),
        ("other:CreateComponent('Health', { poi$nts = 1 })", "Health:1:17"),
        ("other:Get$Name()", ""),
    ] {
        assert_eq!(defined(&in_method(body)), expected, "{body}");
    }
}

#[test]
fn uses_follow_scopes_and_types_and_not_spelling() {
    assert_eq!(
        used(&typing("local a$ = 1 -- a\ndo local a = a end\nprint('a', t.a, `{a}`)")),
        "Door:1:6 Door:2:13 Door:3:18"
    );
    let points = in_method("local t = { points = 1 }\nt.points = self.health.poi$nts");
    assert_eq!(used(&typing(&points)), "Door:4:23 Health:1:17 Health:2:34");
    let replaced = in_method("self:GetSpeed()\nend\nfunction Door:Get$Speed()");
    assert_eq!(used(&typing(&replaced)), "Door:3:5 Door:5:14 Enemy:17:15");
}

#[test]
fn a_renamed_script_answers_to_its_old_name_and_a_draft_counts() {
    let mut fixture = typing("return { a = Inject('Hea$lth') }");
    let [door, enemy] = ["Door", "Enemy"].map(|name| fixture.project.key(name));
    fixture.project.rename("Health", "Life");
    fixture.text = fixture.text.replace("Health", "Life");
    fixture.place = place_of(&fixture.text, 22);
    fixture.around = surroundings(&fixture.project, door).with_draft(enemy, format!("\n{ENEMY}").into());
    assert_eq!(used(&fixture), "Door:1:21 Enemy:9:21");
}

#[test]
fn only_strings_that_name_a_script_have_ranges() {
    let text = "\u{feff}local é = 1\r\nlocal A = { Extends = '@', Recipe = { \"@\" }, b = Inject [[@]] } -- require('X')\r\n\
        print('X', require '@') thing:Send(a, '@') a.world:Spawn('@') a:Find('X') a:GetComponent('@', 'X')";
    let expected = Vec::from_iter(text.match_indices('@').map(|(at, _)| at..at + 1));
    assert_eq!(name_ranges(&text.replace('@', "X"), "X"), expected);
}
