//! Any matrix is a rotation, a scale and another rotation, so two nodes can hold one that is sheared.

use glam::{DMat3, DQuat, DVec3};

/// The rotation near `start` after which the columns of `matrix` are at right angles, by Jacobi's method.
pub(crate) fn squared_up(matrix: DMat3, start: DQuat) -> DQuat {
    const SWEEPS: usize = 8;
    (0..3 * SWEEPS).fold(start, |turn, axis| {
        let turned = matrix * DMat3::from_quat(turn);
        let (first, second) = (turned.col((axis + 1) % 3), turned.col((axis + 2) % 3));
        let overlap = first.dot(second);
        if overlap.abs() <= 1e-6 * first.length() * second.length() {
            return turn;
        }
        let angle = (2.0 * overlap / (first.length_squared() - second.length_squared())).atan() / 2.0;
        (turn * DQuat::from_axis_angle(DVec3::AXES[axis % 3], angle)).normalize()
    })
}
