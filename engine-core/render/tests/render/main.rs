#![allow(clippy::unwrap_used)]

mod bad_input;
mod billboards;
mod blocks;
mod bloom;
mod camera;
mod deformation;
mod effects;
mod fog;
mod ghosts;
mod grading;
mod graphics;
mod lettering;
mod lighting;
mod many_lights;
mod mappings;
mod materials;
mod occlusion;
mod overlays;
mod pacing;
mod picking;
mod retention;
mod sky;
mod stage;
mod terrain;
mod vertices;
mod views;
