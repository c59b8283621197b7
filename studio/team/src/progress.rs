use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Mutex, PoisonError};

use crate::{Error, Result};

/// What long work and whoever waits for it tell each other.
#[derive(Debug, Default)]
pub struct Progress {
    report: Mutex<(String, Option<f32>)>,
    is_cancelled: AtomicBool,
}

impl Progress {
    pub fn cancel(&self) {
        self.is_cancelled.store(true, Ordering::Relaxed);
    }

    /// Fails once the work is cancelled.
    pub fn go_on(&self) -> Result<()> {
        if self.is_cancelled.load(Ordering::Relaxed) { Err(Error::Cancelled) } else { Ok(()) }
    }

    /// The stage, such as "Fetching", and the share of it that is done.
    pub fn report(&self) -> (String, Option<f32>) {
        self.report.lock().unwrap_or_else(PoisonError::into_inner).clone()
    }

    pub fn set(&self, stage: &str, share: Option<f32>) {
        *self.report.lock().unwrap_or_else(PoisonError::into_inner) = (stage.to_owned(), share);
    }
}
