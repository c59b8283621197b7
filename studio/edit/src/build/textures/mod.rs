//! Making images ready for the GPU.

mod blocks;
mod choice;
mod resample;

use loam_scene::codec::Codec;
use loam_scene::shipped::Picture;
use loam_scene::{ContentHash, Key, Library, Record, Value, builtin};

use super::cache::Product;
use super::reach::Usage;
use super::{BuildError, Result, Workshop, refused};

/// What the textures that have one image ask of it.
#[derive(Clone, Copy, Default)]
pub(super) struct Treatment {
    usage: Usage,
    has_mipmaps: bool,
    is_never_compressed: bool,
    is_always_compressed: bool,
}

impl Treatment {
    pub(super) fn add(&mut self, texture: &Record, usage: Usage) {
        let setting = |name| builtin::TEXTURE_IMPORT.value(texture, name);
        self.usage = self.usage.and(usage);
        self.has_mipmaps |= setting("mipmaps") == Value::Bool(true);
        self.is_never_compressed |= setting("compression").as_str() == Some("Never");
        self.is_always_compressed |= setting("compression").as_str() == Some("Always");
    }
}

impl Workshop<'_> {
    pub(super) fn image_size(&self, texture: Key, content: ContentHash) -> Result<(u32, u32)> {
        self.probe(texture, content).map(|(size, _)| size)
    }

    pub(super) fn texture_parts(
        &self,
        texture: Key,
        content: ContentHash,
        treatment: Treatment,
    ) -> Result<Vec<(Key, Product)>> {
        let mut parts = Vec::new();
        let drawn = Treatment { usage: treatment.usage.without(Usage::PANORAMA), ..treatment };
        if drawn.usage != Usage::default() {
            parts.push((Picture::key(content), self.picture(texture, content, drawn)?));
        }
        // A script may make a sky of an HDR image, whose light no picture holds.
        if treatment.usage.has(Usage::PANORAMA) || self.probe(texture, content)?.1 {
            let panorama = self.cache.product(self.cache.recipe("panorama", &content), || {
                let file = self.blob_of(texture, content)?;
                let panorama = loam_formats::decode_panorama(&file).map_err(self.undecodable(texture))?;
                let [width, height] = panorama.size();
                Ok((panorama.to_bytes(), format!("{width} × {height} in half floats, as a sky")))
            });
            parts.push((Picture::panorama_key(content), panorama?));
        }
        Ok(parts)
    }

    fn picture(&self, texture: Key, content: ContentHash, treatment: Treatment) -> Result<Product> {
        let Treatment { usage, has_mipmaps, is_never_compressed, is_always_compressed } = treatment;
        let inputs = ((content, usage.0), vec![has_mipmaps, is_never_compressed, is_always_compressed]);
        self.cache.product(self.cache.recipe("picture", &inputs), || {
            let file = self.blob_of(texture, content)?;
            let image = loam_formats::decode_image(&file).map_err(self.undecodable(texture))?;
            let size = format!("{} × {}", image.width, image.height);
            if let Some(reason) = choice::reason_to_keep(&image, treatment) {
                return Ok((Picture::Exact(image).to_bytes(), format!("{size} uncompressed: {reason}")));
            }
            let blocks = blocks::compress(image, treatment, self.progress)?;
            let form = format!("{size} {}", format!("{:?}", blocks.format()).to_uppercase());
            Ok((Picture::Blocks(blocks).to_bytes(), form))
        })
    }

    /// The size of an image, and whether it is HDR.
    fn probe(&self, texture: Key, content: ContentHash) -> Result<((u32, u32), bool)> {
        self.cache.value(self.cache.recipe("image", &content), || {
            let info =
                loam_formats::probe_image(&self.blob_of(texture, content)?).map_err(self.undecodable(texture))?;
            Ok(((info.width, info.height), info.extension == "hdr"))
        })
    }

    fn undecodable(&self, texture: Key) -> impl Fn(loam_formats::DecodeError) -> BuildError {
        move |cause| refused(format!("'{}' cannot be decoded: {cause}", self.assets.path(texture)))
    }
}
