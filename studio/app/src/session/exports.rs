//! Exports, each on a thread of its own.

use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{Receiver, TryRecvError};

use loam_edit::Export;
use loam_ui_assets::Severity;

use super::background::in_background;
use super::{Line, Session};

pub(crate) struct RunningExport {
    pub(crate) file: PathBuf,
    cancelled: Arc<AtomicBool>,
    outcome: Receiver<loam_edit::Result<Vec<String>>>,
}

impl RunningExport {
    pub(crate) fn cancel(&self) {
        self.cancelled.store(true, Ordering::Relaxed);
    }
}

impl Session {
    pub(crate) fn start_export(&mut self, export: Export, file: PathBuf) {
        let (assets, cancelled, out) = (self.project.assets().clone(), export.cancelled.clone(), file.clone());
        let outcome = in_background(self.waker.clone(), move || export.write(&assets, &out));
        self.exports.push(RunningExport { file, cancelled, outcome });
    }

    pub(super) fn finish_exports(&mut self) {
        self.exports.retain(|RunningExport { file, cancelled, outcome }| {
            match outcome.try_recv() {
                Err(TryRecvError::Empty) => return true,
                Err(TryRecvError::Disconnected) => self.log.error(format_args!("'{}' was not written", file.display())),
                Ok(Err(stopped)) if cancelled.load(Ordering::Relaxed) => self.log.announce(stopped),
                Ok(Err(error)) => self.log.error(error),
                Ok(Ok(problems)) => {
                    self.log.announce(format_args!("Exported {}", file.display()));
                    let lacking = |problem| format!("The export lacks what this script makes: {problem}");
                    problems.iter().for_each(|problem| self.log.push(Line::new(Severity::Warning, lacking(problem))));
                }
            }
            false
        });
    }
}
