//! Rotations as the angles that people type and read.

use glam::{DMat3, DQuat, DVec3, EulerRot, Quat, Vec3};

/// The rotation of these angles in degrees, applied about Z, then X, then Y.
pub fn rotation_from_degrees(degrees: Vec3) -> Quat {
    let radians = degrees.as_dvec3().map(f64::to_radians);
    DQuat::from_euler(EulerRot::YXZ, radians.y, radians.x, radians.z).as_quat()
}

/// The inverse of [`rotation_from_degrees`], rounded to hide the quaternion's noise.
pub fn euler_degrees(rotation: Quat) -> Vec3 {
    let matrix = DMat3::from_quat(rotation.as_dquat().normalize());
    let cosine_of_x = matrix.x_axis.y.hypot(matrix.y_axis.y);
    let x = (-matrix.z_axis.y).atan2(cosine_of_x);
    // Looking straight up or down, Y and Z turn about one axis: give the whole turn to Y.
    let (y, z) = if cosine_of_x < 1e-5 {
        ((-matrix.x_axis.z).atan2(matrix.x_axis.x), 0.0)
    } else {
        (matrix.z_axis.x.atan2(matrix.z_axis.z), matrix.x_axis.y.atan2(matrix.y_axis.y))
    };
    let tidy = |radians: f64| match (radians.to_degrees() * 1e4).round() / 1e4 + 0.0 {
        -180.0 => 180.0,
        degrees => degrees,
    };
    DVec3::new(x, y, z).map(tidy).as_vec3()
}
