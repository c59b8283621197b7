//! Tests of the readers, on files that the tests write.

#![allow(clippy::unwrap_used)]

mod accessors;
mod animations;
mod builder;
mod compression;
mod containers;
mod damage;
mod export;
mod files;
mod finishing;
mod geometry;
mod images;
mod materials;
mod morphs;
mod nodes;
mod references;
mod skins;
mod sounds;
mod text;
