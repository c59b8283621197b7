//! Tests of the open project, with real SQLite, real Lua and files that the tests make.
#![allow(clippy::unwrap_used)]

mod any_sequence;
mod arranging;
mod assets;
mod check;
#[cfg(unix)]
mod converters;
mod crowds;
mod edit_scripts;
mod files;
mod fonts;
mod graphs;
mod hierarchy;
mod history;
mod import;
mod import_settings;
mod live_reload;
mod materials;
mod migration;
mod mirrors;
mod missing_textures;
mod models;
mod orphans;
mod overrides;
mod parts;
mod recovery;
mod reimport;
mod saving;
mod scatter;
mod script_folder;
mod scripts;
mod snapshot;
mod sources;
mod studio;
mod team;
mod terrain;
mod transforms;
mod types;
mod watched;
mod xml;
