//! The MUD through its public interface, on real files.
#![allow(clippy::unwrap_used)]

mod assets;
mod backups;
mod blobs;
mod checkpoint;
mod damage;
mod files;
mod fixture;
mod history;
mod journals;
#[cfg(unix)]
mod moving;
mod processes;
mod random_edits;
mod readers;
mod recovery;
mod rows;
mod stamps;
