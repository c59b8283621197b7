use std::sync::Arc;

use glam::{Vec3, vec3};
use loam_edit::commands::{self, Blueprint};
use loam_scene::{AssetKind, Key, Place, Snippet, Transform, Value, rotation_from_degrees};

use crate::studio::{Studio, assert_mentions};

const LINK: &str = "return { near = Field.Entity(), far = Field.Entity() }";

fn reparent(studio: &mut Studio, entity: Key, parent: Option<Key>) -> loam_edit::Result<()> {
    let command = commands::reparent(studio.main, &studio.world(), &[entity], Place::LastIn(parent));
    studio.run(command)
}

fn turned_child_of(studio: &mut Studio, scale: Vec3) -> Key {
    let parent = studio.add_at("Parent", None, Transform { scale, position: Vec3::Y, ..Transform::IDENTITY });
    let rotation = rotation_from_degrees(vec3(10.0, 45.0, 0.0));
    studio.add_at("Child", Some(parent), Transform { rotation, position: Vec3::X, ..Transform::IDENTITY })
}

#[test]
fn leaving_a_mirrored_parent_keeps_the_world_pose() {
    let mut studio = Studio::new();
    let child = turned_child_of(&mut studio, vec3(-2.0, 2.0, 2.0));
    let before = studio.world().world_matrix(Some(child));
    reparent(&mut studio, child, None).unwrap();
    assert_eq!(studio.outline(), "Parent, Child");
    assert!(studio.world().world_matrix(Some(child)).abs_diff_eq(before, 1e-5));
    assert_eq!(studio.take_changes().warnings, [""; 0]);
}

#[test]
fn leaving_a_stretched_parent_warns_that_shear_is_lost() {
    let mut studio = Studio::new();
    let child = turned_child_of(&mut studio, vec3(-3.0, 1.0, 1.0));
    reparent(&mut studio, child, None).unwrap();
    assert_eq!(studio.entity(child).local().position, vec3(-3.0, 1.0, 0.0));
    assert_mentions(&studio.take_changes().warnings[0], &["'Child'", "shear"]);
}

#[test]
fn a_group_takes_the_place_of_a_middle_sibling_through_undo_and_redo() {
    let mut studio = Studio::new();
    let [_, middle, _] = ["A", "B", "C"].map(|name| studio.add(name, None));
    let command = commands::group(studio.main, &studio.world(), &[middle], 0.5);
    studio.run(command).unwrap();
    assert_eq!(studio.outline(), "A, Group(B), C");
    studio.undo().unwrap();
    assert_eq!(studio.outline(), "A, B, C");
    studio.restart();
    studio.redo().unwrap();
    assert_eq!(studio.outline(), "A, Group(B), C");
}

#[test]
fn an_entity_cannot_go_inside_its_own_child() {
    let mut studio = Studio::new();
    let parent = studio.add("Parent", None);
    let child = studio.add("Child", Some(parent));
    assert_mentions(reparent(&mut studio, parent, Some(child)).unwrap_err(), &["'Parent'", "inside itself"]);
    assert_eq!((studio.outline().as_str(), studio.labels().len()), ("Parent(Child)", 2));
}

#[test]
fn a_duplicate_points_at_its_own_child_and_keeps_outside_references() {
    let mut studio = Studio::new();
    studio.save_script("Link", LINK);
    let [parent, outsider] = ["Parent", "Outsider"].map(|name| studio.add(name, None));
    let child = studio.add("Child", Some(parent));
    studio.attach(parent, "Link");
    studio.set(parent, "near", Value::Entity(child));
    studio.set(parent, "far", Value::Entity(outsider));
    let command = commands::duplicate(studio.main, &studio.world(), &[parent]);
    studio.run(command).unwrap();

    assert_eq!(studio.outline(), "Parent(Child), Parent 2(Child), Outsider");
    let copy = studio.selection().active().unwrap();
    assert_eq!(studio.get(copy, "near"), Value::Entity(studio.world().children(Some(copy))[0]));
    assert_eq!(studio.get(copy, "far"), Value::Entity(outsider));
    assert_eq!(studio.get(parent, "near"), Value::Entity(child));
}

#[test]
fn pasted_siblings_refer_to_each_other() {
    let mut studio = Studio::new();
    studio.save_script("Link", LINK);
    let [a, b] = ["A", "B"].map(|name| studio.add(name, None));
    for (from, to) in [(a, b), (b, a)] {
        studio.attach(from, "Link");
        studio.set(from, "near", Value::Entity(to));
    }
    let snippet = Arc::new(Snippet::of(&studio.world(), &[a, b]));
    for world in [studio.main, studio.create("Worlds/Other", AssetKind::World)] {
        studio.main = world;
        studio.run(commands::paste(world, snippet.clone(), Place::LastIn(None))).unwrap();
        let [new_a, new_b] = studio.selection().entities().try_into().unwrap();
        assert!(new_a != a && new_b != b);
        assert_eq!([new_a, new_b].map(|key| studio.get(key, "near")), [new_b, new_a].map(Value::Entity));
    }
}

#[test]
fn deleting_an_entity_clears_references_to_it_until_undo() {
    let mut studio = Studio::new();
    studio.save_script("Link", LINK);
    let [holder, target] = ["Holder", "Target"].map(|name| studio.add(name, None));
    studio.attach(holder, "Link");
    studio.set(holder, "near", Value::Entity(target));
    let command = commands::delete("Delete", studio.main, &studio.world(), &[target]);
    studio.run(command).unwrap();
    assert_eq!(studio.get(holder, "near"), Value::Nil);
    assert_eq!(studio.undo().unwrap().unwrap(), "Delete Target");
    assert_eq!(studio.get(holder, "near"), Value::Entity(target));
}

#[test]
fn new_entities_are_numbered_apart_from_their_siblings() {
    let mut studio = Studio::new();
    let main = studio.main;
    for name in ["Wall", "Wall", "Wall 7", "Wall", "Door"] {
        studio.run(commands::create(main, name, Blueprint::Empty, Place::LastIn(None), None)).unwrap();
    }
    assert_eq!(studio.outline(), "Wall, Wall 2, Wall 7, Wall 8, Door");
}

#[test]
fn an_edit_changes_the_world_in_place_and_reports_only_what_it_touched() {
    let mut studio = Studio::new();
    let [_, entity] = ["Bystander", "Crate"].map(|name| studio.add(name, None));
    studio.take_changes();
    let address = Arc::as_ptr(&studio.world());
    studio.edit(move |editor| editor.set_property(entity, "name", "Box"));
    studio.undo().unwrap();
    assert_eq!(Arc::as_ptr(&studio.world()), address);
    let changes = studio.take_changes();
    assert_eq!((changes.assets, &changes.entities[&studio.main]), (vec![], &vec![entity]));
}
