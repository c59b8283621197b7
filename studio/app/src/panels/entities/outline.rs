//! Which entities the tree lists: those that are unfolded, or those that match the search.

use loam_scene::{Key, KeySet, World};

use super::branches::Branches;
use crate::panels::entity_search::Search;
use crate::session::{Context, OpenWorld};

#[derive(Default)]
pub(super) struct Outline {
    pub(super) typed: String,
    search: Search,
    expanded: KeySet,
    branches: Branches,
    /// The world and the revision of its tree that `branches` stands for.
    counted_for: Option<(Key, u64)>,
}

impl Outline {
    pub(super) fn is_searching(&self) -> bool {
        !self.typed.trim().is_empty()
    }

    pub(super) fn awaits_matches(&self) -> bool {
        self.is_searching() && self.search.answered != self.typed.trim()
    }

    pub(super) fn is_expanded(&self, key: Key) -> bool {
        self.expanded.contains(&key)
    }

    /// It shows after the next [`Outline::refresh`].
    pub(super) fn set_expanded(&mut self, keys: impl IntoIterator<Item = Key>, expanded: bool) {
        for key in keys {
            if if expanded { self.expanded.insert(key) } else { self.expanded.remove(&key) } {
                self.counted_for = None;
            }
        }
    }

    pub(super) fn row_count(&self) -> usize {
        if self.is_searching() { self.search.found.len() } else { self.branches.rows_beneath(None) }
    }

    pub(super) fn index_of(&self, world: &World, key: Key) -> Option<usize> {
        match self.is_searching() {
            true => self.search.found.iter().position(|found| *found == key),
            false => self.branches.index_of(world, key),
        }
    }

    /// The rows from this one on, each with its depth.
    pub(super) fn rows_from(&self, world: &World, index: usize) -> impl Iterator<Item = (Key, usize)> {
        let found = self.search.found.get(index..).filter(|_| self.is_searching()).unwrap_or_default();
        let unfolded = (!self.is_searching()).then(|| self.branches.rows_from(world, index));
        found.iter().map(|key| (*key, 0)).chain(unfolded.into_iter().flatten())
    }

    pub(super) fn follow_search(&mut self, cx: &Context<'_>, open: &OpenWorld, has_keyboard: bool) {
        if has_keyboard || self.is_searching() {
            self.search.follow(cx, open, self.typed.trim());
        } else {
            self.search = Search::default();
        }
    }

    pub(super) fn refresh(&mut self, OpenWorld { key, world, live }: &OpenWorld) {
        let key = live.unwrap_or(*key);
        let counted = self.counted_for.replace((key, world.tree_revision())).filter(|(counted, _)| *counted == key);
        let reshaped = counted.and_then(|(_, revision)| world.reshaped_since(revision)).map(Vec::from_iter);
        match reshaped.filter(|reshaped| !reshaped.iter().any(|(key, _)| self.is_expanded(*key))) {
            Some(reshaped) => {
                reshaped.into_iter().flat_map(|(_, parents)| parents).for_each(|it| self.branches.recount(world, it));
            }
            None => self.branches = Branches::of(world, &self.expanded),
        }
    }
}
