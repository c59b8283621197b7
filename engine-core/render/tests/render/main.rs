#![allow(clippy::unwrap_used)]

mod bad_input;
mod camera;
mod deformation;
mod lighting;
mod many_lights;
mod mappings;
mod materials;
mod overlays;
mod pacing;
mod picking;
mod retention;
mod sky;
mod stage;
mod terrain;
mod vertices;
mod views;
