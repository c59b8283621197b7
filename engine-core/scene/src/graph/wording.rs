//! The names of a graph's nodes and exits, which come from the classes of their messages.

use super::{MessageGraph, Node};
use crate::builtin::EXIT;
use crate::{Library, Name, Traits};

impl MessageGraph {
    /// A node as people know it: by its message, with a number where several have the same.
    pub fn label(&self, id: &str, library: &dyn Library) -> String {
        let Some(node) = self.nodes.get(id) else { return format!("'{id}'") };
        let kind = node.message.as_ref().map(|message| &message.kind);
        let name = kind.map_or_else(|| "Empty node".into(), |kind| library.message_name(kind));
        let alike = self.nodes.iter().filter(|(_, other)| other.message.as_ref().map(|it| &it.kind) == kind);
        let alike = Vec::from_iter(alike.map(|(id, _)| id));
        match alike.iter().position(|other| *other == id) {
            Some(index) if alike.len() > 1 => format!("{name} {}", index + 1),
            _ => name.into(),
        }
    }
}

impl Node {
    /// What can be wired: its message's exits and then `Refused`. An `Exit` has none.
    pub fn exits(&self, library: &dyn Library) -> Vec<Name> {
        let class = self.message.as_ref().filter(|_| !self.is(EXIT)).and_then(|it| library.message_class(&it.kind));
        class.iter().flat_map(|class| class.traits.exits.iter().cloned().chain([Traits::REFUSED.into()])).collect()
    }
}
