//! What the panel shows of a project that has never been committed.

use egui::{RichText, ScrollArea, Ui, vec2};
use loam_ui_assets::{Tokens, empty_state, icons, live_field, primary_button};

use super::footer::row;
use crate::actions::team as actions;
use crate::session::{Context, TeamRequest};

#[derive(Default)]
pub(super) struct Welcome {
    url: String,
}

const WIDEST_FORM: f32 = 440.0;

impl Welcome {
    pub(super) fn show(&mut self, ui: &mut Ui, cx: &Context<'_>) {
        ScrollArea::vertical().id_salt("welcome").auto_shrink(false).show(ui, |ui| {
            // A failure needs the room, and the field must stay in view.
            if cx.session.team.failure.is_none() {
                let hint =
                    "Give it an empty Git repository. Everybody then edits a copy, and syncing merges their work.";
                empty_state(ui, icons::USERS_THREE, "Share this project", hint);
            }
            ui.vertical_centered(|ui| {
                let width = (ui.available_width() - 2.0 * Tokens::SPACE).clamp(0.0, WIDEST_FORM);
                ui.allocate_ui(vec2(width, Tokens::ROW_HEIGHT), |ui| {
                    row(ui, |ui| match &cx.session.team.running {
                        Some(running) => actions::show_progress(ui, cx, running, |text| RichText::new(text)),
                        None => self.show_form(ui, cx),
                    });
                });
                let link =
                    ui.add_enabled(cx.session.team.is_free(), egui::Link::new("Keep a history without a remote"));
                if link.on_hover_text("Make a first commit on this computer. A remote can come later").clicked() {
                    cx.request(TeamRequest::Commit);
                }
            });
        });
    }

    fn show_form(&mut self, ui: &mut Ui, cx: &Context<'_>) {
        let is_clicked =
            ui.add_enabled_ui(!self.url.trim().is_empty(), |ui| primary_button(ui, "Share")).inner.clicked();
        let (_, is_entered) = live_field(ui, "Repository URL or folder", &mut self.url, ui.available_width(), false);
        if (is_clicked || is_entered) && !self.url.trim().is_empty() {
            cx.request(TeamRequest::Sync { url: Some(self.url.clone()), lfs: None });
        }
    }
}
