//! The node editor, and messages in the property grid.

mod canvas;
mod fields;
mod lever;

use std::sync::Arc;

use egui::{Pos2, vec2};
use loam_scene::graph::{MessageGraph, Node};
use loam_scene::{Library, MessageValue};

use crate::support::Window;

const SCRIPTS: &[(&str, &str)] =
    &[("Ask", "local Ask = { depth = 2, Exits = { 'Up', 'Down' } } function Ask:Apply() end return Ask")];

/// With a new graph open, which has these nodes in a chain.
fn with_chain(messages: &[&str]) -> Window {
    let mut window = Window::with(SCRIPTS, "cube('Door')");
    window.click(&["Create", "Message graph"]);
    window.enter("Chain");
    messages.iter().for_each(|message| window.add_node(message));
    window.click(&["Frame all nodes"]);
    window
}

impl Window {
    fn add_node(&mut self, message: &str) {
        self.click(&["Add node"]);
        self.enter(message);
    }

    fn graph(&self, name: &str) -> Arc<MessageGraph> {
        let assets = self.project().assets();
        assets.graph(assets.find_graph(name).unwrap()).unwrap()
    }

    #[track_caller]
    fn node(&self, label: &str) -> Node {
        let graph = self.graph("Chain");
        graph.nodes.iter().find(|(id, _)| graph.label(id, &**self.project().assets()) == label).unwrap().1.clone()
    }

    /// The wires of "Chain", in order of their text.
    fn wires(&self) -> Vec<String> {
        let graph = self.graph("Chain");
        let label = |id: &str| graph.label(id, &**self.project().assets());
        let mut wires = Vec::from_iter(graph.entry.iter().map(|id| format!("> {}", label(id))));
        for (id, node) in &graph.nodes {
            wires.extend(node.next.iter().map(|(exit, next)| format!("{} {exit} {}", label(id), label(next))));
        }
        wires.sort();
        wires
    }

    /// A place on the canvas that no chain reaches.
    fn blank_spot(&self) -> Pos2 {
        self.find("Graph canvas") + vec2(0.0, 170.0)
    }

    fn last_step(&self) -> &str {
        self.steps().last().unwrap()
    }

    fn message_of(&self, entity: &str) -> MessageValue {
        MessageValue::from_value(&self.field(entity, "message")).unwrap()
    }
}
