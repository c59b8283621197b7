#![allow(clippy::unwrap_used)]

mod bad_input;
mod camera;
mod lighting;
mod materials;
mod overlays;
mod picking;
mod retention;
mod stage;
