//! Where the scene's pass draws, and how that reaches the target.

use wgpu::{LoadOp, StoreOp, TextureView};

use super::effects::Drawn;
use super::look::Buffers;
use super::passes::{CLEAR, onto};
use crate::Target;
use crate::target::{SAMPLES, Scratch};

pub(super) struct SceneBuffers {
    pub(super) samples: u32,
    /// What effects read. With none, its colours are `unsmoothed`.
    pub(super) drawn: Drawn,
    /// The picture whose edges are still to be smoothed, if they are.
    pub(super) unsmoothed: Option<TextureView>,
    /// What the colours and the light are resolved from.
    multisampled: Vec<TextureView>,
    keeps_depth: bool,
}

/// How a frame does without jagged edges.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Smoothing {
    None,
    Afterwards,
    Multisampling,
}

impl SceneBuffers {
    pub(super) fn new(device: &wgpu::Device, target: &Target, buffers: Buffers, smoothing: Smoothing) -> Self {
        let scratch = |scratch| target.scratch(device, scratch);
        let samples = if smoothing == Smoothing::Multisampling { SAMPLES } else { 1 };
        let unsmoothed = (smoothing == Smoothing::Afterwards).then(|| scratch(Scratch::UnsmoothedColor));
        let colors = |samples| scratch(Scratch::Colors { format: buffers.color_format(), samples });
        let light = |samples| buffers.light.then(|| scratch(Scratch::Light { samples }));
        let drawn = Drawn {
            colors: if buffers.wide { colors(1) } else { unsmoothed.as_ref().unwrap_or(target.view()).clone() },
            light: light(1),
            depth: scratch(Scratch::Depth { samples, is_read: buffers.wide }),
        };
        let multisampled =
            if samples > 1 { [colors(samples)].into_iter().chain(light(samples)).collect() } else { Vec::new() };
        Self { samples, drawn, unsmoothed, multisampled, keeps_depth: buffers.wide }
    }

    pub(super) fn color_attachments(&self) -> Vec<wgpu::RenderPassColorAttachment<'_>> {
        let attach = |(index, kept)| match self.multisampled.get(index) {
            Some(samples) => wgpu::RenderPassColorAttachment {
                resolve_target: Some(kept),
                ..onto(samples, wgpu::Operations { store: StoreOp::Discard, ..CLEAR })
            },
            None => onto(kept, CLEAR),
        };
        [&self.drawn.colors].into_iter().chain(&self.drawn.light).enumerate().map(attach).collect()
    }

    pub(super) fn depth_attachment(&self) -> (&TextureView, wgpu::Operations<f32>) {
        let store = if self.keeps_depth { StoreOp::Store } else { StoreOp::Discard };
        (&self.drawn.depth, wgpu::Operations { load: LoadOp::Clear(0.0), store })
    }
}
