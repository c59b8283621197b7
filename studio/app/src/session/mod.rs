//! The open project as the panels see it, and the requests by which they change it.

mod applying;
mod asset_search;
mod background;
mod building;
mod camera_request;
mod commands;
mod confinement;
mod context;
mod debug;
mod derived;
mod exports;
mod findings;
mod font_gaps;
mod graphs;
mod history;
mod imports;
mod latest;
mod log;
mod long_edits;
mod navigation;
mod outside;
mod play;
mod pressing;
mod problems;
mod profile;
mod prompt;
mod repeating;
mod request;
mod running_tests;
mod running_tool;
mod safety;
mod script_request;
mod showing;
mod stranded;
pub(crate) mod team;
mod trial;
mod visits;
mod world_tabs;

use std::sync::Arc;
use std::time::Instant;

use loam_edit::{GestureId, LiveReload, Project, Selection, Waker};
use loam_scene::{ClassId, Key, Library, Record, ScriptError, Snippet};
use rustc_hash::FxHashMap;

use crate::keymap::Keymap;
use crate::preferences::Tools;
use crate::stage::Stage;
use crate::thumbnails::Thumbnails;

pub(crate) use background::in_background;
pub(crate) use building::{BuildPlace, BuildRequest, users_build_cache};
pub(crate) use camera_request::{CameraRequest, Side};
pub(crate) use context::{Context, DraggedAssets, DraggedEntities, OpenWorld};
pub(crate) use debug::{DebugRequest, Mark, Marks, Scene, Stop};
pub(crate) use derived::Derived;
pub(crate) use graphs::NodeSelection;
pub(crate) use imports::{ImportReport, ImportRequest, Remedy, import_messages, without_file_name};
pub(crate) use latest::{Latest, MOST_WITHIN_A_FRAME};
pub(crate) use log::{Entry, Line, Log, Voice};
pub(crate) use navigation::MeshState;
pub(crate) use outside::OutsideRequest;
pub(crate) use play::{Ending, Game, Offer, OfferedChange, Outlook, Play, PlayRequest, PlaySetup, Who, describe_value};
pub(crate) use pressing::Press;
pub(crate) use profile::Profile;
pub(crate) use request::{Confirmation, Edit, Naming, ReferencePick, Request, ShellRequest, Travel, ViewRequest};
pub(crate) use running_tool::RunningTool;
pub(crate) use safety::Safety;
pub(crate) use script_request::{ScriptPlace, ScriptRequest, ScriptState};
pub(crate) use team::TeamRequest;

pub(crate) struct Session {
    /// Declared first, so that it stops listening before the project is unlocked.
    commands: commands::Commands,
    /// Likewise, so that no backup is reading the file when it closes.
    pub(crate) safety: Safety,
    pub(crate) project: Project,
    pub(crate) stage: Stage,
    pub(crate) thumbnails: Thumbnails,
    pub(crate) waiting: derived::Waiting,
    asset_search: asset_search::AssetSearch,
    pub(crate) log: Log,
    pub(crate) prompt: prompt::PromptState,
    pub(crate) profile: Profile,
    pub(crate) tools: Tools,
    pub(crate) keymap: Keymap,
    pub(crate) world_tabs: world_tabs::WorldTabs,
    /// While there is one, `project` only stands in for the one that it has.
    pub(crate) running_tool: Option<RunningTool>,
    /// The tool to start once this frame's requests have been carried out.
    next_tool: Option<running_tool::Job>,
    long_edits: long_edits::LongEdits,
    /// When there are any, Properties and the Edit menu are about these instead of the selected entities.
    pub(crate) selected_assets: Vec<Key>,
    pub(crate) graphs: graphs::Graphs,
    /// The folder that the Assets panel shows.
    pub(crate) folder: Option<Key>,
    pub(crate) copied_entities: Option<Arc<Snippet>>,
    pub(crate) copied_component: Option<(ClassId, Record)>,
    pub(crate) visits: visits::Visits,
    pub(crate) script_state: ScriptState,
    pub(crate) reference_pick: Option<ReferencePick>,
    /// What each entity last failed with, in the preview or the running game.
    pub(crate) preview_errors: FxHashMap<Key, ScriptError>,
    pub(crate) problems: problems::ProjectProblems,
    pub(crate) imports: imports::Imports,
    pub(crate) outside: outside::Outside,
    pub(crate) exports: Vec<exports::RunningExport>,
    pub(crate) building: building::Building,
    pub(crate) navigation: navigation::Navigation,
    pub(crate) tests: Option<running_tests::RunningTests>,
    pub(crate) team: team::TeamState,
    pub(crate) play: Option<Play>,
    pub(crate) play_setup: PlaySetup,
    farewells: play::Farewells,
    /// The folder that holds a folder of saves for each game.
    pub(crate) saves: Option<std::path::PathBuf>,
    pub(crate) debugging: debug::Debugging,
    /// The changes made by hand to a game that has stopped, until the user says which to keep.
    pub(crate) offer: Option<Offer>,
    /// Set until the editor has brought the problems forward.
    pub(crate) was_play_refused: bool,
    /// Set by an edit script, until the viewport has framed the selection.
    pub(crate) wants_framing: bool,
    /// Grows whenever the project or either selection changes, so that panels know when to rebuild what they keep.
    pub(crate) revision: u64,
    /// Grows whenever the project changes.
    pub(crate) edit_revision: u64,
    /// Grows whenever an asset changes.
    pub(crate) asset_revision: u64,
    /// The latest `edit_revision` that is in the file, which is where sizes come from.
    pub(crate) saved_revision: u64,
    /// What the status bar said of the last undo or redo, which holds while this many steps are applied.
    travel_note: Option<(usize, String)>,
    /// The assets that have changed since the preview in Properties last took this list.
    pub(crate) changed_assets: Vec<Key>,
    /// The world on the stage, and the selection that is outlined there.
    shown: Selection,
    loading: Option<background::Loading>,
    drag: Option<GestureId>,
    trial: Option<trial::Trial>,
    moves: repeating::Moves,
    reload: Option<LiveReload>,
    pub(crate) waker: Waker,
}

impl Session {
    pub(crate) fn new(mut project: Project, tools: Tools, waker: Waker) -> Self {
        project.take_changes();
        project.on_saved(waker.clone());
        let mut log = Log::default();
        // A reload would run the scripts that have changed.
        let reload = project.assets().runs_scripts().then(|| LiveReload::start(&project, waker.clone()));
        let reload = reload.and_then(|started| started.map_err(|error| log.error(error)).ok());
        Self {
            stage: Stage::new(project.assets().clone(), waker.clone()),
            commands: commands::Commands::default(),
            safety: Safety::default(),
            thumbnails: Thumbnails::default(),
            waiting: derived::Waiting::default(),
            asset_search: asset_search::AssetSearch::default(),
            world_tabs: world_tabs::WorldTabs::restore(&project),
            debugging: debug::Debugging::restore(&project),
            play_setup: PlaySetup::restore(&project),
            project,
            log,
            prompt: prompt::PromptState::default(),
            profile: Profile::default(),
            tools,
            keymap: Keymap::default(),
            running_tool: None,
            next_tool: None,
            long_edits: long_edits::LongEdits::default(),
            selected_assets: Vec::new(),
            graphs: graphs::Graphs::default(),
            folder: None,
            copied_entities: None,
            copied_component: None,
            visits: visits::Visits::default(),
            script_state: ScriptState::default(),
            reference_pick: None,
            preview_errors: FxHashMap::default(),
            problems: problems::ProjectProblems::default(),
            imports: imports::Imports::default(),
            outside: outside::Outside::default(),
            exports: Vec::new(),
            building: building::Building::default(),
            navigation: navigation::Navigation::default(),
            tests: None,
            team: team::TeamState::default(),
            play: None,
            farewells: play::Farewells::default(),
            saves: None,
            offer: None,
            was_play_refused: false,
            wants_framing: false,
            revision: 0,
            edit_revision: 0,
            asset_revision: 0,
            saved_revision: 0,
            travel_note: None,
            changed_assets: Vec::new(),
            shown: Selection::default(),
            loading: None,
            drag: None,
            trial: None,
            moves: repeating::Moves::default(),
            reload,
            waker,
        }
    }

    /// The world on the stage. Drop it before the next edit.
    pub(crate) fn open_world(&self) -> Option<OpenWorld> {
        if self.play.is_some() {
            let mirror = self.project.mirrors().shown()?;
            return Some(OpenWorld { key: mirror.asset, world: mirror.entities.clone(), live: Some(mirror.key) });
        }
        let key = self.shown.world()?;
        Some(OpenWorld { key, world: self.project.assets().world(key).ok()?, live: None })
    }

    /// The open world with its postures, and with what its scripts have made. Drop it before the next edit.
    pub(crate) fn shown_world(&self, open: &OpenWorld) -> Arc<loam_scene::World> {
        if open.live.is_some() { open.world.clone() } else { self.stage.preview.world() }
    }

    /// Takes in what background work has finished. Returns when to call again, unless woken sooner.
    pub(crate) fn poll(&mut self, now: Instant) -> Option<Instant> {
        self.finish_exports();
        self.follow_build();
        self.follow_tests();
        self.finish_bake();
        self.waiting = derived::Waiting::default();
        self.follow_warnings();
        self.take_game_frames();
        self.follow_marked_scripts();
        self.finish_imports();
        let reports = self.reload.as_mut().map(|reload| reload.poll(&mut self.project, now)).unwrap_or_default();
        self.note_import(reports, true);
        self.reload.as_ref()?.next_poll()
    }
}
