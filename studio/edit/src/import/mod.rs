//! Importing files. Reading and compressing, the slow half, needs no project and runs on all cores; storing the result
//! is a quick command in which each file goes in whole or not at all.

mod files;
mod fingerprint;
mod model;
mod read;
mod store;

use std::path::PathBuf;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};

use loam_scene::{Key, Library};
use rayon::prelude::*;

pub(crate) use fingerprint::Fingerprint;
pub(crate) use read::ReadFile;

use crate::{Command, Result};

#[derive(Clone, Debug, Default)]
pub struct ImportOptions {
    /// The folder to import into, instead of the usual one for each kind.
    pub into: Option<String>,
    /// Lets a file take over a path that another file's asset has.
    pub replace: bool,
    /// Refuses a file that has warnings.
    pub strict: bool,
}

/// Shared between an import and whoever watches it.
#[derive(Debug, Default)]
pub struct ImportProgress {
    done: AtomicUsize,
    total: AtomicUsize,
    cancelled: AtomicBool,
}

/// Files that have been read and are ready to be stored.
pub struct ImportBatch {
    files: Vec<(files::Found, Result<ReadFile>)>,
    options: ImportOptions,
}

/// What became of one file.
#[derive(Clone, Debug, PartialEq)]
pub struct FileReport {
    pub file: PathBuf,
    /// Its main asset, unless it was refused.
    pub asset: Option<Key>,
    pub outcome: Outcome,
    /// Why it was refused, or the error of a script that was stored all the same. It names the file.
    pub error: Option<String>,
    pub warnings: Vec<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Outcome {
    Imported,
    Updated,
    Unchanged,
    /// It was found in a folder, and is of a kind that cannot be imported.
    Skipped,
    Refused,
}

impl ImportProgress {
    /// How many files have been read, and how many there are.
    pub fn files(&self) -> (usize, usize) {
        (self.done.load(Ordering::Relaxed), self.total.load(Ordering::Relaxed))
    }

    pub fn cancel(&self) {
        self.cancelled.store(true, Ordering::Relaxed);
    }

    fn is_cancelled(&self) -> bool {
        self.cancelled.load(Ordering::Relaxed)
    }
}

impl ImportBatch {
    /// Reads files, and folders with their subfolders. Gives `None` if it was cancelled.
    pub fn read(paths: &[PathBuf], options: ImportOptions, progress: &ImportProgress) -> Option<Self> {
        let found = files::find(paths, progress);
        progress.total.store(found.len(), Ordering::Relaxed);
        let read = |(found, usable): (files::Found, Result<()>)| {
            let file = (!progress.is_cancelled()).then(|| usable.and_then(|()| ReadFile::read(&found.path)))?;
            progress.done.fetch_add(1, Ordering::Relaxed);
            Some((found, file))
        };
        let files = found.into_par_iter().map(read).collect::<Option<_>>()?;
        (!progress.is_cancelled()).then_some(Self { files, options })
    }

    /// The command that stores the files, as one step.
    pub fn into_command(self) -> Command<Vec<FileReport>> {
        let label = match Vec::from_iter(self.files.iter().filter(|(_, file)| file.is_ok()))[..] {
            [(only, _)] => format!("Import {}", only.path.file_name().unwrap_or_default().display()),
            ref all => format!("Import {} files", all.len()),
        };
        Command::new(label, move |transaction| {
            let mut destinations = store::Destinations::new(&self.options);
            let mut reports = Vec::new();
            for (found, file) in self.files {
                let stored = file.and_then(|file| transaction.nested(|inner| destinations.store(inner, &found, file)));
                reports.push(stored.unwrap_or_else(|error| FileReport::refusal(&found, &error)));
            }
            // Only now, since a script may have needed one that came after it.
            reports.iter_mut().for_each(|report| report.note_script_error(&**transaction.assets()));
            Ok(reports)
        })
    }
}

impl FileReport {
    pub(crate) fn refused(file: PathBuf, error: &crate::Error) -> Self {
        let names_file = matches!(error, crate::Error::Read(_));
        let error = Some(if names_file { error.to_string() } else { format!("{}: {error}", file.display()) });
        Self { file, asset: None, outcome: Outcome::Refused, error, warnings: Vec::new() }
    }

    pub(crate) fn note_script_error(&mut self, library: &dyn Library) {
        let Some(script) = self.asset.and_then(|key| library.script(key)) else { return };
        let Some(error) = &script.error else { return };
        let place = match error.line {
            _ if error.script.is_some() && error.script != self.asset => format!(": {error}"),
            Some(line) => format!(":{line}: {}", error.message),
            None => format!(": {}", error.message),
        };
        let fallback = if script.loaded.is_some() { " (its last good version stays in force)" } else { "" };
        self.error = Some(format!("{}{place}{fallback}", self.file.display()));
    }

    fn refusal(found: &files::Found, error: &crate::Error) -> Self {
        let report = Self::refused(found.path.clone(), error);
        if found.is_optional { Self { outcome: Outcome::Skipped, error: None, ..report } } else { report }
    }
}
