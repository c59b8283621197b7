//! What floats above the dock: questions, the list of shortcuts, the latest problem, and what is being dragged.

use std::sync::Arc;

use egui::{Align2, Area, Frame, Id, Order, Ui, vec2};
use loam_scene::Library;
use loam_ui_assets::banner;

use super::keep_dialog::KeepDialog;
use super::migration_dialog::MigrationDialog;
use super::palette::Palette;
use super::preferences_dialog::PreferencesDialog;
use super::{dragged, help};
use crate::question::{Answer, ask, ask_name};
use crate::session::{Confirmation, Context, Line, Naming, ViewRequest};

#[derive(Default)]
pub(super) struct Dialogs {
    pub(super) confirmation: Option<Confirmation>,
    pub(super) naming: Option<Naming>,
    pub(super) shows_shortcuts: bool,
    pub(super) preferences: Option<PreferencesDialog>,
    pub(super) palette: Palette,
    pub(super) migration: Option<MigrationDialog>,
    pub(super) deleting: Option<super::delete_dialog::DeleteDialog>,
    pub(super) renaming: Option<super::rename_dialog::RenameDialog>,
    pub(super) outside: super::outside::OutsideDialogs,
    keep: KeepDialog,
    /// The alert keeps clear of its newest lines and its prompt.
    pub(super) console: Option<egui::Rect>,
    /// With the time at which it goes.
    alert: Option<(Line, f64)>,
    /// The text of the script that the alert is about. Once that changes, the alert is out of date.
    alerted_text: Option<Arc<str>>,
}

const ALERT_SECONDS: f64 = 8.0;

impl Dialogs {
    /// `alert` is a new problem to show.
    pub(super) fn show(&mut self, ui: &Ui, cx: &Context<'_>, alert: Option<Line>) {
        let now = ui.input(|input| input.time);
        let text_of = |line: &Line| Some(Arc::clone(&cx.assets().script(line.script?.0)?.text));
        if let Some(line) = alert {
            (self.alerted_text, self.alert) = (text_of(&line), Some((line, now + ALERT_SECONDS)));
        }
        self.alert.take_if(|(line, until)| *until <= now || text_of(line) != self.alerted_text);
        self.show_alert(ui, cx, now);
        dragged::show(ui, cx);
        self.keep.show(ui, cx);
        self.preferences.take_if(|dialog| !dialog.show(ui, cx));
        self.migration.take_if(|dialog| !dialog.show(ui, cx));
        self.deleting.take_if(|dialog| !dialog.show(ui, cx));
        self.renaming.take_if(|dialog| !dialog.show(ui, cx));
        self.palette.show(ui, cx);
        if self.shows_shortcuts {
            self.shows_shortcuts = help::show(ui, cx);
        }
        if let Some(mut naming) = self.naming.take() {
            match ask_name(ui.ctx(), &naming.title, &naming.message, naming.button, &mut naming.name) {
                Some(Answer::Yes) => cx.request(ViewRequest::MakeAsset((naming.make)(naming.name.trim()))),
                Some(Answer::No) => {}
                None => self.naming = Some(naming),
            }
        }
        if let Some(question) = self.confirmation.take() {
            match ask(ui.ctx(), &question.title, &question.message, question.button) {
                Some(Answer::Yes) => cx.request(question.then),
                Some(Answer::No) => {}
                None => self.confirmation = Some(question),
            }
        }
    }

    /// Undo may take back what it tells of.
    pub(super) fn dismiss_import_alert(&mut self) {
        self.alert.take_if(|(line, _)| line.is_about_import);
    }

    fn show_alert(&mut self, ui: &Ui, cx: &Context<'_>, now: f64) {
        let Some((line, until)) = &self.alert else { return };
        ui.ctx().request_repaint_after_secs((until - now) as f32);
        let buttons: &[&str] =
            if line.script.is_some() || line.is_about_import { &["Show", "Dismiss"] } else { &["Dismiss"] };
        let usual = ui.ctx().content_rect().center_bottom() - vec2(0.0, 40.0);
        let console = self.console.filter(|console| console.contains(usual) && console.top() > 200.0);
        let lift = 40.0 + console.map_or(0.0, |console| usual.y - console.top() + 40.0);
        let area = Area::new(Id::new("alert")).order(Order::Foreground).anchor(Align2::CENTER_BOTTOM, vec2(0.0, -lift));
        let clicked = area.show(ui.ctx(), |ui| {
            ui.set_width(ui.ctx().content_rect().width().min(600.0));
            Frame::popup(ui.style()).inner_margin(0).show(ui, |ui| banner(ui, line.severity, &line.text, buttons)).inner
        });
        if let Some(button) = clicked.inner {
            if button + 1 < buttons.len() {
                cx.follow(line);
            }
            self.alert = None;
        }
    }
}
