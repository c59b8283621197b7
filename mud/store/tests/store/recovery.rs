use std::fs;
use std::sync::LazyLock;

use loam_mud::{AssetRecord, Blob, Error, Loss, Mud, Problem, Reader, Salvage};

use crate::fixture::*;

const PAGE: usize = 4096;
const ROWS: u64 = 150;

/// A closed file, and what it holds.
struct Original {
    bytes: Vec<u8>,
    contents: Contents,
}

static WITH_HISTORY: LazyLock<Original> = LazyLock::new(|| original(true));
static WITHOUT_HISTORY: LazyLock<Original> = LazyLock::new(|| original(false));

fn texture() -> Blob {
    Blob::new(&noise(1, 9000))
}

/// Folder 1 holds world 2 and texture 3. The rows fill several pages, and free pages hold others that were deleted.
fn original(keeps_history: bool) -> Original {
    let (place, mut mud) = new_mud();
    let entity = |n: u64| row(&format!("entity {n:03} {}", "x".repeat(if n == 5 { 5000 } else { 80 })), &[key(3)]);
    step(&mut mud, |tx| {
        tx.put_blob(&texture())?;
        tx.put_asset(key(1), Some(&AssetRecord::folder(None, "Things")))?;
        tx.put_asset(key(2), Some(&AssetRecord::new(Some(key(1)), "World", "World")))?;
        tx.put_asset(key(3), Some(&AssetRecord { parent: Some(key(1)), ..asset_with_blob("Stone", &texture()) }))?;
        tx.put_local("draft", Some(b"half a script"))?;
        (1..=2 * ROWS).try_for_each(|n| tx.put_row(key(2), key(n), Some(&entity(n))))
    });
    step(&mut mud, |tx| (ROWS + 1..=2 * ROWS).try_for_each(|n| tx.put_row(key(2), key(n), None)));
    mud.set_checkpoint(7).unwrap();
    step(&mut mud, |tx| tx.put_row(key(2), key(1), Some(&row("moved", &[]))));
    step(&mut mud, |tx| tx.rename(key(3), "Undone"));
    mud.undo().unwrap();
    if !keeps_history {
        step(&mut mud, |_| Ok(()));
        edit(&mut mud, |tx| tx.forget_steps_before(u64::MAX));
    }
    let contents = contents(&mud);
    drop(mud);
    Original { bytes: fs::read(&place.path).unwrap(), contents }
}

/// Whatever the damage, the result is sound, and the original is as it was.
#[track_caller]
fn recovered(bytes: &[u8]) -> loam_mud::Result<(Place, Mud, Salvage)> {
    let (damaged, (place, mut mud)) = (Place::new(), new_mud());
    fs::write(&damaged.path, bytes).unwrap();
    let salvage = mud.salvage(&damaged.path);
    assert!(fs::read(&damaged.path).unwrap() == bytes && damaged.file_names() == [FILE_NAME]);
    let mut problems = mud.check().unwrap();
    problems.retain(|problem| !matches!(problem, Problem::DanglingUse { .. }));
    assert_eq!(problems, []);
    Ok((place, mud, salvage?))
}

/// Nothing is lost, or comes back from the dead, without a word.
#[track_caller]
fn assert_truthful(original: &Original, mud: &Reader, salvage: &Salvage, case: &str) {
    let found = contents(mud);
    if !found.rows.iter().all(|(key, row)| original.contents.rows.get(key) == Some(row)) {
        return assert!(salvage.losses.contains(&Loss::Certainty), "{case}: {salvage:?}");
    }
    let lost_rows = (original.contents.rows.len() - found.rows.len()) as u64;
    let tells_of_rows =
        |loss: &Loss| matches!(loss, Loss::Rows { count, .. } if count.is_none_or(|it| it == lost_rows));
    assert!(lost_rows == 0 || salvage.losses.iter().any(tells_of_rows), "{case}: {salvage:?}");
    for (key, record) in &original.contents.assets {
        let tells = |loss: &Loss| match loss {
            Loss::Record(lost) | Loss::Integrity(lost) | Loss::Blob(lost) | Loss::Place(lost) => lost == key,
            other => matches!(other, Loss::Assets { .. }),
        };
        assert!(found.assets.get(key) == Some(record) || salvage.losses.iter().any(tells), "{case}: {salvage:?}");
    }
}

fn with_changed(original: &Original, text: &[u8]) -> Vec<u8> {
    let mut bytes = original.bytes.clone();
    let places = Vec::from_iter((0..bytes.len()).filter(|at| bytes[*at..].starts_with(text)));
    assert!(!places.is_empty());
    places.into_iter().for_each(|at| bytes[at + text.len() - 1] ^= 1);
    bytes
}

#[test]
fn a_sound_file_comes_out_whole_even_without_its_first_page() {
    let compacted = Place::new();
    fs::write(&compacted.path, &WITH_HISTORY.bytes).unwrap();
    Mud::open(&compacted.path).unwrap().compact().unwrap();
    for sound in [WITH_HISTORY.bytes.clone(), fs::read(&compacted.path).unwrap()] {
        for ruined in [0, 16, 100, PAGE] {
            let mut bytes = sound.clone();
            bytes[..ruined].copy_from_slice(&noise(2, ruined));
            let (_place, mut mud, salvage) = recovered(&bytes).unwrap();
            assert_eq!(salvage, Salvage { restored: 0, losses: vec![] }, "{ruined}");
            assert_eq!(contents(&mud), WITH_HISTORY.contents);
            assert_eq!((mud.checkpoint_time().unwrap(), mud.changes_to_checkpoint().unwrap().len()), (Some(7), 1));
            assert_eq!(mud.local("draft").unwrap().unwrap(), b"half a script");
            assert_eq!(mud.redo().unwrap().unwrap().id, 4);
            while mud.undo().unwrap().is_some() {}
            assert_eq!(contents(&mud), Contents::default());
        }
    }
}

#[test]
fn the_history_makes_up_for_any_one_page_but_a_blobs() {
    let mut restored = 0;
    for page in 0..WITH_HISTORY.bytes.len() / PAGE {
        let mut bytes = WITH_HISTORY.bytes.clone();
        bytes[page * PAGE..][..PAGE].fill(0);
        let (_place, mud, salvage) = recovered(&bytes).unwrap();
        assert_truthful(&WITH_HISTORY, &mud, &salvage, &format!("page {page}"));
        assert_eq!(contents(&mud).rows, WITH_HISTORY.contents.rows, "page {page}");
        assert!(contents(&mud) == WITH_HISTORY.contents || salvage.losses.contains(&Loss::Blob(key(3))), "page {page}");
        assert_eq!(mud.history().unwrap().cursor, 3, "page {page}");
        restored += salvage.restored;
    }
    assert!(restored >= ROWS, "{restored}");
}

#[test]
fn without_history_a_page_costs_only_what_it_held() {
    let mut lost = 0;
    for page in 0..WITHOUT_HISTORY.bytes.len() / PAGE {
        let mut bytes = WITHOUT_HISTORY.bytes.clone();
        bytes[page * PAGE..][..PAGE].copy_from_slice(&noise(page as u64, PAGE));
        let (_place, mud, salvage) = recovered(&bytes).unwrap();
        assert_truthful(&WITHOUT_HISTORY, &mud, &salvage, &format!("page {page}"));
        assert!(!salvage.losses.contains(&Loss::Certainty), "page {page}");
        lost += ROWS - mud.row_count(key(2)).unwrap();
        assert_eq!(mud.path(key(3)).unwrap().unwrap().to_lowercase(), "things/stone", "page {page}");
    }
    // The long row lies on two pages.
    assert_eq!(lost, ROWS + 1);
}

#[test]
fn each_changed_thing_is_named() {
    let losses = |text: &[u8]| recovered(&with_changed(&WITHOUT_HISTORY, text)).unwrap().2.losses;
    let [Loss::Rows { count: Some(1), among }, Loss::Checkpoint] = &losses(b"entity 077")[..] else { panic!() };
    assert_eq!(*among, [key(2)]);
    assert_eq!(losses(b"Stone"), [Loss::Integrity(key(3)), Loss::Checkpoint]);
    assert_eq!(losses(&noise(1, 9000)[..32]), [Loss::Blob(key(3)), Loss::Checkpoint]);
    assert_eq!(losses(b"half a script"), [Loss::Locals]);
}

#[test]
fn the_steps_on_the_near_side_of_a_bad_one_are_kept() {
    let place = Place::new();
    fs::write(&place.path, &WITH_HISTORY.bytes).unwrap();
    place.run_sql("UPDATE step_chunks SET stored = x'00' WHERE step = 2");
    let (_place, mud, salvage) = recovered(&fs::read(&place.path).unwrap()).unwrap();
    assert_eq!(salvage.losses, [Loss::Steps { kept: 2 }]);
    assert_eq!(Vec::from_iter(mud.history().unwrap().steps.iter().map(|step| step.id)), [3, 4]);
}

#[test]
fn a_file_that_is_cut_short_or_has_flipped_bits_gives_the_truth() {
    let mut random = fastrand::Rng::with_seed(3);
    for round in 0..48 {
        let original = if round % 8 < 4 { &*WITH_HISTORY } else { &*WITHOUT_HISTORY };
        let (mut bytes, pages) = (original.bytes.clone(), original.bytes.len() / PAGE);
        if round % 4 == 0 {
            bytes.truncate(random.usize(4 * PAGE..bytes.len()));
        } else {
            // Mostly among the numbers and pointers at the start of a page.
            for _ in 0..12 {
                let reach = if random.bool() { 24 } else { PAGE };
                bytes[random.usize(2..pages) * PAGE + random.usize(..reach)] ^= 1 << random.u8(..8);
            }
        }
        let (_place, mud, salvage) = recovered(&bytes).unwrap();
        assert_truthful(original, &mud, &salvage, &format!("round {round}"));
    }
}

#[test]
fn what_a_crash_left_in_the_log_or_the_journal_counts() {
    for (mode, extension) in [("WAL", "mud-wal"), ("DELETE", "mud-journal")] {
        let ((place, mut mud), crashed) = (new_mud(), Place::new());
        step(&mut mud, |tx| tx.create_folders("Old"));
        mud.merge_log().unwrap();
        step(&mut mud, |tx| tx.create_folders("Committed"));
        let expected = contents(&mud);
        let _keeps_the_log = (mode == "WAL").then_some(mud);
        let unfinished = rusqlite::Connection::open(&place.path).unwrap();
        let sql = format!("PRAGMA journal_mode = {mode}; BEGIN; DELETE FROM assets; UPDATE state SET asset_count = 0");
        unfinished.execute_batch(&sql).and_then(|()| unfinished.cache_flush()).unwrap();
        fs::copy(place.path.with_extension(extension), crashed.path.with_extension(extension)).unwrap();
        fs::write(&crashed.path, [&[0; 100], &fs::read(&place.path).unwrap()[100..]].concat()).unwrap();

        let (_new, mut mud) = new_mud();
        assert_eq!(mud.salvage(&crashed.path).unwrap().losses, [], "{mode}");
        assert_eq!(contents(&mud), expected, "{mode}");
    }
}

#[test]
fn what_is_no_project_is_too_new_or_is_open_is_refused() {
    for bytes in [vec![], noise(4, 20 * PAGE), vec![0; 20 * PAGE]] {
        assert!(matches!(recovered(&bytes), Err(Error::NothingToRecover { .. })));
    }
    let mut newer = WITH_HISTORY.bytes.clone();
    newer[63] = 2;
    assert!(matches!(recovered(&newer), Err(Error::NewerFormat { .. })));
    let ((open, _writer), (_place, mut mud)) = (new_mud(), new_mud());
    assert!(matches!(mud.salvage(&open.path), Err(Error::AlreadyOpen { .. })));
}
