//! The MUD through its public interface, on real files.
#![allow(clippy::unwrap_used)]

mod assets;
mod blobs;
mod checkpoint;
mod damage;
mod files;
mod fixture;
mod history;
mod processes;
mod random_edits;
mod readers;
mod rows;
mod stamps;
