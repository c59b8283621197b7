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

/// The answer to the latest question. The one before stays until that has come.
pub(crate) struct Followed<Q, A> {
    asked: Option<Q>,
    awaited: Option<Inquiry<A>>,
    answer: Option<Result<A, String>>,
}

/// Cancelled work ends its Git at once, so this is only a bound.
const LONGEST_STOP: Duration = Duration::from_secs(10);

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
        Some(answer.map_err(|error| error.to_string()))
    }

    pub(super) fn answer(&self) -> Option<loam_edit::Result<T>> {
        match self.answer.try_recv() {
            Ok(answer) => Some(answer),
            Err(TryRecvError::Empty) => None,
            Err(TryRecvError::Disconnected) => Some(Err(stopped_unexpectedly())),
        }
    }

    /// Gives the work time to end its Git and let go of the file. It may have been too late to cancel.
    pub(super) fn stop(self) -> Option<T> {
        self.progress.cancel();
        self.answer.recv_timeout(LONGEST_STOP).ok()?.ok()
    }
}

impl<Q: PartialEq, A: Send + 'static> Followed<Q, A> {
    pub(crate) fn answer(&self) -> Option<&Result<A, String>> {
        self.answer.as_ref()
    }

    pub(crate) fn is_awaited(&self) -> bool {
        self.awaited.is_some()
    }

    pub(super) fn ask(&mut self, question: Q, start: impl FnOnce() -> Inquiry<A>) {
        if self.asked.as_ref() != Some(&question) {
            (self.asked, self.awaited) = (Some(question), Some(start()));
        }
    }

    pub(super) fn receive(&mut self) {
        self.answer = Inquiry::take_answer(&mut self.awaited).or(self.answer.take());
    }

    pub(super) fn stop(&mut self) {
        self.awaited.take().map(Inquiry::stop);
    }
}

impl<Q, A> Default for Followed<Q, A> {
    fn default() -> Self {
        Self { asked: None, awaited: None, answer: None }
    }
}

impl<T> Drop for Inquiry<T> {
    fn drop(&mut self) {
        self.progress.cancel();
    }
}

pub(super) fn stopped_unexpectedly() -> loam_edit::Error {
    loam_edit::Error::Refused("the work stopped unexpectedly; nothing was changed".to_owned())
}
