//! Keeps the graphs' tabs, the dock and the selected nodes in step.

use loam_scene::{Key, Name};

use super::Editor;
use crate::session::NodeSelection;
use crate::tab::Tab;

impl Editor {
    /// Brings a graph forward, with these nodes selected and in sight.
    pub(super) fn open_graph(&mut self, graph: Key, nodes: Vec<Name>) {
        self.dock.show_tab(Tab::Graph(graph.bits()));
        self.panels.graphs.reveal_selection(graph);
        self.session.select_nodes(Some(NodeSelection { graph, nodes }));
    }

    pub(super) fn move_graph_tab(&mut self, graph: Key) {
        let tab = Tab::Graph(graph.bits());
        self.dock.show_tab(Tab::VIEWPORT);
        if self.dock.is_in_front(tab) {
            self.dock.move_tab(tab, Tab::VIEWPORT);
            self.dock.show_tab(Tab::ASSETS);
        } else {
            self.dock.move_tab(tab, Tab::ASSETS);
        }
        self.panels.graphs.frame_all(graph);
    }

    pub(super) fn follow_graphs(&mut self) {
        if let Some(graph) = self.session.graphs.to_reveal.take()
            && let Some(nodes) = self.panels.graphs.changed_nodes(self.session.project.assets(), graph)
        {
            self.open_graph(graph, nodes);
        }
        let is_hidden = |selection: &NodeSelection| !self.dock.is_in_front(Tab::Graph(selection.graph.bits()));
        if self.session.graphs.selection.as_ref().is_some_and(is_hidden) {
            self.session.select_nodes(None);
        }
    }
}
