//! Showing how far long work has come, and letting Ctrl+C cancel it.

use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::Duration;

use anyhow::Result;
use indicatif::{ProgressBar, ProgressStyle};
use loam_team::{Error, Progress};

use crate::cli::interruption::Interruption;
use crate::cli::output::harmless;

/// A line on a terminal's standard error. It is drawn only when it changes, so a prompt of Git's stays readable.
#[derive(Default)]
pub(in crate::cli) struct StageBar(Option<(ProgressBar, String)>);

const GLANCE: Duration = Duration::from_millis(100);

/// Work that ends in spite of Ctrl+C counts, so that what was pushed is stored too. A second Ctrl+C ends the program.
pub(super) fn showing_progress<T>(work: impl FnOnce(&Progress) -> loam_edit::Result<T>) -> Result<T> {
    let (progress, interruption) = (&Progress::default(), &Interruption::hold_back());
    let result = std::thread::scope(|scope| {
        let (_working, finished) = mpsc::channel::<()>();
        scope.spawn(move || {
            let mut bar = StageBar::default();
            while finished.recv_timeout(GLANCE) == Err(RecvTimeoutError::Timeout) {
                if interruption.has_come() {
                    progress.cancel();
                    interruption.let_next_through();
                }
                let (stage, share) = progress.report();
                bar.show(&stage, share);
            }
        });
        work(progress)
    });
    interruption.let_next_through();
    match result {
        // On a terminal Git gets the signal too, and may fail first.
        Err(_) if interruption.has_come() => Err(Error::Cancelled.into()),
        result => Ok(result?),
    }
}

impl StageBar {
    pub(in crate::cli) fn show(&mut self, stage: &str, share: Option<f32>) {
        let line = harmless(share.map_or(stage.to_owned(), |share| format!("{stage} {:.0}%", share * 100.0)));
        if line.is_empty() {
            return self.clear();
        }
        let (bar, shown) = self.0.get_or_insert_with(|| {
            let style = ProgressStyle::with_template("{msg}").unwrap_or_else(|_| ProgressStyle::default_spinner());
            (ProgressBar::no_length().with_style(style), String::new())
        });
        if *shown != line {
            bar.set_message(line.clone());
            *shown = line;
        }
    }

    pub(in crate::cli) fn clear(&mut self) {
        if let Some((bar, _)) = self.0.take() {
            bar.finish_and_clear();
        }
    }
}

impl Drop for StageBar {
    fn drop(&mut self) {
        self.clear();
    }
}
