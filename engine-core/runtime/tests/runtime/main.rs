#![allow(clippy::unwrap_used)]

mod agreement;
mod arm;
mod brushes;
mod classes;
mod completion_agreement;
mod edit_scripts;
mod entities;
mod fields;
mod game;
mod incremental;
mod language;
mod maths;
mod meshes;
mod physics;
mod posing;
mod preview;
mod preview_scripts;
mod project;
mod reference;
mod rehearsing;
mod sandbox;
mod testing;
mod ui;
mod view;
