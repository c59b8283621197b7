//! Matrices as position, rotation and scale.
//!
//! A sheared matrix is no such thing, but any matrix is a rotation, a scale and another rotation. So it takes two
//! nodes, of which the inner only turns.

use glam::{DAffine3, Quat};
use loam_scene::Transform;

use crate::assembly::shear::squared_up;

/// The cosine between two axes up to which shear is taken for the rounding of a file's numbers.
const ROUNDING: f64 = 1e-3;

#[derive(Clone, Copy)]
pub(super) struct Split {
    pub(super) outer: Transform,
    pub(super) inner: Quat,
}

pub(super) fn is_sheared(matrix: DAffine3) -> bool {
    let axis = |number: usize| matrix.matrix3.col(number % 3).normalize_or_zero();
    (0..3).any(|number| axis(number).dot(axis(number + 1)).abs() > ROUNDING)
}

impl Split {
    /// The split of `matrix` that is most like this one, so that neighbouring keys blend well.
    pub(super) fn refitted(&self, matrix: DAffine3, keeps_shear: bool) -> Self {
        let undo = self.inner.as_dquat().normalize().inverse();
        let undo = if keeps_shear { squared_up(matrix.matrix3, undo) } else { undo };
        let (mut outer, _) = self.outer.refitted(matrix * DAffine3::from_quat(undo));
        outer.scale =
            outer.scale.map(|factor| if (factor.abs() - 1.0).abs() < 1e-5 { factor.signum() } else { factor });
        let same_side = |new: Quat, old: Quat| if new.dot(old) < 0.0 { -new } else { new };
        outer.rotation = same_side(outer.rotation, self.outer.rotation);
        Self { outer, inner: same_side(undo.inverse().as_quat(), self.inner) }
    }

    /// As tracks blend.
    pub(super) fn blend(&self, to: &Self, share: f32) -> Self {
        let outer = Transform {
            position: self.outer.position.lerp(to.outer.position, share),
            rotation: self.outer.rotation.slerp(to.outer.rotation, share),
            scale: self.outer.scale.lerp(to.outer.scale, share),
        };
        Self { outer, inner: self.inner.slerp(to.inner, share) }
    }

    pub(super) fn matrix(&self) -> DAffine3 {
        self.outer.precise_matrix() * DAffine3::from_quat(self.inner.as_dquat().normalize())
    }

    pub(super) fn is_finite(&self) -> bool {
        let Transform { position, rotation, scale } = self.outer;
        position.is_finite() && rotation.is_finite() && scale.is_finite() && self.inner.is_finite()
    }
}
