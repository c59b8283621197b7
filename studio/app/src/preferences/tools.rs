//! The preferences that menus and toolbars change, and that every frame reads.

use loam_render::ViewMode;
use serde::{Deserialize, Serialize};

use crate::placing::Placing;

/// The viewport's toolbar, and how the window looks.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Tools {
    pub(crate) gizmo: GizmoKind,
    #[serde(skip)]
    pub(crate) in_hand: ToolKind,
    pub(crate) local_space: bool,
    pub(crate) snapping: bool,
    pub(crate) snap_metres: f32,
    pub(crate) snap_degrees: f32,
    pub(crate) snap_scale: f32,
    pub(crate) placing: Placing,
    /// Not kept, so that the editor never starts on a picture that looks broken.
    #[serde(skip)]
    pub(crate) view: ViewMode,
    pub(crate) grid: bool,
    /// How thick the walls of a hollowed brush are.
    pub(crate) wall_metres: f64,
    pub(crate) nearby_colliders: bool,
    pub(crate) navigation_mesh: bool,
    pub(crate) debug_shapes: bool,
    /// Whether the editing views show the world's fog, bloom, ambient occlusion and grading.
    pub(crate) effects: bool,
    pub(crate) screen_interface: bool,
    /// Not kept, since it is only for trying.
    #[serde(skip)]
    pub(crate) screen_shape: ScreenShape,
    pub(crate) navigation: NavigationPreset,
    pub(crate) four_views: bool,
    pub(crate) statistics: bool,
    pub(crate) light_theme: bool,
    pub(crate) interface_percent: u16,
    /// How many are kept of each project. With 0, none is made unasked.
    pub(crate) backups: u8,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum GizmoKind {
    Move,
    Rotate,
    Scale,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum ToolKind {
    /// No tool: clicks select, and the gizmo moves things.
    #[default]
    Select,
    Scatter,
    Terrain,
    Ruler,
    Path,
    Array,
    Mirror,
    Align,
    Vary,
    Blockout(BrushMode),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum BrushMode {
    Draw(loam_scene::brush::Form),
    Reshape,
    Extrude,
    Clip,
    Cut,
    Paint,
}

/// The window that the viewport lays a game's interface out for.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum ScreenShape {
    #[default]
    Project,
    FullHd,
    Handheld,
    Ultrawide,
    Classic,
    Upright,
}

impl ScreenShape {
    /// In pixels, unless it is the project's own.
    pub(crate) fn size(self) -> Option<[u32; 2]> {
        match self {
            Self::Project => None,
            Self::FullHd => Some([1920, 1080]),
            Self::Handheld => Some([1280, 800]),
            Self::Ultrawide => Some([2560, 1080]),
            Self::Classic => Some([1024, 768]),
            Self::Upright => Some([720, 1280]),
        }
    }
}

/// Whose mouse buttons move the camera.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum NavigationPreset {
    #[default]
    Max,
    Blender,
    Unity,
}

impl NavigationPreset {
    pub(crate) const ALL: [Self; 3] = [Self::Max, Self::Blender, Self::Unity];

    pub(crate) const fn name(self) -> &'static str {
        match self {
            Self::Max => "3ds Max",
            Self::Blender => "Blender",
            Self::Unity => "Unity",
        }
    }
}

pub(crate) const INTERFACE_PERCENTS: [u16; 9] = [70, 80, 90, 100, 110, 125, 150, 175, 200];

const USUAL_BACKUPS: u8 = 5;

impl Tools {
    /// In metres: the shortest decimal of the setting, so that ten steps of 0.1 make 1.
    pub(crate) fn grid_step(&self) -> f64 {
        self.snap_metres.to_string().parse().unwrap_or(1.0)
    }

    pub(crate) fn most_backups(&self) -> usize {
        usize::from(if self.backups == 0 { USUAL_BACKUPS } else { self.backups })
    }
}

impl Default for Tools {
    fn default() -> Self {
        Self {
            gizmo: GizmoKind::Move,
            in_hand: ToolKind::Select,
            local_space: false,
            snapping: false,
            snap_metres: 0.5,
            snap_degrees: 15.0,
            snap_scale: 0.1,
            placing: Default::default(),
            view: ViewMode::Shaded,
            grid: true,
            wall_metres: 0.5,
            nearby_colliders: false,
            navigation_mesh: false,
            debug_shapes: true,
            effects: true,
            screen_interface: true,
            screen_shape: ScreenShape::Project,
            navigation: NavigationPreset::default(),
            four_views: false,
            statistics: false,
            light_theme: false,
            interface_percent: 100,
            backups: USUAL_BACKUPS,
        }
    }
}
