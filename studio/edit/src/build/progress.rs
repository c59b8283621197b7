use std::sync::Mutex;
use std::sync::atomic::{AtomicBool, Ordering};

use super::{BuildError, Result};
use crate::lock;

/// Shared between a build and whoever watches it.
#[derive(Debug, Default)]
pub struct BuildProgress {
    state: Mutex<(BuildStage, usize, usize)>,
    is_cancelled: AtomicBool,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum BuildStage {
    #[default]
    Checking,
    Packing,
    Finishing,
}

impl BuildProgress {
    /// The stage, how many of its assets are done, and how many it has.
    pub fn state(&self) -> (BuildStage, usize, usize) {
        *lock(&self.state)
    }

    pub fn cancel(&self) {
        self.is_cancelled.store(true, Ordering::Relaxed);
    }

    pub fn is_cancelled(&self) -> bool {
        self.is_cancelled.load(Ordering::Relaxed)
    }

    pub(super) fn begin(&self, stage: BuildStage, count: usize) -> Result<()> {
        *lock(&self.state) = (stage, 0, count);
        self.go_on()
    }

    pub(super) fn advance(&self) -> Result<()> {
        lock(&self.state).1 += 1;
        self.go_on()
    }

    pub(super) fn go_on(&self) -> Result<()> {
        if self.is_cancelled() { Err(BuildError::Cancelled) } else { Ok(()) }
    }
}

impl BuildStage {
    pub fn name(self) -> &'static str {
        match self {
            Self::Checking => "Checking",
            Self::Packing => "Packing",
            Self::Finishing => "Copying the player",
        }
    }
}
