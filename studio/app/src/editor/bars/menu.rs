use egui::{Align, Label, Layout, Panel, RichText, Ui};
use loam_ui_assets::Tokens;

use super::bar;
use crate::actions::{self, Menu, edit, habits, play, tools};
use crate::editor::{menus, players};
use crate::session::Context;

pub(super) fn show(ui: &mut Ui, cx: &Context<'_>) {
    bar(ui, cx, Panel::top("menu bar")).show_inside(ui, |ui| {
        let middle = ui.max_rect().center().x;
        egui::MenuBar::new().ui(ui, |ui| {
            ui.spacing_mut().button_padding.x = Tokens::SPACE;
            ui.spacing_mut().item_spacing.x = 0.0;
            for (title, menu) in menus::in_bar() {
                ui.menu_button(title, |ui| show_menu(ui, cx, title, menu));
            }
            ui.add_space(Tokens::SPACE_LARGE);
            edit::UNDO.tool_button(ui, cx);
            edit::REDO.tool_button(ui, cx);
            habits::PALETTE.tool_button(ui, cx);
            show_play_buttons(ui, cx, middle);
            ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
                let path = cx.session.project.path();
                let name = RichText::new(path.file_name().unwrap_or_default().to_string_lossy());
                ui.add(Label::new(name.color(Tokens::of(ui.ctx()).text_dim)).truncate())
                    .on_hover_text(path.to_string_lossy());
            });
        });
    });
}

/// One that is taller than the window scrolls.
fn show_menu(ui: &mut Ui, cx: &Context<'_>, title: &str, menu: Menu) {
    let room = ui.ctx().content_rect().height() - 56.0;
    egui::ScrollArea::vertical().max_height(room).min_scrolled_height(room).show(ui, |ui| {
        actions::show_menu(ui, menu, cx);
        if title == tools::TITLE {
            tools::show_scripts(ui, cx);
        }
    });
}

fn show_play_buttons(ui: &mut Ui, cx: &Context<'_>, middle: f32) {
    let width = play::BUTTONS.len() as f32 * (ui.spacing().interact_size.y + Tokens::SPACE_SMALL);
    ui.add_space((middle - width / 2.0 - ui.cursor().left()).max(Tokens::SPACE_LARGE));
    for action in play::BUTTONS {
        action.tool_button(ui, cx);
        ui.add_space(Tokens::SPACE_SMALL);
    }
    ui.scope(|ui| players::show(ui, cx));
}
