//! Pipelines, each compiled when it is first needed.

use loam_scene::Vertex;
use rustc_hash::FxHashMap;
use wgpu::{BlendFactor, ColorWrites, CompareFunction, VertexAttribute, VertexStepMode, vertex_attr_array};

use super::billboards::{self, Role};
use super::bindings::Bindings;
use super::effects::Effect;
use super::variant::{GhostPass, Program, Surface, Variant, blend_by};
use super::{Quality, ViewMode};
use crate::target::{COLOR_FORMAT, DEPTH_FORMAT, MASK_FORMAT, OPENNESS_FORMAT, SKY_FORMAT, WIDE_FORMAT};

pub(super) struct Pipelines {
    device: wgpu::Device,
    quality: Quality,
    modules: FxHashMap<(&'static str, Option<bool>), wgpu::ShaderModule>,
    pipelines: FxHashMap<Variant, wgpu::RenderPipeline>,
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

const ID: [VertexAttribute; 1] = vertex_attr_array![0 => Uint32];
const VERTEX: [VertexAttribute; 4] = vertex_attr_array![1 => Float32x3, 2 => Float32x3, 3 => Float32x2, 4 => Unorm8x4];
const TANGENT: [VertexAttribute; 1] = vertex_attr_array![5 => Float32x4];
const SECOND_UV: [VertexAttribute; 1] = vertex_attr_array![6 => Float32x2];

impl Pipelines {
    pub(super) fn new(device: &wgpu::Device, quality: Quality) -> Self {
        Self { device: device.clone(), quality, modules: FxHashMap::default(), pipelines: FxHashMap::default() }
    }

    pub(super) fn get(&mut self, bindings: &Bindings, variant: Variant) -> &wgpu::RenderPipeline {
        self.pipelines.entry(variant).or_insert_with(|| {
            let Variant { program, samples, .. } = variant;
            let (name, text) = program.shader();
            let module = self.modules.entry((name, program.depth_read())).or_insert_with(|| {
                let source = wgpu::ShaderSource::Wgsl(text.into());
                self.device.create_shader_module(wgpu::ShaderModuleDescriptor { label: Some(name), source })
            });
            let layout = self.device.create_pipeline_layout(&wgpu::PipelineLayoutDescriptor {
                label: Some(name),
                bind_group_layouts: &program.layouts(bindings),
                immediate_size: 0,
            });
            let constants = variant.constants(self.quality);
            let options = wgpu::PipelineCompilationOptions { constants: &constants, ..Default::default() };
            let (vertex_entry, fragment_entry) = variant.entry_points();
            let (targets, buffers) = (variant.color_targets(), variant.vertex_buffers());
            self.device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
                label: Some(name),
                layout: Some(&layout),
                vertex: wgpu::VertexState {
                    module,
                    entry_point: Some(vertex_entry),
                    compilation_options: options.clone(),
                    buffers: &buffers,
                },
                primitive: variant.primitive(),
                depth_stencil: variant.depth(),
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
            Self::Surface(_) => {
                shader!("surface" using "shown", "layers", "placement", "surroundings", "shadows", "lighting")
            }
            Self::Dots => shader!("dots" using "shown", "placement", "surroundings"),
            Self::Shadow { .. } | Self::Edges | Self::Mask | Self::MaskDots => {
                shader!("silhouette" using "shown", "placement")
            }
            Self::Ghost(_) => shader!("ghost" using "shown", "placement"),
            Self::Sky => shader!("sky" using "shown", "surroundings"),
            Self::Grid | Self::GridOver => shader!("grid" using "shown"),
            Self::Effect(Effect::Glow) => shader!("effects/glow" using "effects/inputs"),
            Self::Effect(Effect::Resize) => shader!("effects/resize" using "effects/inputs"),
            Self::Effect(Effect::Denoise) => shader!("effects/denoise" using "effects/inputs"),
            Self::Effect(Effect::Occlusion { multisampled: false }) => {
                shader!("effects/occlusion" using "effects/inputs", "effects/one_depth")
            }
            Self::Effect(Effect::Occlusion { .. }) => {
                shader!("effects/occlusion" using "effects/inputs", "effects/four_depths")
            }
            Self::Effect(Effect::Compose { multisampled: false, .. }) => {
                shader!("effects/compose" using "effects/inputs", "effects/one_depth")
            }
            Self::Effect(Effect::Compose { .. }) => {
                shader!("effects/compose" using "effects/inputs", "effects/four_depths")
            }
            Self::Billboards { .. } => shader!("billboards" using "shown"),
            Self::Smooth => shader!("smooth" using "picture"),
            Self::Outline | Self::EraseDepth => shader!("outline" using "picture"),
            Self::Halve(_) => shader!("halve"),
            Self::Prefilter => shader!("prefilter" using "surroundings"),
        }
    }

    fn depth_read(self) -> Option<bool> {
        if let Self::Effect(effect) = self { effect.depth() } else { None }
    }

    fn entry_points(self) -> (&'static str, Option<&'static str>) {
        match self {
            Self::Shadow { cutout: false } | Self::EraseDepth => ("vertex", None),
            Self::Shadow { cutout: true } => ("cutout_vertex", Some("cutout_fragment")),
            Self::Edges => ("vertex", Some("edge_fragment")),
            Self::Ghost(GhostPass::Hidden) => ("vertex", Some("hidden_fragment")),
            Self::Ghost(GhostPass::Depth) => ("vertex", Some("clear_fragment")),
            Self::GridOver => ("vertex", Some("over_fragment")),
            Self::Billboards { role: Role::Mask, .. } => ("vertex", Some("mask_fragment")),
            Self::MaskDots => ("dot_vertex", Some("fragment")),
            _ => ("vertex", Some("fragment")),
        }
    }

    fn layouts(self, bindings: &Bindings) -> Vec<Option<&wgpu::BindGroupLayout>> {
        let Bindings { frame, material, deformation, lighting, picture, .. } = bindings;
        let layouts = match self {
            Self::Surface(_) => vec![frame, material, deformation, lighting],
            Self::Edges | Self::Dots | Self::Ghost(_) | Self::Shadow { .. } | Self::Mask | Self::MaskDots => {
                vec![frame, material, deformation]
            }
            Self::Billboards { .. } => vec![frame, material],
            Self::Grid | Self::EraseDepth => vec![frame],
            Self::Sky | Self::GridOver | Self::Smooth | Self::Outline => vec![frame, picture],
            Self::Effect(effect) => {
                let depths = effect.depth().map(|multisampled| &bindings.depths[usize::from(multisampled)]);
                [&bindings.effect].into_iter().chain(depths).collect()
            }
            Self::Halve(_) | Self::Prefilter => vec![picture],
        };
        layouts.into_iter().map(Some).collect()
    }
}

impl Variant {
    fn entry_points(self) -> (&'static str, Option<&'static str>) {
        match self.program {
            Program::Surface(Surface { maps, layers: None, .. })
                if maps == [false; 5] && self.look.view != ViewMode::Uvs =>
            {
                ("bare_vertex", Some("bare_fragment"))
            }
            program => program.entry_points(),
        }
    }

    fn color_targets(self) -> Vec<Option<wgpu::ColorTargetState>> {
        let blend = self.program.blend();
        let format = match self.program {
            Program::Grid if self.look.buffers.wide => {
                let mut targets =
                    self.look.scene_targets(Some(blend_by(BlendFactor::Zero, BlendFactor::OneMinusSrcAlpha)));
                targets.iter_mut().flatten().for_each(|target| target.write_mask = ColorWrites::ALPHA);
                return targets;
            }
            program if program.is_in_scene() => return self.look.scene_targets(blend),
            Program::Effect(Effect::Glow | Effect::Resize) => WIDE_FORMAT,
            Program::Effect(Effect::Occlusion { .. } | Effect::Denoise) => OPENNESS_FORMAT,
            Program::Mask | Program::MaskDots | Program::Billboards { .. } => MASK_FORMAT,
            Program::Halve(format) => format,
            Program::Prefilter => SKY_FORMAT,
            Program::Shadow { .. } | Program::EraseDepth => return Vec::new(),
            _ => COLOR_FORMAT,
        };
        vec![Some(wgpu::ColorTargetState { blend, ..format.into() })]
    }

    /// Dots swap the roles of the ids and the vertices: one vertex of the mesh is drawn at each id.
    fn vertex_buffers(self) -> Vec<wgpu::VertexBufferLayout<'static>> {
        let (ids, vertices) = match self.program {
            Program::Surface(_) | Program::Edges | Program::Ghost(_) | Program::Shadow { .. } | Program::Mask => {
                (VertexStepMode::Instance, VertexStepMode::Vertex)
            }
            Program::Dots | Program::MaskDots => (VertexStepMode::Vertex, VertexStepMode::Instance),
            Program::Billboards { .. } => return vec![billboards::vertex_layout()],
            _ => return Vec::new(),
        };
        let layout = |stride: usize, step_mode, attributes: &'static [VertexAttribute]| wgpu::VertexBufferLayout {
            array_stride: stride as u64,
            step_mode,
            attributes,
        };
        // Where an attribute goes unread, the vertices are bound in its place.
        let stride = |is_read, own| if is_read { own } else { size_of::<Vertex>() };
        vec![
            layout(size_of::<u32>(), ids, &ID),
            layout(size_of::<Vertex>(), vertices, &VERTEX),
            layout(stride(self.geometry.tangents, size_of::<[f32; 4]>()), vertices, &TANGENT),
            layout(stride(self.geometry.second_uvs, size_of::<[f32; 2]>()), vertices, &SECOND_UV),
        ]
    }

    fn primitive(self) -> wgpu::PrimitiveState {
        let culls =
            matches!(self.program, Program::Surface(surface) if !surface.double_sided && !self.geometry.deformed);
        let cull_mode = culls.then_some(wgpu::Face::Back);
        wgpu::PrimitiveState { topology: self.geometry.topology, cull_mode, ..Default::default() }
    }

    fn depth(self) -> Option<wgpu::DepthStencilState> {
        let (writes, slope_scale): (bool, f32) = match self.program {
            // Pushed back, so that their edges lie on top.
            Program::Surface(_) if self.look.view == ViewMode::Wire => (true, -1.0),
            Program::Surface(surface) => (!surface.blend, 0.0),
            Program::Dots | Program::Edges | Program::EraseDepth => (true, 0.0),
            Program::Shadow { .. } => (true, -1.5),
            Program::Billboards { role, .. } if role != Role::Mask => (role == Role::Solid, 0.0),
            // Pulled forward, since one may lie exactly on what it is a copy of. Only triangles take a bias.
            Program::Ghost(pass) => {
                let pull = if pass == GhostPass::Nearest { 1.1 } else { 1.0 };
                let takes_bias = self.geometry.topology == wgpu::PrimitiveTopology::TriangleList;
                (pass == GhostPass::Depth, if takes_bias { pull } else { 0.0 })
            }
            Program::Sky | Program::Grid => (false, 0.0),
            _ => return None,
        };
        let constant = (16.0 * slope_scale.max(-1.0)) as i32;
        Some(wgpu::DepthStencilState {
            format: DEPTH_FORMAT,
            depth_write_enabled: Some(writes),
            depth_compare: Some(match self.program {
                Program::EraseDepth => CompareFunction::Always,
                Program::Ghost(GhostPass::Hidden) => CompareFunction::Less,
                _ => CompareFunction::GreaterEqual,
            }),
            stencil: wgpu::StencilState::default(),
            bias: wgpu::DepthBiasState { slope_scale, constant, clamp: 0.0 },
        })
    }
}
