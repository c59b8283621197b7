use glam::{Affine2, Vec2, Vec3};
use loam_scene::ContentHash;
use loam_scene::draw::{AlphaMode, Mapping, Material, Wrap};
use rustc_hash::FxHashMap;
use serde_json::{Value, json};

use super::document::{Document, Usage, decimal, decimals};
use crate::DecodeError;
use crate::export::{Scene, portable_image};

/// Writes each material at the index that it has in the scene.
pub(super) fn write(scene: &Scene, document: &mut Document) -> Result<(), DecodeError> {
    let (images, samplers, textures) = Default::default();
    let mut writer = Writer { scene, document, images, samplers, textures };
    for (name, material) in &scene.materials {
        let entry = writer.material(name, material).map_err(|error| error.within(name))?;
        writer.document.add("materials", entry);
    }
    Ok(())
}

struct Writer<'a> {
    scene: &'a Scene,
    document: &'a mut Document,
    images: FxHashMap<ContentHash, usize>,
    samplers: FxHashMap<([Wrap; 2], bool), usize>,
    textures: FxHashMap<(usize, usize), usize>,
}

impl Writer<'_> {
    fn material(&mut self, name: &str, material: &Material) -> Result<Value, DecodeError> {
        const PBR: &str = "pbrMetallicRoughness";
        let unit = |number: f32| number.clamp(0.0, 1.0);
        let mut entry = json!({ "name": name, "doubleSided": material.double_sided, PBR: {
            "baseColorFactor": decimals(&material.color.map(unit)),
            "metallicFactor": decimal(unit(material.metallic)),
            "roughnessFactor": decimal(unit(material.roughness)),
        }});
        match material.alpha {
            AlphaMode::Opaque => {}
            AlphaMode::Blend => entry["alphaMode"] = json!("BLEND"),
            AlphaMode::Cutout { cutoff } => {
                (entry["alphaMode"], entry["alphaCutoff"]) = (json!("MASK"), decimal(unit(cutoff)))
            }
        }
        let emissive = material.emissive.clamp(Vec3::ZERO, Vec3::splat(1e9));
        let strength = emissive.max_element().max(1.0);
        if emissive != Vec3::ZERO {
            entry["emissiveFactor"] = decimals(&(emissive / strength).to_array());
        }
        if material.unlit {
            self.document.extend(&mut entry, "KHR_materials_unlit", json!({}));
        } else if strength > 1.0 {
            let object = json!({ "emissiveStrength": decimal(strength) });
            self.document.extend(&mut entry, "KHR_materials_emissive_strength", object);
        }

        let maps = [
            (material.texture, "baseColorTexture", None),
            (material.metallic_roughness_map, "metallicRoughnessTexture", None),
            (material.normal_map, "normalTexture", Some(("scale", material.normal_strength))),
            (material.occlusion_map, "occlusionTexture", Some(("strength", unit(material.occlusion_strength)))),
            (material.emissive_map, "emissiveTexture", None),
        ];
        for (index, ((hash, name, factor), mapping)) in maps.into_iter().zip(&material.mappings).enumerate() {
            let Some(hash) = hash.filter(|hash| self.scene.images.contains_key(hash)) else { continue };
            let mut reference = self.reference(hash, material, mapping)?;
            factor.into_iter().for_each(|(name, factor)| reference[name] = decimal(factor));
            let holder = if index < 2 { &mut entry[PBR] } else { &mut entry };
            holder[name] = reference;
        }
        Ok(entry)
    }

    fn reference(&mut self, hash: ContentHash, material: &Material, mapping: &Mapping) -> Result<Value, DecodeError> {
        let (source, sampler) = (self.image(hash)?, self.sampler(material));
        let new = || self.document.add("textures", json!({ "source": source, "sampler": sampler }));
        let mut reference = json!({ "index": self.textures.entry((source, sampler)).or_insert_with(new) });
        if mapping.second_uvs {
            reference["texCoord"] = json!(1);
        }
        if mapping.matrix != Affine2::IDENTITY {
            self.document.extend(&mut reference, "KHR_texture_transform", transform(&mapping.matrix));
        }
        Ok(reference)
    }

    fn image(&mut self, hash: ContentHash) -> Result<usize, DecodeError> {
        if let Some(known) = self.images.get(&hash) {
            return Ok(*known);
        }
        let (bytes, extension) = portable_image(&self.scene.images[&hash])?;
        let kind = if extension == "png" { "image/png" } else { "image/jpeg" };
        let image = json!({ "bufferView": self.document.view(&bytes, Usage::Other), "mimeType": kind });
        Ok(*self.images.entry(hash).or_insert(self.document.add("images", image)))
    }

    fn sampler(&mut self, material: &Material) -> usize {
        const NEAREST: u32 = 9728;
        const LINEAR: u32 = 9729;
        const LINEAR_MIPMAP_LINEAR: u32 = 9987;
        let [across, down] = material.wrap.map(|wrap| match wrap {
            Wrap::Repeat => 10497,
            Wrap::Clamp => 33071,
            Wrap::Mirror => 33648,
        });
        let filter = if material.pixelated { NEAREST } else { LINEAR };
        let sampler = json!({ "wrapS": across, "wrapT": down, "magFilter": filter, "minFilter": LINEAR_MIPMAP_LINEAR });
        *self
            .samplers
            .entry((material.wrap, material.pixelated))
            .or_insert_with(|| self.document.add("samplers", sampler))
    }
}

fn transform(matrix: &Affine2) -> Value {
    let (x, y) = (matrix.matrix2.x_axis, matrix.matrix2.y_axis);
    // An upright mapping stays upright, with any flip in the scale, for the many programs that cannot turn one.
    let across =
        if x.y == 0.0 && y.x == 0.0 { Vec2::X } else { x.normalize_or(-y.perp().normalize_or(Vec2::Y.perp())) };
    json!({
        "offset": decimals(&matrix.translation.to_array()),
        "rotation": decimal(0.0 - across.to_angle()),
        "scale": decimals(&[x.dot(across), y.dot(across.perp())]),
    })
}
