//! The window: the start page or an open project, and the file dialogs over either.

mod cloning;
mod file_dialog;
mod files;
mod input_method;
mod leaving;
mod mishaps;
mod pictures;
mod reader_focus;
mod recovery_dialog;
mod remembering;
mod requests;
mod start_mark;
mod start_page;
mod window;

use std::path::PathBuf;

use cloning::CloneDialog;
use eframe::egui_wgpu::RenderState;
use egui::{Ui, ViewportCommand};
use files::FileChooser;
use loam_edit::{Bug, Project, contain};
use recovery_dialog::RecoveryDialog;
use start_mark::StartMark;

use crate::editor::Editor;
use crate::handover::{Runner, Server};
use crate::preferences::{INTERFACE_PERCENTS, Preferences};
use crate::session::ShellRequest;
use crate::thumbnails::Thumbnails;

pub(crate) use window::open_window;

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
        ctx.add_plugin(input_method::InputMethod::default());
        ctx.add_plugin(reader_focus::ReaderFocus);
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
        self.follow_copy(ctx);
        if let Some(chosen) = self.files.show(ctx) {
            self.use_chosen(ctx, chosen);
        }
        self.confirm_risky_request(ctx);
        self.remember_when_due(ctx);
    }

    fn show_page(&mut self, ui: &mut Ui) -> Vec<ShellRequest> {
        let Some(editor) = &mut self.editor else {
            let recent = &self.preferences.recent_projects;
            return Vec::from_iter(start_page::show(ui, recent, &mut self.error, &mut self.is_safe_mode));
        };
        if let Some(bug) = &self.breakdown {
            return Vec::from_iter(mishaps::show_breakdown(ui, bug, &editor.session));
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

    fn report(&mut self, error: impl std::fmt::Display) {
        match &mut self.editor {
            Some(editor) => editor.session.log.error(error),
            None => self.error = Some(error.to_string()),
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
