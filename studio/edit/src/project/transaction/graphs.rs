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
    pub(crate) fn set_graph(&mut self, key: Key, graph: &MessageGraph) -> Result<()> {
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
        for user in BTreeSet::from_iter(assets.used_by(key).into_iter().chain([key])) {
            let asset = self.asset(user)?;
            if let Some(old) = assets.graph(user) {
                let values = succession.graph(&old).to_values();
                self.put_asset(user, Some(Asset { values, ..Asset::clone(&asset) }))?;
            } else if matches!(asset.kind, AssetKind::World | AssetKind::Type) && succession.moves_values() {
                self.replace_messages_in(user, &|message| succession.message(message))?;
            }
        }
        Ok(())
    }

    /// Has the built-in messages that name a class follow its new name: in every graph, and wherever they can meet it.
    pub(super) fn follow_class_name(&mut self, script: Key, old: &str, new: &str) -> Result<()> {
        let assets = self.assets().clone();
        let renamed = |message: &MessageValue| {
            let names_it = message.kind.asset().is_none() && message.fields.get("component")?.as_str() == Some(old);
            names_it.then(|| message.clone().with("component", new))
        };
        for &(_, key) in assets.graph_names().iter() {
            let asset = self.asset(key)?;
            let (mut graph, mut has_changed) = (MessageGraph::from_values(&asset.values), false);
            for message in graph.nodes.values_mut().filter_map(|node| node.message.as_mut()) {
                let within = MessageValue::replace_all(&message.fields, &mut |inner| renamed(inner));
                if let Some(new) = renamed(message).or(within.map(|fields| MessageValue { fields, ..message.clone() }))
                {
                    (*message, has_changed) = (new, true);
                }
            }
            if has_changed {
                self.put_asset(key, Some(Asset { values: graph.to_values(), ..Asset::clone(&asset) }))?;
            }
        }
        let holds_entities = |key: &Key| match assets.kind(*key) {
            Some(AssetKind::Type) => assets.owning_model(*key).is_none(),
            kind => kind == Some(AssetKind::World),
        };
        let around = reachable([script], |key| assets.used_by(key));
        let inside = reachable(around.into_iter().filter(holds_entities), |key| {
            assets.uses(key).into_iter().filter(holds_entities).collect()
        });
        inside.into_iter().try_for_each(|key| self.replace_messages_in(key, &renamed))
    }

    fn replace_messages_in(
        &mut self,
        world: Key,
        replace: &dyn Fn(&MessageValue) -> Option<MessageValue>,
    ) -> Result<()> {
        let followed = |values: &Record| MessageValue::replace_all(values, &mut |message| replace(message));
        let is_affected = |row: &Entity| row.components.iter().any(|it| followed(&it.values).is_some());
        let stored = self.assets().world(world)?;
        let rows = Vec::from_iter(
            stored.rows().filter(|(_, row)| is_affected(row)).map(|(key, row)| (key, Entity::clone(row))),
        );
        drop(stored);
        if rows.is_empty() {
            return Ok(());
        }
        self.edit_rows(world, |editor| {
            for (key, mut row) in rows {
                row.edit_components(|all| {
                    for component in all.iter_mut() {
                        component.values = followed(&component.values).unwrap_or(component.values.clone());
                    }
                });
                editor.put(key, Some(Arc::new(row)));
            }
            Ok(())
        })
    }

    /// The other graphs that nest this one, at any depth.
    fn graphs_around(&self, key: Key) -> BTreeSet<Key> {
        let assets = self.assets();
        let is_graph = |user: &Key| assets.kind(*user) == Some(AssetKind::Graph);
        let mut found = reachable([key], |inner| assets.used_by(inner).into_iter().filter(is_graph).collect());
        found.remove(&key);
        found
    }
}

/// With the `starts` themselves.
fn reachable(starts: impl IntoIterator<Item = Key>, next: impl Fn(Key) -> Vec<Key>) -> BTreeSet<Key> {
    let mut found = BTreeSet::from_iter(starts);
    let mut waiting = Vec::from_iter(found.iter().copied());
    while let Some(key) = waiting.pop() {
        waiting.extend(next(key).into_iter().filter(|key| found.insert(*key)));
    }
    found
}
