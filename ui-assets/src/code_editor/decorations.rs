//! What the caller has drawn over the text, and how it keeps that in place as the text changes. Lines count from 1.

use std::ops::Range;

use crate::Severity;

#[derive(Clone, Copy, Debug, Default)]
pub struct Decorations<'a> {
    /// Of several on one line, the first has its message shown beside the code.
    pub markers: &'a [Marker],
    pub breakpoints: &'a [Breakpoint],
    /// Where a debugger has stopped.
    pub stopped_line: Option<usize>,
}

/// An error or a warning to show in place.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Marker {
    /// A line past the end marks the last line.
    pub line: usize,
    /// The bytes to underline, unless it is about the whole line.
    pub columns: Option<Range<usize>>,
    pub severity: Severity,
    pub message: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Breakpoint {
    pub line: usize,
    pub has_condition: bool,
    /// One that would not stop is drawn hollow.
    pub is_active: bool,
}

/// How one edit renumbered the lines.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct LineMove {
    pub(super) last_before: usize,
    pub(super) last_after: usize,
    /// The edit left the code of its last line whole, as Enter does at the start of a line.
    pub(super) carries_last: bool,
}

impl Marker {
    pub fn error(line: usize, message: impl Into<String>) -> Self {
        Self { line, columns: None, severity: Severity::Error, message: message.into() }
    }
}

impl LineMove {
    /// Where a line is now. One that was deleted gives the line that closed the gap.
    pub fn follow(&self, line: usize) -> usize {
        if line > self.last_before || (line == self.last_before && self.carries_last) {
            line - self.last_before + self.last_after
        } else {
            line.min(self.last_after)
        }
    }
}
