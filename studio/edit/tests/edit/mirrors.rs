use std::sync::Arc;

use glam::{DVec3, Vec3};
use loam_edit::commands::{self, Motion};
use loam_edit::{Error, GestureId, Mirror};
use loam_scene::{AssetKind, Entity, Key, RowChange, World};

use crate::studio::Studio;

/// A project with one entity, whose world has a mirror on show. The keys are the mirror's and the entity's.
fn mirrored() -> (Studio, Key, Key) {
    let mut studio = Studio::new();
    let (entity, key) = (studio.add("Crate", None), Key::generate());
    let mirror = Mirror { key, asset: studio.main, entities: studio.world() };
    studio.mirrors_mut().open(mirror);
    studio.show_mirror(Some(key));
    studio.take_changes();
    (studio, key, entity)
}

fn shown(studio: &Studio) -> Arc<World> {
    studio.world_as_shown(studio.main).unwrap()
}

fn drag(studio: &mut Studio, id: GestureId, entity: Key, x: f64) {
    let command = commands::transform(studio.main, &shown(studio), &[entity], Motion::Translate(DVec3::X * x));
    studio.preview(id, command).unwrap();
}

fn moves(changes: &[RowChange]) -> Vec<[f32; 2]> {
    let x = |row: &Option<Arc<Entity>>| row.as_ref().unwrap().local().position.x;
    changes.iter().map(|change| [x(&change.before), x(&change.after)]).collect()
}

#[test]
fn a_command_edits_the_mirror_and_leaves_no_trace_in_the_project() {
    let (mut studio, _, entity) = mirrored();
    let (before, steps) = (studio.snapshot(), studio.labels().len());
    studio.edit(move |editor| editor.set_world_position(entity, Vec3::X));

    assert_eq!(shown(&studio).entity(entity).unwrap().local().position, Vec3::X);
    let edits = studio.mirrors_mut().take_edits();
    assert_eq!((moves(&edits.applied), moves(&edits.finished)), (vec![[0.0, 1.0]], vec![[0.0, 1.0]]));
    assert!(studio.take_changes().rows.is_empty());
    assert_eq!(studio.labels().len(), steps);
    studio.snapshot().assert_same(&before);
    studio.assert_file_matches_memory();
}

#[test]
fn a_command_that_fails_takes_back_its_part_in_the_mirror_and_one_on_assets_is_a_step() {
    let (mut studio, _, entity) = mirrored();
    let (main, steps) = (studio.main, studio.labels().len());
    let result = studio.change(move |transaction| {
        transaction.edit_world(main, |editor| editor.destroy(entity))?;
        Err::<(), _>(Error::Refused("No".to_owned()))
    });
    assert!(result.is_err() && shown(&studio).entity(entity).is_some());
    let edits = studio.mirrors_mut().take_edits();
    assert!(edits.applied.is_empty() && edits.finished.is_empty());

    studio.change(|transaction| transaction.create_at("Stone", AssetKind::Material)).unwrap();
    assert_eq!(studio.labels().len(), steps + 1);
}

#[test]
fn a_drag_goes_on_from_its_press_whatever_the_game_reports_meanwhile() {
    let (mut studio, key, entity) = mirrored();
    let (id, assets) = (GestureId::unique(), studio.assets().clone());
    drag(&mut studio, id, entity, 1.0);
    let echo = studio.mirrors_mut().take_edits().applied.remove(0).after.unwrap();
    let renamed = Entity { properties: echo.properties.with("name", "Renamed"), ..Entity::clone(&echo) };
    studio.mirrors_mut().update(key, vec![(entity, Some(Arc::new(renamed)))], &*assets);

    drag(&mut studio, id, entity, 3.0);
    let edits = studio.mirrors_mut().take_edits();
    assert_eq!((moves(&edits.applied), moves(&edits.finished)), (vec![[1.0, 3.0]], vec![]));
    studio.commit_gesture();
    assert_eq!(moves(&studio.mirrors_mut().take_edits().finished), [[0.0, 3.0]]);
    assert_eq!(shown(&studio).entity(entity).unwrap().name(), "Renamed");
}

#[test]
fn a_cancelled_drag_is_taken_back_and_never_finished() {
    let (mut studio, _, entity) = mirrored();
    drag(&mut studio, GestureId::unique(), entity, 1.0);
    studio.cancel_gesture();
    let edits = studio.mirrors_mut().take_edits();
    assert_eq!((moves(&edits.applied), moves(&edits.finished)), (vec![[0.0, 1.0], [1.0, 0.0]], vec![]));
}
