//! The layouts of what shaders read.

use wgpu::util::DeviceExt;
use wgpu::{BindingResource, BindingType, SamplerBindingType, TextureSampleType, TextureViewDimension};

use super::{shadow_maps, sky, table};

pub(super) struct Bindings {
    /// The frame's uniforms, the placements and the poses.
    pub(super) frame: wgpu::BindGroupLayout,
    pub(super) material: wgpu::BindGroupLayout,
    pub(super) deformation: wgpu::BindGroupLayout,
    pub(super) lighting: wgpu::BindGroupLayout,
    /// The result of an earlier pass, or the sky.
    pub(super) picture: wgpu::BindGroupLayout,
    pub(super) effect: wgpu::BindGroupLayout,
    /// The scene's depth, with one sample and with several.
    pub(super) depths: [wgpu::BindGroupLayout; 2],
    pub(super) blanks: Blanks,
    shadow_sampler: wgpu::Sampler,
    pub(super) picture_sampler: wgpu::Sampler,
    panorama_sampler: wgpu::Sampler,
}

/// What fills the bindings that a draw has no use for.
pub(super) struct Blanks {
    /// White.
    pub(super) map: wgpu::TextureView,
    pub(super) deformation: wgpu::BindGroup,
    shadow_maps: wgpu::TextureView,
    pub(super) volume: wgpu::TextureView,
}

impl Bindings {
    pub(super) fn new(device: &wgpu::Device, queue: &wgpu::Queue) -> Self {
        let uniform = BindingType::Buffer {
            ty: wgpu::BufferBindingType::Uniform,
            has_dynamic_offset: false,
            min_binding_size: None,
        };
        let texture =
            |sample_type, view_dimension| BindingType::Texture { sample_type, view_dimension, multisampled: false };
        let map = texture(TextureSampleType::Float { filterable: true }, TextureViewDimension::D2);
        let volume = texture(TextureSampleType::Float { filterable: true }, TextureViewDimension::D3);
        let unfiltered = texture(TextureSampleType::Float { filterable: false }, TextureViewDimension::D2);
        let table = texture(TextureSampleType::Uint, TextureViewDimension::D2);
        let depths = texture(TextureSampleType::Depth, TextureViewDimension::D2Array);
        let [sampler, comparison] =
            [SamplerBindingType::Filtering, SamplerBindingType::Comparison].map(BindingType::Sampler);
        let (mag_filter, min_filter) = (wgpu::FilterMode::Linear, wgpu::FilterMode::Linear);
        let bilinear = wgpu::SamplerDescriptor { mag_filter, min_filter, ..Default::default() };

        let (deformation, white) =
            (layout(device, &[table]), table::create(device, [1, 1], wgpu::TextureFormat::Rgba8Unorm));
        table::write(queue, &white, [0, 0], [1, 1], &[u8::MAX; 4]);
        let no_rows = table::create(device, [1, 1], wgpu::TextureFormat::Rgba32Uint);
        Self {
            frame: layout(device, &[uniform, unfiltered, table]),
            material: layout(device, &[uniform, sampler, map, map, map, map, map]),
            lighting: layout(device, &[depths, depths, comparison, table, volume, sampler]),
            picture: layout(device, &[map, sampler]),
            effect: layout(device, &[uniform, sampler, map, map, map, unfiltered, volume]),
            depths: [false, true].map(|multisampled| {
                let (sample_type, view_dimension) = (TextureSampleType::Depth, TextureViewDimension::D2);
                layout(device, &[BindingType::Texture { sample_type, view_dimension, multisampled }])
            }),
            blanks: Blanks {
                map: white,
                deformation: bind(device, &deformation, [BindingResource::TextureView(&no_rows)]),
                shadow_maps: shadow_maps::create(device, 1, 1),
                volume: sky::create_volume(device, [1; 3]),
            },
            deformation,
            picture_sampler: device.create_sampler(&bilinear),
            shadow_sampler: device.create_sampler(&wgpu::SamplerDescriptor {
                compare: Some(wgpu::CompareFunction::GreaterEqual),
                ..bilinear.clone()
            }),
            panorama_sampler: device
                .create_sampler(&wgpu::SamplerDescriptor { address_mode_u: wgpu::AddressMode::Repeat, ..bilinear }),
        }
    }

    pub(super) fn bind_picture(&self, device: &wgpu::Device, picture: &wgpu::TextureView) -> wgpu::BindGroup {
        let bound = [BindingResource::TextureView(picture), BindingResource::Sampler(&self.picture_sampler)];
        bind(device, &self.picture, bound)
    }

    pub(super) fn bind_panorama(&self, device: &wgpu::Device, panorama: &wgpu::TextureView) -> wgpu::BindGroup {
        let bound = [BindingResource::TextureView(panorama), BindingResource::Sampler(&self.panorama_sampler)];
        bind(device, &self.picture, bound)
    }

    /// `shadow_maps` are the sun's and the lights'.
    pub(super) fn bind_lighting(
        &self,
        device: &wgpu::Device,
        shadow_maps: [Option<&wgpu::TextureView>; 2],
        lights: &wgpu::TextureView,
        reflections: Option<&wgpu::TextureView>,
    ) -> wgpu::BindGroup {
        let maps = shadow_maps.map(|maps| BindingResource::TextureView(maps.unwrap_or(&self.blanks.shadow_maps)));
        let others = [
            BindingResource::Sampler(&self.shadow_sampler),
            BindingResource::TextureView(lights),
            BindingResource::TextureView(reflections.unwrap_or(&self.blanks.volume)),
            BindingResource::Sampler(&self.picture_sampler),
        ];
        bind(device, &self.lighting, maps.into_iter().chain(others))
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

/// A buffer to write at least `size` bytes to, with room to grow.
pub(super) fn roomy_buffer(device: &wgpu::Device, label: &str, usage: wgpu::BufferUsages, size: u64) -> wgpu::Buffer {
    device.create_buffer(&wgpu::BufferDescriptor {
        label: Some(label),
        size: size.max(4096).next_power_of_two(),
        usage: usage | wgpu::BufferUsages::COPY_DST,
        mapped_at_creation: false,
    })
}

fn layout(device: &wgpu::Device, types: &[BindingType]) -> wgpu::BindGroupLayout {
    let visibility = wgpu::ShaderStages::VERTEX_FRAGMENT;
    let entry = |(binding, &ty)| wgpu::BindGroupLayoutEntry { binding, visibility, ty, count: None };
    let entries: Vec<_> = (0..).zip(types).map(entry).collect();
    device.create_bind_group_layout(&wgpu::BindGroupLayoutDescriptor { label: None, entries: &entries })
}
