//! What belongs to the user rather than to a project.

use std::collections::VecDeque;
use std::path::{Path, PathBuf};

use egui_dock::DockState;
use loam_render::ViewMode;
use serde::{Deserialize, Serialize};

use crate::keymap::Keymap;
use crate::tab::Tab;

#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Preferences {
    /// Newest first.
    pub(crate) recent_projects: Vec<PathBuf>,
    pub(crate) window_size: Option<[f32; 2]>,
    pub(crate) layout: Option<DockState<Tab>>,
    /// Tells a layout that never had the Problems tab from one where the user closed it.
    pub(crate) has_seen_problems_tab: bool,
    pub(crate) has_seen_team_tab: bool,
    pub(crate) tools: Tools,
    pub(crate) keymap: Keymap,
    /// What was chosen in the command palette, newest first.
    pub(crate) recent_choices: Vec<Choice>,
    /// What was typed at the console, oldest first.
    pub(crate) prompt_history: VecDeque<String>,
    pub(crate) import_directory: Option<PathBuf>,
    pub(crate) converters: loam_edit::Converters,
    /// The command that opens a folder of scripts.
    pub(crate) script_editor: String,
    /// Why these are the defaults, until the user has been told.
    #[serde(skip)]
    pub(crate) failure: Option<String>,
    /// The file and what it holds, so that it is written only when something changed.
    #[serde(skip)]
    stored: Option<(PathBuf, String)>,
}

/// Something that the command palette offers. An action goes by its name, and the rest by the bits of their keys.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub(crate) enum Choice {
    Action(String),
    Tool(u64),
    Asset(u64),
    Entity(u64),
}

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
    pub(crate) placing: crate::placing::Placing,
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

const MOST_RECENT_PROJECTS: usize = 10;

const USUAL_BACKUPS: u8 = 5;

impl Tools {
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

impl Preferences {
    pub(crate) fn usual_file() -> Option<PathBuf> {
        Some(dirs::config_dir()?.join("loam").join("preferences.ron"))
    }

    /// Where games that are tried in the editor keep their saves, apart from those of the same games once built.
    pub(crate) fn saves(&self) -> Option<PathBuf> {
        self.stored.as_ref().map(|(file, _)| Self::saves_beside(file))
    }

    pub(crate) fn directory(&self) -> Option<&Path> {
        self.stored.as_ref()?.0.parent()
    }

    pub(crate) fn saves_beside(file: &Path) -> PathBuf {
        file.with_file_name("editor-saves")
    }

    /// A file that is missing or unreadable gives the defaults. An unreadable one is set aside, not written over.
    pub(crate) fn load(file: Option<PathBuf>) -> Self {
        let text = file.as_ref().and_then(|file| loam_formats::read_text(file).ok()).unwrap_or_default();
        let read = ron::from_str(&text).unwrap_or_else(|error| {
            let failure = file.as_deref().filter(|_| !text.trim().is_empty()).map(|file| set_aside(file, &error));
            Self { failure, ..Self::default() }
        });
        Self { stored: file.map(|file| (file, text)), ..read }
    }

    pub(crate) fn save(&mut self) -> anyhow::Result<()> {
        let text = ron::to_string(self)?;
        let Some((file, stored)) = self.stored.as_mut().filter(|(_, stored)| *stored != text) else { return Ok(()) };
        *stored = text;
        file.parent().map_or(Ok(()), std::fs::create_dir_all)?;
        let unfinished = file.with_extension(format!("{}.new", std::process::id()));
        std::fs::write(&unfinished, stored)?;
        Ok(std::fs::rename(unfinished, file)?)
    }

    pub(crate) fn note_opened(&mut self, project: &Path) {
        let Some(project) = project.canonicalize().ok().filter(|path| path.to_str().is_some()) else { return };
        self.recent_projects.retain(|recent| *recent != project);
        self.recent_projects.insert(0, project);
        self.recent_projects.truncate(MOST_RECENT_PROJECTS);
    }
}

fn set_aside(file: &Path, error: &ron::error::SpannedError) -> String {
    let copy = file.with_extension("unreadable.ron");
    let kept = std::fs::copy(file, &copy).map(|_| format!(" It is kept as {}", copy.display())).unwrap_or_default();
    format!("The default preferences are in use, because of an error at {}:{error}.{kept}", file.display())
}
