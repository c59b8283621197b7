//! The image that stands in for one that a model could not give.

use std::sync::LazyLock;

use loam_formats::encode_png;
use loam_mud::Blob;
use loam_scene::Record;
use loam_scene::draw::{Image, Material};

use super::Assets;

/// Magenta and black checks.
pub(crate) static PLACEHOLDER: LazyLock<Blob> = LazyLock::new(|| {
    const SIDE: u32 = 64;
    let is_bright = |index: u32| (index % SIDE / 8 + index / SIDE / 8).is_multiple_of(2);
    let pixels =
        (0..SIDE * SIDE).flat_map(|index| if is_bright(index) { [255, 0, 255, 255] } else { [64, 0, 64, 255] });
    Blob::uncompressed(&encode_png(&Image { width: SIDE, height: SIDE, pixels: pixels.collect() }))
});

impl Assets {
    /// Only colours show the placeholder. As a normal or data map it would merely spoil the lighting.
    pub(super) fn with_placeholders(&self, mut material: Material, values: &Record) -> Material {
        for (field, map) in [("texture", &mut material.texture), ("emissiveMap", &mut material.emissive_map)] {
            if values.get(field).and_then(|value| value.as_asset()).is_some_and(|key| self.is_missing_texture(key)) {
                *map = Some(PLACEHOLDER.hash());
            }
        }
        material
    }
}
