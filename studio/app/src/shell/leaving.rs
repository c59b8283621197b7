//! Leaving a project: asking first if that would lose work, and then closing it.

use egui::ViewportCommand;
use loam_edit::{SaveState, contain};

use super::Studio;
use crate::question::{Parting, ask_before_loss};
use crate::session::{Play, ShellRequest};

impl Studio {
    /// What leaving the project now would lose.
    pub(super) fn work_at_risk(&self) -> Option<&'static str> {
        if self.project()?.confirm_file().is_err() {
            return Some(
                "The project's file is gone or takes no more edits, so the editor may hold the only copy of your work.",
            );
        }
        self.running_work()
    }

    pub(super) fn risk_of(&self, request: &ShellRequest) -> Option<&'static str> {
        if matches!(request, ShellRequest::Reopen { .. }) { self.running_work() } else { self.work_at_risk() }
    }

    pub(super) fn running_work(&self) -> Option<&'static str> {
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
        if session.safety.copy.is_some() {
            return Some("A copy is still being saved, and will be abandoned.");
        }
        if !session.exports.is_empty() {
            return Some("An export is still running, and will be abandoned.");
        }
        session.imports.is_running().then_some("An import is still running, and will be abandoned.")
    }

    pub(super) fn confirm_risky_request(&mut self, ctx: &egui::Context) {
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

    pub(super) fn close_project(&mut self, ctx: &egui::Context) {
        self.note_window_size(ctx);
        self.end_editor();
        ctx.send_viewport_cmd(ViewportCommand::Title("Loam".to_owned()));
    }

    pub(super) fn end_editor(&mut self) {
        self.wind_down();
        self.editor = None;
        let has_broken_down = self.breakdown.take().is_some();
        self.start.take().filter(|_| !has_broken_down).into_iter().for_each(|(mark, _)| mark.clear());
    }

    /// An editor that has broken down may panic again, which must not keep the project from closing.
    pub(super) fn wind_down(&mut self) {
        self.editor.iter_mut().for_each(|editor| drop(contain(|| editor.session.stop_work())));
        self.store();
    }
}
