//! The row at the foot of the panel: the message with Commit and Sync, the choices for a whole merge, or progress.

use egui::{Align, Frame, Layout, Margin, Panel, RichText, Ui, vec2};
use loam_edit::team::Operation;
use loam_team::Side;
use loam_ui_assets::{Tokens, live_field, primary_button};

use super::NARROW;
use crate::actions::team as actions;
use crate::session::team::Page;
use crate::session::{Context, TeamRequest};

const MARGIN: Margin = Margin::symmetric(6, 5);
const LEAST_NOTE_WIDTH: f32 = 150.0;

pub(super) fn show(ui: &mut Ui, cx: &Context<'_>) {
    let (team, is_narrow) = (&cx.session.team, ui.available_width() < NARROW);
    let second_row = if is_narrow { Tokens::ROW_HEIGHT + ui.spacing().item_spacing.y } else { 0.0 };
    let panel = Panel::bottom(ui.id().with("footer")).resizable(false).frame(Frame::new().inner_margin(MARGIN));
    panel.exact_size(Tokens::ROW_HEIGHT + second_row + MARGIN.sum().y).show_inside(ui, |ui| {
        // The second part lies left of the first, or under it.
        let mut two_parts = |first: fn(&mut Ui, &Context<'_>), second: fn(&mut Ui, &Context<'_>)| {
            if is_narrow {
                row(ui, |ui| second(ui, cx));
                row(ui, |ui| first(ui, cx));
            } else {
                row(ui, |ui| [first, second].iter().for_each(|part| part(ui, cx)));
            }
        };
        match &team.running {
            Some(running) => row(ui, |ui| actions::show_progress(ui, cx, running, |text| RichText::new(text))),
            None if team.page() == Page::Conflicts => two_parts(show_ending, show_choices),
            None => two_parts(show_buttons, show_message),
        }
    });
}

/// From right to left.
pub(super) fn row(ui: &mut Ui, add_contents: impl FnOnce(&mut Ui)) {
    let size = vec2(ui.available_width(), Tokens::ROW_HEIGHT);
    ui.allocate_ui_with_layout(size, Layout::right_to_left(Align::Center), add_contents);
}

fn show_buttons(ui: &mut Ui, cx: &Context<'_>) {
    actions::SYNC.text_button(ui, cx, "Commit, bring in the team's work, and send yours", true);
    actions::COMMIT.text_button(ui, cx, "Commit on this computer only. It needs no network", false);
}

fn show_message(ui: &mut Ui, cx: &Context<'_>) {
    let team = &cx.session.team;
    let mut message = team.message.clone();
    let (field, is_entered) =
        live_field(ui, "Say what you changed", &mut message, ui.available_width().max(0.0), false);
    if message != team.message {
        cx.request(TeamRequest::SetMessage(message));
    }
    let (action, verb) = if team.remote().is_some() { (actions::SYNC, "syncs") } else { (actions::COMMIT, "commits") };
    if is_entered {
        field.surrender_focus();
        action.trigger(cx);
    }
    field.on_hover_text(format!("The commit's message. Without one, Loam sums up the changes. Enter {verb}"));
}

fn show_ending(ui: &mut Ui, cx: &Context<'_>) {
    actions::ABANDON.text_button(ui, cx, "Forget this merge, and leave the project as it is", false);
}

fn show_choices(ui: &mut Ui, cx: &Context<'_>) {
    if cx.session.team.open_conflict_count() > 0 {
        actions::TAKE_THEIRS.text_button(ui, cx, "In every conflict that has no choice yet", false);
        actions::KEEP_MINE.text_button(ui, cx, "In every conflict that has no choice yet", false);
    } else if primary_button(ui, "Finish the merge").clicked() {
        // Edits have ended the last conflicts, so the side decides nothing.
        cx.request(Operation::Resolve { side: Side::Mine, conflicts: Vec::new() });
    }
    if let Some(source) = cx.session.team.merging().filter(|_| ui.available_width() > LEAST_NOTE_WIDTH) {
        let text = RichText::new(format!("Merging {source}")).color(Tokens::of(ui.ctx()).text_dim);
        ui.with_layout(Layout::left_to_right(Align::Center), |ui| ui.add(egui::Label::new(text).truncate()));
    }
}
