//! Baking, paths and crowds, on worlds that the tests make.
#![allow(clippy::unwrap_used)]

mod baking;
mod crowds;
mod doors;
mod paths;
mod stage;
