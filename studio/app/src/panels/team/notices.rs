//! Failures, in full and with what may cure them, and reminders.

use egui::{Frame, Margin, ScrollArea, Ui};
use loam_edit::Error;
use loam_edit::team::Operation;
use loam_ui_assets::{Severity, Tokens, banner};

use crate::actions::scripts;
use crate::looks::counted;
use crate::session::team::{Failure, Page};
use crate::session::{Context, Request, TeamRequest, ViewRequest};

pub(super) fn show_failure(ui: &mut Ui, cx: &Context<'_>) {
    let Some(failure) = &cx.session.team.failure else { return };
    let (sentence, mut buttons) = (failure.sentence(), cures(failure));
    // A fourth button would not fit in a narrow panel, and the console has the text too.
    if buttons.len() < 2 {
        buttons.push(("Copy", ViewRequest::CopyText(sentence.clone()).into()));
    }
    buttons.push(("Dismiss", TeamRequest::DismissFailure.into()));
    show(ui, cx, Severity::Error, &sentence, buttons);
}

pub(super) fn show_unreadable(ui: &mut Ui, cx: &Context<'_>, error: &str) {
    let sentence = format!("This cannot be shown: {error}");
    let copy = ViewRequest::CopyText(sentence.clone());
    show(ui, cx, Severity::Error, &sentence, vec![("Try again", TeamRequest::Refresh.into()), ("Copy", copy.into())]);
}

/// Of what the list of changes does not tell.
pub(super) fn show_reminders(ui: &mut Ui, cx: &Context<'_>, drafts: usize) {
    if let Some(source) = cx.session.team.merging() {
        let buttons = vec![("Show conflicts", TeamRequest::ShowPage(Page::Conflicts).into())];
        show(ui, cx, Severity::Warning, &format!("The merge of {source} waits for your choices."), buttons);
    }
    if drafts > 0 {
        let text =
            format!("{} unsaved text, which a commit leaves out.", counted(drafts, "script has", "scripts have"));
        if padded(ui, |ui| banner(ui, Severity::Info, &text, &[scripts::SAVE_ALL.name])).is_some() {
            scripts::SAVE_ALL.trigger(cx);
        }
    }
}

fn cures(failure: &Failure) -> Vec<(&'static str, Request)> {
    let Some(operation) = failure.operation.clone() else { return Vec::new() };
    match (operation.clone(), &failure.cause) {
        (Operation::Sync { remote, message, lfs }, Error::Team(loam_team::Error::LargeFilesRefused(_)))
            if lfs != Some(false) =>
        {
            let without = Operation::Sync { remote, message, lfs: Some(false) };
            vec![("Retry", operation.into()), ("Retry without LFS", without.into())]
        }
        (Operation::DeleteBranch { branch, .. }, Error::BranchUnmerged(_)) => {
            vec![("Delete anyway", Operation::DeleteBranch { branch, force: true }.into())]
        }
        _ => vec![("Retry", operation.into())],
    }
}

/// A long one scrolls, so that it leaves room for the page.
fn show(ui: &mut Ui, cx: &Context<'_>, severity: Severity, text: &str, mut buttons: Vec<(&str, Request)>) {
    let labels = Vec::from_iter(buttons.iter().map(|(label, _)| *label));
    let height = (ui.available_height() * 0.5).max(2.0 * Tokens::ROW_HEIGHT);
    let area = ScrollArea::vertical().id_salt(text).max_height(height).min_scrolled_height(0.0);
    if let Some(index) = padded(ui, |ui| area.show(ui, |ui| banner(ui, severity, text, &labels)).inner) {
        cx.request(buttons.swap_remove(index).1);
    }
}

fn padded<R>(ui: &mut Ui, add_contents: impl FnOnce(&mut Ui) -> R) -> R {
    Frame::new().inner_margin(Margin::symmetric(6, 2)).show(ui, add_contents).inner
}
