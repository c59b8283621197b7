//! Every way in which a graph is changed.

use std::collections::BTreeSet;

use glam::Vec2;

use super::check::{content_fault, excess, parameter_fault, source_fault};
use super::{Loop, MOST_BUDGET, MessageGraph, Node, Parameter, Source, find_loops};
use crate::{Field, FieldKind, Key, Library, MessageValue, Name, NetworkTraits, Value, did_you_mean};

/// Nodes and parameters are named by their ids; [`super::new_id`] makes one.
#[derive(Clone, Debug, PartialEq)]
#[expect(clippy::large_enum_variant, reason = "a command holds a few edits, briefly")]
pub enum GraphEdit {
    /// Wires among the new nodes are kept. The first node of an empty graph becomes its entry.
    AddNodes(Vec<(Name, Node)>),
    /// The wires that lead to them go too.
    RemoveNodes(Vec<Name>),
    MoveNodes(Vec<(Name, Vec2)>),
    MoveEntry(Vec2),
    SetEntry(Option<Name>),
    /// Wires an exit to a node, or to none.
    Wire {
        from: Name,
        exit: Name,
        to: Option<Name>,
    },
    /// With another kind, the wires and bindings that no longer fit go.
    SetMessage {
        node: Name,
        message: MessageValue,
    },
    /// Sets a field of a node's message, or resets it. A path leads through nested records.
    SetField {
        node: Name,
        path: Vec<Name>,
        value: Option<Value>,
    },
    SetRecipient {
        node: Name,
        to: Source,
    },
    Bind {
        node: Name,
        field: Name,
        source: Option<Source>,
    },
    /// Adds a parameter at the end, or changes one. A new name keeps the old as a former one.
    SetParameter {
        id: Name,
        field: Field,
    },
    /// What was bound to it is unbound, and what was sent to it goes to the target.
    RemoveParameter(Name),
    MoveParameter {
        id: Name,
        index: usize,
    },
    SetBudget(u32),
    SetNetwork(NetworkTraits),
    SetDescription(String),
}

impl MessageGraph {
    /// The graph after an edit, or why that is refused. `key` is the graph's asset, if it has one.
    ///
    /// Faults that it had before do not stand in the way, but a new loop with no delay and no bound does.
    pub fn edited(&self, edit: &GraphEdit, key: Option<Key>, library: &dyn Library) -> Result<Self, String> {
        let mut graph = self.clone();
        graph.apply(edit, library)?;
        if let Some(excess) = excess(&graph).filter(|_| excess(self).is_none()) {
            return Err(excess);
        }
        if edit.can_loop()
            && let Some(new) = Loop::new_among(find_loops(&graph, key, library), || find_loops(self, key, library))
        {
            return Err(format!("That would make a loop with no delay and no bound: {}. {}", new.path, Loop::ADVICE));
        }
        Ok(graph)
    }

    fn apply(&mut self, edit: &GraphEdit, library: &dyn Library) -> Result<(), String> {
        match edit {
            GraphEdit::AddNodes(nodes) => self.add(nodes, library)?,
            GraphEdit::RemoveNodes(ids) => {
                ids.iter().for_each(|id| drop(self.nodes.remove(id)));
                self.nodes.values_mut().for_each(|node| node.next.retain(|_, next| !ids.contains(next)));
                self.entry.take_if(|entry| ids.contains(entry));
            }
            GraphEdit::MoveNodes(places) => {
                for (id, at) in places {
                    self.node_mut(id)?.at = finite(*at)?;
                }
            }
            GraphEdit::MoveEntry(at) => self.entry_at = finite(*at)?,
            GraphEdit::SetEntry(id) => {
                id.iter().try_for_each(|id| self.node_mut(id).map(drop))?;
                self.entry.clone_from(id);
            }
            GraphEdit::Wire { from, exit, to: None } => drop(self.node_mut(from)?.next.remove(exit)),
            GraphEdit::Wire { from, exit, to: Some(to) } => {
                self.node_mut(to)?;
                let exits = self.node_mut(from)?.exits(library);
                if !exits.contains(exit) {
                    let hint = did_you_mean(exit, exits.iter().map(Name::as_str));
                    return Err(format!("{} has no exit '{exit}'{hint}", self.label(from, library)));
                }
                self.node_mut(from)?.next.insert(exit.clone(), to.clone());
            }
            GraphEdit::SetMessage { node, message } => self.set_message(node, message, library)?,
            GraphEdit::SetField { node: id, path, value } => {
                let (label, path) = (self.label(id, library), Vec::from_iter(path.iter().map(Name::as_str)));
                let message = self.node_mut(id)?.message.as_mut().ok_or("The node has no message")?;
                let class = library.message_class(&message.kind).ok_or_else(|| message.kind.why_unusable(library))?;
                let fields = class.assign(&message.fields, &path, value.clone(), library);
                message.fields = fields.map_err(|why| format!("{label} {why}"))?;
                self.check_content(id, library)?;
            }
            GraphEdit::SetRecipient { node, to } => {
                source_fault(self, to, &FieldKind::Entity).map_or(Ok(()), |why| Err(format!("The recipient {why}")))?;
                self.node_mut(node)?.to = to.clone();
            }
            GraphEdit::Bind { node, field, source } => self.bind(node, field, source.as_ref(), library)?,
            GraphEdit::SetParameter { id, field } => self.set_parameter(id, field, library)?,
            GraphEdit::RemoveParameter(id) => {
                self.parameters.remove(id);
                self.drop_unfit_sources(&Source::Parameter(id.clone()), library);
            }
            GraphEdit::MoveParameter { id, index } => {
                let mut ids = Vec::from_iter(self.ordered_parameters().into_iter().map(|(id, _)| id.clone()));
                ids.retain(|other| other != id);
                ids.insert(ids.len().min(*index), id.clone());
                for (id, order) in ids.iter().zip(0..) {
                    self.parameters.get_mut(id).ok_or("The parameter no longer exists")?.order = order;
                }
            }
            GraphEdit::SetBudget(budget @ 1..=MOST_BUDGET) => self.budget = *budget,
            GraphEdit::SetBudget(_) => return Err(format!("The budget must be from 1 to {MOST_BUDGET}")),
            GraphEdit::SetNetwork(network) if network.rate > 0.0 && network.rate <= NetworkTraits::MOST_RATE => {
                self.network = network.clone();
            }
            GraphEdit::SetNetwork(_) => {
                return Err(format!("The rate must be more than 0 and at most {}", NetworkTraits::MOST_RATE));
            }
            GraphEdit::SetDescription(text) => self.description.clone_from(text),
        }
        Ok(())
    }

    fn node_mut(&mut self, id: &str) -> Result<&mut Node, String> {
        self.nodes.get_mut(id).ok_or_else(|| format!("The graph has no node '{id}'"))
    }

    fn check_content(&self, id: &str, library: &dyn Library) -> Result<(), String> {
        let fault = self.nodes.get(id).and_then(content_fault);
        fault.map_or(Ok(()), |why| Err(format!("{} {why}", self.label(id, library))))
    }

    fn add(&mut self, nodes: &[(Name, Node)], library: &dyn Library) -> Result<(), String> {
        if self.nodes.is_empty() {
            self.entry = nodes.first().map(|(id, _)| id.clone());
        }
        let ids = BTreeSet::from_iter(self.nodes.keys().chain(nodes.iter().map(|(id, _)| id)).cloned());
        for (id, node) in nodes {
            let mut node = Node { at: finite(node.at)?, ..node.clone() };
            if let Some(message) = node.message.as_ref().filter(|it| library.message_class(&it.kind).is_none()) {
                return Err(format!("The node cannot be added: {}", message.kind.why_unusable(library)));
            }
            // What is pasted from another graph may name nodes and parameters that this one lacks.
            node.next.retain(|_, next| ids.contains(next));
            node.bindings.retain(|_, source| self.field_of(source).is_some());
            node.to = Some(node.to).filter(|to| self.field_of(to).is_some()).unwrap_or_default();
            if id.is_empty() || self.nodes.insert(id.clone(), node).is_some() {
                return Err(format!("The id '{id}' is not free for a new node"));
            }
            self.check_content(id, library)?;
        }
        Ok(())
    }

    fn set_message(&mut self, id: &Name, message: &MessageValue, library: &dyn Library) -> Result<(), String> {
        let (message, mut node) = (message.accepted(library)?, self.node_mut(id)?.clone());
        let class = library.message_class(&message.kind).ok_or_else(|| message.kind.why_unusable(library))?;
        if node.message.replace(message.clone()).is_none_or(|old| old.kind != message.kind) {
            let exits = node.exits(library);
            node.next.retain(|exit, _| exits.contains(exit));
            let fits = |field: &Field, source: &Source| source_fault(self, source, &field.kind).is_none();
            node.bindings.retain(|name, source| class.field(name).is_some_and(|field| fits(field, source)));
        }
        self.nodes.insert(id.clone(), node);
        self.check_content(id, library)
    }

    fn bind(&mut self, id: &Name, name: &Name, source: Option<&Source>, library: &dyn Library) -> Result<(), String> {
        let label = self.label(id, library);
        let node = self.node_mut(id)?;
        let class = node.message.as_ref().and_then(|message| library.message_class(&message.kind));
        let field = class.as_ref().and_then(|class| class.field(name));
        node.bindings.retain(|bound, _| bound != name && !field.is_some_and(|field| field.answers_to(bound)));
        let Some(source) = source else { return Ok(()) };
        let field = field.ok_or_else(|| format!("{label} has no field '{name}'"))?;
        node.bindings.insert(name.clone(), source.clone());
        source_fault(self, source, &field.kind).map_or(Ok(()), |why| Err(format!("{label} field '{name}' {why}")))?;
        self.check_content(id, library)
    }

    fn set_parameter(&mut self, id: &Name, field: &Field, library: &dyn Library) -> Result<(), String> {
        let refused = |why: String| format!("The parameter '{}' {why}", field.name);
        let (mut field, old) = (field.clone(), self.parameters.get(id));
        Parameter::kind_name(&field.kind).ok_or_else(|| refused(format!("cannot be {}", field.kind.description())))?;
        let lenient = Field { required: false, ..field.clone() };
        parameter_fault(self, id, &field).map_or(Ok(()), |why| Err(refused(why)))?;
        let default = lenient.accept(field.default, library);
        field.default = default.map_err(|why| refused(format!("has a default that {why}")))?;
        if !field.min.iter().chain(&field.max).all(|bound| bound.is_finite()) {
            return Err(refused("needs a finite range".to_owned()));
        }
        field.former_names = old.map_or_else(Vec::new, |old| old.field.former_names.clone());
        field.former_names.splice(..0, old.map(|old| old.field.name.clone()));
        let last = self.parameters.values().map(|parameter| parameter.order.saturating_add(1)).max();
        let (order, name) = (old.map_or(last.unwrap_or_default(), |old| old.order), field.name.clone());
        self.parameters.insert(id.clone(), Parameter { field, order });
        self.parameters.values_mut().for_each(|other| other.field.former_names.retain(|former| *former != name));
        self.drop_unfit_sources(&Source::Parameter(id.clone()), library);
        Ok(())
    }

    /// Unbinds what a parameter that has changed or gone can no longer feed.
    fn drop_unfit_sources(&mut self, source: &Source, library: &dyn Library) {
        let given = self.field_of(source);
        let feeds = |kind: &FieldKind| given.as_ref().is_some_and(|given| Parameter::can_feed(&given.kind, kind));
        for node in self.nodes.values_mut() {
            let class = node.message.as_ref().and_then(|message| library.message_class(&message.kind));
            let field = |name: &Name| class.as_ref()?.fields.iter().find(|field| field.answers_to(name));
            let stays = |name: &Name| field(name).map_or(given.is_some(), |field| feeds(&field.kind));
            node.bindings.retain(|name, bound| bound != source || stays(name));
            if node.to == *source && !feeds(&FieldKind::Entity) {
                node.to = Source::Target;
            }
        }
    }
}

impl GraphEdit {
    /// Whether it can change the way that a run takes, in this graph or in one that nests it.
    pub fn can_loop(&self) -> bool {
        matches!(
            self,
            Self::AddNodes(_)
                | Self::RemoveNodes(_)
                | Self::SetEntry(_)
                | Self::Wire { .. }
                | Self::SetMessage { .. }
                | Self::SetField { .. }
        )
    }
}

impl Loop {
    pub const ADVICE: &str = "Put a Delay in it, or use a Repeat";

    /// The first of `loops` with a step that none of the earlier ones had.
    pub fn new_among(loops: Vec<Self>, earlier: impl FnOnce() -> Vec<Self>) -> Option<Self> {
        let earlier = if loops.is_empty() { Vec::new() } else { earlier() };
        let known = BTreeSet::from_iter(earlier.iter().flat_map(|found| &found.steps));
        loops.into_iter().find(|found| found.steps.iter().any(|step| !known.contains(step)))
    }
}

fn finite(at: Vec2) -> Result<Vec2, String> {
    if at.is_finite() { Ok(at) } else { Err("A place on the canvas must be finite".to_owned()) }
}
