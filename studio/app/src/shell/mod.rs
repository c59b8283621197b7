//! The window: the start page or an open project, and the file dialogs over either.

mod cloning;
mod files;
mod logo;
mod mishaps;
mod recovery_dialog;
mod start_mark;
mod start_page;
mod window;

use std::path::{Path, PathBuf};

use cloning::{CloneDialog, Outcome};
use eframe::egui_wgpu::RenderState;
use egui::{Ui, ViewportCommand};
use files::{Chosen, FileChooser};
use loam_edit::{Bug, Export, ImportOptions, Project, SaveState, contain};
use loam_scene::AssetKind;
use loam_ui_assets::Severity;
use recovery_dialog::RecoveryDialog;
use start_mark::StartMark;
pub(crate) use window::open_window;

use crate::editor::Editor;
use crate::handover::{Runner, Server};
use crate::preferences::{INTERFACE_PERCENTS, Preferences};
use crate::question::{Parting, ask_before_loss};
use crate::session::{BuildRequest, ImportRequest, Line, Play, ShellRequest};
use crate::templates;
use crate::thumbnails::Thumbnails;

/// The whole application, for a window or a test harness to drive.
pub struct Studio {
    preferences: Preferences,
    gpu: Option<RenderState>,
    thumbnail_directory: Option<PathBuf>,
    build_cache: Option<PathBuf>,
    backs_up_unasked: bool,
    /// It holds for each project that is opened, until the user leaves it.
    is_safe_mode: bool,
    editor: Option<Editor>,
    /// What has stopped the editor, which rests until it is reloaded or closed.
    breakdown: Option<Bug>,
    /// Until the project has been shown, with whether this frame has done so.
    start: Option<(StartMark, bool)>,
    recovery: Option<RecoveryDialog>,
    /// Without one, no commands are taken.
    runner: Option<Runner>,
    files: FileChooser,
    cloning: Option<CloneDialog>,
    export_directory: Option<PathBuf>,
    /// What went wrong while no project was open.
    error: Option<String>,
    /// What the user asked for that would lose unsaved edits, until they say whether to go on.
    risky_request: Option<ShellRequest>,
    /// What waits one frame, for a field to commit.
    postponed: Option<ShellRequest>,
    /// When to store drafts, the view and the preferences.
    remember_at: Option<f64>,
}

/// How long after input what it changed is stored. It bounds the typing that a crash can cost.
const REMEMBER_SECONDS: f64 = 0.3;

impl Studio {
    /// Without `gpu`, everything works but the viewport shows no picture.
    pub fn new(ctx: &egui::Context, preferences_file: Option<PathBuf>, gpu: Option<RenderState>) -> Self {
        Self::with_preferences(ctx, Preferences::load(preferences_file), gpu)
    }

    /// Gives the projects that are opened from now on thumbnails, which are kept in this directory.
    pub fn keep_thumbnails_in(&mut self, directory: PathBuf) {
        self.thumbnail_directory = Some(directory);
    }

    /// Shows a project in place of whatever was open.
    pub fn open(&mut self, ctx: &egui::Context, project: Project) {
        let server = self.runner.map(|runner| Server::start(&project, runner));
        self.open_served(ctx, project, server);
    }

    fn open_served(&mut self, ctx: &egui::Context, project: Project, server: Option<Server>) {
        self.close_project(ctx);
        self.preferences.note_opened(project.path());
        self.start = StartMark::of(project.path(), &self.preferences).inspect(StartMark::set).map(|mark| (mark, false));
        project.assets().set_runs_scripts(!self.is_safe_mode);
        let name = project.path().file_stem().unwrap_or_default().display();
        ctx.send_viewport_cmd(ViewportCommand::Title(format!("{name} – Loam")));
        // One that lacked what scripts make would stay in the cache.
        let cache = self.thumbnail_directory.clone().filter(|_| !self.is_safe_mode);
        let thumbnails = cache.map(|cache| Thumbnails::new(ctx, project.assets().clone(), cache));
        let editor = self.editor.insert(Editor::new(ctx, project, &self.preferences, self.gpu.clone()));
        server.into_iter().for_each(|server| editor.session.take_commands_from(server));
        editor.session.building.cache.clone_from(&self.build_cache);
        editor.session.safety.backs_up_unasked = self.backs_up_unasked;
        editor.session.thumbnails = thumbnails.unwrap_or_default();
        (self.error, self.remember_at) = (None, Some(0.0));
    }

    /// For tests that press at random: the open project's editor refuses to use other files, start programs, open
    /// sockets or close.
    pub fn confine(&mut self) {
        self.editor.iter_mut().for_each(|editor| editor.is_confined = true);
    }

    pub fn project(&self) -> Option<&Project> {
        self.editor.as_ref().map(|editor| &editor.session.project)
    }

    /// Whether a world, an import, a clone, a mesh, a listing, a thumbnail or a game's first frame is still on its way.
    pub fn is_busy(&self) -> bool {
        let editor = self.editor.as_ref().filter(|_| self.breakdown.is_none());
        editor.is_some_and(|editor| editor.session.is_busy() || editor.session.waiting.is_noted())
            || self.cloning.as_ref().is_some_and(CloneDialog::is_running)
            || self.recovery.as_ref().is_some_and(RecoveryDialog::is_running)
    }

    /// Where in the window the viewport shows a point of the world.
    pub fn screen_position(&self, point: glam::Vec3) -> Option<egui::Pos2> {
        self.editor.as_ref()?.screen_position(point)
    }

    fn with_preferences(ctx: &egui::Context, preferences: Preferences, gpu: Option<RenderState>) -> Self {
        loam_ui_assets::install(ctx);
        ctx.options_mut(|options| options.zoom_with_keyboard = false);
        let (export_directory, editor, error, risky_request, postponed, remember_at) = Default::default();
        Self {
            preferences,
            gpu,
            thumbnail_directory: None,
            build_cache: None,
            backs_up_unasked: false,
            is_safe_mode: false,
            breakdown: None,
            start: None,
            recovery: None,
            editor,
            runner: None,
            files: FileChooser::default(),
            cloning: None,
            export_directory,
            error,
            risky_request,
            postponed,
            remember_at,
        }
    }

    fn show(&mut self, ui: &mut Ui) {
        let ctx = &ui.ctx().clone();
        if let Some(failure) = self.preferences.failure.take() {
            self.report(failure);
        }
        let mut requests = self.show_page(ui);
        requests.extend(self.take_dropped_files(ctx).into_iter().chain(self.postponed.take()));
        let must_wait = || ctx.egui_wants_keyboard_input() || self.work_at_risk().is_some();
        if ctx.input(|input| input.viewport().close_requested()) && must_wait() {
            ctx.send_viewport_cmd(ViewportCommand::CancelClose);
            requests.push(ShellRequest::Quit);
        }
        requests.into_iter().for_each(|request| self.carry_out(ctx, request));
        self.show_cloning(ctx);
        self.show_recovery(ctx);
        if let Some(chosen) = self.files.show(ctx) {
            self.use_chosen(ctx, chosen);
        }
        self.confirm_risky_request(ctx);

        let now = ctx.input(|input| input.time);
        if self.remember_at.is_some_and(|due| due <= now) {
            self.note_window_size(ctx);
            self.store();
            self.remember_at = None;
            ctx.request_repaint();
        }
        let is_input =
            |event: &egui::Event| !matches!(event, egui::Event::PointerMoved(_) | egui::Event::MouseMoved(_));
        if ctx.input(|input| input.raw.events.iter().any(is_input)) {
            self.remember_at.get_or_insert(now + REMEMBER_SECONDS);
        }
        self.remember_at.inspect(|due| ctx.request_repaint_after_secs((due - now) as f32));
    }

    fn show_page(&mut self, ui: &mut Ui) -> Vec<ShellRequest> {
        let Some(editor) = &mut self.editor else {
            let recent = &self.preferences.recent_projects;
            return Vec::from_iter(start_page::show(ui, recent, &mut self.error, &mut self.is_safe_mode));
        };
        if let Some(bug) = &self.breakdown {
            return Vec::from_iter(mishaps::show_breakdown(ui, bug, &editor.session.project));
        }
        self.start.take_if(|(_, was_shown)| *was_shown).into_iter().for_each(|(mark, _)| mark.clear());
        if let Some((_, is_shown)) = self.start.as_mut().filter(|_| editor.session.loading_world().is_none()) {
            *is_shown = true;
            ui.ctx().request_repaint();
        }
        contain(|| editor.show(ui)).unwrap_or_else(|bug| {
            self.breakdown = Some(bug);
            ui.ctx().request_repaint();
            Vec::new()
        })
    }

    fn carry_out(&mut self, ctx: &egui::Context, request: ShellRequest) {
        let beside = self.preferences.recent_projects.first().and_then(|project| project.parent()).map(Path::to_owned);
        let (art, converters) =
            (self.preferences.import_directory.clone().or(beside.clone()), self.preferences.converters.clone());
        match request {
            ShellRequest::ChooseImports(into) => {
                self.files.choose_imports(art, ImportOptions { into, converters, ..Default::default() });
            }
            ShellRequest::ChooseSources => {
                self.files.choose_imports(art, ImportOptions { sources: true, ..Default::default() })
            }
            ShellRequest::ChooseImageFolder(textures) => self.files.choose_image_folder(art, textures),
            ShellRequest::ChooseFileFor(key) => {
                let Some(asset) = self.project().and_then(|project| project.assets().get(key)) else { return };
                self.files.choose_file_for(
                    art,
                    key,
                    &asset.name,
                    (asset.kind != AssetKind::Source).then_some(converters),
                );
            }
            ShellRequest::ChooseScriptFolder => self.files.choose_script_folder(beside),
            ShellRequest::ChooseBuildPlace(place) => self.files.choose_build_place(beside, place),
            ShellRequest::CloneProject => _ = self.cloning.get_or_insert_with(|| CloneDialog::new(beside)),
            ShellRequest::SaveCopy => self.files.choose_copy(beside),
            ShellRequest::ShowRecovery => self.offer_recovery(),
            ShellRequest::ChooseExport(export, name) => {
                let extensions = self.project().map(|project| Export::extensions(project.assets(), export.asset));
                let mut extensions = extensions.unwrap_or_default();
                extensions.retain(|extension| extension != "xml" || export.selection.is_none());
                let directory = self.export_directory.clone().or(beside);
                self.files.choose_export(directory, export, &name, extensions);
            }
            // A field commits what was typed once it loses the keyboard.
            leaving if ctx.egui_wants_keyboard_input() => {
                ctx.memory_mut(|memory| memory.stop_text_input());
                self.postponed = Some(leaving);
            }
            leaving if self.risk_of(&leaving).is_some() => self.risky_request = Some(leaving),
            ShellRequest::Reopen { in_safe_mode } => self.reopen(ctx, in_safe_mode),
            ShellRequest::NewProject(template) => self.files.choose_new(beside, template),
            ShellRequest::ChooseProject => self.files.choose_project(beside),
            ShellRequest::Open(path) if self.project().is_some_and(|open| same_file(open.path(), &path)) => {}
            ShellRequest::Open(path) => self.open_path(ctx, &path),
            ShellRequest::CloseProject => self.close_project(ctx),
            ShellRequest::Quit => ctx.send_viewport_cmd(ViewportCommand::Close),
        }
        ctx.request_repaint();
    }

    fn use_chosen(&mut self, ctx: &egui::Context, chosen: Chosen) {
        match (chosen, &mut self.editor) {
            (Chosen::Project(path), _) => self.carry_out(ctx, ShellRequest::Open(path)),
            (Chosen::New(path, template), _) => self.open_or_report(ctx, templates::create(&path, template)),
            (Chosen::ClonePlace(path), _) => self.cloning.iter_mut().for_each(|cloning| cloning.set_place(&path)),
            (Chosen::Import(request, directory), Some(editor)) => {
                self.preferences.import_directory = directory;
                editor.session.import(request);
            }
            (Chosen::Export(path, export), Some(editor)) => {
                self.export_directory = path.parent().map(Path::to_owned);
                editor.session.start_export(export, path);
            }
            (Chosen::Copy(path), _) => self.save_copy(ctx, &path),
            (Chosen::RescuePlace(path, rescue), _) => self.start_rescue(ctx, rescue, path),
            (Chosen::BuildPlace(place, path), Some(editor)) => {
                editor.session.control_build(BuildRequest::Set(place, path.display().to_string()), Vec::new());
            }
            (Chosen::BuildPlace(..), None) => {}
            (Chosen::ScriptFolder(path), Some(editor)) => {
                editor.session.outside.proposed = Some(path.display().to_string());
            }
            (Chosen::Import(..) | Chosen::ScriptFolder(_) | Chosen::Export(..), None) => {}
        }
        ctx.request_repaint();
    }

    fn show_cloning(&mut self, ctx: &egui::Context) {
        let shown = self.cloning.as_mut().filter(|_| !self.files.is_open());
        match shown.and_then(|cloning| cloning.show(ctx)) {
            None => return,
            Some(Outcome::Closed) => self.cloning = None,
            Some(Outcome::Browse(proposed)) => self.files.choose_clone_place(&proposed),
            Some(Outcome::Cloned(path, warnings)) => {
                self.cloning = None;
                ctx.memory_mut(|memory| memory.stop_text_input());
                self.carry_out(ctx, ShellRequest::Open(path));
                if let Some(Editor { session, .. }) = &mut self.editor {
                    warnings.into_iter().for_each(|warning| session.log.push(Line::new(Severity::Warning, warning)));
                }
            }
        }
        ctx.request_repaint();
    }

    /// A dropped project is opened, and anything else imported.
    fn take_dropped_files(&mut self, ctx: &egui::Context) -> Option<ShellRequest> {
        let paths =
            ctx.input(|input| Vec::from_iter(input.raw.dropped_files.iter().filter_map(|file| file.path.clone())));
        let is_project =
            |path: &&PathBuf| path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("mud"));
        if let Some(project) = paths.iter().find(is_project) {
            return Some(ShellRequest::Open(project.clone()));
        }
        if !paths.is_empty() {
            match &mut self.editor {
                Some(editor) => editor.session.import(ImportRequest::Files(paths, ImportOptions::default())),
                None => self.error = Some("Make or open a project first, then drop files to import them.".to_owned()),
            }
            ctx.request_repaint();
        }
        None
    }

    fn open_or_report(&mut self, ctx: &egui::Context, project: anyhow::Result<Project>) {
        match project {
            Ok(project) => self.open(ctx, project),
            Err(error) => self.report(error),
        }
    }

    fn report(&mut self, error: impl std::fmt::Display) {
        match &mut self.editor {
            Some(editor) => editor.session.log.error(error),
            None => self.error = Some(error.to_string()),
        }
    }

    /// What leaving the project now would lose.
    fn work_at_risk(&self) -> Option<&'static str> {
        if self.project()?.confirm_file().is_err() {
            return Some(
                "The project's file is gone or takes no more edits, so the editor may hold the only copy of your work.",
            );
        }
        self.running_work()
    }

    fn risk_of(&self, request: &ShellRequest) -> Option<&'static str> {
        if matches!(request, ShellRequest::Reopen { .. }) { self.running_work() } else { self.work_at_risk() }
    }

    fn running_work(&self) -> Option<&'static str> {
        let session = &self.editor.as_ref()?.session;
        if session.running_tool.is_some() {
            return Some("A tool is still running, and will be cancelled.");
        }
        if session.offer.is_some() || session.play.as_ref().is_some_and(Play::has_hand_changes) {
            return Some(
                "The changes that you made while playing will be lost. To keep them, cancel and stop the game.",
            );
        }
        if !session.team.is_free() {
            return Some(
                "Git is still at work, and will be stopped. The project keeps your edits, but the remote may lack them.",
            );
        }
        if !session.exports.is_empty() {
            return Some("An export is still running, and will be abandoned.");
        }
        session.imports.is_running().then_some("An import is still running, and will be abandoned.")
    }

    fn confirm_risky_request(&mut self, ctx: &egui::Context) {
        let Some(request) = self.risky_request.take() else { return };
        let Some(message) = self.risk_of(&request) else { return self.carry_out(ctx, request) };
        let way_out =
            self.project().filter(|it| matches!(it.save_state(), SaveState::Failed(_))).map(|_| "Save a copy…");
        match ask_before_loss(ctx, "Leave and lose work?", message, way_out) {
            Some(Parting::Leave) if let ShellRequest::Reopen { in_safe_mode } = request => {
                self.reopen(ctx, in_safe_mode)
            }
            Some(Parting::Leave) => {
                self.close_project(ctx);
                self.carry_out(ctx, request);
            }
            Some(Parting::Rescue) => self.carry_out(ctx, ShellRequest::SaveCopy),
            Some(Parting::Stay) => {}
            None => self.risky_request = Some(request),
        }
    }

    fn close_project(&mut self, ctx: &egui::Context) {
        self.note_window_size(ctx);
        self.end_editor();
        ctx.send_viewport_cmd(ViewportCommand::Title("Loam".to_owned()));
    }

    fn end_editor(&mut self) {
        self.wind_down();
        self.editor = None;
        let has_broken_down = self.breakdown.take().is_some();
        self.start.take().filter(|_| !has_broken_down).into_iter().for_each(|(mark, _)| mark.clear());
    }

    /// An editor that has broken down may panic again, which must not keep the project from closing.
    fn wind_down(&mut self) {
        self.editor.iter_mut().for_each(|editor| drop(contain(|| editor.session.stop_work())));
        self.store();
    }

    fn note_window_size(&mut self, ctx: &egui::Context) {
        self.preferences.window_size = Some((ctx.content_rect().size() * ctx.zoom_factor()).into());
    }

    fn store(&mut self) {
        if let Some(Err(bug)) = self.editor.as_mut().map(|editor| contain(|| editor.remember(&mut self.preferences))) {
            self.breakdown.get_or_insert(bug);
        }
        if let (Err(error), Some(editor)) = (self.preferences.save(), &mut self.editor) {
            editor.session.log.status = format!("Your layout and preferences cannot be stored: {error}");
        }
    }
}

impl eframe::App for Studio {
    fn logic(&mut self, ctx: &egui::Context, _: &mut eframe::Frame) {
        let tools = self.editor.as_ref().map_or(self.preferences.tools, |editor| editor.session.tools);
        ctx.set_theme(if tools.light_theme { egui::Theme::Light } else { egui::Theme::Dark });
        let [smallest, .., largest] = INTERFACE_PERCENTS;
        ctx.set_zoom_factor(f32::from(tools.interface_percent.clamp(smallest, largest)) / 100.0);
        if let (Some(editor), None) = (&mut self.editor, &self.breakdown) {
            self.breakdown = contain(|| editor.poll(ctx)).err();
        }
    }

    fn ui(&mut self, ui: &mut Ui, _: &mut eframe::Frame) {
        self.show(ui);
    }

    fn clear_color(&self, visuals: &egui::Visuals) -> [f32; 4] {
        loam_ui_assets::Tokens::for_theme(egui::Theme::from_dark_mode(visuals.dark_mode))
            .window
            .to_normalized_gamma_f32()
    }

    fn on_exit(&mut self) {
        self.end_editor();
    }
}

fn same_file(a: &Path, b: &Path) -> bool {
    a.canonicalize().is_ok_and(|a| b.canonicalize().is_ok_and(|b| a == b))
}
