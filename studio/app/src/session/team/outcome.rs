//! Telling how an operation ended.

use std::sync::Arc;

use loam_edit::team::{Operation, Report};
use loam_scene::AssetKind;
use loam_team::Mark;
use loam_ui_assets::Severity;

use super::{Page, wording};
use crate::session::{Line, Session};

pub(crate) struct Failure {
    /// Unless it could not even begin. It may be worth another try.
    pub(crate) operation: Option<Operation>,
    pub(crate) cause: loam_edit::Error,
}

impl Failure {
    pub(crate) fn sentence(&self) -> String {
        format!("{} failed: {}", self.operation.as_ref().map_or("Syncing", wording::doing), self.cause)
    }
}

impl Session {
    pub(super) fn end_cancelled(&mut self, operation: &Operation) {
        self.team.note_possible_commit();
        self.log.announce(format_args!("Cancelled {}; the project is as it was", wording::name(operation)));
    }

    pub(super) fn end_operation(&mut self, operation: Operation, result: loam_edit::Result<Report>) {
        self.team.note_possible_commit();
        let report = match result {
            Ok(report) => report,
            Err(cause) => return self.note_failure(Failure { operation: Some(operation), cause }),
        };
        report.warnings.iter().for_each(|warning| self.log.push(Line::new(Severity::Warning, warning)));
        self.warn_of_drafts_left_behind(&report);
        self.log.announce(&report.summary);
        let team = &mut self.team;
        // One that was typed meanwhile is for the next commit.
        if let Operation::Sync { message, .. } | Operation::Commit { message } = &operation
            && *message == team.typed_message()
        {
            team.message.clear();
        }
        if report.is_blocked() {
            team.wants_panel = true;
            team.show_page(Page::Conflicts);
        } else if let Operation::Switch { .. } = operation {
            team.received = None;
        } else if !report.received.is_empty() && !matches!(operation, Operation::Restore { .. }) {
            team.received_step = self.project.history().next_undo().map(|step| step.id);
            team.received = Some(Arc::new(report));
            team.show_page(Page::Received);
        }
    }

    /// The panel comes forward with it, so no alert repeats it.
    pub(super) fn note_failure(&mut self, failure: Failure) {
        let alert = self.log.alert.take();
        self.log.push(Line::new(Severity::Warning, failure.sentence()));
        (self.log.alert, self.team.failure, self.team.wants_panel) = (alert, Some(failure), true);
    }

    pub(super) fn forget_undone_arrival(&mut self) {
        if self.project.history().next_undo().map(|step| step.id) < self.team.received_step {
            (self.team.received, self.team.received_step) = (None, None);
        }
    }

    /// A draft outlives its script, but nothing shows it until the script is back.
    fn warn_of_drafts_left_behind(&mut self, report: &Report) {
        for script in report.received.iter().filter(|it| it.kind == AssetKind::Script && it.mark == Mark::Deleted) {
            if self.project.draft(script.key).is_some() {
                let text = format!(
                    "{} was deleted while you had unsaved text in it. Undo, or restore it from the Team panel's \
                     history, and your text is back.",
                    script.path
                );
                self.log.push(Line::new(Severity::Warning, text));
            }
        }
    }
}
