//! Printing that survives a closed pipe, as in `loam ls P | head`.

use std::fmt::Display;
use std::io::Write;

pub(super) fn say(line: impl Display) {
    writeln!(std::io::stdout(), "{line}").ok();
}

pub(super) fn complain(level: &str, message: impl Display) {
    writeln!(std::io::stderr(), "{level}: {message}").ok();
}

/// A line for standard error that has its level already.
pub(super) fn relay_complaint(line: &str) {
    writeln!(std::io::stderr(), "{line}").ok();
}
