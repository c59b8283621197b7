//! The branches, beside the remote.

use egui::{Button, Frame, Label, Layout, RichText, ScrollArea, Ui, WidgetInfo, WidgetType};
use loam_edit::team::{Branch, Operation};
use loam_ui_assets::{ListRow, Tokens, VirtualList, icon_button, icons, live_field, strong};

use super::footer::row;
use super::{beside, notices};
use crate::panels::toolbar;
use crate::session::{Confirmation, Context, TeamRequest};

#[derive(Default)]
pub(super) struct BranchesPage {
    new_name: String,
    /// What is in the remote's field, and the remote that it began as.
    url: (String, Option<String>),
}

impl BranchesPage {
    pub(super) fn show(&mut self, ui: &mut Ui, cx: &Context<'_>) {
        beside(ui, 0.55, |ui| self.show_branches(ui, cx));
        ScrollArea::vertical().id_salt("remote").auto_shrink(false).show(ui, |ui| {
            Frame::new().inner_margin(Tokens::SPACE).show(ui, |ui| self.show_remote(ui, cx));
        });
    }

    fn show_branches(&mut self, ui: &mut Ui, cx: &Context<'_>) {
        let team = &cx.session.team;
        let branches = team.branches.answer().and_then(|answer| answer.as_deref().ok()).unwrap_or_default();
        toolbar(ui, Layout::right_to_left, |ui| {
            let name = self.new_name.trim().to_owned();
            let is_taken = branches.iter().any(|branch| branch.name == name);
            let can_start = team.is_free() && !name.is_empty() && !is_taken;
            let button = ui
                .add_enabled(can_start, Button::new("Start branch"))
                .on_hover_text("Go on from here under this name. Uncommitted changes come along")
                .on_disabled_hover_text(if is_taken { "There is a branch of this name" } else { "Type a name first" });
            let width = ui.available_width().max(0.0);
            let (field, is_entered) = live_field(ui, "Name of a new branch", &mut self.new_name, width, false);
            if can_start && (button.clicked() || is_entered) {
                self.new_name.clear();
                field.surrender_focus();
                cx.request(Operation::Switch { branch: name });
            }
        });
        if let Some(Err(error)) = team.branches.answer() {
            return notices::show_unreadable(ui, cx, error);
        }
        VirtualList::new("branches", branches.len()).show(ui, |ui, rows| {
            for branch in &branches[rows] {
                ui.push_id(&branch.name, |ui| row(ui, |ui| show_branch(ui, cx, branch)));
            }
        });
    }

    fn show_remote(&mut self, ui: &mut Ui, cx: &Context<'_>) {
        let (team, dim) = (&cx.session.team, Tokens::of(ui.ctx()).text_dim);
        let remote = team.remote();
        let foreign = team.status.as_ref().and_then(|status| status.foreign_remote.as_deref());
        let shown = remote.or(foreign);
        if self.url.1.as_deref() != shown {
            self.url = (shown.unwrap_or_default().to_owned(), shown.map(str::to_owned));
        }
        ui.label(strong("Remote"));
        let (field, is_entered) =
            live_field(ui, "Repository URL or folder", &mut self.url.0, ui.available_width(), false);
        // The remote is shown without its password, so an unchanged field must not replace it.
        let url = Some(self.url.0.trim()).filter(|url| !url.is_empty() && Some(*url) != remote);
        let can_change = team.is_free() && url.is_some();
        if (ui.add_enabled(can_change, Button::new("Sync with this remote")).clicked() || is_entered) && can_change {
            field.surrender_focus();
            cx.request(TeamRequest::Sync { url: url.map(str::to_owned), lfs: None });
        }
        let hint = match remote {
            Some(_) => "Git uses your own login. Another URL is kept once a sync with it succeeds.",
            None if foreign.is_some() => "This remote came with the project. Sync with it only if you trust it.",
            None => "Give the URL of an empty Git repository, to share your commits.",
        };
        ui.add(Label::new(RichText::new(hint).color(dim)).wrap());
        if team.status.as_ref().is_some_and(|status| !status.uses_lfs) {
            ui.add(Label::new(RichText::new("This project does without Git LFS.").color(dim)).wrap());
            if ui.add_enabled(team.is_free(), Button::new("Sync with LFS again")).clicked() {
                cx.request(TeamRequest::Sync { url: None, lfs: Some(true) });
            }
        }
    }
}

/// From right to left.
fn show_branch(ui: &mut Ui, cx: &Context<'_>, branch: &Branch) {
    let (team, tokens, name) = (&cx.session.team, Tokens::of(ui.ctx()), &branch.name);
    ui.spacing_mut().item_spacing.x = Tokens::SPACE_SMALL;
    ui.add_space(Tokens::SPACE_SMALL);
    if !branch.is_current {
        ui.add_enabled_ui(team.is_free(), |ui| show_buttons(ui, cx, branch));
    }
    let place = match branch {
        Branch { is_current: true, .. } => "you are here",
        Branch { is_local: false, .. } => "only on the remote",
        Branch { is_on_remote: false, .. } => "only here",
        _ => "",
    };
    let color = if branch.is_current { tokens.accent } else { tokens.text_dim };
    ListRow::new(name, name).icon(icons::GIT_BRANCH, color).trailing_text(place).selected(branch.is_current).show(ui);
}

fn show_buttons(ui: &mut Ui, cx: &Context<'_>, Branch { name, is_local, is_on_remote, .. }: &Branch) {
    let delete = ui.add_enabled_ui(*is_local, |ui| icon_button(ui, icons::TRASH, &format!("Delete {name}"), None));
    if delete.inner.clicked() {
        let remote = if *is_on_remote { " The remote keeps its own." } else { "" };
        cx.request(Confirmation {
            title: format!("Delete the branch {name}?"),
            message: format!("It is forgotten on this computer, and that cannot be undone.{remote}"),
            button: "Delete",
            then: Operation::DeleteBranch { branch: name.clone(), force: false }.into(),
        });
    }
    let current = cx.session.team.branch().unwrap_or_default();
    for (text, label, operation) in [
        ("Merge", format!("Merge {name} into {current}"), Operation::MergeBranch { branch: name.clone() }),
        ("Switch", format!("Switch to {name}"), Operation::Switch { branch: name.clone() }),
    ] {
        let button = ui.add(Button::new(text).small());
        button.widget_info(|| WidgetInfo::labeled(WidgetType::Button, ui.is_enabled(), &label));
        if button.on_hover_text(&label).clicked() {
            cx.request(operation);
        }
    }
}
