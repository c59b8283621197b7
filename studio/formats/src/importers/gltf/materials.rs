//! Materials, read when a mesh first asks for them.

use std::collections::HashMap;

use loam_scene::Value;
use loam_scene::builtin::MATERIAL;

use super::buffers::Buffers;
use super::document::{self, Document, Sampler, TextureUse, Whole};
use super::extensions::QUANTIZATION;
use super::mappings::{self, Coordinates};
use super::textures::Textures;
use super::{Result, entry};
use crate::assembly::values::{linear_color, sparse_record, tidy_name, tidy_number};
use crate::assembly::warnings::Warnings;
use crate::references::References;
use crate::{Material, Texture};

pub(super) struct Materials<'a> {
    document: &'a Document,
    is_quantized: bool,
    list: Vec<Material>,
    textures: Textures<'a>,
    known: HashMap<Whole, (usize, Coordinates)>,
}

type Maps<'a> = Vec<(&'static str, &'a TextureUse)>;

impl<'a> Materials<'a> {
    pub(super) fn new(buffers: &'a Buffers, references: &'a mut References) -> Self {
        let (document, textures) = (buffers.document, Textures::new(buffers, references));
        let is_quantized = document.extensions_used.iter().any(|name| name == QUANTIZATION);
        Self { document, is_quantized, list: Vec::new(), textures, known: HashMap::new() }
    }

    /// The material's index in the model, and what it asks of the primitives that use it.
    pub(super) fn read(&mut self, index: Whole, warnings: &mut Warnings) -> Result<(usize, Coordinates)> {
        if let Some(known) = self.known.get(&index) {
            return Ok(*known);
        }
        let source = entry(&self.document.materials, "materials", index)?;
        let mut warn = |warning: &str| warnings.add(format_args!("materials[{}]: {warning}", index.0));
        let (mut values, maps) = surface(source);
        let mut textures = Vec::new();
        for &(field, map) in &maps {
            textures.push((field, self.textures.read(map, &mut |warning| warn(&format!("its {field} {warning}")))?));
        }
        let (coordinates, mapping_values) = mappings::read(&maps, self.is_quantized, &mut warn);
        values.extend(mapping_values);
        // A Loam material has one sampler.
        values.extend(maps.first().and_then(|(_, map)| self.sampler(map)).into_iter().flat_map(sampling));

        let name = tidy_name(source.name.as_deref()).unwrap_or_else(|| format!("Material {}", index.0));
        self.list.push(Material { name, values: sparse_record(&MATERIAL, values), textures });
        Ok(*self.known.entry(index).or_insert((self.list.len() - 1, coordinates)))
    }

    pub(super) fn finish(self) -> (Vec<Material>, Vec<Texture>) {
        (self.list, self.textures.list)
    }

    fn sampler(&self, map: &TextureUse) -> Option<&'a Sampler> {
        self.document.samplers.get(self.document.textures.get(map.index?.0)?.sampler?.0)
    }
}

/// The material's values, and its maps with the one that matters most first.
fn surface(source: &document::Material) -> (Vec<(&'static str, Value)>, Maps<'_>) {
    let metal = &source.pbr_metallic_roughness;
    let has_own_color = metal.base_color_texture.is_some() || !metal.base_color_factor.is_empty();
    let (color, texture, metallic, roughness) = match &source.extensions.glossy {
        Some(glossy) if !has_own_color => {
            // The factor scales a map that is not read; alone, it would make most things mirrors.
            let typical = if glossy.specular_glossiness_texture.is_some() { 0.3 } else { 1.0 };
            let roughness = 1.0 - glossy.glossiness_factor.unwrap_or(1.0) * typical;
            (&glossy.diffuse_factor, &glossy.diffuse_texture, 0.0, roughness)
        }
        _ => {
            let (metallic, roughness) = (metal.metallic_factor.unwrap_or(1.0), metal.roughness_factor.unwrap_or(1.0));
            (&metal.base_color_factor, &metal.base_color_texture, metallic, roughness)
        }
    };
    // Exporters older than the strength extension write channels above 1.
    let excess = source.emissive_factor.into_iter().fold(1.0, f64::max);
    let alpha_mode = match source.alpha_mode.to_uppercase().as_str() {
        "MASK" => "Cutout",
        "BLEND" => "Blend",
        _ => "Opaque",
    };
    let values = vec![
        ("color", linear_color(color)),
        ("metallic", tidy_number(metallic)),
        ("roughness", tidy_number(roughness)),
        ("emissive", linear_color(&source.emissive_factor.map(|channel| channel / excess))),
        ("emissiveStrength", tidy_number(source.extensions.emission.emissive_strength.unwrap_or(1.0) * excess)),
        ("alphaMode", alpha_mode.into()),
        ("alphaCutoff", tidy_number(source.alpha_cutoff.unwrap_or(0.5))),
        ("normalStrength", tidy_number(source.normal_texture.as_ref().and_then(|map| map.scale).unwrap_or(1.0))),
        (
            "occlusionStrength",
            tidy_number(source.occlusion_texture.as_ref().and_then(|map| map.strength).unwrap_or(1.0)),
        ),
        ("doubleSided", source.double_sided.into()),
        ("unlit", source.extensions.unlit.is_some().into()),
    ];
    let maps = [
        ("texture", texture),
        ("emissiveMap", &source.emissive_texture),
        ("normalMap", &source.normal_texture),
        ("metallicRoughnessMap", &metal.metallic_roughness_texture),
        ("occlusionMap", &source.occlusion_texture),
    ];
    (values, maps.into_iter().filter_map(|(field, map)| Some((field, map.as_deref()?))).collect())
}

fn sampling(sampler: &Sampler) -> [(&'static str, Value); 3] {
    const NEAREST: Whole = Whole(9728);
    let [across, down] = [sampler.wrap_s, sampler.wrap_t].map(|code| match code {
        Some(Whole(33071)) => "Clamp",
        Some(Whole(33648)) => "Mirror",
        _ => "Repeat",
    });
    let down = if down == across { "Same" } else { down };
    [("wrap", across.into()), ("wrapV", down.into()), ("pixelated", (sampler.mag_filter == NEAREST).into())]
}
