//! The document's nodes as a checked forest. Nothing here recurses, so depth costs no stack.

use std::mem::replace;

use super::document::{Document, Node, Whole};
use super::{Result, entry, within};
use crate::DecodeError;
use crate::assembly::warnings::Warnings;

pub(super) struct Hierarchy {
    /// The nodes of the default scene, depth first.
    pub(super) scene: Vec<usize>,
    /// The joints of the scene's skins that are not in it, and their ancestors, depth first.
    pub(super) outside_joints: Vec<usize>,
    /// For each of the document's nodes.
    pub(super) parents: Vec<Option<usize>>,
}

impl Hierarchy {
    pub(super) fn of(document: &Document, warnings: &mut Warnings) -> Result<Self> {
        let nodes = &document.nodes;
        let mut parents = parents(nodes)?;
        let roots: Vec<_> = (0..nodes.len()).filter(|node| parents[*node].is_none()).collect();
        let all = depth_first(nodes, &roots);
        refuse_cycle(&all, &parents)?;

        let scene_roots = match default_scene(document, warnings)? {
            Some(listed) => topmost(listed, &all, &parents),
            None => roots,
        };
        scene_roots.iter().for_each(|root| parents[*root] = None);
        let scene = depth_first(nodes, &scene_roots);
        Ok(Self { outside_joints: outside_joints(document, &scene, all, &parents)?, scene, parents })
    }
}

fn outside_joints(
    document: &Document,
    scene: &[usize],
    mut all: Vec<usize>,
    parents: &[Option<usize>],
) -> Result<Vec<usize>> {
    let (mut is_wanted, mut is_skin_seen) = (vec![false; parents.len()], vec![false; document.skins.len()]);
    scene.iter().for_each(|node| is_wanted[*node] = true);
    for &node in scene {
        let Some((_, skin)) = document.nodes[node].mesh.zip(document.nodes[node].skin) else { continue };
        let joints = &entry(&document.skins, "skins", skin).map_err(within("nodes", node))?.joints;
        if replace(&mut is_skin_seen[skin.0], true) {
            continue;
        }
        for &joint in joints {
            entry(&document.nodes, "nodes", joint).map_err(within("skins", skin.0))?;
            let mut next = Some(joint.0);
            while let Some(node) = next.filter(|node| !replace(&mut is_wanted[*node], true)) {
                next = parents[node];
            }
        }
    }
    scene.iter().for_each(|node| is_wanted[*node] = false);
    all.retain(|node| is_wanted[*node]);
    Ok(all)
}

fn parents(nodes: &[Node]) -> Result<Vec<Option<usize>>> {
    let mut parents = vec![None; nodes.len()];
    for (parent, node) in nodes.iter().enumerate() {
        for &child in &node.children {
            entry(nodes, "nodes", child).map_err(within("nodes", parent))?;
            if let Some(other) = parents[child.0].replace(parent).filter(|other| *other != parent) {
                let cause =
                    format!("it is a child of both nodes[{other}] and nodes[{parent}], but may have one parent");
                return Err(within("nodes", child.0)(DecodeError::new(cause)));
            }
        }
    }
    Ok(parents)
}

fn depth_first(nodes: &[Node], roots: &[usize]) -> Vec<usize> {
    let mut is_visited = vec![false; nodes.len()];
    let mut waiting: Vec<_> = roots.iter().rev().copied().collect();
    let mut order = Vec::new();
    while let Some(node) = waiting.pop() {
        if !replace(&mut is_visited[node], true) {
            order.push(node);
            waiting.extend(nodes[node].children.iter().rev().map(|child| child.0));
        }
    }
    order
}

/// A node that no root reaches hangs from a cycle.
fn refuse_cycle(reached: &[usize], parents: &[Option<usize>]) -> Result<()> {
    let mut is_reached = vec![false; parents.len()];
    reached.iter().for_each(|node| is_reached[*node] = true);
    let stranded = is_reached.iter().position(|is_reached| !is_reached);
    match std::iter::successors(stranded, |node| parents[*node]).nth(parents.len()) {
        Some(node) => Err(within("nodes", node)(DecodeError::new("it is its own ancestor"))),
        None => Ok(()),
    }
}

fn default_scene<'a>(document: &'a Document, warnings: &mut Warnings) -> Result<Option<&'a [Whole]>> {
    if document.scenes.is_empty() {
        return Ok(None);
    }
    let index = document.scene.unwrap_or_default();
    let scene = entry(&document.scenes, "scenes", index).map_err(|error| error.within("scene"))?;
    for &node in &scene.nodes {
        entry(&document.nodes, "nodes", node).map_err(within("scenes", index.0))?;
    }
    if document.scenes.len() > 1 {
        warnings.add(format_args!(
            "of {} scenes only the default, scenes[{}], was read",
            document.scenes.len(),
            index.0
        ));
    }
    Ok(Some(&scene.nodes))
}

/// A scene should list only roots, but some list their descendants too.
fn topmost(listed: &[Whole], parents_first: &[usize], parents: &[Option<usize>]) -> Vec<usize> {
    let mut is_in_scene = vec![false; parents.len()];
    listed.iter().for_each(|node| is_in_scene[node.0] = true);
    for &node in parents_first {
        is_in_scene[node] |= parents[node].is_some_and(|parent| is_in_scene[parent]);
    }
    listed.iter().map(|node| node.0).filter(|node| parents[*node].is_none_or(|parent| !is_in_scene[parent])).collect()
}
