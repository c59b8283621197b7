//! What a renderer asks of a pack.

use std::sync::Arc;

use glam::Vec3;
use loam_scene::codec::Codec;
use loam_scene::draw::{Image, Material, Panorama, Resource, ResourceId};
use loam_scene::shipped::Picture;
use loam_scene::{AssetKind, Color, ContentHash, Key, Library, Record, Value};

use super::PackedAssets;

impl PackedAssets {
    pub(super) fn resource(&self, id: ResourceId) -> Result<Option<Resource>, String> {
        let values = |key, kind| self.of_kind(key, kind).map(|asset| &asset.entry.values);
        Ok(match id {
            ResourceId::Mesh(key) => {
                let Some(values) = values(key, AssetKind::Mesh) else { return Ok(None) };
                let materials = values.get("materials").and_then(Value::as_list).unwrap_or_default();
                let materials = materials.iter().map(Value::as_asset).collect();
                self.decoded(key, Arc::from_bytes)?.map(|mesh| Resource::Mesh(key, mesh, materials))
            }
            ResourceId::Material(key) => {
                values(key, AssetKind::Material).map(|values| Resource::Material(key, Box::new(self.material(values))))
            }
            ResourceId::Texture(content) => self.picture(content)?.map(|picture| picture.into_resource(content)),
            ResourceId::Sky(key) => self.panorama(key)?.map(|panorama| Resource::Sky(key, Arc::new(panorama))),
        })
    }

    fn material(&self, values: &Record) -> Material {
        let mut material = Material::from_values(values, |key| Some((self.content(key)?, self.values(key))));
        for (field, map) in [("texture", &mut material.texture), ("emissiveMap", &mut material.emissive_map)] {
            let names_one = values.get(field).and_then(Value::as_asset).is_some_and(|key| self.info(key).is_some());
            *map = map.or(self.placeholder.filter(|_| names_one));
        }
        material
    }

    fn picture(&self, content: ContentHash) -> Result<Option<Picture>, String> {
        self.decoded(Picture::key(content), Picture::from_bytes)
    }

    /// A script can make a sky of a texture that the build did not know for one.
    fn panorama(&self, texture: Key) -> Result<Option<Panorama>, String> {
        let Some(content) = self.content(texture) else { return Ok(None) };
        if let Some(ready) = self.decoded(Picture::panorama_key(content), Panorama::from_bytes)? {
            return Ok(Some(ready));
        }
        Ok(self.picture(content)?.map(|picture| match picture {
            Picture::Exact(image) => panorama_of(&image),
            Picture::Blocks(blocks) => panorama_of(&blocks.decode(0)),
        }))
    }
}

fn panorama_of(image: &Image) -> Panorama {
    let linear: [f32; 256] = std::array::from_fn(|byte| Color::rgb(byte as f32 / 255.0, 0.0, 0.0).to_linear()[0]);
    Panorama::new([image.width, image.height], |x, y| {
        let pixel = &image.pixels[4 * (y as usize * image.width as usize + x as usize)..];
        Vec3::from(std::array::from_fn(|channel| linear[usize::from(pixel[channel])]))
    })
}
