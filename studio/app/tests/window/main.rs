//! The editor's real widgets, driven as a user drives them.
#![allow(clippy::unwrap_used)]

mod arranging;
mod assets;
mod bindings;
mod blockout;
mod browser;
mod colliders;
mod entities;
mod export;
mod habits;
mod imports;
mod kit;
mod knobs;
mod materials;
mod navigation;
mod palette;
mod paths;
mod placing;
mod play;
mod posing;
mod previews;
mod problems;
mod properties;
mod scatter;
mod scripts;
mod seeing;
mod selecting;
mod shell;
mod support;
mod terrain;
mod thumbnails;
mod tool_scripts;
mod types;
mod viewport;
mod wiring;
mod world_tabs;
