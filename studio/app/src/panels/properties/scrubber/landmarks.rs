//! What the timeline shows of a clip, and snaps to.

use egui::Rangef;
use loam_edit::Assets;
use loam_scene::animation::{Span, clip_name};
use loam_scene::{AssetKind, Key, Library};

#[derive(Default)]
pub(super) struct Landmarks {
    key_times: Vec<f32>,
    /// The clips that were cut from it.
    pub(super) cuts: Vec<(Rangef, String)>,
}

impl Landmarks {
    pub(super) fn of(assets: &Assets, clip: Key) -> Self {
        let data = assets.clip(clip);
        let densest = data.iter().flat_map(|data| &data.tracks).max_by_key(|track| track.times.len());
        let cut = |key: Key| {
            let cut = assets.get(key).filter(|asset| asset.kind == AssetKind::Clip)?;
            let span = Span::from_values(&cut.values);
            Some((Rangef::new(span.start, span.end), clip_name(&cut.name).to_owned()))
        };
        let key_times = densest.map(|track| track.times.clone()).unwrap_or_default();
        Self { key_times, cuts: assets.used_by(clip).into_iter().filter_map(cut).collect() }
    }

    /// The time of a key that is within a few points on screen, or else the nearest hundredth of a second.
    pub(super) fn snapped(&self, time: f32, whole: Rangef) -> f32 {
        let nearest = self.key_times.iter().copied().min_by(|a, b| (a - time).abs().total_cmp(&(b - time).abs()));
        let key = nearest.filter(|key| (key - time).abs() < whole.span() / 50.0);
        whole.clamp(key.unwrap_or((time * 100.0).round() / 100.0))
    }
}
