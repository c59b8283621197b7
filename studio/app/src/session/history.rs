//! Undo, redo and the checkpoint.

use loam_edit::Step;

use super::Session;

const CHECKPOINT_STEP: &str = "checkpoint step";

impl Session {
    /// Whether the checkpoint was set right after this step, or before any.
    pub(crate) fn has_checkpoint_after(&self, step: Option<&Step>) -> bool {
        self.project.local(CHECKPOINT_STEP).is_some_and(|mark| *mark == *step_mark(step).as_bytes())
    }

    pub(super) fn set_checkpoint(&mut self) {
        let result = self.project.set_checkpoint();
        let mark = step_mark(self.project.history().next_undo());
        self.project.set_local(CHECKPOINT_STEP, Some(mark.as_bytes()));
        self.report(result).inspect(|()| self.log.announce("Checkpoint set. Every edit is saved as you make it"));
    }

    /// Undoes or redoes until this many steps are applied.
    pub(super) fn travel(&mut self, applied: usize) {
        if self.travel_if_long(applied) {
            return;
        }
        self.catch_up();
        self.graphs.has_travelled = true;
        let selection = self.project.selection().clone();
        while self.project.history().applied() != applied {
            let goes_back = self.project.history().applied() > applied;
            let result = if goes_back { self.project.undo() } else { self.project.redo() };
            let Some(Some(label)) = self.report(result) else { break };
            self.log.status = format!("{} {label}", if goes_back { "Undid" } else { "Redid" });
            self.travel_note = Some((self.project.history().applied(), self.log.status.clone()));
        }
        if *self.project.selection() != selection {
            self.select_assets(Vec::new());
        }
    }
}

/// An id alone would also fit the step that replaces an undone one.
pub(super) fn step_mark(step: Option<&Step>) -> String {
    step.map(|step| format!("{} {} {}", step.id, step.time, step.label)).unwrap_or_default()
}
