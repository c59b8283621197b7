use glam::{Affine3A, DAffine3, DMat3, DQuat, DVec3, Quat, Vec3};

use crate::{Record, Value};

/// A pose relative to the parent. The three parts are stored apart, so that changing one never disturbs another.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Transform {
    pub position: Vec3,
    pub rotation: Quat,
    pub scale: Vec3,
}

impl Transform {
    pub const IDENTITY: Self = Self { position: Vec3::ZERO, rotation: Quat::IDENTITY, scale: Vec3::ONE };

    pub fn from_record(record: &Record) -> Self {
        record.iter().fold(Self::IDENTITY, |transform, (name, value)| match (name.as_str(), value) {
            ("position", &Value::Vector(position)) => Self { position, ..transform },
            ("rotation", &Value::Rotation(rotation)) => Self { rotation, ..transform },
            ("scale", &Value::Vector(scale)) => Self { scale, ..transform },
            _ => transform,
        })
    }

    /// The parts that differ from `base`.
    pub fn difference_from(&self, base: &Self) -> Record {
        [
            (self.position != base.position).then_some(("position", self.position.into())),
            (self.rotation != base.rotation).then_some(("rotation", self.rotation.into())),
            (self.scale != base.scale).then_some(("scale", self.scale.into())),
        ]
        .into_iter()
        .flatten()
        .collect()
    }

    pub fn matrix(&self) -> Affine3A {
        Affine3A::from_scale_rotation_translation(self.scale, self.rotation, self.position)
    }

    pub fn precise_matrix(&self) -> DAffine3 {
        let rotation = self.rotation.as_dquat().normalize();
        DAffine3::from_scale_rotation_translation(self.scale.as_dvec3(), rotation, self.position.as_dvec3())
    }

    /// Splits `matrix` into the transform that is most like `self`, and tells whether shear was lost.
    ///
    /// A mirrored matrix has several splits. Staying near `self` keeps a mirror on the axis that the user chose.
    pub fn refitted(&self, matrix: DAffine3) -> (Self, bool) {
        let axes = matrix.matrix3;
        let lengths = DVec3::new(axes.x_axis.length(), axes.y_axis.length(), axes.z_axis.length());
        let signs = self.scale.as_dvec3().signum();
        let position = keep_if_close(self.position, matrix.translation.as_vec3());
        let is_flat = lengths.to_array().map(|length| length < 1e-12);
        // Two axes are enough to tell the rotation: give the flat one a direction, and then take its length back.
        if let Some(flat) =
            is_flat.iter().position(|is_flat| *is_flat).filter(|first| !is_flat[first + 1..].contains(&true))
            && let Some(normal) = axes.col((flat + 1) % 3).cross(axes.col((flat + 2) % 3)).try_normalize()
        {
            let mut full = matrix;
            *full.matrix3.col_mut(flat) = normal * signs.element_product();
            let (mut fitted, sheared) = self.refitted(full);
            fitted.scale[flat] = 0.0;
            return (fitted, sheared);
        }
        if is_flat.contains(&true) {
            return (Self { position, rotation: self.rotation, scale: (lengths * signs).as_vec3() }, false);
        }

        let flips: &[DVec3] = if axes.determinant() * signs.element_product() > 0.0 {
            &[DVec3::ONE]
        } else {
            &[DVec3::new(1.0, 1.0, -1.0), DVec3::new(1.0, -1.0, 1.0), DVec3::new(-1.0, 1.0, 1.0)]
        };
        let likeness = |(_, rotation): &(DVec3, DQuat)| rotation.dot(self.rotation.as_dquat()).abs();
        let (scale, rotation) = (flips.iter().map(|flip| lengths * signs * *flip))
            .map(|scale| (scale, upright(axes * DMat3::from_diagonal(scale.recip()))))
            .max_by(|a, b| likeness(a).total_cmp(&likeness(b)))
            .unwrap_or((lengths, DQuat::IDENTITY));

        let sheared = !(axes * DMat3::from_diagonal(scale.recip())).abs_diff_eq(DMat3::from_quat(rotation), 1e-4);
        let turned = 1.0 - rotation.dot(self.rotation.as_dquat().normalize()).abs() > 1e-13;
        let rotation = if turned { rotation.as_quat() } else { self.rotation };
        (Self { position, rotation, scale: keep_if_close(self.scale, scale.as_vec3()) }, sheared)
    }
}

fn upright(axes: DMat3) -> DQuat {
    let x = axes.x_axis.normalize();
    let y = axes.y_axis.reject_from_normalized(x).try_normalize().unwrap_or_else(|| x.any_orthonormal_vector());
    DQuat::from_mat3(&DMat3::from_cols(x, y, x.cross(y))).normalize()
}

fn keep_if_close(old: Vec3, new: Vec3) -> Vec3 {
    Vec3::select((old - new).abs().cmple(old.abs().max(Vec3::ONE) * 2e-7), old, new)
}
