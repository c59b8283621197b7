//! Kills, failing files, damage, network shares and a window that goes down.

mod damage;
mod files;
mod kills;
#[cfg(target_os = "linux")]
mod window;

use loam_scene::draw::Image;

/// A PNG file that does not compress.
fn noise(seed: u64, side: u32) -> Vec<u8> {
    let mut pixels = vec![0; (side * side * 4) as usize];
    fastrand::Rng::with_seed(seed).fill(&mut pixels);
    loam_formats::encode_png(&Image { width: side, height: side, pixels })
}
