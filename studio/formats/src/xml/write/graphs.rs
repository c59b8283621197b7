use loam_scene::graph::{MessageGraph, Node, Source};
use loam_scene::{MessageKind, Name, Record, Value, builtin};

use super::Writer;

impl Writer<'_> {
    /// Values that the graph's own elements could not give back exactly are written as any others.
    pub(super) fn graph(&mut self, values: &Record) {
        self.is_in_graph = true;
        match MessageGraph::from_exact_values(values) {
            Some(graph) => self.graph_elements(&graph, values),
            None => self.checked_fields(values, None),
        }
        self.is_in_graph = false;
    }

    fn graph_elements(&mut self, graph: &MessageGraph, values: &Record) {
        self.optional("entry", graph.entry.as_ref());
        self.fields(&["entry", "nodes", "parameters"].iter().fold(values.clone(), |rest, name| rest.without(name)));
        let stored = values.get("parameters").and_then(Value::as_record).cloned().unwrap_or_default();
        for (id, _) in graph.ordered_parameters() {
            self.parameter(id, &stored.get(id).and_then(Value::as_record).cloned().unwrap_or_default());
        }
        graph.nodes.iter().for_each(|(id, node)| self.node(id, node));
    }

    fn parameter(&mut self, id: &Name, stored: &Record) {
        self.open("parameter");
        self.attribute("id", id);
        let mut rest = stored.clone();
        for name in ["name", "kind"] {
            self.optional(name, stored.get(name).and_then(Value::as_str));
            rest = rest.without(name);
        }
        self.fields(&rest);
        self.close("parameter");
    }

    fn node(&mut self, id: &Name, node: &Node) {
        self.open("node");
        self.attribute("id", id);
        let is_missing = match node.message.as_ref().map(|message| &message.kind) {
            Some(MessageKind::Asset(key)) => {
                self.asset("message", *key);
                self.lacks_asset(*key)
            }
            Some(MessageKind::BuiltIn(name)) => {
                self.attribute("builtIn", name);
                builtin::message(name).is_none()
            }
            None => true,
        };
        self.flag("kept", is_missing && !self.is_tracked());
        self.optional("to", (node.to != Source::Target).then(|| node.to.text()));
        if node.at != glam::Vec2::ZERO {
            self.parts(["x", "y"], node.at.to_array());
        }
        if let Some(message) = &node.message {
            let class = self.library.and_then(|library| library.message_class(&message.kind));
            self.checked_fields(&message.fields, class.as_deref());
        }
        node.bindings.iter().for_each(|(field, source)| self.link("bind", "field", field, &source.text()));
        node.next.iter().for_each(|(exit, next)| self.link("wire", "exit", exit, next));
        self.close("node");
    }

    fn link(&mut self, tag: &str, attribute: &str, from: &str, to: &str) {
        self.open(tag);
        self.attribute(attribute, from);
        self.attribute("to", to);
        self.close(tag);
    }
}
