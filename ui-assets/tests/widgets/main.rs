//! The widgets, driven as a user drives them.
#![allow(clippy::unwrap_used)]

mod code_editing;
mod code_searching;
mod code_structure;
mod code_view;
mod contrast;
mod controls;
mod fonts;
mod gallery;
mod lists;
mod numbers;
mod support;
