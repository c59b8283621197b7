//! What a frame asks of its shaders, and the buffers that its scene is drawn into.

use loam_scene::draw::ToneMapping;
use wgpu::{BlendComponent, BlendFactor, BlendState, ColorTargetState};

use super::ViewMode;
use crate::target::{COLOR_FORMAT, WIDE_FORMAT};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(super) struct Look {
    pub(super) view: ViewMode,
    pub(super) tones: ToneMapping,
    pub(super) sky_image: bool,
    pub(super) sun_shadows: bool,
    pub(super) few_lights: bool,
    pub(super) binned_lights: bool,
    pub(super) light_shadows: bool,
    pub(super) fog: bool,
    pub(super) buffers: Buffers,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(super) struct Buffers {
    /// Colours have 16 bits, so that grading can stretch them.
    pub(super) wide: bool,
    /// A second buffer takes the light before tone mapping, for bloom and ambient occlusion.
    pub(super) light: bool,
}

impl Look {
    /// What `shown.wgsl` heeds.
    pub(super) fn scene_only(self) -> Self {
        let Self { tones, sky_image, fog, buffers, .. } = self;
        Self { tones, sky_image, fog, buffers, ..Self::default() }
    }

    /// For a pipeline of the scene's pass.
    pub(super) fn scene_targets(self, blend: Option<BlendState>) -> Vec<Option<ColorTargetState>> {
        let color = ColorTargetState { blend, ..self.buffers.color_format().into() };
        // What is see-through has no ambient part, and hides that of what is behind it.
        let blend = blend.map(|BlendState { color, .. }| BlendState {
            color,
            alpha: BlendComponent { src_factor: BlendFactor::Zero, ..color },
        });
        let light = self.buffers.light.then(|| ColorTargetState { blend, ..WIDE_FORMAT.into() });
        [color].into_iter().chain(light).map(Some).collect()
    }

    /// Its overrides of `frame.wgsl`.
    pub(super) fn constants(self) -> Vec<(&'static str, f64)> {
        let switches = [
            ("WIRE_VIEW", self.view == ViewMode::Wire),
            ("NORMAL_VIEW", self.view == ViewMode::Normals),
            ("UV_VIEW", self.view == ViewMode::Uvs),
            ("NEUTRAL_TONES", self.tones == ToneMapping::Neutral),
            ("FILMIC_TONES", self.tones == ToneMapping::Filmic),
            ("SKY_IMAGE", self.sky_image),
            ("SUN_SHADOWS", self.sun_shadows),
            ("FEW_LIGHTS", self.few_lights),
            ("BINNED_LIGHTS", self.binned_lights),
            ("LIGHT_SHADOWS", self.light_shadows),
            ("FOG", self.fog),
        ];
        switches.map(|(name, is_on)| (name, f64::from(is_on))).into()
    }
}

impl Buffers {
    pub(super) fn color_format(self) -> wgpu::TextureFormat {
        if self.wide { WIDE_FORMAT } else { COLOR_FORMAT }
    }
}
