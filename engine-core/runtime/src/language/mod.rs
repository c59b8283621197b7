//! What an editor asks about a script's text. Each answer is a pure function of the text and its [`Surroundings`], takes
//! broken text, and can be worked out on any thread.
//!
//! Nothing is kept between questions. The text is parsed anew, other scripts only if the answer leads to them, and types
//! are inferred only along the way to the answer.

mod analysis;
mod answers;
mod catalogue;
mod completion;
mod describe;
mod inference;
mod lint;
mod members;
mod navigation;
mod surroundings;
mod tips;
mod types;
mod wanted;

pub use crate::parsing::syntax::Place;
pub use answers::{CallTip, Completion, CompletionKind, Completions, Hover, Lint, Location};
pub use completion::complete;
pub use lint::lint;
pub use navigation::{definition, name_ranges, uses};
pub use surroundings::Surroundings;
pub use tips::{call_tip, hover};
