//! What a panel works out from the project on another thread, because it may mean reading a million assets.

use std::cell::Cell;
use std::sync::Arc;
use std::sync::mpsc::{Receiver, RecvTimeoutError, TryRecvError};
use std::time::Duration;

use loam_edit::Assets;

use super::Context;
use super::background::in_background;

/// The answer to a question. It shows the last answer until that to a newer question has arrived.
pub(crate) struct Derived<Q, A> {
    answered: Option<(Q, A)>,
    asked: Option<Q>,
    awaited: Option<Receiver<A>>,
    /// Work on an older question, which cannot be stopped. Keeping it bounds the threads to two.
    abandoned: Option<Receiver<A>>,
}

/// Tells whether the panels are waiting for anything.
#[derive(Default)]
pub(crate) struct Waiting(Cell<bool>);

/// An answer that comes within this time is in the same frame as its question, so a small project never flickers.
const PATIENCE: Duration = Duration::from_millis(6);

impl<Q, A> Default for Derived<Q, A> {
    fn default() -> Self {
        Self { answered: None, asked: None, awaited: None, abandoned: None }
    }
}

impl<Q: Clone + PartialEq + Send + 'static, A: Send + 'static> Derived<Q, A> {
    /// Call it in each frame that shows the answer. Tells whether a new one has arrived. A drag asks nothing new.
    pub(crate) fn ask(&mut self, cx: &Context<'_>, question: Q, answer: fn(&Assets, &Q) -> A) -> bool {
        let mut has_arrived = self.receive(Duration::ZERO);
        let is_dragging = cx.session.project.gesture().is_some() && self.answered.is_some();
        self.abandoned.take_if(|abandoned| !matches!(abandoned.try_recv(), Err(TryRecvError::Empty)));
        let has_room = self.awaited.is_none() || self.abandoned.is_none();
        if has_room && self.asked.as_ref() != Some(&question) && !is_dragging {
            self.abandoned = self.awaited.take().or(self.abandoned.take());
            self.asked = Some(question.clone());
            let (assets, waker) = (Arc::clone(cx.session.project.assets()), cx.session.waker.clone());
            self.awaited = Some(in_background(waker, move || answer(&assets, &question)));
            has_arrived |= self.receive(PATIENCE);
        }
        if self.awaited.is_some() {
            cx.session.waiting.note();
        }
        has_arrived
    }

    /// The last answer, if `fits` holds for its question.
    pub(crate) fn get(&self, fits: impl FnOnce(&Q) -> bool) -> Option<&A> {
        self.answered.as_ref().filter(|(question, _)| fits(question)).map(|(_, answer)| answer)
    }

    fn receive(&mut self, patience: Duration) -> bool {
        let answer = match self.awaited.as_ref().map(|awaited| awaited.recv_timeout(patience)) {
            None | Some(Err(RecvTimeoutError::Timeout)) => return false,
            Some(ended) => ended.ok(),
        };
        (self.answered, self.awaited) = (self.asked.clone().zip(answer), None);
        true
    }
}

impl Waiting {
    /// It holds for the rest of this frame.
    pub(crate) fn note(&self) {
        self.0.set(true);
    }

    pub(crate) fn is_noted(&self) -> bool {
        self.0.get()
    }
}
