//! The editor's real widgets, driven as a user drives them.
#![allow(clippy::unwrap_used)]

mod assets;
mod bindings;
mod colliders;
mod entities;
mod export;
mod knobs;
mod play;
mod problems;
mod properties;
mod scripts;
mod shell;
mod support;
mod viewport;
