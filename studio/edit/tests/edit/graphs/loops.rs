use loam_scene::graph::{GraphEdit, MessageGraph, Node, find_loops};
use loam_scene::{AssetKind, MessageKind, MessageValue, Name};

use super::{OPEN, add, remove, wire};
use crate::studio::{Studio, assert_mentions};

#[test]
fn a_wire_that_closes_a_loop_is_refused_unless_the_loop_waits_or_counts() {
    let mut studio = Studio::new();
    studio.put_graph(
        "G",
        "{ nodes = { { kind = 'Use' }, { kind = 'Branch', fields = { field = 'active' } }, { kind = 'Move' } } }",
    );
    let before = studio.snapshot();
    let refusal = studio.edit_graph("G", [add("d", "Delay"), wire("3", "Done", "1")]).unwrap_err();
    assert_mentions(refusal, &["no delay and no bound: Use → Branch (Yes) → Move → Use"]);
    assert_mentions(studio.edit_graph("G", [wire("1", "Refused", "1")]).unwrap_err(), &["Use (Refused) → Use"]);
    studio.snapshot().assert_same(&before);

    studio.edit_graph("G", [add("d", "Delay"), wire("3", "Done", "d"), wire("d", "Done", "1")]).unwrap();
    let instant = GraphEdit::SetMessage { node: "d".into(), message: MessageValue::new(MessageKind::built_in("Push")) };
    assert_mentions(studio.edit_graph("G", [instant]).unwrap_err(), &["Push"]);
    studio.edit_graph("G", [add("r", "Repeat"), wire("2", "No", "r"), wire("r", "Each", "1")]).unwrap();
    assert_mentions(studio.edit_graph("G", [wire("r", "Done", "1")]).unwrap_err(), &["Branch (No) → Repeat"]);
    assert_eq!(studio.problems(), [""; 0]);
}

#[test]
fn a_loop_is_followed_through_nested_graphs() {
    let mut studio = Studio::new();
    studio.put_graph("Open", OPEN);
    studio.put_graph("Again", "{ nodes = { { kind = 'Push' }, { kind = 'Open', next = 1 } } }");
    let words = ["in 'Graphs/Again'", "Push → Open → Push"];
    assert_mentions(studio.edit_graph("Open", [wire("lift", "Done", "use")]).unwrap_err(), &words);
    assert_mentions(studio.edit_graph("Open", [remove("wait")]).unwrap_err(), &words);
    assert_mentions(studio.try_graph("Open", "{}").unwrap_err(), &words);

    let again = Node::new(MessageValue::new(MessageKind::Asset(studio.asset("Graphs/Again"))), glam::Vec2::ZERO);
    studio.edit_graph("Open", [GraphEdit::AddNodes(vec![("again".into(), again)])]).unwrap();
    assert_mentions(
        studio.edit_graph("Open", [wire("lift", "Refused", "again")]).unwrap_err(),
        &["Open → Again → Open"],
    );
    studio.edit_graph("Open", [wire("use", "Done", "again")]).unwrap();
    assert_eq!(studio.problems(), [""; 0]);
}

#[test]
fn only_the_exits_that_a_nested_graph_reaches_at_once_count() {
    let mut studio = Studio::new();
    let ask = "{ entry = 'if', nodes = {
        ['if'] = { kind = 'Branch', next = { Yes = 'wait', No = 'quick' } }, wait = { kind = 'Delay', next = 'slow' },
        slow = { kind = 'Exit', fields = { name = 'Slow' } }, quick = { kind = 'Exit', fields = { name = 'Quick' } },
    } }";
    studio.put_graph("Ask", ask);
    studio.put_graph("Poll", "{ nodes = { { kind = 'Ask', next = { Slow = 1 } } } }");
    assert_mentions(studio.edit_graph("Poll", [wire("1", "Quick", "1")]).unwrap_err(), &["Ask (Quick) → Ask"]);
}

#[test]
fn graphs_nest_sixteen_deep_and_a_wide_tower_is_measured_without_visiting_each_way() {
    let mut studio = Studio::new();
    studio.put_graph("G1", "{}");
    let tower = |level: usize| format!("{{ nodes = {{ {} }} }}", format!("{{ kind = 'G{}' }},", level - 1).repeat(8));
    (2..=16).for_each(|level| _ = studio.put_graph(&format!("G{level}"), &tower(level)));
    assert_mentions(studio.try_graph("G17", &tower(17)).unwrap_err(), &["more than 16 deep"]);
}

/// Whether some run, with every node free to take any exit, goes on for longer than one without a loop could.
fn can_spin(graph: &MessageGraph) -> bool {
    let mut places = Vec::from_iter(graph.nodes.keys());
    for _ in 0..=graph.nodes.len() {
        let nodes = places.iter().map(|id| &graph.nodes[*id]);
        let onwards = nodes.flat_map(|node| {
            let is_open = |exit: &Name| exit != "Each" && (exit == "Refused" || !node.is("Delay"));
            node.next.iter().filter(move |(exit, _)| is_open(exit)).map(|(_, next)| next)
        });
        places = Vec::from_iter(std::collections::BTreeSet::from_iter(onwards));
    }
    !places.is_empty()
}

#[test]
fn a_random_wire_is_refused_exactly_when_a_run_could_spin() {
    let mut studio = Studio::new();
    studio.create("G", AssetKind::Graph);
    let (library, mut random, mut refused) = (&**studio.assets(), fastrand::Rng::with_seed(9), 0);
    for _ in 0..40 {
        let kinds = (0..7).map(|id| add(&id.to_string(), random.choice(["Use", "Branch", "Delay", "Repeat"]).unwrap()));
        let mut graph = kinds.fold(MessageGraph::default(), |graph, edit| graph.edited(&edit, None, library).unwrap());
        for _ in 0..20 {
            let [from, to] = [(); 2].map(|()| random.usize(..7).to_string());
            let exit = random.choice(graph.nodes[from.as_str()].exits(library)).unwrap();
            let mut forced = graph.clone();
            forced.nodes.get_mut(from.as_str()).unwrap().next.insert(exit.clone(), to.as_str().into());
            let edited = graph.edited(&wire(&from, &exit, &to), None, library);
            assert_eq!([edited.is_err(), !find_loops(&forced, None, library).is_empty()], [can_spin(&forced); 2]);
            refused += usize::from(edited.is_err());
            graph = edited.unwrap_or(graph);
            assert_eq!(MessageGraph::from_values(&graph.to_values()), graph);
        }
    }
    assert!((50..700).contains(&refused), "{refused}");
}
