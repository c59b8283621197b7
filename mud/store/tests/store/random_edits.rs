//! Random sessions, against a model that keeps a full copy of every state.

use std::collections::BTreeSet;

use loam_mud::{AssetRecord, Blob, Error, Key, Mud, Problem, Transaction};
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use crate::fixture::*;

#[derive(Debug, Clone)]
enum Edit {
    Asset { key: Key, parent: Option<Key>, name: &'static str, blobs: Vec<u8>, uses: Vec<Key> },
    Row { asset: Key, key: Key, data: Option<String>, uses: Vec<Key> },
    Delete(Key),
}

#[derive(Debug, Clone)]
enum Action {
    Commit(Vec<Edit>),
    RollBack(Vec<Edit>),
    Undo,
    Redo,
    ForgetBefore(u64),
    SetCheckpoint,
    Revert,
    Reopen,
}

const BLOB_COUNT: u8 = 5;

fn blob(number: u8) -> Blob {
    Blob::new(&[number; 300])
}

fn actions() -> impl Strategy<Value = Vec<Action>> {
    let key = || (1..6_u64).prop_map(key);
    let name = prop::sample::select(&["a", "A", "b", "c", "d", "e", "é", "É"][..]);
    let edit = prop_oneof![
        5 => (key(), prop::option::weighted(0.3, key()), name, vec(0..BLOB_COUNT, 0..3), vec(key(), 0..3))
            .prop_map(|(key, parent, name, blobs, uses)| Edit::Asset { key, parent, name, blobs, uses }),
        6 => (key(), key(), prop::option::weighted(0.8, "[xy]{0,2}"), vec(key(), 0..3))
            .prop_map(|(asset, key, data, uses)| Edit::Row { asset, key, data, uses }),
        1 => key().prop_map(Edit::Delete),
    ];
    let action = prop_oneof![
        12 => vec(edit.clone(), 0..6).prop_map(Action::Commit),
        1 => vec(edit, 0..6).prop_map(Action::RollBack),
        4 => Just(Action::Undo),
        2 => Just(Action::Redo),
        1 => (0..8_u64).prop_map(Action::ForgetBefore),
        1 => Just(Action::SetCheckpoint),
        1 => Just(Action::Revert),
        1 => Just(Action::Reopen),
    ];
    vec(action, 1..40)
}

fn apply(edit: &Edit, tx: &mut Transaction, model: &mut Contents) {
    match edit.clone() {
        Edit::Asset { key, parent, name, blobs, uses } => {
            let blobs = blobs.into_iter().map(blob).inspect(|blob| tx.put_blob(blob).unwrap());
            let record = AssetRecord { blobs: blobs.map(|blob| blob.hash()).collect(), uses, ..asset(parent, name) };
            tx.put_asset(key, Some(&record)).unwrap();
            model.assets.insert(key, record);
        }
        Edit::Row { asset, key, data, uses } if model.assets.contains_key(&asset) => {
            let row = data.map(|data| row(&data, &uses));
            tx.put_row(asset, key, row.as_ref()).unwrap();
            model.rows.remove(&(asset, key));
            model.rows.extend(row.map(|row| ((asset, key), row)));
        }
        Edit::Delete(key) if model.assets.contains_key(&key) => {
            tx.delete(key).unwrap();
            let gone: Vec<_> = model.assets.keys().copied().filter(|&k| lineage(model, k).any(|k| k == key)).collect();
            model.assets.retain(|key, _| !gone.contains(key));
            model.rows.retain(|(asset, _), _| !gone.contains(asset));
        }
        Edit::Row { .. } | Edit::Delete(_) => {}
    }
}

/// A key and its ancestors, cut short in a cycle.
fn lineage(model: &Contents, key: Key) -> impl Iterator<Item = Key> {
    std::iter::successors(Some(key), |key| model.assets.get(key)?.parent).take(model.assets.len() + 1)
}

fn is_a_tree(model: &Contents) -> bool {
    let places: BTreeSet<_> = model.assets.values().map(|record| (record.parent, record.name.to_lowercase())).collect();
    let is_top_level = |key| model.assets.get(&key).is_some_and(|record| record.parent.is_none());
    places.len() == model.assets.len() && model.assets.keys().all(|&key| lineage(model, key).any(is_top_level))
}

fn assert_holds(mud: &Mud, model: &Contents) {
    assert_eq!(&contents(mud), model);
    let by_records = model.assets.iter().map(|(key, record)| (*key, &record.uses));
    let by_rows = model.rows.iter().map(|((asset, _), row)| (*asset, &row.uses));
    let pairs: BTreeSet<_> =
        by_records.chain(by_rows).flat_map(|(asset, uses)| uses.iter().map(move |used| (asset, *used))).collect();
    for key in (1..6).map(key) {
        assert!(mud.uses(key).unwrap().into_iter().eq(pairs.iter().filter(|p| p.0 == key).map(|p| p.1)));
        assert!(mud.used_by(key).unwrap().into_iter().eq(pairs.iter().filter(|p| p.1 == key).map(|p| p.0)));
    }
    let dangling = pairs.into_iter().filter(|(_, used)| !model.assets.contains_key(used));
    assert_eq!(
        mud.check().unwrap(),
        Vec::from_iter(dangling.map(|(asset, used)| Problem::DanglingUse { asset, used }))
    );
}

fn run_session(actions: Vec<Action>) {
    let (place, mut mud) = new_mud();
    let mut states = vec![Contents::default()];
    let (mut cursor, mut oldest, mut checkpoint) = (0, 0, None);
    for action in actions {
        let mut model = states[cursor].clone();
        let mut made_a_step = false;
        match action {
            Action::Commit(edits) => {
                let mut tx = mud.transaction().unwrap();
                edits.iter().for_each(|edit| apply(edit, &mut tx, &mut model));
                made_a_step = is_a_tree(&model);
                match tx.commit_step(labelled("Random")) {
                    Ok(summary) => assert!(made_a_step && summary.id == cursor as u64 + 1),
                    Err(error) => assert!(!made_a_step && matches!(error, Error::Tree(_)), "{error}"),
                }
            }
            Action::RollBack(edits) => {
                let mut tx = mud.transaction().unwrap();
                edits.iter().for_each(|edit| apply(edit, &mut tx, &mut model));
            }
            Action::Undo => {
                assert_eq!(mud.undo().unwrap().is_some(), cursor > oldest);
                cursor = cursor.saturating_sub(1).max(oldest);
            }
            Action::Redo => {
                assert_eq!(mud.redo().unwrap().is_some(), cursor + 1 < states.len());
                cursor = (cursor + 1).min(states.len() - 1);
            }
            Action::ForgetBefore(id) => {
                edit(&mut mud, |tx| tx.forget_steps_before(id));
                oldest = (id.saturating_sub(1) as usize).clamp(oldest, cursor);
            }
            Action::SetCheckpoint => {
                mud.set_checkpoint(0).unwrap();
                checkpoint = Some(model.clone());
            }
            Action::Revert => {
                revert_to_checkpoint(&mut mud);
                (model, made_a_step) = (checkpoint.clone().unwrap_or(model), true);
            }
            Action::Reopen => {
                drop(mud);
                mud = Mud::open(&place.path).unwrap();
            }
        }
        if made_a_step {
            cursor += 1;
            states.splice(cursor.., [model]);
        }
        assert_holds(&mud, &states[cursor]);
    }

    for state in states[oldest..cursor].iter().rev() {
        mud.undo().unwrap();
        assert_holds(&mud, state);
    }
    for state in &states[oldest + 1..] {
        mud.redo().unwrap();
        assert_holds(&mud, state);
    }
    mud.close().unwrap();
    let mut mud = Mud::open(&place.path).unwrap();
    assert_holds(&mud, states.last().unwrap());
    revert_to_checkpoint(&mut mud);
    let last = checkpoint.as_ref().or(states.last()).unwrap();
    assert_holds(&mud, last);

    // With no history and a fresh checkpoint, exactly the assets' own blobs remain.
    edit(&mut mud, |tx| tx.forget_steps_before(u64::MAX));
    mud.set_checkpoint(0).unwrap();
    for hash in (0..BLOB_COUNT).map(|number| blob(number).hash()) {
        assert_eq!(mud.has_blob(hash).unwrap(), last.assets.values().any(|record| record.blobs.contains(&hash)));
    }
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 64,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn any_session_matches_the_model(actions in actions()) {
        run_session(actions);
    }
}
