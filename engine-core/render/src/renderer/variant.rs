//! What a pipeline is specialised to. A software adapter runs both sides of every branch, so shaders have few.

use loam_scene::draw::ToneMapping;
use wgpu::PrimitiveTopology;

use super::{Quality, ViewMode};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct Variant {
    pub(super) program: Program,
    pub(super) geometry: Geometry,
    pub(super) samples: u32,
    pub(super) look: Look,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Program {
    Surface(Surface),
    Edges,
    Dots,
    Shadow { cutout: bool },
    EraseDepth,
    Mask,
    MaskDots,
    Sky,
    Grid,
    Smooth,
    Outline,
    Halve(wgpu::TextureFormat),
    Prefilter,
}

/// What a material asks of the surface shader.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(super) struct Surface {
    pub(super) maps: [bool; 5],
    /// For a terrain, which of its layers have a texture.
    pub(super) layers: Option<[bool; 4]>,
    pub(super) cutout: bool,
    pub(super) blend: bool,
    pub(super) double_sided: bool,
    pub(super) unlit: bool,
}

/// What a mesh asks of any shader.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(super) struct Geometry {
    pub(super) topology: PrimitiveTopology,
    pub(super) deformed: bool,
    pub(super) tangents: bool,
    pub(super) second_uvs: bool,
}

/// What a frame asks of its shaders.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(super) struct Look {
    pub(super) view: ViewMode,
    pub(super) tones: ToneMapping,
    pub(super) sky_image: bool,
    pub(super) sun_shadows: bool,
    pub(super) few_lights: bool,
    pub(super) binned_lights: bool,
    pub(super) light_shadows: bool,
}

impl Variant {
    pub(super) fn plain(program: Program) -> Self {
        Self::new(program, Geometry::default(), Look::default(), 1)
    }

    /// Keeps only what the program heeds, so that the rest does not compile it again.
    pub(super) fn new(program: Program, geometry: Geometry, look: Look, samples: u32) -> Self {
        let look = match program {
            Program::Surface(surface) if surface.unlit => Look::default(),
            Program::Surface(_) if look.view == ViewMode::Shaded => look,
            Program::Surface(_) => Look { view: look.view, ..Look::default() },
            Program::Sky | Program::Dots => Look { tones: look.tones, sky_image: look.sky_image, ..Look::default() },
            _ => Look::default(),
        };
        let placed = Geometry { tangents: false, second_uvs: false, ..geometry };
        let geometry = match program {
            Program::Surface(_) | Program::Shadow { cutout: true } => geometry,
            Program::Edges => Geometry { topology: PrimitiveTopology::LineList, ..placed },
            Program::Dots | Program::MaskDots => Geometry { topology: PrimitiveTopology::PointList, ..placed },
            _ => placed,
        };
        Self { program, geometry, samples, look }
    }

    /// The overrides of `frame.wgsl`.
    pub(super) fn constants(self, quality: Quality) -> Vec<(&'static str, f64)> {
        let Self { geometry, look, .. } = self;
        let surface = if let Program::Surface(surface) = self.program { surface } else { Surface::default() };
        let maps = ["COLOR_MAP", "METALLIC_ROUGHNESS_MAP", "NORMAL_MAP", "OCCLUSION_MAP", "EMISSIVE_MAP"];
        let others = [
            ("LAYERED", surface.layers.is_some()),
            ("CUTOUT", surface.cutout),
            ("DOUBLE_SIDED", surface.double_sided),
            ("UNLIT", surface.unlit),
            ("DEFORMED", geometry.deformed),
            ("TANGENTS", geometry.tangents),
            ("SECOND_UVS", geometry.second_uvs),
            ("WIRE_VIEW", look.view == ViewMode::Wire),
            ("NORMAL_VIEW", look.view == ViewMode::Normals),
            ("UV_VIEW", look.view == ViewMode::Uvs),
            ("NEUTRAL_TONES", look.tones == ToneMapping::Neutral),
            ("FILMIC_TONES", look.tones == ToneMapping::Filmic),
            ("SKY_IMAGE", look.sky_image),
            ("SUN_SHADOWS", look.sun_shadows),
            ("FEW_LIGHTS", look.few_lights),
            ("BINNED_LIGHTS", look.binned_lights),
            ("LIGHT_SHADOWS", look.light_shadows),
            ("FULL_QUALITY", quality == Quality::Full),
        ];
        let layers = ["LAYER_MAP_1", "LAYER_MAP_2", "LAYER_MAP_3", "LAYER_MAP_4"];
        let layers = layers.into_iter().zip(surface.layers.unwrap_or_default());
        maps.into_iter()
            .zip(surface.maps)
            .chain(layers)
            .chain(others)
            .map(|(name, is_on)| (name, f64::from(is_on)))
            .collect()
    }
}

impl Surface {
    /// As a view shows it. Lines and points have no normals to light them by, and keep their colour in every view.
    pub(super) fn seen_in(self, view: ViewMode, topology: PrimitiveTopology) -> Self {
        let [color_map, _, normal_map, ..] = self.maps;
        let unlit = Self { maps: [color_map, false, false, false, false], unlit: true, ..self };
        let bare = Self { double_sided: self.double_sided, ..Self::default() };
        match view {
            _ if topology != PrimitiveTopology::TriangleList => Self { double_sided: true, ..unlit },
            ViewMode::Shaded => self,
            ViewMode::Unlit => unlit,
            ViewMode::Normals => {
                Self { maps: [color_map && self.cutout, false, normal_map, false, false], cutout: self.cutout, ..bare }
            }
            ViewMode::Wire | ViewMode::Uvs => bare,
        }
    }
}
