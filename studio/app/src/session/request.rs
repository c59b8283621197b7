//! What a panel or action can ask for. Requests are carried out once every panel has been drawn.

use std::path::PathBuf;
use std::sync::Arc;

use loam_edit::{Command, Selection};
use loam_scene::{ClassId, Key, Record, Snippet};

use super::{ImportRequest, Line, PlayRequest};
use crate::keymap::Keymap;
use crate::preferences::Tools;
use crate::tab::Tab;

pub(crate) enum Request {
    Edit(Edit),
    View(ViewRequest),
    Shell(ShellRequest),
}

/// Carried out by the session.
pub(crate) enum Edit {
    Run(Command),
    /// As `Run`, for a command with this label that would hold up the window.
    RunLong(String, Command),
    /// Shown at once, replaced by the next, and made one step when the mouse button is released.
    Drag(Command),
    /// As `Drag`, but added to what the drag has done so far.
    Stroke(Command),
    /// As `Drag`, but it lasts until the tool in hand is put down or another edit or selection is made.
    Try(Command),
    CancelDrag,
    /// Keep a move that has just been made, for Repeat.
    NoteMove(loam_edit::commands::Manoeuvre),
    /// Undo or redo until this many steps are applied.
    Travel(usize),
    SetCheckpoint,
    RevertToCheckpoint,
    Select(Selection),
    /// With what to select in it, and the instance among whose surroundings to show it.
    OpenType(Selection, Option<Key>),
    CloseType,
    /// Begin or end the wait for a click on an entity.
    PickReference(Option<ReferencePick>),
    SelectAssets(Vec<Key>),
    SelectNodes(super::NodeSelection),
    ShowFolder(Option<Key>),
    /// Show only the selection, or everything again.
    Isolate(bool),
    SetTools(Tools),
    SetKeymap(Keymap),
    /// Keep a value of this name in the project, outside its history.
    Remember(&'static str, Vec<u8>),
    /// Run this edit script of the project.
    RunTool(Key),
    BakeNavigation(Key),
    /// Run what was typed at the console.
    Evaluate(String),
    Press(super::Press),
    CopyEntities(Arc<Snippet>),
    CopyNodes(Vec<(loam_scene::Name, loam_scene::graph::Node)>),
    CopyComponent(ClassId, Record),
    Import(ImportRequest),
    Outside(super::OutsideRequest),
    Team(super::TeamRequest),
    Log(Line),
    ClearLog,
    RetrySaving,
    DismissDamage,
    Play(PlayRequest),
    Debug(super::DebugRequest),
}

/// Carried out by the editor, which owns the panels.
pub(crate) enum ViewRequest {
    /// Undo or redo, asking first if that undoes a step that the user did not make.
    Travel(Travel),
    ShowTab(Tab),
    ResetLayout,
    /// Start a panel that has failed afresh.
    ReloadPanel(Tab),
    /// With the line to go to.
    OpenScript(Key, Option<u32>),
    /// With the nodes to select and bring into sight.
    OpenGraph(Key, Vec<loam_scene::Name>),
    /// From the viewport's place to that of Assets, so that both can be watched, or back.
    MoveGraphTab(Key),
    /// Make a graph that has its name, and open it.
    CreateGraph(Command<Key>),
    /// Make a script that has its name, and open it.
    CreateScript(Command<Key>),
    SaveScript(Key),
    Script(super::ScriptRequest),
    ResolveConflict(Box<loam_edit::Conflict>, loam_edit::Keep),
    /// Run these tests, or all if none are named.
    RunTests(Vec<Key>),
    Build(super::BuildRequest),
    /// Select an asset and show it in its folder.
    RevealAsset(Key),
    /// Make an asset and reveal it, ready to be named.
    CreateAsset(Command<Key>),
    /// Run the command that this makes of the spot in the middle of the viewport.
    PlaceInView(Box<dyn FnOnce(glam::Vec3) -> Command>),
    /// Start typing the name of the selected entity or asset.
    Rename,
    FrameSelection,
    /// Frame the selection once its world has been read.
    FrameOnceShown,
    /// Look at both sides of the selected conflict.
    FrameConflict,
    Camera(super::CameraRequest),
    CopyText(String),
    Confirm(Box<Confirmation>),
    AskToDelete(Arc<[Key]>),
    NameAsset(Box<Naming>),
    /// Make an asset that has its name, and reveal it.
    MakeAsset(Command<Key>),
    /// Offer to migrate the stranded values of this class at this path.
    Migrate(Key, Vec<loam_scene::Name>),
    /// Rename a script, asking first whether to rewrite its name in those that use it.
    RenameScript(loam_edit::Renaming),
    ShowShortcuts,
    ShowPreferences,
    ShowPalette,
    /// Go so many world tabs to the right.
    TurnWorldTabs(isize),
    CloseWorldTab(Key),
    /// Start the game, perhaps through the editor's camera, or resume it.
    Play {
        from_here: bool,
    },
    Stop,
    /// Stop the game, and then do as [`Edit::OpenType`].
    StopAndOpenType(Selection, Option<Key>),
    /// Look at the game through the editor's camera, or go back to playing it.
    Inspect(bool),
    /// Bring the tab of the server or a client to the front.
    ShowGame(super::Who),
}

/// Carried out by the window, which owns the file dialogs and the project's life.
pub(crate) enum ShellRequest {
    /// With the name of the template.
    NewProject(&'static str),
    ChooseProject,
    CloneProject,
    Open(PathBuf),
    /// With the folder for them, unless it is the usual one.
    ChooseImports(Option<String>),
    /// Files to store as sources.
    ChooseSources,
    /// Another file for this asset.
    ChooseFileFor(Key),
    /// A folder with the images that these textures lack.
    ChooseImageFolder(Vec<Key>),
    ChooseScriptFolder,
    ChooseBuildPlace(super::BuildPlace),
    SaveCopy,
    ShowRecovery,
    /// Make a new editor around the open project, which keeps any edits that wait to be written.
    Reopen {
        in_safe_mode: bool,
    },
    /// With the name to suggest for the file.
    ChooseExport(loam_edit::Export, String),
    CloseProject,
    Quit,
}

#[derive(Clone, Copy)]
pub(crate) enum Travel {
    Back,
    Forward,
    /// Until this many steps are applied.
    To(usize),
}

/// A question for the name of an asset that is to be made.
pub(crate) struct Naming {
    pub(crate) title: String,
    pub(crate) message: String,
    pub(crate) button: &'static str,
    pub(crate) name: String,
    pub(crate) make: AssetMaker,
}

type AssetMaker = Box<dyn FnOnce(&str) -> Command<Key>>;

/// A reference field that waits for a click on an entity, for as long as the selection stays.
pub(crate) struct ReferencePick {
    pub(crate) field: egui::Id,
    pub(crate) label: String,
    pub(crate) selection: Selection,
    pub(crate) set: Box<dyn Fn(loam_scene::Value) -> Command + Send>,
}

/// A question to ask before doing something.
pub(crate) struct Confirmation {
    pub(crate) title: String,
    pub(crate) message: String,
    pub(crate) button: &'static str,
    pub(crate) then: Request,
}

impl From<Edit> for Request {
    fn from(edit: Edit) -> Self {
        Self::Edit(edit)
    }
}

impl From<PlayRequest> for Request {
    fn from(request: PlayRequest) -> Self {
        Self::Edit(Edit::Play(request))
    }
}

impl From<ImportRequest> for Request {
    fn from(request: ImportRequest) -> Self {
        Self::Edit(Edit::Import(request))
    }
}

impl From<super::OutsideRequest> for Request {
    fn from(request: super::OutsideRequest) -> Self {
        Self::Edit(Edit::Outside(request))
    }
}

impl From<Command> for Request {
    fn from(command: Command) -> Self {
        Self::Edit(Edit::Run(command))
    }
}

impl From<ViewRequest> for Request {
    fn from(request: ViewRequest) -> Self {
        Self::View(request)
    }
}

impl From<Confirmation> for Request {
    fn from(confirmation: Confirmation) -> Self {
        Self::View(ViewRequest::Confirm(Box::new(confirmation)))
    }
}

impl From<ShellRequest> for Request {
    fn from(request: ShellRequest) -> Self {
        Self::Shell(request)
    }
}
