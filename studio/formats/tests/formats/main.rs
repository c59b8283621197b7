//! Tests of the readers, on files that the tests write.

#![allow(clippy::unwrap_used)]

mod accessors;
mod animations;
mod builder;
mod collada;
mod compression;
mod containers;
mod damage;
mod export;
mod files;
mod finishing;
mod fonts;
mod geometry;
mod images;
mod inspect;
mod materials;
mod morphs;
mod nodes;
mod obj;
mod references;
mod simplifying;
mod skins;
mod sounds;
mod text;
mod xml_rows;
