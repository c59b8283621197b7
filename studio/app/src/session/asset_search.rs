//! Finding assets for a picker.

use std::cell::RefCell;

use loam_edit::Assets;
use loam_scene::{AssetKind, Key};

use super::{Context, Derived};
use crate::looks::Query;

/// One serves all pickers, since only one is open at a time.
#[derive(Default)]
pub(crate) struct AssetSearch(RefCell<Derived<Question, Vec<Key>>>);

#[derive(Clone, PartialEq)]
struct Question {
    kinds: Vec<AssetKind>,
    typed: String,
    tree_revision: u64,
}

/// A project of more assets is searched on another thread.
const MOST_SEARCHED_AT_ONCE: usize = 2000;

impl Context<'_> {
    /// By path, with the parts of models last. While it gives `None`, ask again in each frame.
    pub(crate) fn find_assets(&self, kinds: &[AssetKind], typed: &str) -> Option<Vec<Key>> {
        let assets = self.assets();
        let question = Question { kinds: kinds.into(), typed: typed.into(), tree_revision: assets.tree_revision() };
        if !assets.has_more_than(MOST_SEARCHED_AT_ONCE) {
            return Some(find(assets, &question));
        }
        let mut search = self.session.asset_search.0.borrow_mut();
        search.ask(self, question.clone(), find);
        search.get(|asked| *asked == question).cloned()
    }
}

fn find(assets: &Assets, Question { kinds, typed, .. }: &Question) -> Vec<Key> {
    let (index, query, mut buffer) = (assets.index(), Query::new(typed), String::new());
    let found = index.entries().filter(|entry| kinds.contains(&entry.kind)).filter_map(|entry| {
        let path = entry.path(&mut buffer);
        query.matches(path).then(|| (entry.is_part, path.to_owned(), entry.key))
    });
    let mut found = Vec::from_iter(found);
    found.sort_unstable();
    found.into_iter().map(|(_, _, key)| key).collect()
}
