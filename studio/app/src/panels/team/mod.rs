//! The Team panel.

mod conflict;

use egui::Ui;

use crate::session::Context;

#[derive(Default)]
pub(crate) struct TeamPanel {
    conflict: conflict::ConflictView,
}

impl TeamPanel {
    pub(crate) fn show(&mut self, ui: &mut Ui, cx: &Context<'_>) {
        if let Some(conflict) = cx.session.team.selected_conflict() {
            self.conflict.show(ui, cx, conflict);
        }
    }
}
