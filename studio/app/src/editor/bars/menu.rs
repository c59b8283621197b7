use egui::{Align, Label, Layout, Panel, RichText, Ui};
use loam_ui_assets::Tokens;

use super::bar;
use crate::actions::{self, edit, habits, play, tools};
use crate::editor::{menus, players};
use crate::session::Context;

/// In a narrower bar the menus stand closer together.
const ROOMY_WIDTH: f32 = 1100.0;
/// In a narrower bar the buttons have a line of their own.
const ONE_LINE_WIDTH: f32 = 900.0;

pub(super) fn show(ui: &mut Ui, cx: &Context<'_>) {
    bar(ui, cx, Panel::top("menu bar")).show_inside(ui, |ui| {
        let (middle, width) = (ui.max_rect().center().x, ui.available_width());
        egui::MenuBar::new().ui(ui, |ui| {
            ui.spacing_mut().button_padding.x = if width < ROOMY_WIDTH { Tokens::SPACE_SMALL } else { Tokens::SPACE };
            ui.spacing_mut().item_spacing.x = 0.0;
            for (title, menu) in menus::in_bar() {
                ui.menu_button(title, |ui| {
                    actions::show_menu_with(ui, menu, cx, |ui| {
                        if title == tools::TITLE {
                            tools::show_scripts(ui, cx);
                        }
                    });
                });
            }
            if width >= ONE_LINE_WIDTH {
                ui.add_space(Tokens::SPACE_LARGE);
                show_buttons(ui, cx, middle);
            }
        });
        if width < ONE_LINE_WIDTH {
            egui::MenuBar::new().ui(ui, |ui| {
                ui.spacing_mut().item_spacing.x = 0.0;
                show_buttons(ui, cx, middle);
            });
        }
    });
}

fn show_buttons(ui: &mut Ui, cx: &Context<'_>, middle: f32) {
    edit::UNDO.tool_button(ui, cx);
    edit::REDO.tool_button(ui, cx);
    habits::PALETTE.tool_button(ui, cx);
    show_play_buttons(ui, cx, middle);
    ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
        let path = cx.session.project.path();
        let name = RichText::new(path.file_name().unwrap_or_default().to_string_lossy());
        ui.add(Label::new(name.color(Tokens::of(ui.ctx()).text_dim)).truncate()).on_hover_text(path.to_string_lossy());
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
