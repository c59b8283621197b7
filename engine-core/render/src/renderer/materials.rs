//! Materials as the GPU holds them.

use glam::Vec4;
use loam_scene::draw::{AlphaMode, BlockFormat, Mapping, Material, Wrap};
use loam_scene::{ContentHash, Key};
use rustc_hash::FxHashMap;
use wgpu::BindingResource;
use wgpu::TextureFormat::{self, Rgba8Unorm, Rgba8UnormSrgb};

use super::bindings::{bind, buffer};
use super::variant::Surface;
use super::{Quality, Renderer, textures};
use crate::scene::{Resources, Texels};

#[derive(Default)]
pub(super) struct Materials {
    materials: FxHashMap<Option<Key>, GpuMaterial>,
    /// By whether it has mipmaps too, and by the blocks that it is kept as for one kind of map alone.
    textures: FxHashMap<(ContentHash, TextureFormat, bool, Option<BlockFormat>), wgpu::TextureView>,
    samplers: FxHashMap<([Wrap; 2], bool), wgpu::Sampler>,
}

pub(super) struct GpuMaterial {
    pub(super) bind_group: wgpu::BindGroup,
    pub(super) surface: Surface,
    /// Whether it would use these of a mesh that has them.
    pub(super) takes_tangents: bool,
    pub(super) takes_second_uvs: bool,
    maps: [Option<ContentHash>; 5],
}

/// In the order of [`Material::maps`]: the first and the last hold colours, and the rest numbers.
const FORMATS: [TextureFormat; 5] = [Rgba8UnormSrgb, Rgba8Unorm, Rgba8Unorm, Rgba8Unorm, Rgba8UnormSrgb];
/// The shader derives a normal's Z, and reads only the red of occlusion.
const NATIVE: [Option<BlockFormat>; 5] = [None, None, Some(BlockFormat::Bc5), Some(BlockFormat::Bc4), None];
const NORMAL_MAP: usize = 2;

impl Materials {
    pub(super) fn forget_material(&mut self, key: Key) {
        self.materials.remove(&Some(key));
    }

    pub(super) fn forget_texture(&mut self, hash: ContentHash) {
        self.textures.retain(|(other, ..), _| *other != hash);
        self.materials.retain(|_, material| !material.maps.contains(&Some(hash)));
    }

    pub(super) fn get(&mut self, renderer: &mut Renderer, resources: &Resources, key: Option<Key>) -> &GpuMaterial {
        self.materials.entry(key).or_insert_with(|| {
            let material = resources.material(key);
            let maps = material.maps();
            let views: [_; 5] = std::array::from_fn(|map| {
                let format = if material.layers.is_some() { Rgba8UnormSrgb } else { FORMATS[map] };
                let (hash, mipmaps) = (maps[map]?, material.mipmaps[map]);
                let image = resources.texture(hash)?;
                let is_its_own = |native: &_| matches!(image, Texels::Blocks(blocks) if blocks.format() == *native);
                let native = NATIVE[map].filter(is_its_own).filter(|_| !format.is_srgb());
                let view = self.textures.entry((hash, format, mipmaps, native));
                Some(view.or_insert_with(|| textures::upload_image(renderer, image, format, mipmaps, native)).clone())
            });
            let sampler = self.samplers.entry((material.wrap, material.pixelated));
            let sampler = sampler.or_insert_with(|| create_sampler(renderer, material));
            let uniforms =
                buffer(&renderer.device, wgpu::BufferUsages::UNIFORM, bytemuck::cast_slice(&uniforms(material)));
            let textures = views.iter().map(|view| view.as_ref().unwrap_or(&renderer.bindings.blanks.map));
            let bound = [uniforms.as_entire_binding(), BindingResource::Sampler(sampler)];
            let bound = bound.into_iter().chain(textures.map(BindingResource::TextureView));
            let has = views.each_ref().map(Option::is_some);
            let surface = Surface {
                maps: if material.layers.is_some() { [false; 5] } else { has },
                layers: material.layers.map(|_| [has[0], has[1], has[2], has[3]]),
                cutout: matches!(material.alpha, AlphaMode::Cutout { .. }),
                blend: material.alpha == AlphaMode::Blend,
                double_sided: material.double_sided,
                unlit: material.unlit,
            };
            GpuMaterial {
                bind_group: bind(&renderer.device, &renderer.bindings.material, bound),
                surface,
                takes_tangents: surface.maps[NORMAL_MAP] && keeps_tangents(&material.mappings[NORMAL_MAP]),
                takes_second_uvs: material
                    .mappings
                    .iter()
                    .zip(surface.maps)
                    .any(|(mapping, has)| has && mapping.second_uvs),
                maps,
            }
        })
    }
}

/// Whether a map lies along the first coordinates, which stored tangents follow: it is neither turned nor flipped.
fn keeps_tangents(mapping: &Mapping) -> bool {
    let [a, b, c, d] = mapping.matrix.matrix2.to_cols_array();
    !mapping.second_uvs && a > 0.0 && d > 0.0 && b == 0.0 && c == 0.0
}

/// `Material` in `placement.wgsl`.
fn uniforms(material: &Material) -> Vec<Vec4> {
    let (cutoff, blends) = match material.alpha {
        AlphaMode::Opaque => (0.0, 0.0),
        AlphaMode::Cutout { cutoff } => (cutoff, 0.0),
        AlphaMode::Blend => (0.0, 1.0),
    };
    let factors = [
        material.color.into(),
        material.emissive.extend(0.0),
        Vec4::new(material.metallic, material.roughness, cutoff, blends),
    ];
    let strengths = Vec4::new(material.normal_strength, material.occlusion_strength.clamp(0.0, 1.0), 0.0, 0.0);
    let mappings = material.mappings.iter().flat_map(|Mapping { matrix, second_uvs }| {
        let [a, b, c, d, across, down] = matrix.to_cols_array();
        [Vec4::new(a, c, across, f32::from(*second_uvs)), Vec4::new(b, d, down, 0.0)]
    });
    let within =
        |least: f32| move |vector: Vec4| vector.map(|part| if part.is_nan() { 0.0 } else { part.clamp(least, 1e6) });
    let layers = material.layers.unwrap_or_default().map(|color| color.extend(1.0));
    let factors = factors.into_iter().chain(layers).map(within(0.0));
    factors.chain([strengths].into_iter().chain(mappings).map(within(-1e6))).collect()
}

fn create_sampler(renderer: &Renderer, material: &Material) -> wgpu::Sampler {
    let [address_mode_u, address_mode_v] = material.wrap.map(|wrap| match wrap {
        Wrap::Repeat => wgpu::AddressMode::Repeat,
        Wrap::Clamp => wgpu::AddressMode::ClampToEdge,
        Wrap::Mirror => wgpu::AddressMode::MirrorRepeat,
    });
    let is_software = renderer.quality == Quality::Software;
    renderer.device.create_sampler(&wgpu::SamplerDescriptor {
        address_mode_u,
        address_mode_v,
        mag_filter: if material.pixelated { wgpu::FilterMode::Nearest } else { wgpu::FilterMode::Linear },
        min_filter: wgpu::FilterMode::Linear,
        mipmap_filter: if is_software { wgpu::MipmapFilterMode::Nearest } else { wgpu::MipmapFilterMode::Linear },
        anisotropy_clamp: if is_software || material.pixelated { 1 } else { 8 },
        ..Default::default()
    })
}
