//! What one side did to the ground in dispute. Each change is a point before and after.

use super::overlaps::Point;
use crate::describe::measure;

pub(super) fn sculpting(changes: impl Iterator<Item = [Point; 2]>, scale: f64) -> String {
    let rises = changes.map(|[old, new]| f64::from(f32::from_le_bytes(new) - f32::from_le_bytes(old)) * scale);
    let (down, up) = rises.fold((0.0_f64, 0.0_f64), |(down, up), rise| (down.max(-rise), up.max(rise)));
    match (up > 0.0, down > 0.0) {
        (true, true) => format!("raised by up to {} m and lowered by up to {} m", measure(up), measure(down)),
        (true, false) => format!("raised by up to {} m", measure(up)),
        _ => format!("lowered by up to {} m", measure(down)),
    }
}

/// Names the layer that gained most. The first has what the others leave.
pub(super) fn painting(changes: impl Iterator<Item = [Point; 2]>) -> String {
    let mut gains = [0_i64; 4];
    for [old, new] in changes {
        for layer in 0..3 {
            let gain = i64::from(new[layer]) - i64::from(old[layer]);
            gains[layer + 1] += gain;
            gains[0] -= gain;
        }
    }
    format!("painted with layer {}", gains.iter().zip(1..).max().map_or(1, |(_, layer)| layer))
}
