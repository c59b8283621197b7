//! Hearing of changes to files. Their directories are watched, since many programs save by replacing the file.

use std::path::{Path, PathBuf};
use std::sync::mpsc::{self, Receiver};
use std::sync::{Arc, Mutex};

use notify::event::{AccessKind, AccessMode, ModifyKind};
use notify::{Event, EventKind, RecommendedWatcher, RecursiveMode, Watcher};
use rustc_hash::FxHashSet;

use crate::{Error, Result, Waker, lock};

pub(super) struct FileWatcher {
    watcher: RecommendedWatcher,
    /// The watched files and every directory above them. Other paths wake nobody.
    of_interest: Arc<Mutex<FxHashSet<PathBuf>>>,
    directories: FxHashSet<PathBuf>,
    events: Receiver<(PathBuf, Activity)>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Activity {
    /// Some program has the file open and is writing to it.
    Writing,
    Finished,
}

/// Only Linux tells when a writer closes a file.
const CLOSING_IS_REPORTED: bool = cfg!(target_os = "linux");

impl Activity {
    /// `None` for what changes no content.
    pub(crate) fn of(event: EventKind) -> Option<Self> {
        match event {
            EventKind::Access(AccessKind::Close(AccessMode::Write)) => Some(Self::Finished),
            EventKind::Access(_) => None,
            // A program may set a file's mode or times before it has finished writing.
            EventKind::Modify(ModifyKind::Metadata(_)) if CLOSING_IS_REPORTED => None,
            EventKind::Create(_) | EventKind::Modify(ModifyKind::Data(_)) if CLOSING_IS_REPORTED => Some(Self::Writing),
            _ => Some(Self::Finished),
        }
    }
}

impl FileWatcher {
    pub(super) fn new(waker: Waker) -> Result<Self> {
        let of_interest: Arc<Mutex<FxHashSet<PathBuf>>> = Arc::default();
        let (sender, events) = mpsc::channel();
        let wanted = of_interest.clone();
        let watcher = notify::recommended_watcher(move |event: notify::Result<Event>| {
            let Ok(event) = event else { return };
            // Events were lost. The empty path lies above every file.
            if event.need_rescan() && sender.send((PathBuf::new(), Activity::Finished)).is_ok() {
                return waker();
            }
            let Some(activity) = Activity::of(event.kind) else { return };
            for path in event.paths {
                if lock(&wanted).contains(&path) && sender.send((path, activity)).is_ok() {
                    waker();
                }
            }
        });
        let watcher = watcher.map_err(|cause| Error::Refused(format!("Source files cannot be watched: {cause}")))?;
        Ok(Self { watcher, of_interest, directories: FxHashSet::default(), events })
    }

    /// While the file's directory is missing, the nearest one above it is watched instead.
    pub(super) fn watch(&mut self, file: &Path) {
        lock(&self.of_interest).extend(file.ancestors().map(Path::to_owned));
        let missing = Vec::from_iter(file.ancestors().skip(1).take_while(|directory| !self.watch_directory(directory)));
        // One of them may have been made before the watch above it was set.
        for directory in missing.into_iter().rev() {
            self.watch_directory(directory);
        }
    }

    /// Forgets the watches at and beneath a directory that came or went, so that they can be set anew.
    pub(super) fn forget(&mut self, directory: &Path) {
        self.directories.retain(|watched| !watched.starts_with(directory));
    }

    pub(super) fn take_events(&self) -> Vec<(PathBuf, Activity)> {
        self.events.try_iter().collect()
    }

    fn watch_directory(&mut self, directory: &Path) -> bool {
        self.directories.contains(directory)
            || (self.watcher.watch(directory, RecursiveMode::NonRecursive).is_ok()
                && self.directories.insert(directory.to_owned()))
    }
}
