//! The materials of a terrain's layers.

use glam::{Affine2, Vec2, Vec3};

use super::{Mapping, Material};
use crate::terrain::Layer;

impl Layer {
    /// It alone, for texture coordinates in metres.
    pub fn material(self) -> Material {
        let plain = Material { roughness: 1.0, ..Material::plain_grey() };
        Material { color: self.color.to_linear(), texture: self.texture, mappings: [self.mapping(); 5], ..plain }
    }

    /// All four, for a mesh whose vertex colours are their shares.
    pub fn blend(layers: [Self; 4]) -> Material {
        let [texture, metallic_roughness_map, normal_map, occlusion_map] = layers.map(|layer| layer.texture);
        Material {
            layers: Some(layers.map(|layer| Vec3::from_slice(&layer.color.to_linear()))),
            texture,
            metallic_roughness_map,
            normal_map,
            occlusion_map,
            mappings: [0, 1, 2, 3, 0].map(|index| layers[index].mapping()),
            ..layers[0].material()
        }
    }

    fn mapping(self) -> Mapping {
        Mapping { matrix: Affine2::from_scale(Vec2::splat(1.0 / self.tile_size)), second_uvs: false }
    }
}
