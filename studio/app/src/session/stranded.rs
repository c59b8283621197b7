//! The project's stranded values, which another thread looks for whenever they may have changed.

use std::sync::mpsc::{Receiver, RecvTimeoutError};
use std::time::Duration;

use loam_edit::{ChangeSet, Project, StrandedValues, Waker};
use loam_runtime::Stranding;

use super::background::in_background;

#[derive(Default)]
pub(crate) struct StrandedScan {
    found: StrandedValues,
    awaited: Option<Receiver<StrandedValues>>,
    /// Whether the latest scan, finished or not, began after the last change that matters.
    is_current: bool,
}

/// A scan that ends within this time shows in the same frame as the edit.
const PATIENCE: Duration = Duration::from_millis(4);

impl StrandedScan {
    pub(crate) fn fields(&self) -> &[Stranding] {
        &self.found.fields
    }

    pub(crate) fn is_running(&self) -> bool {
        self.awaited.is_some()
    }

    pub(super) fn follow(&mut self, project: &Project, changes: &ChangeSet, waker: &Waker) {
        if self.is_current && !(changes.assets.is_empty() && changes.rows.is_empty()) {
            self.is_current = !self.is_running() && !self.found.is_outdated_by(project.assets(), changes);
        }
        self.receive(Duration::ZERO);
        if !self.is_current && !self.is_running() && project.gesture().is_none() {
            let assets = project.assets().clone();
            self.awaited = Some(in_background(waker.clone(), move || assets.stranded_values()));
            self.is_current = true;
            self.receive(PATIENCE);
        }
    }

    fn receive(&mut self, patience: Duration) {
        match self.awaited.as_ref().map(|awaited| awaited.recv_timeout(patience)) {
            None | Some(Err(RecvTimeoutError::Timeout)) => {}
            Some(ended) => (self.found, self.awaited) = (ended.unwrap_or_default(), None),
        }
    }
}
