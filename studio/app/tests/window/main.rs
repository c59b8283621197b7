//! The editor's real widgets, driven as a user drives them.
#![allow(clippy::unwrap_used)]

mod assets;
mod entities;
mod properties;
mod scripts;
mod shell;
mod support;
mod viewport;
