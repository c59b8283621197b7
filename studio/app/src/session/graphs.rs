//! The nodes that are selected, and what undo has done to a graph.

use loam_edit::ChangeSet;
use loam_scene::graph::Node;
use loam_scene::{AssetKind, Key, Library, Name};

use super::Session;

/// The graph that Properties and the Edit menu are about, and the nodes of it that are selected, if any.
#[derive(Clone, PartialEq)]
pub(crate) struct NodeSelection {
    pub(crate) graph: Key,
    pub(crate) nodes: Vec<Name>,
}

#[derive(Default)]
pub(crate) struct Graphs {
    pub(crate) selection: Option<NodeSelection>,
    pub(crate) copied: Vec<(Name, Node)>,
    /// Set from an undo or redo until its changes have been looked at.
    pub(super) has_travelled: bool,
    /// The graph that undo or redo has changed, until the editor has shown it.
    pub(crate) to_reveal: Option<Key>,
}

impl Session {
    pub(crate) fn select_nodes(&mut self, selection: Option<NodeSelection>) {
        if selection.is_some() {
            self.revision += u64::from(!self.selected_assets.is_empty());
            self.selected_assets.clear();
            self.reference_pick = None;
        }
        self.revision += u64::from(self.graphs.selection != selection);
        self.graphs.selection = selection;
    }

    pub(super) fn follow_graphs(&mut self, changes: &ChangeSet) {
        let assets = self.project.assets().clone();
        if std::mem::take(&mut self.graphs.has_travelled) {
            let is_alone = |key: &Key| changes.rows.is_empty() && changes.assets.iter().all(|other| other == key);
            let changed = changes.assets.first().copied().filter(is_alone);
            // A change to a graph's parameters or exits also reaches what uses it.
            let in_hand = self.graphs.selection.as_ref().map(|it| it.graph).filter(|key| changes.assets.contains(key));
            self.graphs.to_reveal = in_hand.or(changed).filter(|key| assets.kind(*key) == Some(AssetKind::Graph));
            if self.graphs.to_reveal.is_none() && !changes.rows.is_empty() {
                self.select_nodes(None);
            }
        }
        if let Some(mut selection) = self.graphs.selection.take_if(|it| changes.assets.contains(&it.graph))
            && let Some(graph) = assets.graph(selection.graph)
        {
            selection.nodes.retain(|node| graph.nodes.contains_key(node));
            self.graphs.selection = Some(selection);
        }
    }
}
