//! Message graphs: messages joined by wires, which together are a message again.
//!
//! A graph lies wholly in its asset's values, as records keyed by ids that never change, so that two people's edits
//! merge by member. [`MessageGraph`] is the typed view of those values.

mod parameter;
mod stored;

use std::collections::{BTreeMap, BTreeSet};

use glam::Vec2;
pub use parameter::{PARAMETER_KINDS, Parameter};

use crate::builtin::{EXIT, FOR_EACH, REPEAT};
use crate::{Class, ClassId, Field, Key, MessageValue, Name, NetworkTraits, Traits, Value};

pub(crate) const MOST_NODES: usize = 1000;
pub(crate) const MOST_PARAMETERS: usize = 64;
/// How deep graphs may lie within each other.
pub const MOST_DEPTH: usize = 16;
const DEFAULT_BUDGET: u32 = 10_000;
pub const MOST_BUDGET: u32 = 1_000_000;

#[derive(Clone, Debug, PartialEq)]
pub struct MessageGraph {
    /// The node that runs first.
    pub entry: Option<Name>,
    /// Where the entry's own box is on the canvas.
    pub entry_at: Vec2,
    pub nodes: BTreeMap<Name, Node>,
    pub parameters: BTreeMap<Name, Parameter>,
    /// What one run may spend within a step.
    pub budget: u32,
    /// Only what concerns a message is kept.
    pub network: NetworkTraits,
    pub description: String,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Node {
    /// `None` once its script or graph was deleted.
    pub message: Option<MessageValue>,
    /// Who gets the message.
    pub to: Source,
    /// The fields that take their values from elsewhere.
    pub bindings: BTreeMap<Name, Source>,
    /// For each exit that is wired, the node that follows.
    pub next: BTreeMap<Name, Name>,
    /// Its place on the canvas.
    pub at: Vec2,
}

/// Where a node's recipient, or the value of a bound field, comes from.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub enum Source {
    /// The entity that the graph was sent to.
    #[default]
    Target,
    Sender,
    /// The entity of the innermost `ForEach`'s round.
    Current,
    /// By its id.
    Parameter(Name),
}

impl Default for MessageGraph {
    fn default() -> Self {
        let (entry, entry_at, nodes, parameters, network, description) = Default::default();
        Self { entry, entry_at, nodes, parameters, budget: DEFAULT_BUDGET, network, description }
    }
}

/// An id for a node or parameter that nobody else will make.
pub fn new_id() -> Name {
    format!("n{:010x}", Key::generate().bits() & 0xff_ffff_ffff).into()
}

impl MessageGraph {
    /// The graph as a message: its fields are its parameters. An asset's id is `ClassId::Script` of its key.
    pub fn class(&self, id: ClassId) -> Class {
        let fields = self.ordered_parameters().into_iter().map(|(_, parameter)| parameter.field.clone()).collect();
        let traits = Traits { exits: self.exits(), network: self.network.clone(), ..Traits::default() };
        Class { id, traits, ..Class::built_in("", &self.description, fields) }
    }

    /// The names of its `Exit` nodes, in order of name; `Done` if it has none.
    pub fn exits(&self) -> Vec<Name> {
        let names = BTreeSet::from_iter(self.nodes.values().filter_map(Node::exit_name));
        if names.is_empty() { vec![Traits::DONE.into()] } else { names.into_iter().collect() }
    }

    /// With their ids, as the grid shows them.
    pub fn ordered_parameters(&self) -> Vec<(&Name, &Parameter)> {
        let mut parameters = Vec::from_iter(&self.parameters);
        parameters.sort_by_key(|(_, parameter)| parameter.order);
        parameters
    }

    /// The field that describes what a source gives; `None` if its parameter is gone.
    pub fn field_of(&self, source: &Source) -> Option<Field> {
        match source {
            Source::Parameter(id) => self.parameters.get(id).map(|parameter| parameter.field.clone()),
            _ => Some(Field::entity("")),
        }
    }

    /// The nodes that wires lead to from `starts`, those included. `follows` is given a node's id and one of its exits.
    pub fn reach<'a>(
        &'a self,
        starts: impl IntoIterator<Item = &'a Name>,
        mut follows: impl FnMut(&Name, &Name) -> bool,
    ) -> BTreeSet<&'a Name> {
        let (mut reached, mut waiting) = (BTreeSet::new(), Vec::from_iter(starts));
        while let Some(id) = waiting.pop() {
            if let Some(node) = self.nodes.get(id).filter(|_| reached.insert(id)) {
                waiting.extend(node.next.iter().filter(|(exit, _)| follows(id, exit)).map(|(_, next)| next));
            }
        }
        reached.retain(|id| self.nodes.contains_key(*id));
        reached
    }
}

impl Node {
    pub fn new(message: MessageValue, at: Vec2) -> Self {
        Self { message: Some(message), at, ..Self::default() }
    }

    /// Whether its message is this built-in.
    pub fn is(&self, built_in: &str) -> bool {
        self.message.as_ref().is_some_and(|message| message.kind.is(built_in))
    }

    /// Whether it runs what follows `Each` in rounds.
    pub(crate) fn has_rounds(&self) -> bool {
        self.is(REPEAT) || self.is(FOR_EACH)
    }

    /// For an `Exit`, the exit by which the graph leaves.
    pub fn exit_name(&self) -> Option<Name> {
        let message = self.message.as_ref().filter(|message| message.kind.is(EXIT))?;
        Some(message.fields.get("name").and_then(Value::as_str).unwrap_or(Traits::DONE).into())
    }

    /// What a field is bound to, under its name or a former one.
    pub fn binding(&self, field: &Field) -> Option<&Source> {
        self.bindings.get(&field.name).or_else(|| field.former_names.iter().find_map(|name| self.bindings.get(name)))
    }

    /// The script or graph that it sends.
    pub fn asset(&self) -> Option<Key> {
        self.message.as_ref()?.kind.asset()
    }
}

impl Source {
    /// `Target`, `Sender`, `Current`, or `$` and a parameter's id.
    pub fn parse(text: &str) -> Option<Self> {
        match text {
            "Target" => Some(Self::Target),
            "Sender" => Some(Self::Sender),
            "Current" => Some(Self::Current),
            _ => text.strip_prefix('$').map(|id| Self::Parameter(id.into())),
        }
    }

    pub fn text(&self) -> Name {
        match self {
            Self::Target => "Target".into(),
            Self::Sender => "Sender".into(),
            Self::Current => "Current".into(),
            Self::Parameter(id) => format!("${id}").into(),
        }
    }
}
