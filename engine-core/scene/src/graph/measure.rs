//! The most that a run of a graph can take, worked out without running it.

use std::collections::BTreeMap;

use super::loops::Finder;
use super::{MOST_DEPTH, MessageGraph, Node, Source};
use crate::builtin::{DELAY, EACH, REPEAT};
use crate::{Field, Key, Library, Name, Record, Value};

/// Upper bounds for one run. Every node that the entry leads to counts, as often as the loops around it can run it.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Measure {
    /// Of the nodes, those of nested graphs too. The graph's own delivery is not in it.
    pub cost: f64,
    /// Of the delays.
    pub seconds: f64,
    /// How many graphs lie within each other, this one included.
    pub depth: usize,
    /// It leads back into itself, so that the sums are those of one pass.
    pub is_endless: bool,
}

/// `key` is the asset whose place `graph` takes, if any. Its own parameters count with their defaults.
pub fn measure(graph: &MessageGraph, key: Option<Key>, library: &dyn Library) -> Measure {
    let finder = Finder::new(library, key.map(|key| (key, graph)));
    Measurer { library, finder, open: Vec::from_iter(key), known: BTreeMap::new() }.graph(graph, &Record::EMPTY)
}

struct Measurer<'a> {
    library: &'a dyn Library,
    finder: Finder<'a>,
    open: Vec<Key>,
    /// For each nested graph, what it was given and what came of that.
    known: BTreeMap<Key, Vec<(Record, Measure)>>,
}

impl Measurer<'_> {
    fn graph(&mut self, graph: &MessageGraph, given: &Record) -> Measure {
        let reached = graph.reach(&graph.entry, |_, _| true);
        let mut runs = BTreeMap::from_iter(reached.iter().map(|id| (*id, 1.0)));
        for (id, node) in reached.iter().map(|id| (*id, &graph.nodes[*id])).filter(|(_, node)| node.has_rounds()) {
            let rounds = self.number(graph, node, if node.is(REPEAT) { "times" } else { "maxCount" }, given);
            let outside = graph.reach(&graph.entry, |from, exit| from != id || exit != EACH);
            for inner in graph.reach(node.next.get(EACH), |from, _| from != id).into_iter().filter(|it| *it != id) {
                let factor = rounds + f64::from(outside.contains(inner));
                runs.entry(inner).and_modify(|runs: &mut f64| *runs = (*runs * factor).min(f64::MAX));
            }
        }
        let mut sum = Measure { depth: 1, is_endless: has_ring(graph, &runs), ..Measure::default() };
        for (id, runs) in runs {
            let one = self.node(graph, &graph.nodes[id], given);
            sum.cost = (sum.cost + one.cost * runs).min(f64::MAX);
            sum.seconds = (sum.seconds + one.seconds * runs).min(f64::MAX);
            (sum.depth, sum.is_endless) = (sum.depth.max(one.depth + 1), sum.is_endless || one.is_endless);
        }
        sum
    }

    fn node(&mut self, graph: &MessageGraph, node: &Node, given: &Record) -> Measure {
        /// Beyond so many sets of arguments, a graph counts with the greatest that it takes.
        const MOST_VARIANTS: usize = 64;
        let Some((key, nested)) = node.asset().and_then(|key| Some((key, self.finder.graph(key)?))) else {
            let class = node.message.as_ref().and_then(|message| self.library.message_class(&message.kind));
            let seconds = if node.is(DELAY) { self.number(graph, node, "seconds", given) } else { 0.0 };
            return Measure { cost: class.map_or(1, |class| class.traits.cost).into(), seconds, ..Measure::default() };
        };
        let known = self.known.get(&key).map_or(&[][..], Vec::as_slice);
        let argument = |field: &Field| match known.len() {
            ..MOST_VARIANTS => value_of(graph, node, field, given),
            _ => field.max.unwrap_or(u32::MAX.into()).ceil().into(),
        };
        let fields = nested.parameters.values().map(|parameter| &parameter.field);
        let numbers = fields.filter(|field| field.default.as_number().is_some());
        let passed = Record::from_iter(numbers.map(|field| (field.name.clone(), argument(field))));
        let inner = if self.open.contains(&key) {
            Measure { is_endless: true, ..Measure::default() }
        } else if let Some((_, measure)) = known.iter().find(|(arguments, _)| *arguments == passed) {
            *measure
        } else if self.open.len() > MOST_DEPTH {
            Measure { depth: 1, ..Measure::default() }
        } else {
            self.open.push(key);
            let measure = self.graph(&nested, &passed);
            self.open.pop();
            self.known.entry(key).or_default().push((passed, measure));
            measure
        };
        Measure { cost: inner.cost + 1.0, ..inner }
    }

    fn number(&self, graph: &MessageGraph, node: &Node, name: &str, given: &Record) -> f64 {
        let class = node.message.as_ref().and_then(|message| self.library.message_class(&message.kind));
        let Some(field) = class.as_ref().and_then(|class| class.field(name)) else { return 0.0 };
        value_of(graph, node, field, given).as_number().unwrap_or_default().clamp(0.0, field.max.unwrap_or(f64::MAX))
    }
}

fn value_of(graph: &MessageGraph, node: &Node, field: &Field, given: &Record) -> Value {
    match (node.binding(field), &node.message) {
        (Some(Source::Parameter(id)), _) => graph.parameters.get(id).map_or(Value::Nil, |it| it.field.value_in(given)),
        (None, Some(message)) => field.value_in(&message.fields),
        _ => Value::Nil,
    }
}

/// Whether wires among the nodes of `reached` make a ring other than the rounds of a loop.
fn has_ring(graph: &MessageGraph, reached: &BTreeMap<&Name, f64>) -> bool {
    let wires = reached.keys().map(|id| {
        let node = &graph.nodes[*id];
        (*id, node.next.iter().filter(|(exit, _)| !(node.has_rounds() && *exit == EACH)).collect())
    });
    let mut wires = wires.collect();
    super::loops::trim(&mut wires);
    !wires.is_empty()
}
