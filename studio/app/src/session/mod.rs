//! The open project as the panels see it, and the requests by which they change it.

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
mod imports;
mod latest;
mod log;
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

use loam_edit::{Command, GestureId, LiveReload, Project, Selection, Step, Waker};
use loam_scene::{ClassId, Key, Library, Record, ScriptError, Snippet};
use loam_ui_assets::Severity;
use rustc_hash::FxHashMap;

pub(crate) use background::in_background;
pub(crate) use building::{BuildPlace, BuildRequest, users_build_cache};
pub(crate) use camera_request::{CameraRequest, Side};
pub(crate) use context::{Context, DraggedAssets, DraggedEntities, OpenWorld};
pub(crate) use debug::{DebugRequest, Mark, Marks, Scene, Stop};
pub(crate) use derived::Derived;
pub(crate) use graphs::NodeSelection;
pub(crate) use imports::{ImportReport, ImportRequest, Remedy};
pub(crate) use latest::{Latest, MOST_WITHIN_A_FRAME};
pub(crate) use log::{Entry, Line, Log, Voice};
pub(crate) use navigation::MeshState;
pub(crate) use outside::OutsideRequest;
pub(crate) use play::{Ending, Game, Offer, OfferedChange, Play, PlayRequest, PlaySetup, Who, describe_value};
pub(crate) use pressing::Press;
pub(crate) use profile::Profile;
pub(crate) use request::{Confirmation, Edit, Naming, ReferencePick, Request, ShellRequest, Travel, ViewRequest};
pub(crate) use running_tool::RunningTool;
pub(crate) use script_request::{ScriptPlace, ScriptRequest, ScriptState};
pub(crate) use team::TeamRequest;

use crate::keymap::Keymap;
use crate::preferences::Tools;
use crate::stage::Stage;
use crate::thumbnails::Thumbnails;

pub(crate) struct Session {
    /// Declared first, so that it stops listening before the project is unlocked.
    commands: commands::Commands,
    /// Likewise, so that no backup is reading the file when it closes.
    pub(crate) safety: safety::Safety,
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

const CHECKPOINT_STEP: &str = "checkpoint step";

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
            safety: safety::Safety::default(),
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

    /// Whether the checkpoint was set right after this step, or before any.
    pub(crate) fn has_checkpoint_after(&self, step: Option<&Step>) -> bool {
        self.project.local(CHECKPOINT_STEP).is_some_and(|mark| *mark == *step_mark(step).as_bytes())
    }

    pub(crate) fn apply(&mut self, edit: Edit) {
        match edit {
            // A step could change the world behind the game, unseen.
            Edit::Travel(_) | Edit::RevertToCheckpoint if self.play.is_some() => {
                let why = "Undo waits until the game stops. Then you choose which of your changes to keep";
                self.log.push(Line::new(Severity::Warning, why));
            }
            Edit::RunTool(_) | Edit::Press(_) if self.refuses_scripts() => {}
            Edit::Travel(_) if self.imports.cancel_settings() => {
                self.log.announce("The import settings were not applied")
            }
            Edit::Run(command) => drop(self.unless_slow(command, false).and_then(|command| self.run(command))),
            Edit::Drag(command) => {
                let Some(command) = self.unless_slow(command, true) else { return };
                let result = self.project.preview(*self.drag.get_or_insert_with(GestureId::unique), command);
                self.report(result);
            }
            Edit::Stroke(command) => {
                let result = self.project.extend_preview(*self.drag.get_or_insert_with(GestureId::unique), command);
                self.report(result);
            }
            Edit::Try(command) => self.try_out(command),
            Edit::NoteMove(manoeuvre) => self.note_move(manoeuvre),
            Edit::CancelDrag => {
                self.project.cancel_gesture();
                self.imports.cancel_drag();
                self.reference_pick = None;
            }
            Edit::Travel(applied) => self.travel(applied),
            Edit::SetCheckpoint => {
                let result = self.project.set_checkpoint();
                let mark = step_mark(self.project.history().next_undo());
                self.project.set_local(CHECKPOINT_STEP, Some(mark.as_bytes()));
                self.report(result)
                    .inspect(|()| self.log.announce("Checkpoint set. Every edit is saved as you make it"));
            }
            Edit::RevertToCheckpoint => {
                let result = self.project.revert_to_checkpoint();
                self.report(result);
            }
            Edit::Select(selection) => {
                self.keep_trial();
                self.project.select(self.world_tabs.resume(selection, self.project.selection()));
                self.select_assets(Vec::new());
            }
            Edit::OpenType(selection, place) => {
                self.visits.wanted_place = place;
                self.apply(Edit::Select(selection));
            }
            Edit::CloseType => self.close_type(),
            Edit::PickReference(pick) => self.reference_pick = pick,
            Edit::SelectAssets(assets) => self.select_assets(assets),
            Edit::SelectNodes(selection) => self.select_nodes(Some(selection)),
            Edit::ShowFolder(folder) => self.folder = folder,
            Edit::Isolate(is_on) => self.isolate(is_on),
            Edit::SetTools(tools) => self.tools = tools,
            Edit::SetKeymap(keymap) => self.keymap = keymap,
            Edit::Remember(name, value) => self.project.set_local(name, Some(&value)),
            Edit::RunTool(script) => self.next_tool = Some(running_tool::Job::Tool(script)),
            Edit::BakeNavigation(world) => self.bake_navigation(world),
            Edit::Evaluate(text) => self.evaluate(text),
            Edit::Press(press) => self.press(press),
            Edit::CopyEntities(snippet) => self.copied_entities = Some(snippet),
            Edit::CopyNodes(nodes) => self.graphs.copied = nodes,
            Edit::CopyComponent(class, values) => self.copied_component = Some((class, values)),
            Edit::Import(request) => self.import(request),
            Edit::Outside(request) => self.control_outside(request),
            Edit::Team(request) => self.control_team(request),
            Edit::Log(line) => self.log.push(line),
            Edit::ClearLog => self.log.clear(),
            Edit::RetrySaving => self.project.retry_saving(),
            Edit::DismissDamage => self.safety.damage = None,
            Edit::Play(request) => self.control_play(request),
            Edit::Debug(request) => self.control_debugger(request),
        }
    }

    /// Runs a command, and tells the user if it is refused.
    pub(crate) fn run<T>(&mut self, command: Command<T>) -> Option<T> {
        let selection = self.project.selection().clone();
        self.end_gesture();
        let result = self.project.run(command);
        self.send_tweaks();
        if *self.project.selection() != selection {
            self.select_assets(Vec::new());
        }
        self.report(result)
    }

    /// Makes a step of the drag, unless it was cancelled.
    pub(crate) fn end_drag(&mut self) -> bool {
        if !self.is_trying() {
            self.end_gesture();
        }
        self.release_held_drag() | self.drag.take().is_some()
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

    pub(crate) fn report<T>(&mut self, result: loam_edit::Result<T>) -> Option<T> {
        if let Some(error) = result.as_ref().err().filter(|error| error.may_be_damage()) {
            self.safety.damage = Some(error.to_string());
        }
        result.map_err(|error| self.log.error(error)).ok()
    }

    pub(crate) fn select_assets(&mut self, assets: Vec<Key>) {
        self.revision += u64::from(self.selected_assets != assets);
        self.selected_assets = assets;
        self.select_nodes(None);
    }

    fn end_gesture(&mut self) {
        self.project.commit_gesture();
        self.send_tweaks();
    }

    /// Undoes or redoes until this many steps are applied.
    fn travel(&mut self, applied: usize) {
        self.catch_up();
        self.graphs.has_travelled = true;
        let selection = self.project.selection().clone();
        while self.project.history().applied() != applied {
            let goes_back = self.project.history().applied() > applied;
            let result = if goes_back { self.project.undo() } else { self.project.redo() };
            let Some(Some(label)) = self.report(result) else { break };
            self.log.status = format!("{} {label}", if goes_back { "Undid" } else { "Redid" });
            self.travel_note = Some((self.project.history().applied(), self.log.status.clone()));
        }
        if *self.project.selection() != selection {
            self.select_assets(Vec::new());
        }
    }
}

/// An id alone would also fit the step that replaces an undone one.
fn step_mark(step: Option<&Step>) -> String {
    step.map(|step| format!("{} {} {}", step.id, step.time, step.label)).unwrap_or_default()
}
