//! Carrying out what the panels and actions requested in a frame.

use loam_edit::contain;

use super::delete_dialog::DeleteDialog;
use super::migration_dialog::MigrationDialog;
use super::{Editor, rename_dialog};
use crate::session::{Context, PlayRequest, Request, ShellRequest, ViewRequest};
use crate::tab::Tab;

impl Editor {
    pub(super) fn carry_out(&mut self, ctx: &egui::Context, request: Request) -> Option<ShellRequest> {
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
            ViewRequest::CreateScript(command) => {
                let Some(key) = self.session.run(command) else { return };
                self.change_view(ctx, ViewRequest::OpenScript(key, None));
            }
            ViewRequest::SaveScript(key) => self.panels.scripts.save(&mut self.session, key),
            ViewRequest::Script(request) => self.serve_scripts(request),
            ViewRequest::ResolveConflict(conflict, keep) => self.resolve_conflict(&conflict, keep),
            ViewRequest::RevealAsset(key) => self.reveal_asset(key),
            ViewRequest::CreateAsset(command) => self.create_asset(command),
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
            ViewRequest::AskToDelete(keys) => self.dialogs.deleting = Some(DeleteDialog::new(keys)),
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
            ViewRequest::StopAndOpenType(selection, place) => self.stop_and_open_type(selection, place),
            ViewRequest::Inspect(is_inspected) => self.turn_to_game(PlayRequest::Inspect(is_inspected)),
            ViewRequest::ShowGame(who) => self.turn_to_game(PlayRequest::ShowGame(who)),
        }
    }
}
