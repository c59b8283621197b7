//! Tests of the scene model.

#![allow(clippy::unwrap_used)]

mod any_edits;
mod any_overrides;
mod brushes;
mod clips;
mod codecs;
mod components;
mod copying;
mod curves;
mod deforming;
mod emitters;
mod hierarchy;
mod input;
mod instances;
mod making_types;
mod problems;
mod records;
mod rigs;
mod schema;
mod shapes;
mod sort_keys;
mod stage;
mod transforms;
mod tweaks;
