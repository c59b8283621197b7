use glam::Quat;
use loam_scene::Transform;

use super::accessor::Accessor;
use super::buffers::Buffers;
use super::document::Attributes;
use super::{Result, transforms};
use crate::DecodeError;
use crate::assembly::allowance::Cost;

/// The transforms that `EXT_mesh_gpu_instancing` gives, if it gives any.
pub(super) fn read(buffers: &Buffers, attributes: &Attributes) -> Result<Option<Vec<Transform>>> {
    let open = |name, width| attributes.get(name).map(|at| Accessor::open_leading(buffers, *at, width..=width));
    let rotation = open("ROTATION", 4).transpose()?.map(|rotation| rotation.normalized(true));
    let parts = [open("TRANSLATION", 3).transpose()?, rotation, open("SCALE", 3).transpose()?];
    let Some(count) = parts.iter().flatten().map(|part| part.count).next() else { return Ok(None) };
    if parts.iter().flatten().any(|part| part.count != count) {
        return Err(DecodeError::new("its accessors differ in count"));
    }
    buffers.allowance.spend(Cost::Nodes, count)?;
    let [position, rotation, scale] = &parts;
    let instance = |index| {
        transforms::checked(
            position.as_ref().map_or([0.0; 3], |part| part.floats(index)),
            rotation.as_ref().map_or(Quat::IDENTITY.into(), |part| part.floats(index)),
            scale.as_ref().map_or([1.0; 3], |part| part.floats(index)),
        )
    };
    (0..count).map(instance).collect::<Result<_>>().map(Some)
}
