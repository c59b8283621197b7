use glam::{Affine2, Vec3};

use crate::ContentHash;

#[derive(Clone, Debug, PartialEq)]
pub struct Material {
    pub color: [f32; 4],
    pub metallic: f32,
    pub roughness: f32,
    pub emissive: Vec3,
    pub texture: Option<ContentHash>,
    pub metallic_roughness_map: Option<ContentHash>,
    pub normal_map: Option<ContentHash>,
    pub occlusion_map: Option<ContentHash>,
    pub emissive_map: Option<ContentHash>,
    pub alpha: AlphaMode,
    pub double_sided: bool,
    pub unlit: bool,
    pub normal_strength: f32,
    pub occlusion_strength: f32,
    /// Across, and down.
    pub wrap: [Wrap; 2],
    pub pixelated: bool,
    /// For each of [`crate::builtin::MAPS`].
    pub mappings: [Mapping; 5],
    /// For each of those, whether smaller copies of it are read from afar.
    pub mipmaps: [bool; 5],
    /// For a terrain, the colours of four layers. The first four maps are then their textures, and a vertex's colour
    /// holds their shares.
    pub layers: Option<[Vec3; 4]>,
}

impl Material {
    /// Its textures, in the order of [`crate::builtin::MAPS`].
    pub fn maps(&self) -> [Option<ContentHash>; 5] {
        [self.texture, self.metallic_roughness_map, self.normal_map, self.occlusion_map, self.emissive_map]
    }
}

/// Where a map is read, given a vertex.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Mapping {
    pub matrix: Affine2,
    pub second_uvs: bool,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum AlphaMode {
    Opaque,
    Cutout { cutoff: f32 },
    Blend,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Wrap {
    Repeat,
    Clamp,
    Mirror,
}
