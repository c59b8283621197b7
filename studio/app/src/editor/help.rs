//! "Controls and shortcuts".

use egui::{RichText, ScrollArea, Ui};
use loam_ui_assets::{Tokens, strong};

use super::shortcuts::Bindable;
use crate::session::Context;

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

pub(super) fn show(ui: &mut Ui, cx: &Context<'_>) {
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
