//! An open project in the window: the bars, the dock and its panels. It carries out what the panels request.

mod bars;
mod cells;
mod debugging;
mod delete_dialog;
mod dialogs;
mod dock;
mod dragged;
mod graphing;
mod help;
mod keep_dialog;
mod menus;
mod migration_dialog;
mod outside;
mod palette;
mod players;
mod playing;
mod preferences_dialog;
mod rename_dialog;
mod requests;
mod revealing;
mod scripting;
mod shortcuts;
mod tool_page;
mod undoing;
mod view_state;

use std::sync::Arc;
use std::time::Instant;

use dialogs::Dialogs;
use dock::Dock;
use eframe::egui_wgpu::RenderState;
use egui::Ui;
use loam_edit::Project;
use view_state::ViewState;

use crate::panels::Panels;
use crate::preferences::Preferences;
use crate::session::{Context, Edit, ImportRequest, Request, Session, ShellRequest, ViewRequest};
use crate::tab::Tab;

pub use menus::action_ids;

pub(crate) struct Editor {
    pub(crate) session: Session,
    /// It refuses whatever would reach outside the project.
    pub(crate) is_confined: bool,
    panels: Panels,
    dock: Dock,
    dialogs: Dialogs,
    view_state: ViewState,
    /// Play or Stop, waiting a frame for a field to commit.
    postponed: Option<ViewRequest>,
}

impl Editor {
    pub(crate) fn new(
        ctx: &egui::Context,
        mut project: Project,
        preferences: &Preferences,
        gpu: Option<RenderState>,
    ) -> Self {
        let view_state = ViewState::restore(&mut project);
        let mut dock = Dock::new(preferences.layout.clone());
        if !preferences.has_seen_problems_tab {
            dock.add_tab(Tab::PROBLEMS, &[Tab::CONSOLE]);
        }
        if !preferences.has_seen_team_tab {
            dock.add_tab(Tab::TEAM, &[Tab::IMPORTS, Tab::HISTORY, Tab::CONSOLE, Tab::ASSETS]);
        }
        dock.restore_documents(view_state.documents());
        let mut panels = Panels::new(gpu);
        panels.assets.layout = view_state.assets;
        panels.scripts.restore(&project, &dock.scripts());
        let ctx = ctx.clone();
        let mut session = Session::new(project, preferences.tools, Arc::new(move || ctx.request_repaint()));
        session.import(ImportRequest::SetConverters(preferences.converters.clone()));
        session.folder = view_state.folder().filter(|key| session.project.assets().get(*key).is_some());
        session.keymap = preferences.keymap.clone();
        session.saves = preferences.saves();
        session.prompt.history.clone_from(&preferences.prompt_history);
        session.outside.editor.clone_from(&preferences.script_editor);
        if !session.is_in_safe_mode() {
            session.resume_script_folder();
        }
        let mut dialogs = Dialogs::default();
        dialogs.palette.recent.clone_from(&preferences.recent_choices);
        Self { session, is_confined: false, panels, dock, dialogs, view_state, postponed: None }
    }

    pub(crate) fn screen_position(&self, point: glam::Vec3) -> Option<egui::Pos2> {
        self.panels.viewport.project(point)
    }

    /// Takes in the results of background work. It runs even while the window is hidden.
    pub(crate) fn poll(&mut self, ctx: &egui::Context) {
        let has_command = self.session.hear_commands();
        if has_command {
            ctx.request_repaint_after_secs(0.05);
        }
        if self.session.running_tool.is_none() && (has_command || self.session.has_tool_to_start()) {
            self.panels.scripts.store_drafts(&mut self.session.project);
        }
        if self.session.poll_tool() {
            return;
        }
        if self.session.loading_world().is_none()
            && let Some(due) = self.session.poll(Instant::now())
        {
            ctx.request_repaint_after(due.saturating_duration_since(Instant::now()));
        }
        self.poll_outside(ctx);
        self.catch_up();
        self.session.follow_safety(Instant::now());
    }

    /// Draws one frame, and returns what only the window can do.
    pub(crate) fn show(&mut self, ui: &mut Ui) -> Vec<ShellRequest> {
        if let Some(tool) = &self.session.running_tool {
            tool_page::show(ui, tool, &self.session.log);
            return Vec::new();
        }
        if let Some(world) = self.session.loading_world() {
            bars::show_loading(ui, &world, self.session.rows_read());
            return Vec::new();
        }
        let was_typing = ui.ctx().egui_wants_keyboard_input();
        let alert = self.session.log.alert.take();
        self.session.thumbnails.begin_frame();
        self.session.debugging.begin_frame();
        let cx = Context::new(&self.session);
        crate::provoking::panic_if_wanted(cx.assets(), "the editor");
        self.panels.viewport.forward_game_input(ui, &cx);
        bars::show(ui, &cx);
        self.dialogs.outside.show(ui, &cx);
        self.dock.show(ui, &cx, &mut self.panels);
        self.dialogs.console = self.panels.console.area.take();
        self.dialogs.show(ui, &cx, alert);
        if ui.memory(|memory| memory.top_modal_layer().is_none()) && !self.panels.viewport.is_flying() {
            let is_typing = was_typing || ui.ctx().egui_wants_keyboard_input();
            shortcuts::handle_shortcuts(ui, &cx, is_typing, self.dock.is_in_front(Tab::VIEWPORT));
        }
        if ui.input(|input| input.key_pressed(egui::Key::Escape)) {
            cx.request(Edit::CancelDrag);
        }

        let mut requests = cx.into_requests();
        self.session.script_state = self.panels.scripts.end_frame();
        requests.extend(self.postponed.take().map(Request::View));
        // A field that a click on another game's tab has made commit belongs to the game that is being left.
        requests.sort_by_key(|request| matches!(request, Request::View(ViewRequest::ShowGame(_))));
        let has_news = !requests.is_empty();
        let for_shell = requests.into_iter().filter_map(|request| self.carry_out(ui.ctx(), request)).collect();
        self.session.follow_profiler_panel();
        let drag_ended = !ui.input(|input| input.pointer.any_down()) && self.session.end_drag();
        self.catch_up();
        if has_news || drag_ended || self.session.log.alert.is_some() {
            ui.ctx().request_repaint();
        }
        let is_viewport_shown = self.dock.is_in_front(Tab::VIEWPORT);
        self.panels
            .guard(ui.ctx(), Tab::PROPERTIES, |it| it.properties.draw(ui.ctx(), &mut self.session, is_viewport_shown));
        let is_dragging = self.session.project.gesture().is_some();
        if self.session.thumbnails.end_frame(self.session.asset_revision, is_dragging) {
            self.session.waiting.note();
        }
        self.panels.guard(ui.ctx(), Tab::VIEWPORT, |it| it.viewport.draw(ui.ctx(), &mut self.session));
        for_shell
    }

    /// Stores what is not an edit but should be there next time: drafts, the view, the layout and the tools.
    pub(crate) fn remember(&mut self, preferences: &mut Preferences) {
        if self.session.running_tool.is_some() {
            return;
        }
        self.session.world_tabs.store(&mut self.session.project);
        preferences.keymap.clone_from(&self.session.keymap);
        preferences.prompt_history.clone_from(&self.session.prompt.history);
        preferences.recent_choices.clone_from(&self.dialogs.palette.recent);
        self.panels.scripts.store_drafts(&mut self.session.project);
        self.view_state.assets = self.panels.assets.layout;
        self.view_state.store(&mut self.session, &self.dock.documents(), &self.panels.viewport.cameras);
        (preferences.has_seen_problems_tab, preferences.has_seen_team_tab) = (true, true);
        self.review_conflicts();
        preferences.script_editor.clone_from(&self.session.outside.editor);
        preferences.converters.clone_from(&self.session.imports.converters);
        (preferences.layout, preferences.tools) = (Some(self.dock.layout()), self.session.tools);
    }

    fn catch_up(&mut self) {
        self.session.catch_up();
        self.session.follow_team();
        if std::mem::take(&mut self.session.team.wants_panel) {
            self.dock.show_tab(Tab::TEAM);
        }
        self.view_state.follow_world(&self.session, &mut self.panels.viewport.cameras);
        // A first sight that other work holds up would take the view away again.
        self.view_state.is_first_sight &= !self.panels.viewport.is_going_to_conflict();
        if self.session.wants_framing && !self.session.stage.is_loading() && self.session.loading_world().is_none() {
            self.session.wants_framing = false;
            self.panels.viewport.frame_selection(&self.session);
        }
        self.follow_debugger();
        self.panels.scripts.follow_undo(&self.session.project);
        self.dock.close_missing_documents(self.session.project.assets());
        self.follow_graphs();
        if std::mem::take(&mut self.session.was_play_refused) {
            self.dock.show_tab(Tab::PROBLEMS);
        }
    }
}
