//! What stays under the menu bar for as long as something is amiss.

use egui::{Panel, Ui};
use loam_edit::SaveState;
use loam_ui_assets::{Severity, banner};

use super::bar;
use crate::looks::counted;
use crate::session::{Context, Edit, ShellRequest};

pub(super) fn show(ui: &mut Ui, cx: &Context<'_>) {
    show_save_failure(ui, cx);
    show_damage(ui, cx);
    show_safe_mode(ui, cx);
}

fn show_save_failure(ui: &mut Ui, cx: &Context<'_>) {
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

fn show_damage(ui: &mut Ui, cx: &Context<'_>) {
    let Some(damage) = &cx.session.safety.damage else { return };
    bar(ui, cx, Panel::top("damage")).show_inside(ui, |ui| {
        match banner(ui, Severity::Error, damage, &["Recover or restore…", "Not now"]) {
            Some(0) => cx.request(ShellRequest::ShowRecovery),
            Some(_) => cx.request(Edit::DismissDamage),
            None => {}
        }
    });
}

fn show_safe_mode(ui: &mut Ui, cx: &Context<'_>) {
    if cx.session.is_in_safe_mode() {
        bar(ui, cx, Panel::top("safe mode")).show_inside(ui, |ui| {
            let message = "Safe mode: scripts are off, so what they make is not shown. Changed files are not reloaded.";
            if banner(ui, Severity::Warning, message, &["Leave safe mode"]).is_some() {
                cx.request(ShellRequest::Reopen { in_safe_mode: false });
            }
        });
    }
}
