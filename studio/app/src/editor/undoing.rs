//! Undo and redo, which ask first about a step that the user did not make.

use loam_edit::StepOrigin;

use super::Editor;
use crate::session::{Confirmation, Edit, Travel};

impl Editor {
    pub(super) fn travel(&mut self, travel: Travel) {
        if self.session.project.cancel_gesture() || self.dialogs.confirmation.is_some() {
            return;
        }
        self.dialogs.dismiss_import_alert();
        let history = self.session.project.history();
        let applied = match travel {
            Travel::Back => history.applied().saturating_sub(1),
            Travel::Forward => history.applied() + 1,
            Travel::To(applied) => applied,
        };
        let undone = history.steps().get(applied..history.applied()).unwrap_or_default();
        let Some(step) = undone.iter().rfind(|step| step.origin != StepOrigin::User && self.session.play.is_none())
        else {
            return self.session.apply(Edit::Travel(applied));
        };
        self.dialogs.confirmation = Some(Confirmation {
            title: match undone.len() {
                1 => format!("Undo “{}”?", step.label),
                count => format!("Undo {count} steps, “{}” among them?", step.label),
            },
            message: if step.origin == StepOrigin::Team {
                "That step came through Git. Undoing it changes only this project: the remote keeps everybody's work, \
                 and what a sync brought in comes again with the next."
                    .to_owned()
            } else {
                "That step came from a file that changed on disk. Undoing it leaves the file as it is, so the \
                 project will differ from the file until that changes again or you choose Reimport."
                    .to_owned()
                    + self
                        .session
                        .outside
                        .folder
                        .as_ref()
                        .map_or("", |_| " Only mirrored scripts' files are undone too.")
            },
            button: "Undo",
            then: Edit::Travel(applied).into(),
        });
    }
}
