//! The parts of a glTF document that are read, named as in the specification.

use std::collections::BTreeMap;

use serde::de::IgnoredAny;
use serde::{Deserialize, Deserializer};

pub(super) use super::whole::Whole;

pub(super) type Attributes = BTreeMap<String, Whole>;

/// Declares JSON objects. A member that is absent or `null` takes its type's default.
macro_rules! objects {
    ($($name:ident { $($(#[$attribute:meta])? $member:ident: $type:ty),* $(,)? })*) => {$(
        #[derive(Default, Deserialize)]
        #[serde(default, rename_all = "camelCase", expecting = "an object")]
        pub(super) struct $name {
            $($(#[$attribute])? #[serde(deserialize_with = "or_default")] pub $member: $type),*
        }
    )*};
}

objects! {
    Document {
        asset: Option<Asset>,
        extensions_used: Vec<String>,
        extensions_required: Vec<String>,
        extensions: DocumentExtensions,
        scene: Option<Whole>,
        scenes: Vec<Scene>,
        nodes: Vec<Node>,
        meshes: Vec<Mesh>,
        skins: Vec<Skin>,
        cameras: Vec<Camera>,
        animations: Vec<Animation>,
        materials: Vec<Material>,
        textures: Vec<Texture>,
        samplers: Vec<Sampler>,
        images: Vec<Image>,
        accessors: Vec<Accessor>,
        buffer_views: Vec<BufferView>,
        buffers: Vec<Buffer>,
    }
    Header { asset: Option<Asset> }
    Asset { version: serde_json::Value, min_version: serde_json::Value }
    DocumentExtensions { #[serde(rename = "KHR_lights_punctual")] punctual: Lights }
    Scene { nodes: Vec<Whole> }

    Node {
        name: Option<String>,
        children: Vec<Whole>,
        matrix: Option<Box<[f64; 16]>>,
        translation: [f32; 3],
        rotation: Option<[f32; 4]>,
        scale: Option<[f32; 3]>,
        mesh: Option<Whole>,
        skin: Option<Whole>,
        weights: Option<Vec<f32>>,
        camera: Option<Whole>,
        extensions: NodeExtensions,
        extras: serde_json::Value,
    }
    NodeExtensions {
        #[serde(rename = "KHR_lights_punctual")] punctual: NodeLight,
        #[serde(rename = "EXT_mesh_gpu_instancing")] instancing: Instancing,
    }
    NodeLight { light: Option<Whole> }
    Instancing { attributes: Attributes }
    Skin { joints: Vec<Whole>, inverse_bind_matrices: Option<Whole> }

    Animation { name: Option<String>, channels: Vec<Channel>, samplers: Vec<Curve> }
    Channel { sampler: Whole, target: Target }
    Target { node: Option<Whole>, path: String, extensions: TargetExtensions }
    TargetExtensions { #[serde(rename = "KHR_animation_pointer")] anywhere: Pointer }
    Pointer { pointer: String }
    Curve { input: Option<Whole>, output: Option<Whole>, interpolation: Option<String> }

    Lights { lights: Vec<Light> }
    Light {
        name: Option<String>,
        #[serde(rename = "type")] kind: String,
        color: Vec<f64>,
        intensity: Option<f64>,
        range: Option<f64>,
        spot: Spot,
    }
    Spot { inner_cone_angle: f64, outer_cone_angle: Option<f64> }
    Camera {
        name: Option<String>,
        #[serde(rename = "type")] kind: String,
        perspective: Lens,
        orthographic: Lens,
    }
    Lens { yfov: Option<f64>, ymag: Option<f64>, znear: Option<f64>, zfar: Option<f64> }

    Mesh { name: Option<String>, primitives: Vec<Primitive>, weights: Vec<f32>, extras: serde_json::Value }
    Primitive {
        attributes: Attributes,
        indices: Option<Whole>,
        material: Option<Whole>,
        mode: Option<Whole>,
        targets: Vec<Attributes>,
        extensions: PrimitiveExtensions,
        extras: serde_json::Value,
    }
    PrimitiveExtensions { #[serde(rename = "KHR_draco_mesh_compression")] draco: Option<Draco> }
    Draco { buffer_view: Option<Whole>, attributes: Attributes }

    Material {
        name: Option<String>,
        pbr_metallic_roughness: MetallicRoughness,
        normal_texture: Option<Box<TextureUse>>,
        occlusion_texture: Option<Box<TextureUse>>,
        emissive_texture: Option<Box<TextureUse>>,
        emissive_factor: [f64; 3],
        alpha_mode: String,
        alpha_cutoff: Option<f64>,
        double_sided: bool,
        extensions: MaterialExtensions,
    }
    MetallicRoughness {
        base_color_factor: Vec<f64>,
        base_color_texture: Option<Box<TextureUse>>,
        metallic_factor: Option<f64>,
        roughness_factor: Option<f64>,
        metallic_roughness_texture: Option<Box<TextureUse>>,
    }
    MaterialExtensions {
        #[serde(rename = "KHR_materials_unlit")] unlit: Option<IgnoredAny>,
        #[serde(rename = "KHR_materials_emissive_strength")] emission: Emission,
        #[serde(rename = "KHR_materials_pbrSpecularGlossiness")] glossy: Option<SpecularGlossiness>,
    }
    Emission { emissive_strength: Option<f64> }
    SpecularGlossiness {
        diffuse_factor: Vec<f64>,
        diffuse_texture: Option<Box<TextureUse>>,
        glossiness_factor: Option<f64>,
        specular_glossiness_texture: Option<IgnoredAny>,
    }
    TextureUse {
        index: Option<Whole>,
        tex_coord: Whole,
        scale: Option<f64>,
        strength: Option<f64>,
        extensions: TextureUseExtensions,
    }
    TextureUseExtensions { #[serde(rename = "KHR_texture_transform")] transform: TextureTransform }
    TextureTransform { offset: [f64; 2], rotation: f64, scale: Option<[f64; 2]>, tex_coord: Option<Whole> }
    Texture { source: Option<Whole>, sampler: Option<Whole>, extensions: TextureExtensions }
    TextureExtensions {
        #[serde(rename = "EXT_texture_webp")] webp: TextureSource,
        #[serde(rename = "KHR_texture_basisu")] ktx: TextureSource,
    }
    TextureSource { source: Option<Whole> }
    Sampler { mag_filter: Whole, wrap_s: Option<Whole>, wrap_t: Option<Whole> }
    Image { name: Option<String>, uri: Option<String>, buffer_view: Option<Whole> }

    Accessor {
        buffer_view: Option<Whole>,
        byte_offset: Whole,
        component_type: Whole,
        normalized: bool,
        count: Option<Whole>,
        #[serde(rename = "type")] shape: String,
        sparse: Option<Box<Sparse>>,
    }
    Sparse { count: Whole, indices: SparsePart, values: SparsePart }
    SparsePart { buffer_view: Option<Whole>, byte_offset: Whole, component_type: Whole }
    BufferView { buffer: Whole, byte_offset: Whole, byte_length: Whole, byte_stride: Whole, extensions: Compression }
    Buffer { uri: Option<String>, byte_length: Whole, extensions: Compression }
    Compression {
        #[serde(rename = "KHR_meshopt_compression")] newer: Option<Box<Meshopt>>,
        #[serde(rename = "EXT_meshopt_compression")] older: Option<Box<Meshopt>>,
    }
    Meshopt {
        buffer: Whole,
        byte_offset: Whole,
        byte_length: Whole,
        byte_stride: Whole,
        count: Whole,
        mode: String,
        filter: Option<String>,
        fallback: bool,
    }
}

impl Compression {
    pub(super) fn meshopt(&self) -> Option<&Meshopt> {
        self.newer.as_deref().or(self.older.as_deref())
    }
}

fn or_default<'de, D: Deserializer<'de>, T: Deserialize<'de> + Default>(deserializer: D) -> Result<T, D::Error> {
    Option::deserialize(deserializer).map(Option::unwrap_or_default)
}
