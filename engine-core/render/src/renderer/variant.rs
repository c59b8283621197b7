//! What a pipeline is specialised to. A software adapter runs both sides of every branch, so shaders have few.

use wgpu::{BlendComponent, BlendFactor, BlendState, PrimitiveTopology};

use super::billboards::Role;
use super::effects::Effect;
pub(super) use super::look::Look;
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
    Shadow {
        cutout: bool,
    },
    Ghost(GhostPass),
    EraseDepth,
    Mask,
    MaskDots,
    Billboards {
        role: Role,
        is_textured: bool,
    },
    Sky,
    /// Where effects follow, it only notes in the alpha of the scene how much of it shows.
    Grid,
    /// Colours what that noted, once the effects are over.
    GridOver,
    Effect(Effect),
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

/// In the order of drawing.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum GhostPass {
    /// Faintly, what is behind something.
    Hidden,
    /// Finds the nearest ghost at each pixel, so that many together are no denser than one.
    Depth,
    Nearest,
}

impl Variant {
    pub(super) fn plain(program: Program) -> Self {
        Self::new(program, Geometry::default(), Look::default(), 1)
    }

    /// Keeps only what the program heeds, so that the rest does not compile it again.
    pub(super) fn new(program: Program, geometry: Geometry, look: Look, samples: u32) -> Self {
        let look = match program {
            Program::Surface(surface) if surface.unlit && !look.fog => {
                Look { buffers: look.buffers, ..Look::default() }
            }
            Program::Surface(surface) if surface.unlit => look.scene_only(),
            Program::Surface(_) if look.view == ViewMode::Shaded => look,
            Program::Surface(_) => Look { view: look.view, ..Look::default() },
            Program::Edges | Program::Ghost(_) | Program::Grid => Look { buffers: look.buffers, ..Look::default() },
            _ if program.is_in_scene() => look.scene_only(),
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
        let surface = match self.program {
            Program::Surface(surface) => surface,
            Program::Billboards { role, is_textured } => Surface {
                maps: [is_textured, false, false, false, false],
                cutout: role == Role::Solid,
                ..Surface::default()
            },
            _ => Surface::default(),
        };
        let maps = ["COLOR_MAP", "METALLIC_ROUGHNESS_MAP", "NORMAL_MAP", "OCCLUSION_MAP", "EMISSIVE_MAP"];
        let others = [
            ("LAYERED", surface.layers.is_some()),
            ("CUTOUT", surface.cutout),
            ("DOUBLE_SIDED", surface.double_sided),
            ("UNLIT", surface.unlit),
            ("DEFORMED", geometry.deformed),
            ("TANGENTS", geometry.tangents),
            ("SECOND_UVS", geometry.second_uvs),
            ("OPAQUE", self.program.blend().is_none()),
            ("FULL_QUALITY", quality == Quality::Full),
        ];
        let layers = ["LAYER_MAP_1", "LAYER_MAP_2", "LAYER_MAP_3", "LAYER_MAP_4"];
        let layers = layers.into_iter().zip(surface.layers.unwrap_or_default());
        maps.into_iter()
            .zip(surface.maps)
            .chain(layers)
            .chain(others)
            .chain(if let Program::Effect(effect) = self.program { effect.switches() } else { Vec::new() })
            .map(|(name, is_on)| (name, f64::from(is_on)))
            .chain(look.constants())
            .collect()
    }
}

impl Program {
    /// Whether it draws in the scene's pass, giving the `Shown` of `shown.wgsl`.
    pub(super) fn is_in_scene(self) -> bool {
        matches!(self, Self::Surface(_) | Self::Edges | Self::Dots | Self::Ghost(_) | Self::Sky | Self::Grid)
            || matches!(self, Self::Billboards { role: Role::Solid | Role::Blended, .. })
    }

    pub(super) fn blend(self) -> Option<BlendState> {
        match self {
            Self::Surface(Surface { blend: true, .. })
            | Self::Ghost(_)
            | Self::Grid
            | Self::GridOver
            | Self::Outline => Some(BlendState::ALPHA_BLENDING),
            Self::Effect(Effect::Resize) => Some(blend_by(BlendFactor::OneMinusConstant, BlendFactor::Constant)),
            Self::Billboards { role: Role::Blended, .. } => Some(BlendState::PREMULTIPLIED_ALPHA_BLENDING),
            _ => None,
        }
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

pub(super) fn blend_by(src_factor: BlendFactor, dst_factor: BlendFactor) -> BlendState {
    let component = BlendComponent { src_factor, dst_factor, operation: wgpu::BlendOperation::Add };
    BlendState { color: component, alpha: component }
}
