//! What the window shows while an edit script or an import has the project.

use egui::{CentralPanel, Label, ProgressBar, RichText, Ui};
use loam_ui_assets::{Tokens, empty_state};

use crate::actions::tools;
use crate::session::{Entry, Log, RunningTool};

const LINES_SHOWN: usize = 8;
const LONGEST_SHOWN: usize = 500;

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
            ui.add(Label::new(note).truncate());
            if tool.can_be_cancelled
                && (ui.button("Cancel").clicked() || ui.input(|input| input.key_pressed(egui::Key::Escape)))
            {
                tool.progress.cancel();
            }
            ui.add_space(Tokens::SPACE_LARGE);
            let latest = log.in_order.entries().rev().take(LINES_SHOWN).filter(|entry| entry.id >= tool.first_line);
            for Entry { line, .. } in Vec::from_iter(latest).into_iter().rev() {
                ui.add(
                    Label::new(
                        RichText::new(&line.text[..line.text.floor_char_boundary(LONGEST_SHOWN)])
                            .monospace()
                            .color(tokens.text_dim),
                    )
                    .truncate(),
                );
            }
        });
    });
}
