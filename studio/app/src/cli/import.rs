//! The commands that read files into a project. Each tells whether every file went in without an error.

use std::path::{Path, PathBuf};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::Duration;

use anyhow::{Context, Result, bail};
use indicatif::ProgressBar;
use loam_edit::{FileReport, ImportBatch, ImportOptions, ImportProgress, Outcome, Project};
use loam_scene::{AssetKind, Key, Library};

use super::interruption::Interruption;
use super::output::{complain, say};
use crate::preferences::Preferences;

/// With the user's converters.
pub(super) fn options(strict: bool) -> ImportOptions {
    ImportOptions { strict, converters: Preferences::load(Preferences::usual_file()).converters, ..Default::default() }
}

pub(super) fn import(path: &Path, files: &[PathBuf], options: ImportOptions) -> Result<bool> {
    store(Project::open(path)?, |progress| ImportBatch::read(files, options, progress))
}

pub(super) fn reimport(path: &Path, paths: &[String], from: Option<PathBuf>, strict: bool) -> Result<bool> {
    let project = Project::open(path)?;
    let assets = project.assets().clone();
    let keys = paths.iter().map(|path| assets.require(path)).collect::<Result<Vec<_>, _>>()?;
    let files = match (from, &keys[..]) {
        (Some(file), &[only]) => vec![(only, file)],
        (Some(_), _) => bail!("--from gives the file of one asset, not of {}", keys.len()),
        (None, _) => Vec::from_iter(
            assets.expand_folders(&keys).into_iter().filter_map(|key| Some((key, assets.source_file(key)?))),
        ),
    };
    if files.is_empty() {
        bail!("nothing at '{}' was imported from a file; --from gives an asset one", paths.join("', '"));
    }
    store(project, |progress| ImportBatch::read_for(&assets, files, options(strict), progress))
}

/// It fails if any of the textures is left without an image.
pub(super) fn relink(path: &Path, images: PathBuf, within: Option<&str>) -> Result<bool> {
    let project = Project::open(path)?;
    let assets = project.assets().clone();
    let textures = match within.map(|path| assets.require(path)).transpose()? {
        Some(key) if assets.kind(key) == Some(AssetKind::Texture) => vec![key],
        holder => {
            let is_within = |key: &Key| holder.is_none_or(|holder| assets.lineage(*key).any(|key| key == holder));
            assets.missing_textures().into_iter().filter(is_within).collect()
        }
    };
    let found = match textures[..] {
        _ if !images.exists() => bail!("{}: there is no such file or folder", images.display()),
        [] => {
            say("No texture is missing");
            return Ok(true);
        }
        _ if images.is_dir() => assets.find_images(&textures, &images, &ImportProgress::default()),
        [only] => vec![(only, images.clone())],
        _ => bail!("{} textures are missing; name the one that this image is for, or give a folder", textures.len()),
    };
    for texture in textures.iter().filter(|texture| found.iter().all(|(key, _)| key != *texture)) {
        complain("error", format_args!("{} holds no image for '{}'", images.display(), assets.path(*texture)));
    }
    let has_all = found.len() == textures.len();
    Ok(store(project, |progress| ImportBatch::read_for(&assets, found, options(false), progress))? && has_all)
}

fn store(mut project: Project, read: impl FnOnce(&ImportProgress) -> Option<ImportBatch> + Send) -> Result<bool> {
    let assets = project.assets().clone();
    let prepared = |progress: &ImportProgress| {
        let mut batch = read(progress)?;
        batch.prepare(&assets, progress);
        Some(batch)
    };
    let batch = showing_progress(prepared).flatten().context("the import was cancelled")?;
    let reports = project.run(batch.into_command())?;
    project.flush()?;
    reports.iter().for_each(|report| tell(report, &*assets));
    super::edit::finish(project)?;
    Ok(reports.iter().all(|report| report.error.is_none()))
}

fn tell(report: &FileReport, library: &dyn Library) {
    let file = report.file.display();
    report.warnings.iter().for_each(|warning| complain("warning", format_args!("{file}: {warning}")));
    report.error.iter().for_each(|error| complain("error", error));
    match report.asset {
        Some(asset) => say(format_args!("{:?} {}", report.outcome, library.path(asset))),
        None if report.outcome == Outcome::Skipped => {
            complain("skipped", format_args!("{file} is of a kind that cannot be imported"))
        }
        None => {}
    }
    report.changes.iter().for_each(|change| say(format_args!("  {change}")));
}

fn showing_progress<T: Send>(work: impl FnOnce(&ImportProgress) -> T + Send) -> Option<T> {
    let (progress, bar) = (ImportProgress::default(), ProgressBar::no_length());
    let (sender, finished) = mpsc::channel();
    let interruption = Interruption::hold_back();
    std::thread::scope(|scope| {
        let progress = &progress;
        scope.spawn(move || sender.send(work(progress)).ok());
        loop {
            match finished.recv_timeout(Duration::from_millis(100)) {
                Err(RecvTimeoutError::Timeout) if interruption.has_come() => {
                    progress.cancel();
                    // Time for a converter's scratch folder to be removed, but not for a large model to be read.
                    finished.recv_timeout(Duration::from_millis(500)).ok();
                    bar.finish_and_clear();
                    interruption.let_through();
                }
                Err(RecvTimeoutError::Timeout) => {
                    let (done, total) = progress.files();
                    bar.set_length(total as u64);
                    bar.set_position(done as u64);
                }
                result => {
                    bar.finish_and_clear();
                    interruption.let_through();
                    return result.ok();
                }
            }
        }
    })
}
