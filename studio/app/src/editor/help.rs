//! The keys and mouse controls that are in force.

use egui::{Align, Frame, Grid, Id, Layout, Modal, RichText, ScrollArea, Ui};
use loam_ui_assets::{Tokens, primary_button, strong};

use super::shortcuts::Bindable;
use crate::session::{Context, ViewRequest};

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

/// Tells whether it stays open.
pub(super) fn show(ui: &Ui, cx: &Context<'_>) -> bool {
    let frame = Frame::popup(ui.style()).inner_margin(Tokens::SPACE_LARGE);
    let window = ui.ctx().content_rect().size();
    let modal = Modal::new(Id::new("shortcuts")).frame(frame).show(ui.ctx(), |ui| {
        ui.set_width((window.x - 60.0).min(800.0));
        ui.label(strong("Controls and shortcuts").size(Tokens::TEXT_HEADING));
        ui.add_space(Tokens::SPACE);
        let height = (window.y - 170.0).max(80.0);
        ScrollArea::both().max_height(height).min_scrolled_height(height).auto_shrink(false).show(ui, |ui| {
            ui.horizontal_top(|ui| {
                ui.vertical(|ui| show_keys(ui, cx));
                ui.add_space(2.0 * Tokens::SPACE_LARGE);
                ui.vertical(|ui| show_mouse(ui, cx));
            });
        });
        ui.add_space(Tokens::SPACE);
        ui.with_layout(Layout::right_to_left(Align::Min), |ui| {
            if primary_button(ui, "Close").clicked() {
                ui.close();
            }
            if ui.button("Preferences…").on_hover_text("Change the keys, or how the mouse moves the view").clicked() {
                cx.request(ViewRequest::ShowPreferences);
                ui.close();
            }
        });
    });
    !modal.should_close()
}

fn show_keys(ui: &mut Ui, cx: &Context<'_>) {
    let mut bound = Bindable::all(cx);
    bound.retain(|it| !it.shortcuts.is_empty());
    // Keys that no menu lists come last in the table, and belong with their menu.
    let menus = Vec::from_iter(bound.iter().map(|it| it.menu));
    bound.sort_by_key(|it| menus.iter().position(|menu| *menu == it.menu));
    table("keys").show(ui, |ui| {
        for (index, group) in bound.chunk_by(|one, next| one.menu == next.menu).enumerate() {
            if index > 0 {
                ui.end_row();
            }
            show_title(ui, group[0].menu);
            for action in group {
                let keys = action.keys_text(ui);
                show_row(ui, &action.name, &keys);
            }
        }
    });
}

fn show_mouse(ui: &mut Ui, cx: &Context<'_>) {
    table("mouse").show(ui, |ui| {
        show_title(ui, "Mouse");
        cx.session.tools.navigation.controls().into_iter().for_each(|(name, how)| show_row(ui, name, &how));
        MOUSE_CONTROLS.iter().for_each(|(name, how)| show_row(ui, name, how));
    });
}

fn table(name: &str) -> Grid {
    Grid::new(name).min_row_height(16.0).spacing([Tokens::SPACE_LARGE, 3.0])
}

fn show_title(ui: &mut Ui, title: &str) {
    ui.label(strong(title).color(Tokens::of(ui.ctx()).accent));
    ui.end_row();
}

fn show_row(ui: &mut Ui, name: &str, how: &str) {
    ui.label(name);
    ui.label(RichText::new(how).color(Tokens::of(ui.ctx()).text_dim));
    ui.end_row();
}
