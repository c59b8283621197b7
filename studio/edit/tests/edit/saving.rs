use std::path::Path;
use std::sync::{Arc, mpsc};

use loam_edit::{Command, Error, Project, SaveState};
use loam_scene::AssetKind;

use crate::files::grey;
use crate::snapshot::Snapshot;
use crate::studio::{Studio, assert_mentions};

/// Makes SQLite fail each step half-way, after its rows are written, by taking away a table that it needs.
fn break_writes(studio: &Studio) {
    studio.flush().unwrap();
    execute(studio.path(), "ALTER TABLE step_chunks RENAME TO hidden");
}

fn mend_writes(studio: &Studio) {
    execute(studio.path(), "ALTER TABLE hidden RENAME TO step_chunks");
}

pub(crate) fn execute(path: &Path, sql: &str) {
    rusqlite::Connection::open(path).unwrap().execute_batch(sql).unwrap();
}

/// Makes edits of every sort while writes fail, and gives the state from before.
fn edit_while_writes_fail(studio: &mut Studio) -> Snapshot {
    studio.add("Saved", None);
    let saved = studio.snapshot();
    break_writes(studio);
    studio.add("Waiting", None);
    let file = studio.write("tile.bmp", grey(7));
    // The second import changes nothing, and must not cost the first its image.
    studio.import(&file);
    studio.import(&file);
    studio.set_checkpoint().unwrap();
    studio.add("Undone", None);
    studio.undo().unwrap();
    assert!(matches!(studio.flush(), Err(Error::NotSaved(_))));
    saved
}

#[test]
fn a_failed_write_shows_keeps_the_old_data_and_waits_for_a_retry() {
    let mut studio = Studio::new();
    let saved = edit_while_writes_fail(&mut studio);
    assert!(matches!(studio.save_state(), SaveState::Failed(reason) if reason.contains("game.mud")));
    Snapshot::of(&Project::open_read_only(studio.path()).unwrap()).assert_same(&saved);
    let edited = studio.snapshot();
    studio.retry_saving();
    assert!(studio.flush().is_err());

    mend_writes(&studio);
    studio.retry_saving();
    studio.assert_file_matches_memory();
    assert_eq!(studio.save_state(), SaveState::Saved);
    studio.restart();
    studio.snapshot().assert_same(&edited);
    assert_eq!((studio.history().applied(), studio.labels().len()), (3, 4));
}

#[test]
fn a_copy_holds_the_edits_that_a_failed_write_is_holding_up() {
    let mut studio = Studio::new();
    let saved = edit_while_writes_fail(&mut studio);
    let path = studio.file("copy.mud");
    mend_writes(&studio);
    assert_eq!(studio.save_copy(&path).unwrap(), [""; 0]);
    assert_mentions(studio.save_copy(&path).unwrap_err(), &["already exists"]);
    assert!(matches!(studio.save_state(), SaveState::Failed(_)));

    let mut copy = Project::open(&path).unwrap();
    Snapshot::of(&copy).assert_same(&studio.snapshot());
    assert!(copy.checkpoint_time().is_some() && copy.check().unwrap().is_empty());
    copy.undo().and(copy.undo()).unwrap();
    Snapshot::of(&copy).assert_same(&saved);
}

#[test]
fn a_copy_is_made_from_memory_if_the_file_cannot_take_the_edits() {
    let mut studio = Studio::new();
    edit_while_writes_fail(&mut studio);
    let path = studio.file("copy.mud");
    let [lack] = studio.save_copy(&path).unwrap().try_into().unwrap();
    assert_mentions(lack, &["no history"]);
    let copy = Project::open(&path).unwrap();
    Snapshot::of(&copy).assert_same(&studio.snapshot());
    assert_eq!(copy.check().unwrap(), []);
}

#[cfg(unix)]
#[test]
fn whatever_befalls_the_open_file_shows_and_a_copy_has_every_edit() {
    let befallings = [
        ("mv game.mud renamed.mud", "renamed, replaced or deleted"),
        ("rm game.mud*", "renamed, replaced or deleted"),
        ("mv other.mud game.mud", "renamed, replaced or deleted"),
        ("touch -t 200101010000 other.mud && cp -p other.mud game.mud", "renamed, replaced or deleted"),
        ("chmod a-w game.mud", "read-only"),
    ];
    for (command, cause) in befallings {
        let mut studio = Studio::new();
        studio.save_copy(&studio.file("other.mud")).unwrap();
        studio.add("Saved", None);
        studio.restart();
        studio.snapshot();
        let shell = std::process::Command::new("sh").args(["-c", command]).current_dir(studio.file("")).status();
        assert!(shell.unwrap().success());
        studio.add("Waiting", None);
        assert_mentions(studio.flush().unwrap_err(), &["game.mud", cause]);

        let lacks = studio.save_copy(&studio.file("copy.mud")).unwrap();
        assert_eq!(lacks.is_empty(), !command.contains("cp"), "{command}: {lacks:?}");
        let copy = Project::open(&studio.file("copy.mud")).unwrap();
        Snapshot::of(&copy).assert_same(&studio.snapshot());
        assert_eq!((studio.outline().as_str(), copy.check().unwrap()), ("Saved, Waiting", vec![]), "{command}");
    }
}

#[test]
fn a_panic_in_a_command_or_a_script_changes_nothing_and_leaves_the_project_usable() {
    let mut studio = Studio::new();
    studio.add("Before", None);
    let (before, main) = (studio.snapshot(), studio.main);
    let outcome = studio.change::<()>(move |transaction| {
        transaction.create_at("Materials/Half", AssetKind::Material)?;
        transaction.edit_world(main, |editor| {
            editor.create_entity("Half", loam_scene::Place::LastIn(None))?;
            panic!("provoked")
        })
    });
    assert_mentions(outcome.unwrap_err(), &["bug in Loam", "provoked"]);
    let script = "Editor.OpenWorld('Worlds/Main'):CreateEntity('Half') print('now')";
    let outcome;
    (*studio, outcome) = studio.lend().run_script("tool.lua", script, &[], |_| panic!("provoked"));
    assert_mentions(outcome.unwrap_err(), &["tool.lua:1", "bug in Loam"]);

    studio.snapshot().assert_same(&before);
    studio.add("After", None);
    studio.assert_file_matches_memory();
    assert_eq!((studio.outline().as_str(), studio.labels().len()), ("Before, After", 2));
}

#[cfg(debug_assertions)]
#[test]
fn after_a_panic_in_undo_nothing_builds_on_the_memory_and_the_file_has_every_step() {
    let mut studio = Studio::new();
    studio.create("!fault in undo", AssetKind::Material);
    studio.add("Kept", None);
    assert_mentions(loam_edit::contain(|| studio.undo()).unwrap_err(), &["provoked"]);
    let edit = Command::new("Create", |transaction| transaction.create_at("A", AssetKind::World));
    assert_mentions(studio.run(edit).unwrap_err(), &["broke off", "open it again"]);
    assert!(studio.undo().is_err() && studio.redo().is_err());
    studio.restart();
    studio.add("Next", None);
    assert_eq!(studio.outline(), "Kept, Next");
}

#[test]
fn a_copy_under_way_holds_up_no_edit_and_can_be_cancelled() {
    let mut studio = Studio::new();
    // More than is copied in one step.
    studio.set_local("ballast", Some(&vec![7; 9 << 20]));
    studio.add("Before", None);
    let path = studio.file("copy.mud");
    let cancelled = studio.begin_copy(&path).unwrap().fill(|_| false);
    assert_mentions(studio.finish_copy(cancelled).unwrap_err(), &["copy.mud", "cancelled"]);
    assert!(!path.exists());

    let (copy, shares) = (studio.begin_copy(&path).unwrap(), std::cell::RefCell::new(Vec::new()));
    let (before, editing) = (studio.snapshot(), std::cell::RefCell::new(&mut studio));
    let copy = copy.fill(|share| {
        shares.borrow_mut().push(share);
        editing.borrow_mut().add("Meanwhile", None);
        editing.borrow().flush().is_ok()
    });
    assert_eq!(studio.finish_copy(copy).unwrap(), [""; 0]);
    assert!(matches!(shares.take()[..], [first, second] if 0.0 < first && first < second && second < 1.0));
    Snapshot::of(&Project::open(&path).unwrap()).assert_same(&before);
}

#[test]
fn a_copy_of_a_failing_project_has_the_edits_that_were_made_while_it_was_written() {
    for is_retried in [false, true] {
        let mut studio = Studio::new();
        edit_while_writes_fail(&mut studio);
        mend_writes(&studio);
        let path = studio.file("copy.mud");
        let copy = studio.begin_copy(&path).unwrap().fill(|_| true);
        studio.add("Meanwhile", None);
        if is_retried {
            studio.retry_saving();
        }
        assert_eq!(studio.finish_copy(copy).unwrap(), [""; 0]);
        Snapshot::of(&Project::open(&path).unwrap()).assert_same(&studio.snapshot());
    }
}

#[test]
fn closing_gives_a_failed_write_a_last_try() {
    let mut studio = Studio::new();
    edit_while_writes_fail(&mut studio);
    mend_writes(&studio);
    studio.restart();
    assert_eq!(studio.outline(), "Saved, Waiting");
}

#[test]
fn closing_reports_edits_that_could_not_be_written() {
    let studio = Studio::new();
    let mut project = Project::create(&studio.file("other.mud")).unwrap();
    execute(project.path(), "ALTER TABLE step_chunks RENAME TO hidden");
    project.run(Command::new("Create", |transaction| transaction.create_at("A", AssetKind::World))).unwrap();
    assert!(matches!(project.close(), Err(Error::NotSaved(_))));
}

#[test]
fn an_edit_is_saved_only_once_it_is_committed_and_never_waits_for_that() {
    let mut studio = Studio::new();
    let (sender, wakes) = mpsc::channel();
    let blocker = rusqlite::Connection::open(studio.path()).unwrap();
    blocker.execute_batch("BEGIN IMMEDIATE").unwrap();
    studio.on_saved(Arc::new(move || sender.send(()).unwrap_or_default()));
    studio.add("A", None);
    studio.undo().and(studio.redo()).unwrap();
    assert_eq!((studio.outline().as_str(), studio.save_state()), ("A", SaveState::Saving));

    drop(blocker);
    while studio.save_state() != SaveState::Saved {
        wakes.recv().unwrap();
    }
    studio.assert_file_matches_memory();
}

#[test]
fn a_second_writer_is_refused_while_readers_see_the_project_as_they_opened_it() {
    let mut studio = Studio::new();
    studio.add("A", None);
    studio.flush().unwrap();
    assert_mentions(Project::open(studio.path()).err().unwrap(), &["already open", &std::process::id().to_string()]);
    assert!(Project::compact(studio.path()).is_err());

    let (mut reader, opened) = (Project::open_read_only(studio.path()).unwrap(), studio.snapshot());
    studio.add("B", None);
    studio.flush().unwrap();
    Snapshot::of(&reader).assert_same(&opened);
    assert_mentions(
        reader.run(Command::new("Create", |t| t.create_at("A", AssetKind::World))).unwrap_err(),
        &["reading only"],
    );
    assert!(reader.undo().is_err() && reader.set_checkpoint().is_err());
}

#[test]
fn a_file_that_is_no_project_of_this_format_is_refused_untouched() {
    let studio = Studio::new();
    let newer = studio.file("newer.mud");
    studio.save_copy(&newer).unwrap();
    execute(&newer, "PRAGMA user_version = 2");
    for (path, reason) in [(studio.write("notes.mud", "notes".repeat(500)), "not a MUD"), (newer, "newer format")] {
        let bytes = std::fs::read(&path).unwrap();
        assert_mentions(Project::open(&path).err().unwrap(), &[reason]);
        assert_mentions(Project::open_read_only(&path).err().unwrap(), &[reason]);
        assert_mentions(Project::create(&path).err().unwrap(), &["already exists"]);
        assert_eq!(std::fs::read(&path).unwrap(), bytes);
    }
}

#[test]
fn a_closed_project_is_one_file_even_if_its_assets_are_still_held() {
    let mut studio = Studio::new();
    studio.add("A", None);
    let held = studio.assets().clone();
    studio.while_closed(|path| assert_eq!(path.parent().unwrap().read_dir().unwrap().count(), 1));
    assert_eq!(held.world(studio.main).unwrap().len(), 1);
}

#[test]
fn opening_a_project_loads_no_world() {
    let mut studio = Studio::new();
    studio.add("A", None);
    studio.restart();
    studio.move_to("Worlds/Main", "Level").unwrap();
    assert!(!studio.assets().is_loaded(studio.main));
}

#[test]
fn an_entity_is_stored_as_the_format_page_shows() {
    let mut studio = Studio::new();
    let entity = studio.add("Crate", None);
    studio.flush().unwrap();
    let row = loam_mud::Reader::open(studio.path()).unwrap().row(studio.main, entity).unwrap().unwrap();
    assert_eq!(row.data, b"\0\0\0\0\x01\x04name\x04\x05Crate\0\0");
}

#[cfg(unix)]
#[test]
fn a_copy_after_an_overwrite_says_what_it_cannot_vouch_for() {
    let mut studio = Studio::new();
    studio.create("Worlds/Cellar", AssetKind::World);
    let older = studio.file("older.mud");
    studio.save_copy(&older).unwrap();
    studio.add("Crate", None);
    studio.restart();
    assert!(std::process::Command::new("cp").arg(&older).arg(studio.path()).status().unwrap().success());
    // A fast machine may do all this within one tick of the file system's clock.
    assert!(
        std::process::Command::new("touch").args(["-t", "200001010000"]).arg(studio.path()).status().unwrap().success()
    );
    assert_mentions(studio.confirm_file().unwrap_err(), &["replaced"]);
    assert_mentions(studio.save_copy(studio.path()).unwrap_err(), &["choose another"]);
    let lacks = studio.save_copy(&studio.file("copy.mud")).unwrap().join("\n");
    assert_mentions(lacks, &["copied over", "'Worlds/Cellar' had not been opened"]);
}

#[test]
fn no_copy_is_made_while_the_project_is_lent_since_it_could_lack_edits() {
    let mut studio = Studio::new();
    let copy = studio.path().with_file_name("copy.mud");
    let lent = studio.lend();
    assert_mentions(studio.save_copy(&copy).unwrap_err(), &["busy"]);
    assert!(!copy.exists());
    *studio = lent;
    assert!(studio.save_copy(&copy).unwrap().is_empty() && copy.exists());
}
