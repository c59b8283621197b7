//! What floats above the dock: questions, the list of shortcuts, the latest problem, and what is being dragged.

use std::sync::Arc;

use egui::{Align2, Area, DragAndDrop, Frame, Id, Modal, Order, RichText, ScrollArea, Ui, vec2};
use loam_edit::commands;
use loam_scene::Library;
use loam_ui_assets::{Tokens, banner, strong};

use super::keep_dialog::KeepDialog;
use super::migration_dialog::MigrationDialog;
use super::palette::Palette;
use super::preferences_dialog::PreferencesDialog;
use super::shortcuts::Bindable;
use crate::actions::assets;
use crate::question::{Answer, ask, ask_name};
use crate::session::{Confirmation, Context, DraggedAssets, DraggedEntities, Line, Naming, ViewRequest};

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

const MOUSE_CONTROLS: &[(&str, &str)] = &[
    ("Fly", "Right button with W, A, S, D, Q, E"),
    ("Fly faster", "Shift, or the wheel"),
    ("Select", "Click, or drag a box"),
    ("Select what is behind", "Click the same spot again"),
    ("Add to the selection", "Shift or Ctrl"),
    ("Select part of an instance", "Double-click"),
    ("Snap, or stop snapping", "Hold Ctrl while dragging"),
    ("Snap to vertices", "Hold V, and drag a vertex"),
    ("Drag a copy", "Shift+drag a handle"),
    ("Move, turn or scale exactly", "Type while dragging"),
    ("Cancel a drag", "Escape"),
    ("Unfold a whole branch", "Shift+click its arrow"),
    ("Sums in number fields", "3*1.5, +=2, *=0.5"),
];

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
        show_dragged(ui, cx);
        self.keep.show(ui, cx);
        self.preferences.take_if(|dialog| !dialog.show(ui, cx));
        self.migration.take_if(|dialog| !dialog.show(ui, cx));
        self.deleting.take_if(|dialog| !dialog.show(ui, cx));
        self.renaming.take_if(|dialog| !dialog.show(ui, cx));
        self.palette.show(ui, cx);
        if self.shows_shortcuts {
            self.shows_shortcuts =
                !Modal::new(Id::new("shortcuts")).show(ui.ctx(), |ui| show_shortcuts(ui, cx)).should_close();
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

fn show_dragged(ui: &Ui, cx: &Context<'_>) {
    let ctx = ui.ctx();
    let assets = DragAndDrop::payload::<DraggedAssets>(ctx).map(|dragged| assets::subject(cx, &dragged.0));
    let entities =
        || Some(commands::subject(&cx.open.as_ref()?.world, &DragAndDrop::payload::<DraggedEntities>(ctx)?.0));
    if let Some((text, pointer)) = assets.or_else(entities).zip(ctx.pointer_latest_pos()) {
        let area = Area::new(Id::new("dragged"))
            .order(Order::Tooltip)
            .interactable(false)
            .fixed_pos(pointer + vec2(16.0, 14.0));
        let first = DragAndDrop::payload::<DraggedAssets>(ctx).and_then(|dragged| dragged.0.first().copied());
        let picture = first.and_then(|key| cx.session.thumbnails.small(key));
        let contents = |ui: &mut Ui| {
            picture.inspect(|picture| drop(ui.add(egui::Image::new((*picture, vec2(22.0, 22.0))).corner_radius(3))));
            ui.add(egui::Label::new(text).extend());
        };
        area.show(ctx, |ui| Frame::popup(ui.style()).show(ui, |ui| ui.horizontal(contents)));
    }
}

fn show_shortcuts(ui: &mut Ui, cx: &Context<'_>) {
    let dim = Tokens::of(ui.ctx()).text_dim;
    let table = |ui: &mut Ui, title: &str, rows: Vec<(&str, String)>| {
        ui.label(strong(title).size(Tokens::TEXT_HEADING));
        ui.add_space(Tokens::SPACE_SMALL);
        egui::Grid::new(title).min_row_height(16.0).spacing([Tokens::SPACE_LARGE, 3.0]).show(ui, |ui| {
            for (name, keys) in rows {
                ui.label(name);
                ui.label(RichText::new(keys).color(dim));
                ui.end_row();
            }
        });
    };
    let bound = Bindable::all(cx);
    let keys =
        Vec::from_iter(bound.iter().filter(|it| !it.shortcuts.is_empty()).map(|it| (&*it.name, it.keys_text(ui))));
    ui.set_width(760.0);
    let height = ui.ctx().content_rect().height() - 140.0;
    ScrollArea::vertical().max_height(height).min_scrolled_height(height).show(ui, |ui| {
        ui.columns_const(|[left, right]| {
            table(left, "Keyboard", keys);
            let others = MOUSE_CONTROLS.iter().map(|(name, how)| (*name, (*how).to_owned()));
            table(right, "Mouse", cx.session.tools.navigation.controls().into_iter().chain(others).collect());
        });
    });
    ui.add_space(Tokens::SPACE);
    if ui.vertical_centered(|ui| ui.button("Close")).inner.clicked() {
        ui.close();
    }
}
