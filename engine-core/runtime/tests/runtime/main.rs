#![allow(clippy::unwrap_used)]

mod classes;
mod edit_scripts;
mod entities;
mod fields;
mod incremental;
mod maths;
mod preview;
mod preview_scripts;
mod project;
mod reference;
mod sandbox;
mod view;
