//! The bars around the dock.

mod banners;
mod menu;
mod status;

use egui::{Frame, Margin, Panel, Ui};
use loam_ui_assets::{Tokens, empty_state, icons};

use crate::looks::{counted, play_color};
use crate::session::{Context, Play};

pub(super) fn show(ui: &mut Ui, cx: &Context<'_>) {
    menu::show(ui, cx);
    status::show(ui, cx);
    banners::show(ui, cx);
}

pub(super) fn show_loading(ui: &mut Ui, world: &str, rows_read: usize) {
    egui::CentralPanel::default().show_inside(ui, |ui| {
        let progress = format!("{} read…", counted(rows_read, "entity", "entities"));
        empty_state(ui, icons::GLOBE_HEMISPHERE_WEST, &format!("Opening {world}"), &progress);
    });
    // No spinner, whose frames would take a core from the reading where there is no GPU.
    ui.ctx().request_repaint_after_secs(0.15);
}

/// The bars are tinted while a game runs.
pub(super) fn bar(ui: &Ui, cx: &Context<'_>, panel: Panel) -> Panel {
    let tokens = Tokens::of(ui.ctx());
    // The light theme's own colours are dark enough for text, and would make mud of it.
    let strength = if ui.visuals().dark_mode { 0.2 } else { 0.45 };
    let tinted = |play: &Play| tokens.window.lerp_to_gamma(play_color(play.stands_still(), &Tokens::DARK), strength);
    let fill = cx.session.play.as_ref().map_or(tokens.window, tinted);
    panel.show_separator_line(false).frame(Frame::new().fill(fill).inner_margin(Margin::symmetric(8, 3)))
}
