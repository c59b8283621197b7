//! The passes between the scene and the finished picture: ambient occlusion, bloom and grading.
//!
//! They read the scene's displayed colours, the light that those were tone mapped from, and its depth. A world with none
//! of the three runs none of this, and has none of these buffers.

mod bloom;
mod grading;
mod occlusion;

use glam::Vec4;
pub(super) use grading::LookUps;
use loam_scene::draw::Effects;
use wgpu::{BindingResource, LoadOp, TextureView};

use super::bindings::{bind, buffer};
use super::look::Buffers;
use super::passes::{CLEAR, Frame, onto};
use super::uniforms::amount;
use super::variant::{Program, Variant};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Effect {
    Glow,
    Resize,
    Occlusion { multisampled: bool },
    Denoise,
    Compose { multisampled: bool, occlusion: bool, bloom: bool, grading: bool, look_up: bool },
}

/// What the scene's pass left, with one sample to a pixel but for the depth.
pub(super) struct Drawn {
    pub(super) colors: TextureView,
    pub(super) light: Option<TextureView>,
    pub(super) depth: TextureView,
}

/// What a pass reads, as `inputs.wgsl` names it.
#[derive(Clone, Copy, Default)]
struct Inputs<'a> {
    numbers: [Vec4; 6],
    colors: Option<&'a TextureView>,
    light: Option<&'a TextureView>,
    glow: Option<&'a TextureView>,
    openness: Option<&'a TextureView>,
    look_up: Option<&'a TextureView>,
    depth: Option<&'a TextureView>,
}

impl Buffers {
    pub(super) fn for_effects(effects: &Effects) -> Self {
        let light = effects.bloom.is_some() || effects.occlusion.is_some();
        Self { wide: light || effects.grading.is_some(), light }
    }
}

impl Effect {
    /// If it reads the scene's depth, whether that is multisampled.
    pub(super) fn depth(self) -> Option<bool> {
        match self {
            Self::Occlusion { multisampled } | Self::Compose { multisampled, .. } => Some(multisampled),
            _ => None,
        }
    }

    /// Its overrides of `frame.wgsl`.
    pub(super) fn switches(self) -> Vec<(&'static str, bool)> {
        let Self::Compose { occlusion, bloom, grading, look_up, .. } = self else { return Vec::new() };
        vec![("OCCLUSION", occlusion), ("BLOOM", bloom), ("GRADING", grading), ("LOOK_UP", look_up)]
    }
}

impl Frame<'_> {
    pub(super) fn apply_effects(&mut self, effects: &Effects, drawn: &Drawn, picture: &TextureView) {
        let openness = effects.occlusion.map(|occlusion| self.draw_occlusion(occlusion, &drawn.depth));
        let glow = effects.bloom.zip(drawn.light.as_ref()).map(|(bloom, light)| self.draw_bloom(bloom, light));
        let look_up = effects.look_up().and_then(|key| self.resident.look_ups.get(self.renderer, self.scene, key));
        let mut numbers = [Vec4::ZERO; 6];
        numbers[0] = self.lens_numbers();
        if let Some(grading) = &effects.grading {
            numbers[1..5].copy_from_slice(&grading::numbers(grading));
        }
        numbers[1].x = effects.bloom.map_or(0.0, |bloom| amount(bloom.intensity));
        let effect = Effect::Compose {
            multisampled: is_multisampled(&drawn.depth),
            occlusion: openness.is_some(),
            bloom: glow.is_some(),
            grading: effects.grading.is_some(),
            look_up: look_up.is_some(),
        };
        let inputs = Inputs {
            numbers,
            colors: Some(&drawn.colors),
            light: drawn.light.as_ref(),
            glow: glow.as_ref(),
            openness: openness.as_ref(),
            look_up: look_up.as_ref(),
            depth: Some(&drawn.depth),
        };
        self.run(effect, inputs, picture, 0.0);
    }

    /// Covers `output`. [`Effect::Resize`] keeps the share `kept` of what it held.
    fn run(&mut self, effect: Effect, inputs: Inputs<'_>, output: &TextureView, kept: f64) {
        let super::Renderer { device, bindings, pipelines, .. } = &mut *self.renderer;
        let numbers = buffer(device, wgpu::BufferUsages::UNIFORM, bytemuck::cast_slice(&inputs.numbers));
        let maps = [inputs.colors, inputs.light, inputs.glow, inputs.openness];
        let maps = maps.map(|map| map.unwrap_or(&bindings.blanks.map)).into_iter();
        let maps = maps.chain([inputs.look_up.unwrap_or(&bindings.blanks.volume)]);
        let bound = [numbers.as_entire_binding(), BindingResource::Sampler(&bindings.picture_sampler)];
        let bound = bind(device, &bindings.effect, bound.into_iter().chain(maps.map(BindingResource::TextureView)));

        let ops = if kept > 0.0 { wgpu::Operations { load: LoadOp::Load, ..CLEAR } } else { CLEAR };
        let mut pass = self.encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
            color_attachments: &[Some(onto(output, ops))],
            ..Default::default()
        });
        pass.set_pipeline(pipelines.get(bindings, Variant::plain(Program::Effect(effect))));
        pass.set_bind_group(0, &bound, &[]);
        if let Some(depth) = inputs.depth {
            let layout = &bindings.depths[usize::from(is_multisampled(depth))];
            pass.set_bind_group(1, &bind(device, layout, [BindingResource::TextureView(depth)]), &[]);
        }
        pass.set_blend_constant(wgpu::Color { r: kept, g: kept, b: kept, a: kept });
        pass.draw(0..3, 0..1);
    }
}

fn is_multisampled(view: &TextureView) -> bool {
    view.texture().sample_count() > 1
}
