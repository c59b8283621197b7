//! What a window and an edit script on another thread tell each other.

use std::collections::VecDeque;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex};

use crate::lock;

#[derive(Default)]
pub struct ToolProgress {
    pub(crate) is_cancelled: Arc<AtomicBool>,
    report: Mutex<(Option<f32>, String)>,
    lines: Mutex<VecDeque<String>>,
}

/// A script can print faster than anyone takes its lines. The oldest then go.
const MOST_WAITING_LINES: usize = 5000;
const LONGEST_TEXT: usize = 16_000;

impl ToolProgress {
    /// Stops the script as an error would, but one that it cannot catch.
    pub fn cancel(&self) {
        self.is_cancelled.store(true, Ordering::Relaxed);
    }

    pub fn is_cancelled(&self) -> bool {
        self.is_cancelled.load(Ordering::Relaxed)
    }

    /// The share that the script says it has done, and what it is at.
    pub fn report(&self) -> (Option<f32>, String) {
        lock(&self.report).clone()
    }

    /// What it has printed since the last call.
    pub fn take_lines(&self) -> VecDeque<String> {
        std::mem::take(&mut lock(&self.lines))
    }

    pub(crate) fn set_report(&self, share: f32, note: &str) {
        *lock(&self.report) = (Some(share), shortened(note));
    }

    pub(crate) fn print(&self, line: &str) {
        let mut lines = lock(&self.lines);
        lines.push_back(shortened(line));
        if lines.len() > MOST_WAITING_LINES {
            lines.pop_front();
        }
    }
}

fn shortened(text: &str) -> String {
    text[..text.floor_char_boundary(LONGEST_TEXT)].to_owned()
}
