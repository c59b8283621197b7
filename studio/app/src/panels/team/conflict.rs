//! One conflict: mine and theirs side by side, to choose from.

use egui::Ui;
use loam_team::Conflict;

use crate::session::Context;

#[derive(Default)]
pub(super) struct ConflictView;

impl ConflictView {
    /// It fills `ui`, which may be wide and short or narrow, and scrolls within it.
    pub(super) fn show(&mut self, _ui: &mut Ui, _cx: &Context<'_>, _conflict: &Conflict) {}
}
