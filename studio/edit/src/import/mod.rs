//! Importing files. Reading and compressing, the slow half, needs no project and runs on all cores; storing the result
//! is a command in which each file goes in whole or not at all. It is quick, except for XML.

mod blobs;
mod converter;
mod files;
mod fingerprint;
mod missing;
mod model;
mod progress;
mod read;
mod report;
mod settings;
mod sources;
mod staleness;
mod store;
mod xml;

use std::path::{Path, PathBuf};
use std::sync::Arc;

use loam_formats::FileKind;
use loam_scene::{AssetKind, Key};

pub(crate) use blobs::pack_file;
pub use converter::{Converter, Converters};
pub(crate) use fingerprint::Fingerprint;
pub use progress::ImportProgress;
pub(crate) use read::{Read, ReadFile, is_cut_short, read_all};
pub use report::{FileReport, Outcome};
pub use settings::Groundwork;
pub(crate) use sources::is_artwork;

use crate::error::refuse;
use crate::{Assets, Command, Result, ToolProgress};
use files::Found;
use xml::XmlFile;

#[derive(Clone, Debug, Default)]
pub struct ImportOptions {
    /// The folder to import into, instead of the usual one for each kind.
    pub into: Option<String>,
    /// Puts the files of a folder in one of its name, so that two kits do not mix.
    pub keeps_folder_names: bool,
    /// Lets a file take over a path that another file's asset has.
    pub replace: bool,
    /// Refuses a file that has warnings.
    pub strict: bool,
    /// Stores the files that Loam does not read, such as `.blend`, as sources.
    pub sources: bool,
    pub converters: Converters,
}

/// Files that have been read and are ready to be stored.
pub struct ImportBatch {
    files: Vec<(Found, Read)>,
    xml: Vec<XmlFile>,
    options: ImportOptions,
    verb: &'static str,
    groundwork: Groundwork,
}

impl ImportBatch {
    /// Reads files, and folders with their subfolders. Gives `None` if it was cancelled.
    pub fn read(paths: &[PathBuf], options: ImportOptions, progress: &ImportProgress) -> Option<Self> {
        Self::of("Import", files::find(paths, &options, progress), options, progress)
    }

    /// Reads a file for each of these assets, to be its source from now on. Gives `None` if it was cancelled.
    pub fn read_for(
        assets: &Assets,
        files: Vec<(Key, PathBuf)>,
        options: ImportOptions,
        progress: &ImportProgress,
    ) -> Option<Self> {
        let are_parts = files.iter().all(|(key, _)| assets.owning_model(*key).is_some());
        let found = |(key, path): (Key, PathBuf)| {
            let is_source = assets.kind(key) == Some(AssetKind::Source);
            (Found { asset: Some(key), is_source, ..Found::new(path) }, Ok(()))
        };
        Self::of(
            if are_parts { "Relink" } else { "Reimport" },
            files.into_iter().map(found).collect(),
            options,
            progress,
        )
    }

    /// Does the slow work that the import settings of the files' assets call for, so that the command need not.
    pub fn prepare(&mut self, assets: &Assets, progress: &ImportProgress) {
        let destinations = store::Destinations::new(&self.options);
        for (found, file) in &self.files {
            if let Ok(file) = file
                && let Some(key) = destinations.linked_asset(assets, found, file)
            {
                file.add_groundwork(assets, key, &mut self.groundwork);
            }
        }
        self.groundwork.perform(assets, progress);
    }

    /// The command that stores the files, as one step.
    pub fn into_command(self) -> Command<Vec<FileReport>> {
        self.into_watched_command(Arc::default())
    }

    /// Whether its command may take long: the names in XML can only be resolved in the project.
    pub fn is_slow_to_store(&self) -> bool {
        self.xml.iter().any(XmlFile::is_readable)
    }

    /// As [`ImportBatch::into_command`], for another thread to follow and cancel.
    pub fn into_watched_command(self, progress: Arc<ToolProgress>) -> Command<Vec<FileReport>> {
        let Self { files, xml, options, verb, groundwork } = self;
        let readable = files.iter().filter(|(_, file)| file.is_ok()).map(|(found, _)| found);
        let readable = readable.chain(xml.iter().filter(|xml| xml.is_readable()).map(|xml| &xml.found));
        let label = step_label(verb, readable.map(|found| &*found.path));
        Command::new(label, move |transaction| {
            let mut destinations = store::Destinations::new(&options);
            let mut reports = Vec::new();
            for (found, file) in files {
                let store = |file| Ok(transaction.nested(|inner| destinations.store(inner, &found, file))?);
                reports.push(file.and_then(store).unwrap_or_else(|error| FileReport::refusal(&found, &error)));
            }
            // After the rest, which it may refer to.
            for xml in &xml {
                let stored = transaction.nested(|inner| xml.store(inner, &options, &progress));
                if progress.is_cancelled() {
                    refuse!("The import was cancelled");
                }
                reports.push(stored.unwrap_or_else(|error| FileReport::refusal(&xml.found, &error)));
            }
            drop(groundwork);
            // Only now, since a script may have needed one that came after it.
            reports.iter_mut().for_each(|report| report.note_script_error(&**transaction.assets()));
            Ok(reports)
        })
    }

    fn of(
        verb: &'static str,
        found: Vec<(Found, Result<()>)>,
        options: ImportOptions,
        progress: &ImportProgress,
    ) -> Option<Self> {
        let is_xml = |(found, usable): &(Found, Result<()>)| {
            usable.is_ok() && !found.is_source && FileKind::of(&found.path) == Ok(FileKind::Xml)
        };
        let (xml, found): (Vec<_>, Vec<_>) = found.into_iter().partition(is_xml);
        let xml = XmlFile::read_all(xml.into_iter().map(|(found, _)| found).collect(), &options, progress);
        let usable = found.iter().filter(|(_, usable)| usable.is_ok());
        let wanted = Vec::from_iter(usable.map(|(found, _)| (found.path.clone(), found.is_source)));
        let mut reads = read_all(&wanted, &options.converters, progress).into_iter();
        let with_read = |(found, usable): (Found, Result<()>)| match usable {
            Ok(()) => Some((found, reads.next()?)),
            Err(error) => Some((found, Err(error.into()))),
        };
        let files = found.into_iter().map(with_read).collect::<Option<_>>()?;
        (!progress.is_cancelled()).then(|| Self { files, xml, options, verb, groundwork: Groundwork::default() })
    }
}

/// As in "Import crate.glb" or "Reload 3 files".
pub(crate) fn step_label<'a>(verb: &str, files: impl Iterator<Item = &'a Path>) -> String {
    let files = std::collections::BTreeSet::from_iter(files);
    match files.first() {
        Some(only) if files.len() == 1 => format!("{verb} {}", only.file_name().unwrap_or_default().display()),
        _ => format!("{verb} {} files", files.len()),
    }
}
