use std::path::{Path, PathBuf};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::Duration;

use anyhow::{Context, Result};
use indicatif::ProgressBar;
use loam_edit::{ImportBatch, ImportOptions, ImportProgress, Outcome, Project};
use loam_scene::Library;

use super::output::{complain, say};

/// Tells whether every file went in without an error.
pub(super) fn import(path: &Path, files: &[PathBuf], options: ImportOptions) -> Result<bool> {
    let mut project = Project::open(path)?;
    let batch = read_showing_progress(files, options).context("the import was cancelled")?;
    let reports = project.run(batch.into_command())?;
    project.flush()?;
    for report in &reports {
        let file = report.file.display();
        report.warnings.iter().for_each(|warning| complain("warning", format_args!("{file}: {warning}")));
        report.error.iter().for_each(|error| complain("error", error));
        let verb = match report.outcome {
            Outcome::Imported => "Imported",
            Outcome::Updated => "Updated",
            _ => "Unchanged",
        };
        match report.asset {
            Some(asset) => say(format_args!("{verb} {}", project.assets().path(asset))),
            None if report.outcome == Outcome::Skipped => {
                complain("skipped", format_args!("{file} is of a kind that cannot be imported"))
            }
            None => {}
        }
    }
    super::edit::finish(project)?;
    Ok(reports.iter().all(|report| report.error.is_none()))
}

fn read_showing_progress(files: &[PathBuf], options: ImportOptions) -> Option<ImportBatch> {
    let (progress, bar) = (ImportProgress::default(), ProgressBar::no_length());
    let (sender, finished) = mpsc::channel();
    std::thread::scope(|scope| {
        let progress = &progress;
        scope.spawn(move || sender.send(ImportBatch::read(files, options, progress)).ok());
        loop {
            match finished.recv_timeout(Duration::from_millis(100)) {
                Err(RecvTimeoutError::Timeout) => {
                    let (done, total) = progress.files();
                    bar.set_length(total as u64);
                    bar.set_position(done as u64);
                }
                result => {
                    bar.finish_and_clear();
                    return result.ok().flatten();
                }
            }
        }
    })
}
