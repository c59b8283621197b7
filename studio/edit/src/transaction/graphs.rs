//! Making and changing message graphs.

use std::collections::BTreeSet;

use loam_scene::graph::{GraphEdit, Loop, MessageGraph, find_loops};
use loam_scene::{AssetKind, Key, Library};

use super::Transaction;
use crate::error::refuse;
use crate::{Asset, Error, Result};

impl Transaction<'_> {
    /// Makes the edits in turn, or none of them. One is refused if it makes a loop with no delay and no bound, in this
    /// graph or in one that nests it.
    pub fn edit_graph(&mut self, key: Key, edits: &[GraphEdit]) -> Result<()> {
        let assets = self.assets().clone();
        let old = MessageGraph::from_values(&self.asset_of_kind(key, AssetKind::Graph)?.values);
        let new = edits.iter().try_fold(old, |graph, edit| graph.edited(edit, Some(key), &*assets));
        self.put_graph(key, &new.map_err(Error::Refused)?, edits.iter().any(GraphEdit::can_loop))
    }

    fn put_graph(&mut self, key: Key, graph: &MessageGraph, can_loop: bool) -> Result<()> {
        let (assets, asset) = (self.assets().clone(), self.asset_of_kind(key, AssetKind::Graph)?);
        let loops_in = |key| assets.graph(key).map(|graph| find_loops(&graph, Some(key), &*assets)).unwrap_or_default();
        let users = if can_loop { self.graphs_around(key) } else { BTreeSet::new() };
        let earlier = Vec::from_iter(users.into_iter().map(|user| (user, loops_in(user))));
        self.nested(|transaction| {
            transaction.put_asset(key, Some(Asset { values: graph.to_values(), ..Asset::clone(&asset) }))?;
            for (user, earlier) in earlier {
                if let Some(Loop { path, .. }) = Loop::new_among(loops_in(user), || earlier) {
                    let (user, advice) = (assets.path(user), Loop::ADVICE);
                    refuse!("That would make a loop with no delay and no bound in '{user}': {path}. {advice}");
                }
            }
            Ok(())
        })
    }

    /// The other graphs that nest this one, at any depth.
    fn graphs_around(&self, key: Key) -> BTreeSet<Key> {
        let (assets, mut found, mut waiting) = (self.assets(), BTreeSet::new(), vec![key]);
        while let Some(inner) = waiting.pop() {
            let users = assets.used_by(inner).into_iter().filter(|user| assets.kind(*user) == Some(AssetKind::Graph));
            waiting.extend(users.filter(|user| *user != key && found.insert(*user)));
        }
        found
    }
}
