//! The menu bar and the status bar.

use egui::{Align, Frame, Label, Layout, Margin, Panel, RichText, Sense, Ui};
use loam_edit::SaveState;
use loam_ui_assets::{Severity, Tokens, banner, empty_state, icon_button, icons};

use crate::actions::{self, Menu, edit, habits, play, team, tools};
use crate::looks::{counted, play_color};
use crate::session::{Context, Edit, Play, ShellRequest, ViewRequest};
use crate::tab::Tab;

pub(super) fn show_menu_bar(ui: &mut Ui, cx: &Context<'_>) {
    bar(ui, cx, Panel::top("menu bar")).show_inside(ui, |ui| {
        let middle = ui.max_rect().center().x;
        egui::MenuBar::new().ui(ui, |ui| {
            ui.spacing_mut().button_padding.x = Tokens::SPACE;
            ui.spacing_mut().item_spacing.x = 0.0;
            for (title, menu) in super::menus::in_bar() {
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

pub(super) fn show_status_bar(ui: &mut Ui, cx: &Context<'_>) {
    let tokens = Tokens::of(ui.ctx());
    let small = |text: &str| RichText::new(text).size(Tokens::TEXT_SMALL + 0.5).color(tokens.text_dim);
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
            ui.with_layout(Layout::right_to_left(Align::Center), |ui| match cx.session.import_progress() {
                Some((text, progress)) => {
                    if icon_button(ui, icons::X, "Cancel the import", None).clicked() {
                        progress.cancel();
                    }
                    let (done, total) = progress.files();
                    let progress = egui::ProgressBar::new(done as f32 / total.max(1) as f32).fill(tokens.accent);
                    ui.add(progress.desired_width(140.0).desired_height(6.0));
                    ui.label(small(&text));
                    ui.ctx().request_repaint_after_secs(0.1);
                }
                None if let Some(copy) = &cx.session.safety.copy => {
                    if icon_button(ui, icons::X, "Cancel the copy", None).clicked() {
                        copy.progress.cancel();
                    }
                    let progress = egui::ProgressBar::new(copy.progress.report().1.unwrap_or(0.0)).fill(tokens.accent);
                    ui.add(progress.desired_width(140.0).desired_height(6.0));
                    ui.label(small(&format!("Saving {}", copy.path.file_name().unwrap_or_default().display())));
                    ui.ctx().request_repaint_after_secs(0.1);
                }
                None if let Some(running) = &cx.session.team.running => team::show_progress(ui, cx, running, small),
                None if let Some(export) = cx.session.exports.first() => {
                    if icon_button(ui, icons::X, "Cancel the export", None).clicked() {
                        export.cancel();
                    }
                    ui.spinner();
                    ui.label(small(&format!("Exporting {}", export.file.file_name().unwrap_or_default().display())));
                }
                None if let Some(build) = &cx.session.building.running => {
                    if icon_button(ui, icons::X, "Cancel the build", None).clicked() {
                        build.progress.cancel();
                    }
                    let doing =
                        if build.progress.is_cancelled() { "cancelling" } else { build.progress.state().0.name() };
                    ui.label(small(&format!("Building: {}", doing.to_lowercase())));
                }
                None if let Some(bake) = &cx.session.navigation.bake => {
                    if icon_button(ui, icons::X, "Cancel the bake", None).clicked() {
                        bake.progress.cancel();
                    }
                    let progress = egui::ProgressBar::new(bake.progress.report().0.unwrap_or(0.0)).fill(tokens.accent);
                    ui.add(progress.desired_width(140.0).desired_height(6.0));
                    ui.label(small("Baking navigation"));
                    ui.ctx().request_repaint_after_secs(0.1);
                }
                None if let Some(tests) = &cx.session.tests => {
                    if icon_button(ui, icons::X, "Cancel the tests", None).clicked() {
                        tests.cancel();
                    }
                    ui.label(small(&format!("Testing: {}", tests.so_far)));
                }
                None => {
                    if ui.add(Label::new(small(&cx.session.log.status)).truncate().sense(Sense::click())).clicked() {
                        cx.request(ViewRequest::ShowTab(Tab::CONSOLE));
                    }
                }
            });
        });
    });
}

pub(super) fn show_save_failure(ui: &mut Ui, cx: &Context<'_>) {
    let SaveState::Failed(cause) = cx.session.project.save_state() else { return };
    bar(ui, cx, Panel::top("save failure")).show_inside(ui, |ui| {
        let state = match cx.session.safety.failed_retries {
            0 => "not saved".to_owned(),
            count => format!("still not saved after {}", counted(count, "retry", "retries")),
        };
        let message = format!("Your latest edits are {state}: {cause}. The editor keeps them while it stays open.");
        match banner(ui, Severity::Error, &message, &["Retry", "Save a copy…"]) {
            Some(0) => cx.request(Edit::RetrySaving),
            Some(_) => cx.request(ShellRequest::SaveCopy),
            None => {}
        }
    });
}

pub(super) fn show_damage(ui: &mut Ui, cx: &Context<'_>) {
    let Some(damage) = &cx.session.safety.damage else { return };
    bar(ui, cx, Panel::top("damage")).show_inside(ui, |ui| {
        match banner(ui, Severity::Error, damage, &["Recover or restore…", "Not now"]) {
            Some(0) => cx.request(ShellRequest::ShowRecovery),
            Some(_) => cx.request(Edit::DismissDamage),
            None => {}
        }
    });
}

pub(super) fn show_safe_mode(ui: &mut Ui, cx: &Context<'_>) {
    if cx.session.is_in_safe_mode() {
        bar(ui, cx, Panel::top("safe mode")).show_inside(ui, |ui| {
            let message = "Safe mode: scripts are off, so what they make is not shown. Changed files are not reloaded.";
            if banner(ui, Severity::Warning, message, &["Leave safe mode"]).is_some() {
                cx.request(ShellRequest::Reopen { in_safe_mode: false });
            }
        });
    }
}

pub(super) fn show_loading(ui: &mut Ui, world: &str, rows_read: usize) {
    egui::CentralPanel::default().show_inside(ui, |ui| {
        let progress = format!("{} read…", counted(rows_read, "entity", "entities"));
        empty_state(ui, icons::GLOBE_HEMISPHERE_WEST, &format!("Opening {world}"), &progress);
    });
    // No spinner, whose frames would take a core from the reading where there is no GPU.
    ui.ctx().request_repaint_after_secs(0.15);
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
    ui.scope(|ui| super::players::show(ui, cx));
}

/// The bars are tinted while a game runs.
pub(super) fn bar(ui: &Ui, cx: &Context<'_>, panel: Panel) -> Panel {
    let tokens = Tokens::of(ui.ctx());
    let tinted = |play: &Play| tokens.window.lerp_to_gamma(play_color(play.stands_still(), tokens), 0.2);
    let fill = cx.session.play.as_ref().map_or(tokens.window, tinted);
    panel.show_separator_line(false).frame(Frame::new().fill(fill).inner_margin(Margin::symmetric(8, 3)))
}
