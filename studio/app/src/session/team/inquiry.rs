//! Work with a [`Team`] on another thread.

use std::sync::Arc;
use std::sync::mpsc::{Receiver, TryRecvError};
use std::time::Duration;

use loam_edit::team::Team;
use loam_edit::{Project, Waker};
use loam_team::Progress;

use crate::session::background::in_background;

/// Dropping it cancels the work.
pub(crate) struct Inquiry<T> {
    pub(super) progress: Arc<Progress>,
    answer: Receiver<loam_edit::Result<T>>,
}

impl<T: Send + 'static> Inquiry<T> {
    /// The work sees what is durable now.
    pub(crate) fn start(
        project: &Project,
        waker: &Waker,
        work: impl FnOnce(Team, &Progress) -> loam_edit::Result<T> + Send + 'static,
    ) -> Self {
        let (path, progress) = (project.path().to_owned(), Arc::<Progress>::default());
        let shared = progress.clone();
        Self { progress, answer: in_background(waker.clone(), move || work(Team::open(&path, false)?, &shared)) }
    }

    /// Empties the place once there is an answer.
    pub(crate) fn take_answer(place: &mut Option<Self>) -> Option<Result<T, String>> {
        let answer = place.as_ref()?.answer()?;
        *place = None;
        Some(answer)
    }

    pub(super) fn answer(&self) -> Option<Result<T, String>> {
        match self.answer.try_recv() {
            Ok(answer) => Some(answer.map_err(|error| error.to_string())),
            Err(TryRecvError::Empty) => None,
            Err(TryRecvError::Disconnected) => {
                Some(Err("the work stopped unexpectedly; nothing was changed".to_owned()))
            }
        }
    }

    /// Gives the work time to end its Git and let go of the file.
    pub(super) fn stop(&self) {
        self.progress.cancel();
        self.answer.recv_timeout(Duration::from_secs(3)).ok();
    }
}

impl<T> Drop for Inquiry<T> {
    fn drop(&mut self) {
        self.progress.cancel();
    }
}
