//! The commands that read files into a project. Each tells whether every file went in without an error.

use std::path::{Path, PathBuf};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::Duration;

use anyhow::{Context, Result, bail};
use indicatif::ProgressBar;
use loam_edit::{FileReport, ImportBatch, ImportOptions, ImportProgress, Outcome};
use loam_scene::{AssetKind, Key, Library};

use super::interruption::Interruption;
use super::site::Site;

/// With the user's converters.
pub(super) fn options(site: &Site<'_>, strict: bool) -> ImportOptions {
    ImportOptions { strict, converters: site.converters(), ..Default::default() }
}

pub(super) fn import(site: &mut Site<'_>, files: &[PathBuf], options: ImportOptions) -> Result<bool> {
    let files = Vec::from_iter(files.iter().map(|file| site.file(file)));
    store(site, |progress| ImportBatch::read(&files, options, progress))
}

pub(super) fn reimport(
    site: &mut Site<'_>,
    paths: &[String],
    from: Option<PathBuf>,
    strict: bool,
    allows_links: bool,
) -> Result<bool> {
    let assets = site.assets();
    let keys = paths.iter().map(|path| assets.require(path)).collect::<Result<Vec<_>, _>>()?;
    let is_vouched_for = allows_links || from.is_some();
    let files = match (from, &keys[..]) {
        (Some(file), &[only]) => vec![(only, site.file(&file))],
        (Some(_), _) => bail!("--from gives the file of one asset, not of {}", keys.len()),
        (None, _) => Vec::from_iter(
            assets.expand_folders(&keys).into_iter().filter_map(|key| Some((key, assets.source_file(key)?))),
        ),
    };
    if files.is_empty() {
        bail!("nothing at '{}' was imported from a file; --from gives an asset one", paths.join("', '"));
    }
    if !is_vouched_for {
        let foreign = site.edit_assets(|project| {
            let foreign = files.iter().filter(|(key, file)| file.exists() && !project.may_read_source(*key));
            let read =
                foreign.flat_map(|(key, _)| assets.files_to_review(*key).into_iter().map(move |file| (key, file)));
            Ok(Vec::from_iter(read.map(|(key, file)| format!("\n  {} from {}", assets.path(*key), file.display()))))
        })?;
        if !foreign.is_empty() {
            bail!(
                "someone else made these links; to read the files all the same, use --allow-links{}",
                foreign.concat()
            );
        }
    }
    let options = options(site, strict);
    store(site, |progress| ImportBatch::read_for(&assets, files, options, progress))
}

/// It fails if any of the textures is left without an image.
pub(super) fn relink(site: &mut Site<'_>, images: &Path, within: Option<&str>) -> Result<bool> {
    let images = site.file(images);
    let assets = site.assets();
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
            site.say("No texture is missing");
            return Ok(true);
        }
        _ if images.is_dir() => assets.find_images(&textures, &images, &ImportProgress::default()),
        [only] => vec![(only, images.clone())],
        _ => bail!("{} textures are missing; name the one that this image is for, or give a folder", textures.len()),
    };
    for texture in textures.iter().filter(|texture| found.iter().all(|(key, _)| key != *texture)) {
        site.complain("error", format_args!("{} holds no image for '{}'", images.display(), assets.path(*texture)));
    }
    let has_all = found.len() == textures.len();
    let options = options(site, false);
    Ok(store(site, |progress| ImportBatch::read_for(&assets, found, options, progress))? && has_all)
}

fn store(site: &mut Site<'_>, read: impl FnOnce(&ImportProgress) -> Option<ImportBatch> + Send) -> Result<bool> {
    let assets = site.assets();
    let prepared = |progress: &ImportProgress| {
        let mut batch = read(progress)?;
        batch.prepare(&assets, progress);
        Some(batch)
    };
    let batch = match site {
        Site::Alone(_) => showing_progress(prepared).flatten(),
        Site::Editor(caller) => prepared(&caller.import),
    };
    let batch = batch.context("the import was cancelled")?;
    let reports = site.edit_assets(|project| Ok(project.run(batch.into_command())?))?;
    reports.iter().for_each(|report| tell(site, report, &*assets));
    Ok(reports.iter().all(|report| report.error.is_none()))
}

fn tell(site: &Site<'_>, report: &FileReport, library: &dyn Library) {
    let file = report.file.display();
    report.warnings.iter().for_each(|warning| site.complain("warning", format_args!("{file}: {warning}")));
    report.error.iter().flat_map(|error| error.lines()).for_each(|error| site.complain("error", error));
    match report.asset {
        Some(asset) => site.say(format_args!("{:?} {}", report.outcome, library.path(asset))),
        None if report.outcome == Outcome::Skipped => {
            site.complain("skipped", format_args!("{file} is of a kind that cannot be imported"))
        }
        None => {}
    }
    report.changes.iter().for_each(|change| site.say(format_args!("  {change}")));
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
