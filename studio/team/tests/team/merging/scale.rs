//! What a merge reads, and merges that would overflow the stack or never end if they took more than linear time.

use std::cell::Cell;
use std::sync::Arc;

use loam_formats::xml::Rows;
use loam_scene::{AssetKind, Entity, Key, Record, Value};
use loam_team::{Choices, ConflictKind, Delta, Error, Item, Merge, Nothing, Overlay, Result, Side, Version, merge};

use super::state::{GATE, MAIN, ROCK};
use super::{Fork, State, key};

/// Counts the rows that are read of the main world.
struct Watched<'a> {
    version: Overlay<'a>,
    reads: Cell<usize>,
    is_damaged: bool,
}

impl Version for Watched<'_> {
    fn item(&self, key: Key) -> Result<Option<Arc<Item>>> {
        self.version.item(key)
    }

    fn children(&self, parent: Option<Key>) -> Vec<Key> {
        self.version.children(parent)
    }

    fn of_kind(&self, kind: AssetKind) -> Vec<Key> {
        self.version.of_kind(kind)
    }

    fn row(&self, asset: Key, key: Key) -> Result<Option<Arc<Entity>>> {
        self.reads.set(self.reads.get() + usize::from(asset == MAIN));
        if self.is_damaged { Err(Error::Failed("damaged".into())) } else { self.version.row(asset, key) }
    }

    fn rows(&self, asset: Key) -> Result<Rows> {
        let rows = self.version.rows(asset)?;
        self.reads.set(self.reads.get() + if asset == MAIN { rows.len() } else { 0 });
        Ok(rows)
    }
}

/// With the number of rows that it read.
fn watch(fork: &Fork, choices: &Choices, is_damaged: bool) -> (Result<Merge>, usize) {
    let whole: Delta = fork.base.whole();
    let base = Watched { version: Overlay(&Nothing, &whole), reads: Cell::new(0), is_damaged };
    (
        merge(&base, &fork.base.delta_to(&fork.mine), &fork.base.delta_to(&fork.theirs), choices, &|_| {
            Ok(Default::default())
        }),
        base.reads.get(),
    )
}

fn nth(index: u64) -> Key {
    Key::from_bits(1_000_000 + index).unwrap()
}

fn crowded(mut state: State, count: u64, parent: impl Fn(u64) -> Option<Key>) -> State {
    state
        .rows
        .extend((0..count).map(|at| ((MAIN, nth(at)), Arc::new(Entity { parent: parent(at), ..Entity::default() }))));
    state
}

fn chain(length: u64) -> State {
    crowded(State::sample(), length, |at| at.checked_sub(1).map(nth))
}

fn tag<'a>(state: &'a mut State, count: u64, name: &str, value: &str) -> &'a mut State {
    let properties = Record::EMPTY.with(name, value);
    (0..count).for_each(|at| _ = state.change_row(MAIN, nth(at), |row| row.properties = properties.clone()));
    state
}

#[test]
fn a_small_merge_reads_little_of_a_large_world() {
    let (lamp, arm, placed) = (key(50), key(51), key(61));
    let fork = Fork::new(
        &crowded(super::instances::base(), 5000, |_| None),
        |it| it.destroy(lamp, arm).destroy(MAIN, nth(1)).reparent(MAIN, GATE, Some(ROCK)),
        |it| {
            it.set(MAIN, ROCK, "target", Value::Entity(placed.derive(arm))).rename(MAIN, nth(1), "One").reparent(
                MAIN,
                ROCK,
                Some(GATE),
            )
        },
    );
    let (merge, reads) = watch(&fork, &Choices::new(), false);
    assert_eq!(merge.unwrap().conflicts.len(), 3);
    assert!(reads < 100, "{reads}");
}

#[test]
fn what_cannot_be_read_fails_the_merge() {
    let fork = super::fork(|it| it.reparent(MAIN, ROCK, Some(key(103))), |it| it.reparent(MAIN, GATE, Some(ROCK)));
    assert_eq!(watch(&fork, &Choices::new(), true).0.unwrap_err().to_string(), "damaged");
}

#[test]
fn a_hundred_thousand_rows_that_both_changed_merge_without_reading_any() {
    const COUNT: u64 = 100_000;
    let fork = Fork::new(
        &crowded(State::sample(), COUNT, |_| None),
        |it| tag(it, COUNT, "name", "A"),
        |it| tag(it, COUNT, "tags", "B"),
    );
    let (merge, reads) = watch(&fork, &Choices::new(), false);
    let Merge { incoming, conflicts, .. } = merge.unwrap();
    assert_eq!((incoming.rows[&MAIN].len(), conflicts.len(), reads), (COUNT as usize, 0, 0));
}

#[test]
fn a_deep_chain_is_deleted_kept_and_checked_for_cycles() {
    const DEPTH: u64 = 10_000;
    let deleting =
        Fork { base: chain(DEPTH), mine: State::sample(), theirs: tag(&mut chain(DEPTH), DEPTH, "name", "A").clone() };
    let looping = Fork::new(
        &chain(DEPTH),
        |it| it.change_row(MAIN, ROCK, |row| row.parent = Some(nth(DEPTH - 1))),
        |it| it.change_row(MAIN, nth(0), |row| row.parent = Some(ROCK)),
    );
    for (fork, kind) in [(deleting, ConflictKind::DeleteAgainstEdit), (looping, ConflictKind::Cycle)] {
        let conflicts = watch(&fork, &Choices::new(), false).0.unwrap().conflicts;
        assert_eq!((conflicts.len(), conflicts[0].kind), (1, kind));
        let (merge, reads) = watch(&fork, &Choices::from([(conflicts[0].id.clone(), Side::Theirs)]), false);
        super::assert_same(&fork.mine.with(&merge.unwrap().incoming), &fork.theirs);
        assert!(reads < 10 * DEPTH as usize, "{reads}");
    }
}

#[test]
fn ten_thousand_conflicts_along_a_chain_have_ids_of_their_own_and_keep_their_order() {
    const COUNT: u64 = 10_000;
    let fork = Fork::new(&chain(COUNT), |it| tag(it, COUNT, "name", "A"), |it| tag(it, COUNT, "name", "B"));
    let open = watch(&fork, &Choices::new(), false).0.unwrap().conflicts;
    let choices = Choices::from_iter(open.iter().map(|conflict| (conflict.id.clone(), Side::Theirs)));
    assert_eq!(choices.len(), COUNT as usize);
    let merge = watch(&fork, &choices, false).0.unwrap();
    assert!(merge.is_settled() && merge.conflicts.iter().map(|it| &it.id).eq(open.iter().map(|it| &it.id)));
    assert!(open.iter().map(|it| it.mine.lineage.len()).sum::<usize>() < 20 * COUNT as usize);
    super::assert_same(&fork.mine.with(&merge.incoming), &fork.theirs);
}
