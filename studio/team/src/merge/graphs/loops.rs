//! Loops with no delay and no bound that neither side has, but that their changes to graphs make together.

use std::collections::BTreeSet;

use loam_scene::graph::{Loop, MessageGraph, find_loops};
use loam_scene::{AssetKind, Key, Library};

use crate::Item;
use crate::describe::one_line;
use crate::graphs::Graphs;
use crate::merge::judge::{Judge, Question};
use crate::merge::references::Thing;
use crate::merge::table::Merged;
use crate::merge::{ConflictKind, ConflictSide, Side};

/// Settling one loop can close another. What is left after so many is for `check` to report.
const MOST_LOOPS: usize = 64;

pub(in crate::merge) fn break_loops(merged: &mut Merged<'_>, judge: &Judge<'_>) {
    let table = merged.table;
    let is_graph = |key: &Key| table.kind(*key) == Some(AssetKind::Graph);
    let touched = Vec::from_iter(table.items.keys().copied().filter(is_graph));
    if !Side::BOTH.into_iter().all(|side| touched.iter().any(|key| table.items[key].is_changed(side))) {
        return;
    }
    let all = BTreeSet::from_iter(table.base.of_kind(AssetKind::Graph).into_iter().chain(touched));
    let sides = Side::BOTH.map(|side| Graphs::around(all.iter().copied(), |key| table.item(side, key)));
    let mut settled = Vec::new();
    for _ in 0..MOST_LOOPS {
        let graphs = Graphs::around(all.iter().copied(), |key| merged.item(key));
        let new_loop = |key: &Key| {
            let mut loops = loops_in(&graphs, *key);
            loops.retain(|found| !settled.contains(&(*key, found.steps.clone())));
            Some((*key, Loop::new_among(loops, || sides.iter().flat_map(|side| loops_in(side, *key)).collect())?))
        };
        let Some((key, found)) = all.iter().find_map(new_loop) else { return };
        let remedies = sides.each_ref().map(|side| remedy(&graphs, side, key, &found));
        let chosen = judge.ask(Question {
            kind: ConflictKind::Cycle,
            about: Thing::Asset(key),
            place: &found.steps,
            values: [&remedies[0].1, &remedies[1].1],
            what: format!("the two sides together make a loop with no delay and no bound: {}", found.path),
            sides: remedies.each_ref().map(|(summary, _)| ConflictSide::saying(summary)),
        });
        for (key, graph) in &remedies[chosen].1 {
            if let Some(item) = merged.item(*key) {
                merged.put_item(*key, Item { values: graph.to_values(), ..Item::clone(&item) });
            }
        }
        settled.push((key, found.steps));
    }
}

fn loops_in(graphs: &Graphs, key: Key) -> Vec<Loop> {
    graphs.graph(key).map(|graph| find_loops(&graph, Some(key), graphs)).unwrap_or_default()
}

/// How a side does without the loop, in words and as the graphs that change: by its own wires where they differ, and
/// otherwise by its own version of each graph that the loop may pass through.
fn remedy(merged: &Graphs, side: &Graphs, key: Key, found: &Loop) -> (String, Vec<(Key, MessageGraph)>) {
    let [present, own] = [merged, side].map(|graphs| graphs.graph(key).unwrap_or_default());
    let (mut graph, mut undone) = (MessageGraph::clone(&present), Vec::new());
    for (id, exit) in found.steps.iter().filter_map(|(id, exit)| Some((id, exit.as_ref()?))) {
        let (Some(node), Some(own)) = (graph.nodes.get_mut(id), own.nodes.get(id)) else { continue };
        if node.next.get(exit) != own.next.get(exit) {
            node.next.remove(exit);
            let next = own.next.get(exit).filter(|next| present.nodes.contains_key(*next));
            node.next.extend(next.map(|next| (exit.clone(), next.clone())));
            let end = next.map_or("nothing".into(), |next| present.label(next, merged));
            undone.push(one_line(&format!("{} ({exit}) leads to {end}", present.label(id, merged))));
        }
    }
    if !undone.is_empty() {
        return (undone.join(", "), vec![(key, graph)]);
    }
    let (mut within, mut waiting) = (BTreeSet::from([key]), Vec::new());
    waiting.extend(found.steps.iter().filter_map(|(id, _)| present.nodes.get(id)?.asset()));
    while let Some(inner) = waiting.pop() {
        let graph = within.insert(inner).then(|| merged.graph(inner)).flatten();
        waiting.extend(graph.iter().flat_map(|graph| graph.nodes.values().filter_map(|node| node.asset())));
    }
    let differs = |key: Key| {
        Some((key, MessageGraph::clone(&*side.graph(key).filter(|own| Some(own) != merged.graph(key).as_ref())?)))
    };
    let graphs = Vec::from_iter(within.into_iter().filter_map(differs));
    let names = Vec::from_iter(graphs.iter().map(|(key, _)| one_line(&side.path(*key))));
    (format!("the other side's changes to {} are dropped", names.join(", ")), graphs)
}
