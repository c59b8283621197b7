//! A game as a program: the options and output of `loam play`, and the `loam-player` binary that shares them.

mod arguments;
mod terminal;

pub use arguments::PlayArguments;
pub use terminal::Terminal;
