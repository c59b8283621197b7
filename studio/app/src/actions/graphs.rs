//! What can be done with a graph and its selected nodes, from the canvas, the grid or the Edit menu.

use glam::Vec2;
use loam_edit::{Command, Transaction};
use loam_scene::graph::{GraphEdit, MessageGraph, Node, new_id};
use loam_scene::{AssetKind, Key, Library, Name};

use crate::looks::counted;
use crate::session::{Context, Edit, NodeSelection, ViewRequest};

pub(crate) const FOLDER: &str = "Graphs";
/// How far a copy lies from its original.
const ASIDE: Vec2 = Vec2::new(30.0, 40.0);

/// One step, named `label`, in which either every edit is made or none.
pub(crate) fn edit(label: impl Into<String>, graph: Key, edits: Vec<GraphEdit>) -> Command {
    Command::new(label, move |transaction| transaction.edit_graph(graph, &edits))
}

/// Makes a graph under this name, or under a numbered one if a message or an asset beside it has that.
pub(crate) fn create(transaction: &mut Transaction<'_>, parent: Option<Key>, name: &str) -> loam_edit::Result<Key> {
    let assets = transaction.assets().clone();
    let mut names = (1..).map(|number| if number == 1 { name.to_owned() } else { format!("{name} {number}") });
    let free = names.find(|name| assets.find_message(name).is_none() && assets.free_name(parent, name) == *name);
    transaction.create(parent, free.as_deref().unwrap_or(name), AssetKind::Graph)
}

pub(crate) fn select(cx: &Context<'_>, graph: Key, nodes: Vec<Name>) {
    cx.request(Edit::SelectNodes(NodeSelection { graph, nodes }));
}

/// How the name of a step speaks of these nodes.
pub(crate) fn subject(cx: &Context<'_>, graph: &MessageGraph, nodes: &[Name]) -> String {
    if let [only] = nodes { graph.label(only, cx.assets()) } else { counted(nodes.len(), "node", "nodes") }
}

pub(super) fn has_nodes(cx: &Context<'_>) -> bool {
    cx.session.graphs.selection.as_ref().is_some_and(|selection| !selection.nodes.is_empty())
}

pub(super) fn has_graph(cx: &Context<'_>) -> bool {
    cx.session.graphs.selection.is_some()
}

/// `verb` is "Delete" or "Cut".
pub(super) fn delete(cx: &Context<'_>, verb: &str) {
    on_nodes(cx, |key, graph, nodes| {
        cx.request(edit(
            format!("{verb} {}", subject(cx, graph, nodes)),
            key,
            vec![GraphEdit::RemoveNodes(nodes.into())],
        ));
    });
}

pub(super) fn duplicate(cx: &Context<'_>) {
    on_nodes(cx, |key, graph, nodes| {
        add_copies(cx, format!("Duplicate {}", subject(cx, graph, nodes)), key, graph, &gathered(graph, nodes));
    });
}

pub(super) fn copy(cx: &Context<'_>) {
    on_nodes(cx, |_, graph, nodes| {
        cx.request(Edit::CopyNodes(gathered(graph, nodes)));
        cx.request(ViewRequest::CopyText(subject(cx, graph, nodes)));
    });
}

pub(super) fn paste(cx: &Context<'_>) {
    if let Some((selection, graph)) = selected(cx) {
        let copied = &cx.session.graphs.copied;
        add_copies(cx, format!("Paste {}", counted(copied.len(), "node", "nodes")), selection.graph, &graph, copied);
    }
}

/// Selects every node, or none.
pub(super) fn select_all(cx: &Context<'_>, all: bool) {
    if let Some((selection, graph)) = selected(cx) {
        select(cx, selection.graph, graph.nodes.keys().filter(|_| all).cloned().collect());
    }
}

fn selected<'a>(cx: &Context<'a>) -> Option<(&'a NodeSelection, std::sync::Arc<MessageGraph>)> {
    let selection = cx.session.graphs.selection.as_ref()?;
    Some((selection, cx.assets().graph(selection.graph)?))
}

fn on_nodes(cx: &Context<'_>, act: impl FnOnce(Key, &MessageGraph, &[Name])) {
    if let Some((selection, graph)) = selected(cx).filter(|_| has_nodes(cx)) {
        act(selection.graph, &graph, &selection.nodes);
    }
}

fn gathered(graph: &MessageGraph, nodes: &[Name]) -> Vec<(Name, Node)> {
    nodes.iter().filter_map(|id| Some((id.clone(), graph.nodes.get(id)?.clone()))).collect()
}

/// The copies keep the wires among themselves.
fn add_copies(cx: &Context<'_>, label: String, key: Key, graph: &MessageGraph, originals: &[(Name, Node)]) {
    let ids = std::collections::BTreeMap::from_iter(originals.iter().map(|(id, _)| (id, new_id())));
    let Some((_, first)) = originals.first() else { return };
    let mut shifts = (0..=graph.nodes.len()).map(|times| ASIDE * times as f32);
    let shift = shifts.find(|shift| graph.nodes.values().all(|node| node.at != first.at + *shift)).unwrap_or(ASIDE);
    let copies = Vec::from_iter(originals.iter().map(|(id, node)| {
        let next = node.next.iter().filter_map(|(exit, next)| Some((exit.clone(), ids.get(next)?.clone()))).collect();
        (ids[id].clone(), Node { at: node.at + shift, next, ..node.clone() })
    }));
    cx.request(edit(label, key, vec![GraphEdit::AddNodes(copies)]));
    cx.request(ViewRequest::OpenGraph(key, ids.into_values().collect()));
}
