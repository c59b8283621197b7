//! The Loam level editor and its command line.
//!
//! Modules reach only downwards: `cli`, `shell` (the window and start page), `editor` (an open project's dock and
//! bars), `panels`, `actions`, `session`. A panel reads the session and emits requests; panels never call each other.

mod actions;
mod cli;
mod controls;
mod editor;
mod handover;
mod interface;
mod keymap;
mod looks;
mod messages;
mod names;
mod panels;
mod placing;
mod preferences;
mod provoking;
mod question;
mod session;
mod shell;
mod showcase;
mod stage;
mod tab;
mod templates;
mod testing;
mod thumbnails;

pub use cli::main;
pub use editor::action_ids;
pub use shell::Studio;
