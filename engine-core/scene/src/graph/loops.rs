//! Finding the loops that would run for ever within one step.
//!
//! A wire is *instant* unless it leaves a `Delay`, or a nested graph that always waits on its way to that exit. A ring of
//! instant wires is such a loop, unless one of them starts a round of a `Repeat` or `ForEach`: coming back to that node
//! only ends the round. So is a graph that reaches itself before any delay.

use std::collections::{BTreeMap, BTreeSet, VecDeque};
use std::sync::Arc;

use super::{MOST_DEPTH, MessageGraph, Node};
use crate::builtin::{DELAY, EACH};
use crate::{Key, Library, MessageKind, Name, Traits};

/// A loop with no delay and no bound.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Loop {
    /// Each node of the graph itself that is in it, with the exit taken. A node that nests the graph again has none.
    pub steps: Vec<(Name, Option<Name>)>,
    /// Such as `Move → Branch (Yes) → Move`.
    pub path: String,
}

/// Each takes a search of the whole graph.
const MOST_LOOPS: usize = 100;

/// Enough loops to show every wire that is in one, up to a limit. `key` is the asset whose place `graph` takes, if any.
pub fn find_loops(graph: &MessageGraph, key: Option<Key>, library: &dyn Library) -> Vec<Loop> {
    Finder::new(library, key.map(|key| (key, graph))).loops(graph, key)
}

pub(super) struct Finder<'a> {
    library: &'a dyn Library,
    /// Those that were asked for, and one that takes the place of its asset.
    graphs: BTreeMap<Key, Option<Arc<MessageGraph>>>,
    /// For each nested graph, the exits that it can reach without waiting.
    instant_exits: BTreeMap<Key, BTreeSet<Name>>,
    /// The graphs that are being followed, outermost first, each with the node that leads to the next.
    open: Vec<(Key, Name)>,
    /// What `open` was, from a graph on, when that graph was met again.
    recursions: Vec<Vec<(Key, Name)>>,
}

impl<'a> Finder<'a> {
    pub(super) fn new(library: &'a dyn Library, draft: Option<(Key, &MessageGraph)>) -> Self {
        let graphs = BTreeMap::from_iter(draft.map(|(key, graph)| (key, Some(Arc::new(graph.clone())))));
        Self { library, graphs, instant_exits: BTreeMap::new(), open: Vec::new(), recursions: Vec::new() }
    }

    pub(super) fn graph(&mut self, key: Key) -> Option<Arc<MessageGraph>> {
        self.graphs.entry(key).or_insert_with(|| self.library.graph(key)).clone()
    }

    pub(super) fn loops(&mut self, graph: &MessageGraph, key: Option<Key>) -> Vec<Loop> {
        key.into_iter().for_each(|key| self.follow(key));
        let mut loops = Vec::new();
        for ring in &self.recursions {
            let Some(start) = ring.iter().position(|(member, _)| Some(*member) == key) else { continue };
            let names = ring.iter().cycle().skip(start).take(ring.len() + 1);
            let names = names.map(|(key, _)| self.library.message_name(&MessageKind::Asset(*key)));
            loops.push(Loop { steps: vec![(ring[start].1.clone(), None)], path: Vec::from_iter(names).join(" → ") });
        }
        let mut wires = Wires::new();
        for (id, node) in &graph.nodes {
            let is_open = |exit: &Name| !(node.has_rounds() && exit == EACH);
            let instant = node.next.iter().filter(|(exit, _)| is_open(exit) && self.is_instant(node, exit));
            wires.insert(id, instant.collect());
        }
        trim(&mut wires);
        let mut shown = BTreeSet::new();
        for (&from, exit, to) in wires.iter().flat_map(|(from, out)| out.iter().map(move |it| (from, it.0, it.1))) {
            let Some(mut ring) = (!shown.contains(&(from, exit))).then(|| way(&wires, to, from)).flatten() else {
                continue;
            };
            ring.insert(0, (from, exit));
            shown.extend(ring.iter().copied());
            loops.push(self.described(graph, &ring));
            if loops.len() >= MOST_LOOPS {
                break;
            }
        }
        loops
    }

    fn described(&self, graph: &MessageGraph, ring: &[(&Name, &Name)]) -> Loop {
        const MOST_NAMED: usize = 12;
        let mut path = String::new();
        for (id, exit) in ring.iter().take(MOST_NAMED) {
            let exit = if *exit == Traits::DONE { String::new() } else { format!(" ({exit})") };
            path += &format!("{}{exit} → ", graph.label(id, self.library));
        }
        path += if ring.len() > MOST_NAMED { "… → " } else { "" };
        path.extend(ring.first().map(|(id, _)| graph.label(id, self.library)));
        Loop { steps: ring.iter().map(|&(id, exit)| (id.clone(), Some(exit.clone()))).collect(), path }
    }

    fn is_instant(&mut self, node: &Node, exit: &str) -> bool {
        let nested = node.asset().filter(|key| self.graph(*key).is_some());
        nested.into_iter().for_each(|key| self.follow(key));
        match nested {
            _ if exit == Traits::REFUSED => true,
            Some(key) => self.instant_exits.get(&key).is_some_and(|exits| exits.contains(exit)),
            None => !node.is(DELAY),
        }
    }

    /// Works out by which exits a graph can leave at once, and notes where it reaches an open graph on the way.
    fn follow(&mut self, key: Key) {
        if let Some(start) = self.open.iter().position(|(open, _)| *open == key) {
            let ring = self.open[start..].to_vec();
            return self.recursions.extend((!self.recursions.contains(&ring)).then_some(ring));
        }
        // `measure` finds what lies too deep. This only keeps the stack short.
        let is_due = !self.instant_exits.contains_key(&key) && self.open.len() <= 4 * MOST_DEPTH;
        let Some(graph) = is_due.then(|| self.graph(key)).flatten() else { return };
        let (graph, library) = (&*graph, self.library);
        let mut is_instant = |id: &Name, exit: &str| {
            self.open.push((key, id.clone()));
            let is_instant = graph.nodes.get(id).is_some_and(|node| self.is_instant(node, exit));
            self.open.pop();
            is_instant
        };
        let reached = graph.reach(&graph.entry, |id, exit| is_instant(id, exit));
        // A nested graph is entered even if nothing follows it.
        reached.iter().for_each(|id| _ = is_instant(id, Traits::REFUSED));
        let mut exits = BTreeSet::from_iter(reached.iter().filter_map(|id| graph.nodes.get(*id)?.exit_name()));
        let is_round = |id: &Name, exit: &Name| exit == EACH && graph.nodes.get(id).is_some_and(Node::has_rounds);
        let trunk = graph.reach(&graph.entry, |id, exit| !is_round(id, exit) && is_instant(id, exit));
        let loose_ends = Vec::from_iter(trunk.iter().flat_map(|id| {
            let node = &graph.nodes[*id];
            let is_loose = move |exit: &Name| {
                exit != Traits::REFUSED && node.next.get(exit).is_none_or(|next| !graph.nodes.contains_key(next))
            };
            // A merge knows no script's exits.
            let is_unknown = node.next.is_empty() && node.asset().is_some();
            let exits = Some(node.exits(library)).filter(|exits| !(exits.is_empty() && is_unknown));
            exits.unwrap_or_else(|| vec![Traits::DONE.into()]).into_iter().filter(is_loose).map(move |exit| (*id, exit))
        }));
        if trunk.is_empty() || loose_ends.iter().any(|(id, exit)| !is_round(id, exit) && is_instant(id, exit)) {
            exits.insert(Traits::DONE.into());
        }
        self.instant_exits.insert(key, exits);
    }
}

/// For each node, its exits and where they lead.
pub(super) type Wires<'a> = BTreeMap<&'a Name, Vec<(&'a Name, &'a Name)>>;

/// Drops the nodes that no ring leads to, which in a sound graph is all of them.
pub(super) fn trim(wires: &mut Wires<'_>) {
    let mut arrivals = BTreeMap::from_iter(wires.keys().map(|id| (*id, 0_usize)));
    wires.values().flatten().for_each(|(_, to)| *arrivals.entry(to).or_default() += 1);
    let mut free = Vec::from_iter(arrivals.iter().filter(|(_, count)| **count == 0).map(|(id, _)| *id));
    while let Some(id) = free.pop() {
        for (_, to) in wires.remove(id).unwrap_or_default() {
            let count = arrivals.entry(to).or_default();
            *count -= 1;
            free.extend((*count == 0).then_some(to));
        }
    }
}

/// The nodes and exits of a shortest way, without its end.
fn way<'a>(wires: &Wires<'a>, from: &'a Name, to: &'a Name) -> Option<Vec<(&'a Name, &'a Name)>> {
    let (mut came_by, mut waiting) = (BTreeMap::from([(from, None)]), VecDeque::from([from]));
    while !came_by.contains_key(to) {
        let id = waiting.pop_front()?;
        for &(exit, next) in wires.get(id).into_iter().flatten() {
            came_by.entry(next).or_insert_with(|| {
                waiting.push_back(next);
                Some((id, exit))
            });
        }
    }
    let mut steps = Vec::from_iter(std::iter::successors(came_by[to], |(id, _)| came_by[id]));
    steps.reverse();
    Some(steps)
}
