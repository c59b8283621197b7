//! The one check of a graph, which the editor, `loam check`, a composing game and a server share.

use std::collections::BTreeSet;

use super::loops::Finder;
use super::{MOST_DEPTH, MOST_NODES, MOST_PARAMETERS, MessageGraph, Node, Parameter, Source, measure};
use crate::builtin::{EACH, EXIT, FOR_EACH};
use crate::checks::NamingFault;
use crate::{Class, Field, FieldKind, Key, Library, MessageKind, Name, Traits, did_you_mean};

/// Something wrong with a graph.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Fault {
    /// The node to show it at.
    pub node: Option<Name>,
    /// Otherwise it is a warning, and the graph can run.
    pub is_error: bool,
    /// A whole sentence, which names the node but not the graph.
    pub message: String,
}

/// Errors first. `key` is the asset whose place `graph` takes, if any.
pub fn check(graph: &MessageGraph, key: Option<Key>, library: &dyn Library) -> Vec<Fault> {
    let mut checker = Checker { graph, library, faults: Vec::new() };
    if let Some(excess) = excess(graph) {
        checker.note(None, true, excess);
        return checker.faults;
    }
    checker.loops(key);
    checker.whole(key);
    let reached = graph.reach(&graph.entry, |_, _| true);
    let is_round = |id: &Name, exit: &Name| exit == EACH && graph.nodes.get(id).is_some_and(|node| node.is(FOR_EACH));
    let outside_rounds = graph.reach(&graph.entry, |id, exit| !is_round(id, exit));
    for (id, node) in &graph.nodes {
        checker.node(id, node);
        let has_current = std::iter::once(&node.to).chain(node.bindings.values()).any(|it| *it == Source::Current);
        if has_current && outside_rounds.contains(id) {
            checker.at(id, true, "uses the current entity, but can run outside a ForEach".to_owned());
        } else if !reached.is_empty() && !reached.contains(id) {
            checker.at(id, false, "never runs, since no wire leads to it from the entry".to_owned());
        }
    }
    checker.faults.sort_by_key(|fault| !fault.is_error);
    checker.faults
}

pub(super) fn excess(graph: &MessageGraph) -> Option<String> {
    let counts = [
        (graph.nodes.len(), MOST_NODES, "nodes"),
        (graph.parameters.len(), MOST_PARAMETERS, "parameters"),
        (graph.exits().len(), Traits::MOST_EXITS, "exits"),
        (graph.nodes.values().map(|it| it.next.len()).max().unwrap_or(0), Traits::MOST_EXITS + 1, "wires from a node"),
    ];
    let (count, most, what) = counts.into_iter().find(|(count, most, _)| count > most)?;
    Some(format!("A graph can have at most {most} {what}, not {count}"))
}

/// Why a parameter cannot be as it is, worded to follow its name.
pub(super) fn parameter_fault(graph: &MessageGraph, id: &str, field: &Field) -> Option<String> {
    let is_word = field.name.starts_with(char::is_alphabetic)
        && field.name.chars().all(|letter| letter.is_alphanumeric() || letter == '_');
    if !is_word || field.name.len() > 64 {
        Some("needs a name of up to 64 letters and digits that starts with a letter".to_owned())
    } else if graph.parameters.iter().any(|(other, it)| other != id && it.field.name == field.name) {
        Some("has the name of another parameter".to_owned())
    } else if field.min.zip(field.max).is_some_and(|(min, max)| min > max) {
        Some("has a min that is more than its max".to_owned())
    } else if field.kind == FieldKind::Enum(Vec::new()) {
        Some("needs at least one member".to_owned())
    } else if field.default.as_entity().is_some() {
        Some("cannot have an entity as its default, since a graph belongs to no world".to_owned())
    } else {
        let why = Field { required: false, ..field.clone() }.broken_constraint(&field.default)?;
        Some(format!("has a default that {why}"))
    }
}

/// Why `source` cannot give a field its value, worded to follow the field's name.
pub(super) fn source_fault(graph: &MessageGraph, source: &Source, kind: &FieldKind) -> Option<String> {
    let Some(given) = graph.field_of(source) else {
        let known = Vec::from_iter(graph.parameters.keys().map(|id| Source::Parameter(id.clone()).text()));
        let hint = did_you_mean(&source.text(), known.iter().map(Name::as_str));
        return Some(format!("comes from {}, which is no parameter of the graph{hint}", source.text()));
    };
    let name = if given.name.is_empty() { source.text() } else { given.name };
    let (wanted, held) = (kind.description(), given.kind.description());
    let what = if wanted == held { "may be one that does not fit" } else { &format!("is {held}") };
    (!Parameter::can_feed(&given.kind, kind)).then(|| format!("takes {wanted}, but '{name}' {what}"))
}

/// Why a node cannot hold what it does, worded to follow its name.
pub(super) fn content_fault(node: &Node) -> Option<String> {
    let mut has_entity = false;
    node.message.as_ref()?.fields.for_each_leaf(&mut |leaf| has_entity |= leaf.as_entity().is_some());
    if has_entity {
        Some("cannot name an entity, since a graph belongs to no world; bind the field to a parameter".to_owned())
    } else if node.is(EXIT) && !node.bindings.is_empty() {
        Some("cannot take its name from a parameter".to_owned())
    } else {
        let is_reserved = node.exit_name()? == Traits::REFUSED;
        is_reserved.then(|| format!("cannot be named '{}', which is the exit for what a rule refuses", Traits::REFUSED))
    }
}

struct Checker<'a> {
    graph: &'a MessageGraph,
    library: &'a dyn Library,
    faults: Vec<Fault>,
}

impl Checker<'_> {
    fn loops(&mut self, key: Option<Key>) {
        let mut finder = Finder::new(self.library, key.map(|key| (key, self.graph)));
        for found in finder.loops(self.graph, key) {
            let message = format!("A loop has no delay and no bound: {}", found.path);
            self.note(found.steps.first().map(|(id, _)| id), true, message);
        }
        let mut seen = BTreeSet::from_iter(key);
        for (id, node) in &self.graph.nodes {
            let mut waiting = Vec::from_iter(node.asset());
            while let Some(key) = waiting.pop() {
                let Some(nested) = seen.insert(key).then(|| finder.graph(key)).flatten() else { continue };
                waiting.extend(nested.nodes.values().filter_map(Node::asset));
                let why = excess(&nested).or_else(|| {
                    let found = finder.loops(&nested, Some(key)).into_iter().next()?;
                    let is_told = self.faults.iter().any(|fault| fault.is_error) && found.steps[0].1.is_none();
                    (!is_told).then(|| format!("A loop has no delay and no bound: {}", found.path))
                });
                let name = self.library.message_name(&MessageKind::Asset(key));
                why.into_iter().for_each(|why| self.at(id, true, format!("cannot run the graph '{name}'. {why}")));
            }
        }
    }

    fn whole(&mut self, key: Option<Key>) {
        let graph = self.graph;
        match &graph.entry {
            None if graph.nodes.is_empty() => {}
            None => self.note(None, false, "The entry is not wired, so the graph does nothing".to_owned()),
            Some(id) if graph.nodes.contains_key(id) => {}
            Some(id) => self.note(None, true, format!("The entry is wired to '{id}', which is no node of the graph")),
        }
        for (id, Parameter { field, .. }) in &graph.parameters {
            if let Some(why) = parameter_fault(graph, id, field) {
                self.note(None, true, format!("The parameter '{}' {why}", field.name));
            }
        }
        let measured = measure(graph, key, self.library);
        if measured.depth > MOST_DEPTH {
            self.note(None, true, format!("Graphs cannot nest more than {MOST_DEPTH} deep"));
        } else if measured.cost > graph.budget.into() {
            let cost = if measured.cost < 1e12 { measured.cost.to_string() } else { format!("{:.1e}", measured.cost) };
            self.note(None, false, format!("A run can cost {cost}, which is over the budget of {}", graph.budget));
        }
    }

    fn node(&mut self, id: &Name, node: &Node) {
        for (exit, next) in node.next.iter().filter(|(_, next)| !self.graph.nodes.contains_key(*next)) {
            self.at(id, true, format!("has its exit '{exit}' wired to '{next}', which is no node of the graph"));
        }
        if let Some(why) = source_fault(self.graph, &node.to, &FieldKind::Entity) {
            self.at(id, true, format!("has a recipient that {why}"));
        }
        let Some(message) = &node.message else {
            return self.at(id, true, "has no message; choose one, or delete the node".to_owned());
        };
        let Some(class) = self.library.message_class(&message.kind) else {
            return self.at(id, true, format!("cannot be sent: {}", message.kind.why_unusable(self.library)));
        };
        content_fault(node).into_iter().for_each(|why| self.at(id, true, why));
        let exits = node.exits(self.library);
        for exit in node.next.keys().filter(|exit| !exits.contains(exit)) {
            let hint = did_you_mean(exit, exits.iter().map(Name::as_str));
            self.at(id, true, format!("has no exit '{exit}'{hint}"));
        }
        self.fields(id, node, &class);
        match message.naming_fault(&class, self.library, |field| node.bindings.contains_key(field)) {
            Some(NamingFault::Unset(why)) => self.at(id, false, why.to_owned()),
            Some(NamingFault::Wrong(why)) => self.at(id, true, why),
            None => {}
        }
        for (name, value) in class.stranded(&message.fields) {
            self.at(id, false, format!("has no field '{name}' now, so its value {value} is not used"));
        }
    }

    fn fields(&mut self, id: &Name, node: &Node, class: &Class) {
        for field in &class.fields {
            let problem = match (node.binding(field), &node.message) {
                (Some(source), _) => source_fault(self.graph, source, &field.kind),
                (None, message) => message.as_ref().and_then(|message| field.fault_in(&message.fields, self.library)),
            };
            problem.into_iter().for_each(|why| self.at(id, true, format!("field '{}' {why}", field.name)));
        }
        for name in node.bindings.keys().filter(|name| !class.fields.iter().any(|field| field.answers_to(name))) {
            let hint = did_you_mean(name, class.fields.iter().map(|field| field.name.as_str()));
            self.at(id, true, format!("has no field '{name}' to bind{hint}"));
        }
    }

    fn at(&mut self, id: &Name, is_error: bool, what: String) {
        self.note(Some(id), is_error, format!("{} {what}", self.graph.label(id, self.library)));
    }

    fn note(&mut self, node: Option<&Name>, is_error: bool, message: String) {
        self.faults.push(Fault { node: node.cloned(), is_error, message });
    }
}
