//! The work that must not hold up a frame: reading files to import, and reading a large world.

use std::path::PathBuf;
use std::sync::Arc;
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, TryRecvError};
use std::time::Duration;

use loam_edit::{ImportBatch, ImportOptions, ImportProgress, Selection, Waker};
use loam_scene::{Key, Library};

use super::{Play, Session};

pub(crate) struct Import {
    pub(crate) progress: Arc<ImportProgress>,
    batch: Receiver<Option<ImportBatch>>,
}

pub(super) struct Loading {
    world: Key,
    outcome: Receiver<loam_edit::Result<()>>,
}

/// A world that loads within this time shows without a page that says it is loading.
const UNNOTICED_WAIT: Duration = Duration::from_millis(100);

impl Import {
    pub(super) fn start(paths: Vec<PathBuf>, into: Option<String>, waker: Waker) -> Self {
        let progress = Arc::new(ImportProgress::default());
        let (options, shared) = (ImportOptions { into, ..ImportOptions::default() }, progress.clone());
        Self { progress, batch: in_background(waker, move || ImportBatch::read(&paths, options, &shared)) }
    }
}

impl Session {
    /// The path of the world that is being read. Nothing may be edited meanwhile.
    pub(crate) fn loading_world(&self) -> Option<String> {
        self.loading.as_ref().map(|loading| self.project.assets().path(loading.world))
    }

    pub(crate) fn is_busy(&self) -> bool {
        let is_starting = self.play.as_ref().is_some_and(Play::is_starting);
        self.loading.is_some()
            || !self.imports.is_empty()
            || self.stage.is_loading()
            || is_starting
            || !self.exports.is_empty()
    }

    /// Begins or goes on reading a world, and tells whether it is ready to show.
    pub(super) fn load_world(&mut self, world: Option<Key>) -> bool {
        let assets = self.project.assets().clone();
        let Some(world) = world.filter(|world| self.loading.is_some() || !assets.is_loaded(*world)) else {
            return true;
        };
        let patience = if self.loading.is_some() { Duration::ZERO } else { UNNOTICED_WAIT };
        let start =
            || Loading { world, outcome: in_background(self.waker.clone(), move || assets.world(world).map(drop)) };
        let loading = self.loading.take().unwrap_or_else(start);
        match loading.outcome.recv_timeout(patience) {
            Ok(Ok(())) => return true,
            Err(RecvTimeoutError::Timeout) => self.loading = Some(loading),
            failure => {
                self.report(failure.unwrap_or(Ok(())));
                self.project.select(self.shown.world().map(|world| Selection::new(world, [])).unwrap_or_default());
            }
        }
        false
    }

    /// Stores the imports that have been read, in the order that they were asked for. A drag is never interrupted.
    pub(super) fn finish_imports(&mut self) {
        while let Some(import) = self.imports.first().filter(|_| self.project.gesture().is_none()) {
            let batch = match import.batch.try_recv() {
                Err(TryRecvError::Empty) => return,
                finished => finished.ok().flatten(),
            };
            self.imports.remove(0);
            let Some(batch) = batch else {
                self.log.announce("The import was stopped; nothing was added");
                continue;
            };
            let Some(reports) = self.run(batch.into_command()) else { continue };
            let assets = self.project.assets();
            self.log.note_import(&reports, &**assets);
            if let Some(first) = reports.iter().find_map(|report| assets.get(report.asset?)) {
                self.folder = first.parent;
            }
        }
    }
}

pub(super) fn in_background<T: Send + 'static>(waker: Waker, work: impl FnOnce() -> T + Send + 'static) -> Receiver<T> {
    let (sender, receiver) = mpsc::channel();
    std::thread::spawn(move || sender.send(work()).ok().map(|()| waker()));
    receiver
}
