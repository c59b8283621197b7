//! Making and changing message graphs.

use std::collections::BTreeSet;
use std::sync::Arc;

use loam_scene::graph::{GraphEdit, Loop, MessageGraph, Succession, check, find_loops};
use loam_scene::{AssetKind, Entity, Key, Library, MessageValue, Record};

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

    /// Replaces all of a graph, unless the new one has an error. Parameters are the same if their ids are.
    pub fn set_graph(&mut self, key: Key, graph: &MessageGraph) -> Result<()> {
        match check(graph, Some(key), &**self.assets()).into_iter().find(|fault| fault.is_error) {
            Some(fault) => Err(Error::Refused(fault.message)),
            None => self.put_graph(key, graph, true),
        }
    }

    fn put_graph(&mut self, key: Key, graph: &MessageGraph, can_loop: bool) -> Result<()> {
        let (assets, asset) = (self.assets().clone(), self.asset_of_kind(key, AssetKind::Graph)?);
        let loops_in = |key| assets.graph(key).map(|graph| find_loops(&graph, Some(key), &*assets)).unwrap_or_default();
        let users = if can_loop { self.graphs_around(key) } else { BTreeSet::new() };
        let earlier = Vec::from_iter(users.into_iter().map(|user| (user, loops_in(user))));
        self.nested(|transaction| {
            transaction.put_asset(key, Some(Asset { values: graph.to_values(), ..Asset::clone(&asset) }))?;
            let succession = Succession::between(key, &MessageGraph::from_values(&asset.values), graph);
            succession.into_iter().try_for_each(|succession| transaction.follow_graph(key, &succession))?;
            for (user, earlier) in earlier {
                if let Some(Loop { path, .. }) = Loop::new_among(loops_in(user), || earlier) {
                    let (user, advice) = (assets.path(user), Loop::ADVICE);
                    refuse!("That would make a loop with no delay and no bound in '{user}': {path}. {advice}");
                }
            }
            Ok(())
        })
    }

    /// Brings what sends a graph into line with its new parameters and exits.
    fn follow_graph(&mut self, key: Key, succession: &Succession) -> Result<()> {
        let assets = self.assets().clone();
        let followed = |values: &Record| MessageValue::replace_all(values, &mut |message| succession.message(message));
        for user in BTreeSet::from_iter(assets.used_by(key).into_iter().chain([key])) {
            let asset = self.asset(user)?;
            if let Some(old) = assets.graph(user) {
                let values = succession.graph(&old).to_values();
                self.put_asset(user, Some(Asset { values, ..Asset::clone(&asset) }))?;
            } else if matches!(asset.kind, AssetKind::World | AssetKind::Type) && succession.moves_values() {
                self.edit_rows(user, |editor| {
                    let is_affected = |row: &Entity| row.components.iter().any(|it| followed(&it.values).is_some());
                    let rows = editor.world().rows().filter(|(_, row)| is_affected(row));
                    for (key, mut row) in Vec::from_iter(rows.map(|(key, row)| (key, Entity::clone(row)))) {
                        row.edit_components(|all| {
                            for component in all.iter_mut() {
                                component.values = followed(&component.values).unwrap_or(component.values.clone());
                            }
                        });
                        editor.put(key, Some(Arc::new(row)));
                    }
                    Ok(())
                })?;
            }
        }
        Ok(())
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
