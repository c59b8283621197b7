//! Materials from before physically based shading, as COLLADA and MTL describe them, in Loam's terms.

mod palette;
mod pixels;

use glam::{DVec2, Vec3};
use loam_scene::builtin::MATERIAL;
use loam_scene::{Color, Record, Value};

use crate::Material;
use crate::assembly::values::{sparse_record, tidy_number};
pub(crate) use palette::Palette;

#[derive(Clone)]
pub(crate) struct Surface {
    pub(crate) name: String,
    /// Neither format says which colours it holds. Blender writes linear ones, and other programs what they show.
    pub(crate) has_linear_colors: bool,
    pub(crate) color: Vec3,
    pub(crate) opacity: f64,
    pub(crate) emissive: Vec3,
    pub(crate) metallic: f64,
    pub(crate) roughness: f64,
    pub(crate) bump_strength: f64,
    pub(crate) is_unlit: bool,
    pub(crate) is_double_sided: bool,
    pub(crate) color_map: Option<Map>,
    pub(crate) opacity_map: Option<(Map, ClearEnd)>,
    pub(crate) emissive_map: Option<Map>,
    /// Of normals, or of heights if it is grey.
    pub(crate) bump_map: Option<Map>,
    pub(crate) roughness_map: Option<Map>,
    pub(crate) metallic_map: Option<Map>,
}

/// A texture of a [`Palette`], and how it lies.
#[derive(Clone, Copy, PartialEq)]
pub(crate) struct Map {
    pub(crate) texture: usize,
    /// Members of a material's `wrap`, across and upwards.
    pub(crate) wrap: [&'static str; 2],
    pub(crate) is_pixelated: bool,
    /// These apply to coordinates that start at the bottom left.
    pub(crate) tiling: DVec2,
    pub(crate) offset: DVec2,
    pub(crate) has_second_uvs: bool,
}

/// Which end of an opacity map is clear. Its alpha counts if it has any, and its brightness if not.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum ClearEnd {
    Zero,
    /// But alpha keeps its usual sense, as Maya means it.
    White,
    One,
}

/// The roughness whose highlight is as wide as that of a Blinn-Phong exponent.
pub(crate) fn roughness_of(exponent: f64) -> f64 {
    (2.0 / (exponent.max(0.0) + 2.0)).powf(0.25)
}

impl Surface {
    pub(crate) fn new(name: String, has_linear_colors: bool) -> Self {
        Self {
            name,
            has_linear_colors,
            color: Vec3::ONE,
            opacity: 1.0,
            emissive: Vec3::ZERO,
            metallic: 0.0,
            roughness: 1.0,
            bump_strength: 1.0,
            is_unlit: false,
            is_double_sided: false,
            color_map: None,
            opacity_map: None,
            emissive_map: None,
            bump_map: None,
            roughness_map: None,
            metallic_map: None,
        }
    }

    fn color_value(&self, color: Vec3, opacity: f64) -> Value {
        let channels = color.max(Vec3::ZERO).min(Vec3::ONE).extend(opacity.clamp(0.0, 1.0) as f32).to_array();
        if self.has_linear_colors { Color::from_linear(channels) } else { Color(channels) }.into()
    }

    /// The first of `maps` sets the sampler, since a material has one.
    fn into_material(self, alpha_mode: &str, maps: &[(&'static str, Map)]) -> Material {
        let excess = self.emissive.max_element().max(1.0);
        let mut values = vec![
            ("color", self.color_value(self.color, self.opacity)),
            ("metallic", tidy_number(self.metallic)),
            ("roughness", tidy_number(self.roughness)),
            ("normalStrength", tidy_number(self.bump_strength)),
            ("emissive", self.color_value(self.emissive / excess, 1.0)),
            ("emissiveStrength", tidy_number(excess.into())),
            ("alphaMode", alpha_mode.into()),
            ("doubleSided", self.is_double_sided.into()),
            ("unlit", self.is_unlit.into()),
        ];
        if let Some((_, first)) = maps.first() {
            let [across, upwards] = first.wrap;
            let others = maps.iter().filter(|(_, map)| map.mapping() != first.mapping());
            values.extend([
                ("wrap", across.into()),
                ("wrapV", if upwards == across { "Same" } else { upwards }.into()),
                ("pixelated", first.is_pixelated.into()),
                ("otherMappings", others.map(|(field, map)| Value::from(map.mapping().with("map", *field))).collect()),
            ]);
            values.extend((first.mapping() != Record::EMPTY).then(|| ("mapping", first.mapping().into())));
        }
        let textures = maps.iter().map(|(field, map)| (*field, map.texture)).collect();
        Material { name: self.name, values: sparse_record(&MATERIAL, values), textures }
    }
}

impl Map {
    pub(crate) fn new(texture: usize) -> Self {
        let (tiling, offset) = (DVec2::ONE, DVec2::ZERO);
        Self { texture, wrap: ["Repeat"; 2], is_pixelated: false, tiling, offset, has_second_uvs: false }
    }

    fn mapping(&self) -> Record {
        let from_top = 1.0 - self.tiling.y - self.offset.y;
        let numbers = [
            ("tilingU", self.tiling.x, 1.0),
            ("tilingV", self.tiling.y, 1.0),
            ("offsetU", self.offset.x, 0.0),
            ("offsetV", from_top, 0.0),
        ];
        let is_set = |(_, number, default): &(_, f64, f64)| number != default && (*number as f32).is_finite();
        let numbers = numbers.into_iter().filter(is_set).map(|(name, number, _)| (name, tidy_number(number)));
        numbers.chain(self.has_second_uvs.then_some(("secondUvs", true.into()))).collect()
    }
}
