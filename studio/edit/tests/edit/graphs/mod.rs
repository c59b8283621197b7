//! Message graphs, messages in fields, and the traits of classes.

mod editing;
mod fields;
mod loops;
mod traits;

use std::sync::Arc;

use loam_edit::Result;
use loam_scene::graph::{GraphEdit, MessageGraph};
use loam_scene::{Key, Library};

use crate::studio::Studio;

pub(crate) const DAMAGE: &str = "
    local Damage = { amount = Field.Number(10, { min = 0, max = 99 }), by = Field.Entity() }
    Damage.Cost = 5
    Damage.Exits = { 'Alive', 'Dead' }
    function Damage:Apply() end
    return Damage";

pub(crate) const OPEN: &str = "{
    description = 'Opens a door', budget = 50, network = { fromClients = true, rate = 2 },
    parameters = {
        { name = 'door', kind = 'Entity' },
        { name = 'time', kind = 'Number', default = 2, min = 0, max = 9, tip = 'Seconds' },
    },
    entry = 'lift',
    nodes = {
        lift = { kind = 'Move', to = '$door', fields = { by = Math.Vector3(0, 3, 0) }, bind = { seconds = '$time' }, next = 'wait' },
        wait = { kind = 'Delay', next = 'use' },
        use = { kind = 'Use' },
    },
}";

impl Studio {
    /// Makes or replaces a graph in `Graphs`, from its plain form.
    pub(crate) fn try_graph(&mut self, name: &str, plain: &str) -> Result<Key> {
        self.lua(&format!("Editor.SetGraph('Graphs/{name}', {plain})"), &[])?;
        Ok(self.asset(&format!("Graphs/{name}")))
    }

    #[track_caller]
    pub(crate) fn put_graph(&mut self, name: &str, plain: &str) -> Key {
        self.try_graph(name, plain).unwrap()
    }

    #[track_caller]
    pub(crate) fn graph(&self, name: &str) -> Arc<MessageGraph> {
        self.assets().graph(self.assets().find_graph(name).unwrap()).unwrap()
    }

    pub(crate) fn edit_graph(&mut self, name: &str, edits: impl Into<Vec<GraphEdit>>) -> Result<()> {
        let (key, edits) = (self.assets().find_graph(name).unwrap(), edits.into());
        self.change(move |transaction| transaction.edit_graph(key, &edits))
    }

    /// Each wire of a graph, as `from.exit>to`.
    pub(crate) fn wires(&self, name: &str) -> String {
        let graph = self.graph(name);
        let wires =
            graph.nodes.iter().flat_map(|(id, it)| it.next.iter().map(move |(exit, to)| format!("{id}.{exit}>{to}")));
        Vec::from_iter(wires).join(" ")
    }

    /// Runs Lua that knows the main world as `world`, and its first Trigger as `trigger`.
    pub(crate) fn with_trigger(&mut self, text: &str) -> Result<String> {
        let prelude = "local world = Editor.OpenWorld('Worlds/Main')
            local trigger = (world:Find('Lever') or world:CreateEntity('Lever')):GetComponent('Trigger')
                or world:Find('Lever'):CreateComponent('Trigger')\n";
        self.lua(&format!("{prelude}{text}"), &[]).map(|lines| lines.join("\n").replace('\t', " "))
    }
}

pub(crate) fn wire(from: &str, exit: &str, to: &str) -> GraphEdit {
    GraphEdit::Wire { from: from.into(), exit: exit.into(), to: (!to.is_empty()).then(|| to.into()) }
}

pub(crate) fn remove(node: &str) -> GraphEdit {
    GraphEdit::RemoveNodes(vec![node.into()])
}

pub(crate) fn set(node: &str, field: &str, value: impl Into<loam_scene::Value>) -> GraphEdit {
    GraphEdit::SetField { node: node.into(), path: vec![field.into()], value: Some(value.into()) }
}

pub(crate) fn add(id: &str, built_in: &str) -> GraphEdit {
    let message = loam_scene::MessageValue::new(loam_scene::MessageKind::built_in(built_in));
    GraphEdit::AddNodes(vec![(id.into(), loam_scene::graph::Node::new(message, glam::Vec2::ZERO))])
}
