//! Materials as the GPU holds them.

use glam::Vec4;
use loam_scene::draw::{AlphaMode, Material, ResourceId, Wrap};
use loam_scene::{ContentHash, Key};
use rustc_hash::FxHashMap;
use wgpu::BindingResource;
use wgpu::TextureFormat::{self, Rgba8Unorm, Rgba8UnormSrgb};

use super::bindings::{bind, buffer};
use super::pipelines::Surface;
use super::{Quality, Renderer, textures};
use crate::scene::{Resources, maps_of};

#[derive(Default)]
pub(super) struct Materials {
    materials: FxHashMap<Option<Key>, GpuMaterial>,
    textures: FxHashMap<(ContentHash, TextureFormat), wgpu::TextureView>,
    samplers: FxHashMap<(Wrap, bool), wgpu::Sampler>,
}

pub(super) struct GpuMaterial {
    pub(super) bind_group: wgpu::BindGroup,
    pub(super) surface: Surface,
    maps: [Option<ContentHash>; 5],
}

/// In the order of [`maps_of`]: two hold colours, and the rest numbers.
const FORMATS: [TextureFormat; 5] = [Rgba8UnormSrgb, Rgba8UnormSrgb, Rgba8Unorm, Rgba8Unorm, Rgba8Unorm];

impl Materials {
    pub(super) fn forget_material(&mut self, key: Key) {
        self.materials.remove(&Some(key));
    }

    pub(super) fn forget_textures(&mut self, changed: impl Fn(ResourceId) -> bool) {
        let changed = |hash: &ContentHash| changed(ResourceId::Texture(*hash));
        self.textures.retain(|(hash, _), _| !changed(hash));
        self.materials.retain(|_, material| !material.maps.iter().flatten().any(changed));
    }

    pub(super) fn get(&mut self, renderer: &mut Renderer, resources: &Resources, key: Option<Key>) -> &GpuMaterial {
        self.materials.entry(key).or_insert_with(|| {
            let material = resources.material(key);
            let maps = maps_of(material);
            let views: [_; 5] = std::array::from_fn(|map| {
                let (hash, format) = (maps[map]?, FORMATS[map]);
                let image = resources.texture(hash)?;
                let view = self.textures.entry((hash, format));
                Some(view.or_insert_with(|| textures::upload(renderer, image, format)).clone())
            });
            let sampler = self.samplers.entry((material.wrap[0], material.pixelated));
            let sampler = sampler.or_insert_with(|| create_sampler(renderer, material));
            let uniforms =
                buffer(&renderer.device, wgpu::BufferUsages::UNIFORM, bytemuck::bytes_of(&uniforms(material)));
            let textures = views.iter().map(|view| view.as_ref().unwrap_or(&renderer.bindings.white));
            let bound = [uniforms.as_entire_binding(), BindingResource::Sampler(sampler)];
            let bound = bound.into_iter().chain(textures.map(BindingResource::TextureView));
            let surface = Surface {
                maps: views.each_ref().map(Option::is_some),
                cutout: matches!(material.alpha, AlphaMode::Cutout { .. }),
                blend: material.alpha == AlphaMode::Blend,
                double_sided: material.double_sided,
                unlit: material.unlit,
            };
            GpuMaterial { bind_group: bind(&renderer.device, &renderer.bindings.material, bound), surface, maps }
        })
    }
}

/// `Material` in `placement.wgsl`.
fn uniforms(material: &Material) -> [Vec4; 3] {
    let (cutoff, blends) = match material.alpha {
        AlphaMode::Opaque => (0.0, 0.0),
        AlphaMode::Cutout { cutoff } => (cutoff, 0.0),
        AlphaMode::Blend => (0.0, 1.0),
    };
    let numbers = [
        material.color.into(),
        material.emissive.extend(0.0),
        Vec4::new(material.metallic, material.roughness, cutoff, blends),
    ];
    numbers.map(|vector| vector.map(|number| if number > 0.0 { number.min(1e6) } else { 0.0 }))
}

fn create_sampler(renderer: &Renderer, material: &Material) -> wgpu::Sampler {
    let address_mode = match material.wrap[0] {
        Wrap::Repeat => wgpu::AddressMode::Repeat,
        Wrap::Clamp => wgpu::AddressMode::ClampToEdge,
        Wrap::Mirror => wgpu::AddressMode::MirrorRepeat,
    };
    let is_full = renderer.quality == Quality::Full;
    renderer.device.create_sampler(&wgpu::SamplerDescriptor {
        address_mode_u: address_mode,
        address_mode_v: address_mode,
        mag_filter: if material.pixelated { wgpu::FilterMode::Nearest } else { wgpu::FilterMode::Linear },
        min_filter: wgpu::FilterMode::Linear,
        mipmap_filter: if is_full { wgpu::MipmapFilterMode::Linear } else { wgpu::MipmapFilterMode::Nearest },
        anisotropy_clamp: if is_full && !material.pixelated { 8 } else { 1 },
        ..Default::default()
    })
}
