//! Random edits of graphs that nest each other.

use std::collections::BTreeSet;

use fastrand::Rng;
use glam::Vec2;
use loam_scene::graph::{GraphEdit, Node, Source, check, find_loops};
use loam_scene::{AssetKind, Field, Key, Library, MessageKind, MessageValue, Name, Value};
use loam_team::{ConflictKind, Side};

use super::state::State;
use super::{Fork, key};

const GRAPHS: [Key; 2] = [key(200), key(201)];

fn any_message(random: &mut Rng) -> MessageValue {
    let names = ["Push", "Push", "Branch", "Delay", "Repeat"].map(MessageKind::built_in);
    MessageValue::new(random.choice(Vec::from_iter(names.into_iter().chain(GRAPHS.map(MessageKind::Asset)))).unwrap())
}

/// Tries some edits, and keeps those that the editor would allow. The ids that it makes start with `author`.
fn edit<'a>(state: &'a mut State, random: &mut Rng, author: &str, count: usize) -> &'a mut State {
    for number in 0..count {
        let asset = random.choice(GRAPHS).unwrap();
        let (graph, new) = (state.graph(asset).unwrap(), Name::from(format!("{author}{number}")));
        let [node, other] = [(); 2].map(|()| random.choice(graph.nodes.keys()).cloned().unwrap_or_default());
        let parameter = random.choice(graph.parameters.keys()).cloned().unwrap_or(new.clone());
        let exits = graph.nodes.get(&node).map(|node| node.exits(state)).unwrap_or_default();
        let (exit, name) = (random.choice(exits).unwrap_or_default(), random.choice(["a", "b", "c"]).unwrap());
        let edit = match random.usize(..if author == "base" { 12 } else { 20 }) {
            0..=2 => GraphEdit::AddNodes(vec![(new, Node::new(any_message(random), Vec2::ZERO))]),
            3 => GraphEdit::SetParameter { id: new, field: Field::number(name, 0.0) },
            4 => GraphEdit::Bind { node, field: "away".into(), source: Some(Source::Parameter(parameter)) },
            5..=11 => GraphEdit::Wire { from: node, exit, to: Some(other) },
            12 | 13 => GraphEdit::RemoveNodes(vec![node]),
            14 => GraphEdit::RemoveParameter(parameter),
            15 => GraphEdit::SetParameter { id: parameter, field: Field::number(name, 1.0) },
            16 => GraphEdit::SetMessage { node, message: any_message(random) },
            17 => GraphEdit::MoveNodes(vec![(node, Vec2::new(random.f32(), 0.0))]),
            18 => GraphEdit::SetEntry(Some(node)),
            _ => GraphEdit::SetField { node, path: vec!["away".into()], value: Some(Value::Number(random.f64())) },
        };
        let Ok(edited) = graph.edited(&edit, Some(asset), state) else { continue };
        let mut next = state.clone();
        next.change(asset, |item| item.values = edited.to_values());
        if GRAPHS.iter().all(|key| find_loops(&next.graph(*key).unwrap(), Some(*key), &next).is_empty()) {
            *state = next;
        }
    }
    state
}

#[test]
fn any_edits_of_graphs_merge_into_sound_ones_and_lose_nothing_unasked() {
    let (mut kinds, mut clean) = (BTreeSet::new(), 0);
    for seed in 0..400 {
        let (mut random, mut base) = (Rng::with_seed(seed), State::sample());
        base.create(GRAPHS[0], None, "Outer", AssetKind::Graph).create(GRAPHS[1], None, "Inner", AssetKind::Graph);
        edit(&mut base, &mut random, "base", 30);
        let (mut ann, mut bob) = (random.fork(), random.fork());
        let fork = Fork::new(&base, |it| edit(it, &mut ann, "ann", 8), |it| edit(it, &mut bob, "bob", 8));
        let (merged, conflicts) = fork.settle(|_| if random.bool() { Side::Mine } else { Side::Theirs });
        kinds.extend(conflicts.iter().map(|conflict| conflict.kind as usize));
        clean += usize::from(conflicts.is_empty());
        for asset in GRAPHS {
            let [old, mine, theirs, graph] =
                [&base, &fork.mine, &fork.theirs, &merged].map(|it| it.graph(asset).unwrap());
            let errors = Vec::from_iter(check(&graph, Some(asset), &merged).into_iter().filter(|it| it.is_error));
            assert_eq!(errors, [], "seed {seed}");
            for (id, node) in mine.nodes.iter().chain(&theirs.nodes).filter(|_| conflicts.is_empty()) {
                let before = old.nodes.get(id).cloned().unwrap_or_default();
                let is_deleted =
                    old.nodes.contains_key(id) && !(mine.nodes.contains_key(id) && theirs.nodes.contains_key(id));
                assert_eq!(graph.nodes.contains_key(id), !is_deleted, "seed {seed}");
                assert!(node.message == before.message || graph.nodes[id].message == node.message, "seed {seed}");
                for (exit, next) in node.next.iter().filter(|(exit, next)| before.next.get(*exit) != Some(next)) {
                    assert_eq!(graph.nodes[id].next.get(exit), Some(next), "seed {seed}");
                }
            }
        }
    }
    use ConflictKind::{Cycle, DeleteAgainstEdit, Field, ReferenceToDeleted, SamePath};
    assert_eq!(kinds, [Field, DeleteAgainstEdit, Cycle, ReferenceToDeleted, SamePath].map(|kind| kind as usize).into());
    assert!(clean > 20, "{clean}");
}
