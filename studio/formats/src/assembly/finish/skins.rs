use glam::{Affine3A, DAffine3};
use loam_scene::{Influence, Skin};

use crate::Model;

/// Gives each skin the pose that it has on the first node that shows it, or else the pose in which it was bound.
pub(super) fn place_rest_joints(model: &mut Model) {
    if model.meshes.iter().all(|mesh| mesh.data.skin.is_none()) {
        return;
    }
    let mut world: Vec<DAffine3> = Vec::with_capacity(model.nodes.len());
    let mut first_nodes = vec![None; model.meshes.len()];
    for (index, node) in model.nodes.iter().enumerate() {
        world.push(node.parent.map_or(DAffine3::IDENTITY, |parent| world[parent]) * node.transform.precise_matrix());
        if let Some(mesh) = node.mesh.filter(|_| !node.joints.is_empty()) {
            first_nodes[mesh].get_or_insert(index);
        }
    }
    let finite = |matrix: Affine3A| if matrix.is_finite() { matrix } else { Affine3A::IDENTITY };
    for (mesh, first_node) in model.meshes.iter_mut().zip(first_nodes) {
        let Some(skin) = &mut mesh.data.skin else { continue };
        skin.rest_joints = match first_node {
            Some(node) => {
                // A flattened node has no point of view, so the world's stands in.
                let to_node = Some(world[node].inverse()).filter(|inverse| inverse.as_affine3a().is_finite());
                let to_node = to_node.unwrap_or(DAffine3::IDENTITY);
                model.nodes[node].joints.iter().map(|joint| finite((to_node * world[*joint]).as_affine3a())).collect()
            }
            None => skin.inverse_binds.iter().map(|bind| finite(bind.inverse())).collect(),
        };
    }
}

/// Leaves each vertex no more influences than the busiest needs, and tells whether any had no weight at all.
pub(super) fn tidy_influences(skin: &mut Skin) -> bool {
    let (each, joints) = (skin.influences_per_vertex.max(1), skin.inverse_binds.len());
    let (mut most_used, mut has_weightless) = (1, false);
    for influences in skin.influences.chunks_exact_mut(each) {
        let first_joint = Some(influences[0].joint).filter(|joint| (*joint as usize) < joints).unwrap_or(0);
        let used = normalize(influences);
        if used == 0 {
            influences[0] = Influence { joint: first_joint, weight: 1.0 };
        }
        has_weightless |= used == 0;
        most_used = most_used.max(used);
    }
    if most_used < each {
        skin.influences = skin.influences.chunks_exact(each).flat_map(|all| &all[..most_used]).copied().collect();
        skin.influences_per_vertex = most_used;
    }
    has_weightless
}

/// Names each joint once, the heaviest first, with weights that add up to 1. Gives how many have a weight.
fn normalize(influences: &mut [Influence]) -> usize {
    let counts = |influence: &Influence| influence.weight > 0.0 && influence.weight.is_finite();
    let total: f64 = influences.iter().filter(|it| counts(it)).map(|influence| f64::from(influence.weight)).sum();
    influences.sort_unstable_by_key(|influence| influence.joint);
    let mut used = 0;
    for index in 0..influences.len() {
        let influence = std::mem::take(&mut influences[index]);
        if !counts(&influence) {
            continue;
        }
        if used == 0 || influences[used - 1].joint != influence.joint {
            influences[used].joint = influence.joint;
            used += 1;
        }
        influences[used - 1].weight += (f64::from(influence.weight) / total) as f32;
    }
    influences[..used].sort_by(|a, b| b.weight.total_cmp(&a.weight));
    used
}
