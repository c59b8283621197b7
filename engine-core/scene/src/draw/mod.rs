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
mod material;
mod resource;
mod sky;
mod terrain;

use std::sync::Arc;

pub use billboard::{Blend, Cloud, Coat, Facing, Form, Speck, Sprite};
pub use blocks::{BlockFormat, BlockImage};
pub use color_table::ColorTable;
pub use effects::{Bloom, Effects, Fog, Grading, Occlusion};
pub use from_values::mapping_of;
use glam::{Affine3A, Vec3};
pub use graphic::{FlatMesh, Glyph, Graphic, Mark, Picture, Plane, Quad, Rect, Stencil, Surface, Turning};
pub use material::{AlphaMode, Mapping, Material, Wrap};
pub use resource::{Image, Resource, ResourceId};
pub use sky::{Irradiance, Panorama};

use crate::{Key, Pose, Shape};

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
