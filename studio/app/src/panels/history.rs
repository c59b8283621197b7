use egui::{Layout, RichText, Ui};
use loam_edit::StepOrigin;
use loam_ui_assets::{ListRow, Tokens, VirtualList, empty_state, icons};

use super::toolbar;
use crate::actions::{edit, file};
use crate::looks::age;
use crate::session::{Context, Travel, ViewRequest};

#[derive(Default)]
pub(crate) struct HistoryPanel {
    /// The current row when it was last scrolled to.
    followed: Option<usize>,
}

impl HistoryPanel {
    pub(crate) fn show(&mut self, ui: &mut Ui, cx: &Context<'_>) {
        let (project, tokens) = (&cx.session.project, Tokens::of(ui.ctx()));
        toolbar(ui, Layout::left_to_right, |ui| {
            for action in [&edit::UNDO, &edit::REDO, &file::SET_CHECKPOINT, &file::REVERT_TO_CHECKPOINT] {
                action.tool_button(ui, cx);
            }
            let checkpoint = project.checkpoint_time().map(|time| format!("Checkpoint set {}", age(time)));
            ui.label(RichText::new(checkpoint.as_deref().unwrap_or("No checkpoint yet")).color(tokens.text_dim));
        });

        let (steps, applied) = (project.history().steps(), project.history().applied());
        let scroll_to = (self.followed.replace(applied) != Some(applied)).then_some(applied);
        // Row 0 is the state before any step, so that row N is the state with N steps applied.
        let height = if steps.is_empty() { Tokens::ROW_HEIGHT } else { f32::INFINITY };
        VirtualList::new("history", steps.len() + 1).max_height(height).scroll_to_row(scroll_to).show(
            ui,
            |ui, rows| {
                for index in rows {
                    let (icon, label, time) = match index.checked_sub(1).map(|index| &steps[index]) {
                        Some(step) if step.origin == StepOrigin::User => {
                            (icons::PENCIL_SIMPLE, &*step.label, age(step.time))
                        }
                        Some(step) if step.origin == StepOrigin::Team => {
                            (icons::USERS_THREE, &*step.label, age(step.time))
                        }
                        Some(step) => (icons::ARROWS_CLOCKWISE, &*step.label, age(step.time)),
                        None => (icons::CIRCLE, "Start of the history", String::new()),
                    };
                    let mut row = ListRow::new(index, label).icon(icon, tokens.text_dim).trailing_text(&time);
                    if index.checked_sub(1).is_some_and(|index| steps[index].origin == StepOrigin::Team) {
                        row = row.badge(icons::GIT_MERGE, tokens.theirs, "This step came through Git");
                    }
                    if cx.session.has_checkpoint_after(index.checked_sub(1).map(|index| &steps[index])) {
                        row = row.badge(icons::FLAG, tokens.accent, "The checkpoint was set here");
                    }
                    if row.selected(index == applied).dimmed(index > applied).show(ui).response.clicked() {
                        cx.request(ViewRequest::Travel(Travel::To(index)));
                    }
                }
            },
        );
        if steps.is_empty() {
            empty_state(
                ui,
                icons::PENCIL_SIMPLE,
                "No steps yet",
                "Each edit appears here. Click one to go back to it.",
            );
        }
    }
}
