//! An open project in the window: the bars, the dock and its panels. It carries out what the panels request.

mod bars;
mod debugging;
mod dialogs;
mod dock;
mod graphing;
mod keep_dialog;
mod menus;
mod migration_dialog;
mod outside;
mod palette;
mod players;
mod playing;
mod preferences_dialog;
mod rename_dialog;
mod scripting;
mod shortcuts;
mod tool_page;
mod view_state;

use std::sync::Arc;
use std::time::Instant;

use dialogs::Dialogs;
use dock::Dock;
use eframe::egui_wgpu::RenderState;
use egui::Ui;
use loam_edit::{Command, Project, Selection, StepOrigin, contain};
use loam_scene::{AssetKind, Key};
pub use menus::action_ids;
use migration_dialog::MigrationDialog;
use view_state::ViewState;

use crate::panels::Panels;
use crate::preferences::Preferences;
use crate::session::{
    Confirmation, Context, Edit, ImportRequest, PlayRequest, Request, Session, ShellRequest, Travel, ViewRequest,
};
use crate::tab::Tab;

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
        bars::show_menu_bar(ui, &cx);
        bars::show_status_bar(ui, &cx);
        bars::show_save_failure(ui, &cx);
        bars::show_damage(ui, &cx);
        bars::show_safe_mode(ui, &cx);
        self.dialogs.outside.show(ui, &cx);
        self.dock.show(ui, &cx, &mut self.panels);
        self.dialogs.console = self.panels.console.area.take();
        self.dialogs.show(ui, &cx, alert);
        if ui.memory(|memory| memory.top_modal_layer().is_none()) && !self.panels.viewport.is_flying() {
            shortcuts::handle_shortcuts(ui, &cx, was_typing || ui.ctx().egui_wants_keyboard_input());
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

    fn carry_out(&mut self, ctx: &egui::Context, request: Request) -> Option<ShellRequest> {
        if self.is_confined && self.session.reaches_outside(&request) {
            self.session.log.announce("This editor is confined to its project");
            return None;
        }
        let outcome = match request {
            Request::Edit(edit) => contain(|| self.session.apply(edit)),
            Request::View(request) => contain(|| self.change_view(ctx, request)),
            Request::Shell(request) => return Some(request),
        };
        self.session.report(outcome.map_err(Into::into));
        None
    }

    fn change_view(&mut self, ctx: &egui::Context, request: ViewRequest) {
        match request {
            ViewRequest::Play { .. } | ViewRequest::RunTests(_) if self.session.refuses_scripts() => {}
            ViewRequest::ReloadPanel(tab) => self.panels.reload(tab, &mut self.session.project),
            ViewRequest::Travel(travel) => self.travel(travel),
            ViewRequest::ShowTab(tab) => self.dock.show_tab(tab),
            ViewRequest::RunTests(scripts) => {
                self.session.start_tests(scripts);
                self.dock.show_tab(Tab::CONSOLE);
            }
            ViewRequest::Build(request) => {
                let drafts = self.panels.scripts.drafts(&self.session.project);
                self.session.control_build(request, drafts.into_iter().map(|(key, _)| key).collect());
                self.dock.show_tab(Tab::BUILD);
            }
            ViewRequest::ResetLayout => self.dock.reset(),
            ViewRequest::OpenScript(key, line) => {
                self.panels.scripts.open(&self.session.project, key, line);
                self.dock.show_tab(Tab::Script(key.bits()));
            }
            ViewRequest::OpenGraph(key, nodes) => self.open_graph(key, nodes),
            ViewRequest::MoveGraphTab(key) => self.move_graph_tab(key),
            ViewRequest::CreateGraph(command) => {
                let Some(key) = self.session.run(command) else { return };
                self.open_graph(key, Vec::new());
            }
            ViewRequest::SaveScript(key) => self.panels.scripts.save(&mut self.session, key),
            ViewRequest::Script(request) => self.serve_scripts(request),
            ViewRequest::ResolveConflict(conflict, keep) => self.resolve_conflict(&conflict, keep),
            ViewRequest::RevealAsset(key) => self.reveal_asset(key),
            ViewRequest::CreateAsset(command) => {
                let Some(key) = self.session.run(command) else { return };
                match self.session.project.assets().kind(key) {
                    Some(AssetKind::World) => self.session.project.select(Selection::new(key, [])),
                    Some(AssetKind::Script) => {
                        self.panels.scripts.open_new(&self.session.project, key);
                        self.dock.show_tab(Tab::Script(key.bits()));
                    }
                    Some(AssetKind::Graph) => self.open_graph(key, Vec::new()),
                    _ => {}
                }
                self.reveal_asset(key);
                self.rename();
            }
            ViewRequest::PlaceInView(place) => {
                let spot = self.panels.viewport.spot_in_view(&Context::new(&self.session));
                self.session.run(place(spot));
            }
            ViewRequest::Rename => self.rename(),
            ViewRequest::FrameOnceShown => self.session.wants_framing = true,
            ViewRequest::FrameSelection if let Some(selection) = &self.session.graphs.selection => {
                self.panels.graphs.frame_selection(selection.graph);
            }
            ViewRequest::FrameSelection => {
                self.session.catch_up();
                self.panels.viewport.frame_selection(&self.session);
            }
            ViewRequest::FrameConflict => self.panels.viewport.frame_conflict(),
            // During a drag, digits are an amount.
            ViewRequest::Camera(_) if ctx.input(|input| input.pointer.primary_down()) => {}
            ViewRequest::Camera(request) => self.panels.viewport.aim(request, &mut self.session),
            ViewRequest::CopyText(text) => ctx.copy_text(text),
            ViewRequest::NameAsset(naming) => self.dialogs.naming = Some(*naming),
            ViewRequest::MakeAsset(command) => self.make_asset(command),
            ViewRequest::Confirm(confirmation) => self.dialogs.confirmation = Some(*confirmation),
            ViewRequest::ShowPreferences => self.dialogs.preferences = Some(Default::default()),
            ViewRequest::Migrate(script, path) => self.dialogs.migration = Some(MigrationDialog::new(script, path)),
            ViewRequest::RenameScript(renaming) => {
                self.dialogs.renaming = rename_dialog::RenameDialog::of(self.session.project.assets(), &renaming);
                if self.dialogs.renaming.is_none() {
                    self.session.run(rename_dialog::command(renaming, false));
                }
            }
            ViewRequest::ShowPalette => self.dialogs.palette.open(),
            ViewRequest::TurnWorldTabs(by) => self.session.turn_world_tabs(by),
            ViewRequest::CloseWorldTab(world) => self.session.close_world_tab(world),
            ViewRequest::ShowShortcuts => self.dialogs.shows_shortcuts = true,
            // What is being typed belongs to the project before Play, and to the game before Stop.
            ViewRequest::Play { .. } | ViewRequest::Stop | ViewRequest::ShowGame(_)
                if ctx.egui_wants_keyboard_input() =>
            {
                ctx.memory_mut(|memory| memory.stop_text_input());
                self.postponed = Some(request);
            }
            ViewRequest::Play { from_here } => self.play(from_here),
            ViewRequest::Stop => self.session.stop_playing(),
            ViewRequest::Inspect(is_inspected) => self.turn_to_game(PlayRequest::Inspect(is_inspected)),
            ViewRequest::ShowGame(who) => self.turn_to_game(PlayRequest::ShowGame(who)),
        }
    }

    fn travel(&mut self, travel: Travel) {
        if self.session.project.cancel_gesture() || self.dialogs.confirmation.is_some() {
            return;
        }
        let history = self.session.project.history();
        let applied = match travel {
            Travel::Back => history.applied().saturating_sub(1),
            Travel::Forward => history.applied() + 1,
            Travel::To(applied) => applied,
        };
        let undone = history.steps().get(applied..history.applied()).unwrap_or_default();
        let Some(step) = undone.iter().rfind(|step| step.origin != StepOrigin::User && self.session.play.is_none())
        else {
            return self.session.apply(Edit::Travel(applied));
        };
        self.dialogs.confirmation = Some(Confirmation {
            title: match undone.len() {
                1 => format!("Undo “{}”?", step.label),
                count => format!("Undo {count} steps, “{}” among them?", step.label),
            },
            message: if step.origin == StepOrigin::Team {
                "That step came through Git. Undoing it changes only this project: the remote keeps everybody's work, \
                 and what a sync brought in comes again with the next."
                    .to_owned()
            } else {
                "That step came from a file that changed on disk. Undoing it leaves the file as it is, so the \
                 project will differ from the file until it is saved again."
                    .to_owned()
                    + self
                        .session
                        .outside
                        .folder
                        .as_ref()
                        .map_or("", |_| " Only mirrored scripts' files are undone too.")
            },
            button: "Undo",
            then: Edit::Travel(applied).into(),
        });
    }

    /// If the selection became its instance, that stays selected, so that Duplicate and Delete are about what is outlined.
    fn make_asset(&mut self, command: Command<Key>) {
        let Some(key) = self.session.run(command) else { return };
        self.reveal_asset(key);
        if self.session.open_world().is_some_and(|open| open.world.instances_of(key).next().is_some()) {
            self.session.select_assets(Vec::new());
        }
    }

    fn reveal_asset(&mut self, key: Key) {
        self.session.select_assets(vec![key]);
        self.session.folder = self.session.project.assets().get(key).and_then(|asset| asset.parent);
        self.panels.assets.reveal(key);
        self.dock.show_tab(Tab::ASSETS);
    }

    fn rename(&mut self) {
        let project = &self.session.project;
        if let Some(&key) = self.session.selected_assets.last() {
            let Some(asset) = project.assets().get(key).filter(|asset| asset.kind != AssetKind::Settings) else {
                return;
            };
            if !self.panels.assets.lists(key) {
                self.reveal_asset(key);
            }
            self.dock.show_tab(Tab::ASSETS);
            self.panels.assets.rename(key, &asset.name);
        } else if let Some((open, key)) = self.session.open_world().zip(project.selection().active()) {
            self.panels.entities.rename(key, open.world.entity(key).map_or("", |entity| entity.name()));
            self.dock.show_tab(Tab::ENTITIES);
        }
    }
}
