//! Pipelines, each compiled when it is first needed.
//!
//! A software adapter runs both sides of every branch, so the surface shader is specialised to what a material uses.

use loam_scene::Vertex;
use rustc_hash::FxHashMap;
use wgpu::{BlendState, CompareFunction, VertexStepMode};

use super::Quality;
use super::bindings::Bindings;
use crate::target::{COLOR_FORMAT, DEPTH_FORMAT, MASK_FORMAT};

pub(super) struct Pipelines {
    device: wgpu::Device,
    quality: Quality,
    modules: FxHashMap<&'static str, wgpu::ShaderModule>,
    /// By sample count too.
    pipelines: FxHashMap<(Program, u32), wgpu::RenderPipeline>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Program {
    Surface { surface: Surface, shadowed: bool },
    Dots,
    Shadow { cutout: bool },
    Mask,
    MaskDots,
    Sky,
    Grid,
    Smooth,
    Outline,
    Halve(wgpu::TextureFormat),
}

/// What a material asks of the surface shader.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct Surface {
    pub(super) maps: [bool; 5],
    pub(super) cutout: bool,
    pub(super) blend: bool,
    pub(super) double_sided: bool,
    pub(super) unlit: bool,
}

/// A shader's name, and its text after that of `frame.wgsl` and of the other files that it uses.
macro_rules! shader {
    ($name:literal $(using $($used:literal),+)?) => {
        ($name, concat!(
            include_str!("../shaders/frame.wgsl"),
            $($(include_str!(concat!("../shaders/", $used, ".wgsl")),)+)?
            include_str!(concat!("../shaders/", $name, ".wgsl")),
        ))
    };
}

const ID: [wgpu::VertexAttribute; 1] = wgpu::vertex_attr_array![0 => Uint32];
const VERTEX: [wgpu::VertexAttribute; 4] =
    wgpu::vertex_attr_array![1 => Float32x3, 2 => Float32x3, 3 => Float32x2, 4 => Unorm8x4];

impl Pipelines {
    pub(super) fn new(device: &wgpu::Device, quality: Quality) -> Self {
        Self { device: device.clone(), quality, modules: FxHashMap::default(), pipelines: FxHashMap::default() }
    }

    pub(super) fn get(&mut self, bindings: &Bindings, program: Program, samples: u32) -> &wgpu::RenderPipeline {
        self.pipelines.entry((program, samples)).or_insert_with(|| {
            let (name, text) = program.shader();
            let module = self.modules.entry(name).or_insert_with(|| {
                let source = wgpu::ShaderSource::Wgsl(text.into());
                self.device.create_shader_module(wgpu::ShaderModuleDescriptor { label: Some(name), source })
            });
            let layout = self.device.create_pipeline_layout(&wgpu::PipelineLayoutDescriptor {
                label: Some(name),
                bind_group_layouts: &program.layouts(bindings),
                immediate_size: 0,
            });
            let constants = program.constants(self.quality);
            let options = wgpu::PipelineCompilationOptions { constants: &constants, ..Default::default() };
            let (vertex_entry, fragment_entry) = program.entry_points();
            let (targets, buffers) = (program.color_targets(), program.vertex_buffers());
            self.device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
                label: Some(name),
                layout: Some(&layout),
                vertex: wgpu::VertexState {
                    module,
                    entry_point: Some(vertex_entry),
                    compilation_options: options.clone(),
                    buffers: &buffers,
                },
                primitive: program.primitive(),
                depth_stencil: program.depth(),
                multisample: wgpu::MultisampleState { count: samples, ..Default::default() },
                fragment: fragment_entry.map(|entry| wgpu::FragmentState {
                    module,
                    entry_point: Some(entry),
                    compilation_options: options,
                    targets: &targets,
                }),
                multiview_mask: None,
                cache: None,
            })
        })
    }
}

impl Program {
    fn shader(self) -> (&'static str, &'static str) {
        match self {
            Self::Surface { .. } => shader!("surface" using "placement", "lighting"),
            Self::Dots => shader!("dots" using "placement"),
            Self::Shadow { .. } | Self::Mask | Self::MaskDots => shader!("silhouette" using "placement"),
            Self::Sky => shader!("sky"),
            Self::Grid => shader!("grid"),
            Self::Smooth => shader!("smooth" using "picture"),
            Self::Outline => shader!("outline" using "picture"),
            Self::Halve(_) => shader!("halve"),
        }
    }

    fn entry_points(self) -> (&'static str, Option<&'static str>) {
        match self {
            Self::Shadow { cutout: false } => ("vertex", None),
            Self::Shadow { cutout: true } => ("cutout_vertex", Some("cutout_fragment")),
            _ => ("vertex", Some("fragment")),
        }
    }

    fn layouts(self, bindings: &Bindings) -> Vec<Option<&wgpu::BindGroupLayout>> {
        let others = match self {
            Self::Surface { .. } => vec![&bindings.material, &bindings.shadow],
            Self::Dots | Self::Shadow { .. } | Self::Mask | Self::MaskDots => vec![&bindings.material],
            Self::Sky | Self::Grid => vec![],
            Self::Smooth | Self::Outline => vec![&bindings.picture],
            Self::Halve(_) => return vec![Some(&bindings.picture)],
        };
        [&bindings.frame].into_iter().chain(others).map(Some).collect()
    }

    fn constants(self, quality: Quality) -> Vec<(&'static str, f64)> {
        let Self::Surface { surface, shadowed } = self else { return Vec::new() };
        let maps = ["COLOR_MAP", "EMISSIVE_MAP", "METALLIC_ROUGHNESS_MAP", "NORMAL_MAP", "OCCLUSION_MAP"];
        let others = [
            ("CUTOUT", surface.cutout),
            ("DOUBLE_SIDED", surface.double_sided),
            ("UNLIT", surface.unlit),
            ("SHADOWED", shadowed),
            ("SOFT_SHADOWS", quality == Quality::Full),
        ];
        maps.into_iter().zip(surface.maps).chain(others).map(|(name, is_on)| (name, f64::from(is_on))).collect()
    }

    /// Dots swap the roles of the two buffers: one vertex of the mesh is drawn at each id.
    fn vertex_buffers(self) -> Vec<wgpu::VertexBufferLayout<'static>> {
        let (ids, vertices) = match self {
            Self::Surface { .. } | Self::Shadow { .. } | Self::Mask => {
                (VertexStepMode::Instance, VertexStepMode::Vertex)
            }
            Self::Dots | Self::MaskDots => (VertexStepMode::Vertex, VertexStepMode::Instance),
            Self::Sky | Self::Grid | Self::Smooth | Self::Outline | Self::Halve(_) => return Vec::new(),
        };
        vec![
            wgpu::VertexBufferLayout { array_stride: size_of::<u32>() as u64, step_mode: ids, attributes: &ID },
            wgpu::VertexBufferLayout {
                array_stride: size_of::<Vertex>() as u64,
                step_mode: vertices,
                attributes: &VERTEX,
            },
        ]
    }

    fn primitive(self) -> wgpu::PrimitiveState {
        let (topology, cull_mode) = match self {
            Self::Surface { surface, .. } if !surface.double_sided => {
                (wgpu::PrimitiveTopology::TriangleList, Some(wgpu::Face::Back))
            }
            Self::Dots | Self::MaskDots => (wgpu::PrimitiveTopology::PointList, None),
            _ => (wgpu::PrimitiveTopology::TriangleList, None),
        };
        wgpu::PrimitiveState { topology, cull_mode, ..Default::default() }
    }

    fn depth(self) -> Option<wgpu::DepthStencilState> {
        let (writes, slope_scale) = match self {
            Self::Surface { surface, .. } => (!surface.blend, 0.0),
            Self::Dots => (true, 0.0),
            Self::Shadow { .. } => (true, -1.5),
            Self::Sky | Self::Grid => (false, 0.0),
            Self::Mask | Self::MaskDots | Self::Smooth | Self::Outline | Self::Halve(_) => return None,
        };
        Some(wgpu::DepthStencilState {
            format: DEPTH_FORMAT,
            depth_write_enabled: Some(writes),
            depth_compare: Some(CompareFunction::GreaterEqual),
            stencil: wgpu::StencilState::default(),
            bias: wgpu::DepthBiasState { slope_scale, ..Default::default() },
        })
    }

    fn color_targets(self) -> Vec<Option<wgpu::ColorTargetState>> {
        let (format, blends) = match self {
            Self::Surface { surface, .. } => (COLOR_FORMAT, surface.blend),
            Self::Dots | Self::Sky | Self::Smooth => (COLOR_FORMAT, false),
            Self::Grid | Self::Outline => (COLOR_FORMAT, true),
            Self::Mask | Self::MaskDots => (MASK_FORMAT, false),
            Self::Halve(format) => (format, false),
            Self::Shadow { .. } => return Vec::new(),
        };
        vec![Some(wgpu::ColorTargetState { blend: blends.then_some(BlendState::ALPHA_BLENDING), ..format.into() })]
    }
}
