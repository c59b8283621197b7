use egui::{Align, Label, Layout, Panel, RichText, Sense, Ui};
use loam_edit::SaveState;
use loam_ui_assets::{Tokens, icon_button, icons};

use super::bar;
use crate::actions::team;
use crate::looks::{counted, play_color};
use crate::session::{Context, ViewRequest};
use crate::tab::Tab;

pub(super) fn show(ui: &mut Ui, cx: &Context<'_>) {
    let tokens = Tokens::of(ui.ctx());
    let small = |text: &str| small_text(text, tokens);
    bar(ui, cx, Panel::bottom("status bar")).show_inside(ui, |ui| {
        ui.horizontal(|ui| {
            let project = &cx.session.project;
            let (icon, color, state) = match project.save_state() {
                SaveState::Failed(_) => (icons::WARNING_CIRCLE, tokens.error, "Not saved"),
                _ if project.gesture().is_some() => (icons::PENCIL_SIMPLE, tokens.text_dim, "Editing"),
                SaveState::Saved => (icons::CHECK_CIRCLE, tokens.success, "Saved"),
                _ => (icons::CIRCLE_DASHED, tokens.text_dim, "Saving"),
            };
            if let Some(play) = &cx.session.play {
                let (icon, text) = match play.is_paused {
                    _ if play.is_at_stop => (icons::BUG, "Stopped in a script".to_owned()),
                    true => {
                        (icons::PAUSE, format!("Paused after {}", counted(play.shown.steps as usize, "step", "steps")))
                    }
                    false => (icons::PLAY, "Playing".to_owned()),
                };
                ui.label(RichText::new(icon).color(play_color(play.stands_still(), tokens)));
                ui.label(small(&text).color(tokens.text));
                ui.label(small(match play.shown.who.is_client() {
                    true => "·  Changes to entities stay in this client. Stop offers only the server's",
                    false => "·  Changes to entities last until Stop, which offers to keep them",
                }));
            } else {
                ui.label(RichText::new(icon).color(color));
                ui.label(small(state)).on_hover_text("Every edit is written to the project file as you make it");
            }
            if cx.session.building.running.is_some() {
                ui.ctx().request_repaint_after_secs(0.1);
            }
            if let Some(open) = &cx.open {
                ui.label(small(&format!("·  {}", counted(open.world.len(), "entity", "entities"))));
            }
            if let count @ 1.. = cx.selection().entities().len() {
                ui.label(small(&format!("·  {}", counted(count, "selected", "selected"))));
            }
            if let Some(standing) = team::standing(cx) {
                let label = ui.add(Label::new(small(&format!("·  {standing}"))).truncate().sense(Sense::click()));
                if label.on_hover_text("Show the Team panel").clicked() {
                    cx.request(ViewRequest::ShowTab(Tab::TEAM));
                }
            }
            ui.with_layout(Layout::right_to_left(Align::Center), |ui| show_work(ui, cx));
        });
    });
}

/// The first of the jobs that are running, or else the latest news.
fn show_work(ui: &mut Ui, cx: &Context<'_>) {
    let tokens = Tokens::of(ui.ctx());
    let small = |text: &str| small_text(text, tokens);
    match cx.session.import_progress() {
        Some((text, progress)) => {
            if cancels(ui, "Cancel the import") {
                progress.cancel();
            }
            let (done, total) = progress.files();
            show_share(ui, done as f32 / total.max(1) as f32, &text);
        }
        None if let Some(copy) = &cx.session.safety.copy => {
            if cancels(ui, "Cancel the copy") {
                copy.progress.cancel();
            }
            show_share(
                ui,
                copy.progress.report().1.unwrap_or(0.0),
                &format!("Saving {}", copy.path.file_name().unwrap_or_default().display()),
            );
        }
        None if let Some(running) = &cx.session.team.running => team::show_progress(ui, cx, running, small),
        None if let Some(export) = cx.session.exports.first() => {
            if cancels(ui, "Cancel the export") {
                export.cancel();
            }
            ui.spinner();
            ui.label(small(&format!("Exporting {}", export.file.file_name().unwrap_or_default().display())));
        }
        None if let Some(build) = &cx.session.building.running => {
            if cancels(ui, "Cancel the build") {
                build.progress.cancel();
            }
            let doing = if build.progress.is_cancelled() { "cancelling" } else { build.progress.state().0.name() };
            ui.label(small(&format!("Building: {}", doing.to_lowercase())));
        }
        None if let Some(bake) = &cx.session.navigation.bake => {
            if cancels(ui, "Cancel the bake") {
                bake.progress.cancel();
            }
            show_share(ui, bake.progress.report().0.unwrap_or(0.0), "Baking navigation");
        }
        None if let Some(tests) = &cx.session.tests => {
            if cancels(ui, "Cancel the tests") {
                tests.cancel();
            }
            ui.label(small(&format!("Testing: {}", tests.so_far)));
        }
        None => {
            if ui.add(Label::new(small(&cx.session.log.status)).truncate().sense(Sense::click())).clicked() {
                cx.request(ViewRequest::ShowTab(Tab::CONSOLE));
            }
        }
    }
}

fn cancels(ui: &mut Ui, label: &str) -> bool {
    icon_button(ui, icons::X, label, None).clicked()
}

fn show_share(ui: &mut Ui, share: f32, text: &str) {
    let tokens = Tokens::of(ui.ctx());
    ui.add(egui::ProgressBar::new(share).fill(tokens.accent).desired_width(140.0).desired_height(6.0));
    ui.label(small_text(text, tokens));
    ui.ctx().request_repaint_after_secs(0.1);
}

fn small_text(text: &str, tokens: &Tokens) -> RichText {
    RichText::new(text).size(Tokens::TEXT_SMALL + 0.5).color(tokens.text_dim)
}
