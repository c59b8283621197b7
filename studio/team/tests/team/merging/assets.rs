use loam_scene::{AssetKind, ContentHash, Key, Library, Value};
use loam_team::{ConflictKind, Side};

use super::state::{MAIN, ROCK};
use super::{Fork, State, assert_same, fork, key};

const PROPS: Key = key(50);
const LOOKS: Key = key(51);
const WOOD: Key = key(52);

/// With `Props` and `Looks/Wood`.
fn base() -> State {
    let mut base = State::sample();
    base.create(PROPS, None, "Props", AssetKind::Folder).create(LOOKS, None, "Looks", AssetKind::Folder);
    base.create(WOOD, Some(LOOKS), "Wood", AssetKind::Material);
    base
}

fn put(state: &mut State, key: Key, parent: Option<Key>) -> &mut State {
    state.change(key, |item| item.parent = parent)
}

fn rename<'a>(state: &'a mut State, key: Key, name: &str) -> &'a mut State {
    state.change(key, |item| item.name = name.into())
}

#[test]
fn a_rename_a_move_and_edits_merge() {
    let merged = Fork::new(
        &base(),
        |it| rename(it, WOOD, "Oak").set_value(WOOD, "metallic", 1.0),
        |it| put(it, WOOD, Some(PROPS)).set_value(WOOD, "unlit", true),
    )
    .clean();
    assert_eq!((merged.path(WOOD).as_str(), merged.values(WOOD).iter().len()), ("Props/Oak", 2));
}

#[test]
fn two_names_for_one_asset_conflict() {
    let fork = Fork::new(&base(), |it| rename(it, WOOD, "Oak"), |it| rename(it, WOOD, "Elm"));
    assert_eq!(fork.conflict(ConflictKind::Field).1.map(|it| it.path(WOOD)), ["Looks/Oak", "Looks/Elm"]);
}

#[test]
fn two_folders_moved_into_each_other_conflict() {
    let fork = Fork::new(&base(), |it| put(it, PROPS, Some(LOOKS)), |it| put(it, LOOKS, Some(PROPS)));
    let (_, [mine, theirs]) = fork.conflict(ConflictKind::Cycle);
    assert_same(&mine, &fork.mine);
    assert_same(&theirs, &fork.theirs);
}

#[test]
fn a_deleted_folder_conflicts_with_new_content() {
    let fork = Fork::new(
        &base(),
        |it| it.delete(LOOKS),
        |it| put(it, MAIN, Some(LOOKS)).create_type(key(1), "Door").change(key(1), |item| item.parent = Some(LOOKS)),
    );
    let (conflict, [mine, theirs]) = fork.conflict(ConflictKind::DeleteAgainstEdit);
    assert_eq!(conflict.path, "Looks");
    assert_eq!(conflict.theirs.details[0], ("Looks/Door".into(), "added".into()));
    assert_same(&mine, &fork.mine);
    assert_same(&theirs, &fork.theirs);
}

#[test]
fn new_references_to_a_deleted_asset_are_one_conflict() {
    let fork = Fork::new(
        &base(),
        |it| it.delete(WOOD),
        |it| it.set(MAIN, ROCK, "look", Value::Asset(WOOD)).set_value(MAIN, "sky", Value::Asset(WOOD)),
    );
    let (conflict, [mine, theirs]) = fork.conflict(ConflictKind::ReferenceToDeleted);
    assert_eq!([conflict.path, conflict.theirs.summary], ["Looks/Wood", "kept, with 2 new uses"]);
    assert_same(&mine, fork.theirs.clone().delete(WOOD));
    assert_same(&theirs, &fork.theirs);
}

#[test]
fn of_two_assets_at_one_path_the_loser_gets_a_free_name() {
    let mut base = base();
    base.create(key(9), Some(LOOKS), "ÉBÈNE 2", AssetKind::Material);
    let fork = Fork::new(
        &base,
        |it| it.create(key(1), Some(LOOKS), "Ébène", AssetKind::Material),
        |it| it.create(key(2), Some(LOOKS), "e\u{301}bène", AssetKind::Texture),
    );
    let (conflict, [mine, theirs]) = fork.conflict(ConflictKind::SamePath);
    assert_eq!(conflict.theirs.summary, "my material becomes Ébène 3");
    assert_eq!([key(1), key(2)].map(|key| mine.path(key)), ["Looks/Ébène", "Looks/e\u{301}bène 3"]);
    assert_eq!([key(1), key(2)].map(|key| theirs.path(key)), ["Looks/Ébène 3", "Looks/e\u{301}bène"]);
}

#[test]
fn a_long_name_makes_room_for_its_number_and_a_test_stays_a_test() {
    let name = format!("{}.test", "x".repeat(250));
    let fork = fork(|it| it.create_script(key(1), None, &name, "a"), |it| it.create_script(key(2), None, &name, "b"));
    assert_eq!(fork.conflict(ConflictKind::SamePath).1[0].path(key(2)), format!("{} 2.test", "x".repeat(248)));
}

#[test]
fn a_rename_and_a_move_can_meet_at_the_path_of_an_untouched_asset() {
    let mut base = base();
    base.create(key(1), Some(PROPS), "Oak", AssetKind::Material);
    let fork = Fork::new(&base, |it| rename(it, WOOD, "Oak"), |it| put(it, WOOD, Some(PROPS)));
    let (_, [mine, _]) = fork.conflict(ConflictKind::SamePath);
    assert_eq!([key(1), WOOD].map(|key| mine.path(key)), ["Props/Oak", "Props/Oak 2"]);
}

#[test]
fn keeping_an_asset_can_bring_a_clash_of_paths_to_light() {
    let fork = Fork::new(
        &base(),
        |it| it.delete(WOOD).create(key(1), Some(LOOKS), "Wood", AssetKind::Material),
        |it| it.set_value(WOOD, "unlit", true),
    );
    assert_eq!(fork.settle(|_| Side::Mine).1.len(), 1);
    let (merged, conflicts) = fork.settle(|_| Side::Theirs);
    assert_eq!(
        (conflicts.len(), merged.path(WOOD), merged.path(key(1))),
        (2, "Looks/Wood".into(), "Looks/Wood 2".into())
    );
}

#[test]
fn new_folders_at_one_path_become_one_and_later_work_in_either_follows() {
    fn fill<'a>(state: &'a mut State, [outer, inner, asset]: [u8; 3], names: [&str; 2]) -> &'a mut State {
        state.create(key(outer), None, names[0], AssetKind::Folder).create(
            key(inner),
            Some(key(outer)),
            "Old",
            AssetKind::Folder,
        );
        state.create(key(asset), Some(key(inner)), names[1], AssetKind::Sound)
    }
    let fork = fork(|it| fill(it, [11, 22, 31], ["Sounds", "Bell"]), |it| fill(it, [12, 21, 32], ["sounds", "Horn"]));
    let merged = fork.clean();
    assert_eq!(merged.paths(), ["Sounds", "Sounds/Old", "Sounds/Old/Bell", "Sounds/Old/Horn"]);

    let later = fork.theirs.clone().create(key(33), Some(key(12)), "Drum", AssetKind::Sound).clone();
    let merged = Fork { base: fork.theirs, mine: later, theirs: merged }.clean();
    assert_eq!(merged.paths(), ["Sounds", "Sounds/Drum", "Sounds/Old", "Sounds/Old/Bell", "Sounds/Old/Horn"]);
}

#[test]
fn bulk_data_changed_twice_is_one_conflict_with_what_describes_it() {
    fn import(state: &mut State, seconds: u8) -> &mut State {
        state.change(key(1), |item| item.data = Some(ContentHash::of(&[seconds]))).set_value(
            key(1),
            "seconds",
            f64::from(seconds),
        )
    }
    let mut base = State::sample();
    import(base.create(key(1), None, "Bell", AssetKind::Sound), 1);
    let fork = Fork::new(&base, |it| import(it, 2), |it| import(it, 3));
    let (conflict, [mine, theirs]) = fork.conflict(ConflictKind::Data);
    assert_eq!([conflict.mine.data, conflict.theirs.data], [2, 3].map(|byte| Some(ContentHash::of(&[byte]))));
    assert_same(&mine, &fork.mine);
    assert_same(&theirs, &fork.theirs);
}
