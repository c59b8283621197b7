//! Whatever a file held, nothing that is inconsistent or not finite reaches a project.

use loam_scene::MeshData;

use super::Result;
use crate::{DecodeError, Model};

/// Checks nodes and clips, and every index from one of the model's lists into another.
pub(super) fn links(model: &Model) -> Result<()> {
    for (index, node) in model.nodes.iter().enumerate() {
        let place = ("node", node.name.as_str());
        let has_targets = node.parent.is_none_or(|parent| parent < index)
            && node.mesh.is_none_or(|mesh| mesh < model.meshes.len())
            && node.joints.iter().all(|joint| *joint < model.nodes.len());
        require(has_targets, place, "it refers to a node or mesh that does not exist")?;
        let skin = node.mesh.and_then(|mesh| model.meshes[mesh].data.skin.as_ref());
        let joints = skin.map_or(0, |skin| skin.inverse_binds.len());
        require([0, joints].contains(&node.joints.len()), place, "its joints do not match its mesh's skin")?;
        let is_finite = node.transform.precise_matrix().is_finite() && all_finite(&node.weights);
        require(is_finite, place, "its transform or morph weights hold a number that is not finite")?;
    }
    for mesh in &model.meshes {
        let fit = mesh.materials.len() == mesh.data.parts.len() + mesh.data.strokes.len()
            && mesh.materials.iter().flatten().all(|material| *material < model.materials.len());
        require(fit, ("mesh", &mesh.name), "its materials do not match its parts")?;
    }
    for material in &model.materials {
        let exist = material.textures.iter().all(|(_, texture)| *texture < model.textures.len());
        require(exist, ("material", &material.name), "it refers to a texture that does not exist")?;
    }
    for clip in &model.clips {
        let is_sound = all_finite(&[clip.start, clip.end])
            && clip.tracks.iter().all(|track| track.node < model.nodes.len() && track.is_consistent());
        require(is_sound, ("clip", &clip.name), "its keys are out of order, incomplete or not finite")?;
    }
    Ok(())
}

pub(super) fn mesh(mesh: &MeshData) -> Result<()> {
    let morphs_ascend = mesh.morphs.iter().all(|morph| morph.vertices.is_sorted_by(|a, b| a < b));
    if !mesh.is_consistent() || !morphs_ascend {
        return Err(DecodeError::new("it refers to a vertex or joint that does not exist"));
    }
    if let Some(vertex) = mesh.vertices.iter().position(|vertex| !all_finite(&vertex.position)) {
        return Err(DecodeError::new(format!("the position of vertex {vertex} is not finite")));
    }
    if let Some(joint) = mesh.skin.iter().flat_map(|skin| &skin.inverse_binds).position(|bind| !bind.is_finite()) {
        return Err(DecodeError::new(format!("the inverse bind matrix of joint {joint} is not finite")));
    }
    mesh.morphs.iter().try_for_each(|morph| {
        let parts = [&[morph.weight], morph.positions.as_flattened(), morph.normals.as_flattened()];
        require(parts.into_iter().all(all_finite), ("morph target", &morph.name), "it is not finite")
    })
}

/// Tells whether any texture coordinate had to be reset.
pub(super) fn mend_coordinates(mesh: &mut MeshData) -> bool {
    let uvs = mesh.vertices.iter_mut().map(|vertex| &mut vertex.uv).chain(&mut mesh.second_uvs);
    let mut is_mended = false;
    for number in uvs.flatten().filter(|number| !number.is_finite()) {
        (*number, is_mended) = (0.0, true);
    }
    is_mended
}

fn all_finite(numbers: &[f32]) -> bool {
    numbers.iter().all(|number| number.is_finite())
}

fn require(holds: bool, (kind, name): (&str, &str), cause: &str) -> Result<()> {
    if holds { Ok(()) } else { Err(DecodeError::at(format_args!("{kind} '{name}'"), cause)) }
}
