#![allow(clippy::unwrap_used)]

mod classes;
mod edit_scripts;
mod entities;
mod fields;
mod game;
mod incremental;
mod maths;
mod physics;
mod preview;
mod preview_scripts;
mod project;
mod reference;
mod sandbox;
mod view;
