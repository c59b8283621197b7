//! A Z-order curve through space: places that are close on it are mostly close in the world.

use glam::Vec3;

/// The bits of the three coordinates in whole metres, interleaved. The id follows, so that no two are equal.
pub(super) fn curve_position(position: Vec3, id: u32) -> u128 {
    const HALF_RANGE: i32 = 1 << 20;
    let spread = |metres: f32| {
        let mut bits = ((metres as i32).clamp(-HALF_RANGE, HALF_RANGE - 1) + HALF_RANGE) as u64;
        bits = (bits | bits << 32) & 0x001f_0000_0000_ffff;
        bits = (bits | bits << 16) & 0x001f_0000_ff00_00ff;
        bits = (bits | bits << 8) & 0x100f_00f0_0f00_f00f;
        bits = (bits | bits << 4) & 0x10c3_0c30_c30c_30c3;
        (bits | bits << 2) & 0x1249_2492_4924_9249
    };
    u128::from(spread(position.x) | spread(position.z) << 1 | spread(position.y) << 2) << 32 | u128::from(id)
}
