//! Materials and their textures, read when a mesh first asks for them.
//!
//! Loam has one set of texture coordinates and one sampler for a material. Its first texture decides both.

use std::collections::HashMap;

use glam::Affine2;
use loam_scene::Value;
use loam_scene::builtin::MATERIAL;

use super::buffers::Buffers;
use super::document::{self, Document, Sampler, TextureUse, Whole};
use super::{Result, entry};
use crate::file::size_in_words;
use crate::references::{References, file_stem};
use crate::values::{linear_color, sparse_record, tidy_name, tidy_number};
use crate::warnings::Warnings;
use crate::{DecodeError, MAX_IMAGE_BYTES, MAX_MODEL_BYTES, Material, Texture, probe_image};

/// Which texture coordinates a material takes, and what must be baked into them.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct UvMapping {
    pub(super) set: usize,
    pub(super) transform: Affine2,
}

pub(super) struct Materials<'a> {
    document: &'a Document,
    buffers: &'a Buffers<'a>,
    references: &'a mut References,
    materials: Vec<Material>,
    textures: Vec<Texture>,
    known_materials: HashMap<Whole, (usize, Option<UvMapping>)>,
    known_images: HashMap<Whole, Result<usize>>,
    image_bytes: u64,
}

type Maps<'a> = Vec<(&'static str, &'a TextureUse)>;

impl<'a> Materials<'a> {
    pub(super) fn new(document: &'a Document, buffers: &'a Buffers, references: &'a mut References) -> Self {
        let (materials, textures, known_materials, known_images) = Default::default();
        Self { document, buffers, references, materials, textures, known_materials, known_images, image_bytes: 0 }
    }

    /// The material's index in the model, and its mapping if it has textures.
    pub(super) fn read(&mut self, index: Whole, warnings: &mut Warnings) -> Result<(usize, Option<UvMapping>)> {
        if let Some(known) = self.known_materials.get(&index) {
            return Ok(*known);
        }
        let source = entry(&self.document.materials, "materials", index)?;
        let (mut values, maps) = surface(source);
        let (mut textures, mut shared_mapping) = (Vec::new(), None);
        for (field, map) in maps {
            let mut warn = |warning: &str| warnings.add(format_args!("materials[{}]: its {field} {warning}", index.0));
            let mapping = mapping(map);
            if shared_mapping.is_some_and(|shared: UvMapping| shared.set != mapping.set) {
                warn("was left out: it needs a second set of texture coordinates");
                continue;
            }
            match self.texture(map) {
                Ok((texture, sampler)) => {
                    textures.push((field, texture));
                    if shared_mapping.is_none() {
                        values.extend(sampler.into_iter().flat_map(sampling));
                    }
                }
                Err(error) => warn(&format!("was left out: {error}")),
            }
            // Even a missing texture decides, so that the mesh is ready for it.
            if *shared_mapping.get_or_insert(mapping) != mapping {
                warn("has a transform of its own, but takes that of the first texture");
            }
            if self.image_bytes > MAX_MODEL_BYTES {
                let limit = size_in_words(MAX_MODEL_BYTES);
                return Err(DecodeError::new(format!("the model's images are larger than the limit of {limit}")));
            }
        }
        let name = tidy_name(source.name.as_deref()).unwrap_or_else(|| format!("Material {}", index.0));
        self.materials.push(Material { name, values: sparse_record(&MATERIAL, values), textures });
        Ok(*self.known_materials.entry(index).or_insert((self.materials.len() - 1, shared_mapping)))
    }

    pub(super) fn finish(self) -> (Vec<Material>, Vec<Texture>) {
        (self.materials, self.textures)
    }

    fn texture(&mut self, map: &TextureUse) -> Result<(usize, Option<&'a Sampler>)> {
        let index = map.index.ok_or_else(|| DecodeError::new("it has no index"))?;
        let texture = entry(&self.document.textures, "textures", index)?;
        let mut image = Err(DecodeError::new(format!("textures[{}] has no PNG, JPEG or WebP image", index.0)));
        for source in [texture.source, texture.extensions.webp.source].into_iter().flatten() {
            image = image.or_else(|_| self.image(source));
        }
        Ok((image?, texture.sampler.and_then(|sampler| self.document.samplers.get(sampler.0))))
    }

    fn image(&mut self, index: Whole) -> Result<usize> {
        if let Some(known) = self.known_images.get(&index) {
            return known.clone();
        }
        let image = entry(&self.document.images, "images", index)?;
        let read = self.image_bytes(image).map_err(super::within("images", index.0)).map(|bytes| {
            let name =
                tidy_name(image.name.as_deref()).or_else(|| tidy_name(file_stem(image.uri.as_ref()?).as_deref()));
            self.textures.push(Texture {
                name: name.unwrap_or_else(|| format!("Texture {}", index.0)),
                bytes,
                missing: None,
            });
            self.textures.len() - 1
        });
        self.known_images.insert(index, read.clone());
        read
    }

    fn image_bytes(&mut self, image: &document::Image) -> Result<Vec<u8>> {
        let bytes = match (image.buffer_view, &image.uri) {
            (Some(view), _) => self.buffers.view(view)?.0.to_vec(),
            (None, Some(uri)) => self.references.read_image(uri)?,
            (None, None) => return Err(DecodeError::new("it has neither a uri nor a bufferView")),
        };
        self.image_bytes += bytes.len() as u64;
        if bytes.len() as u64 > MAX_IMAGE_BYTES {
            return Err(DecodeError::new(format!("it is larger than the limit of {}", size_in_words(MAX_IMAGE_BYTES))));
        }
        probe_image(&bytes).map(|_| bytes)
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

fn mapping(map: &TextureUse) -> UvMapping {
    let transform = &map.extensions.transform;
    let scale = transform.scale.unwrap_or([1.0; 2]).into();
    UvMapping {
        set: transform.tex_coord.unwrap_or(map.tex_coord).0,
        // V points down, which reverses the angle.
        transform: Affine2::from_scale_angle_translation(scale, -transform.rotation, transform.offset.into()),
    }
}

fn sampling(sampler: &Sampler) -> [(&'static str, Value); 2] {
    const NEAREST: Whole = Whole(9728);
    const CLAMP: Option<Whole> = Some(Whole(33071));
    const MIRROR: Option<Whole> = Some(Whole(33648));
    // Where the axes differ, clamping one that should repeat does more harm than the reverse.
    let wrap = match (sampler.wrap_s, sampler.wrap_t) {
        (CLAMP, CLAMP) => "Clamp",
        (MIRROR, _) | (_, MIRROR) => "Mirror",
        _ => "Repeat",
    };
    [("wrap", wrap.into()), ("pixelated", (sampler.mag_filter == NEAREST).into())]
}
