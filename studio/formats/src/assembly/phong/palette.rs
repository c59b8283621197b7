//! A model's materials and textures, as they are gathered.

use std::collections::HashMap;

use loam_scene::draw::Image;

use super::{ClearEnd, Map, Surface, pixels};
use crate::assembly::allowance::check_image_bytes;
use crate::{DecodeError, Material, Texture, decode_image, encode_png, images, probe_image};

#[derive(Default)]
pub(crate) struct Palette {
    materials: Vec<Material>,
    textures: Vec<Texture>,
    made: HashMap<Recipe, Option<Made>>,
    bytes: u64,
    mixed_pixels: u64,
}

/// A flat image is small in a file and large in memory, so the limit on bytes does not bound the work.
const MOST_MIXED_PIXELS: u64 = 1 << 30;

/// What to make of which textures.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Recipe {
    Masked { color: Option<usize>, mask: usize, clear_end: ClearEnd },
    MetallicRoughness { metallic: Option<usize>, roughness: Option<usize> },
    Normals { heights: usize },
}

#[derive(Clone, Copy)]
struct Made {
    texture: usize,
    alpha_mode: &'static str,
}

impl Palette {
    /// Adds what was read at `reference` as a texture. If it is no image, the texture is marked as missing.
    pub(crate) fn add_file(
        &mut self,
        name: String,
        reference: &str,
        bytes: Result<Vec<u8>, DecodeError>,
        warn: impl FnOnce(String),
    ) -> Result<usize, DecodeError> {
        match bytes.and_then(|bytes| probe_image(&bytes).map(|_| bytes)) {
            Ok(bytes) => self.add_texture(Texture { name, bytes, missing: None }),
            Err(error) => {
                warn(format!("the texture '{name}' is missing: {error}"));
                self.add_texture(Texture { name, bytes: Vec::new(), missing: Some(reference.to_owned()) })
            }
        }
    }

    pub(crate) fn add_material(&mut self, surface: Surface) -> Result<usize, DecodeError> {
        let texture = |map: Option<Map>| map.map(|map| map.texture);
        let remade = |map: Option<Map>, made: Option<Made>| Some(Map { texture: made?.texture, ..map? });

        let (mut color, mut alpha_mode) = (surface.color_map, "Opaque");
        if let Some((mask, clear_end)) = surface.opacity_map {
            let made = self.make(Recipe::Masked { color: texture(color), mask: mask.texture, clear_end })?;
            alpha_mode = made.map_or("Cutout", |made| made.alpha_mode);
            color = remade(color.or(Some(mask)), made).or(color);
        }
        let normals = surface.bump_map.map(|map| self.make(Recipe::Normals { heights: map.texture })).transpose()?;
        let either = surface.roughness_map.or(surface.metallic_map);
        let (metallic, roughness) = (texture(surface.metallic_map), texture(surface.roughness_map));
        let both = either.map(|_| self.make(Recipe::MetallicRoughness { metallic, roughness })).transpose()?;
        let maps = [
            ("texture", color),
            ("emissiveMap", surface.emissive_map),
            ("normalMap", remade(surface.bump_map, normals.flatten()).or(surface.bump_map)),
            ("metallicRoughnessMap", remade(either, both.flatten())),
        ];
        let maps: Vec<_> = maps.into_iter().filter_map(|(field, map)| Some((field, map?))).collect();
        let alpha_mode = if surface.opacity < 0.998 { "Blend" } else { alpha_mode };
        self.materials.push(surface.into_material(alpha_mode, &maps));
        Ok(self.materials.len() - 1)
    }

    /// Leaves out the textures that served only to make others.
    pub(crate) fn finish(mut self) -> (Vec<Material>, Vec<Texture>) {
        let mut is_kept: Vec<_> = self.textures.iter().map(|texture| texture.missing.is_some()).collect();
        self.materials.iter().flat_map(|material| &material.textures).for_each(|(_, used)| is_kept[*used] = true);
        let (mut kept, mut places) = (Vec::new(), Vec::new());
        for (texture, is_kept) in self.textures.into_iter().zip(is_kept) {
            places.push(kept.len());
            kept.extend(is_kept.then_some(texture));
        }
        self.materials.iter_mut().flat_map(|m| &mut m.textures).for_each(|(_, used)| *used = places[*used]);
        (self.materials, kept)
    }

    /// `None` if there is nothing to do, or an ingredient is missing.
    fn make(&mut self, recipe: Recipe) -> Result<Option<Made>, DecodeError> {
        if let Some(made) = self.made.get(&recipe) {
            return Ok(*made);
        }
        self.count_pixels(recipe)?;
        let made = match recipe {
            Recipe::Masked { color, mask, clear_end } if color == Some(mask) && clear_end != ClearEnd::One => {
                self.decode(mask).map(|image| Made { texture: mask, alpha_mode: images::alpha_mode(&image) })
            }
            _ => self.mix(recipe).map(|(image, name)| self.add_image(&image, name)).transpose()?,
        };
        Ok(*self.made.entry(recipe).or_insert(made))
    }

    fn count_pixels(&mut self, recipe: Recipe) -> Result<(), DecodeError> {
        let ingredients = match recipe {
            Recipe::Masked { color, mask, .. } => [color, Some(mask)],
            Recipe::MetallicRoughness { metallic, roughness } => [metallic, roughness],
            Recipe::Normals { heights } => [Some(heights), None],
        };
        let images = ingredients.into_iter().filter_map(|texture| probe_image(&self.textures[texture?].bytes).ok());
        self.mixed_pixels += images.map(|image| u64::from(image.width) * u64::from(image.height)).max().unwrap_or(0);
        if self.mixed_pixels > MOST_MIXED_PIXELS {
            let cause =
                format!("its opacity, bump and roughness maps have more than {MOST_MIXED_PIXELS} pixels in all");
            return Err(DecodeError::new(cause));
        }
        Ok(())
    }

    fn mix(&self, recipe: Recipe) -> Option<(Image, String)> {
        let optional = |texture: Option<usize>| texture.map_or(Some(None), |texture| self.decode(texture).map(Some));
        let (image, chief, role) = match recipe {
            Recipe::Masked { color, mask, clear_end } => {
                let image = pixels::masked(optional(color)?.as_ref(), &self.decode(mask)?, clear_end);
                (image, color.unwrap_or(mask), "with opacity")
            }
            Recipe::MetallicRoughness { metallic, roughness } => {
                let image = pixels::metallic_roughness(optional(metallic)?.as_ref(), optional(roughness)?.as_ref());
                (image, roughness.or(metallic)?, "packed")
            }
            Recipe::Normals { heights } => (pixels::normals_of_heights(&self.decode(heights)?)?, heights, "normals"),
        };
        Some((image, format!("{} {role}", self.textures[chief].name)))
    }

    fn add_image(&mut self, image: &Image, name: String) -> Result<Made, DecodeError> {
        let texture = self.add_texture(Texture { name, bytes: encode_png(image), missing: None })?;
        Ok(Made { texture, alpha_mode: images::alpha_mode(image) })
    }

    fn add_texture(&mut self, texture: Texture) -> Result<usize, DecodeError> {
        self.bytes += texture.bytes.len() as u64;
        check_image_bytes(self.bytes)?;
        self.textures.push(texture);
        Ok(self.textures.len() - 1)
    }

    fn decode(&self, texture: usize) -> Option<Image> {
        decode_image(&self.textures[texture].bytes).ok()
    }
}
