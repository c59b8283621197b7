//! Tests of the readers, on files that the tests write.

#![allow(clippy::unwrap_used)]

mod accessors;
mod builder;
mod containers;
mod damage;
mod files;
mod geometry;
mod images;
mod materials;
mod nodes;
mod poses;
mod references;
mod sounds;
mod text;
