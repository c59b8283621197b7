//! The warnings about the saved scripts, which are looked for on another thread.

use std::sync::Arc;
use std::sync::mpsc::{Receiver, TryRecvError};

use loam_scene::ScriptError;

use super::Session;
use super::background::in_background;

#[derive(Default)]
pub(crate) struct Lints {
    pub(crate) found: Vec<ScriptError>,
    /// A script has changed since the last look began.
    pub(super) is_stale: bool,
    awaited: Option<Receiver<Vec<ScriptError>>>,
}

impl Session {
    /// Takes in the answer, and looks again if need be. One look runs at a time, however often scripts change.
    pub(super) fn follow_lints(&mut self) {
        let lints = &mut self.problems.lints;
        match lints.awaited.as_ref().map(Receiver::try_recv) {
            Some(Ok(found)) => (lints.found, lints.awaited) = (found, None),
            Some(Err(TryRecvError::Disconnected)) => lints.awaited = None,
            Some(Err(TryRecvError::Empty)) | None => {}
        }
        if lints.awaited.is_none() && std::mem::take(&mut lints.is_stale) {
            let assets = Arc::clone(self.project.assets());
            lints.awaited = Some(in_background(self.waker.clone(), move || assets.lints()));
        }
        if lints.awaited.is_some() {
            self.waiting.note();
        }
    }
}
