//! Work on another thread about what is being typed. Unlike `Derived`, it never makes a frame wait.

use std::sync::mpsc::{Receiver, TryRecvError};

use super::Context;
use super::background::in_background;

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
}
