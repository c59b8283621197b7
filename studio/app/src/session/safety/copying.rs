//! "Save a copy", on another thread while editing goes on.

use std::path::PathBuf;
use std::sync::Arc;
use std::sync::mpsc::{Receiver, TryRecvError};

use loam_edit::ProjectCopy;
use loam_team::Progress;

use crate::session::Session;
use crate::session::background::in_background;

/// Dropping it cancels the copy.
pub(crate) struct RunningCopy {
    pub(crate) path: PathBuf,
    pub(crate) progress: Arc<Progress>,
    is_rescue: bool,
    filled: Receiver<ProjectCopy>,
}

pub(crate) struct SavedCopy {
    pub(crate) path: PathBuf,
    pub(crate) lacks: Vec<String>,
    /// It has every edit so far, which the project's own file did not take.
    pub(crate) is_rescue: bool,
}

impl Drop for RunningCopy {
    fn drop(&mut self) {
        self.progress.cancel();
        self.filled.recv().ok();
    }
}

impl Session {
    pub(crate) fn start_copy(&mut self, path: PathBuf) {
        if let Some(running) = &self.safety.copy {
            return self.log.error(format_args!("Wait for {} to be saved, or cancel that", running.path.display()));
        }
        let copy = match self.project.begin_copy(&path) {
            Ok(copy) => copy,
            Err(error) => return self.log.error(format_args!("No copy was saved: {error}")),
        };
        let progress = Arc::<Progress>::default();
        let (shared, is_rescue) = (progress.clone(), copy.is_rescue());
        let filled = in_background(self.waker.clone(), move || {
            copy.fill(|share| {
                shared.set("", Some(share));
                shared.go_on().is_ok()
            })
        });
        self.safety.copy = Some(RunningCopy { path, progress, is_rescue, filled });
    }

    /// A rescue waits for a drag or a tool to end, whose edits it would lack.
    pub(crate) fn take_filled_copy(&mut self) -> Option<(PathBuf, ProjectCopy)> {
        let is_free = self.running_tool.is_none() && self.project.gesture().is_none();
        let filled = match self.safety.copy.as_ref().filter(|it| is_free || !it.is_rescue)?.filled.try_recv() {
            Err(TryRecvError::Empty) => return None,
            ended => ended.ok(),
        };
        self.safety.copy.take().map(|running| running.path.clone()).zip(filled)
    }

    pub(crate) fn finish_copy(&mut self, path: PathBuf, copy: ProjectCopy) -> Option<SavedCopy> {
        let is_rescue = copy.is_rescue();
        match self.project.finish_copy(copy) {
            Ok(lacks) => return Some(SavedCopy { path, lacks, is_rescue }),
            Err(error) if error.is_cancelled() => self.log.announce("Cancelled the copy"),
            Err(error) => self.log.error(format_args!("No copy was saved: {error}")),
        }
        None
    }
}
