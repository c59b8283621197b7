//! What the window shows while an edit script or an import has the project.

use egui::{Align, CentralPanel, Frame, Label, Layout, ProgressBar, RichText, Ui, vec2};
use loam_ui_assets::{Tokens, empty_state};

use crate::actions::tools;
use crate::session::{Entry, Log, RunningTool};

const LINES_SHOWN: usize = 8;
const LONGEST_SHOWN: usize = 500;
const PRINTS_WIDTH: f32 = 560.0;

pub(super) fn show(ui: &mut Ui, tool: &RunningTool, log: &Log) {
    let (tokens, (share, note)) = (Tokens::of(ui.ctx()), tool.progress.report());
    ui.ctx().request_repaint_after_secs(0.1);
    CentralPanel::default().show_inside(ui, |ui| {
        let verb = if tool.progress.is_cancelled() { "Cancelling" } else { "Running" };
        empty_state(ui, tools::ICON, &format!("{verb} {}", tool.name), tool.hint);
        ui.vertical_centered(|ui| {
            match share {
                Some(share) => {
                    ui.add(ProgressBar::new(share).fill(tokens.accent).desired_width(300.0).desired_height(6.0))
                }
                None => ui.spinner(),
            };
            ui.add_space(Tokens::SPACE_SMALL);
            ui.add(Label::new(note).truncate());
            ui.add_space(Tokens::SPACE);
            if tool.can_be_cancelled
                && (ui.button("Cancel").clicked() || ui.input(|input| input.key_pressed(egui::Key::Escape)))
            {
                tool.progress.cancel();
            }
            ui.add_space(Tokens::SPACE_LARGE);
            show_prints(ui, tool, log);
        });
    });
}

/// The latest lines that the tool has printed, set as in the console.
fn show_prints(ui: &mut Ui, tool: &RunningTool, log: &Log) {
    let latest = Vec::from_iter(log.in_order.entries().rev().take(LINES_SHOWN).filter(|it| it.id >= tool.first_line));
    if latest.is_empty() {
        return;
    }
    let (tokens, size) = (Tokens::of(ui.ctx()), vec2(ui.available_width().min(PRINTS_WIDTH), 0.0));
    let frame = Frame::new().fill(tokens.field).corner_radius(Tokens::RADIUS_LARGE).inner_margin(Tokens::SPACE);
    ui.allocate_ui_with_layout(size, Layout::top_down(Align::Min), |ui| {
        frame.show(ui, |ui| {
            ui.set_min_width(ui.available_width());
            for Entry { line, .. } in latest.into_iter().rev() {
                let text = RichText::new(&line.text[..line.text.floor_char_boundary(LONGEST_SHOWN)]);
                ui.add(Label::new(text.monospace().color(tokens.text_dim)).truncate());
            }
        });
    });
}
