use std::sync::Arc;

use super::{BlockImage, Material, Panorama};

use crate::{ContentHash, Key, MeshData};

/// Something that a renderer lacks.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum ResourceId {
    Mesh(Key),
    Material(Key),
    /// Textures go by content, so that identical ones are uploaded once.
    Texture(ContentHash),
    /// A texture asset as linear light, with no loss: a panorama, or a colour table.
    Sky(Key),
}

/// The answer to a [`ResourceId`], or a new version of an earlier answer.
#[derive(Clone, Debug, PartialEq)]
pub enum Resource {
    /// With a material for each part, and then for each stroke.
    Mesh(Key, Arc<MeshData>, Vec<Option<Key>>),
    /// What is drawn for the mesh of this key, at the level of detail that each view calls for.
    Terrain(Key, Arc<crate::terrain::Terrain>),
    Material(Key, Box<Material>),
    Texture(ContentHash, Arc<Image>),
    /// A texture that was made ready for the GPU.
    Blocks(ContentHash, Arc<BlockImage>),
    Sky(Key, Arc<Panorama>),
    /// It was deleted or cannot be read.
    Missing(ResourceId),
}

impl Resource {
    pub fn id(&self) -> ResourceId {
        match *self {
            Self::Mesh(key, ..) | Self::Terrain(key, _) => ResourceId::Mesh(key),
            Self::Material(key, _) => ResourceId::Material(key),
            Self::Texture(hash, _) | Self::Blocks(hash, _) => ResourceId::Texture(hash),
            Self::Sky(key, _) => ResourceId::Sky(key),
            Self::Missing(id) => id,
        }
    }
}

/// Rows of 8-bit red, green, blue and opacity, from the top.
#[derive(Clone, Debug, PartialEq)]
pub struct Image {
    pub width: u32,
    pub height: u32,
    pub pixels: Vec<u8>,
}

impl Image {
    /// Whether it has pixels, and as many as its size says.
    pub fn is_consistent(&self) -> bool {
        !self.pixels.is_empty() && u128::from(self.width) * u128::from(self.height) * 4 == self.pixels.len() as u128
    }
}
