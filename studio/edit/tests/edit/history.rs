use loam_edit::commands::{self, Blueprint};
use loam_edit::{Asset, Error, Selection};
use loam_scene::{AssetKind, ContentHash, Place, Value};

use crate::files::image;
use crate::studio::{Studio, assert_mentions};

/// Imports 400 kB that do not compress.
fn import_noise(studio: &mut Studio, name: u32, seed: u32) {
    let blocks = (0..12_800_u32).flat_map(|block| ContentHash::of(&[seed, block].map(u32::to_le_bytes).concat()).0);
    let mut bytes = image(&[0; 4]);
    bytes.extend(blocks);
    let file = studio.write(&format!("{name}.bmp"), bytes);
    assert_eq!(studio.import(&file).error, None);
    studio.flush().unwrap();
}

fn limit_history_to_a_megabyte(studio: &mut Studio) {
    studio.change(|t| t.set_asset_field(Asset::SETTINGS, &["historyMegabytes"], Some(Value::Integer(1)))).unwrap();
}

#[test]
fn a_new_project_has_an_empty_main_world_and_nothing_to_undo() {
    let mut studio = Studio::new();
    studio.restart();
    assert_eq!(studio.paths(), ["Worlds", "Worlds/Main"]);
    assert_eq!((studio.world().len(), studio.undo().unwrap(), studio.redo().unwrap()), (0, None, None));
}

#[test]
fn two_quick_edits_are_two_steps_and_undo_restores_project_and_selection() {
    let mut studio = Studio::new();
    let (main, [a, b]) = (studio.main, ["A", "B"].map(|name| studio.add(name, None)));
    studio.select(Selection::new(main, [b, a]));
    let mut states = vec![(studio.snapshot(), studio.selection().clone())];
    let delete = commands::delete("Delete", main, &studio.world(), &[a, b]);
    for command in [delete, commands::create(main, "C", Blueprint::Empty, Place::LastIn(None), None)] {
        studio.run(command).unwrap();
        states.push((studio.snapshot(), studio.selection().clone()));
    }
    for _ in ["before a restart", "after it"] {
        for (label, state) in [("Create C", &states[1]), ("Delete 2 entities", &states[0])] {
            assert_eq!(studio.undo().unwrap().unwrap(), label);
            assert_eq!((&studio.snapshot(), studio.selection()), (&state.0, &state.1));
        }
        for state in &states[1..] {
            studio.redo().unwrap();
            assert_eq!((&studio.snapshot(), studio.selection()), (&state.0, &state.1));
        }
        studio.restart();
    }
}

#[test]
fn undo_reveals_the_world_that_it_changes() {
    let mut studio = Studio::new();
    let other = studio.create("Worlds/Other", AssetKind::World);
    studio.select(Selection::new(other, []));
    studio.add("Crate", None);
    studio.undo().unwrap();
    assert_eq!(studio.selection().world(), Some(studio.main));
}

#[test]
fn only_a_command_that_changes_something_drops_the_steps_to_redo() {
    let mut studio = Studio::new();
    let entity = studio.add("A", None);
    studio.add("B", None);
    studio.undo().unwrap();
    studio.edit(move |editor| editor.set_property(entity, "name", "Z").and(editor.set_property(entity, "name", "A")));
    studio.change(|_| Err::<(), _>(Error::Refused("no".to_owned()))).unwrap_err();
    studio.restart();
    assert!(studio.history().next_redo().is_some());
    studio.add("C", None);
    studio.restart();
    assert_eq!((studio.redo().unwrap(), studio.outline().as_str()), (None, "A, C"));
}

#[test]
fn a_nested_part_fails_by_itself() {
    let mut studio = Studio::new();
    studio
        .change(|transaction| {
            transaction.create_at("Kept", AssetKind::Material)?;
            let twice = transaction.nested(|inner| {
                inner.warn("never shown".to_owned());
                inner.create_at("Dropped/A", AssetKind::World).and(inner.create_at("Dropped/A", AssetKind::World))
            });
            assert!(twice.is_err());
            Ok(())
        })
        .unwrap();
    assert_eq!(studio.paths(), ["Kept", "Worlds", "Worlds/Main"]);
    assert!(studio.take_changes().warnings.is_empty());
    studio.assert_file_matches_memory();
}

#[test]
fn history_forgets_its_oldest_steps_past_the_limit_but_keeps_the_checkpoint() {
    let mut studio = Studio::new();
    limit_history_to_a_megabyte(&mut studio);
    import_noise(&mut studio, 0, 0);
    studio.set_checkpoint().unwrap();
    let checkpoint = studio.snapshot();
    studio.delete("Textures", false).unwrap();
    (1..=6).for_each(|seed| import_noise(&mut studio, 1, seed));
    assert_eq!(studio.labels(), ["Import 1.bmp"; 3]);

    studio.restart();
    assert_eq!(studio.labels().len(), 3);
    studio.revert_to_checkpoint().unwrap();
    studio.snapshot().assert_same(&checkpoint);
    assert_eq!(studio.problems(), [""; 0]);
}

#[test]
fn the_newest_step_is_kept_however_large() {
    let mut studio = Studio::new();
    limit_history_to_a_megabyte(&mut studio);
    (0..4).for_each(|seed| import_noise(&mut studio, seed, seed));
    assert_eq!(studio.labels().len(), 5, "what is still in the project costs no history");
    let before = studio.snapshot();
    studio.delete("Textures", false).unwrap();
    studio.restart();
    studio.undo().unwrap().unwrap();
    studio.snapshot().assert_same(&before);
}

#[test]
fn reverting_to_the_checkpoint_is_a_step_that_can_be_undone() {
    let mut studio = Studio::new();
    assert_mentions(studio.revert_to_checkpoint().unwrap_err(), &["No checkpoint"]);
    studio.add("A", None);
    studio.add("B", None);
    studio.set_checkpoint().unwrap();
    studio.undo().unwrap();
    studio.add("C", None);
    studio.restart();

    studio.revert_to_checkpoint().unwrap();
    studio.revert_to_checkpoint().unwrap();
    assert_eq!(studio.outline(), "A, B");
    assert_eq!(studio.undo().unwrap().unwrap(), "Revert to checkpoint");
    assert_eq!(studio.outline(), "A, C");
}

#[test]
fn local_values_survive_a_restart_and_ignore_undo() {
    let mut studio = Studio::new();
    studio.add("A", None);
    studio.set_local("draft", Some(b"half typed"));
    studio.set_local("camera", Some(b"here"));
    studio.set_local("camera", None);
    studio.undo().unwrap();
    studio.restart();
    assert_eq!((studio.local("draft").as_deref(), studio.local("camera")), (Some(b"half typed".as_slice()), None));
}

#[test]
fn a_long_run_of_undos_and_redos_leaves_the_file_where_memory_is() {
    let mut studio = Studio::new();
    (0..40).for_each(|_| _ = studio.add("A", None));
    studio.restart();
    (0..35).for_each(|_| drop(studio.undo().unwrap()));
    (0..10).for_each(|_| drop(studio.redo().unwrap()));
    studio.add("B", None);
    (0..3).for_each(|_| drop(studio.undo().unwrap()));
    studio.assert_file_matches_memory();
    studio.restart();
    assert_eq!((studio.history().applied(), studio.history().steps().len(), studio.world().len()), (13, 16, 13));
}
