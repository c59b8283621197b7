use loam_formats::xml::ScriptForm;
use loam_scene::{AssetKind, ClassId, Key};
use loam_team::{ConflictKind, Side};

use super::state::{MAIN, ROCK};
use super::{Fork, State, assert_same, fork, key};

const DOOR: Key = key(50);

fn with_script(text: &str) -> State {
    State::sample().create_script(DOOR, None, "Door", text).clone()
}

fn texts(base: &str, mine: &str, theirs: &str) -> Fork {
    Fork { base: with_script(base), mine: with_script(mine), theirs: with_script(theirs) }
}

fn form(state: &State) -> &ScriptForm {
    state.items[&DOOR].script.as_ref().unwrap()
}

fn change(state: &mut State, change: impl FnOnce(&mut ScriptForm)) -> &mut State {
    state.change(DOOR, |item| change(item.script.as_mut().unwrap()))
}

#[test]
fn different_lines_merge() {
    for [base, mine, theirs, merged] in [
        ["a\nb\nc\n", "new\na\nb\nc\n", "a\nb\n", "new\na\nb\n"],
        ["a\nb\nc\n", "A\nb\nc\n", "a\nB\nc\n", "A\nB\nc\n"],
        ["a\nb\nc\nd", "a\nsame\nb\nc\nd", "a\nsame\nb\nc\nD", "a\nsame\nb\nc\nD"],
        ["é\r\nb\r\n字\r\n", "É\r\nb\r\n字\r\n", "é\r\nb\r\n字\r\nend", "É\r\nb\r\n字\r\nend"],
        ["a\nb\n", "A\nb\n", "a\nb", "A\nb"],
    ] {
        assert_eq!(&*form(&texts(base, mine, theirs).clean()).text, merged);
    }
}

#[test]
fn each_disputed_hunk_is_a_conflict_of_its_own() {
    let fork = texts("a\n-\nb\n-\nc\n", "a1\na2\n-\nb\n-\nc1\n", "a3\n-\nB\n-\n");
    let (merged, conflicts) = fork.settle(|it| if it.theirs.summary == "no lines" { Side::Mine } else { Side::Theirs });
    assert_eq!(&*form(&merged).text, "a3\n-\nB\n-\nc1\n");
    let lines =
        Vec::from_iter(conflicts.iter().map(|it| [&it.mine, &it.theirs].map(|side| side.lines.clone().unwrap())));
    assert_eq!(lines, [[(1, "a1\na2\n".into()), (1, "a3\n".into())], [(6, "c1\n".into()), (5, "".into())]]);
    assert_eq!(
        (conflicts[0].kind, conflicts[0].what.as_str()),
        (ConflictKind::Lines, "lines 1 to 2 were changed on both sides")
    );
}

#[test]
fn two_insertions_at_one_place_conflict() {
    let (_, results) = texts("a\n", "a\nmine\n", "a\ntheirs\n").conflict(ConflictKind::Lines);
    assert_eq!(results.each_ref().map(|it| &*form(it).text), ["a\nmine\n", "a\ntheirs\n"]);
}

#[test]
fn a_huge_text_merges_where_its_changes_are_close_and_is_one_hunk_otherwise() {
    let filler = "x\n".repeat(60_000);
    let merged = texts(&format!("{filler}a\n-\n"), &format!("{filler}-\n"), &format!("{filler}a\n-\nb\n")).clean();
    assert!(*form(&merged).text == format!("{filler}-\nb\n"));
    let fork = texts(&format!("a\n{filler}b\n"), &format!("{filler}b\n"), &format!("a\n{filler}"));
    assert_eq!(fork.conflict(ConflictKind::Lines).0.mine.summary, "60001 lines");
}

#[test]
fn aliases_are_united_and_the_last_good_text_never_conflicts() {
    let mut fork = texts("Old\n-\n-\n", "Mine\n-\n-\n", "Old\n-\n-\nOld Theirs\n");
    let alias = |name: &str| (name.into(), DOOR);
    change(&mut fork.base, |it| it.aliases = vec![alias("Old"), alias("Unused")]);
    change(&mut fork.mine, |it| (it.aliases, it.last_good) = (vec![alias("Mine")], Some("one".into())));
    change(&mut fork.theirs, |it| {
        (it.aliases, it.last_good) = (["Old", "Theirs", "Unused"].map(alias).into(), Some("two".into()))
    });
    let merged = fork.clean();
    assert_eq!(form(&merged).aliases, ["Mine", "Old", "Theirs"].map(alias));
    assert!(form(&merged).last_good.is_some());
}

#[test]
fn a_deleted_script_conflicts_with_new_components_and_new_users() {
    let mut base = with_script("");
    base.attach(MAIN, ROCK, key(21), ClassId::Script(DOOR));
    let fork = Fork::new(
        &base,
        |it| it.delete(DOOR),
        |it| {
            it.attach(MAIN, ROCK, key(22), ClassId::Script(DOOR)).create_script(key(9), None, "Key", "require('Door')");
            it.change(key(9), |item| item.script.as_mut().unwrap().aliases.push(("Door".into(), DOOR)))
        },
    );
    let (conflict, [mine, theirs]) = fork.conflict(ConflictKind::ReferenceToDeleted);
    assert_eq!(conflict.theirs.summary, "kept, with 2 new uses");
    assert_same(&mine, fork.theirs.clone().delete(DOOR));
    assert_same(&theirs, &fork.theirs);
}

#[test]
fn a_deleted_script_conflicts_with_an_edit_of_its_component() {
    let mut base = with_script("");
    base.attach(MAIN, ROCK, key(21), ClassId::Script(DOOR));
    let fork =
        Fork::new(&base, |it| it.delete(DOOR), |it| it.edit(MAIN, |it| it.set_enabled(ROCK, key(21), Some(false))));
    let (_, [mine, theirs]) = fork.conflict(ConflictKind::ReferenceToDeleted);
    assert_same(&mine, &fork.mine);
    assert_same(&theirs, &fork.theirs);
}

#[test]
fn two_classes_cannot_share_a_name_but_two_tools_can() {
    let two = |name: &str| {
        fork(
            |it| it.create_script(key(1), None, name, ""),
            |it| it.create(key(9), None, "Game", AssetKind::Folder).create_script(key(2), Some(key(9)), name, ""),
        )
    };
    let (conflict, [mine, theirs]) = two("Door").conflict(ConflictKind::SamePath);
    assert_eq!(conflict.what, "two scripts would be the class Door");
    assert_eq!([mine.paths(), theirs.paths()], [["Door", "Game", "Game/Door 2"], ["Door 2", "Game", "Game/Door"]]);
    assert_eq!(two("Tidy.tool").clean().paths(), ["Game", "Game/Tidy.tool", "Tidy.tool"]);
}
