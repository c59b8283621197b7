//! Keeping a panic to the piece of work that it happened in.

use std::panic::{AssertUnwindSafe, catch_unwind};

/// A panic that was caught. It reads as a cause, as in "stopped by …".
#[derive(Clone, Debug, thiserror::Error)]
#[error("a bug in Loam ({0})")]
pub struct Bug(String);

/// The project is safe to use afterwards: a transaction rolls back as it unwinds, a step or an undo that was broken off
/// has it refuse further edits, and no lock heeds poisoning.
pub fn contain<T>(work: impl FnOnce() -> T) -> Result<T, Bug> {
    catch_unwind(AssertUnwindSafe(work)).map_err(|panic| {
        let text = panic.downcast_ref::<&str>().copied().or_else(|| panic.downcast_ref::<String>().map(String::as_str));
        Bug(text.and_then(|text| text.lines().next()).unwrap_or("it left no message").to_owned())
    })
}
