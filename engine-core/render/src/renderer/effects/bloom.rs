//! Bloom: the bright light is halved in size again and again, and the levels are mixed on the way back up.

use glam::Vec4;
use loam_scene::draw::Bloom;
use wgpu::TextureView;

use super::{Effect, Frame, Inputs, amount};
use crate::target::Scratch;

/// The blurs that make up the glow, each as how many of its texels the picture is high.
const BLURS: [f32; 5] = [128.0, 64.0, 32.0, 16.0, 8.0];

impl Frame<'_> {
    pub(super) fn draw_bloom(&mut self, bloom: Bloom, light: &TextureView) -> TextureView {
        let shares = level_shares(self.view.size[1], bloom.spread);
        let level = |index: usize| self.target.scratch(&self.renderer.device, Scratch::Glow { shrink: 2u32 << index });
        let levels = Vec::from_iter((0..shares.len()).map(level));
        let numbers = [Vec4::splat(amount(bloom.threshold)); 6];
        self.run(Effect::Glow, Inputs { numbers, light: Some(light), ..Inputs::default() }, &levels[0], 0.0);
        let from = |glow| Inputs { glow: Some(glow), ..Inputs::default() };
        for pair in levels.windows(2) {
            self.run(Effect::Resize, from(&pair[0]), &pair[1], 0.0);
        }
        let finest = shares.iter().position(|share| *share > 0.0).unwrap_or_default();
        for index in (finest..levels.len() - 1).rev() {
            let kept = shares[index] / shares[index..].iter().sum::<f32>();
            self.run(Effect::Resize, from(&levels[index + 1]), &levels[index], kept.into());
        }
        levels[finest].clone()
    }
}

/// Each blur is shared between the two levels nearest to it in size, so the glow looks the same at any resolution.
fn level_shares(height: u32, spread: f32) -> Vec<f32> {
    let growth = (3.0 * amount(spread).min(1.0) - 1.8).exp2();
    let mut shares = Vec::new();
    for (texels, power) in BLURS.into_iter().zip(0..) {
        let place = (height as f32 / texels / 2.0).log2().max(0.0);
        let (below, above) = (place.floor() as usize, place.ceil() as usize);
        shares.resize(above + 1, 0.0);
        shares[below] += growth.powi(power) * (1.0 - place.fract());
        shares[above] += growth.powi(power) * place.fract();
    }
    shares
}
