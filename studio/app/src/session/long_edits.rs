//! Edits that would hold up the window, and undoing them. The project goes to another thread, as it does for a tool.

use std::sync::Arc;

use loam_edit::{Command, Project, Result};

use super::background::in_background;
use super::{RunningTool, Session};

#[derive(Default)]
pub(super) struct LongEdits {
    /// With what the window calls it meanwhile.
    waiting: Option<(String, Work)>,
    /// Of the steps that they have made, which take as long to undo and redo.
    labels: Vec<String>,
}

type Work = Box<dyn FnOnce(&mut Project) -> Result<()> + Send>;

impl Session {
    pub(super) fn run_long(&mut self, label: String, command: Command) {
        self.long_edits.waiting = Some((format!("“{label}”"), Box::new(move |project| project.run(command))));
        self.long_edits.labels.push(label);
    }

    /// Undoes or redoes until this many steps are applied, if a long edit is among them. Tells whether one is.
    pub(super) fn travel_if_long(&mut self, applied: usize) -> bool {
        let history = self.project.history();
        let between = history.steps().get(applied.min(history.applied())..applied.max(history.applied()));
        let Some(step) = between.into_iter().flatten().find(|step| self.long_edits.labels.contains(&step.label)) else {
            return false;
        };
        let goes_back = applied < history.applied();
        let travel = move |project: &mut Project| -> Result<()> {
            while project.history().applied() != applied
                && (if goes_back { project.undo()? } else { project.redo()? }).is_some()
            {}
            Ok(())
        };
        let name = format!("“{} {}”", if goes_back { "Undo" } else { "Redo" }, step.label);
        self.long_edits.waiting = Some((name, Box::new(travel)));
        true
    }

    pub(super) fn has_long_edit(&self) -> bool {
        self.long_edits.waiting.is_some()
    }

    /// Tells whether one has the project now.
    pub(super) fn start_long_edit(&mut self) -> bool {
        let is_free = self.running_tool.is_none() && self.loading.is_none();
        let Some((name, work)) = self.long_edits.waiting.take_if(|_| is_free) else { return false };
        self.end_gesture();
        self.catch_up();
        let mut project = self.project.lend();
        let outcome = in_background(self.waker.clone(), move || {
            let result = work(&mut project);
            (project, result)
        });
        let mut tool = RunningTool::new(name, Arc::default(), &self.log, outcome);
        (tool.hint, tool.can_be_cancelled) = ("It goes through many assets, as one step.", false);
        self.running_tool = Some(tool);
        true
    }
}
