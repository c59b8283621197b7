//! What a runtime tells a renderer. The renderer retains it all, so a frame costs only what changed.
//!
//! Colours here are linear. Instances name their meshes and materials by key; the renderer asks for those that it
//! lacks, and whoever holds the assets answers with a [`Resource`], in its own time.

mod billboard;
mod blocks;
mod color_table;
mod effects;
mod from_values;
mod graphic;
mod sky;
mod terrain;

use std::sync::Arc;

use glam::{Affine2, Affine3A, Vec3};

pub use billboard::{Blend, Cloud, Coat, Facing, Form, Speck, Sprite};
pub use blocks::{BlockFormat, BlockImage};
pub use color_table::ColorTable;
pub use effects::{Bloom, Effects, Fog, Grading, Occlusion};
pub use from_values::mapping_of;
pub use graphic::{FlatMesh, Glyph, Graphic, Mark, Picture, Plane, Quad, Rect, Stencil, Surface, Turning};
pub use sky::{Irradiance, Panorama};

use crate::{ContentHash, Key, MeshData, Pose, Shape};

/// Names an instance or a light. The sender keeps these small and reuses them, so that they can index an array.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct DrawId(pub u32);

#[derive(Clone, Debug, PartialEq)]
pub enum DrawChange {
    /// Forget every instance and light, and what scripts made.
    Clear,
    Instance(DrawId, Instance),
    /// Deforms an instance that has been sent. It holds until the next pose, or until the instance is removed.
    Pose(DrawId, Arc<Pose>),
    Light(DrawId, Light),
    Graphic(DrawId, Box<Graphic>),
    Sprite(DrawId, Box<Sprite>),
    Cloud(DrawId, Box<Cloud>),
    Remove(DrawId),
    Environment(Environment),
    /// A mesh or material that a script made, which no asset holds. `Missing` lets go of it again.
    Provide(Resource),
}

#[derive(Clone, Debug, PartialEq)]
pub struct Instance {
    /// What a click on it selects; `None` lets clicks through.
    pub entity: Option<Key>,
    pub matrix: Affine3A,
    pub mesh: MeshId,
    /// Replaces the mesh's own materials.
    pub material: Option<Key>,
    /// Replaces that in turn, for the parts with these indices.
    pub part_materials: Vec<(usize, Key)>,
    pub tint: [f32; 4],
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum MeshId {
    Shape(Shape),
    Asset(Key),
}

#[derive(Clone, Debug, PartialEq)]
pub struct Light {
    pub kind: LightKind,
    pub position: Vec3,
    /// The way that the light travels.
    pub direction: Vec3,
    /// Colour times intensity.
    pub color: Vec3,
    pub range: f32,
    /// The share of a spot's angle over which its edge fades.
    pub softness: f32,
    pub shadows: bool,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum LightKind {
    Point,
    Spot { degrees_across: f32 },
    Directional,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Environment {
    pub sky_top: Vec3,
    pub sky_horizon: Vec3,
    pub sky_ground: Vec3,
    /// A texture asset that is shown in place of those three colours.
    pub sky_image: Option<Key>,
    /// Degrees by which the image is turned about Y.
    pub sky_rotation: f32,
    /// Scales the sky, both as it is seen and as it lights.
    pub sky_intensity: f32,
    /// Scales only the light that it gives.
    pub sky_light: f32,
    pub towards_sun: Vec3,
    /// Colour times intensity.
    pub sun: Vec3,
    pub sun_shadows: bool,
    /// Light that comes from all around, besides the sky's.
    pub ambient: Vec3,
    /// Each stop doubles the light before it is tone mapped.
    pub exposure: f32,
    pub tone_mapping: ToneMapping,
    pub effects: Box<Effects>,
}

impl Environment {
    /// The texture assets that it takes as a [`ResourceId::Sky`].
    pub fn images(&self) -> impl Iterator<Item = Key> + use<> {
        self.sky_image.into_iter().chain(self.effects.look_up())
    }
}

/// How light of any strength becomes a colour on the screen.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum ToneMapping {
    #[default]
    Neutral,
    Filmic,
    None,
}

/// How a camera projects.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Lens {
    pub projection: Projection,
    pub near: f32,
    pub far: f32,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Projection {
    Perspective { degrees_high: f32 },
    Orthographic { metres_high: f32 },
}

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

#[derive(Clone, Debug, PartialEq)]
pub struct Material {
    pub color: [f32; 4],
    pub metallic: f32,
    pub roughness: f32,
    pub emissive: Vec3,
    pub texture: Option<ContentHash>,
    pub metallic_roughness_map: Option<ContentHash>,
    pub normal_map: Option<ContentHash>,
    pub occlusion_map: Option<ContentHash>,
    pub emissive_map: Option<ContentHash>,
    pub alpha: AlphaMode,
    pub double_sided: bool,
    pub unlit: bool,
    pub normal_strength: f32,
    pub occlusion_strength: f32,
    /// Across, and down.
    pub wrap: [Wrap; 2],
    pub pixelated: bool,
    /// For each of [`crate::builtin::MAPS`].
    pub mappings: [Mapping; 5],
    /// For each of those, whether smaller copies of it are read from afar.
    pub mipmaps: [bool; 5],
    /// For a terrain, the colours of four layers. The first four maps are then their textures, and a vertex's colour
    /// holds their shares.
    pub layers: Option<[Vec3; 4]>,
}

impl Material {
    /// Its textures, in the order of [`crate::builtin::MAPS`].
    pub fn maps(&self) -> [Option<ContentHash>; 5] {
        [self.texture, self.metallic_roughness_map, self.normal_map, self.occlusion_map, self.emissive_map]
    }
}

/// Where a map is read, given a vertex.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Mapping {
    pub matrix: Affine2,
    pub second_uvs: bool,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum AlphaMode {
    Opaque,
    Cutout { cutoff: f32 },
    Blend,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Wrap {
    Repeat,
    Clamp,
    Mirror,
}
