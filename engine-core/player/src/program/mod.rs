//! A game as a program: the options and output of `loam play` and `loam serve`, and the `loam-player` binary that shares them.

pub(crate) mod alert;
mod arguments;
mod finding;
mod rebuilds;
mod shipped;
mod terminal;
#[cfg(windows)]
mod windows;

pub use alert::alert;
pub use arguments::{PlayArguments, ServeArguments};
pub use shipped::main;
pub use terminal::Terminal;
