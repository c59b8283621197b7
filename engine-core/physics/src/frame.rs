//! From entities' matrices, which may scale, mirror and shear, to rigid poses, and the bounds that keep numbers sane.

use glam::{DAffine3, DMat3, DQuat, DVec3, Mat3, Vec3};
use rapier3d::prelude::Pose;

/// Metres from the origin beyond which an entity takes no part. It also bounds sizes.
pub(crate) const REACH: f32 = 1e6;
/// Metres a second.
pub(crate) const TOP_SPEED: f32 = 400.0;

/// A matrix split into a rigid pose and what is left.
#[derive(Clone, Copy)]
pub(crate) struct Frame {
    pub pose: Pose,
    /// Applied before the pose.
    pub stretch: Mat3,
}

impl Frame {
    /// `scale` is the entity's own, whose signs say which axes are mirrored. `None` if it is out of reach.
    pub(crate) fn of(matrix: DAffine3, scale: Vec3) -> Option<Self> {
        let rotation = rotation_of(matrix.matrix3 * DMat3::from_diagonal(scale.as_dvec3().signum()));
        let rest = DMat3::from_quat(rotation).transpose() * matrix.matrix3;
        // Without the rounding noise, equal colliders have equal shapes whichever way they face.
        let tidy = |axis: DVec3| DVec3::select(axis.abs().cmple(DVec3::splat(axis.length() * 1e-6)), DVec3::ZERO, axis);
        let stretch = DMat3::from_cols(tidy(rest.x_axis), tidy(rest.y_axis), tidy(rest.z_axis)).as_mat3();
        let pose = Pose::from_parts(matrix.translation.as_vec3(), rotation.as_quat());
        let is_sane = stretch.to_cols_array().iter().all(|part| part.abs() <= REACH);
        (is_sane && is_in_reach(pose.translation) && pose.is_finite()).then_some(Self { pose, stretch })
    }

    pub(crate) fn matrix(&self) -> DAffine3 {
        let rotation = DMat3::from_quat(self.pose.rotation.as_dquat().normalize());
        DAffine3::from_mat3_translation(rotation * self.stretch.as_dmat3(), self.pose.translation.as_dvec3())
    }
}

pub(crate) fn is_in_reach(point: Vec3) -> bool {
    point.abs().cmple(Vec3::splat(REACH)).all()
}

/// The vector with no part beyond `limit`, if it is finite.
pub(crate) fn bounded(vector: Vec3, limit: f32) -> Option<Vec3> {
    vector.is_finite().then(|| vector * (limit / vector.abs().max_element()).min(1.0))
}

/// Whether two points differ by no more than a trip through a parent's space can cause.
pub(crate) fn is_same_place(a: Vec3, b: Vec3) -> bool {
    a.abs_diff_eq(b, 1e-5 + a.abs().max_element() * 4e-7)
}

pub(crate) fn is_same_pose(a: &Pose, b: &Pose) -> bool {
    is_same_place(a.translation, b.translation)
        && (a.rotation.abs_diff_eq(b.rotation, 2e-6) || a.rotation.abs_diff_eq(-b.rotation, 2e-6))
}

fn rotation_of(axes: DMat3) -> DQuat {
    let direction = |axis: DVec3, a: DVec3, b: DVec3| axis.try_normalize().or_else(|| a.cross(b).try_normalize());
    let x = direction(axes.x_axis, axes.y_axis, axes.z_axis).unwrap_or(DVec3::X);
    let y = direction(axes.y_axis, axes.z_axis, x).map(|y| y.reject_from_normalized(x)).filter(|y| y.length() > 1e-9);
    let y = y.map_or_else(|| x.any_orthonormal_vector(), DVec3::normalize);
    DQuat::from_mat3(&DMat3::from_cols(x, y, x.cross(y))).normalize()
}
