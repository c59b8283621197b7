//! Writing the files beside a model, and looking at what was read.

use std::fs;
use std::path::{Path, PathBuf};

use loam_formats::{Model, decode_image, encode_png};
use loam_scene::Value;
use loam_scene::builtin::MATERIAL;
use loam_scene::draw::Image;

use crate::builder::world_positions;

pub(crate) fn write(folder: &Path, name: &str, bytes: &[u8]) -> PathBuf {
    let path = folder.join(name);
    fs::create_dir_all(path.parent().unwrap()).unwrap();
    fs::write(&path, bytes).unwrap();
    path
}

/// An image of one row.
pub(crate) fn png(pixels: &[[u8; 4]]) -> Vec<u8> {
    encode_png(&Image { width: pixels.len() as u32, height: 1, pixels: pixels.concat() })
}

/// The area of each triangle as seen from +Z, negative if it faces away.
pub(crate) fn facing_areas(model: &Model) -> Vec<f32> {
    world_positions(model).as_chunks().0.iter().map(|&[a, b, c]| (b - a).cross(c - a).z / 2.0).collect()
}

/// A field of the first material.
pub(crate) fn material_value(model: &Model, field: &str) -> Value {
    MATERIAL.value(&model.materials[0].values, field)
}

/// The pixels of one of the first material's maps.
pub(crate) fn map_pixels(model: &Model, field: &str) -> Vec<[u8; 4]> {
    let (_, texture) = model.materials[0].textures.iter().find(|(map, _)| *map == field).unwrap();
    decode_image(&model.textures[*texture].bytes).unwrap().pixels.as_chunks().0.to_vec()
}
