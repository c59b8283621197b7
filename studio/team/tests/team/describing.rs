//! Deltas in words, and the refusal of unsound ones.

mod messages;
mod project;
mod soundness;
mod words;
