//! The document's nodes as a checked forest. Nothing here recurses, so depth costs no stack.

use glam::{DAffine3, DMat4, Quat, Vec4};
use loam_scene::Transform;

use super::document::{Document, Node, Whole};
use super::{Result, entry, within};
use crate::DecodeError;
use crate::warnings::Warnings;

/// Every list but `scene` goes by the document's node indices.
pub(super) struct Hierarchy {
    /// The nodes of the default scene, depth first.
    pub(super) scene: Vec<usize>,
    pub(super) parents: Vec<Option<usize>>,
    pub(super) transforms: Vec<Transform>,
    /// Also for nodes outside the scene, since a joint may be one.
    pub(super) world_matrices: Vec<DAffine3>,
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

        let mut transforms = vec![Transform::IDENTITY; nodes.len()];
        let mut world_matrices = vec![DAffine3::IDENTITY; nodes.len()];
        for node in all {
            transforms[node] = transform(&nodes[node], node, warnings).map_err(within("nodes", node))?;
            let above = parents[node].map_or(DAffine3::IDENTITY, |parent| world_matrices[parent]);
            world_matrices[node] = above * transforms[node].precise_matrix();
        }
        Ok(Self { scene: depth_first(nodes, &scene_roots), parents, transforms, world_matrices })
    }
}

/// Refuses what is not finite, and makes the rotation a unit quaternion.
pub(super) fn checked_transform(position: [f32; 3], rotation: [f32; 4], scale: [f32; 3]) -> Result<Transform> {
    if !position.iter().chain(&rotation).chain(&scale).all(|number| number.is_finite()) {
        return Err(DecodeError::new("its transform holds a number that is not finite or is too large"));
    }
    let rotation = match Vec4::from(rotation) {
        unit if (unit.length() - 1.0).abs() < 1e-6 => Quat::from_vec4(unit),
        other => other.try_normalize().map_or(Quat::IDENTITY, Quat::from_vec4),
    };
    Ok(Transform { position: position.into(), rotation, scale: scale.into() })
}

fn transform(node: &Node, index: usize, warnings: &mut Warnings) -> Result<Transform> {
    // Some exporters write an identity matrix beside the parts.
    let Some(matrix) = node.matrix.as_deref().map(DMat4::from_cols_array).filter(|m| *m != DMat4::IDENTITY) else {
        let rotation = node.rotation.unwrap_or(Quat::IDENTITY.into());
        return checked_transform(node.translation, rotation, node.scale.unwrap_or([1.0; 3]));
    };
    let (fitted, sheared) = Transform::IDENTITY.refitted(DAffine3::from_mat4(matrix));
    if sheared {
        warnings.add(format_args!("nodes[{index}]: its matrix has shear, which was dropped"));
    }
    checked_transform(fitted.position.into(), fitted.rotation.into(), fitted.scale.into())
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
        if !std::mem::replace(&mut is_visited[node], true) {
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
