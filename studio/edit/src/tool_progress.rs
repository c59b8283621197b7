//! What a window and an edit script on another thread tell each other.

use std::collections::VecDeque;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex};

use loam_runtime::{Output, Speaker, StackLine};

use crate::lock;

#[derive(Default)]
pub struct ToolProgress {
    pub(crate) is_cancelled: Arc<AtomicBool>,
    report: Mutex<(Option<f32>, String)>,
    printed: Mutex<Printed>,
    stack: Mutex<Vec<StackLine>>,
}

#[derive(Default)]
struct Printed {
    lines: VecDeque<(String, Speaker)>,
    bytes: usize,
    left_out: usize,
}

/// A script can print faster than anyone takes its lines. The oldest then go.
const MOST_WAITING_LINES: usize = 5000;
const MOST_WAITING_BYTES: usize = 16 << 20;
const LONGEST_NOTE: usize = 16_000;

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
    pub fn take_output(&self) -> Vec<Output> {
        let Printed { lines, left_out, .. } = std::mem::take(&mut *lock(&self.printed));
        let notice = (left_out > 0).then(|| Output::notice(format!("{left_out} lines were left out")));
        let lines = lines.into_iter().map(|(text, speaker)| Output::Print { text, entity: None, speaker });
        notice.into_iter().chain(lines).collect()
    }

    /// The calls that led to the error with which it ended.
    pub fn take_stack(&self) -> Vec<StackLine> {
        std::mem::take(&mut lock(&self.stack))
    }

    pub(crate) fn set_report(&self, share: f32, note: &str) {
        *lock(&self.report) = (Some(share), shortened(note, LONGEST_NOTE));
    }

    pub(crate) fn set_stack(&self, stack: Vec<StackLine>) {
        *lock(&self.stack) = stack;
    }

    pub(crate) fn print(&self, line: &str, speaker: Speaker) {
        let Printed { lines, bytes, left_out } = &mut *lock(&self.printed);
        let line = shortened(line, MOST_WAITING_BYTES / 4);
        *bytes += line.len();
        lines.push_back((line, speaker));
        while lines.len() > MOST_WAITING_LINES || *bytes > MOST_WAITING_BYTES {
            *bytes -= lines.pop_front().map_or(0, |(oldest, _)| oldest.len());
            *left_out += 1;
        }
    }
}

fn shortened(text: &str, longest: usize) -> String {
    text[..text.floor_char_boundary(longest)].to_owned()
}
