//! Tests of the open project, with real SQLite, real Lua and files that the tests make.
#![allow(clippy::unwrap_used)]

mod any_sequence;
mod assets;
mod check;
mod edit_scripts;
mod files;
mod hierarchy;
mod history;
mod import;
mod import_settings;
mod live_reload;
mod materials;
mod mirrors;
mod models;
mod orphans;
mod parts;
mod reimport;
mod saving;
mod scripts;
mod snapshot;
mod studio;
mod transforms;
mod types;
