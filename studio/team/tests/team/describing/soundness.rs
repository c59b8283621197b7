use std::sync::Arc;

use loam_scene::{AssetKind, Component, Entity, Key, Origin, OverrideState, Record, Role, Value};
use loam_team::{Nothing, SETTINGS, check_soundness};

use super::project::{MODEL_ROOT, Project, light};

/// Both as a change, and as a clone gets it.
#[track_caller]
fn assert_sound(project: &Project) {
    check_soundness(project, &project.changes).unwrap();
    check_soundness(&Nothing, &project.whole()).unwrap();
}

/// Also takes the changes back.
#[track_caller]
fn assert_refused(project: &mut Project, words: &[&str]) {
    let message = check_soundness(project, &project.changes).unwrap_err().to_string();
    assert!(words.iter().all(|word| message.contains(word)), "{message}");
    assert!(check_soundness(&Nothing, &project.whole()).is_err(), "a clone would take what gives: {message}");
    project.changes = Default::default();
}

/// A clone takes this, since it cannot tell it from what a project may hold.
#[track_caller]
fn assert_loses_place(project: &mut Project, words: &[&str]) {
    let message = check_soundness(project, &project.changes).unwrap_err().to_string();
    assert!(words.iter().chain(&["parent that does not exist"]).all(|word| message.contains(word)), "{message}");
    check_soundness(&Nothing, &project.whole()).unwrap();
    project.changes = Default::default();
}

fn extended() -> OverrideState {
    OverrideState::Extended(Arc::new("Lid".into()))
}

#[test]
fn an_asset_needs_a_parent_that_can_hold_it() {
    let mut project = Project::new();
    let model = project.asset(None, "Knight", AssetKind::Model);
    for kind in [AssetKind::Mesh, AssetKind::Material, AssetKind::Texture, AssetKind::Clip] {
        project.asset(Some(model), kind.name(), kind);
    }
    assert_sound(&project);
    project.commit();

    project.asset(Some(Key::generate()), "Lost", AssetKind::Material);
    assert_refused(&mut project, &["'Lost'", "does not exist"]);
    project.asset(Some(project.main), "Stone", AssetKind::Material);
    assert_refused(&mut project, &["'Worlds/Main/Stone' is inside a World"]);
    project.asset(Some(model), "Cave", AssetKind::World);
    assert_refused(&mut project, &["'Knight/Cave' is inside a Model"]);
    project.put_item(project.worlds, None);
    assert_refused(&mut project, &["'Worlds' was deleted, but 'Worlds/Main' is still in it"]);
    project.put_item(project.worlds, None);
    project.edit_item(project.main, |item| item.always_include = true);
    assert_refused(&mut project, &["'Main'", "does not exist"]);

    project.put_item(project.worlds, None);
    project.edit_item(project.main, |item| item.parent = None);
    assert_sound(&project);
}

#[test]
fn a_folder_cannot_be_inside_itself() {
    let mut project = Project::new();
    let inner = project.asset(Some(project.worlds), "Old", AssetKind::Folder);
    project.commit();
    project.edit_item(project.worlds, |item| item.parent = Some(inner));
    assert_refused(&mut project, &["'Worlds'", "inside itself"]);
    project.edit_item(inner, |item| item.parent = Some(inner));
    assert_refused(&mut project, &["'Old'", "inside itself"]);
}

#[test]
fn two_assets_cannot_share_a_path_in_any_case_or_normal_form() {
    let mut project = Project::new();
    let cafe = project.asset(Some(project.worlds), "Caf\u{e9}", AssetKind::World);
    project.commit();
    for name in ["Main", "MAIN", "cafe\u{301}"] {
        project.asset(Some(project.worlds), name, AssetKind::Material);
        assert_refused(&mut project, &["two assets are at one path", &format!("'Worlds/{name}'")]);
    }
    project.asset(None, "project settings", AssetKind::Folder);
    assert_refused(&mut project, &["two assets are at one path"]);
    project.edit_item(project.main, |item| item.always_include = true);
    project.edit_item(cafe, |item| item.name = "main".into());
    assert_refused(&mut project, &["'Worlds/Main'", "'Worlds/main'"]);

    project.edit_item(cafe, |item| item.name = "Main".into());
    project.edit_item(project.main, |item| item.name = "Caf\u{e9}".into());
    assert_sound(&project);
}

#[test]
fn only_the_names_that_loam_refuses_are_refused() {
    let mut project = Project::new();
    for name in ["", "..", ".", "a/b", "bell\u{7}", &"x".repeat(256)] {
        project.asset(Some(project.worlds), name, AssetKind::World);
        assert_refused(&mut project, &["in 'Worlds'"]);
    }
    for name in ["CON", "a:b?", "dot.", " ", "back\\slash", ".git", "Дверь"] {
        project.asset(Some(project.worlds), name, AssetKind::World);
    }
    assert_sound(&project);
}

#[test]
fn kinds_and_settings_stay_as_they_are() {
    let mut project = Project::new();
    project.edit_item(project.main, |item| item.kind = AssetKind::Type);
    assert_refused(&mut project, &["'Worlds/Main' was a World and is now a Type"]);
    project.put_item(SETTINGS, None);
    assert_refused(&mut project, &["settings are missing"]);
    project.edit_item(SETTINGS, |item| item.name = "Options".into());
    assert_refused(&mut project, &["'Options'", "the project's settings"]);
    project.asset(None, "More", AssetKind::Settings);
    assert_refused(&mut project, &["'More'", "only one"]);
}

#[test]
fn only_worlds_types_and_models_have_entities() {
    let mut project = Project::new();
    project.entity(project.worlds, None, "Stray");
    assert_refused(&mut project, &["'Worlds' cannot have entities", "'Stray'"]);
    project.entity(Key::generate(), None, "Stray");
    assert_refused(&mut project, &["missing asset", "'Stray'"]);
}

#[test]
fn an_entity_must_lead_to_a_root() {
    let mut project = Project::new();
    let main = project.main;
    let gate = project.entity(main, None, "Gate");
    let lever = project.entity(main, Some(gate), "Lever");
    project.commit();

    project.edit_row(main, lever, |row| row.parent = Some(Key::generate()));
    assert_loses_place(&mut project, &["'Worlds/Main'", "'Lever'", &lever.to_string()]);
    project.put_row(main, lever, None);
    project.entity(main, Some(lever), "Knob");
    assert_loses_place(&mut project, &["'Knob'"]);
    project.edit_row(main, gate, |row| row.parent = Some(lever));
    assert_refused(&mut project, &["'Gate'", "beneath itself"]);
    project.edit_row(main, lever, |row| row.parent = Some(lever));
    assert_refused(&mut project, &["'Lever'", "beneath itself"]);

    project.edit_row(main, gate, |row| row.parent = Some(lever));
    project.edit_row(main, lever, |row| row.parent = None);
    assert_sound(&project);
}

#[test]
fn an_inherited_entity_can_be_a_parent_while_it_is_there() {
    let mut project = Project::new();
    let (main, (chest, root), (room, floor)) = (project.main, project.type_named("Chest"), project.type_named("Room"));
    let lid = project.entity(chest, Some(root), "Lid");
    let lid = project.instance(room, Some(floor), "Chest", chest).derive(lid);
    let instance = project.instance(main, None, "Room", room);
    project.entity(main, Some(instance.derive(lid)), "Bow");
    assert_sound(&project);
    let parent = project.overriding(main, instance, lid, extended());
    let bell = project.entity(main, Some(parent), "Bell");
    assert_sound(&project);
    project.commit();

    project.edit_row(main, instance, |row| row.parent = Some(bell));
    assert_refused(&mut project, &["beneath itself"]);
    project.overriding(main, instance, lid, OverrideState::Removed);
    project.entity(main, Some(parent), "Key");
    assert_loses_place(&mut project, &["'Key'"]);
    project.put_row(main, instance, None);
    project.entity(main, Some(parent), "Key");
    assert_loses_place(&mut project, &["'Key'"]);
}

#[test]
fn references_to_nothing_and_orphaned_overrides_are_let_through() {
    let mut project = Project::new();
    let (main, (chest, _)) = (project.main, project.type_named("Chest"));
    project.instance(main, None, "Of nothing", Key::generate());
    project.entity(main, Some(Key::generate()), "Placeless");
    let instance = project.instance(main, None, "Chest", chest);
    project.overriding(main, instance, Key::generate(), OverrideState::Removed);
    project.overriding(main, Key::generate(), Key::generate(), OverrideState::Present);
    let orphan = project.overriding(main, instance, Key::generate(), extended());
    let bell = project.entity(main, Some(orphan), "Bell");
    let gone = Record::EMPTY.with("a", Value::Asset(Key::generate())).with("b", Value::Entity(Key::generate()));
    project.edit_row(main, bell, |row| row.components = [Component { role: Role::Override, ..light(gone) }].into());
    assert_sound(&project);
}

#[test]
fn a_type_or_model_has_exactly_one_root() {
    let mut project = Project::new();
    let ((chest, root), model) = (project.type_named("Chest"), project.asset(None, "Knight", AssetKind::Model));
    let lid = project.entity(chest, Some(root), "Lid");
    project.entity(chest, Some(lid), "Hinge");
    let hips = project.entity(model, Some(MODEL_ROOT), "Hips");
    project.entity(model, Some(hips), "Spine");
    project.asset(None, "Bare", AssetKind::Model);
    assert_sound(&project);
    project.commit();

    project.asset(None, "Empty", AssetKind::Type);
    assert_refused(&mut project, &["'Empty' has no root"]);
    project.edit_row(chest, lid, |row| row.parent = None);
    assert_refused(&mut project, &["'Chest'", "'Lid'", "second root"]);
    project.put_row(chest, lid, None);
    assert_loses_place(&mut project, &["'Hinge'"]);
    project.put_row(model, hips, None);
    assert_loses_place(&mut project, &["'Spine'"]);
    project.entity(model, None, "Sword");
    assert_refused(&mut project, &["'Knight'", "'Sword'", "second root"]);
    project.instance(model, Some(hips), "Pouch", chest);
    assert_refused(&mut project, &["'Pouch'", "only plain entities"]);
}

#[test]
fn a_type_cannot_contain_itself() {
    let mut project = Project::new();
    let ((room, floor), (chest, root)) = (project.type_named("Room"), project.type_named("Chest"));
    project.instance(room, Some(floor), "Chest", chest);
    project.instance(room, Some(floor), "Chest", chest);
    assert_sound(&project);
    project.commit();
    project.instance(chest, Some(root), "Room", room);
    assert_refused(&mut project, &["'Chest' contains itself: it holds 'Room', which holds 'Chest'"]);
    project.edit_row(chest, root, |row| row.origin = Origin::Instance(chest));
    assert_refused(&mut project, &["'Chest' contains itself"]);
}

#[test]
fn types_neither_nest_nor_multiply_without_bound() {
    let nested = |levels: usize, width: usize| {
        let mut project = Project::new();
        let mut inner = project.type_named("Level 0").0;
        for level in 1..=levels {
            let (outer, root) = project.type_named(&format!("Level {level}"));
            (0..width).for_each(|_| _ = project.instance(outer, Some(root), "Inner", inner));
            inner = outer;
        }
        project
    };
    assert_sound(&nested(32, 1));
    assert_refused(&mut nested(33, 1), &["more than 32 deep in 'Level 33'"]);
    assert_refused(&mut nested(20, 10), &["'Level 8'", "entities, the limit"]);
}

#[test]
fn keys_of_overrides_and_components_must_be_right() {
    let mut project = Project::new();
    let (main, (chest, root)) = (project.main, project.type_named("Chest"));
    let source = project.entity(chest, Some(root), "Lid");
    let instance = project.instance(main, None, "Chest", chest);
    project.commit();

    let origin = Origin::Inherited { instance, source, state: OverrideState::Present };
    project.put_row(main, Key::generate(), Some(Entity { origin, ..Entity::named("Top") }));
    assert_refused(&mut project, &["'Top'", &format!("overrides {source} in the instance {instance}")]);
    let lamp = light(Record::EMPTY);
    project.edit_row(main, instance, |row| row.components = [lamp.clone(), lamp.clone()].into());
    assert_refused(&mut project, &["'Chest'", &format!("two components with the key {}", lamp.key)]);
    project.edit_row(main, instance, |row| row.components = [Component { key: Entity::TRANSFORM, ..lamp }].into());
    assert_refused(&mut project, &["two components"]);
}

#[test]
fn a_check_reads_only_the_ancestors_of_what_changed() {
    let mut project = Project::new();
    let main = project.main;
    let field = project.entity(main, None, "Field");
    let stones = Vec::from_iter((0..2000).map(|_| project.entity(main, Some(field), "Stone")));
    project.commit();
    project.put_row(main, stones[0], None);
    project.edit_row(main, stones[1], |row| row.parent = Some(stones[2]));
    project.edit_row(main, stones[3], |row| row.properties = row.properties.with("name", "Rock"));
    project.entity(main, Some(field), "Tree");
    project.rows_read.set(0);
    check_soundness(&project, &project.changes).unwrap();
    assert_eq!(project.rows_read.get(), 2);
}

#[test]
fn a_deep_chain_is_followed_once() {
    let mut project = Project::new();
    let mut chain = vec![project.entity(project.main, None, "Link")];
    (0..20_000).for_each(|index| chain.push(project.entity(project.main, Some(chain[index]), "Link")));
    project.commit();
    (0..100).for_each(|_| _ = project.entity(project.main, chain.last().copied(), "Leaf"));
    project.rows_read.set(0);
    check_soundness(&project, &project.changes).unwrap();
    assert_eq!(project.rows_read.get(), chain.len());
}
