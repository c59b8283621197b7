use std::sync::Mutex;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};

use super::converter::Running;
use crate::lock;

/// Shared between an import and whoever watches it.
#[derive(Debug, Default)]
pub struct ImportProgress {
    done: AtomicUsize,
    total: AtomicUsize,
    cancelled: AtomicBool,
    pub(super) converters: Mutex<Vec<Running>>,
}

impl ImportProgress {
    /// How many files have been read, and how many there are.
    pub fn files(&self) -> (usize, usize) {
        (self.done.load(Ordering::Relaxed), self.total.load(Ordering::Relaxed))
    }

    /// The name of a file that a converter is working on.
    pub fn converting(&self) -> Option<String> {
        lock(&self.converters).first().map(|running| running.file_name.clone())
    }

    /// Converters are ended before this returns, so that none outlives a program that is about to exit.
    pub fn cancel(&self) {
        self.cancelled.store(true, Ordering::SeqCst);
        lock(&self.converters).iter_mut().for_each(Running::end);
    }

    pub fn is_cancelled(&self) -> bool {
        self.cancelled.load(Ordering::SeqCst)
    }

    pub(super) fn expect(&self, count: usize) {
        self.total.fetch_add(count, Ordering::Relaxed);
    }

    pub(super) fn advance(&self) {
        self.done.fetch_add(1, Ordering::Relaxed);
    }
}
