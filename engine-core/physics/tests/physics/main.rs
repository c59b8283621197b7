#![allow(clippy::unwrap_used)]

mod bodies;
mod characters;
mod colliders;
mod events;
mod joints;
mod platforms;
mod robustness;
mod stage;
