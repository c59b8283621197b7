//! Warnings that are looked for on another thread.

use std::sync::mpsc::{Receiver, TryRecvError};

use loam_edit::Waker;

use super::background::in_background;

pub(crate) struct Findings<T> {
    pub(crate) found: Vec<T>,
    /// What they rest on has changed since the last look began.
    pub(super) is_stale: bool,
    awaited: Option<Receiver<Vec<T>>>,
}

impl<T> Default for Findings<T> {
    fn default() -> Self {
        Self { found: Vec::new(), is_stale: false, awaited: None }
    }
}

impl<T: Send + 'static> Findings<T> {
    pub(super) fn is_settled_and_empty(&self) -> bool {
        self.found.is_empty() && self.awaited.is_none()
    }

    /// Takes in the answer, and if need be starts the look that `prepare` gives. One look runs at a time, however often
    /// things change. Tells whether one is running.
    pub(super) fn follow<F>(&mut self, waker: &Waker, prepare: impl FnOnce() -> F) -> bool
    where
        F: FnOnce() -> Vec<T> + Send + 'static,
    {
        match self.awaited.as_ref().map(Receiver::try_recv) {
            Some(Ok(found)) => (self.found, self.awaited) = (found, None),
            Some(Err(TryRecvError::Disconnected)) => self.awaited = None,
            Some(Err(TryRecvError::Empty)) | None => {}
        }
        if self.awaited.is_none() && std::mem::take(&mut self.is_stale) {
            self.awaited = Some(in_background(waker.clone(), prepare()));
        }
        self.awaited.is_some()
    }
}
