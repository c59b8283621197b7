//! What belongs to the user rather than to a project.

mod tools;

use std::collections::VecDeque;
use std::path::{Path, PathBuf};

use egui_dock::DockState;
use serde::{Deserialize, Serialize};
pub(crate) use tools::{BrushMode, GizmoKind, INTERFACE_PERCENTS, NavigationPreset, ScreenShape, ToolKind, Tools};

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

const MOST_RECENT_PROJECTS: usize = 10;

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
