//! The metre grid that a face shows until it is given a material.

use std::sync::{Arc, LazyLock};

use crate::draw::Image;
use crate::{ContentHash, Key};

/// No asset has this key.
pub const GRID_MATERIAL: Key = Key::reserved(66);

const TEXELS: u32 = 256;

pub fn grid_texture() -> ContentHash {
    ContentHash::of(b"The built-in metre grid")
}

/// One square metre: four chequered squares in a strong line, with faint lines at the quarters.
pub fn grid_image() -> Arc<Image> {
    static IMAGE: LazyLock<Arc<Image>> = LazyLock::new(|| {
        let pixels = (0..TEXELS * TEXELS).flat_map(|index| texel(index % TEXELS, index / TEXELS)).collect();
        Arc::new(Image { width: TEXELS, height: TEXELS, pixels })
    });
    IMAGE.clone()
}

fn texel(x: u32, y: u32) -> [u8; 4] {
    let is_on_line = |every: u32, half_width: u32| [x, y].iter().any(|at| (at + half_width) % every < 2 * half_width);
    let ground: u8 = if (x < TEXELS / 2) == (y < TEXELS / 2) { 182 } else { 174 };
    let grey = match () {
        () if is_on_line(TEXELS, 3) => 96,
        () if is_on_line(TEXELS / 2, 1) => 140,
        () if is_on_line(TEXELS / 4, 1) => ground - 10,
        () => ground,
    };
    [grey, grey + 2, grey + 6, 255]
}
