use std::cell::RefCell;
use std::collections::VecDeque;
use std::sync::mpsc::{Receiver, RecvTimeoutError};
use std::time::Duration;

use crate::Control;

pub(crate) enum Message {
    Control(Control),
    FrameTaken,
    Stop,
}

/// The messages to the game's thread. A stopped script takes those meant for it, and the rest wait in order.
pub(crate) struct Inbox {
    receiver: Receiver<Message>,
    waiting: RefCell<VecDeque<Message>>,
}

impl Inbox {
    pub(crate) fn new(receiver: Receiver<Message>) -> Self {
        Self { receiver, waiting: RefCell::default() }
    }

    /// Waits for a message if there is none, for at most `patience`. Tells how many there are.
    pub(crate) fn gather(&self, patience: Option<Duration>) -> usize {
        if self.waiting.borrow().is_empty() {
            self.receive(patience);
        }
        let mut waiting = self.waiting.borrow_mut();
        waiting.extend(self.receiver.try_iter());
        waiting.len()
    }

    pub(crate) fn take_first(&self) -> Option<Message> {
        self.waiting.borrow_mut().pop_front()
    }

    /// Waits for the first message that is wanted. `None` once the game is to end.
    pub(crate) fn take_where(&self, is_wanted: impl Fn(&Message) -> bool) -> Option<Message> {
        loop {
            let found = self.waiting.borrow().iter().position(|it| is_wanted(it) || matches!(it, Message::Stop));
            match found {
                Some(index) if matches!(self.waiting.borrow()[index], Message::Stop) => return None,
                Some(index) => return self.waiting.borrow_mut().remove(index),
                None => self.receive(None),
            }
        }
    }

    fn receive(&self, patience: Option<Duration>) {
        let received = match patience {
            Some(patience) => self.receiver.recv_timeout(patience),
            None => self.receiver.recv().map_err(RecvTimeoutError::from),
        };
        self.waiting.borrow_mut().extend(match received {
            Ok(message) => Some(message),
            Err(RecvTimeoutError::Disconnected) => Some(Message::Stop),
            Err(RecvTimeoutError::Timeout) => None,
        });
    }
}
