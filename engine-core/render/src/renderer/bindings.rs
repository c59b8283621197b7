//! The layouts of what shaders read.

use wgpu::util::DeviceExt;
use wgpu::{BindingResource, BindingType, SamplerBindingType, TextureSampleType};

use super::textures;
use crate::target::{DEPTH_FORMAT, attachment};

pub(super) struct Bindings {
    /// The frame's uniforms and the placements.
    pub(super) frame: wgpu::BindGroupLayout,
    pub(super) material: wgpu::BindGroupLayout,
    pub(super) shadow: wgpu::BindGroupLayout,
    /// The result of an earlier pass.
    pub(super) picture: wgpu::BindGroupLayout,
    /// Fills the bindings of the maps that a material lacks.
    pub(super) white: wgpu::TextureView,
    shadow_sampler: wgpu::Sampler,
    picture_sampler: wgpu::Sampler,
    /// Fills the shadow map's binding in a frame without shadows.
    no_shadow: wgpu::TextureView,
}

impl Bindings {
    pub(super) fn new(device: &wgpu::Device, queue: &wgpu::Queue) -> Self {
        let uniform = BindingType::Buffer {
            ty: wgpu::BufferBindingType::Uniform,
            has_dynamic_offset: false,
            min_binding_size: None,
        };
        let texture = |sample_type| BindingType::Texture {
            sample_type,
            view_dimension: wgpu::TextureViewDimension::D2,
            multisampled: false,
        };
        let map = texture(TextureSampleType::Float { filterable: true });
        let sampler = BindingType::Sampler(SamplerBindingType::Filtering);
        let bilinear = |compare| {
            let (mag_filter, min_filter) = (wgpu::FilterMode::Linear, wgpu::FilterMode::Linear);
            device.create_sampler(&wgpu::SamplerDescriptor { mag_filter, min_filter, compare, ..Default::default() })
        };
        Self {
            frame: layout(device, &[uniform, texture(TextureSampleType::Float { filterable: false })]),
            material: layout(device, &[uniform, sampler, map, map, map, map, map]),
            shadow: layout(
                device,
                &[texture(TextureSampleType::Depth), BindingType::Sampler(SamplerBindingType::Comparison)],
            ),
            picture: layout(device, &[map, sampler]),
            white: textures::white(device, queue),
            shadow_sampler: bilinear(Some(wgpu::CompareFunction::GreaterEqual)),
            picture_sampler: bilinear(None),
            no_shadow: attachment(device, [1, 1], DEPTH_FORMAT, 1, wgpu::TextureUsages::TEXTURE_BINDING),
        }
    }

    pub(super) fn bind_picture(&self, device: &wgpu::Device, picture: &wgpu::TextureView) -> wgpu::BindGroup {
        bind(
            device,
            &self.picture,
            [BindingResource::TextureView(picture), BindingResource::Sampler(&self.picture_sampler)],
        )
    }

    pub(super) fn bind_shadow(&self, device: &wgpu::Device, map: Option<&wgpu::TextureView>) -> wgpu::BindGroup {
        let map = BindingResource::TextureView(map.unwrap_or(&self.no_shadow));
        bind(device, &self.shadow, [map, BindingResource::Sampler(&self.shadow_sampler)])
    }
}

/// Binds `resources` to bindings 0, 1 and so on.
pub(super) fn bind<'a>(
    device: &wgpu::Device,
    layout: &wgpu::BindGroupLayout,
    resources: impl IntoIterator<Item = BindingResource<'a>>,
) -> wgpu::BindGroup {
    let entries: Vec<_> =
        (0..).zip(resources).map(|(binding, resource)| wgpu::BindGroupEntry { binding, resource }).collect();
    device.create_bind_group(&wgpu::BindGroupDescriptor { label: None, layout, entries: &entries })
}

pub(super) fn buffer(device: &wgpu::Device, usage: wgpu::BufferUsages, contents: &[u8]) -> wgpu::Buffer {
    device.create_buffer_init(&wgpu::util::BufferInitDescriptor { label: None, contents, usage })
}

fn layout(device: &wgpu::Device, types: &[BindingType]) -> wgpu::BindGroupLayout {
    let visibility = wgpu::ShaderStages::VERTEX_FRAGMENT;
    let entry = |(binding, &ty)| wgpu::BindGroupLayoutEntry { binding, visibility, ty, count: None };
    let entries: Vec<_> = (0..).zip(types).map(entry).collect();
    device.create_bind_group_layout(&wgpu::BindGroupLayoutDescriptor { label: None, entries: &entries })
}
