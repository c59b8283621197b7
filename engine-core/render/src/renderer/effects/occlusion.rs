//! Ambient occlusion, worked out from the scene's depth on a coarser grid.

use glam::Vec4;
use loam_scene::draw::{Lens, Occlusion};
use wgpu::TextureView;

use super::{Effect, Frame, Inputs, amount, is_multisampled};
use crate::target::Scratch;

impl Frame<'_> {
    pub(super) fn draw_occlusion(&mut self, occlusion: Occlusion, depth: &TextureView) -> TextureView {
        let shrink = self.renderer.quality.occlusion_step(self.view.size);
        let [noisy, denoised] = [Scratch::NoisyOpenness { shrink }, Scratch::Openness { shrink }]
            .map(|scratch| self.target.scratch(&self.renderer.device, scratch));
        let mut numbers = [self.lens_numbers(); 6];
        let (radius, strength) = (amount(occlusion.radius).max(1e-3), amount(occlusion.strength));
        numbers[1] = Vec4::new(self.view.pixels_per_metre().recip(), radius, strength, 0.0);
        let (effect, inputs) =
            (Effect::Occlusion { multisampled: is_multisampled(depth) }, Inputs { numbers, ..Inputs::default() });
        self.run(effect, Inputs { depth: Some(depth), ..inputs }, &noisy, 0.0);
        self.run(Effect::Denoise, Inputs { openness: Some(&noisy), ..inputs }, &denoised, 0.0);
        denoised
    }

    /// The `lens` of `level_of` in `inputs.wgsl`.
    pub(super) fn lens_numbers(&self) -> Vec4 {
        let (Lens { near, far, .. }, step) =
            (self.view.camera.lens, self.renderer.quality.occlusion_step(self.view.size) as f32);
        if self.view.camera.is_perspective() {
            Vec4::new(far.recip(), near.recip() - far.recip(), 1.0, step)
        } else {
            Vec4::new(far, near - far, 0.0, step)
        }
    }
}
