//! What a gizmo does to entities. Each motion writes only the parts of a transform that it is about: no matrix is
//! taken apart, so mirrors and stretched parents cannot leak into the others.

use glam::{DAffine3, DMat3, DQuat, DVec3};

use crate::Transform;
use crate::animation::Posture;

/// A change of pose, in world space.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Motion {
    Translate(DVec3),
    Rotate {
        pivot: DVec3,
        rotation: DQuat,
    },
    /// A turn, and then a move.
    Carry {
        pivot: DVec3,
        rotation: DQuat,
        offset: DVec3,
    },
    /// By these factors along the axes of `frame`.
    Scale {
        pivot: DVec3,
        frame: DQuat,
        factors: DVec3,
    },
}

impl Motion {
    /// Whether a posture would hide this motion, or has the entity elsewhere than it is stored.
    pub fn is_overruled_by(self, posture: &Posture) -> bool {
        posture.position.is_some()
            || match self {
                Self::Translate(_) => false,
                Self::Rotate { .. } | Self::Carry { .. } => posture.rotation.is_some(),
                Self::Scale { .. } => posture.scale.is_some(),
            }
    }

    /// The same motion about another point.
    #[must_use]
    pub fn about(self, pivot: DVec3) -> Self {
        match self {
            Self::Translate(_) => self,
            Self::Rotate { rotation, .. } => Self::Rotate { pivot, rotation },
            Self::Carry { rotation, offset, .. } => Self::Carry { pivot, rotation, offset },
            Self::Scale { frame, factors, .. } => Self::Scale { pivot, frame, factors },
        }
    }

    /// What becomes of a transform beneath a parent with this world matrix.
    pub fn applied_to(self, local: Transform, parent: DAffine3) -> Transform {
        let to_parent = parent.matrix3.inverse();
        if !to_parent.is_finite() {
            return local;
        }
        let at = parent.transform_point3(local.position.as_dvec3());
        let displaced = |offset: DVec3| {
            // Rounding noise must not touch a coordinate that the motion leaves alone.
            let offset = (to_parent * offset).map(|part| if part.abs() < 1e-7 { 0.0 } else { part });
            (local.position.as_dvec3() + offset).as_vec3()
        };
        match self {
            Self::Translate(offset) => Transform { position: displaced(offset), ..local },
            Self::Rotate { rotation, .. } if rotation.xyz().length() < 1e-9 => local,
            Self::Rotate { pivot, rotation } => {
                // An axis keeps its direction under a mirror while the sense of turning flips.
                let (axis, angle) = rotation.to_axis_angle();
                let axis = (parent.matrix3.transpose() * axis).normalize() * parent.matrix3.determinant().signum();
                let turned = DQuat::from_axis_angle(axis, angle) * local.rotation.as_dquat();
                let position = displaced(pivot + rotation * (at - pivot) - at);
                Transform { position, rotation: turned.normalize().as_quat(), ..local }
            }
            Self::Carry { pivot, rotation, offset } => {
                Self::Translate(offset).applied_to(Self::Rotate { pivot, rotation }.applied_to(local, parent), parent)
            }
            Self::Scale { pivot, frame, factors } => {
                let frame = DMat3::from_quat(frame);
                let stretch = frame * DMat3::from_diagonal(factors.abs()) * frame.transpose();
                let growth = DVec3::from_array(DVec3::AXES.map(|axis| {
                    let direction = (parent.matrix3 * (local.rotation.as_dquat() * axis)).normalize();
                    Some((stretch * direction).length()).filter(|growth| (growth - 1.0).abs() > 1e-6).unwrap_or(1.0)
                }));
                let position = displaced(pivot + stretch * (at - pivot) - at);
                Transform { position, scale: (local.scale.as_dvec3() * growth).as_vec3(), ..local }
            }
        }
    }
}
