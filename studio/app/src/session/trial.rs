//! A gesture that needs no button held, so that a tool can show its result while its options are set.

use loam_edit::{Command, GestureId};

use super::Session;
use crate::preferences::ToolKind;

#[derive(Clone, Copy)]
pub(super) struct Trial {
    gesture: GestureId,
    tool: ToolKind,
}

impl Session {
    pub(super) fn try_out(&mut self, command: Command) {
        let gesture = self.running_trial().map_or_else(GestureId::unique, |trial| trial.gesture);
        self.trial = Some(Trial { gesture, tool: self.tools.in_hand });
        let result = self.project.preview(gesture, command);
        self.report(result);
    }

    pub(crate) fn is_trying(&self) -> bool {
        self.running_trial().is_some_and(|trial| trial.tool == self.tools.in_hand)
    }

    pub(super) fn keep_trial(&mut self) {
        if self.running_trial().is_some() {
            self.end_gesture();
        }
    }

    fn running_trial(&self) -> Option<Trial> {
        self.trial.filter(|trial| self.project.gesture() == Some(trial.gesture))
    }
}
