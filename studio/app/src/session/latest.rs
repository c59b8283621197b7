//! Work on another thread about what is being typed or is selected. Unlike `Derived`, it never makes a frame wait.

use std::sync::mpsc::{Receiver, TryRecvError};

use super::Context;
use super::background::in_background;

/// Entities that a panel may go through without another thread.
pub(crate) const MOST_WITHIN_A_FRAME: usize = 12_000;

/// Works on one question at a time. Of those that come up meanwhile, only the latest is taken next.
pub(crate) struct Latest<Q, A> {
    asked: Option<Q>,
    awaited: Option<Receiver<A>>,
}

impl<Q, A> Default for Latest<Q, A> {
    fn default() -> Self {
        Self { asked: None, awaited: None }
    }
}

impl<Q: Clone + PartialEq, A: Send + 'static> Latest<Q, A> {
    /// Call it in each frame. Returns an answer once, with its question, which may be an earlier one.
    pub(crate) fn ask<W: FnOnce() -> A + Send + 'static>(
        &mut self,
        cx: &Context<'_>,
        question: Option<Q>,
        prepare: impl FnOnce(&Q) -> W,
    ) -> Option<(Q, A)> {
        let mut arrived = None;
        match self.awaited.as_ref().map(Receiver::try_recv) {
            None | Some(Err(TryRecvError::Empty)) => {}
            Some(ended) => (arrived, self.awaited) = (self.asked.clone().zip(ended.ok()), None),
        }
        if self.awaited.is_none() && self.asked != question {
            self.awaited = question.as_ref().map(|question| in_background(cx.session.waker.clone(), prepare(question)));
            self.asked = question;
        }
        if self.awaited.is_some() || arrived.is_some() {
            cx.session.waiting.note();
        }
        if arrived.is_some() {
            // What is drawn before the asker has not seen the answer yet.
            (cx.session.waker)();
        }
        arrived
    }

    /// As [`Latest::ask`], but with no more than [`MOST_WITHIN_A_FRAME`] entities to go through it answers at once.
    pub(crate) fn ask_about<W: FnOnce() -> A + Send + 'static>(
        &mut self,
        cx: &Context<'_>,
        entities: usize,
        question: Q,
        prepare: impl FnOnce(&Q) -> W,
    ) -> Option<(Q, A)> {
        if entities > MOST_WITHIN_A_FRAME {
            return self.ask(cx, Some(question), prepare);
        }
        let is_new = self.awaited.take().is_some() || self.asked.as_ref() != Some(&question);
        is_new.then(|| {
            let answer = prepare(self.asked.insert(question.clone()))();
            (question, answer)
        })
    }
}
