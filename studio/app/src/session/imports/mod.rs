//! Imports, reimports and changes of import settings. The slow half of each runs on a thread of its own.

mod reports;
mod storing;
mod wording;

use std::path::PathBuf;
use std::sync::Arc;
use std::sync::mpsc::{Receiver, TryRecvError};

use loam_edit::{Assets, Command, Converters, Groundwork, ImportBatch, ImportOptions, ImportProgress};
use loam_scene::Key;

pub(crate) use reports::{ImportReport, Remedy};
pub(crate) use wording::{import_messages, without_file_name};

use super::Session;
use super::background::in_background;
use crate::looks::counted;
use storing::{Sequel, Storing};

#[derive(Default)]
pub(crate) struct Imports {
    pub(crate) converters: Converters,
    /// Newest last.
    pub(crate) reports: Vec<ImportReport>,
    jobs: Vec<Job>,
    storing: Option<Storing>,
    /// The latest moment of a drag that is too slow to show until it ends.
    held_drag: Option<Command>,
}

pub(crate) enum ImportRequest {
    Files(Vec<PathBuf>, ImportOptions),
    /// Read these files for these assets, whose sources they are from then on.
    Link(Vec<(Key, PathBuf)>),
    /// Look in a folder for the images that these textures lack.
    Relink(Vec<Key>, PathBuf),
    /// Open an asset's source file in its program.
    Open(Key),
    SetConverters(Converters),
    /// Run the command that this makes, on another thread, of what takes long to read.
    Prepare(Box<dyn FnOnce(&Assets) -> Command + Send>),
}

struct Job {
    is_setting: bool,
    progress: Arc<ImportProgress>,
    outcome: Receiver<Option<Finished>>,
}

enum Finished {
    Files(ImportBatch),
    /// With what the user should know besides.
    Links(ImportBatch, Option<String>),
    Setting(Command, Groundwork),
    Prepared(Command),
}

impl Imports {
    pub(crate) fn is_running(&self) -> bool {
        !self.jobs.is_empty() || self.storing.is_some()
    }

    /// Tells whether there were any.
    pub(super) fn cancel_settings(&mut self) -> bool {
        self.held_drag = None;
        self.jobs.extract_if(.., |job| job.is_setting).count() > 0
    }

    pub(super) fn cancel_drag(&mut self) {
        self.held_drag = None;
    }
}

impl Drop for Job {
    fn drop(&mut self) {
        self.progress.cancel();
    }
}

impl Session {
    /// What the status bar says of the oldest work under way, and the means to cancel it.
    pub(crate) fn import_progress(&self) -> Option<(String, Arc<ImportProgress>)> {
        let asked_for =
            self.imports.jobs.first().map(|job| {
                (if job.is_setting { "Applying import settings," } else { "Importing" }, job.progress.clone())
            });
        let (verb, progress) =
            asked_for.or_else(|| Some(("Reloading", self.reload.as_ref()?.in_progress().next()?)))?;
        let (done, total) = progress.files();
        let converting = progress.converting().map(|file| format!("Converting {file}"));
        Some((converting.unwrap_or_else(|| format!("{verb} {done} of {total}")), progress))
    }

    pub(crate) fn import(&mut self, request: ImportRequest) {
        let usual = ImportOptions { converters: self.imports.converters.clone(), ..ImportOptions::default() };
        let prepared = |mut batch: ImportBatch, assets: &Assets, progress: &ImportProgress| {
            batch.prepare(assets, progress);
            batch
        };
        match request {
            ImportRequest::Files(paths, options) => self.start_job(false, move |assets, progress| {
                let options = ImportOptions { converters: usual.converters, keeps_folder_names: true, ..options };
                let batch = ImportBatch::read(&paths, options, progress)?;
                Some(Finished::Files(prepared(batch, assets, progress)))
            }),
            ImportRequest::Link(files) => self.start_job(false, move |assets, progress| {
                let batch = ImportBatch::read_for(assets, files, usual, progress)?;
                Some(Finished::Links(prepared(batch, assets, progress), None))
            }),
            ImportRequest::Relink(textures, folder) => self.start_job(false, move |assets, progress| {
                let found = assets.find_images(&textures, &folder, progress);
                let left = Some(textures.len() - found.len()).filter(|left| *left > 0).map(|left| {
                    format!("{} holds no image for {}", folder.display(), counted(left, "texture", "textures"))
                });
                Some(Finished::Links(
                    prepared(ImportBatch::read_for(assets, found, usual, progress)?, assets, progress),
                    left,
                ))
            }),
            ImportRequest::Prepare(make) => self.start_job(false, |assets, _| Some(Finished::Prepared(make(assets)))),
            ImportRequest::Open(key) => self.open_source(key),
            ImportRequest::SetConverters(converters) => {
                self.reload.iter_mut().for_each(|reload| reload.converters = converters.clone());
                self.imports.converters = converters;
            }
        }
    }

    /// Gives the command back, unless it is a change of import settings that has to wait for slow work.
    pub(super) fn unless_slow(&mut self, command: Command, is_drag: bool) -> Option<Command> {
        let must_queue = self.imports.held_drag.is_some() || self.imports.jobs.iter().any(|job| job.is_setting);
        let Some(groundwork) = command.groundwork(self.project.assets()).filter(|work| work.is_slow() || must_queue)
        else {
            return Some(command);
        };
        if is_drag {
            self.project.cancel_gesture();
            self.imports.held_drag = Some(command);
        } else {
            self.start_job(true, move |assets, progress| {
                groundwork.perform(assets, progress);
                Some(Finished::Setting(command, groundwork))
            });
        }
        None
    }

    /// Tells whether there was one.
    pub(super) fn release_held_drag(&mut self) -> bool {
        let Some(command) = self.imports.held_drag.take() else { return false };
        self.unless_slow(command, false).and_then(|command| self.run(command));
        true
    }

    /// Stores what has been read, files and settings each in the order that they were asked for. A drag is never
    /// interrupted.
    pub(super) fn finish_imports(&mut self) {
        self.finish_storing();
        for is_setting in [false, true] {
            while let Some(first) = self.imports.jobs.iter().position(|job| job.is_setting == is_setting)
                && self.project.gesture().is_none()
                && self.imports.storing.is_none()
            {
                let job = &self.imports.jobs[first];
                let finished = match job.outcome.try_recv() {
                    Err(TryRecvError::Empty) if !job.progress.is_cancelled() => break,
                    finished => finished.ok().flatten().filter(|_| !job.progress.is_cancelled()),
                };
                self.imports.jobs.remove(first);
                self.store_import(finished);
            }
        }
    }

    fn store_import(&mut self, finished: Option<Finished>) {
        match finished {
            None => self.log.announce("The import was stopped; nothing was changed"),
            Some(Finished::Setting(command, _held)) => drop(self.run(command)),
            Some(Finished::Prepared(command)) => drop(self.run(command)),
            Some(Finished::Links(batch, note)) => self.store_batch(batch, Sequel::Warn(note)),
            Some(Finished::Files(batch)) => self.store_batch(batch, Sequel::ShowFolder),
        }
    }

    fn start_job(
        &mut self,
        is_setting: bool,
        work: impl FnOnce(&Assets, &ImportProgress) -> Option<Finished> + Send + 'static,
    ) {
        let (assets, progress) = (self.project.assets().clone(), Arc::new(ImportProgress::default()));
        let shared = progress.clone();
        let outcome = in_background(self.waker.clone(), move || work(&assets, &shared));
        self.imports.jobs.push(Job { is_setting, progress, outcome });
    }

    fn open_source(&mut self, key: Key) {
        let file = self.project.file_to_open(key);
        let Some(file) = self.report(file) else { return };
        match open::that_detached(&file) {
            Ok(()) => self.log.announce(format_args!("Opened {}. Each save there updates the project", file.display())),
            Err(cause) => self.log.error(format_args!("No program was found to open {}: {cause}", file.display())),
        }
    }
}
