//! Storing files that have been read. Where that takes long, the project goes to another thread, as it does for a tool.

use std::sync::Arc;
use std::sync::mpsc::{Receiver, channel};

use loam_edit::{FileReport, ImportBatch, ToolProgress};
use loam_ui_assets::Severity;

use crate::session::background::in_background;
use crate::session::{Line, RunningTool, Session};

pub(super) enum Storing {
    Waiting(Box<ImportBatch>, Sequel),
    Running(Receiver<Vec<FileReport>>, Sequel),
}

/// What follows once the files are in.
pub(super) enum Sequel {
    ShowFolder,
    Warn(Option<String>),
}

impl Session {
    pub(in crate::session) fn has_import_to_store(&self) -> bool {
        matches!(self.imports.storing, Some(Storing::Waiting(..)))
    }

    /// Tells whether an import has the project now. A drag is never interrupted.
    pub(in crate::session) fn start_storing(&mut self) -> bool {
        let is_free = self.running_tool.is_none() && self.loading.is_none() && self.project.gesture().is_none();
        let can_start = is_free && self.has_import_to_store();
        let Some(Storing::Waiting(batch, sequel)) = self.imports.storing.take_if(|_| can_start) else { return false };
        self.catch_up();
        let (progress, mut project) = (Arc::<ToolProgress>::default(), self.project.lend());
        let (command, (giver, reports)) = (batch.into_watched_command(progress.clone()), channel());
        let outcome = in_background(self.waker.clone(), move || {
            let result = project.run(command).map(|reports| drop(giver.send(reports)));
            (project, result)
        });
        let mut tool = RunningTool::new("the import".to_owned(), progress, &self.log, outcome);
        tool.hint = "Cancelling leaves the project as it was.";
        self.running_tool = Some(tool);
        self.imports.storing = Some(Storing::Running(reports, sequel));
        true
    }

    pub(super) fn store_batch(&mut self, batch: ImportBatch, sequel: Sequel) {
        if batch.is_slow_to_store() {
            self.imports.storing = Some(Storing::Waiting(Box::new(batch), sequel));
            (self.waker)();
        } else {
            let reports = self.run(batch.into_command()).unwrap_or_default();
            self.tell_of_stored(reports, sequel);
        }
    }

    pub(super) fn finish_storing(&mut self) {
        let has_ended = self.running_tool.is_none() && !self.has_import_to_store();
        if let Some(Storing::Running(reports, sequel)) = self.imports.storing.take_if(|_| has_ended) {
            self.tell_of_stored(reports.try_recv().unwrap_or_default(), sequel);
        }
    }

    fn tell_of_stored(&mut self, reports: Vec<FileReport>, sequel: Sequel) {
        if let Sequel::ShowFolder = sequel
            && let Some(first) = reports.iter().find_map(|report| self.project.assets().get(report.asset?))
        {
            self.folder = first.parent;
        }
        self.note_import(reports, false);
        if let Sequel::Warn(Some(note)) = sequel {
            self.log.push(Line::new(Severity::Warning, note));
        }
    }
}
