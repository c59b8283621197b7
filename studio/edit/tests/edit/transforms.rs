use std::sync::Arc;

use glam::{DQuat, DVec3, Quat, Vec3, vec3};
use loam_edit::GestureId;
use loam_edit::commands::{self, FieldOwner, Motion};
use loam_scene::{Entity, Key, Transform, Value, rotation_from_degrees};

use crate::studio::Studio;

fn pose(position: Vec3, degrees: Vec3, scale: Vec3) -> Transform {
    Transform { position, rotation: rotation_from_degrees(degrees), scale }
}

fn apply(studio: &mut Studio, entities: &[Key], motion: Motion) {
    let command = commands::transform(studio.main, &studio.world(), entities, motion);
    studio.run(command).unwrap();
}

fn drag(studio: &mut Studio, gesture: GestureId, entity: Key, x: f64) {
    let command = commands::transform(studio.main, &studio.world(), &[entity], Motion::Translate(DVec3::X * x));
    studio.preview(gesture, command).unwrap();
}

fn set_y(studio: &Studio, entities: [Key; 2], y: f32) -> loam_edit::Command {
    let owner = FieldOwner::Components(studio.main, Arc::new(entities.map(|entity| (entity, Entity::TRANSFORM))));
    let with_y = move |old: &Value| Some(old.as_vector()?.with_y(y).into());
    commands::set_field("Set position".to_owned(), owner, vec!["position".into()], with_y)
}

#[test]
fn rotating_the_child_of_a_stretched_parent_changes_only_its_rotation() {
    let mut studio = Studio::new();
    let parent = studio.add_at("Parent", None, pose(Vec3::ONE, vec3(0.0, 20.0, 0.0), vec3(5.0, 1.0, 1.0)));
    let before = pose(vec3(1.0, 0.0, 3.0), vec3(10.0, 30.0, 0.0), vec3(1.0, 2.0, 1.0));
    let child = studio.add_at("Child", Some(parent), before);
    let pivot = studio.world().world_matrix(Some(child)).translation;
    apply(&mut studio, &[child], Motion::Rotate { pivot, rotation: DQuat::from_rotation_y(0.5) });

    let after = studio.entity(child).local();
    assert_eq!((after.position, after.scale), (before.position, before.scale));
    assert!(after.rotation.abs_diff_eq(Quat::from_rotation_y(0.5) * before.rotation, 1e-6));
}

#[test]
fn moving_a_mirrored_entity_changes_only_its_position() {
    let mut studio = Studio::new();
    let before = pose(Vec3::ZERO, vec3(0.0, 40.0, 0.0), vec3(-2.0, 1.0, 1.0));
    let entity = studio.add_at("Mirrored", None, before);
    apply(&mut studio, &[entity], Motion::Translate(DVec3::new(1.0, 0.0, 2.0)));
    assert_eq!(studio.entity(entity).local(), Transform { position: vec3(1.0, 0.0, 2.0), ..before });
}

#[test]
fn the_child_of_a_mirrored_parent_turns_the_way_it_is_dragged() {
    let mut studio = Studio::new();
    let parent = studio.add_at("Parent", None, pose(Vec3::X, vec3(15.0, 0.0, 30.0), vec3(-1.0, 1.0, 1.0)));
    let child = studio.add_at("Child", Some(parent), pose(Vec3::Z, vec3(0.0, 25.0, 0.0), Vec3::ONE));
    for axis in DVec3::AXES {
        let (before, rotation) = (studio.world().world_matrix(Some(child)), DQuat::from_axis_angle(axis, 0.6));
        apply(&mut studio, &[child], Motion::Rotate { pivot: DVec3::ZERO, rotation });
        let expected = glam::DAffine3::from_quat(rotation) * before;
        assert!(studio.world().world_matrix(Some(child)).abs_diff_eq(expected, 1e-5), "about {axis}");
    }
}

#[test]
fn enlarging_a_rotated_entity_changes_no_sign() {
    let mut studio = Studio::new();
    let before = pose(Vec3::ZERO, vec3(170.0, 135.0, -100.0), vec3(1.0, -2.0, 3.0));
    let entity = studio.add_at("Turned", None, before);
    let (pivot, factors) = (DVec3::ZERO, DVec3::new(2.0, 1.0, 3.0));
    apply(&mut studio, &[entity], Motion::Scale { pivot, frame: before.rotation.as_dquat().normalize(), factors });
    assert!(studio.entity(entity).local().scale.abs_diff_eq(vec3(2.0, -2.0, 9.0), 1e-5));

    apply(&mut studio, &[entity], Motion::Scale { pivot, frame: DQuat::IDENTITY, factors });
    let after = studio.entity(entity).local();
    assert_eq!((after.scale.signum(), after.rotation), (before.scale.signum(), before.rotation));
}

#[test]
fn a_child_selected_with_its_parent_moves_once() {
    let mut studio = Studio::new();
    let parent = studio.add("Parent", None);
    let child = studio.add("Child", Some(parent));
    apply(&mut studio, &[child, parent], Motion::Translate(DVec3::X));
    assert_eq!(studio.world().world_matrix(Some(child)).translation, DVec3::X);
    assert!(studio.entity(child).transform.is_empty());
}

#[test]
fn a_motion_past_the_range_of_numbers_is_refused() {
    let mut studio = Studio::new();
    let entity = studio.add("Crate", None);
    let command = commands::transform(studio.main, &studio.world(), &[entity], Motion::Translate(DVec3::X * 1e300));
    crate::studio::assert_mentions(studio.run(command).unwrap_err(), &["finite"]);
    assert_eq!(studio.entity(entity).local(), Transform::IDENTITY);
}

#[test]
fn typing_y_for_two_entities_leaves_each_its_own_x() {
    let mut studio = Studio::new();
    let both = [1.0, 2.0].map(|x| studio.add_at("Crate", None, pose(Vec3::X * x, Vec3::ZERO, Vec3::ONE)));
    let command = set_y(&studio, both, 7.0);
    studio.run(command).unwrap();
    assert_eq!(both.map(|key| studio.entity(key).local().position), [vec3(1.0, 7.0, 0.0), vec3(2.0, 7.0, 0.0)]);
}

#[test]
fn dragging_a_slider_for_several_entities_is_one_step() {
    let mut studio = Studio::new();
    let both = [studio.add("A", None), studio.add("B", None)];
    let (before, gesture) = (studio.snapshot(), GestureId::unique());
    for y in [1.0, 2.0, 3.0] {
        let command = set_y(&studio, both, y);
        studio.preview(gesture, command).unwrap();
        assert_eq!(both.map(|key| studio.entity(key).local().position.y), [y, y]);
    }
    studio.commit_gesture();
    assert_eq!(studio.labels()[2..], ["Set position"]);
    studio.assert_file_matches_memory();
    studio.undo().unwrap();
    studio.snapshot().assert_same(&before);
}

#[test]
fn undo_during_a_drag_cancels_the_drag_and_leaves_history_alone() {
    let mut studio = Studio::new();
    let entity = studio.add("Crate", None);
    studio.add("Undone", None);
    studio.undo().unwrap();
    let (before, gesture) = (studio.snapshot(), GestureId::unique());
    drag(&mut studio, gesture, entity, 1.0);
    assert_eq!(studio.undo().unwrap(), None);
    drag(&mut studio, gesture, entity, 2.0);
    studio.commit_gesture();

    studio.snapshot().assert_same(&before);
    assert_eq!((studio.history().applied(), studio.labels().len()), (1, 2));
}

#[test]
fn a_drag_that_ends_where_it_began_makes_no_step() {
    let mut studio = Studio::new();
    let (entity, gesture) = (studio.add("Crate", None), GestureId::unique());
    [3.0, 0.0].into_iter().for_each(|x| drag(&mut studio, gesture, entity, x));
    studio.commit_gesture();
    assert_eq!(studio.labels().len(), 1);
}
