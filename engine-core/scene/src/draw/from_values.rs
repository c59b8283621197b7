//! Reading draw data out of the built-in records.

use glam::{Affine2, Affine3A, Vec2, Vec3};

use super::{
    AlphaMode, Effects, Environment, Instance, Lens, Light, LightKind, Mapping, Material, MeshId, Projection,
    ToneMapping, Wrap,
};
use crate::builtin::{CAMERA, LIGHT, MAPS, MATERIAL, MESH, WORLD_SETTINGS};
use crate::{Color, ContentHash, Key, Record, Shape, Value};

impl Instance {
    /// From a `Mesh` component on an entity with this world matrix.
    pub fn from_values(values: &Record, matrix: Affine3A, entity: Option<Key>) -> Self {
        // Reading what was set, not every field, matters at a million meshes.
        let get = |name| values.get(name).map_or(Value::Nil, |_| MESH.value(values, name));
        let shape = || MeshId::Shape(get("shape").as_str().and_then(Shape::from_name).unwrap_or(Shape::Cube));
        Self {
            entity,
            matrix: get("size").as_vector().map_or(matrix, |size| matrix * Affine3A::from_scale(size)),
            mesh: get("mesh").as_asset().map_or_else(shape, MeshId::Asset),
            material: get("material").as_asset(),
            part_materials: get("partMaterials")
                .as_list()
                .unwrap_or_default()
                .iter()
                .filter_map(part_material)
                .collect(),
            tint: linear(&get("color")),
        }
    }
}

impl Light {
    /// From a `Light` component on an entity with this world matrix.
    pub fn from_values(values: &Record, matrix: Affine3A) -> Self {
        let get = |name| LIGHT.value(values, name);
        Self {
            kind: match get("kind").as_str() {
                Some("Spot") => LightKind::Spot { degrees_across: number(&get("angle")) },
                Some("Directional") => LightKind::Directional,
                _ => LightKind::Point,
            },
            position: matrix.translation.into(),
            direction: matrix.transform_vector3(Vec3::NEG_Z).normalize_or(Vec3::NEG_Z),
            color: rgb(&get("color")) * number(&get("intensity")),
            range: number(&get("range")),
            softness: number(&get("softness")),
            shadows: get("shadows") == Value::Bool(true),
        }
    }
}

impl Lens {
    /// From a `Camera` component.
    pub fn from_values(values: &Record) -> Self {
        let get = |name| CAMERA.value(values, name);
        let projection = match get("projection").as_str() {
            Some("Orthographic") => Projection::Orthographic { metres_high: number(&get("size")) },
            _ => Projection::Perspective { degrees_high: number(&get("fieldOfView")) },
        };
        let near = number(&get("near"));
        Self { projection, near, far: number(&get("far")).max(near * 1.01) }
    }
}

impl Environment {
    /// From a world's settings.
    pub fn from_values(values: &Record) -> Self {
        let get = |group, name| {
            WORLD_SETTINGS
                .value(values, group)
                .as_record()
                .and_then(|group| group.get(name).cloned())
                .unwrap_or(Value::Nil)
        };
        let (height, reach) = number(&get("sun", "elevation")).to_radians().sin_cos();
        let (x, z) = number(&get("sun", "azimuth")).to_radians().sin_cos();
        let sky_image = get("sky", "image").as_asset();
        // An image holds all the light of a place.
        let (sky_light, even_light) = match sky_image {
            Some(_) => (number(&get("ambient", "fromImage")), 0.0),
            None => (number(&get("ambient", "fromSky")), number(&get("ambient", "intensity"))),
        };
        Self {
            sky_top: rgb(&get("sky", "top")),
            sky_horizon: rgb(&get("sky", "horizon")),
            sky_ground: rgb(&get("sky", "ground")),
            sky_image,
            sky_rotation: number(&get("sky", "rotation")),
            sky_intensity: number(&get("sky", "intensity")),
            sky_light,
            towards_sun: Vec3::new(x * reach, height, z * reach),
            sun: rgb(&get("sun", "color")) * number(&get("sun", "intensity")),
            sun_shadows: get("sun", "shadows") == Value::Bool(true),
            ambient: rgb(&get("ambient", "color")) * even_light,
            exposure: number(&get("picture", "exposure")),
            tone_mapping: match get("picture", "toneMap").as_str() {
                Some("Filmic") => ToneMapping::Filmic,
                Some("None") => ToneMapping::None,
                _ => ToneMapping::Neutral,
            },
            effects: Box::new(Effects::from_values(values)),
        }
    }
}

impl Material {
    /// What a mesh with no material shows.
    pub fn plain_grey() -> Self {
        Self { color: [0.52, 0.52, 0.52, 1.0], ..Self::from_values(&Record::EMPTY, |_| None) }
    }

    /// From a material asset. `texture_of` gives the content and the values of a texture asset.
    pub fn from_values(values: &Record, texture_of: impl Fn(Key) -> Option<(ContentHash, Record)>) -> Self {
        let get = |name| MATERIAL.value(values, name);
        let textures = MAPS.map(|name| get(name).as_asset().and_then(&texture_of));
        let [texture, metallic_roughness_map, normal_map, occlusion_map, emissive_map] =
            textures.each_ref().map(|texture| Some(texture.as_ref()?.0));
        let flag = |name| get(name) == Value::Bool(true);
        let wrap = |name| match get(name).as_str()? {
            "Repeat" => Some(Wrap::Repeat),
            "Clamp" => Some(Wrap::Clamp),
            "Mirror" => Some(Wrap::Mirror),
            _ => None,
        };
        let across = wrap("wrap").unwrap_or(Wrap::Repeat);
        Self {
            color: linear(&get("color")),
            metallic: number(&get("metallic")),
            roughness: number(&get("roughness")),
            emissive: rgb(&get("emissive")) * number(&get("emissiveStrength")),
            texture,
            metallic_roughness_map,
            normal_map,
            occlusion_map,
            emissive_map,
            mipmaps: textures
                .map(|texture| texture.is_none_or(|(_, values)| values.get("mipmaps") != Some(&Value::Bool(false)))),
            alpha: match get("alphaMode").as_str() {
                Some("Cutout") => AlphaMode::Cutout { cutoff: number(&get("alphaCutoff")) },
                Some("Blend") => AlphaMode::Blend,
                _ => AlphaMode::Opaque,
            },
            double_sided: flag("doubleSided"),
            unlit: flag("unlit"),
            normal_strength: number(&get("normalStrength")),
            occlusion_strength: number(&get("occlusionStrength")),
            wrap: [across, wrap("wrapV").unwrap_or(across)],
            pixelated: flag("pixelated"),
            layers: None,
            mappings: MAPS
                .map(|map| Mapping::from_values(mapping_of(values, map).as_record().unwrap_or(&Record::EMPTY))),
        }
    }
}

/// The record of a material that says how one of its maps lies.
pub fn mapping_of(material: &Record, map: &str) -> Value {
    let is_for_map =
        |other: &&Value| other.as_record().and_then(|other| other.get("map")?.as_str()).unwrap_or(MAPS[0]) == map;
    let others = MATERIAL.value(material, "otherMappings");
    others
        .as_list()
        .unwrap_or_default()
        .iter()
        .find(is_for_map)
        .cloned()
        .unwrap_or_else(|| MATERIAL.value(material, "mapping"))
}

impl Mapping {
    /// From what [`mapping_of`] gives.
    pub fn from_values(values: &Record) -> Self {
        let get = |name, default| values.get(name).map_or(default, number);
        let matrix = Affine2::from_scale_angle_translation(
            Vec2::new(get("tilingU", 1.0), get("tilingV", 1.0)),
            -get("rotation", 0.0).to_radians(),
            Vec2::new(get("offsetU", 0.0), get("offsetV", 0.0)),
        );
        Self { matrix, second_uvs: values.get("secondUvs") == Some(&Value::Bool(true)) }
    }
}

fn part_material(entry: &Value) -> Option<(usize, Key)> {
    let entry = entry.as_record()?;
    let part = entry.get("part").map_or(Some(1), Value::as_integer)?;
    Some((usize::try_from(part).ok()?.checked_sub(1)?, entry.get("material")?.as_asset()?))
}

pub(super) fn number(value: &Value) -> f32 {
    value.as_number().unwrap_or_default() as f32
}

fn linear(value: &Value) -> [f32; 4] {
    value.as_color().unwrap_or(Color::WHITE).to_linear()
}

pub(super) fn rgb(value: &Value) -> Vec3 {
    Vec3::from_slice(&linear(value))
}
