//! The pipelines of graphics, each compiled when it is first needed.

use std::sync::OnceLock;

use rustc_hash::FxHashMap;
use wgpu::{BindingResource, BlendState, ColorTargetState, CompareFunction, VertexStepMode};

use super::piece::Piece;
use super::shapes::Corner;
use crate::renderer::bindings::{Bindings, bind};
use crate::renderer::look::Look;
use crate::renderer::{Quality, Renderer};
use crate::target::{COLOR_FORMAT, DEPTH_FORMAT, MASK_FORMAT};

#[derive(Default)]
pub(in crate::renderer) struct GraphicPipelines {
    module: Option<wgpu::ShaderModule>,
    sampler: OnceLock<wgpu::Sampler>,
    pipelines: FxHashMap<Stage, wgpu::RenderPipeline>,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Stage {
    Screen { is_scaled: bool },
    World { look: Look, samples: u32, on_top: bool },
    Mask,
}

const SHADER: &str = concat!(
    include_str!("../../shaders/frame.wgsl"),
    include_str!("../../shaders/shown.wgsl"),
    include_str!("../../shaders/graphic.wgsl"),
);

impl GraphicPipelines {
    pub(super) fn bind(&self, renderer: &Renderer, texture: &wgpu::TextureView) -> wgpu::BindGroup {
        let sampler = self.sampler.get_or_init(|| {
            renderer.device.create_sampler(&wgpu::SamplerDescriptor {
                mag_filter: wgpu::FilterMode::Linear,
                min_filter: wgpu::FilterMode::Linear,
                mipmap_filter: match renderer.quality {
                    Quality::Software => wgpu::MipmapFilterMode::Nearest,
                    Quality::Full => wgpu::MipmapFilterMode::Linear,
                },
                ..Default::default()
            })
        });
        let bound = [BindingResource::TextureView(texture), BindingResource::Sampler(sampler)];
        bind(&renderer.device, &renderer.bindings.picture, bound)
    }

    pub(super) fn get(&mut self, device: &wgpu::Device, bindings: &Bindings, stage: Stage) -> &wgpu::RenderPipeline {
        let label = Some("graphic");
        self.pipelines.entry(stage).or_insert_with(|| {
            let module = &*self.module.get_or_insert_with(|| {
                let source = wgpu::ShaderSource::Wgsl(SHADER.into());
                device.create_shader_module(wgpu::ShaderModuleDescriptor { label, source })
            });
            let layout = device.create_pipeline_layout(&wgpu::PipelineLayoutDescriptor {
                label,
                bind_group_layouts: &[Some(&bindings.frame), Some(&bindings.picture)],
                immediate_size: 0,
            });
            let constants = stage.constants();
            let options = wgpu::PipelineCompilationOptions { constants: &constants, ..Default::default() };
            let (corner, piece) = (rows::<Corner>(0), rows::<Piece>(2));
            let buffers =
                [(VertexStepMode::Vertex, &corner), (VertexStepMode::Instance, &piece)].map(|(step_mode, rows)| {
                    wgpu::VertexBufferLayout { array_stride: rows.len() as u64 * 16, step_mode, attributes: rows }
                });
            let (entry, count) = match stage {
                Stage::World { samples, .. } => ("world_fragment", samples),
                _ => ("fragment", 1),
            };
            device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
                label,
                layout: Some(&layout),
                vertex: wgpu::VertexState {
                    module,
                    entry_point: Some("vertex"),
                    compilation_options: options.clone(),
                    buffers: &buffers,
                },
                primitive: Default::default(),
                depth_stencil: stage.depth(),
                multisample: wgpu::MultisampleState { count, ..Default::default() },
                fragment: Some(wgpu::FragmentState {
                    module,
                    entry_point: Some(entry),
                    compilation_options: options,
                    targets: &stage.targets(),
                }),
                multiview_mask: None,
                cache: None,
            })
        })
    }
}

impl Stage {
    fn constants(self) -> Vec<(&'static str, f64)> {
        match self {
            Self::Screen { is_scaled } => vec![("ON_SCREEN", 1.0), ("FOUR_SAMPLES", f64::from(is_scaled))],
            Self::World { look, on_top, .. } => {
                [Look { fog: look.fog && !on_top, ..look }.constants(), vec![("FOUR_SAMPLES", 1.0)]].concat()
            }
            Self::Mask => Vec::new(),
        }
    }

    fn targets(self) -> Vec<Option<ColorTargetState>> {
        let blend = Some(BlendState::PREMULTIPLIED_ALPHA_BLENDING);
        match self {
            Self::Screen { .. } => vec![Some(ColorTargetState { blend, ..COLOR_FORMAT.into() })],
            Self::World { look, .. } => look.scene_targets(blend),
            Self::Mask => vec![Some(ColorTargetState { blend, ..MASK_FORMAT.into() })],
        }
    }

    fn depth(self) -> Option<wgpu::DepthStencilState> {
        let Self::World { on_top, .. } = self else { return None };
        Some(wgpu::DepthStencilState {
            format: DEPTH_FORMAT,
            depth_write_enabled: Some(false),
            depth_compare: Some(if on_top { CompareFunction::Always } else { CompareFunction::GreaterEqual }),
            stencil: wgpu::StencilState::default(),
            // Pulled forwards, so that a sign can lie right on a wall.
            bias: wgpu::DepthBiasState { constant: 128, slope_scale: 1.0, clamp: 0.0 },
        })
    }
}

/// A struct as attributes of four numbers each.
fn rows<T>(first_location: u32) -> Vec<wgpu::VertexAttribute> {
    let row = |row: u32| wgpu::VertexAttribute {
        format: wgpu::VertexFormat::Float32x4,
        offset: u64::from(row) * 16,
        shader_location: first_location + row,
    };
    (0..size_of::<T>() as u32 / 16).map(row).collect()
}
