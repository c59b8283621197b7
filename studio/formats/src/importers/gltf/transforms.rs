use glam::{DAffine3, DMat3, DMat4, DQuat, Quat, Vec4};
use loam_scene::Transform;

use super::Result;
use super::document::Node;
use crate::DecodeError;
use crate::assembly::shear::squared_up;

/// A node's transform. Shear takes two: the first belongs to a parent, and stretches along axes that the second turns.
pub(super) fn of_node(node: &Node) -> Result<(Option<Transform>, Transform)> {
    // Some exporters write an identity matrix beside the parts.
    let Some(matrix) = node.matrix.as_deref().map(DMat4::from_cols_array).filter(|m| *m != DMat4::IDENTITY) else {
        let rotation = node.rotation.unwrap_or(Quat::IDENTITY.into());
        return Ok((None, checked(node.translation, rotation, node.scale.unwrap_or([1.0; 3]))?));
    };
    if !matrix.as_mat4().is_finite() {
        return Err(not_finite());
    }
    let fit = |matrix| -> Result<_> {
        let (fitted, is_sheared) = Transform::IDENTITY.refitted(matrix);
        Ok((checked(fitted.position.into(), fitted.rotation.into(), fitted.scale.into())?, is_sheared))
    };
    let matrix = DAffine3::from_mat4(matrix);
    let (whole, is_sheared) = fit(matrix)?;
    if !is_sheared {
        return Ok((None, whole));
    }
    let turn = DMat3::from_quat(squared_up(matrix.matrix3, DQuat::IDENTITY));
    Ok((Some(fit(matrix * DAffine3::from_mat3(turn))?.0), fit(DAffine3::from_mat3(turn.transpose()))?.0))
}

/// Refuses what is not finite, and makes the rotation a unit quaternion.
pub(super) fn checked(position: [f32; 3], rotation: [f32; 4], scale: [f32; 3]) -> Result<Transform> {
    if !position.iter().chain(&rotation).chain(&scale).all(|number| number.is_finite()) {
        return Err(not_finite());
    }
    let rotation = match Vec4::from(rotation) {
        unit if (unit.length() - 1.0).abs() < 1e-6 => Quat::from_vec4(unit),
        other => other.try_normalize().map_or(Quat::IDENTITY, Quat::from_vec4),
    };
    Ok(Transform { position: position.into(), rotation, scale: scale.into() })
}

fn not_finite() -> DecodeError {
    DecodeError::new("its transform holds a number that is not finite or is too large")
}
